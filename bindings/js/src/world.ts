import * as check from "./boundary/checks.js";
import { ask, predicate } from "./boundary/predicates.js";
import { type Reader, readNumber, readShape, reply } from "./boundary/reader.js";
import { edit, findingPairs, State, use } from "./boundary/resource.js";
import { wasm } from "./boundary/runtime.js";
import { record, shapeRecord, type Writer } from "./boundary/writer.js";
import { type Contact, type Impact, readContact, readImpact } from "./contacts.js";
import { point, type Shape } from "./shapes.js";
import type { Floats, Handle, Layers, Rotation, Vec2, Vector } from "./values.js";
import type * as Wasm from "./wasm/full.js";

/** The settings of a new collider. */
export interface ColliderSettings {
  /** Where the shape's `(0, 0)` is. */
  position?: Vector;
  rotation?: Rotation;
  /** The layer that it is on, from 0 to 31. The default is 0. */
  layer?: number;
  /** Two colliders can be a pair if either one's mask has the other's layer. The default is layer 0. */
  mask?: Layers;
  /** A whole number for the game's own use, such as an index. Pairs repeat it. */
  user?: number;
  /** Makes it pair with all on its path since the last `step`. */
  swept?: boolean;
}

/** Selects the colliders that a query finds. By default, that is all. */
export interface ColliderFilter {
  layers?: Layers;
  except?: Handle;
  /** Leaves out the colliders for which this is false. It may read Kasuri's objects, but not change them. */
  matching?: (collider: Handle) => boolean;
}

/** Pairs of colliders that touch, as columns. */
export interface Pairs {
  length: number;
  /** The collider whose mask has the other's layer. */
  a: Float64Array;
  b: Float64Array;
  /** The user values. That of a removed collider is NaN. */
  userA: Float64Array;
  userB: Float64Array;
  /** If a collider is swept, the fraction of its path at the first touch. */
  time: Float64Array;
}

export interface ColliderHit extends Impact {
  collider: Handle;
}

/** The nearest collider, with its closest point. */
export interface NearestCollider {
  collider: Handle;
  distance: number;
  point: Vec2;
}

const handle = (collider: Handle): number => check.id(collider, "the collider");
const readHit = (it: Reader): ColliderHit => ({ collider: it.number(), ...readImpact(it) });

function readPairs(it: Reader, reuse?: Float64Array): Pairs {
  const length = it.number();
  const all = it.copyTo(check.reused<Float64Array>(Float64Array, 5 * length, reuse));
  const column = (index: number): Float64Array => all.subarray(index * length, (index + 1) * length);
  return { length, a: column(0), b: column(1), userA: column(2), userB: column(3), time: column(4) };
}

function query(
  world: World,
  name: "overlapping" | "cast" | "cast_all" | "nearest",
  filter: ColliderFilter,
  shape: Shape,
  write?: (to: Writer) => unknown,
): Reader {
  const {
    layers = "all",
    except = 0,
    matching,
  } = check.settings(filter, "the filter", ["layers", "except", "matching"]);
  const to = record().mask(layers, "layers").add(check.id(except, "except")).shape(shape, "shape");
  write?.(to);
  return ask(() => use(world)[name](to.end(), predicate(matching)));
}

/** Finds all touching pairs among colliders, and answers queries. It moves nothing. For bodies that block, use a `Space`. */
export class World extends State {
  /** @internal */
  declare inner: Wasm.World | undefined;

  constructor() {
    super();
    this.inner = new (wasm().World)();
  }

  /** The number of colliders. */
  get size(): number {
    return use(this).size();
  }

  /** Adds a collider, and returns its handle. The shape is in local space. */
  insert(shape: Shape, settings: ColliderSettings = {}): Handle {
    const it = check.settings(settings, "a collider", ["position", "rotation", "layer", "mask", "user", "swept"]);
    const numbers = record()
      .shape(shape, "shape")
      .vector(it.position ?? [0, 0], "position")
      .rotation(it.rotation ?? 0)
      .add(check.layer(it.layer ?? 0))
      .mask(it.mask ?? 0, "mask")
      .add(check.user(it.user ?? 0))
      .flag(it.swept ?? false, "swept");
    return edit(this).insert(numbers.end());
  }

  /** Removes a collider. Returns false if the handle is stale. */
  remove(collider: Handle): boolean {
    return edit(this).remove(handle(collider));
  }

