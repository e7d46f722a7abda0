// The layouts in which a scan takes bullets and targets.

import * as check from "../boundary/checks.js";
import { predicate } from "../boundary/predicates.js";
import { Resource, use } from "../boundary/resource.js";
import { wasm } from "../boundary/runtime.js";
import { record } from "../boundary/writer.js";
import type { Crowd } from "../crowd.js";
import type { Shape, Swept } from "../shapes.js";
import type { Floats, Integers, Layers } from "../values.js";
import type * as Wasm from "../wasm/full.js";
import type { Pool } from "./pool.js";

/** The positions of bullets, in the game's own arrays. A bullet with a NaN touches nothing. */
export interface Paths {
  x: Floats;
  y: Floats;
  /** The positions of the last frame. With these, a fast bullet cannot tunnel. */
  previousX?: Floats;
  previousY?: Floats;
  /** How many bullets there are, if the arrays have spare room. */
  count?: number;
  /** Leaves out the bullets for which this is false, such as dead ones. Only those near a target are asked. */
  matching?: (index: number) => boolean;
}

/** Round bullets, with one radius for all or one for each. */
export interface Circles extends Paths {
  radius: number | Floats;
}

/** Bullets with a shape for each kind. */
export interface ShapedBullets extends Paths {
  /** The shapes, around `(0, 0)` and facing +x. */
  shapes: readonly Shape[];
  /** Each bullet's index in `shapes`. */
  kind: Integers;
  /** Each bullet's angle, in radians. */
  angle?: Floats;
}

/** The bullets of a pool that are in any of some groups. */
export interface PoolGroups {
  pool: Pool;
  groups: Layers;
}

/** A list of bullets or targets. Results name those of a pool or a crowd by id, and all others by index. */
export type Bullets = Circles | ShapedBullets | readonly (Shape | Swept)[] | Pool | PoolGroups | Crowd;

function columnsOf(it: Circles | ShapedBullets): Wasm.List {
  const { length } = check.floats(it.x, "x");
  const count = check.whole(it.count ?? length, "count", length);
  const column = (values: Floats | undefined, name: string): Float32Array =>
    check.floats(values as Floats, name, length).subarray(0, count);
  const [x, y, selects] = [column(it.x, "x"), column(it.y, "y"), predicate(it.matching)];
  const isSwept = it.previousX !== undefined || it.previousY !== undefined;
  const previous = isSwept && ([column(it.previousX, "previousX"), column(it.previousY, "previousY")] as const);

  let list: Wasm.List;
  if ("shapes" in it) {
    const kinds = check.integers(it.kind, "kind", length).subarray(0, count);
    const angles = it.angle === undefined ? new Float32Array(count) : column(it.angle, "angle");
    list = wasm().List.table(x, y, record().shapes(it.shapes, "shapes").end(), kinds, angles);
  } else {
    const radii = check.isObject(it.radius)
      ? column(it.radius, "radius")
      : Float32Array.of(check.range(it.radius, "radius"));
    list = wasm().List.circles(x, y, radii);
  }
  if (previous) list.sweep_from(...previous);
  if (selects) list.select(selects);
  return list;
}

/** @internal The pool of a list, and the mask of its groups. */
export function poolOf(list: Bullets): [Pool, number | undefined] | undefined {
  if (!check.isObject(list)) return undefined;
  const isPool = (it: unknown): it is Pool => it instanceof Resource && use(it) instanceof wasm().Pool;
  if (isPool(list)) return [list, undefined];
  return "groups" in list && isPool(list.pool) ? [list.pool, check.mask(list.groups, "groups")] : undefined;
}

/** @internal The call that gets the result consumes it. */
export function listOf(list: Bullets, name: string): Wasm.List {
  const pool = poolOf(list);
  if (pool) return use(pool[0]).list(pool[1]);
  if (list instanceof Resource && use(list) instanceof wasm().Crowd) return use(list as Crowd).list();
  if (Array.isArray(list)) {
    return wasm().List.shapes(
      record()
        .list<Shape | Swept>(list, name, (it, to) => to.body(it, `each of ${name}`))
        .end(),
    );
  }
  if (!check.isObject(list) || !("x" in list)) {
    check.refuse(name, "{ x, y, radius } with typed arrays, an array of shapes, a Pool or a Crowd", list);
  }
  return columnsOf(list as Circles | ShapedBullets);
}
