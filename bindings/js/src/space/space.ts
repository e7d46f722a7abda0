import * as check from "../boundary/checks.js";
import { ask, predicate } from "../boundary/predicates.js";
import { type Reader, readVector, reply } from "../boundary/reader.js";
import { edit, editing, findingPairs, instance, use } from "../boundary/resource.js";
import { wasm } from "../boundary/runtime.js";
import { shapeRecord, type Writer } from "../boundary/writer.js";
import { type Bullets, listOf } from "../bullets/lists.js";
import { Pool } from "../bullets/pool.js";
import { type Contact, readContact } from "../contacts.js";
import type { Aabb, Circle, Sector, Segment, Shape } from "../shapes.js";
import type { Floats, Handle, Vec2, Vector } from "../values.js";
import type * as Wasm from "../wasm/full.js";
import { Bodies, handle } from "./bodies.js";
import * as results from "./results.js";
import type {
  Line,
  Movement,
  Movements,
  NearestObstacle,
  Obstacle,
  SolidMovement,
  SpaceEvents,
  Touch,
} from "./results.js";
import { filterRecord, type QueryFilter } from "./settings.js";
import { Walls } from "./walls.js";

/** A bullet, by its index or its id, and the body or wall that it has hit. */
export type BulletTouch = Touch & { bullet: number };

const readBulletTouch = (it: Reader): BulletTouch => Object.assign({ bullet: it.number() }, results.readTouch(it));

type Query =
  | "raycast"
  | "shape_cast"
  | "line_of_sight"
  | "overlapping"
  | "is_free"
  | "nearest"
  | "nearest_free_position"
  | "visibility_polygon"
  | "edges";

function query(space: Space, name: Query, filter: QueryFilter, write: (to: Writer) => Writer): Reader {
  const record = write(filterRecord(filter)).end();
  return ask(() => use(space)[name](record, predicate(filter.matching)));
}

/** All that can collide in a game: walls and bodies. In each frame, move the solids, move the actors, and `step`. */
export class Space extends Bodies {
  /** A space with no walls or bodies. For a game without tiles, make them about as large as an actor. */
  constructor(tileSize: number | Vector = 16) {
    super();
    this.inner = new (wasm().Space)(...check.xy(check.size(tileSize), "tileSize"));
  }

  /** The tiles and the free-standing walls. */
  get walls(): Walls {
    return new Walls(this);
  }

  /** Moves an actor by this frame's displacement. It stops flush against obstacles, and slides along them. */
  moveAndSlide(actor: Handle, motion: Vector): Movement {
    return results.readMovement(reply(edit(this).move_and_slide(handle(actor), ...check.xy(motion, "motion"))));
  }

  /** Moves many actors in turn, each by the motion of the same index. */
  moveAndSlideAll(actors: Float64Array | readonly Handle[], motionX: Floats, motionY: Floats): Movements {
    const handles = check.handles(actors, "actors");
    const { length } = handles;
    const all = new Float32Array(4 * length);
    edit(this).move_and_slide_all(
      handles,
      check.floats(motionX, "motionX", length),
      check.floats(motionY, "motionY", length),
      all,
    );
    const column = (index: number): Float32Array => all.subarray(index * length, (index + 1) * length);
    return { x: column(0), y: column(1), onwardX: column(2), onwardY: column(3) };
  }

  /** The result that `moveAndSlide` would give if the actor pushed nothing. Nothing moves. */
  testMove(actor: Handle, motion: Vector): Movement {
    return results.readMovement(reply(use(this).test_move(handle(actor), ...check.xy(motion, "motion"))));
  }

  /** Moves a solid, through walls too. It pushes the actors in its way, and carries those that stand on it. */
  moveSolid(solid: Handle, motion: Vector): SolidMovement {
    return results.readSolidMovement(reply(edit(this).move_solid(handle(solid), ...check.xy(motion, "motion"))));
  }

  /** Moves a solid straight to a position, as `moveSolid` does. */
  moveSolidTo(solid: Handle, position: Vector): SolidMovement {
    return results.readSolidMovement(reply(edit(this).move_solid_to(handle(solid), ...check.xy(position, "position"))));
  }

  /** Moves a sensor, through walls too. Unlike a teleport, it meets the bodies on its way. */
  moveSensor(sensor: Handle, motion: Vector): void {
    edit(this).move_sensor(handle(sensor), ...check.xy(motion, "motion"));
  }

  /** Lets a platformer fall through the one-way floor that it stands on. Returns false on any other floor. */
  dropThrough(actor: Handle): boolean {
    return edit(this).drop_through(handle(actor));
  }

