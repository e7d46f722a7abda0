// The scene of ../scripts/pool.rs.

import { aabb, circle, Pool, scan } from "../../bindings/js/dist/index.js";
import { generator, median } from "./timing.js";

export function measurePool(steps) {
  const [player, screen] = [circle([960, 900], 3), aabb([0, 0], [1920, 1080])];
  const [below, pool] = [generator(), new Pool()];
  const refill = () => {
    for (let size = pool.size; size < 100_000; size++) {
      pool.spawn({ position: [below(1920), below(1080)], velocity: [below(9) - 4, below(9) - 4], radius: 4 });
    }
  };
  return median(steps, refill, () => {
    pool.advance(1);
    scan(player, 20, pool);
    pool.cull(screen);
  });
}
