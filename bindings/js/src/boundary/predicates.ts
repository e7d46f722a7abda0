// Lets a query call the game's own function. An exception must not unwind through WebAssembly, which would leave its
// objects locked, so it is thrown again after the query.

import { KasuriError } from "../error.js";
import { refuse } from "./checks.js";
import { type Reader, reply } from "./reader.js";

export interface Predicate {
  test(id: number): boolean;
}

let depth = 0;
let failure: { error: unknown } | undefined;

export function predicate(matching: ((id: number) => boolean) | undefined): Predicate | undefined {
  if (matching === undefined) return undefined;
  if (typeof matching !== "function") refuse("matching", "a function", matching);
  return {
    test(id) {
      depth++;
      try {
        return !failure && Boolean(matching(id) as unknown);
      } catch (error) {
        failure = { error };
        return false;
      } finally {
        depth--;
      }
    },
  };
}

function rethrow(): void {
  const thrown = failure;
  failure = undefined;
  if (thrown) throw thrown.error;
}

/** Runs a query that has a predicate. */
export function ask(query: () => number): Reader {
  try {
    return reply(query());
  } finally {
    rethrow();
  }
}

export function refuseInPredicate(): void {
  if (depth > 0) throw new KasuriError("busy", "a `matching` function may read Kasuri's objects, but not change them");
}
