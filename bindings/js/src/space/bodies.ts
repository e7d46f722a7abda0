import * as check from "../boundary/checks.js";
import { readNumber, readShape, readVector, reply } from "../boundary/reader.js";
import { edit, State, use } from "../boundary/resource.js";
import { record, shapeRecord } from "../boundary/writer.js";
import type { Shape } from "../shapes.js";
import type { Handle, Layers, Rotation, Vec2, Vector } from "../values.js";
import type * as Wasm from "../wasm/full.js";
import {
  bodyRecord,
  type BodySettings,
  type Platformer,
  readPlatformer,
  type Role,
  roles,
  writePlatformer,
} from "./settings.js";

/** @internal */
export const handle = (body: Handle): number => check.id(body, "the body");

/** The part of a `Space` that adds, reads and changes bodies. A stale handle throws, except in `contains` and `remove`. */
export abstract class Bodies extends State {
  /** @internal */
  declare inner: Wasm.Space | undefined;

  /** The number of bodies. */
  get size(): number {
    return use(this).size();
  }

  /** Adds a body, and returns its handle. The shape is in local space. That of an actor or a pushable body is convex. */
  insert(role: Role, shape: Shape, settings: BodySettings = {}): Handle {
    return edit(this).insert(bodyRecord(role, shape, settings));
  }

  /** Adds a sensor that follows a body, such as a hit box. Its position and rotation are relative to that parent. */
  attach(parent: Handle, shape: Shape, settings: BodySettings = {}): Handle {
    return edit(this).insert(bodyRecord("sensor", shape, settings), handle(parent));
  }

  /** Removes a body and all that is attached to it. Returns false if the handle is stale. */
  remove(body: Handle): boolean {
    return edit(this).remove(handle(body));
  }

  contains(body: Handle): boolean {
    return use(this).contains(handle(body));
  }

  handles(): Handle[] {
    return reply(use(this).handles()).list(readNumber);
  }

  role(body: Handle): Role {
    return reply(use(this).role(handle(body))).choice(roles);
  }

  /** A body's position in world space, even if it is attached. */
  position(body: Handle): Vec2 {
    return reply(use(this).position(handle(body))).vector();
  }

  /** Puts a body somewhere else. It meets nothing on the way. */
  teleport(body: Handle, position: Vector): void {
    edit(this).teleport(handle(body), ...check.xy(position, "position"));
  }

  /** The direction of a body's +x axis in world space. */
  rotation(body: Handle): Vec2 {
    return reply(use(this).rotation(handle(body))).vector();
  }

  /** Turns a body and its attached sensors. The turn is not swept. */
  setRotation(body: Handle, rotation: Rotation): void {
    edit(this).set_rotation(handle(body), record().rotation(rotation).end());
  }

  /** A body's shape in world space. */
  shape(body: Handle): Shape {
    return readShape(reply(use(this).shape(handle(body))));
  }

  localShape(body: Handle): Shape {
    return readShape(reply(use(this).local_shape(handle(body))));
  }

  /** Replaces a body's shape, in local space. */
  setShape(body: Handle, shape: Shape): void {
    edit(this).set_shape(handle(body), shapeRecord(shape));
  }

  /** Whether an actor would be inside nothing if it had this local shape, such as when it stands up. */
  hasRoomFor(actor: Handle, shape: Shape): boolean {
    return use(this).has_room_for(handle(actor), shapeRecord(shape));
  }

  layer(body: Handle): number {
    return use(this).layer(handle(body));
  }

  setLayer(body: Handle, layer: number): void {
    edit(this).set_layer(handle(body), check.layer(layer));
  }

  mask(body: Handle): number[] {
    return reply(use(this).mask(handle(body))).layers();
  }

  setMask(body: Handle, mask: Layers): void {
    edit(this).set_mask(handle(body), check.mask(mask, "mask"));
  }

  user(body: Handle): number {
    return use(this).user(handle(body));
  }

  setUser(body: Handle, user: number): void {
    edit(this).set_user(handle(body), check.user(user));
  }

  isEnabled(body: Handle): boolean {
    return use(this).is_enabled(handle(body));
  }

  /** Switches a body on or off. While it is off, it blocks nothing, makes no events and is in no query. */
  setEnabled(body: Handle, isEnabled: boolean): void {
    edit(this).set_enabled(handle(body), check.flag(isEnabled, "isEnabled"));
  }

  /** Whether a body is outside all `ActiveChunks`. */
  isAsleep(body: Handle): boolean {
    return use(this).is_asleep(handle(body));
  }

  oneWay(solid: Handle): Vec2 | null {
    return reply(use(this).one_way(handle(solid))).optional(readVector);
  }

  /** Makes a solid block only what goes in a direction, or from all sides again. */
  setOneWay(solid: Handle, direction: Vector | null): void {
    edit(this).set_one_way(
      handle(solid),
      record()
        .optional(direction, (it, to) => to.vector(it, "direction"))
        .end(),
    );
  }

  /** Sets the layers of the actors that block an actor. */
  setBlockedByActors(actor: Handle, layers: Layers): void {
    edit(this).set_blocked_by_actors(handle(actor), check.mask(layers, "layers"));
  }

  /** Makes the walls of these layers block an actor, in place of those of its own layer. */
  setBlockedByWalls(actor: Handle, layers: Layers): void {
    edit(this).set_blocked_by_walls(handle(actor), check.mask(layers, "layers"));
  }

  setPushes(actor: Handle, pushes: boolean): void {
    edit(this).set_pushes(handle(actor), check.flag(pushes, "pushes"));
  }

  platformer(actor: Handle): Required<Platformer> | null {
    return reply(use(this).platformer(handle(actor))).optional(readPlatformer);
  }

  /** Makes an actor walk on floors. With `null`, it moves freely, as on a ladder or in water. */
  setPlatformer(actor: Handle, platformer: Platformer | null): void {
    edit(this).set_platformer(handle(actor), record().optional(platformer, writePlatformer).end());
  }

  /** Whether a platformer stood on a floor after its last move. */
  isOnFloor(actor: Handle): boolean {
    return use(this).is_on_floor(handle(actor));
  }

  /** The unit vector that points out of a platformer's floor. */
  floorNormal(actor: Handle): Vec2 | null {
    return reply(use(this).floor_normal(handle(actor))).optional(readVector);
  }

  /** The body that a platformer stands on, if its floor is not a wall. */
  floorBody(actor: Handle): Handle | null {
    return reply(use(this).floor_body(handle(actor))).optional(readNumber);
  }

  /** How far a platformer's floor has moved in its last frame. */
  floorVelocity(actor: Handle): Vec2 {
    return reply(use(this).floor_velocity(handle(actor))).vector();
  }

  /** The body that a sensor is attached to. */
  parent(sensor: Handle): Handle | null {
    return reply(use(this).parent(handle(sensor))).optional(readNumber);
  }

  /** An attached sensor's position and rotation, relative to its parent. */
  offset(sensor: Handle): { position: Vec2; rotation: Vec2 } | null {
    return reply(use(this).offset(handle(sensor))).optional((it) => ({ position: it.vector(), rotation: it.vector() }));
  }

  setOffset(sensor: Handle, position: Vector, rotation: Rotation = 0): void {
    edit(this).set_offset(handle(sensor), record().vector(position, "position").rotation(rotation).end());
  }
}
