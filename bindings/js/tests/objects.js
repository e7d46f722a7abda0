import * as k from "kasuri";
import { parseMap, Placements } from "kasuri/maps";

const ball = k.circle([0, 0], 6);

/** For each class with state: how to make one, and a frame that changes it and returns what a game would see. */
export const stateful = {
  Space: {
    make() {
      const space = new k.Space();
      space.walls.setRows(["#....#", "######"]);
      space.insert("actor", ball, { position: [24, 0], platformer: {} });
      return space;
    },
    play(space, frame) {
      space.walls.set([frame, 5], k.Tile.WALL);
      const coin = space.insert("sensor", ball, { position: [24 + 4 * frame, 8] });
      return [coin, space.moveAndSlide(space.handles()[0], [3, 4]), space.step(), space.walls.get([frame + 1, 5])];
    },
  },
  Pool: {
    make: () => new k.Pool(),
    play(pool, frame) {
      pool.advance(1);
      const id = pool.spawnRing({ position: [20, 0], radius: 2, velocity: [3, 0], turnRate: 0.1, user: frame / 3 }, 5);
      return [id, k.scan(ball, 9, pool, { player: 0 }), pool.instances(), pool.users()];
    },
  },
  Crowd: {
    make: () => new k.Crowd(),
    play(crowd, frame) {
      const id = crowd.spawn({ position: [0, 0], radius: 4, speed: 30, user: frame });
      crowd.seek([50, 9]);
      crowd.step(new k.Space(), 1 / 60);
      return [id, crowd.x(), crowd.users()];
    },
  },
  World: {
    make: () => new k.World(),
    play: (world, frame) => [world.insert(ball, { position: [5 * frame, 0] }), world.step()],
  },
  Ledger: {
    make: () => new k.Ledger({ every: 3 }),
    play: (ledger, frame) => [ledger.counts(1, 2, frame), ledger.counts(frame, 2, frame), ledger.size],
  },
  ActiveChunks: {
    make: () => new k.ActiveChunks(100, 50),
    play: (active, frame) => active.update(new k.Space(), [[200 * frame, 0]]),
  },
  Placements: {
    make: () => new Placements(),
    play(placements, frame) {
      const [space, level] = [new k.Space(), parseMap("#.\n")];
      return [placements.add(space, level, [32 * frame, 0]), placements.remove(space, frame)];
    },
  },
  Congestion: {
    make: () => new k.Congestion(),
    play(congestion, frame) {
      const [space, crowd] = [new k.Space(), new k.Crowd()];
      space.walls.setRows(["#######", "#.....#", "#######"]);
      const distance = new k.FlowField(space, 999).update([[88, 24]], congestion).distance([24, 24]);
      crowd.spawn({ position: [56, 24], radius: 1 + frame });
      congestion.measure(crowd);
      return distance;
    },
  },
};

export const frames = (name, object, first, count) =>
  Array.from({ length: count }, (_, i) => stateful[name].play(object, first + i));
