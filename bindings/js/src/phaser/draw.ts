import type Phaser from "phaser";

import { refuse } from "../boundary/checks.js";
import { INSTANCE_STRIDE, Pool } from "../bullets/pool.js";
import { Crowd } from "../crowd.js";
import { aabb } from "../shapes.js";
import type { Space } from "../space/space.js";

const colors = {
  wall: 0x9fb4c7,
  actor: 0x4cff88,
  pushable: 0xffb347,
  solid: 0x55aaff,
  sensor: 0xff66dd,
  oneWay: 0xffff66,
};

/** @internal Draws the outlines of what a camera sees. */
export function drawOutlines(
  graphics: Phaser.GameObjects.Graphics,
  space: Space,
  camera: Phaser.Cameras.Scene2D.Camera,
): void {
  // The camera follows its target only after this, so the margin covers a frame of its motion.
  const { left, top, right, bottom, width } = camera.worldView;
  const margin = width / 8;
  graphics.clear();
  for (const { a, b, role, isOneWay } of space.outlines(
    aabb([left - margin, top - margin], [right + margin, bottom + margin]),
  )) {
    graphics.lineStyle(1 / camera.zoom, colors[isOneWay ? "oneWay" : role]).lineBetween(a.x, a.y, b.x, b.y);
  }
}

/** Phaser's types declare a bob's frame as protected. */
const frameOf = (bob: unknown): Phaser.Textures.Frame => (bob as { frame: Phaser.Textures.Frame }).frame;

let xs: Float32Array = new Float32Array();
let ys: Float32Array = new Float32Array();

/**
 * Centres one of a blitter's bobs on each bullet or agent, and hides the others. Bobs do not turn. For a pool, `frames`
 * has the texture's frame for each kind of bullet.
 */
export function fillBlitter(
  blitter: Phaser.GameObjects.Blitter,
  things: Pool | Crowd,
  frames?: readonly (string | number)[],
): void {
  if (!(things instanceof Pool || things instanceof Crowd)) refuse("things", "a Pool or a Crowd", things);
  const [{ size }, bobs, isPool] = [things, blitter.children.list, things instanceof Pool];
  if (things instanceof Pool) xs = things.instances(xs);
  else [xs, ys] = [things.x(xs), things.y(ys)];

  while (bobs.length < size) blitter.create(0, 0);
  bobs.forEach((bob, index) => {
    if (bob.visible !== index < size) bob.visible = index < size;
    if (index >= size) return;
    const first = index * INSTANCE_STRIDE;
    const frame = isPool ? frames?.[xs[first + 5] ?? 0] : undefined;
    if (frame !== undefined && String(frame) !== String(frameOf(bob).name)) bob.setFrame(frame);
    const { realWidth, realHeight } = frameOf(bob);
    bob.x = ((isPool ? xs[first] : xs[index]) ?? 0) - realWidth / 2;
    bob.y = ((isPool ? xs[first + 1] : ys[index]) ?? 0) - realHeight / 2;
  });
}
