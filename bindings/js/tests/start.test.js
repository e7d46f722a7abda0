// Each test file has a process of its own. This one loads the core module.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import * as kasuri from "kasuri";

import { play } from "./scenario.js";
import { refuses } from "./support.js";

test("a call before init says what to do, but a shape needs no init", async () => {
  const ball = kasuri.circle([0, 0], 1);
  refuses("notInitialized", () => new kasuri.Space(), /await init/);
  refuses("notInitialized", () => kasuri.overlaps(ball, ball));
  await Promise.all([kasuri.init(), kasuri.init()]);
  const space = new kasuri.Space();
  await kasuri.init();
  assert.equal(space.size, 0);
});

test("the scenario has Rust's hash", () => {
  assert.equal(play(kasuri), readFileSync("hash.txt", "utf8").trim());
});

test("maps and saving that are imported too late say so", async () => {
  const [{ generateRooms }, { save }] = await Promise.all([import("kasuri/maps"), import("kasuri/saving")]);
  refuses("notInitialized", () => generateRooms(1, [40, 40]), /before the first call/);
  refuses("notInitialized", () => save(new kasuri.Pool()), /before the first call/);
});
