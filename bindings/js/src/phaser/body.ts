import type Phaser from "phaser";

import * as check from "../boundary/checks.js";
import { aabb, type Shape } from "../shapes.js";
import type { Movement } from "../space/results.js";
import type { BodySettings, Role } from "../space/settings.js";
import type { Space } from "../space/space.js";
import type { Handle, Vec2, Vector } from "../values.js";

/** A game object with a position and a size, such as a sprite, an image, a rectangle or a zone. */
export type Sprite = Phaser.GameObjects.GameObject & {
  x: number;
  y: number;
  rotation: number;
  originX: number;
  originY: number;
  width: number;
  height: number;
  displayWidth: number;
  displayHeight: number;
};

/** The settings of a sprite's body. Its position is the sprite's, and it is enabled while the sprite is active. */
export interface SpriteSettings extends Omit<BodySettings, "position" | "rotation" | "enabled"> {
  /** The shape, around the sprite's origin. The default is its box, which for a solid or a sensor follows its size. */
  shape?: Shape;
  /** Whether the shape turns with the sprite. The default is true for solids and sensors, and false for the others. */
  rotates?: boolean;
}

/** @internal */
export function isSprite(value: unknown): value is Sprite {
  return check.isObject(value) && "displayWidth" in value && !("tilemap" in value);
}

function boxOf({ displayWidth, displayHeight, originX, originY }: Sprite): Shape {
  // A sprite that is mirrored by its scale has a negative size.
  const x = [-originX * displayWidth, (1 - originX) * displayWidth];
  const y = [-originY * displayHeight, (1 - originY) * displayHeight];
  return aabb([Math.min(...x), Math.min(...y)], [Math.max(...x), Math.max(...y)]);
}

function refuseNested(sprite: Sprite): void {
  if (sprite.parentContainer as unknown) {
    throw new TypeError("a sprite in a container has no position in the world; give the body to the container");
  }
}

/** A body that is tied to a sprite. */
export class SpriteBody {
  readonly sprite: Sprite;
  /** The body's handle in the plugin's `space`. */
  readonly handle: Handle;
  readonly role: Role;
  /** In pixels per second. An actor loses the part that an obstacle blocks. */
  readonly velocity: Vec2 = { x: 0, y: 0 };
  /** For an attached sensor, its position relative to its parent, which turns with the parent's body. */
  readonly offset: Vec2 | null;
  /** The result of an actor's last move, with its `floor`, `wall` and `touches`. */
  movement: Movement | null = null;

  private readonly space: Space;
  private readonly rotates: boolean;
  private readonly resizes: boolean;
  /** The sprite as this has last seen it, to tell what the game has changed. */
  private readonly seen: Pick<Sprite, "x" | "y" | "rotation" | "active" | "displayWidth" | "displayHeight">;
  /** Whether it has been enabled in the last step. Otherwise a solid jumps to its sprite. */
  private isLive = false;

  /** @internal */
  constructor(space: Space, sprite: Sprite, role: Role, settings: SpriteSettings, parent?: [Handle, Vector]) {
    refuseNested(sprite);
    const isPassive = role === "solid" || role === "sensor";
    const { shape = boxOf(sprite), rotates = isPassive, ...others } = settings;
    const { x, y, rotation, active, displayWidth, displayHeight } = sprite;
    this.resizes = isPassive && !settings.shape;
    if (!settings.shape && !(this.resizes ? sprite.width * sprite.height : displayWidth * displayHeight)) {
      throw new RangeError("this sprite has no size; set one first, or pass a `shape`");
    }
    this.offset = parent ? check.vec2(parent[1], "offset") : null;
    const all = { ...others, position: this.offset ?? { x, y }, rotation: rotates ? rotation : 0, enabled: active };
    this.handle = parent ? space.attach(parent[0], shape, all) : space.insert(role, shape, all);
    [this.space, this.sprite, this.role, this.rotates] = [space, sprite, role, rotates];
    this.seen = { x, y, rotation, active, displayWidth, displayHeight };
  }

  /** Whether a platformer stood on a floor after its last move. */
  get isOnFloor(): boolean {
    return Boolean(this.movement?.floor);
  }

  setVelocity(x: number, y = x): this {
    Object.assign(this.velocity, check.vec2([x, y], "velocity"));
    return this;
  }

  /** Puts the body and its sprite somewhere else. Unlike a new position of its sprite, this makes a solid push nothing. */
  teleport(position: Vector): this {
    this.space.teleport(this.handle, position);
    Object.assign(this.sprite, this.space.position(this.handle));
    [this.seen.x, this.seen.y] = [this.sprite.x, this.sprite.y];
    return this;
  }

  /** @internal Takes over what the game has done to the sprite. A solid's new position waits for its move. */
  read(): void {
    const { space, handle, sprite, seen, offset } = this;
    refuseNested(sprite);
    check.vec2(this.velocity, "a body's velocity");
    if (offset) {
      space.setOffset(handle, offset, this.rotates ? sprite.rotation : 0);
    } else {
      const isMoved = sprite.x !== seen.x || sprite.y !== seen.y;
      if (isMoved && (this.role !== "solid" || !this.isLive || !sprite.active)) this.teleport(sprite);
      if (this.rotates && sprite.rotation !== seen.rotation)
        space.setRotation(handle, (seen.rotation = sprite.rotation));
    }
    if (this.resizes && (sprite.displayWidth !== seen.displayWidth || sprite.displayHeight !== seen.displayHeight)) {
      space.setShape(handle, boxOf(sprite));
      [seen.displayWidth, seen.displayHeight] = [sprite.displayWidth, sprite.displayHeight];
    }
    if (sprite.active !== seen.active) space.setEnabled(handle, (seen.active = sprite.active));
    this.isLive = sprite.active;
  }

  /** @internal */
  move(time: number, gravity: Vec2): void {
    const { space, handle, sprite, velocity, seen } = this;
    if (!sprite.active || this.offset) return;
    const motion = { x: velocity.x * time, y: velocity.y * time };
    const isStill = motion.x === 0 && motion.y === 0;
    if (this.role === "sensor") {
      if (!isStill) space.moveSensor(handle, motion);
    } else if (this.role === "solid") {
      // So a platform that a tween moves carries its riders.
      const isMoved = sprite.x !== seen.x || sprite.y !== seen.y;
      if (isMoved || !isStill) space.moveSolidTo(handle, [sprite.x + motion.x, sprite.y + motion.y]);
    } else if (time > 0) {
      const falls = (gravity.x !== 0 || gravity.y !== 0) && space.platformer(handle) !== null;
      if (falls) this.setVelocity(velocity.x + gravity.x * time, velocity.y + gravity.y * time);
      const wanted = { x: velocity.x * time, y: velocity.y * time };
      const { onward } = (this.movement = space.moveAndSlide(handle, wanted));
      // Dividing a motion that was not blocked would round the velocity.
      if (onward.x !== Math.fround(wanted.x)) velocity.x = onward.x / time;
      if (onward.y !== Math.fround(wanted.y)) velocity.y = onward.y / time;
    }
  }

  /** @internal Puts the sprite where its body is, which others may have pushed or carried. */
  write(): void {
    const { sprite, seen } = this;
    const { x, y } = this.space.position(this.handle);
    if (sprite.active || this.offset) [sprite.x, sprite.y, seen.x, seen.y] = [x, y, x, y];
  }
}
