// The game of bindings/scenario. It takes the package as an argument, so that a plain page can play it too.

export function play({ aabb, circle, Crowd, firstHits, FlowField, Pool, scan, Space, Tile }) {
  let [state, hash] = [1, 2166136261];
  const below = (limit) => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 16) % limit;
  const somewhere = () => [24 + below(590), 24 + below(330)];
  const word = (value) => (hash = Math.imul(hash ^ value, 16777619) >>> 0);
  const float = (value) => word(new Uint32Array(Float32Array.of(value).buffer)[0]);
  const point = ({ x, y }) => [x, y].forEach(float);

  const space = new Space(16);
  for (let y = 0; y < 24; y++) {
    for (let x = 0; x < 40; x++) {
      if (x % 39 === 0 || y % 23 === 0 || (y < 18 && below(16) === 0)) space.walls.set([x, y], Tile.WALL);
    }
  }
  const square = aabb([-6, -6], [6, 6]);
  const hero = space.insert("actor", circle([0, 0], 6), { position: [320, 320] });
  const walker = space.insert("actor", square, { position: [100, 300], platformer: { stepHeight: 4 }, user: 1 });
  const lift = space.insert("solid", aabb([-30, 0], [30, 8]), { position: [100, 330], user: 2 });
  const boulder = space.insert("pushable", square, { position: [340, 320], user: 3 });
  for (let user = 4; user < 44; user++) space.insert("sensor", circle([0, 0], 12), { position: somewhere(), user });
  const [pool, crowd, field] = [new Pool(), new Crowd(), new FlowField(space, 2000)];
  for (let i = 0; i < 80; i++) crowd.spawn({ position: somewhere(), radius: 5, speed: 48 });

  let [saved, heading] = [[], [3, 0]];
  for (let frame = 0; frame < 300; frame++) {
    if (frame === 100) saved = [space, pool, crowd].map((it) => it.clone());
    else if (frame === 150) [space, pool, crowd].forEach((it, index) => it.copyFrom(saved[index]));
    else if (frame % 20 === 19) heading = [below(9) - 4, below(9) - 4];

    space.moveSolid(lift, [frame % 120 < 60 ? 1 : -1, 0]);
    const moved = space.moveAndSlide(hero, heading);
    const walked = space.moveAndSlide(walker, [0.5, 3]);
    const { began } = space.step();
    [moved.position, moved.onward, walked.position, space.position(boulder)].forEach(point);
    word(walked.floor ? 1 : 0);
    for (const { userA, userB } of began) word(64 * userA + userB);
    const seen = space.raycast(moved.position, [300, -200], { except: hero });
    if (seen) point(seen.point);

    field.update([moved.position]).steer(crowd);
    crowd.step(space, 1 / 64);

    pool.advance(1 / 64);
    if (frame % 10 === 0) pool.spawnRing({ position: somewhere(), radius: 3, velocity: [160, 0], turnRate: 0.5 }, 24);
    const stopped = space.stopBullets(pool);
    const { hits, grazes } = scan(circle(moved.position, 6), 20, pool);
    for (const { time } of hits) float(time);
    const shotHits = firstHits(pool, crowd);
    for (const { shot, target } of shotHits) {
      pool.remove(shot);
      crowd.knockBack(target, [0, -8]);
    }
    pool.cull(aabb([0, 0], [640, 384]));
    [stopped.length, grazes.length, shotHits.length, pool.size].forEach(word);
  }
  const ys = crowd.y();
  crowd.x().forEach((x, index) => point({ x, y: ys[index] }));
  return hash.toString(16).padStart(8, "0");
}
