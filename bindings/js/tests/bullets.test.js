import assert from "node:assert/strict";
import test from "node:test";

import * as k from "kasuri";

import { at, generator, refuses } from "./support.js";

await k.init();
const screen = k.aabb([-500, -500], [500, 500]);
const bulletsOf = (list) => list.map(({ bullet }) => bullet);

test("every layout gives the results of a loop over the shapes", () => {
  for (let seed = 1; seed <= 20; seed++) {
    const below = generator(seed);
    const count = 1 + below(300);
    const [x, y, kind] = [200, 200, 3].map((limit) => Array.from({ length: count }, () => below(limit)));
    const shapes = x.map((_, i) => k.circle([x[i], y[i]], 1 + kind[i]));
    const radius = kind.map((it) => 1 + it);
    const [pool, crowd] = [new k.Pool(), new k.Crowd()];
    const [poolIds, crowdIds] = [pool, crowd].map((it) =>
      shapes.map(({ center, radius }) => it.spawn({ position: center, radius })),
    );
    const columns = (Type) => ({ x: Type.from(x), y: Type.from(y), radius: Type.from(radius) });
    const table = {
      ...columns(Float32Array),
      kind: Uint8Array.from(kind),
      shapes: [1, 2, 3].map((it) => k.circle([0, 0], it)),
    };
    const layouts = [
      [columns(Float32Array)],
      [columns(Float64Array)],
      [table],
      [shapes],
      [pool, poolIds],
      [crowd, crowdIds],
    ];

    const target = seed % 2 ? k.circle([100, 100], 30) : k.obb([100, 100], [40, 10], seed);
    const gaps = shapes.map((shape) => k.distance(target, shape).distance);
    const all = [...shapes.keys()];
    const pairs = all.flatMap((i) => all.filter((j) => k.overlaps(shapes[i], shapes[j])).map((j) => [i, j]));
    for (const [list, ids = all] of layouts) {
      const { hits, grazes } = k.scan(target, 15.3, list);
      assert.deepEqual(
        bulletsOf(hits),
        ids.filter((_, i) => gaps[i] === 0),
      );
      assert.deepEqual(
        grazes,
        ids.filter((_, i) => gaps[i] > 0 && gaps[i] <= 15.3),
      );
      for (const [targets, targetIds = all] of layouts) {
        const expected = pairs.map(([i, j]) => ({ shot: ids[i], target: targetIds[j], time: 0 }));
        assert.deepEqual(k.allHits(list, targets), expected);
        assert.deepEqual(
          k.firstHits(list, targets),
          expected.filter(({ shot }, i) => shot !== expected[i - 1]?.shot),
        );
      }
    }
  }
});

test("fast bullets and fast players are swept", () => {
  const paths = {
    x: Float32Array.of(300),
    y: Float32Array.of(0),
    previousX: Float32Array.of(-100),
    previousY: Float32Array.of(0),
  };
  const player = k.swept(k.circle([0, 0], 2), [5, -2], [5, 6]);
  const table = { ...paths, shapes: [k.circle([0, 0], 3)], kind: Uint8Array.of(0) };
  for (const list of [{ ...paths, radius: 3 }, table, [k.swept(k.circle([0, 0], 3), [-100, 0], [300, 0])]]) {
    assert.deepEqual(k.scan(player, 0, list).hits, [{ bullet: 0, time: 0.25 }]);
  }
  const laser = k.beam([k.circle([0, -99], 1), k.circle([0, 99], 1)]);
  assert.equal(k.scan(k.swept(k.point([0, 0]), [-9, 0], [9, 0]), 0, [laser]).hits.length, 1);
});

