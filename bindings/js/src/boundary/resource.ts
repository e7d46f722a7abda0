// The objects whose state lives in WebAssembly.

import { KasuriError } from "../error.js";
import { refuse } from "./checks.js";
import { refuseInPredicate } from "./predicates.js";

/** An object with memory in WebAssembly. The garbage collector frees that in time, and `dispose` at once. */
export abstract class Resource {
  /** @internal */
  inner: { free(): void } | undefined;

  /** Frees the object's memory. Any later call but this one throws. */
  dispose(): void {
    refuseInPredicate();
    this.inner?.free();
    this.inner = undefined;
  }
}

/** An object with state that a game rolls back. */
export abstract class State extends Resource {
  /** @internal */
  declare inner: { free(): void; copy(): { free(): void }; copy_from(other: never): void } | undefined;

  /** A snapshot. It continues with the same results and the same new ids. */
  clone(): this {
    return adopt<this>(this.constructor, use<State>(this).copy());
  }

  /** Takes the state of another object, to roll back or to renew a snapshot. It reuses this one's memory. */
  copyFrom(other: this): void {
    const source = use<State>(instance<this>(other, this.constructor, "other"));
    if (other !== this) edit<State>(this).copy_from(source as never);
  }
}

/** @internal */
export interface Class<T> {
  prototype: T;
  name: string;
}

/** @internal Wraps an object that WebAssembly has made, without running the constructor. */
export function adopt<T extends Resource>(Type: Class<T>, inner: { free(): void }): T {
  return Object.assign(Object.create(Type.prototype) as T, { inner });
}

/** @internal */
export function instance<T extends Resource>(value: T, Type: Class<T>, name: string): T {
  return Object.prototype.isPrototypeOf.call(Type.prototype, value) ? value : refuse(name, `a ${Type.name}`, value);
}

let changing: Resource | undefined;

/** @internal Runs a call that changes an object, and that has a predicate. */
export function editing<T extends Resource, R>(object: T, call: (inner: NonNullable<T["inner"]>) => R): R {
  const inner = edit(object);
  changing = object;
  try {
    return call(inner);
  } finally {
    changing = undefined;
  }
}

/** @internal Runs a search for all pairs, whose memory grows with the square of a heap. Running out of it is a trap. */
export function findingPairs<T extends Resource, R>(object: T, search: (inner: NonNullable<T["inner"]>) => R): R {
  try {
    return search(edit(object));
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    object.inner = undefined;
    const lost = `this ${object.constructor.name} has run out of memory for its pairs, and is disposed`;
    throw new KasuriError("tooLarge", `${lost}; are thousands of things on one spot?`);
  }
}

/** @internal */
export function use<T extends Resource>(object: T): NonNullable<T["inner"]> {
  if (!object.inner) throw new KasuriError("disposed", `this ${object.constructor.name} has been disposed`);
  if (object === changing)
    throw new KasuriError(
      "busy",
      `a \`matching\` function cannot read the ${object.constructor.name} that its call changes`,
    );
  return object.inner;
}

/** @internal */
export function edit<T extends Resource>(object: T): NonNullable<T["inner"]> {
  refuseInPredicate();
  return use(object);
}
