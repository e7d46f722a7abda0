// This has a process of its own, since it fills the module's memory.

import assert from "node:assert/strict";
import test from "node:test";

import { circle, init, overlaps, Space } from "kasuri";

import { refuses } from "./support.js";

await init();

test("a heap of bodies whose pairs fill the memory says so, and the rest still works", () => {
  const [space, ball] = [new Space(), circle([0, 0], 4)];
  for (let i = 0; i < 12_000; i++) space.insert("actor", ball);
  refuses("tooLarge", () => space.step(), /on one spot/);
  refuses("disposed", () => space.size);
  assert.ok(overlaps(ball, ball));
});
