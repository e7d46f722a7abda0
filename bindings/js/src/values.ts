// The small values that all parts share.

/** A point or a vector, as Kasuri returns it. */
export interface Vec2 {
  x: number;
  y: number;
}

/** A point, a vector or a cell: anything with an `x` and a `y`, such as a sprite, or `[x, y]`. */
export type Vector = Readonly<Vec2> | readonly [number, number];

/** An angle in radians, which turns +x towards +y, or the direction that +x turns to. Kasuri returns directions. */
export type Rotation = number | Vector;

/** One of the layers 0 to 31, a list of them, or all. */
export type Layers = number | readonly number[] | "all";

/** The id of a body or a collider. After a removal it is stale for ever. It needs a `Float64Array` to hold it. */
export type Handle = number;

/** A column of numbers. */
export type Floats = Float32Array | Float64Array;

/** A column of whole numbers. */
export type Integers = Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array;

/** A rectangle of cells. */
export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}
