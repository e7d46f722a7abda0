// Prints the figures of docs/performance.md. The argument is the milliseconds of the pool's step in Rust.

import { init } from "../../bindings/js/dist/index.js";
import { measurePairs } from "./pairs.js";
import { measurePool } from "./pool.js";

const native = Number(process.argv[2]);
const start = performance.now();
await init();
console.log(`init: ${(performance.now() - start).toFixed(0)} ms`);

const pool = measurePool(1000);
console.log(`100,000 pooled bullets: ${pool.toFixed(3)} ms, ${(pool / native).toFixed(2)} times Rust's ${native} ms`);

const results = await measurePairs(200);
console.log("All pairs among 10,000 moving circles:");
for (const { name, time, pairs } of results) {
  console.log(
    `  ${name}: ${time.toFixed(2)} ms, ${(time / results[0].time).toFixed(1)} times Kasuri's, ${pairs} pairs`,
  );
}
