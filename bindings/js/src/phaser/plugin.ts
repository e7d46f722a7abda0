import type Phaser from "phaser";

import * as check from "../boundary/checks.js";
import type { SpaceEvents } from "../space/results.js";
import type { Role } from "../space/settings.js";
import { Space } from "../space/space.js";
import type { Handle, Vec2, Vector } from "../values.js";
import { isSprite, type Sprite, SpriteBody, type SpriteSettings } from "./body.js";
import { drawOutlines } from "./draw.js";
import { isGroup, Overlap, type OverlapCallbacks, type Sprites } from "./overlaps.js";
import { cellSize, type KindOf, type Layer, LayerWalls } from "./tilemap.js";

/** All that lasts from a scene's start to its shutdown. */
interface Run {
  space: Space;
  walls: LayerWalls;
  bodies: Map<Handle, SpriteBody>;
  bySprite: Map<Sprite, SpriteBody>;
  overlaps: Set<Overlap>;
  graphics?: Phaser.GameObjects.Graphics;
}

/** A scene's space, whose bodies follow sprites. It steps after each `update`, and starts afresh when the scene does. */
export class KasuriPlugin {
  /** The acceleration of the bodies that have `platformer` settings, in pixels per second squared. */
  readonly gravity: Vec2 = { x: 0, y: 0 };
  /** Whether to draw the outlines of the walls and bodies. */
  debug = false;
  /** Whether to step after each `update`. For a fixed time step, clear this and call `step`. */
  autoStep = true;
  /** The events of the last step. */
  events: SpaceEvents | null = null;

  private readonly scene: Phaser.Scene;
  private run: Run | undefined;

  constructor(scene: Phaser.Scene) {
    this.scene = scene;
    scene.sys.events.on("postupdate", (_: number, delta: number) => this.afterUpdate(delta / 1000));
    scene.sys.events.on("shutdown", () => this.stop()).once("destroy", () => this.stop());
  }

  /** The space, for queries, crowds and bullets. Its tile size is that of the walls, if they are set first. */
  get space(): Space {
    return this.start().space;
  }

  /**
   * Makes walls of the tiles that collide, as after a layer's `setCollision`. Call it again after changing tiles. For
   * slopes and other kinds, `kindOf` returns a number from `space.walls.define`.
   */
  setWalls(layers: Layer | readonly Layer[], kindOf?: KindOf): this {
    const all = [layers].flat();
    if (!all.every((it) => check.isObject(it) && "tilemap" in it)) check.refuse("layers", "tilemap layers", layers);
    this.start(all[0] && cellSize(all[0])).walls.replace(all, kindOf);
    return this;
  }

  /** Gives a sprite a body, which is removed when the sprite is destroyed. */
  add(role: Role, sprite: Sprite, settings: SpriteSettings = {}): SpriteBody {
    return this.tie(role, sprite, settings);
  }

  /** Gives a sprite a sensor that follows another's body at an offset, such as a sword. The sprite follows too. */
  attach(parent: Sprite, sprite: Sprite, offset: Vector, settings: SpriteSettings = {}): SpriteBody {
    const { handle } = this.bodyOf(parent) ?? check.refuse("parent", "a sprite with a body", parent);
    return this.tie("sensor", sprite, settings, [handle, offset]);
  }

  /** Takes a sprite's body away. Returns false if it has none. */
  remove(sprite: Sprite): boolean {
    const body = this.bodyOf(sprite);
    if (!this.run || !body) return false;
    sprite.off("destroy", this.onDestroy);
    this.run.space.remove(body.handle);
    this.run.bodies.delete(body.handle);
    return this.run.bySprite.delete(sprite);
  }

  /** The body of a sprite, or of a handle from a query or an event. */
  bodyOf(spriteOrHandle: Sprite | Handle | null): SpriteBody | undefined {
    if (spriteOrHandle === null) return undefined;
    return typeof spriteOrHandle === "number"
      ? this.run?.bodies.get(spriteOrHandle)
      : this.run?.bySprite.get(spriteOrHandle);
  }

