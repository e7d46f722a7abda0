// The queries on shapes alone.

import { finite, xy } from "./boundary/checks.js";
import { type Reader, readCircle, readShape, reply } from "./boundary/reader.js";
import { wasm } from "./boundary/runtime.js";
import { record, shapeRecord } from "./boundary/writer.js";
import { type Contact, type Impact, readContact, readImpact } from "./contacts.js";
import type { Aabb, Beam, Circle, Shape } from "./shapes.js";
import type { Rotation, Vec2, Vector } from "./values.js";

/** The distance between two shapes, which is 0 if they touch, and the point of each that is closest to the other. */
export interface Gap {
  distance: number;
  pointA: Vec2;
  pointB: Vec2;
}

/** A position on a beam. */
export interface BeamPlace {
  /** The distance along the beam from its first node. */
  along: number;
  /** The index of the link, which is that of the node before. */
  link: number;
  /** The beam's circle there. */
  node: Circle;
}

const readBeamPlace = (it: Reader): BeamPlace => ({ along: it.number(), link: it.number(), node: readCircle(it) });

/** Whether two shapes touch or overlap. */
export function overlaps(a: Shape, b: Shape): boolean {
  return wasm().overlaps(shapeRecord(a, "a"), shapeRecord(b, "b"));
}

/** Whether two shapes overlap by more than a touch. */
export function penetrates(a: Shape, b: Shape): boolean {
  return wasm().penetrates(shapeRecord(a, "a"), shapeRecord(b, "b"));
}

/** The distance between two shapes, and their closest points. */
export function distance(a: Shape, b: Shape): Gap {
  const it = reply(wasm().distance(shapeRecord(a, "a"), shapeRecord(b, "b")));
  return { distance: it.number(), pointA: it.vector(), pointB: it.vector() };
}

/** The depth, normal and point of two shapes that touch. */
export function contact(a: Shape, b: Shape): Contact | null {
  return reply(wasm().contact(shapeRecord(a, "a"), shapeRecord(b, "b"))).optional(readContact);
}

/** When and where two moving shapes first touch. It never tunnels. For a ray, cast a `point`. */
export function cast(a: Shape, motionA: Vector, b: Shape, motionB: Vector = [0, 0]): Impact | null {
  const found = wasm().cast(
    shapeRecord(a, "a"),
    ...xy(motionA, "motionA"),
    shapeRecord(b, "b"),
    ...xy(motionB, "motionB"),
  );
  return reply(found).optional(readImpact);
}

/** A shape's bounding box. */
export function bounds(shape: Shape): Aabb {
  return readShape(reply(wasm().bounds(shapeRecord(shape)))) as Aabb;
}

/** A shape that is rotated about the origin, and then moved to a position. A rotated `Aabb` becomes an `Obb`. */
export function placed(shape: Shape, position: Vector, rotation: Rotation = 0): Shape {
  const pose = record().vector(position, "position").rotation(rotation).end();
  return readShape(reply(wasm().placed(shapeRecord(shape), pose)));
}

/** The rotation by an angle in degrees. Multiples of 90° are exact, and the result is the same in every browser. */
export function degrees(angle: number): Vec2 {
  return reply(wasm().degrees(finite(angle, "angle"))).vector();
}

/** The first position along a beam that touches a shape, to stop a laser there. */
export function beamFirstHit(beam: Beam, shape: Shape): BeamPlace | null {
  return reply(wasm().beam_first_hit(shapeRecord(beam, "beam"), shapeRecord(shape))).optional(readBeamPlace);
}

/** The position on a beam that is closest to a point, to draw a graze's sparks. */
export function beamNearest(beam: Beam, point: Vector): BeamPlace | null {
  return reply(wasm().beam_nearest(shapeRecord(beam, "beam"), ...xy(point, "point"))).optional(readBeamPlace);
}
