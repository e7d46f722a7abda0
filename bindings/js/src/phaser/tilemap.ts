import type Phaser from "phaser";

import { aabb } from "../shapes.js";
import { Tile, type Walls } from "../space/walls.js";
import type { Vec2 } from "../values.js";

export type Layer = Phaser.Tilemaps.TilemapLayer;

/** Returns the number of a tile's kind in the space's walls, or nothing for the default. */
export type KindOf = (tile: Phaser.Tilemaps.Tile) => number | undefined;

const ORTHOGONAL = 0;

/** The size of a layer's cells in the world. */
export function cellSize({ layer, scaleX, scaleY }: Layer): Vec2 {
  return { x: layer.baseTileWidth * scaleX, y: layer.baseTileHeight * scaleY };
}

/** @internal The walls that tilemap layers have put in a space. */
export class LayerWalls {
  private readonly walls: Walls;
  private readonly oneWay = new Map<string, number>();
  private removals: (() => void)[] = [];

  constructor(walls: Walls) {
    this.walls = walls;
  }

  replace(layers: readonly Layer[], kindOf?: KindOf): void {
    const additions = layers.flatMap((layer) => this.plan(layer, kindOf));
    if (layers.length > 0 && additions.length + this.removals.length === 0) {
      console.warn("Kasuri: no tile of these layers collides; call the layer's setCollision before setWalls");
    }
    for (const remove of this.removals) remove();
    this.removals = additions.map((add) => add());
  }

  /** Returns a function for each wall that adds it, and returns one that removes it. */
  private plan(layer: Layer, kindOf?: KindOf): (() => () => void)[] {
    if (layer.layer.orientation !== (ORTHOGONAL as Phaser.Tilemaps.Orientation)) {
      throw new TypeError('walls need an orthogonal layer; load an isometric map with "kasuri/maps"');
    }
    const [{ walls }, size, grid] = [this, cellSize(layer), this.walls.tileSize];
    const first = { x: layer.x / size.x, y: layer.y / size.y };
    const isOnGrid =
      Math.fround(size.x) === grid.x &&
      Math.fround(size.y) === grid.y &&
      Number.isInteger(first.x) &&
      Number.isInteger(first.y);

    return layer.layer.data.flat().flatMap((tile: Phaser.Tilemaps.Tile | null) => {
      if (!tile || tile.index < 0) return [];
      const custom = kindOf?.(tile);
      const kind = custom ?? this.kindByFlags(tile);
      if (kind === Tile.EMPTY) return [];
      if (!isOnGrid && custom !== undefined) {
        throw new RangeError(
          "tiles of your own kinds need a layer that lies on the space's grid, at a multiple of its tile size",
        );
      }
      const corner = (offset: number): Vec2 => ({
        x: layer.x + (tile.x + offset) * size.x,
        y: layer.y + (tile.y + offset) * size.y,
      });
      const cell = { x: first.x + tile.x, y: first.y + tile.y };
      return () => {
        if (!isOnGrid) {
          const id = walls.addWall(aabb(corner(0), corner(1)), kind);
          return () => void walls.removeWall(id);
        }
        // A ledge in one layer must not open a wall of another.
        if (walls.get(cell) !== Tile.WALL) walls.set(cell, kind);
        return () => walls.set(cell, Tile.EMPTY);
      };
    });
  }

  /** A tile that collides on one side only is one-way, as in Arcade physics. */
  private kindByFlags(tile: Phaser.Tilemaps.Tile): number {
    const flags = [tile.collideUp, tile.collideDown, tile.collideLeft, tile.collideRight];
    const count = flags.filter(Boolean).length;
    if (count !== 1) return count === 0 ? Tile.EMPTY : Tile.WALL;
    const oneWayTowards = {
      x: Number(tile.collideLeft) - Number(tile.collideRight),
      y: Number(tile.collideUp) - Number(tile.collideDown),
    };
    const kind = this.oneWay.get(flags.join()) ?? this.walls.define({ oneWayTowards });
    this.oneWay.set(flags.join(), kind);
    return kind;
  }
}
