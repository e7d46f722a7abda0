// Writes composite arguments as the records of numbers that `input.rs` reads.

import type { Shape, Swept } from "../shapes.js";
import type { Layers, Rotation, Vector } from "../values.js";
import * as check from "./checks.js";

const shapeTypes = ["point", "circle", "aabb", "obb", "segment", "capsule", "polygon", "ellipse", "sector", "beam"];

/** How to write each field of a type. The order is that of the indices in Rust. */
export type Fields<T> = {
  [Key in keyof T]-?: (record: Writer, value: Exclude<T[Key], undefined>, name: string) => Writer;
};

export class Writer {
  private readonly numbers: number[] = [];

  /** The glue copies with `set`, which takes a plain array. That is faster to make than a typed one. */
  end(): Float64Array {
    return this.numbers as unknown as Float64Array;
  }

  /** Adds a number that has been checked. */
  add(value: number): this {
    this.numbers.push(value);
    return this;
  }

  number(value: number, name: string): this {
    return this.add(check.finite(value, name));
  }

  flag(value: boolean, name: string): this {
    return this.add(Number(check.flag(value, name)));
  }

  vector(value: Vector, name: string): this {
    const { x, y } = check.vec2(value, name);
    return this.add(x).add(y);
  }

  mask(value: Layers, name: string): this {
    return this.add(check.mask(value, name));
  }

  rotation(value: Rotation): this {
    return check.isObject(value) ? this.add(1).vector(value, "rotation") : this.add(0).number(value, "rotation");
  }

  optional<T>(value: T | null | undefined, write: (value: T, record: this) => unknown): this {
    if (value === undefined || value === null) return this.add(0);
    write(value, this.add(1));
    return this;
  }

  list<T>(values: readonly T[], name: string, write: (value: T, record: this) => unknown): this {
    const { length } = check.list(values, name);
    this.add(length);
    for (let index = 0; index < length; index++) write(values[index] as T, this);
    return this;
  }

  vectors(values: readonly Vector[], name: string): this {
    return this.list(values, name, (value) => this.vector(value, `each of ${name}`));
  }

  shapes(values: readonly Shape[], name: string): this {
    return this.list(values, name, (value) => this.shape(value, `each of ${name}`));
  }

  /** Writes the fields that are given, each after its index. */
  fields<T extends object>(value: T, name: string, fields: Fields<T>): this {
    const known = Object.keys(fields) as (keyof T & string)[];
    const given = (Object.keys(check.settings(value, name, known)) as typeof known).filter(
      (key) => value[key] !== undefined,
    );
    return this.list(given, name, (key) => fields[key](this.add(known.indexOf(key)), value[key] as never, key));
  }

  shape(it: Shape, name: string): this {
    const type = check.isObject(it) ? shapeTypes.indexOf(it.type) : -1;
    if (type < 0) check.refuse(name, "a shape, such as circle([0, 0], 8)", it);
    this.add(type);
    switch (it.type) {
      case "point":
        return this.vector(it.at, "at");
      case "circle":
        return this.vector(it.center, "center").number(it.radius, "radius");
      case "aabb":
        return this.vector(it.min, "min").vector(it.max, "max");
      case "obb":
        return this.vector(it.center, "center").vector(it.halfSize, "halfSize").rotation(it.rotation);
      case "segment":
        return this.vector(it.a, "a").vector(it.b, "b");
      case "capsule":
        return this.vector(it.a, "a").vector(it.b, "b").number(it.radius, "radius");
      case "polygon":
        return this.vectors(it.points, "points");
      case "ellipse":
        return this.vector(it.center, "center").vector(it.radii, "radii").rotation(it.rotation);
      case "sector":
        this.vector(it.center, "center").number(it.radius, "radius");
        return this.rotation(it.rotation).number(it.spread, "spread");
      case "beam":
        this.list(it.nodes, "nodes", (node) =>
          this.vector(node.center, "a node's center").number(node.radius, "a node's radius"),
        );
        return this.vector(it.harmlessEnds, "harmlessEnds");
    }
  }

  /** A shape that may be swept. */
  body(it: Shape | Swept, name: string): this {
    if (!check.isObject(it) || it.type !== "swept") return this.shape(it, name).add(0);
    return this.shape(it.shape, "the swept shape")
      .add(1)
      .vector(it.from, "from")
      .vector(it.to, "to")
      .rotation(it.rotation);
  }
}

export function record(): Writer {
  return new Writer();
}

export function shapeRecord(shape: Shape, name = "shape"): Float64Array {
  return record().shape(shape, name).end();
}
