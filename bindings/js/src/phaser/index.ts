// A scene plugin for Phaser. It imports only Phaser's types, so it works however the game loads Phaser.

import { KasuriPlugin } from "./plugin.js";

export type { SpriteBody, Sprite, SpriteSettings } from "./body.js";
export { fillBlitter } from "./draw.js";
export type { OverlapCallbacks, Sprites } from "./overlaps.js";
export { KasuriPlugin };

/** The entry for a game's settings: `plugins: { scene: [kasuriPlugin] }`. Each scene then has `this.kasuri`. */
export const kasuriPlugin = { key: "KasuriPlugin", plugin: KasuriPlugin, mapping: "kasuri" };

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- Phaser declares its types in this namespace.
  namespace Phaser {
    interface Scene {
      kasuri: KasuriPlugin;
    }
  }
}
