import assert from "node:assert/strict";
import test from "node:test";

import { circle, Congestion, Crowd, FieldOfView, FlowField, init, point, Space, Tile } from "kasuri";

import { at, refuses } from "./support.js";

await init();

test("each field of an agent comes back, also in the columns", () => {
  const crowd = new Crowd();
  const agent = {
    position: at(1, 2),
    radius: 3,
    weight: 4,
    isPinned: true,
    speed: 5,
    desiredVelocity: at(6, 7),
    knockback: at(0, 0),
    user: 8.5,
  };
  const [first, id] = [crowd.spawn({ position: [9, 9], radius: 1 }), crowd.spawn(agent)];
  assert.deepEqual([crowd.get(id), crowd.indexOf(id)], [agent, 1]);
  crowd.edit(id, { isPinned: false, user: 1 });
  crowd.knockBack(id, [2, 0]);
  assert.deepEqual(crowd.get(id), { ...agent, isPinned: false, user: 1, knockback: at(2, 0) });
  assert.ok(crowd.remove(first) && !crowd.contains(first) && crowd.indexOf(first) === -1);
  crowd.shiftOrigin([1, 0]);
  assert.deepEqual(
    ["x", "y", "radii", "ids", "users"].flatMap((name) => [...crowd[name]()]),
    [0, 2, 3, id, 1],
  );
  refuses("stale", () => crowd.get(first));
  assert.throws(() => crowd.spawn({ radius: 1 }), /position must be/);
  Object.assign(crowd, { layer: 2, mask: 3, knockbackTime: 0.5 });
  assert.deepEqual([crowd.layer, crowd.mask, crowd.knockbackTime], [2, [3], 0.5]);
});

test("walls stop agents, and shapes part them", () => {
  const end = (prepare, partedBy) => {
    const [space, crowd] = [new Space(), new Crowd()];
    space.walls.fill({ x: 4, y: -9, width: 1, height: 19 }, Tile.WALL);
    const id = crowd.spawn({ position: [0, 0], radius: 4, speed: 60 });
    prepare(crowd);
    for (let frame = 0; frame < 120; frame++) crowd.step(space, 1 / 60, partedBy);
    return { ...crowd.get(id).position, velocity: crowd.velocity(id), crushed: crowd.crushed() };
  };
  assert.equal(Math.round(end((crowd) => crowd.seek([999, 0])).x), 60);
  assert.ok(end((crowd) => (crowd.setBlockedByWalls([]), crowd.seek([999, 0]))).x > 100);
  assert.equal(Math.round(end((crowd) => crowd.steer(Float32Array.of(0), Float32Array.of(30))).velocity.y), 30);
  assert.ok(end(() => {}, [circle([1, 0], 9)]).x < -10);
});

test("queries find agents", () => {
  const crowd = new Crowd();
  const [near, far] = [20, 40].map((x) => crowd.spawn({ position: [x, 0], radius: 4 }));
  assert.deepEqual(crowd.overlapping(circle([0, 0], 16)), [near]);
  assert.deepEqual(crowd.raycast([0, 0], [64, 0]), {
    agent: near,
    time: 0.25,
    normal: at(1, 0),
    surfaceNormal: at(-1, 0),
    point: at(16, 0),
  });
  assert.equal(crowd.shapeCast(circle([0, 0], 4), [64, 0], (id) => id !== near).time, 0.5);
  assert.deepEqual(
    crowd.nearest(point([0, 0]), 99, (id) => crowd.get(id).position.x > 30),
    { agent: far, distance: 36, position: at(40, 0) },
  );
  assert.equal(crowd.nearest(point([0, 0]), 9), null);
  assert.equal(Math.round(crowd.limitMotion(circle([0, 0], 4), [30, 0]).x), 12);
});

test("a flow field goes around walls and mud, and follows the walls as they change", () => {
  const space = new Space();
  const mud = space.walls.define({ form: "floor" });
  space.walls.setRows(["..#..", "..~.."], { "#": Tile.WALL, "~": mud });
  const field = new FlowField(space, 500, { diagonals: false, costs: { [mud]: Infinity } }).update([[72, 24]]);
  assert.equal(field.distance([8, 24]), 6 * 16);
  assert.deepEqual(field.path([8, 24]).at(-1), at(72, 24));
  space.walls.set([2, 1], Tile.EMPTY);
  assert.deepEqual([field.distance([8, 24]), field.direction([8, 24])], [4 * 16, at(1, 0)]);
  assert.deepEqual(field.directions(Float32Array.of(8, 136), Float32Array.of(24, 24)), {
    x: Float32Array.of(1, -1),
    y: new Float32Array(2),
  });
  assert.deepEqual([field.distance([40, 8]), field.path([9999, 0])], [null, null]);
});

test("congestion makes a way longer", () => {
  const [space, crowd, congestion] = [new Space(), new Crowd(), new Congestion()];
  space.walls.setRows(["#######", "#.....#", "#######"]);
  crowd.spawn({ position: [56, 24], radius: 8 });
  congestion.measure(crowd);
  const field = new FlowField(space, Infinity);
  assert.ok(field.update([[88, 24]], congestion).distance([24, 24]) > field.update([[88, 24]]).distance([24, 24]));
});

test("a wall hides what is behind it", () => {
  const space = new Space();
  space.walls.set([1, 0], Tile.WALL);
  const view = new FieldOfView(space).update([0, 0], 3);
  assert.deepEqual([view.contains([1, 0]), view.contains([2, 0])], [true, false]);
  assert.ok(view.cells().length > 9 && view.cells().every((cell) => view.contains(cell)));
  assert.ok(view.update([0, 0], 3, []).contains([2, 0]));
});
