import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import * as kasuri from "kasuri";
import { load, save } from "kasuri/saving";

import { frames, stateful } from "./objects.js";
import { play } from "./scenario.js";
import { refuses } from "./support.js";

await kasuri.init();

for (const [name, { make }] of Object.entries(stateful)) {
  test(`a ${name} continues alike after a clone, a restore and a load`, () => {
    const original = make();
    const Class = original.constructor;
    frames(name, original, 0, 5);
    const [clone, snapshot, text] = [original.clone(), original.clone(), save(original)];
    const expected = frames(name, original, 5, 5);
    original.copyFrom(snapshot);
    original.copyFrom(original);
    snapshot.dispose();
    const stored = readFileSync(`tests/stored/${name}-1.json`, "utf8");
    for (const copy of [clone, original, load(Class, text), load(Class, stored)]) {
      assert.ok(copy instanceof Class);
      assert.deepEqual(frames(name, copy, 5, 5), expected);
    }
  });
}

test("text of another kind, or that is cut short, is refused", () => {
  const text = save(new kasuri.Space());
  refuses("invalid", () => load(kasuri.Pool, text), /not a saved state of this kind/);
  refuses("invalid", () => load(kasuri.Space, text.slice(0, -9)));
  refuses("invalid", () => load(kasuri.Space, text.replace('"version":1', '"version":99')), /99/);
  assert.throws(() => load(text), /Class must be one of Space/);
  assert.throws(() => new kasuri.Space().copyFrom(new kasuri.Pool()), /other must be a Space/);
});

test("a subclass clones and saves", () => {
  class Level extends kasuri.Space {}
  const level = new Level();
  level.insert("sensor", kasuri.point([0, 0]));
  for (const copy of [level.clone(), load(Level, save(level))]) assert.ok(copy instanceof Level && copy.size === 1);
});

test("the scenario has Rust's hash in the full module", () => {
  assert.equal(play(kasuri), readFileSync("hash.txt", "utf8").trim());
});
