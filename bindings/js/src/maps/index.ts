// Dungeons, and the maps of Tiled and LDtk. Import this before calling `init`, which then loads a larger module.

import "../boundary/full.js";

export type { Dungeon, MapObject, Room, TileDef } from "./dungeon.js";
export * from "./generate.js";
export * from "./load.js";
export * from "./placements.js";
