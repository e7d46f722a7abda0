// Checks the types of arguments, which WebAssembly would coerce silently.

import type { Area, Floats, Handle, Integers, Layers, Vec2, Vector } from "../values.js";

export const MAX_U32 = 0xffff_ffff;

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? `an array of ${value.length}` : `this ${classOf(value)}`;
}

function classOf(value: object): string {
  // Phaser's classes have a `type`, and often no name.
  const { type, constructor } = value as { type?: unknown; constructor?: { name: string } };
  return typeof type === "string" ? type : constructor?.name || tagOf(value);
}

/** Unlike `instanceof`, this knows the arrays of other frames and of test runners. */
function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

export function refuse(name: string, expected: string, value: unknown): never {
  const Kind = typeof value === "number" && expected.includes("number") ? RangeError : TypeError;
  throw new Kind(`${name} must be ${expected}, not ${describe(value)}`);
}

export function finite(value: number, name: string): number {
  return Number.isFinite(value) ? value : refuse(name, "a finite number", value);
}

/** A length that may be infinite. */
export function range(value: number, name: string): number {
  return typeof value === "number" && value >= 0 ? value : refuse(name, "a number of at least 0", value);
}

export function whole(value: number, name: string, max = MAX_U32, min = 0): number {
  const isValid = Number.isInteger(value) && value >= min && value <= max;
  return isValid ? value : refuse(name, `a whole number from ${min} to ${max}`, value);
}

/** A count in which `Infinity` stands for the largest. */
export function count(value: number, name: string): number {
  return value === Infinity ? MAX_U32 : whole(value, name);
}

export function id(value: number, name: string): number {
  return Number.isSafeInteger(value) && value >= 0 ? value : refuse(name, "an id, which is a whole number", value);
}

export function user(value: number): number {
  return whole(value, "user", Number.MAX_SAFE_INTEGER);
}

export function layer(value: number, name = "layer"): number {
  return whole(value, name, 31);
}

export function tile(value: number, name = "tile"): number {
  return whole(value, name, 0xffff);
}

export function flag(value: boolean, name: string): boolean {
  return typeof value === "boolean" ? value : refuse(name, "true or false", value);
}

export function text(value: string, name: string): string {
  return typeof value === "string" ? value : refuse(name, "a string", value);
}

export function list<T>(value: readonly T[], name: string): readonly T[] {
  return Array.isArray(value) ? (value as readonly T[]) : refuse(name, "an array", value);
}

/** Returns the index of a choice. */
export function choice<T>(value: T, name: string, choices: readonly T[]): number {
  const index = choices.indexOf(value);
  return index >= 0 ? index : refuse(name, `one of ${choices.map(describe).join(", ")}`, value);
}

export function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

export function vec2(value: Vector, name: string): Vec2 {
  const isPair = Array.isArray(value) && value.length === 2;
  if (!isPair && !(isObject(value) && "x" in value)) refuse(name, "{ x, y } or [x, y]", value);
  const { x, y } = "x" in value ? value : { x: value[0], y: value[1] };
  if (!Number.isFinite(x)) finite(x, `the x of ${name}`);
  if (!Number.isFinite(y)) finite(y, `the y of ${name}`);
  return { x, y };
}

export function xy(value: Vector, name: string): [number, number] {
  const { x, y } = vec2(value, name);
  return [x, y];
}

/** One number stands for a square. */
export function size(value: number | Vector): Vector {
  return typeof value === "number" ? [value, value] : value;
}

export function cell(value: Vector, name = "cell"): [number, number] {
  const { x, y } = vec2(value, name);
  if ((x | 0) !== x || (y | 0) !== y)
    refuse(`the x and y of ${name}`, "whole numbers of 32 bits", (x | 0) === x ? y : x);
  return [x, y];
}

/** Returns the first cell, the width and the height. The limit of cells is that of a map: 16,384 × 16,384. */
export function area(value: Area): [number, number, number, number] {
  const [x, y] = cell(value, "the area");
  const [width, height] = [whole(value.width, "width", 2 ** 31 - x), whole(value.height, "height", 2 ** 31 - y)];
  if (width * height > 2 ** 28) refuse("the area", "a number of cells up to 16,384 × 16,384", width * height);
  return [x, y, width, height];
}

