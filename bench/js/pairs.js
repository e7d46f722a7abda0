// All pairs among 10,000 moving circles. Each contender reads the game's arrays, and reports every pair to `found`.

import rapier from "@dimforge/rapier2d-compat";
import rapierSimd from "@dimforge/rapier2d-simd-compat";
import boxIntersect from "box-intersect";
import { System } from "check2d";
import Flatbush from "flatbush";

import { circle, World } from "../../bindings/js/dist/index.js";
import { generator, median } from "./timing.js";

const [COUNT, SIDE] = [10_000, 1850];

function scene() {
  const below = generator();
  const column = (value) => Float32Array.from({ length: COUNT }, value);
  const [x, y] = [0, 1].map(() => column(() => below(SIDE * 32) / 32));
  const [dx, dy] = [0, 1].map(() => column(() => (below(129) - 64) / 32));
  const advance = (at, by) => {
    for (let i = 0; i < COUNT; i++) {
      if (at[i] + by[i] < 0 || at[i] + by[i] > SIDE) by[i] = -by[i];
      at[i] += by[i];
    }
  };
  return { x, y, radius: column(() => 2 + below(101) / 32), move: () => (advance(x, dx), advance(y, dy)) };
}

const touch = ({ x, y, radius }, i, j) => (x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2 <= (radius[i] + radius[j]) ** 2;

function withRapier(engine, { x, y, radius }, found) {
  const [world, indices] = [new engine.World({ x: 0, y: 0 }), new Map()];
  const colliders = Array.from(radius, (size, i) => {
    const body = world.createRigidBody(engine.RigidBodyDesc.kinematicPositionBased().setTranslation(x[i], y[i]));
    const sensor = engine.ColliderDesc.ball(size)
      .setSensor(true)
      .setActiveCollisionTypes(engine.ActiveCollisionTypes.ALL);
    const collider = world.createCollider(sensor, body);
    indices.set(collider.handle, i);
    return collider;
  });
  return () => {
    colliders.forEach((collider, i) => collider.parent().setTranslation({ x: x[i], y: y[i] }, true));
    world.step();
    colliders.forEach((collider, i) =>
      world.intersectionPairsWith(
        collider,
        (other) => i < indices.get(other.handle) && found(i, indices.get(other.handle)),
      ),
    );
  };
}

const contenders = {
  Kasuri({ x, y, radius }, found) {
    const world = new World();
    const handles = Float64Array.from(radius, (size, user) => world.insert(circle([0, 0], size), { user }));
    let pairs;
    return () => {
      world.setPositions(handles, x, y);
      const { length, userA, userB } = (pairs = world.pairs(pairs));
      for (let i = 0; i < length; i++) found(userA[i], userB[i]);
    };
  },

  flatbush: (it, found) => () => {
    const [{ x, y, radius }, index] = [it, new Flatbush(COUNT, 16, Float32Array)];
    for (let i = 0; i < COUNT; i++) index.add(x[i] - radius[i], y[i] - radius[i], x[i] + radius[i], y[i] + radius[i]);
    index.finish();
    let i = 0;
    const visit = (j) => void (i < j && touch(it, i, j) && found(i, j));
    for (; i < COUNT; i++) index.search(x[i] - radius[i], y[i] - radius[i], x[i] + radius[i], y[i] + radius[i], visit);
  },

  "box-intersect"(it, found) {
    const [{ x, y, radius }, boxes] = [it, Array.from(it.x, () => [0.5, 0.5, 0.5, 0.5])];
    return () => {
      boxes.forEach((box, i) => {
        box[0] = x[i] - radius[i];
        box[1] = y[i] - radius[i];
        box[2] = x[i] + radius[i];
        box[3] = y[i] + radius[i];
      });
      boxIntersect(boxes, (i, j) => void (touch(it, i, j) && found(i, j)));
    };
  },

  check2d({ x, y, radius }, found) {
    const system = new System();
    const bodies = Array.from(radius, (size, i) =>
      system.createCircle({ x: x[i], y: y[i] }, size, { userData: i, padding: 4 }),
    );
    return () => {
      bodies.forEach((body, i) => body.setPosition(x[i], y[i]));
      system.checkAll(({ a, b }) => void (a.userData < b.userData && found(a.userData, b.userData)));
    };
  },

  "rapier.js": (it, found) => withRapier(rapier, it, found),
  "rapier.js with SIMD": (it, found) => withRapier(rapierSimd, it, found),

  /** Not a library: the uniform grid that a careful programmer writes, with no allocation. */
  "a grid by hand"(it, found) {
    const [{ x, y }, cell] = [it, 10.25];
    const columns = Math.ceil(SIDE / cell) + 3;
    const [heads, next] = [new Int32Array(columns * columns), new Int32Array(COUNT)];
    return () => {
      heads.fill(-1);
      for (let i = 0; i < COUNT; i++) {
        const home = (((y[i] / cell) | 0) + 1) * columns + ((x[i] / cell) | 0) + 1;
        for (let row = home - columns; row <= home + columns; row += columns) {
          for (let near = row - 1; near <= row + 1; near++) {
            for (let j = heads[near]; j >= 0; j = next[j]) if (touch(it, i, j)) found(j, i);
          }
        }
        next[i] = heads[home];
        heads[home] = i;
      }
    };
  },
};

/** Returns each contender's milliseconds, and the pairs that it has found in the last frame. */
export async function measurePairs(frames) {
  await Promise.all([rapier.init(), rapierSimd.init()]);
  return Object.entries(contenders).map(([name, start]) => {
    const it = scene();
    let pairs = 0;
    const step = start(it, () => void pairs++);
    return { name, time: median(frames, () => (it.move(), (pairs = 0)), step), pairs };
  });
}