  contains(collider: Handle): boolean {
    return use(this).contains(handle(collider));
  }

  clear(): void {
    edit(this).clear();
  }

  handles(): Handle[] {
    return reply(use(this).handles()).list(readNumber);
  }

  position(collider: Handle): Vec2 {
    return reply(use(this).position(handle(collider))).vector();
  }

  setPosition(collider: Handle, position: Vector): void {
    edit(this).set_position(handle(collider), ...check.xy(position, "position"));
  }

  /** Moves many colliders at once. On an error, it moves none. */
  setPositions(colliders: Float64Array | readonly Handle[], x: Floats, y: Floats): void {
    const handles = check.handles(colliders, "colliders");
    edit(this).set_positions(handles, check.floats(x, "x", handles.length), check.floats(y, "y", handles.length));
  }

  /** Moves a swept collider without a sweep. */
  teleport(collider: Handle, position: Vector): void {
    edit(this).teleport(handle(collider), ...check.xy(position, "position"));
  }

  setRotation(collider: Handle, rotation: Rotation): void {
    edit(this).set_rotation(handle(collider), record().rotation(rotation).end());
  }

  /** A collider's shape in world space. */
  shape(collider: Handle): Shape {
    return readShape(reply(use(this).shape(handle(collider))));
  }

  /** Replaces a collider's shape, in local space. */
  setShape(collider: Handle, shape: Shape): void {
    edit(this).set_shape(handle(collider), shapeRecord(shape));
  }

  setLayer(collider: Handle, layer: number): void {
    edit(this).set_layer(handle(collider), check.layer(layer));
  }

  setMask(collider: Handle, mask: Layers): void {
    edit(this).set_mask(handle(collider), check.mask(mask, "mask"));
  }

  user(collider: Handle): number {
    return use(this).user(handle(collider));
  }

  setUser(collider: Handle, user: number): void {
    edit(this).set_user(handle(collider), check.user(user));
  }

  /** Switches a collider on or off. While it is off, it is in no pair and no query. */
  setEnabled(collider: Handle, isEnabled: boolean): void {
    edit(this).set_enabled(handle(collider), check.flag(isEnabled, "isEnabled"));
  }

  /** All pairs that touch now. Pass the last result to reuse its memory. */
  pairs(reuse?: Pairs): Pairs {
    const earlier = check.isObject(reuse) ? reuse.a : reuse;
    return readPairs(reply(findingPairs(this, (world) => world.pairs())), earlier);
  }

  /** Ends a frame. Returns all pairs, with those of swept colliders, and the pairs that have begun and ended. */
  step(): { pairs: Pairs; began: Pairs; ended: Pairs } {
    const it = reply(findingPairs(this, (world) => world.step()));
    return { pairs: readPairs(it), began: readPairs(it), ended: readPairs(it) };
  }

  /** The depth, normal and point of two colliders that touch. */
  contact(a: Handle, b: Handle): Contact | null {
    return reply(use(this).contact(handle(a), handle(b))).optional(readContact);
  }

  /** The colliders that touch a shape, which is in world space. */
  overlapping(shape: Shape, filter: ColliderFilter = {}): Handle[] {
    return query(this, "overlapping", filter, shape).list(readNumber);
  }

  /** The first collider on the line from `from` to `from + motion`. */
  ray(from: Vector, motion: Vector, filter: ColliderFilter = {}): ColliderHit | null {
    return this.cast(point(from), motion, filter);
  }

  /** The first collider that a moving shape hits. */
  cast(shape: Shape, motion: Vector, filter: ColliderFilter = {}): ColliderHit | null {
    return query(this, "cast", filter, shape, (to) => to.vector(motion, "motion")).optional(readHit);
  }

  /** All colliders that a moving shape hits, sorted by time. For a ray, cast a `point`. */
  castAll(shape: Shape, motion: Vector, filter: ColliderFilter = {}): ColliderHit[] {
    return query(this, "cast_all", filter, shape, (to) => to.vector(motion, "motion")).list(readHit);
  }

  /** The collider that is nearest to a shape, within a range. */
  nearest(shape: Shape, range = Infinity, filter: ColliderFilter = {}): NearestCollider | null {
    const found = query(this, "nearest", filter, shape, (to) => to.add(check.range(range, "range")));
    return found.optional((it) => ({ collider: it.number(), distance: it.number(), point: it.vector() }));
  }
}
