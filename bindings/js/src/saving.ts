// Saved games. Import this before calling `init`, which then loads a larger module.

import * as check from "./boundary/checks.js";
import { full } from "./boundary/full.js";
import { adopt, use } from "./boundary/resource.js";
import { Ledger } from "./bullets/ledger.js";
import { Pool } from "./bullets/pool.js";
import { Crowd } from "./crowd.js";
import { Placements } from "./maps/placements.js";
import { ActiveChunks, Congestion } from "./navigation.js";
import { Space } from "./space/space.js";
import { World } from "./world.js";

const classes = { Space, Pool, Crowd, World, Ledger, Congestion, ActiveChunks, Placements };
type Name = keyof typeof classes;

/** What can be saved. */
export type Saveable = Space | Pool | Crowd | World | Ledger | Congestion | ActiveChunks | Placements;

function nameOf(prototype: unknown): Name | undefined {
  return (Object.keys(classes) as Name[]).find((name) => Object.create(prototype ?? null) instanceof classes[name]);
}

/** An object's whole state as JSON text, which `load` reads in this release and all later ones. */
export function save(object: Saveable): string {
  full();
  if (!check.isObject(object) || !nameOf(object))
    check.refuse("object", `a ${Object.keys(classes).join(", ")}`, object);
  return use(object).save();
}

/** Reads the text of `save`, as in `load(Space, text)`. The copy continues with the same results and new ids. */
export function load<T extends Saveable>(Class: { prototype: T; name: string }, text: string): T {
  const name = typeof Class === "function" ? nameOf((Class as typeof Space).prototype) : undefined;
  if (!name) check.refuse("Class", `one of ${Object.keys(classes).join(", ")}`, Class);
  return adopt(Class, full()[name].load(check.text(text, "text")));
}
