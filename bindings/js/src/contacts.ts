// Where and when two shapes meet.

import type { Reader } from "./boundary/reader.js";
import type { Vec2 } from "./values.js";

/** The place where two things touch. */
export interface Surface {
  /** A unit vector from the first thing, which is the one that moves or asks, towards the second. */
  normal: Vec2;
  /** The unit vector that points out of the second thing, as most engines report it. It is the opposite of `normal`. */
  surfaceNormal: Vec2;
  /** The contact point. */
  point: Vec2;
}

/** How two shapes touch or overlap. */
export interface Contact extends Surface {
  /** How far the second shape must move along `normal` until it only touches the first. */
  depth: number;
}

/** When and where a moving shape or a ray first touches something. */
export interface Impact extends Surface {
  /** The time of impact, as a fraction of the motion from 0 to 1. */
  time: number;
}

function opposite({ x, y }: Vec2): Vec2 {
  // Unlike `-x`, this makes no negative zero.
  return { x: 0 - x, y: 0 - y };
}

/** @internal */
export function readImpact(it: Reader): Impact {
  const [time, normal] = [it.number(), it.vector()];
  return { time, normal, surfaceNormal: opposite(normal), point: it.vector() };
}

/** @internal */
export function readContact(it: Reader): Contact {
  const { time: depth, normal, surfaceNormal, point } = readImpact(it);
  return { depth, normal, surfaceNormal, point };
}
