import assert from "node:assert/strict";
import test from "node:test";

import * as k from "kasuri";

import { at, refuses } from "./support.js";

await k.init();

const shapes = [
  k.point([1, 2]),
  k.circle([1, 2], 3),
  k.aabb([0, 1], [4, 5]),
  k.obb([1, 2], [3, 4], k.degrees(30)),
  k.segment([0, 1], [2, 3]),
  k.capsule([0, 1], [2, 3], 0.5),
  k.polygon([
    [0, 0],
    [8, 4],
    [0, 8],
    [1, 2],
  ]),
  k.ellipse([1, 2], [3, 4], k.degrees(30)),
  k.sector([1, 2], 3, k.degrees(30), 1.5),
  k.beam([k.circle([-9, 2], 1), k.circle([9, 2], 2)], [1, 2]),
];

test("every shape comes back from a space as it went in, also through JSON", () => {
  const space = new k.Space();
  for (const shape of shapes) {
    assert.deepEqual(space.localShape(space.insert("sensor", JSON.parse(JSON.stringify(shape)))), shape);
  }
});

test("every pair of shapes agrees in all queries", () => {
  for (const a of shapes) {
    for (const b of shapes) {
      const far = k.placed(b, [100, 0]);
      assert.ok(k.overlaps(a, b) && k.contact(a, b) && k.distance(a, b).distance === 0);
      assert.ok(!k.overlaps(a, far) && !k.contact(a, far) && k.distance(a, far).distance > 50);
      assert.ok(k.cast(a, [50, 0], far, [-50, 0]).time > 0.5);
    }
  }
});

test("touching is a hit, to the last bit of a 32-bit float", () => {
  const wall = k.aabb([0, 0], [16, 16]);
  assert.ok(k.overlaps(wall, k.circle([19, 20], 5)) && !k.penetrates(wall, k.circle([19, 20], 5)));
  assert.ok(!k.overlaps(wall, k.circle([19, 20], 5 - 2 ** -21)));
});

test("results have their fields in the right places", () => {
  const [ball, box] = [k.circle([0, 0], 2), k.aabbFromCenter([6, 0], [1, 3])];
  const surface = { normal: at(1, 0), surfaceNormal: at(-1, 0) };
  assert.deepEqual(k.distance(ball, box), { distance: 3, pointA: at(2, 0), pointB: at(5, 0) });
  assert.deepEqual(k.cast(ball, [12, 0], box), { time: 0.25, ...surface, point: at(5, 0) });
  assert.deepEqual(k.contact(k.circle([4, 0], 2), box), { depth: 1, ...surface, point: at(6, 0) });
  assert.deepEqual(k.bounds(ball), k.aabb([-2, -2], [2, 2]));
  assert.deepEqual(k.placed(k.segment([4, 0], [20, 0]), [100, 50], k.degrees(90)), k.segment([100, 54], [100, 70]));
});

test("a rotation is an angle, or a direction of any length", () => {
  for (const rotation of [Math.PI / 2, [0, 7], { x: 0, y: 1 }]) {
    assert.ok(k.overlaps(k.obb([0, 0], [10, 1], rotation), k.point([0, 9])));
  }
});

test("a beam finds places along itself", () => {
  const laser = k.beam([k.circle([0, 0], 1), k.circle([100, 0], 1), k.circle([100, 80], 1)]);
  assert.deepEqual(k.beamNearest(laser, [104, 40]), { along: 140, link: 1, node: k.circle([100, 40], 1) });
  assert.equal(Math.round(k.beamFirstHit(laser, k.circle([50, 0], 9)).along), 40);
  assert.equal(k.beamFirstHit(laser, k.point([50, 50])), null);
  refuses("invalid", () => k.beamNearest(k.point([0, 0]), [0, 0]), /beam/);
});

test("a bad shape names its fault", () => {
  const ball = k.circle([0, 0], 1);
  assert.throws(() => k.overlaps(ball, { x: 0, y: 0, radius: 1 }), /TypeError: b must be a shape/);
  assert.throws(() => k.overlaps(ball, k.circle([0, 0])), /TypeError: radius must be a finite number, not undefined/);
  assert.throws(() => k.circle(3, 4, 5), /TypeError: center must be \{ x, y \} or \[x, y\], not 3/);
  assert.throws(() => k.point([NaN, 0]), /RangeError: the x of at must be a finite number/);
  refuses("invalid", () => k.overlaps(ball, k.circle([0, 0], -1)), /radius/);
  refuses(
    "invalid",
    () =>
      k.bounds(
        k.polygon([
          [0, 0],
          [2, 2],
          [2, 0],
          [0, 2],
        ]),
      ),
    /cross/,
  );
});
