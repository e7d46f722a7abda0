// Reads the records of numbers that `output.rs` writes. Every result is a copy, so it outlives a growth of the memory.

import { KasuriError } from "../error.js";
import type { Circle, Shape } from "../shapes.js";
import type { Vec2 } from "../values.js";
import { MAX_U32 } from "./checks.js";
import { memory } from "./runtime.js";

/** More objects could fill JavaScript's heap, which ends the whole program. */
const MAX_RESULTS = 2 ** 22;

export class Reader {
  private readonly numbers: Float64Array;
  private next: number;

  constructor(numbers: Float64Array, start = 0) {
    this.numbers = numbers;
    this.next = start;
  }

  number(): number {
    return this.numbers[this.next++] ?? NaN;
  }

  /** A count whose largest value stands for `Infinity`. */
  count(): number {
    const count = this.number();
    return count === MAX_U32 ? Infinity : count;
  }

  flag(): boolean {
    return this.number() === 1;
  }

  vector(): Vec2 {
    return { x: this.number(), y: this.number() };
  }

  layers(): number[] {
    const [layers, bits] = [[] as number[], this.number()];
    for (let layer = 0; layer < 32; layer++) if ((bits >>> layer) & 1) layers.push(layer);
    return layers;
  }

  choice<T>(choices: readonly T[]): T {
    return choices[this.number()] as T;
  }

  optional<T>(read: (it: Reader) => T): T | null {
    return this.flag() ? read(this) : null;
  }

  list<T>(read: (it: Reader) => T): T[] {
    const [list, length] = [[] as T[], this.number()];
    if (length > MAX_RESULTS) {
      throw new KasuriError("tooLarge", `there are ${length} results, and the limit is ${MAX_RESULTS}`);
    }
    while (list.length < length) list.push(read(this));
    return list;
  }

  /** Fills an array with the next numbers. */
  copyTo(array: Float64Array): Float64Array {
    array.set(this.numbers.subarray(this.next, (this.next += array.length)));
    return array;
  }
}

let view = new Float64Array();

export function reply(address: number): Reader {
  // A growth of the memory empties the old view.
  if (view.length === 0) view = new Float64Array(memory());
  return new Reader(view, address >>> 3);
}

export const readNumber = (it: Reader): number => it.number();
export const readVector = (it: Reader): Vec2 => it.vector();
export const readCircle = (it: Reader): Circle => ({ type: "circle", center: it.vector(), radius: it.number() });

export function readShape(it: Reader): Shape {
  switch (it.number()) {
    case 0:
      return { type: "point", at: it.vector() };
    case 1:
      return readCircle(it);
    case 2:
      return { type: "aabb", min: it.vector(), max: it.vector() };
    case 3:
      return { type: "obb", center: it.vector(), halfSize: it.vector(), rotation: it.vector() };
    case 4:
      return { type: "segment", a: it.vector(), b: it.vector() };
    case 5:
      return { type: "capsule", a: it.vector(), b: it.vector(), radius: it.number() };
    case 6:
      return { type: "polygon", points: it.list(readVector) };
    case 7:
      return { type: "ellipse", center: it.vector(), radii: it.vector(), rotation: it.vector() };
    case 8:
      return { type: "sector", center: it.vector(), radius: it.number(), rotation: it.vector(), spread: it.number() };
    default:
      return { type: "beam", nodes: it.list(readCircle), harmlessEnds: [it.number(), it.number()] };
  }
}
