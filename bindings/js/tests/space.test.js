import assert from "node:assert/strict";
import test from "node:test";

import { aabb, ActiveChunks, CHUNK_SIDE, circle, degrees, init, point, polygon, sector, Space, Tile } from "kasuri";

import { at, refuses } from "./support.js";

await init();
const ball = circle([0, 0], 6);

function room() {
  const space = new Space();
  space.walls.set([4, 0], Tile.WALL);
  return [space, space.insert("actor", ball, { position: [8, 8], user: 7 })];
}

test("an actor stops flush, and the events have what it has met", () => {
  const [space, hero] = room();
  const coin = space.insert("sensor", circle([0, 0], 4), { position: [30, 8], user: 2 ** 53 - 1 });
  const wall = { tile: Tile.WALL, cell: at(4, 0), id: null };
  assert.deepEqual(space.testMove(hero, [100, 0]).position, at(58, 8));
  const { position, left, onward, touches, isStuck, floor } = space.moveAndSlide(hero, [100, 0]);
  assert.deepEqual([position, left, onward, isStuck, floor], [at(58, 8), at(50, 0), at(0, 0), false, null]);
  assert.deepEqual(touches, [
    { body: null, wall, time: 0.5, normal: at(1, 0), surfaceNormal: at(-1, 0), point: at(64, 8) },
  ]);

  const [pairs, walls] = [[{ a: hero, b: coin, userA: 7, userB: 2 ** 53 - 1 }], [{ body: hero, user: 7, wall }]];
  const none = { pairs: [], began: [], ended: [], wallPairs: [], wallBegan: [], wallEnded: [], crushed: [] };
  assert.deepEqual(space.step(), { ...none, pairs, began: pairs, wallPairs: walls, wallBegan: walls });
  space.teleport(hero, [0, 50]);
  assert.deepEqual(space.step(), { ...none, ended: pairs, wallEnded: walls });
});

test("each setting of a body has its getter", () => {
  const space = new Space();
  const platformer = { up: at(0, 1), maxSlope: 0.5, stepHeight: 1, snapDistance: 2, cornerCorrection: 3 };
  const settings = { position: [1, 2], rotation: degrees(90), layer: 31, mask: [0, 31], user: 5, enabled: false };
  const body = space.insert("pushable", ball, { ...settings, platformer });
  const read = () =>
    ["role", "position", "layer", "mask", "user", "isEnabled", "platformer"].map((name) => space[name](body));
  assert.deepEqual(read(), ["pushable", at(1, 2), 31, [0, 31], 5, false, platformer]);
  assert.equal(space.rotation(body).y, 1);

  space.setLayer(body, 3);
  space.setMask(body, 4);
  space.setUser(body, 6);
  space.setEnabled(body, true);
  space.setPlatformer(body, null);
  space.setRotation(body, 0);
  space.setShape(body, circle([1, 0], 2));
  assert.deepEqual(read(), ["pushable", at(1, 2), 3, [4], 6, true, null]);
  assert.deepEqual([space.shape(body), space.handles()], [circle([2, 2], 2), [body]]);
});

test("the settings of an actor change how it moves", () => {
  const end = (settings, change) => {
    const [space] = room();
    space.insert("pushable", aabb([0, 30], [10, 50]), { position: [30, 0] });
    const actor = space.insert("actor", ball, { position: [-30, 8], ...settings });
    change?.(space, actor);
    return space.moveAndSlide(actor, [100, 0]).position.x;
  };
  assert.deepEqual([end({}), end({ blockedByActors: "all" }), end({ response: "bounce" })], [58, -4, 46]);
  assert.deepEqual([end({ position: [0, 40] }), end({ position: [0, 40], pushes: false })], [100, 24]);
  assert.equal(
    end({ position: [0, 40] }, (space, actor) => space.setPushes(actor, false)),
    24,
  );
  assert.equal(
    end({}, (space, actor) => space.setBlockedByActors(actor, 0)),
    -4,
  );
  assert.equal(
    end({}, (space, actor) => space.setBlockedByWalls(actor, [])),
    70,
  );
  assert.ok(end({ position: [0, 15], nudge: 8 }) > 90);
});

test("a platformer rides a one-way lift, and drops through it", () => {
  const space = new Space();
  const lift = space.insert("solid", aabb([-20, 0], [20, 4]), { oneWayTowards: [0, 1] });
  const hero = space.insert("actor", circle([0, 0], 5), { position: [0, -6], platformer: {} });
  assert.equal(space.moveAndSlide(hero, [0, 2]).floor.body, lift);
  assert.deepEqual(space.moveSolidTo(lift, [30, 50]), { position: at(30, 50), left: at(0, 0), crushed: null });
  const moved = space.moveAndSlide(hero, [0, 0.1]);
  assert.deepEqual(
    [moved.position, moved.floorVelocity, space.floorVelocity(hero)],
    [at(30, 45), at(30, 50), at(30, 50)],
  );
  assert.deepEqual([space.isOnFloor(hero), space.floorBody(hero), space.floorNormal(hero).y], [true, lift, -1]);
  assert.ok(space.dropThrough(hero) && !space.moveAndSlide(hero, [0, 0.1]).floor);
  assert.deepEqual(space.oneWay(lift), at(0, 1));
  space.setOneWay(lift, null);
  assert.equal(space.oneWay(lift), null);
});