export function mask(value: Layers, name: string): number {
  if (value === "all") return MAX_U32;
  if (typeof value === "number") return 2 ** layer(value, name);
  if (!Array.isArray(value)) refuse(name, 'a layer, an array of layers or "all"', value);
  return list<number>(value, name).reduce((bits, each) => bits | (1 << layer(each, `each of ${name}`)), 0) >>> 0;
}

/** Refuses a misspelt setting, which would otherwise be ignored. */
export function settings<T extends object>(value: T, name: string, known: readonly (keyof T)[]): T {
  if (!isObject(value) || Array.isArray(value)) refuse(name, "an object of settings", value);
  for (const key of Object.keys(value)) {
    if (!known.includes(key as keyof T)) {
      throw new TypeError(`${name} has no setting "${key}"; it has ${known.join(", ")}`);
    }
  }
  return value;
}

function typed<T extends ArrayLike<number>>(
  value: T,
  name: string,
  pattern: RegExp,
  expected: string,
  length?: number,
): T {
  if (!pattern.test(tagOf(value))) refuse(name, expected, value);
  if (length !== undefined && value.length !== length) {
    throw new RangeError(`${name} must have ${length} numbers, not ${value.length}`);
  }
  return value;
}

// The glue copies with `set`, which converts from any array. So these need no copy of their own.

export function floats(value: Floats, name: string, length?: number): Float32Array {
  return typed(value, name, /^Float(32|64)Array$/, "a Float32Array or a Float64Array", length) as Float32Array;
}

export function integers(value: Integers, name: string, length?: number): Uint32Array {
  return typed(value, name, /^(Ui|I)nt\d+Array$/, "a typed array of whole numbers", length) as Uint32Array;
}

export function tiles(value: Integers, length: number): Uint16Array {
  const numbers = integers(value, "tiles", length);
  if (!/^Uint(8|16)Array$/.test(tagOf(value))) numbers.forEach((each) => tile(each, "each tile"));
  return value as Uint16Array;
}

export function handles(value: Float64Array | readonly Handle[], name: string): Float64Array {
  if (!Array.isArray(value)) return typed(value as Float64Array, name, /^Float64Array$/, "an array or a Float64Array");
  for (const each of value as Handle[]) if (typeof each !== "number") id(each, `each of ${name}`);
  return value as unknown as Float64Array;
}

export function bytes(value: string | ArrayBuffer | Uint8Array, name: string): Uint8Array {
  // The byte order mark overrides an encoding that the text still declares.
  if (typeof value === "string") return new TextEncoder().encode(value.replace(/^\ufeff?/, "\ufeff"));
  if (tagOf(value) === "ArrayBuffer") return new Uint8Array(value);
  return typed(value as Uint8Array, name, /^Uint8Array$/, "a string, an ArrayBuffer or a Uint8Array");
}

export interface ArrayType<T> {
  new (length: number): T;
  new (buffer: ArrayBufferLike, offset: number, length: number): T;
  name: string;
}

/**
 * An array for results. It has the memory of an earlier result if that is large enough. A new one has spare room, so
 * that a growing list seldom needs another.
 */
export function reused<T extends Floats>(Type: ArrayType<T>, length: number, earlier?: T): T {
  if (earlier === undefined) return new Type(length);
  if (tagOf(earlier) !== Type.name) refuse("the array to reuse", `a ${Type.name}`, earlier);
  // Past its end, a view of the game's own buffer may hold other data.
  const room = spare.has(earlier.buffer) ? earlier.buffer.byteLength - earlier.byteOffset : earlier.byteLength;
  if (length * earlier.BYTES_PER_ELEMENT <= room) return new Type(earlier.buffer, earlier.byteOffset, length);
  const { buffer } = new Type(Math.ceil(1.5 * length));
  spare.add(buffer);
  return new Type(buffer, 0, length);
}

const spare = new WeakSet<ArrayBufferLike>();
