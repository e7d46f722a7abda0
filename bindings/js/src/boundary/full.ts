// Importing this makes `init` load the module that also has maps and saving.

import { KasuriError } from "../error.js";
import { choose, type Wasm, wasm } from "./runtime.js";

choose(() => import("../wasm/full-embedded.js"));

/** @internal */
export function full(): Wasm {
  if ("Dungeon" in (wasm() as object)) return wasm();
  throw new KasuriError("notInitialized", 'import "kasuri/maps" or "kasuri/saving" before the first call of `init`');
}