test("shapes turn by their angles, and dead bullets are left out", () => {
  const [x, y, player] = [Float32Array.of(10, 10, 0, NaN, 0), new Float32Array(5), k.circle([0, 0], 2)];
  const rice = {
    x,
    y,
    shapes: [k.ellipse([0, 0], [9, 2])],
    kind: Int32Array.of(0, 0, -1, 0, 0),
    angle: Float64Array.of(0, 1.57, 0, 0, 0),
  };
  assert.deepEqual(bulletsOf(k.scan(player, 0, rice).hits), [0, 4]);
  assert.deepEqual(bulletsOf(k.scan(player, 0, { ...rice, count: 4 }).hits), [0]);
  assert.deepEqual(bulletsOf(k.scan(player, 0, { x, y, radius: 9, matching: (i) => i !== 1 }).hits), [0, 2, 4]);
  assert.deepEqual(k.scan(player, 9, { x, y, radius: 9, count: 0 }), { hits: [], grazes: [], approaches: [] });
});

test("a graze has its closest approach, and counts by the pool's rule", () => {
  const [pool, player] = [new k.Pool(), k.circle([0, 0], 2)];
  const bullet = pool.spawn({ position: [10, 0], radius: 3 });
  const approach = { bullet, distance: 5, time: 0, point: at(7, 0), targetPoint: at(2, 0) };
  assert.deepEqual(k.scan(player, 9, pool, { approaches: true }).approaches, [approach]);
  const counted = (number) =>
    Array.from({ length: 6 }, () => (pool.advance(1), k.scan(player, 9, pool, { player: number }).grazes.length));
  assert.deepEqual(counted(0), [1, 0, 0, 0, 0, 0]);
  pool.setGrazeRule({ every: 2, atMost: 2 });
  assert.deepEqual(counted(1), [1, 0, 1, 0, 0, 0]);
  assert.throws(() => k.scan(player, 9, [], { player: 0 }), /must be a Pool/);
});

test("each field of a bullet comes back, and can be changed", () => {
  const pool = new k.Pool();
  const bullet = {
    position: at(1, 2),
    previous: at(1, 2),
    velocity: at(0, 4),
    radius: 5,
    harmlessFrames: Infinity,
    resistant: true,
    kind: pool.define(k.circle([0, 0], 5)),
    groups: [1, 31],
    acceleration: 7,
    gravity: at(8, 9),
    turnRate: 0.5,
    homingRate: 0.25,
    speedLimits: [1, 99],
    direction: at(0, 1),
    lifetime: 11,
    bounces: 12,
    passesWalls: true,
    user: -0.1,
  };
  const id = pool.spawn(bullet);
  assert.deepEqual(pool.get(id), bullet);
  const changes = { previous: at(3, 3), lifetime: null, bounces: Infinity, user: 4 };
  pool.edit(id, changes);
  assert.deepEqual(pool.get(id), { ...bullet, ...changes });
  assert.ok(pool.contains(id) && pool.remove(id) && !pool.remove(id));
  refuses("stale", () => pool.get(id));
  assert.throws(() => pool.spawn({ position: [0, 0] }), /needs a position, and a radius or a kind/);
  assert.throws(() => pool.spawn({ position: [0, 0], radius: 1, speed: 3 }), /no setting "speed"/);
});

test("patterns have consecutive ids, and instances to draw", () => {
  const pool = new k.Pool();
  const kind = pool.define(k.circle([0, 0], 2), [0, 1]);
  const ring = pool.spawnRing({ position: [0, 0], radius: 1, velocity: [2, 0], user: 5 }, 2);
  const fan = pool.spawnFan({ position: [0, 9], kind, velocity: [1, 0] }, 1, 1);
  const columns = {
    x: Float32Array.of(7),
    y: Float32Array.of(8),
    velocityX: Float32Array.of(0),
    velocityY: Float32Array.of(-1),
  };
  const last = pool.spawnAll(columns, { radius: 3 });
  pool.advance(1);
  assert.deepEqual(
    [[...pool.ids()], [...pool.users()]],
    [
      [ring, ring + 1, fan, last],
      [5, 5, 0, 0],
    ],
  );
  const rows = [2, 0, 1, 0, 1, 0, -2, 0, -1, 0, 1, 0, 1, 9, 0, 1, 2, kind, 7, 7, 0, -1, 3, 0];
  assert.deepEqual(
    [...pool.instances()].map((it) => Math.round(it) + 0),
    rows,
  );

  const [good, bad] = [Float32Array.of(0, 0), Float32Array.of(0, NaN)];
  refuses("invalid", () => pool.spawnAll({ x: good, y: bad, velocityX: good, velocityY: good }, { radius: 1 }), /1/);
  assert.equal(pool.size, 4);
});