test("a platformer tells a wall from a ceiling", () => {
  const [space, hero] = room();
  space.walls.set([3, -1], Tile.WALL);
  space.setPlatformer(hero, {});
  assert.deepEqual(space.moveAndSlide(hero, [99, 0]).wall.wall.cell, at(4, 0));
  assert.deepEqual(space.moveAndSlide(hero, [0, -9]).ceiling.wall.cell, at(3, -1));
  assert.deepEqual(
    [ball, circle([0, 0], 7)].map((shape) => space.hasRoomFor(hero, shape)),
    [true, false],
  );
});

test("a solid crushes an actor against a wall", () => {
  const [space, hero] = room();
  const piston = space.insert("solid", aabb([-1, 0], [0, 16]));
  const { crushed, left } = space.moveSolid(piston, [60, 0]);
  assert.deepEqual(
    [crushed.body, crushed.user, crushed.solid, crushed.against.wall.tile, left.x],
    [hero, 7, piston, 1, 8],
  );
  assert.deepEqual(space.step().crushed, [crushed]);
});

test("an attached sensor follows its parent, and a sensor meets what it passes", () => {
  const [space, hero] = room();
  const sword = space.attach(hero, sector([0, 0], 24, 0, 2), { position: [1, 0] });
  space.setOffset(sword, [2, 0]);
  assert.deepEqual(
    [space.parent(sword), space.position(sword), space.offset(sword).position],
    [hero, at(10, 8), at(2, 0)],
  );
  const arrow = space.insert("sensor", point([0, 0]), { position: [4, -90] });
  space.moveSensor(arrow, [0, 200]);
  assert.deepEqual(
    space.step().began.map(({ a, b }) => [a, b]),
    [[hero, arrow]],
  );
  assert.ok(space.remove(hero) && !space.contains(sword) && !space.remove(hero));
  refuses("stale", () => space.parent(sword));
  refuses("stale", () => space.moveAndSlide(hero, [1, 0]));
});

test("a batch of moves equals single moves", () => {
  const [space] = room();
  const actors = [0, 8, 40].map((y) => space.insert("actor", ball, { position: [0, y] }));
  const twin = space.clone();
  const [x, y] = [Float32Array.of(90, 80, 70), Float64Array.of(1, 2, 3)];
  const all = space.moveAndSlideAll(actors, x, y);
  actors.forEach((actor, i) => {
    const { position, onward } = twin.moveAndSlide(actor, [x[i], y[i]]);
    assert.deepEqual([at(all.x[i], all.y[i]), at(all.onwardX[i], all.onwardY[i])], [position, onward]);
  });
});

test("a filter selects what a query finds", () => {
  const [space, hero] = room();
  const bat = space.insert("actor", ball, { position: [30, 8], layer: 1 });
  const mist = space.insert("sensor", ball, { position: [20, 8] });
  const door = space.insert("solid", aabb([40, 0], [44, 16]));
  const first = (filter) => space.raycast([8, 8], [99, 0], { except: hero, ...filter });
  const filters = [
    {},
    { sensors: true },
    { actors: false },
    { layers: 0 },
    { matching: (body) => space.layer(body) !== 1 },
  ];
  assert.deepEqual(
    filters.map((filter) => first(filter).body),
    [bat, mist, door, door, door],
  );
  assert.equal(first({ actors: false, solids: false }).wall.tile, Tile.WALL);
  assert.equal(first({ layers: [], walls: [] }), null);
});

test("each query finds its answer", () => {
  const [space, hero] = room();
  const wall = { body: null, wall: { tile: Tile.WALL, cell: at(4, 0), id: null } };
  assert.equal(space.shapeCast(circle([30, 8], 2), [64, 0]).time, 0.5);
  assert.deepEqual(
    [
      [60, 8],
      [99, 8],
    ].map((to) => space.lineOfSight([-9, 8], to)),
    [true, false],
  );
  assert.deepEqual(space.overlapping(aabb([0, 0], [64, 8])), [wall, { body: hero, wall: null }]);
  assert.deepEqual(
    [58, 59].map((x) => space.isFree(circle([x, 8], 6))),
    [true, false],
  );
  assert.deepEqual(space.nearest(point([60, 8]), Infinity), { ...wall, distance: 4, point: at(64, 8) });
  assert.deepEqual(space.nearestFreePosition(ball, [66, 8], 99), at(58, 8));
  assert.ok(space.visibilityPolygon(sector([40, 8], 90, 0, 0.2)).every(({ x }) => x <= 64));
  assert.equal(space.edges(aabb([-99, -99], [99, 99])).length, 4);
  assert.equal(space.contact(hero, space.insert("sensor", ball, { position: [18, 8] })).depth, 2);
  const roles = space.outlines(aabb([0, 0], [99, 99])).map(({ role, body }) => `${role} ${body === hero}`);
  assert.deepEqual(new Set(roles), new Set(["wall false", "actor true", "sensor false"]));
  refuses("invalid", () => space.visibilityPolygon(point([0, 0])), /circle or a sector/);
});

