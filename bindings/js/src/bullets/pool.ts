import * as check from "../boundary/checks.js";
import { reply } from "../boundary/reader.js";
import { edit, State, use } from "../boundary/resource.js";
import { wasm } from "../boundary/runtime.js";
import { record, shapeRecord } from "../boundary/writer.js";
import type { Aabb, Shape } from "../shapes.js";
import type { Floats, Layers, Rotation, Vector } from "../values.js";
import type * as Wasm from "../wasm/full.js";
import {
  type Bullet,
  bulletRecord,
  type BulletSettings,
  type NewBullet,
  newBulletRecord,
  readBullet,
  readRemoved,
  type RemovedBullet,
} from "./bullet.js";
import { type Repeat, repeatRecord } from "./ledger.js";

/** The number of floats for each bullet in `instances`: x, y, the cosine and sine of its facing, radius, and kind. */
export const INSTANCE_STRIDE = 6;

const groupMask = (groups: Layers | undefined): number | undefined =>
  groups === undefined ? undefined : check.mask(groups, "groups");

/**
 * Stores and moves bullets, so that a whole pattern runs without a call for each. In each frame, advance, spawn, stop
 * at walls, scan and cull. Ids count up and are never reused, and all lists are in the order of spawning.
 */
export class Pool extends State {
  /** @internal */
  declare inner: Wasm.Pool | undefined;

  constructor() {
    super();
    this.inner = new (wasm().Pool)();
  }

  /** The number of bullets. */
  get size(): number {
    return use(this).size();
  }

  /** Adds a kind of bullet, and returns its number. The shape is around `(0, 0)`, and faces +x. */
  define(shape: Shape, facing: "velocity" | Rotation = "velocity"): number {
    const fixed = record().optional(facing === "velocity" ? null : facing, (rotation, to) => to.rotation(rotation));
    return edit(this).define(shapeRecord(shape), fixed.end());
  }

  /** Adds a bullet, and returns its id. */
  spawn(bullet: NewBullet): number {
    return edit(this).spawn(newBulletRecord(bullet));
  }

  /** Adds bullets whose velocities are spread evenly around a circle. Returns the first id, which the others follow. */
  spawnRing(bullet: NewBullet, count: number): number {
    return edit(this).spawn_pattern(newBulletRecord(bullet), check.whole(count, "count"));
  }

  /** Adds a fan of bullets. `spread` is its whole angle, in radians. Returns the first id, which the others follow. */
  spawnFan(bullet: NewBullet, count: number, spread: number): number {
    return edit(this).spawn_pattern(
      newBulletRecord(bullet),
      check.whole(count, "count"),
      check.finite(spread, "spread"),
    );
  }

  /** Adds a bullet for each row of the columns, all with the same other settings. Returns the first id. */
  spawnAll(columns: { x: Floats; y: Floats; velocityX: Floats; velocityY: Floats }, bullet: BulletSettings): number {
    const { length } = check.floats(check.isObject(columns) ? columns.x : columns, "x");
    const column = (name: keyof typeof columns): Float32Array => check.floats(columns[name], name, length);
    const shared = newBulletRecord({ ...bullet, position: [0, 0] });
    return edit(this).spawn_all(shared, column("x"), column("y"), column("velocityX"), column("velocityY"));
  }

  /** Steers and moves all bullets for a time. */
  advance(time: number): void {
    edit(this).advance(check.finite(time, "time"));
  }

  /** Sets the points that bullets with a `homingRate` turn towards. */
  setHomingTargets(targets: readonly Vector[]): void {
    edit(this).set_homing_targets(record().vectors(targets, "targets").end());
  }

  /** Subtracts the result of the space's `shiftOrigin` from every position. */
  shiftOrigin(offset: Vector): void {
    edit(this).shift_origin(...check.xy(offset, "offset"));
  }

  /** Sets how often a bullet's graze counts in a `scan` with a `player`. The default is once. */
  setGrazeRule(rule: Repeat): void {
    edit(this).set_graze_rule(repeatRecord(rule));
  }

  /** Removes the bullets that are outside a box or have expired. */
  cull(bounds: Aabb): RemovedBullet[] {
    return reply(edit(this).cull(shapeRecord(bounds, "bounds"))).list(readRemoved);
  }

  /** Removes the bullets that touch a shape and are not resistant, as a bomb does. */
  cancel(shape: Shape, groups?: Layers): RemovedBullet[] {
    return reply(edit(this).cancel(shapeRecord(shape), groupMask(groups))).list(readRemoved);
  }

  /** Removes a bullet. Returns false if the id is stale. */
  remove(id: number): boolean {
    return edit(this).remove(check.id(id, "id"));
  }

  clear(): void {
    edit(this).clear();
  }

  contains(id: number): boolean {
    return use(this).contains(check.id(id, "id"));
  }

  /** A copy of a bullet. */
  get(id: number): Bullet {
    return readBullet(reply(use(this).get(check.id(id, "id"))));
  }

  /** Changes some settings of a bullet. */
  edit(id: number, changes: BulletSettings): void {
    edit(this).change(check.id(id, "id"), bulletRecord(changes));
  }

  /** Changes some settings of all bullets, or of those in some groups. */
  editAll(changes: BulletSettings, groups?: Layers): void {
    edit(this).change_all(bulletRecord(changes), groupMask(groups));
  }

  /** `INSTANCE_STRIDE` floats for each bullet, for drawing. Pass the last result to reuse its memory. */
  instances(reuse?: Float32Array): Float32Array {
    const floats = check.reused<Float32Array>(Float32Array, INSTANCE_STRIDE * this.size, reuse);
    use(this).instances(floats);
    return floats;
  }

  /** The id of each bullet. Pass the last result to reuse its memory. */
  ids(reuse?: Float64Array): Float64Array {
    const ids = check.reused<Float64Array>(Float64Array, this.size, reuse);
    use(this).ids(ids);
    return ids;
  }

  /** The user value of each bullet. Pass the last result to reuse its memory. */
  users(reuse?: Float64Array): Float64Array {
    const users = check.reused<Float64Array>(Float64Array, this.size, reuse);
    use(this).users(users);
    return users;
  }
}
