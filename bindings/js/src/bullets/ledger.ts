import * as check from "../boundary/checks.js";
import { edit, State, use } from "../boundary/resource.js";
import { wasm } from "../boundary/runtime.js";
import { record } from "../boundary/writer.js";
import type * as Wasm from "../wasm/full.js";

/** How often a lasting contact counts: only once, or again after a number of frames. */
export type Repeat = "once" | { every: number; atMost?: number };

/** @internal */
export function repeatRecord(rule: Repeat): Float64Array {
  if (rule === "once") return repeatRecord({ every: 0, atMost: 1 });
  const { every, atMost = Infinity } = check.settings(rule, 'a rule other than "once"', ["every", "atMost"]);
  return record().add(check.whole(every, "every")).add(check.count(atMost, "atMost")).end();
}

/** Remembers which bullets have touched which targets, so that a piercing shot does not hurt in every frame. */
export class Ledger extends State {
  /** @internal */
  declare inner: Wasm.Ledger | undefined;

  constructor(rule: Repeat = "once") {
    super();
    this.inner = new (wasm().Ledger)(repeatRecord(rule));
  }

  /** The number of pairs that it remembers. */
  get size(): number {
    return use(this).size();
  }

  /** Notes a contact in a frame, and returns whether it counts. The ids are any whole numbers. */
  counts(bullet: number, target: number, frame: number): boolean {
    return edit(this).counts(check.id(bullet, "bullet"), check.id(target, "target"), check.whole(frame, "frame"));
  }

  /** Forgets a bullet that is gone, which frees its memory and its id. */
  forget(bullet: number): void {
    edit(this).forget(check.id(bullet, "bullet"));
  }

  forgetTarget(target: number): void {
    edit(this).forget_target(check.id(target, "target"));
  }

  clear(): void {
    edit(this).clear();
  }
}