  /** Calls back while sprites touch. One function runs in every such frame. It lasts until a side is destroyed, or the returned function is called. */
  overlap<A extends Sprite = Sprite, B extends Sprite = Sprite>(
    a: Sprites<A>,
    b: Sprites<B>,
    callbacks: OverlapCallbacks<A, B> | ((a: A, b: B) => void),
  ): () => void {
    if (arguments.length > 3) throw new TypeError("overlap takes no filter or context; use an arrow function");
    for (const side of [a, b]) {
      const isValid = Array.isArray(side) ? side.every(isSprite) : isGroup(side) || this.bodyOf(side as Sprite);
      if (!isValid || typeof side === "number")
        check.refuse("each side", "a sprite with a body, an array of sprites or a group", side);
    }
    const all =
      typeof callbacks === "function"
        ? { touching: callbacks }
        : check.settings(callbacks, "callbacks", ["began", "touching", "ended"]);
    const [{ overlaps }, overlap] = [this.start(), new Overlap(a, b, all as OverlapCallbacks<Sprite, Sprite>)];
    overlaps.add(overlap);
    return () => void overlaps.delete(overlap);
  }

  /** Moves the bodies for a time in seconds, and runs the callbacks. */
  step(time: number): SpaceEvents {
    check.range(check.finite(time, "time"), "time");
    const [{ space, bodies, overlaps }, gravity] = [this.start(), check.vec2(this.gravity, "gravity")];
    // The game may have removed a body through the space.
    for (const body of bodies.values()) if (!space.contains(body.handle)) this.remove(body.sprite);
    for (const body of bodies.values()) body.read();
    for (const body of bodies.values()) if (body.role === "solid") body.move(time, gravity);
    for (const body of bodies.values()) if (body.role !== "solid") body.move(time, gravity);
    for (const body of bodies.values()) body.write();

    const events = (this.events = space.step());
    const pairs = new Map<string, [Sprite, Sprite]>();
    for (const { a, b } of overlaps.size > 0 ? events.pairs : []) {
      const [first, second] = [bodies.get(a), bodies.get(b)];
      if (first && second) pairs.set(`${a} ${b}`, [first.sprite, second.sprite]);
    }
    for (const overlap of overlaps) {
      overlap.report(pairs);
      if (overlap.isOver()) overlaps.delete(overlap);
    }
    return events;
  }

  private readonly onDestroy = (sprite: Sprite): boolean => this.remove(sprite);

  private tie(role: Role, sprite: Sprite, settings: SpriteSettings, parent?: [Handle, Vector]): SpriteBody {
    const { space, bodies, bySprite } = this.start();
    if (!isSprite(sprite)) check.refuse("sprite", "a game object with a size", sprite);
    const body = new SpriteBody(space, sprite, role, settings, parent);
    this.remove(sprite);
    bodies.set(body.handle, body);
    bySprite.set(sprite, body);
    sprite.once("destroy", this.onDestroy);
    return body;
  }

  private start(tileSize: Vec2 | number = 32): Run {
    if (this.run) return this.run;
    const space = new Space(tileSize);
    return (this.run = {
      space,
      walls: new LayerWalls(space.walls),
      bodies: new Map(),
      bySprite: new Map(),
      overlaps: new Set(),
    });
  }

  private afterUpdate(time: number): void {
    if (this.run && this.autoStep) this.step(time);
    const { run, scene } = this;
    run?.graphics?.setVisible(this.debug);
    if (run && this.debug)
      drawOutlines((run.graphics ??= scene.add.graphics().setDepth(Number.MAX_VALUE)), run.space, scene.cameras.main);
  }

  private stop(): void {
    this.run?.overlaps.clear();
    this.run?.space.dispose();
    [this.run, this.events] = [undefined, null];
  }
}
