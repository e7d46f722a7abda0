// Starts the WebAssembly module. It is text in a script, because every host and bundler loads that with no settings.

import { KasuriError } from "../error.js";
import type * as Full from "../wasm/full.js";

/** @internal The full module has all that the core has. */
export type Wasm = typeof Full;

let load: () => Promise<{ glue: unknown; length: number; base64: string }> = () => import("../wasm/core-embedded.js");
let started: Promise<void> | undefined;
let running: { glue: Wasm; memory: WebAssembly.Memory } | undefined;

/** @internal Makes `init` load another module. Objects cannot move between two, so this has no effect after `init`. */
export function choose(larger: typeof load): void {
  load = larger;
}

function decode(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

async function start(): Promise<void> {
  const [module, unpacker] = await Promise.all([load(), import("../wasm/unpack-embedded.js")]);
  await unpacker.glue.default({ module_or_path: decode(unpacker.base64) });
  const [glue, bytes] = [module.glue as Wasm, unpacker.glue.unpack(decode(module.base64), module.length)];
  const { memory } = await glue.default({ module_or_path: bytes as Uint8Array<ArrayBuffer> });
  running = { glue, memory };
}

/** Loads Kasuri. Await it once, before any other call. More calls do no harm. */
export function init(): Promise<void> {
  return (started ??= start().catch((error: unknown) => {
    started = undefined;
    throw error;
  }));
}

function current(): NonNullable<typeof running> {
  if (!running) throw new KasuriError("notInitialized", "Kasuri is not loaded yet; `await init()` first");
  return running;
}

/** @internal */
export function wasm(): Wasm {
  return current().glue;
}

/** @internal */
export function memory(): ArrayBuffer {
  return current().memory.buffer;
}
