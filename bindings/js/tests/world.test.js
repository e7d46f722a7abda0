import assert from "node:assert/strict";
import test from "node:test";

import { circle, degrees, init, overlaps, point, segment, World } from "kasuri";

import { at, generator, refuses } from "./support.js";

await init();

test("the pairs of moving circles equal a loop", () => {
  const [world, below] = [new World(), generator()];
  const radii = Array.from({ length: 200 }, () => 1 + below(9));
  const handles = Float64Array.from(radii, (radius, user) => world.insert(circle([0, 0], radius), { user }));
  let pairs;
  for (let frame = 0; frame < 5; frame++) {
    const [x, y] = [0, 1].map(() => Float32Array.from(radii, () => below(200)));
    world.setPositions(handles, x, y);
    const shapes = radii.map((radius, i) => circle([x[i], y[i]], radius));
    const expected = shapes.flatMap((a, i) =>
      shapes.flatMap((b, j) => (i < j && overlaps(a, b) ? [[handles[i], handles[j], i, j]] : [])),
    );
    const { length, a, b, userA, userB } = (pairs = world.pairs(pairs));
    assert.deepEqual(
      Array.from({ length }, (_, i) => [a[i], b[i], userA[i], userB[i]]),
      expected,
    );
  }
});

test("a swept collider begins and ends a pair", () => {
  const world = new World();
  const bullet = world.insert(circle([0, 0], 1), { swept: true, layer: 1 });
  const wall = world.insert(segment([51, -5], [51, 5]), { mask: [], user: 3 });
  world.setPosition(bullet, [100, 0]);
  const { pairs, began, ended } = world.step();
  assert.deepEqual([pairs.length, began.a[0], began.b[0], began.time[0], ended.length], [1, bullet, wall, 0.5, 0]);
  world.teleport(bullet, [0, 0]);
  world.remove(wall);
  assert.deepEqual([...world.step().ended.b], [wall]);
  refuses("stale", () => world.setPositions([bullet, wall], Float32Array.of(1, 2), Float32Array.of(1, 2)), /1/);
  assert.deepEqual([world.position(bullet), world.handles(), world.contains(wall)], [at(0, 0), [bullet], false]);
});

test("queries and setters", () => {
  const world = new World();
  const [near, far] = [20, 40].map((x, layer) => world.insert(circle([0, 0], 4), { position: [x, 0], layer }));
  const filters = [{}, { layers: 1 }, { except: near }, { matching: (it) => it === far }];
  assert.deepEqual(
    filters.map((filter) => world.ray([0, 0], [64, 0], filter).collider),
    [near, far, far, far],
  );
  assert.deepEqual(
    world.castAll(circle([0, 0], 4), [64, 0]).map(({ time }) => 64 * time),
    [12, 32],
  );
  assert.deepEqual(world.nearest(point([0, 0])), { collider: near, distance: 16, point: at(16, 0) });
  world.setShape(near, segment([0, 0], [0, -18]));
  world.setRotation(near, degrees(90));
  world.setUser(near, 4);
  assert.deepEqual(
    [world.shape(near), world.user(near), world.contact(near, far).depth],
    [segment([20, 0], [38, 0]), 4, 2],
  );
  world.setLayer(near, 2);
  assert.equal(world.pairs().length, 0);
  world.setMask(far, 2);
  assert.equal(world.pairs().a[0], far);
  world.setEnabled(near, false);
  assert.deepEqual(world.overlapping(circle([30, 0], 9)), [far]);
  world.clear();
  assert.equal(world.size, 0);
});
