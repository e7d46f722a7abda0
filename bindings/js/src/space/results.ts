// What a space reports.

import { type Reader, readNumber, readVector } from "../boundary/reader.js";
import { type Impact, readImpact } from "../contacts.js";
import type { Handle, Vec2 } from "../values.js";
import { type Role, roles } from "./settings.js";

/** A tile in a cell, or a free-standing wall. */
export interface Wall {
  /** The kind of tile, which tells spikes from plain floor. */
  tile: number;
  cell: Vec2 | null;
  /** The id of a free-standing wall. */
  id: number | null;
}

/** A body or a wall. */
export type Obstacle = { body: Handle; wall: null } | { body: null; wall: Wall };

/** A body or a wall that a move, a ray, a cast or a bullet has hit. */
export type Touch = Obstacle & Impact;

/** The nearest body or wall, with its closest point. */
export type NearestObstacle = Obstacle & { distance: number; point: Vec2 };

/** A piece of an outline, for debug drawing. */
export type Line = Obstacle & { a: Vec2; b: Vec2; role: Role | "wall"; isOneWay: boolean };

/** The result of `moveAndSlide`. */
export interface Movement {
  /** The actor's new position. */
  position: Vec2;
  /** The part of the motion that was blocked. */
  left: Vec2;
  /** The motion to go on with. Divide it by the time step to get the new velocity. */
  onward: Vec2;
  /** How far the actor was pushed out of obstacles that it started inside. */
  push: Vec2;
  /** Whether it started inside obstacles, and no push could free it. */
  isStuck: boolean;
  /** What blocked the actor or was pushed by it. Of more than eight, these are the last. */
  touches: Touch[];
  /** What a platformer stands on after the move. */
  floor: Touch | null;
  /** The last wall or steep slope that blocked a platformer. */
  wall: Touch | null;
  /** The last ceiling that blocked a platformer. */
  ceiling: Touch | null;
  /** How far the floor has moved in its last frame. */
  floorVelocity: Vec2;
}

/** The result of `moveAndSlideAll`: each actor's position after its move, and its motion to go on with. */
export interface Movements {
  x: Float32Array;
  y: Float32Array;
  onwardX: Float32Array;
  onwardY: Float32Array;
}

/** A body that a moving solid could not push any further. */
export interface Crush {
  body: Handle;
  user: number;
  solid: Handle;
  against: Obstacle;
}

/** The result of `moveSolid`. */
export interface SolidMovement {
  position: Vec2;
  /** The part of the motion that the solid has not made, because it would have crushed a body. */
  left: Vec2;
  crushed: Crush | null;
}

/** Two bodies that touch, with their user values. An actor comes first, and a sensor last. */
export interface BodyPair {
  a: Handle;
  b: Handle;
  userA: number;
  userB: number;
}

/** A body, and a wall that has blocked it. */
export interface WallPair {
  body: Handle;
  user: number;
  wall: Wall;
}

/** The events of one `step`. */
export interface SpaceEvents {
  /** All pairs of bodies that touch in this frame. */
  pairs: BodyPair[];
  /** The pairs that did not touch in the frame before. */
  began: BodyPair[];
  /** The pairs of the frame before that no longer touch. Their bodies may have been removed. */
  ended: BodyPair[];
  /** The walls that have blocked a body in this frame. */
  wallPairs: WallPair[];
  /** One pair for each kind of tile that has started to block a body. */
  wallBegan: WallPair[];
  /** One pair for each kind of tile that has stopped blocking a body. */
  wallEnded: WallPair[];
  crushed: Crush[];
}

const readWall = (it: Reader): Wall => ({
  tile: it.number(),
  cell: it.optional(readVector),
  id: it.optional(readNumber),
});
const readPair = (it: Reader): BodyPair => ({ a: it.number(), b: it.number(), userA: it.number(), userB: it.number() });
const readWallPair = (it: Reader): WallPair => ({ body: it.number(), user: it.number(), wall: readWall(it) });

/** @internal */
export function readObstacle(it: Reader): Obstacle {
  return { body: it.optional(readNumber), wall: it.optional(readWall) } as Obstacle;
}

/** @internal */
export function readTouch(it: Reader): Touch {
  const [{ body, wall }, { time, normal, surfaceNormal, point }] = [readObstacle(it), readImpact(it)];
  return { body, wall, time, normal, surfaceNormal, point } as Touch;
}

/** @internal */
export function readNearest(it: Reader): NearestObstacle {
  return { ...readObstacle(it), distance: it.number(), point: it.vector() };
}

/** @internal */
export function readLine(it: Reader): Line {
  const line = { a: it.vector(), b: it.vector(), role: roles[it.number()] ?? ("wall" as const), isOneWay: it.flag() };
  return Object.assign(line, readObstacle(it));
}

/** @internal */
export function readMovement(it: Reader): Movement {
  return {
    position: it.vector(),
    left: it.vector(),
    onward: it.vector(),
    push: it.vector(),
    isStuck: it.flag(),
    touches: it.list(readTouch),
    floor: it.optional(readTouch),
    wall: it.optional(readTouch),
    ceiling: it.optional(readTouch),
    floorVelocity: it.vector(),
  };
}

function readCrush(it: Reader): Crush {
  return { body: it.number(), user: it.number(), solid: it.number(), against: readObstacle(it) };
}

/** @internal */
export function readSolidMovement(it: Reader): SolidMovement {
  return { position: it.vector(), left: it.vector(), crushed: it.optional(readCrush) };
}

/** @internal */
export function readEvents(it: Reader): SpaceEvents {
  return {
    pairs: it.list(readPair),
    began: it.list(readPair),
    ended: it.list(readPair),
    wallPairs: it.list(readWallPair),
    wallBegan: it.list(readWallPair),
    wallEnded: it.list(readWallPair),
    crushed: it.list(readCrush),
  };
}