  /** Ends a frame, and returns its events. */
  step(): SpaceEvents {
    return results.readEvents(reply(findingPairs(this, (space) => space.step())));
  }

  /** Moves the origin to the chunk at a position. Returns the offset to subtract from the game's own positions. */
  shiftOrigin(near: Vector): Vec2 {
    return reply(edit(this).shift_origin(...check.xy(near, "near"))).vector();
  }

  /** The first wall or body on the line from `from` to `from + motion`. */
  raycast(from: Vector, motion: Vector, filter: QueryFilter = {}): Touch | null {
    return query(this, "raycast", filter, (to) => to.vector(from, "from").vector(motion, "motion")).optional(
      results.readTouch,
    );
  }

  /** The first wall or body that would block a convex shape, which is in world space. */
  shapeCast(shape: Shape, motion: Vector, filter: QueryFilter = {}): Touch | null {
    return query(this, "shape_cast", filter, (to) => to.shape(shape, "shape").vector(motion, "motion")).optional(
      results.readTouch,
    );
  }

  /** Whether no wall, solid or pushable body is between two points. */
  lineOfSight(a: Vector, b: Vector, filter: QueryFilter = {}): boolean {
    return query(this, "line_of_sight", filter, (to) => to.vector(a, "a").vector(b, "b")).flag();
  }

  /** The walls and bodies that touch a shape, which is in world space. */
  overlapping(shape: Shape, filter: QueryFilter = {}): Obstacle[] {
    return query(this, "overlapping", filter, (to) => to.shape(shape, "shape")).list(results.readObstacle);
  }

  /** Whether a shape in world space is inside nothing. It may touch. */
  isFree(shape: Shape, filter: QueryFilter = {}): boolean {
    return query(this, "is_free", filter, (to) => to.shape(shape, "shape")).flag();
  }

  /** The wall or body that is nearest to a shape, within a range. */
  nearest(shape: Shape, range: number, filter: QueryFilter = {}): NearestObstacle | null {
    return query(this, "nearest", filter, (to) => to.shape(shape, "shape").add(check.range(range, "range"))).optional(
      results.readNearest,
    );
  }

  /** The position nearest to `near` at which a convex shape in local space fits, for spawning. */
  nearestFreePosition(shape: Shape, near: Vector, range: number, filter: QueryFilter = {}): Vec2 | null {
    const write = (to: Writer): Writer =>
      to.shape(shape, "shape").vector(near, "near").add(check.range(range, "range"));
    return query(this, "nearest_free_position", filter, write).optional(readVector);
  }

  /** The corners of all that can be seen from the centre of a circle or the tip of a sector, within that shape. */
  visibilityPolygon(sight: Circle | Sector, filter: QueryFilter = {}): Vec2[] {
    return query(this, "visibility_polygon", filter, (to) => to.shape(sight, "sight")).list(readVector);
  }

  /** The merged edges of what blocks the view in a region, for shadows. */
  edges(region: Aabb, filter: QueryFilter = {}): Segment[] {
    return query(this, "edges", filter, (to) => to.shape(region, "region")).list((it) => ({
      type: "segment",
      a: it.vector(),
      b: it.vector(),
    }));
  }

  /** The depth, normal and point of two bodies that touch now, or were a pair in the last step. */
  contact(a: Handle, b: Handle): Contact | null {
    return reply(use(this).contact(handle(a), handle(b))).optional(readContact);
  }

  /** The first wall or body that each bullet hits. */
  scan(bullets: Bullets, filter: QueryFilter = {}): BulletTouch[] {
    const record = filterRecord(filter).end();
    return ask(() => use(this).scan(listOf(bullets, "bullets"), record, predicate(filter.matching))).list(
      readBulletTouch,
    );
  }

  /** Stops or bounces a pool's bullets at walls, solids and pushable bodies. The next `cull` removes those that stop. */
  stopBullets(pool: Pool, filter: QueryFilter = {}): BulletTouch[] {
    const record = filterRecord(filter).end();
    const stop = (bullets: Wasm.Pool): number => use(this).stop_bullets(bullets, record, predicate(filter.matching));
    return ask(() => editing(instance(pool, Pool, "pool"), stop)).list(readBulletTouch);
  }

  /** The outlines of the walls and the enabled bodies in a view, for debug drawing. */
  outlines(view: Aabb): Line[] {
    return reply(use(this).outlines(shapeRecord(view, "view"))).list(results.readLine);
  }
}