test("each form of tile blocks where it should", () => {
  const blocked = (kind, layers = 0) => {
    const space = new Space([16, 16]);
    space.walls.set([0, 0], space.walls.define(kind));
    const rays = [
      [
        [-8, 4],
        [32, 0],
      ],
      [
        [24, 4],
        [-32, 0],
      ],
      [
        [4, -8],
        [0, 32],
      ],
      [
        [4, 24],
        [0, -32],
      ],
    ];
    return rays.map(([from, motion]) => 32 * (space.raycast(from, motion, { walls: layers })?.time ?? 0)).join();
  };
  const expected = {
    full: "8,8,8,8",
    floor: "0,0,0,0",
    minX: "8,0,0,0",
    maxX: "0,8,0,0",
    minY: "0,0,8,0",
    maxY: "0,0,0,8",
    minXMinY: "8,12,8,12",
    maxXMinY: "12,8,8,20",
    maxXMaxY: "20,8,20,8",
    minXMaxY: "8,20,12,8",
  };
  for (const [form, distances] of Object.entries(expected)) assert.equal(blocked({ form }), distances, form);
  assert.equal(
    blocked({
      form: [
        polygon([
          [2, 2],
          [6, 2],
          [6, 6],
          [2, 6],
        ]),
      ],
    }),
    "10,18,10,18",
  );
  assert.equal(blocked({ oneWayTowards: [0, 1] }), "0,0,8,0");
  assert.deepEqual(
    [0, 1].map((layer) => blocked({ blocks: 1 }, layer)),
    ["0,0,0,0", "8,8,8,8"],
  );
});

test("walls are set by rows, areas and chunks, and a bad tile changes nothing", () => {
  const { walls } = new Space(8);
  const water = walls.define({ blocks: 0 });
  walls.setRows(["#🌊", ".#."], { "🌊": water });
  walls.fill({ x: -2, y: 0, width: 2, height: 1 }, Uint8Array.of(water, Tile.WALL));
  refuses("invalid", () => walls.fill({ x: 0, y: 0, width: 2, height: 1 }, Uint8Array.of(0, 9)));
  assert.deepEqual(
    [-2, -1, 0, 1, 2].map((x) => walls.get([x, 0])),
    [water, 1, 1, water, 0],
  );
  assert.deepEqual([walls.cellAt([-1, 9]), walls.centerOf([1, 0]), walls.tileSize], [at(-1, 1), at(12, 4), at(8, 8)]);
  assert.deepEqual(walls.cellBounds([1, 0]), aabb([8, 0], [16, 8]));

  walls.setChunk([3, 0], walls.chunk([0, 0]));
  assert.ok(walls.removeChunk([0, 0]) && walls.chunk([0, 0]) === null);
  walls.absent = Tile.WALL;
  assert.deepEqual([walls.get([3 * CHUNK_SIDE + 1, 0]), walls.get([2, 0]), walls.absent], [water, 1, 1]);
  assert.deepEqual(walls.chunks(), [at(-1, 0), at(3, 0)]);
});

test("a free-standing wall has an id", () => {
  const space = new Space();
  const id = space.walls.addWall(circle([50, 0], 10));
  assert.deepEqual(space.raycast([0, 0], [80, 0]).wall, { tile: Tile.WALL, cell: null, id });
  assert.ok(space.walls.removeWall(id) && !space.walls.removeWall(id));
});

test("chunks wake around a player, and the origin follows", () => {
  const [[space, hero], active] = [room(), new ActiveChunks(10)];
  assert.deepEqual(active.update(space, [[1100, 100]]), { woke: [at(4, 0)], slept: [] });
  assert.ok(space.isAsleep(hero));
  assert.deepEqual([active.update(space, [[100, 100]]).slept, active.awake()], [[at(4, 0)], [at(0, 0)]]);
  assert.deepEqual([space.shiftOrigin([300, 0]), space.position(hero)], [at(256, 0), at(-248, 8)]);
});

test("a handle that a Float32Array has rounded is stale", () => {
  const space = new Space();
  const handles = Float32Array.from({ length: 9 }, () => space.insert("sensor", ball));
  assert.ok(handles.every((body) => !space.contains(body)));
});

test("a handle stays stale however often its slot is reused", () => {
  const [space, seen] = [new Space(), new Set()];
  for (let i = 0; i < 1000; i++) {
    const body = space.insert("sensor", ball);
    assert.ok(!seen.has(body) && space.remove(body));
    seen.add(body);
  }
  space.insert("sensor", ball);
  assert.ok([...seen].every((body) => !space.contains(body)));
});
