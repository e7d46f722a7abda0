import assert from "node:assert/strict";
import test from "node:test";

import * as k from "kasuri";
import * as maps from "kasuri/maps";
import * as saving from "kasuri/saving";

import { frames, stateful } from "./objects.js";
import { generator, refuses } from "./support.js";

await k.init();
const ball = k.circle([0, 0], 6);

function objects() {
  const made = Object.entries(stateful).map(([name, { make }]) => [name, make()]);
  for (const [name, object] of made) frames(name, object, 0, 3);
  const space = made[0][1];
  const others = [new k.FlowField(space, 300), new k.FieldOfView(space), new maps.Endless(1)];
  return [...made.map(([, object]) => object), space.walls, ...others, maps.generateRooms(1, [30, 30])];
}

function methodsOf(object) {
  const names = [];
  for (let type = Object.getPrototypeOf(object); type !== Object.prototype; type = Object.getPrototypeOf(type)) {
    const own = Object.entries(Object.getOwnPropertyDescriptors(type));
    names.push(...own.filter(([, { value }]) => typeof value === "function").map(([name]) => name));
  }
  return names.filter((name) => name !== "constructor" && name !== "dispose");
}

test("any arguments give a result or a clear error, and never a trap", () => {
  const [below, all] = [generator(), objects()];
  const numbers = [
    0,
    1,
    2,
    -1,
    0.5,
    31,
    300,
    2 ** 24,
    2 ** 25 + 3,
    2 ** 31,
    2 ** 53,
    1e9,
    -1e9,
    1e30,
    1e300,
    NaN,
    Infinity,
  ];
  const number = () => numbers[below(below(2) ? 3 : numbers.length)];
  const vector = () => [number(), number()];
  const plain = () => ({ x: number(), y: number() });
  const column = () => [Float32Array, Float64Array, Uint8Array][below(3)].from({ length: 3 * below(2) }, number);
  const keys = [
    "position",
    "radius",
    "velocity",
    "kind",
    "user",
    "layer",
    "platformer",
    "oneWayTowards",
    "form",
    "except",
    "matching",
    "every",
  ];
  const makers = [
    number,
    number,
    number,
    vector,
    vector,
    vector,
    column,
    column,
    () => 2 ** 25 + 1,
    () => ball,
    () => ({ type: "circle", center: plain(), radius: number() }),
    () => ({ type: "aabb", min: plain(), max: plain() }),
    () => ({ type: "polygon", points: Array.from({ length: below(5) }, plain) }),
    () => ({ type: "beam", nodes: Array(below(3)).fill(ball), harmlessEnds: vector() }),
    () => ({ x: column(), y: column(), radius: number() }),
    () => ({ position: vector(), radius: number() }),
    () => ({ [keys[below(keys.length)]]: anything() }),
    () => [anything()],
    () => all[below(all.length)],
    () => [undefined, null, true, "actor", "all", "", 5n, {}, [], () => true, Symbol()][below(11)],
  ];
  const anything = () => makers[below(makers.length)]();

  const functions = Object.entries({ ...k, ...maps, ...saving }).filter(
    ([name]) => /^[a-z]/.test(name) && !/^(init|loadMap|loadLevels)$/.test(name),
  );
  const calls = [
    ...functions.map(([name, call]) => [name, call, call.length]),
    ...all.flatMap((it) => methodsOf(it).map((name) => [name, it[name].bind(it), it[name].length])),
  ];
  let accepted = 0;
  for (const [name, call, length] of calls) {
    for (let round = 0; round < 400; round++) {
      const values = Array.from({ length: length + below(2) }, anything);
      try {
        call(...values);
        accepted++;
      } catch (error) {
        const isOurs = error instanceof k.KasuriError || / must | has no setting | needs /.test(error.message);
        assert.ok(isOurs, new Error(`${name} has thrown ${error}`, { cause: [error, values] }));
      }
    }
  }
  assert.ok(accepted > 10 * calls.length);
});

test("a disposed object says so in every call", () => {
  for (const object of objects()
    .reverse()
    .filter((it) => it.dispose)) {
    object.dispose();
    object.dispose();
    const calls = ["clone", "cells", "path", "chunk"].filter((name) => object[name]);
    assert.ok(calls.length > 0);
    for (const name of calls)
      refuses("disposed", () => object[name](name === "cells" ? undefined : [0, 0]), /has been disposed/);
  }
  const [space, pool] = [new k.Space(), new k.Pool()];
  const [{ walls }, field] = [space, new k.FlowField(space, 9)];
  [space, pool].forEach((it) => it.dispose());
  const uses = [
    () => walls.get([0, 0]),
    () => field.update([]),
    () => k.scan(ball, 0, pool),
    () => new k.Crowd().step(space, 1),
  ];
  for (const use of uses) refuses("disposed", use);
});

test("a wrong array names itself", () => {
  const [world, two] = [new k.World(), new Float32Array(2)];
  assert.throws(
    () => k.scan(ball, 0, { x: [1, 2], y: two, radius: 1 }),
    /x must be a Float32Array or a Float64Array, not an array of 2/,
  );
  assert.throws(
    () => k.scan(ball, 0, { x: two, y: new Int32Array(2), radius: 1 }),
    /TypeError: y must .* not this Int32Array/,
  );
  assert.throws(
    () => k.scan(ball, 0, { x: two, y: two, radius: new Float32Array(1) }),
    /RangeError: radius must have 2 numbers, not 1/,
  );
  assert.throws(() => k.scan(ball, 0, { x: two, y: two, radius: 1, previousX: two }), /previousY must be/);
  assert.throws(() => world.setPositions(two, two, two), /colliders must be an array or a Float64Array/);
  assert.throws(() => world.setPositions([1n, "2"], two, two), /each of colliders must be an id/);
  assert.throws(() => new k.Pool().instances(new Float64Array(9)), /must be a Float32Array/);
});

test("a predicate may throw and may ask, but may change nothing", () => {
  const [space, pool] = [new k.Space(), new k.Pool()];
  const door = space.insert("solid", ball);
  const ask = (matching) => space.raycast([-9, 0], [9, 0], { matching });
  const failure = new Error("the game's own");
  const fail = () => {
    throw failure;
  };
  // Each exception that unwound through WebAssembly would leak some of its stack.
  for (let i = 0; i < 20_000; i++) assert.throws(() => ask(fail), failure);
  for (const change of [() => space.remove(door), () => space.dispose(), () => pool.clear()])
    refuses("busy", () => ask(change));
  assert.equal(ask(() => ask(() => k.firstHits([ball], [ball]).length > 0)).body, door);

  const bullet = pool.spawn({ position: [-20, 0], radius: 1, velocity: [20, 0] });
  pool.advance(1);
  refuses("busy", () => space.stopBullets(pool, { matching: () => pool.get(bullet).user > 0 }));
  assert.ok(pool.contains(bullet) && space.remove(door));
});

test("results that would fill the memory are refused", () => {
  const heap = { x: new Float32Array(2100), y: new Float32Array(2100), radius: 1 };
  refuses("tooLarge", () => k.allHits(heap, heap));
  assert.equal(k.firstHits(heap, heap).length, 2100);
});
