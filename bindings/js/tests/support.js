import assert from "node:assert/strict";

import { KasuriError } from "kasuri";

/** The generator of the scenario. It returns a function for whole numbers below a limit. */
export function generator(state = 1) {
  return (limit) => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 16) % limit;
}

export const at = (x, y) => ({ x, y });

export function refuses(code, call, pattern = /./) {
  assert.throws(call, (error) => error instanceof KasuriError && error.code === code && pattern.test(error.message));
}
