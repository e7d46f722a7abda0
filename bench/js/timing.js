/** The generator of the bindings' scenario. It returns a function for whole numbers below a limit. */
export function generator() {
  let state = 1;
  return (limit) => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 16) % limit;
}

/** The median milliseconds of `step`, after a tenth as many steps to warm up. `prepare` runs before each, untimed. */
export function median(steps, prepare, step) {
  const times = [];
  for (let index = -Math.ceil(steps / 10); index < steps; index++) {
    prepare();
    const start = performance.now();
    step();
    if (index >= 0) times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[steps >> 1];
}
