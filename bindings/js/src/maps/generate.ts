// The generators. A seed gives the same dungeon in every language.

import * as check from "../boundary/checks.js";
import { full } from "../boundary/full.js";
import { reply } from "../boundary/reader.js";
import { Resource, use } from "../boundary/resource.js";
import { record, type Writer } from "../boundary/writer.js";
import type { Area, Vec2, Vector } from "../values.js";
import type * as Wasm from "../wasm/full.js";
import { Dungeon } from "./dungeon.js";

/** A whole number of up to 64 bits. */
export type Seed = number | bigint;

export interface GeneratorSettings {
  /** The default is 16. */
  tileSize?: number | Vector;
  /** The width of corridors, in cells. */
  corridorWidth?: number;
}

export interface RoomsSettings extends GeneratorSettings {
  /** The minimum and the maximum side of a room, in cells. */
  roomSize?: readonly [number, number];
  /** The fraction of redundant corridors that are kept, from 0 to 1. The default is 0.25. */
  loops?: number;
}

export interface CavesSettings extends GeneratorSettings {
  /** From 0 for small, distant caverns to 1 for one wide hall. The default is 0.5. */
  openness?: number;
}

function bits(seed: Seed): bigint {
  if (typeof seed !== "bigint") return BigInt(check.whole(seed, "seed", Number.MAX_SAFE_INTEGER));
  return BigInt.asUintN(64, seed) === seed ? seed : check.refuse("seed", "from 0 to 2⁶⁴ - 1", seed);
}

function sides(size: Vector, name: string): [number, number] {
  return check.xy(size, name).map((side) => check.whole(side, `each number of ${name}`)) as [number, number];
}

function sharedRecord(it: GeneratorSettings): Writer {
  return record()
    .optional(it.tileSize, (size, to) => to.vector(check.size(size), "tileSize"))
    .optional(it.corridorWidth, (width, to) => to.add(check.whole(width, "corridorWidth")));
}

function roomsRecord(it: RoomsSettings): Float64Array {
  return sharedRecord(check.settings(it, "the generator", ["tileSize", "corridorWidth", "roomSize", "loops"]))
    .optional(it.roomSize, (size, to) => to.vector(sides(size, "roomSize"), "roomSize"))
    .optional(it.loops, (loops, to) => to.number(loops, "loops"))
    .end();
}

/** Generates rooms that are joined by corridors. The size is in cells. All floor is connected. */
export function generateRooms(seed: Seed, size: Vector, settings: RoomsSettings = {}): Dungeon {
  return new Dungeon(full().generate_rooms(roomsRecord(settings), bits(seed), ...sides(size, "size")));
}

/** Generates caverns that are joined by winding tunnels. The size is in cells. All floor is connected. */
export function generateCaves(seed: Seed, size: Vector, settings: CavesSettings = {}): Dungeon {
  const numbers = sharedRecord(check.settings(settings, "the generator", ["tileSize", "corridorWidth", "openness"]))
    .optional(settings.openness, (openness, to) => to.number(openness, "openness"))
    .end();
  return new Dungeon(full().generate_caves(numbers, bits(seed), ...sides(size, "size")));
}

/** An endless dungeon of rooms and corridors. A chunk has the same tiles in any order of generation. */
export class Endless extends Resource {
  /** @internal */
  declare inner: Wasm.Endless | undefined;

  constructor(seed: Seed, settings: RoomsSettings = {}) {
    super();
    this.inner = new (full().Endless)(roomsRecord(settings), bits(seed));
  }

  /** A cell of floor to start in. */
  get start(): Vec2 {
    return reply(use(this).start()).vector();
  }

  /** A chunk's tiles, for `setChunk`. Corridors have tile 2, so first `define` a floor in the space's walls. */
  chunk(chunk: Vector): Uint16Array {
    return use(this).chunk(...check.cell(chunk, "chunk"));
  }

  /** The rooms whose centres are in a chunk. */
  rooms(chunk: Vector): Area[] {
    return JSON.parse(use(this).rooms(...check.cell(chunk, "chunk"))) as Area[];
  }
}
