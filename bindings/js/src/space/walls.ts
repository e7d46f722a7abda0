import * as check from "../boundary/checks.js";
import { readShape, readVector, reply } from "../boundary/reader.js";
import { edit, use } from "../boundary/resource.js";
import { record, shapeRecord } from "../boundary/writer.js";
import type { Aabb, Shape } from "../shapes.js";
import type { Area, Integers, Layers, Vec2, Vector } from "../values.js";
import type { Space } from "./space.js";

/** The two tiles that every space has. */
export const Tile = { EMPTY: 0, WALL: 1 } as const;

/** The number of cells along a chunk's side. */
export const CHUNK_SIDE = 16;

const corners = ["minXMinY", "maxXMinY", "maxXMaxY", "minXMaxY"] as const;
const sides = ["minX", "maxX", "minY", "maxY"] as const;

/** A kind of tile. With y down, the side `minY` is the top. */
export interface TileKind {
  /**
   * What it fills of its cell: all, which is the default, nothing, the triangle at a corner, a side that blocks only
   * from outside, or shapes in world units from the cell's minimum corner.
   */
  form?: "full" | "floor" | (typeof corners)[number] | (typeof sides)[number] | readonly Shape[];
  /** Makes it block only what goes in this direction. */
  oneWayTowards?: Vector;
  /** The layers that it blocks. The default is all. */
  blocks?: Layers;
}

function kindRecord(kind: TileKind): Float64Array {
  const {
    form = "full",
    oneWayTowards,
    blocks = "all",
  } = check.settings(kind, "a kind of tile", ["form", "oneWayTowards", "blocks"]);
  const to = record();
  if (typeof form === "string") {
    const index = check.choice(form, "form", ["floor", "full", ...corners, ...sides]);
    if (index < 2) to.add(index);
    else to.add(index < 6 ? 2 : 3).add((index - 2) % 4);
  } else {
    to.add(4).shapes(form, "form");
  }
  return to
    .optional(oneWayTowards, (direction) => to.vector(direction, "oneWayTowards"))
    .mask(form === "floor" ? [] : blocks, "blocks")
    .end();
}

/** The walls of a space: a tile in every cell of an endless grid, and free-standing shapes. */
export class Walls {
  private readonly space: Space;

  /** @internal */
  constructor(space: Space) {
    this.space = space;
  }

  get tileSize(): Vec2 {
    return reply(use(this.space).tile_size()).vector();
  }

  /** The tile of all chunks that are not stored. Make it a wall to close the world's edge. */
  get absent(): number {
    return use(this.space).absent();
  }

  set absent(tile: number) {
    edit(this.space).set_absent(check.tile(tile));
  }

  /** Adds a kind of tile, and returns its number. The first is 2. */
  define(kind: TileKind): number {
    return edit(this.space).define(kindRecord(kind));
  }

  get(cell: Vector): number {
    return use(this.space).tile(...check.cell(cell));
  }

  set(cell: Vector, tile: number): void {
    edit(this.space).set_tile(...check.cell(cell), check.tile(tile));
  }

  /** Sets all cells of an area, to one tile or row by row. */
  fill(area: Area, tiles: number | Integers): void {
    const [x, y, width, height] = check.area(area);
    const all = typeof tiles === "number" ? new Uint16Array(width * height).fill(check.tile(tiles)) : tiles;
    edit(this.space).set_tiles(x, y, width, check.tiles(all, width * height));
  }

  /** Sets the cells from (0, 0) by rows of text. Unless the legend says otherwise, `#` is a wall and all else is empty. */
  setRows(rows: readonly string[], legend: Readonly<Record<string, number>> = {}): void {
    const symbols = check.list(rows, "rows").map((row) => Array.from(check.text(row, "each row")));
    const width = symbols.reduce((widest, row) => Math.max(widest, row.length), 0);
    const tiles = new Uint16Array(width * rows.length);
    symbols.forEach((row, y) =>
      tiles.set(
        row.map((symbol) => check.tile(legend[symbol] ?? (symbol === "#" ? Tile.WALL : Tile.EMPTY))),
        y * width,
      ),
    );
    this.fill({ x: 0, y: 0, width, height: rows.length }, tiles);
  }

  /** The stored chunks. */
  chunks(): Vec2[] {
    return reply(use(this.space).chunks()).list(readVector);
  }

  /** A copy of a stored chunk's tiles, row by row. */
  chunk(chunk: Vector): Uint16Array | null {
    return use(this.space).chunk(...check.cell(chunk, "chunk")) ?? null;
  }

  setChunk(chunk: Vector, tiles: Integers): void {
    edit(this.space).set_chunk(...check.cell(chunk, "chunk"), check.tiles(tiles, CHUNK_SIDE ** 2));
  }

  /** Makes a chunk absent. Returns false if it was not stored. */
  removeChunk(chunk: Vector): boolean {
    return edit(this.space).remove_chunk(...check.cell(chunk, "chunk"));
  }

  cellAt(position: Vector): Vec2 {
    return reply(use(this.space).cell_at(...check.xy(position, "position"))).vector();
  }

  centerOf(cell: Vector): Vec2 {
    return reply(use(this.space).center_of(...check.cell(cell))).vector();
  }

  cellBounds(cell: Vector): Aabb {
    return readShape(reply(use(this.space).cell_bounds(...check.cell(cell)))) as Aabb;
  }

  /** Adds a free-standing wall in world space, which blocks what its tile blocks. Returns its id. */
  addWall(shape: Shape, tile: number = Tile.WALL): number {
    return edit(this.space).add_wall(shapeRecord(shape), check.tile(tile));
  }

  /** Removes a free-standing wall. Returns false if the id is stale. */
  removeWall(id: number): boolean {
    return edit(this.space).remove_wall(check.id(id, "id"));
  }
}
