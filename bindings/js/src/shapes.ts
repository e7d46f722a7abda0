// Shapes are plain objects, which may be changed, copied and stored as JSON. They are checked when they are used.

import { list, vec2, xy } from "./boundary/checks.js";
import type { Rotation, Vec2, Vector } from "./values.js";

export interface Point {
  type: "point";
  at: Vec2;
}

export interface Circle {
  type: "circle";
  center: Vec2;
  radius: number;
}

/** An axis-aligned box. */
export interface Aabb {
  type: "aabb";
  min: Vec2;
  max: Vec2;
}

/** A rotated box. */
export interface Obb {
  type: "obb";
  center: Vec2;
  halfSize: Vec2;
  rotation: Rotation;
}

export interface Segment {
  type: "segment";
  a: Vec2;
  b: Vec2;
}

export interface Capsule {
  type: "capsule";
  a: Vec2;
  b: Vec2;
  radius: number;
}

/** A convex or concave polygon, in either winding order. Its edges must not cross. */
export interface Polygon {
  type: "polygon";
  points: Vec2[];
}

export interface Ellipse {
  type: "ellipse";
  center: Vec2;
  radii: Vec2;
  rotation: Rotation;
}

/** A slice of a circle. `spread` is its whole opening, in radians. */
export interface Sector {
  type: "sector";
  center: Vec2;
  radius: number;
  rotation: Rotation;
  spread: number;
}

/** A straight or curved laser: a chain of circles, joined by tapered capsules. */
export interface Beam {
  type: "beam";
  nodes: Circle[];
  /** The lengths at its start and its end that touch nothing. */
  harmlessEnds: [number, number];
}

/** Every shape is solid and includes its outline, so touching is a hit. */
export type Shape = Point | Circle | Aabb | Obb | Segment | Capsule | Polygon | Ellipse | Sector | Beam;

/** A shape in local space that has moved in a straight line since the last frame. It hits all on its path. */
export interface Swept {
  type: "swept";
  shape: Shape;
  from: Vec2;
  to: Vec2;
  rotation: Rotation;
}

export function point(at: Vector): Point {
  return { type: "point", at: vec2(at, "at") };
}

export function circle(center: Vector, radius: number): Circle {
  return { type: "circle", center: vec2(center, "center"), radius };
}

/** The axis-aligned box between two corners. */
export function aabb(min: Vector, max: Vector): Aabb {
  return { type: "aabb", min: vec2(min, "min"), max: vec2(max, "max") };
}

/** The axis-aligned box around a centre. */
export function aabbFromCenter(center: Vector, halfSize: Vector): Aabb {
  const [at, half] = [vec2(center, "center"), vec2(halfSize, "halfSize")];
  return aabb([at.x - half.x, at.y - half.y], [at.x + half.x, at.y + half.y]);
}

/** A rotated box. */
export function obb(center: Vector, halfSize: Vector, rotation: Rotation = 0): Obb {
  return { type: "obb", center: vec2(center, "center"), halfSize: vec2(halfSize, "halfSize"), rotation };
}

export function segment(a: Vector, b: Vector): Segment {
  return { type: "segment", a: vec2(a, "a"), b: vec2(b, "b") };
}

export function capsule(a: Vector, b: Vector, radius: number): Capsule {
  return { type: "capsule", a: vec2(a, "a"), b: vec2(b, "b"), radius };
}

export function polygon(points: readonly Vector[]): Polygon {
  return { type: "polygon", points: list(points, "points").map((at) => vec2(at, "each point")) };
}

export function ellipse(center: Vector, radii: Vector, rotation: Rotation = 0): Ellipse {
  return { type: "ellipse", center: vec2(center, "center"), radii: vec2(radii, "radii"), rotation };
}

/** A slice of a circle that faces along its rotation. `spread` is its whole opening, in radians. */
export function sector(center: Vector, radius: number, rotation: Rotation, spread: number): Sector {
  return { type: "sector", center: vec2(center, "center"), radius, rotation, spread };
}

/** A straight or curved laser. The harmless ends are lengths at its start and its end that touch nothing. */
export function beam(nodes: readonly Circle[], harmlessEnds: readonly [number, number] = [0, 0]): Beam {
  return { type: "beam", nodes: [...list(nodes, "nodes")], harmlessEnds: xy(harmlessEnds, "harmlessEnds") };
}

/** A shape in local space that has moved from one position to another, for a scan. Its rotation is not swept. */
export function swept(shape: Shape, from: Vector, to: Vector, rotation: Rotation = 0): Swept {
  return { type: "swept", shape, from: vec2(from, "from"), to: vec2(to, "to"), rotation };
}