test("groups select what is scanned, edited and cancelled", () => {
  const [pool, player] = [new k.Pool(), k.circle([0, 0], 9)];
  const [red, blue, none] = [1, [2, 3], []].map((groups) =>
    pool.spawn({ position: [0, 0], radius: 1, groups, user: 9 }),
  );
  assert.deepEqual(bulletsOf(k.scan(player, 0, { pool, groups: 3 }).hits), [blue]);
  assert.deepEqual(bulletsOf(k.scan(player, 0, pool).hits), [red, blue, none]);
  pool.editAll({ velocity: [600, 0] }, 1);
  assert.deepEqual(pool.cancel(player, 2), [{ bullet: blue, position: at(0, 0), user: 9 }]);
  pool.advance(1);
  assert.deepEqual([bulletsOf(pool.cull(screen)), bulletsOf(pool.cancel(player))], [[red], [none]]);
});

test("bullets home in, stop at walls and hit bodies", () => {
  const [space, pool] = [new k.Space(), new k.Pool()];
  space.walls.set([2, 0], k.Tile.WALL);
  const bat = space.insert("actor", k.circle([16, 8], 2));
  const arrow = pool.spawn({ position: [0, 8], radius: 2, velocity: [0, 60], homingRate: 4 });
  pool.setHomingTargets([[99, 8]]);
  pool.advance(1);
  assert.deepEqual(
    space.scan(pool).map(({ bullet, body }) => [bullet, body]),
    [[arrow, bat]],
  );
  assert.deepEqual(
    space.stopBullets(pool).map(({ bullet, wall }) => [bullet, wall.cell]),
    [[arrow, at(2, 0)]],
  );
  assert.equal(pool.cull(screen)[0].position.x, 30);
});

test("a ledger counts a pair by its rule", () => {
  const ledger = new k.Ledger({ every: 3 });
  assert.deepEqual(
    [0, 1, 3].map((frame) => ledger.counts(2 ** 40, 1, frame)),
    [true, false, true],
  );
  assert.ok(ledger.counts(2 ** 41, 1, 3) && ledger.counts(2 ** 41, 2, 3));
  ledger.forget(2 ** 40);
  ledger.forgetTarget(2);
  assert.equal(ledger.size, 1);
  ledger.clear();
  assert.equal(ledger.size, 0);
});

test("results outlive a growth of the memory, and reuse never writes past a view", () => {
  const [pool, world] = [new k.Pool(), new k.World()];
  pool.spawn({ position: [1, 2], radius: 3 });
  const handles = [0, 1].map(() => world.insert(k.point([0, 0])));
  const [instances, pairs] = [pool.instances(), world.pairs()];
  pool.spawnRing({ position: [4, 5], radius: 6 }, 500_000);
  assert.deepEqual([[...instances], [...pairs.a, ...pairs.b]], [[1, 2, 1, 0, 3, 0], handles]);

  const grown = pool.instances(instances);
  assert.deepEqual([grown.length, ...grown.slice(-6, -4)], [500_001 * k.INSTANCE_STRIDE, 4, 5]);
  pool.spawn({ position: [0, 0], radius: 1 });
  assert.equal(pool.instances(grown).buffer, grown.buffer);

  pool.clear();
  pool.spawnRing({ position: [4, 5], radius: 6 }, 2);
  const shared = new Float32Array(99);
  assert.equal(pool.instances(shared.subarray(0, 6)).length, 12);
  assert.ok(shared.every((it) => it === 0));
});

test("a pool shifts with the origin", () => {
  const pool = new k.Pool();
  const id = pool.spawn({ position: [520, 0], radius: 1 });
  pool.shiftOrigin([512, 0]);
  assert.equal(pool.get(id).position.x, 8);
});
