import * as check from "../boundary/checks.js";
import { Reader, readShape, reply } from "../boundary/reader.js";
import { adopt, Resource, use } from "../boundary/resource.js";
import type { Shape } from "../shapes.js";
import { Space } from "../space/space.js";
import type { Area, Vec2, Vector } from "../values.js";
import type * as Wasm from "../wasm/full.js";

/** A kind of tile. Its number is its index in the dungeon's `tiles`. */
export interface TileDef {
  symbol: string;
  name: string;
  isWall: boolean;
  properties: Record<string, string>;
}

/** A named rectangle of cells. It is only a label: the tiles define the walls. */
export interface Room {
  name: string;
  area: Area;
  properties: Record<string, string>;
}

/** A spawn point, a trigger, a wall shape or any other object. */
export interface MapObject {
  role: "spawn" | "trigger" | "wall" | "other";
  name: string;
  /** Its type in the game, such as "goblin". */
  class: string;
  /** The id by which properties refer to it. */
  id: string;
  /** Its layer in the editor. */
  group: string;
  /** The centre of its shapes. */
  position: Vec2;
  /** Its shapes, in world units. */
  shapes: Shape[];
  properties: Record<string, string>;
}

type Contents = Pick<Dungeon, "tileSize" | "area" | "tiles" | "rooms" | "properties" | "warnings"> & {
  objects: (Omit<MapObject, "shapes"> & { shapes: number[] })[];
};

/** A map: tiles, rooms, objects and properties. Later rows have greater y. It does not change. */
export class Dungeon extends Resource {
  /** @internal */
  declare inner: Wasm.Dungeon | undefined;

  declare readonly tileSize: Vec2;
  /** The rectangle around its cells. */
  declare readonly area: Area;
  /** The kinds of tile. 0 is floor, 1 is wall, and 2 is the floor of a corridor. */
  declare readonly tiles: readonly TileDef[];
  declare readonly rooms: readonly Room[];
  declare readonly objects: readonly MapObject[];
  declare readonly properties: Readonly<Record<string, string>>;
  /** What an import has left out or changed. Show these while you develop. */
  declare readonly warnings: readonly string[];

  /** @internal */
  constructor(inner: Wasm.Dungeon) {
    super();
    const contents = JSON.parse(inner.contents()) as Contents;
    const objects = contents.objects.map((it) => ({
      ...it,
      shapes: new Reader(new Float64Array(it.shapes)).list(readShape),
    }));
    Object.assign(this, contents, { inner, objects });
  }

  /** A space with its walls. Each shape of a trigger is a sensor, whose user value is the index in `objects`. */
  toSpace(): Space {
    return adopt(Space, use(this).to_space());
  }

  /** The first object with a name. */
  findObject(name: string): MapObject | null {
    check.text(name, "name");
    return this.objects.find((object) => object.name === name) ?? null;
  }

  /** The number of the first kind of tile with a name. */
  findTile(name: string): number | null {
    check.text(name, "name");
    const tile = this.tiles.findIndex((kind) => kind.name === name);
    return tile < 0 ? null : tile;
  }

  /** The tile in a cell. */
  get(cell: Vector): number {
    return use(this).tile(...check.cell(cell));
  }

  /** The tiles of an area, row by row. */
  cells(area: Area = this.area): Uint16Array {
    return use(this).cells(...check.area(area));
  }

  cellAt(position: Vector): Vec2 {
    return reply(use(this).cell_at(...check.xy(position, "position"))).vector();
  }

  centerOf(cell: Vector): Vec2 {
    return reply(use(this).center_of(...check.cell(cell))).vector();
  }

  /** The pixel of a position in the editor's picture. The two differ only for an isometric map. */
  toScreen(position: Vector): Vec2 {
    return reply(use(this).to_screen(...check.xy(position, "position"))).vector();
  }

  /** The inverse of `toScreen`. */
  toWorld(pixel: Vector): Vec2 {
    return reply(use(this).to_world(...check.xy(pixel, "pixel"))).vector();
  }

  /** Describes likely mistakes, for a body on a layer: floor that cannot be reached, and objects in walls. */
  check(layer = 0): string[] {
    return use(this).check(check.layer(layer));
  }

  /** The dungeon in Kasuri's own format, which `parseMap` reads in this release and all later ones. */
  toXml(): string {
    return use(this).to_xml();
  }
}
