import type Phaser from "phaser";

import { isObject } from "../boundary/checks.js";
import type { Sprite } from "./body.js";

/** One sprite, or a group or an array whose members may change. */
export type Sprites<T extends Sprite = Sprite> = T | readonly T[] | Phaser.GameObjects.Group;

/** Each gets the two sprites, in the order of the arguments of `overlap`. */
export interface OverlapCallbacks<A, B> {
  /** Runs in the first frame in which they touch. */
  began?: (a: A, b: B) => void;
  /** Runs in every frame in which they touch. */
  touching?: (a: A, b: B) => void;
  /** Runs when they no longer touch, also if one has been destroyed. */
  ended?: (a: A, b: B) => void;
}

/** @internal */
export function isGroup(value: unknown): value is Phaser.GameObjects.Group {
  return isObject(value) && "isParent" in value;
}

function isDestroyed(sprites: Sprites): boolean {
  return "scene" in sprites && !sprites.scene;
}

function has(sprites: Sprites, sprite: Sprite): boolean {
  if (Array.isArray(sprites)) return sprites.includes(sprite);
  return sprites === sprite || (isGroup(sprites) && !isDestroyed(sprites) && sprites.contains(sprite));
}

/** @internal The callbacks for two sets of sprites. */
export class Overlap {
  private readonly sets: [Sprites, Sprites];
  private readonly callbacks: OverlapCallbacks<Sprite, Sprite>;
  private touching = new Map<string, [Sprite, Sprite]>();

  constructor(a: Sprites, b: Sprites, callbacks: OverlapCallbacks<Sprite, Sprite>) {
    [this.sets, this.callbacks] = [[a, b], callbacks];
  }

  /** Whether no callback can run again. */
  isOver(): boolean {
    return this.touching.size === 0 && this.sets.some(isDestroyed);
  }

  /** Reports a frame's pairs, each by a key. An earlier callback may have destroyed a sprite, or switched it off. */
  report(pairs: ReadonlyMap<string, readonly [Sprite, Sprite]>): void {
    const [before, [first, second]] = [this.touching, this.sets];
    const matches = (a: Sprite, b: Sprite): boolean => a.active && b.active && has(first, a) && has(second, b);
    this.touching = new Map();
    for (const [key, [a, b]] of pairs) {
      const pair: [Sprite, Sprite] | null = matches(a, b) ? [a, b] : matches(b, a) ? [b, a] : null;
      if (!pair) continue;
      this.touching.set(key, pair);
      if (!before.has(key)) this.callbacks.began?.(...pair);
      if (a.active && b.active) this.callbacks.touching?.(...pair);
    }
    for (const [key, pair] of before) if (!this.touching.has(key)) this.callbacks.ended?.(...pair);
  }
}
