// The settings of a space's bodies and queries.

import * as check from "../boundary/checks.js";
import type { Reader } from "../boundary/reader.js";
import { record, type Writer } from "../boundary/writer.js";
import type { Shape } from "../shapes.js";
import type { Handle, Layers, Rotation, Vector } from "../values.js";

/**
 * What a body is for. An actor moves and slides. A solid blocks, pushes and carries actors. A pushable body is a crate.
 * A sensor never blocks, and only makes events.
 */
export type Role = "actor" | "pushable" | "solid" | "sensor";

/** The settings that make an actor walk on floors. Gravity and jumping stay the game's. */
export interface Platformer {
  /** The direction against gravity. The default is `[0, -1]`, for a y that points down. */
  up?: Vector;
  /** The angle of the steepest floor, in radians. The default is 45°. */
  maxSlope?: number;
  /** The height of the highest step that the actor walks up or down. */
  stepHeight?: number;
  /** The height of the highest ledge that the actor walks down without falling. */
  snapDistance?: number;
  /** How far a rising actor may step aside to pass the corner of a ceiling. */
  cornerCorrection?: number;
}

/** The settings of a new body. */
export interface BodySettings {
  /** Where the shape's `(0, 0)` is. */
  position?: Vector;
  rotation?: Rotation;
  /** The layer that the body is on, from 0 to 31. The default is 0. */
  layer?: number;
  /** The layers that it meets. Two bodies meet if each one's mask has the other's layer. The default is all. */
  mask?: Layers;
  /** A whole number for the game's own use, such as a kind or an index. Events repeat it. */
  user?: number;
  enabled?: boolean;
  /** Makes a solid block only what goes in this direction. With y down, `[0, 1]` makes a platform to jump through. */
  oneWayTowards?: Vector;
  /** The layers of the actors that block this actor. By default, actors pass through each other. */
  blockedByActors?: Layers;
  /** Whether this actor pushes pushable bodies, which is the default. */
  pushes?: boolean;
  /** What this actor does at an obstacle. The default is to slide. */
  response?: "slide" | "stop" | "bounce";
  /** How far this actor may step aside to pass a corner. */
  nudge?: number;
  /** Makes this actor or pushable body walk on floors and ride platforms. `{}` has the defaults. */
  platformer?: Platformer;
}

/** Selects what a query finds. By default, that is all walls, and all bodies but sensors. */
export interface QueryFilter {
  /** The layers of the bodies. */
  layers?: Layers;
  /** Keeps the walls that block one of these layers. `[]` leaves out all walls. */
  walls?: Layers;
  /** The default is true, except for `lineOfSight`, `visibilityPolygon`, `edges` and `stopBullets`. */
  actors?: boolean;
  /** Whether solids and pushable bodies are found. */
  solids?: boolean;
  sensors?: boolean;
  /** Leaves out a body and its attached sensors. */
  except?: Handle;
  /** Leaves out the bodies for which this is false. It may read Kasuri's objects, but not change them. */
  matching?: (body: Handle) => boolean;
}

/** @internal */
export const roles: readonly Role[] = ["actor", "pushable", "solid", "sensor"];

/** @internal */
export function writePlatformer(it: Platformer, to: Writer): Writer {
  check.settings(it, "platformer", ["up", "maxSlope", "stepHeight", "snapDistance", "cornerCorrection"]);
  return to
    .vector(it.up ?? [0, -1], "up")
    .optional(it.maxSlope, (angle) => to.number(angle, "maxSlope"))
    .number(it.stepHeight ?? 0, "stepHeight")
    .number(it.snapDistance ?? 0, "snapDistance")
    .number(it.cornerCorrection ?? 0, "cornerCorrection");
}

/** @internal */
export function readPlatformer(it: Reader): Required<Platformer> {
  const [up, maxSlope] = [it.vector(), it.number()];
  return { up, maxSlope, stepHeight: it.number(), snapDistance: it.number(), cornerCorrection: it.number() };
}

const bodyKeys = [
  "position",
  "rotation",
  "layer",
  "mask",
  "user",
  "enabled",
  "oneWayTowards",
  "blockedByActors",
  "pushes",
  "response",
  "nudge",
  "platformer",
] as const;

/** @internal */
export function bodyRecord(role: Role, shape: Shape, it: BodySettings): Float64Array {
  check.settings(it, "a body", bodyKeys);
  return record()
    .add(check.choice(role, "role", roles))
    .shape(shape, "shape")
    .vector(it.position ?? [0, 0], "position")
    .rotation(it.rotation ?? 0)
    .add(check.layer(it.layer ?? 0))
    .mask(it.mask ?? "all", "mask")
    .add(check.user(it.user ?? 0))
    .flag(it.enabled ?? true, "enabled")
    .optional(it.oneWayTowards, (direction, to) => to.vector(direction, "oneWayTowards"))
    .optional(it.blockedByActors, (layers, to) => to.mask(layers, "blockedByActors"))
    .optional(it.pushes, (pushes, to) => to.flag(pushes, "pushes"))
    .optional(it.response, (response, to) => to.add(check.choice(response, "response", ["slide", "stop", "bounce"])))
    .optional(it.nudge, (distance, to) => to.number(distance, "nudge"))
    .optional(it.platformer, writePlatformer)
    .end();
}

/** @internal Starts the record of a query. */
export function filterRecord(it: QueryFilter): Writer {
  check.settings(it, "the filter", ["layers", "walls", "actors", "solids", "sensors", "except", "matching"]);
  return record()
    .mask(it.layers ?? "all", "layers")
    .mask(it.walls ?? "all", "walls")
    .flag(it.solids ?? true, "solids")
    .flag(it.sensors ?? false, "sensors")
    .optional(it.actors, (actors, to) => to.flag(actors, "actors"))
    .add(check.id(it.except ?? 0, "except"));
}
