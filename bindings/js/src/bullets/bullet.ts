// The fields of a pool's bullet.

import * as check from "../boundary/checks.js";
import { type Reader, readNumber } from "../boundary/reader.js";
import { type Fields, record } from "../boundary/writer.js";
import type { Layers, Vec2, Vector } from "../values.js";

/** The settings of a bullet. Rates are per unit of the time that the game passes to `advance`. */
export interface BulletSettings {
  position?: Vector;
  /** The position before the last advance. Set it too for a teleport, or the bullet is swept along the jump. */
  previous?: Vector;
  velocity?: Vector;
  /** The radius of a round bullet. For another `kind`, the pool sets it. */
  radius?: number;
  /** The number of frames in which it neither hits nor grazes. It may be `Infinity`. */
  harmlessFrames?: number;
  /** Whether it survives `cancel`. */
  resistant?: boolean;
  /** A number from `define`. The default is 0, a circle. */
  kind?: number;
  /** The game's own groups, from 0 to 31, such as its owner or colour. The default is 0. */
  groups?: Layers;
  /** Changes the speed. A bullet that slows down stops, and does not reverse. */
  acceleration?: number;
  /** Is added to the velocity. */
  gravity?: Vector;
  /** Turns the velocity, in radians. */
  turnRate?: number;
  /** Turns the velocity by up to this angle towards the nearest homing target. */
  homingRate?: number;
  /** The minimum and the maximum speed. */
  speedLimits?: readonly [number, number];
  /** Its direction while its velocity is zero. */
  direction?: Vector;
  /** The time until it expires, or `null` for no limit. */
  lifetime?: number | null;
  /** How often it bounces off a wall. It may be `Infinity`. */
  bounces?: number;
  passesWalls?: boolean;
  /** A number for the game's own use, such as the damage. */
  user?: number;
}

/** A new bullet has a position, and a radius or a kind. */
export type NewBullet = BulletSettings & { position: Vector } & ({ radius: number } | { kind: number });

/** A copy of a bullet. */
export interface Bullet extends Required<BulletSettings> {
  position: Vec2;
  previous: Vec2;
  velocity: Vec2;
  groups: number[];
  gravity: Vec2;
  direction: Vec2;
}

/** A bullet that has been removed, with its last position. */
export interface RemovedBullet {
  bullet: number;
  position: Vec2;
  user: number;
}

const bulletFields: Fields<BulletSettings> = {
  position: (to, it, name) => to.vector(it, name),
  previous: (to, it, name) => to.vector(it, name),
  velocity: (to, it, name) => to.vector(it, name),
  radius: (to, it, name) => to.number(it, name),
  harmlessFrames: (to, it, name) => to.add(check.count(it, name)),
  resistant: (to, it, name) => to.flag(it, name),
  kind: (to, it, name) => to.add(check.whole(it, name, 0xffff)),
  groups: (to, it, name) => to.mask(it, name),
  acceleration: (to, it, name) => to.number(it, name),
  gravity: (to, it, name) => to.vector(it, name),
  turnRate: (to, it, name) => to.number(it, name),
  homingRate: (to, it, name) => to.number(it, name),
  speedLimits: (to, it, name) => to.vector(it, name),
  direction: (to, it, name) => to.vector(it, name),
  lifetime: (to, it, name) => to.optional(it, (time) => to.number(time, name)),
  bounces: (to, it, name) => to.add(check.count(it, name)),
  passesWalls: (to, it, name) => to.flag(it, name),
  user: (to, it, name) => to.number(it, name),
};

/** @internal */
export function bulletRecord(settings: BulletSettings): Float64Array {
  return record().fields(settings, "a bullet", bulletFields).end();
}

/** @internal */
export function newBulletRecord(bullet: BulletSettings): Float64Array {
  const numbers = bulletRecord(bullet);
  if (bullet.position === undefined || (bullet.radius === undefined && !bullet.kind)) {
    throw new TypeError("a new bullet needs a position, and a radius or a kind from `define`");
  }
  return numbers;
}

/** @internal */
export function readBullet(it: Reader): Bullet {
  return {
    position: it.vector(),
    previous: it.vector(),
    velocity: it.vector(),
    radius: it.number(),
    harmlessFrames: it.count(),
    resistant: it.flag(),
    kind: it.number(),
    groups: it.layers(),
    acceleration: it.number(),
    gravity: it.vector(),
    turnRate: it.number(),
    homingRate: it.number(),
    speedLimits: [it.number(), it.number()],
    direction: it.vector(),
    lifetime: it.optional(readNumber),
    bounces: it.count(),
    passesWalls: it.flag(),
    user: it.number(),
  };
}

/** @internal */
export function readRemoved(it: Reader): RemovedBullet {
  return { bullet: it.number(), position: it.vector(), user: it.number() };
}
