// Flow fields, field of view, and the chunks around the players.

import * as check from "./boundary/checks.js";
import { readNumber, readVector, reply } from "./boundary/reader.js";
import { edit, instance, Resource, State, use } from "./boundary/resource.js";
import { wasm } from "./boundary/runtime.js";
import { record } from "./boundary/writer.js";
import { Crowd } from "./crowd.js";
import { Space } from "./space/space.js";
import type { Floats, Layers, Vec2, Vector } from "./values.js";
import type * as Wasm from "./wasm/full.js";

export interface FlowFieldSettings {
  /** The radius of the bodies. The ways avoid the gaps that are too narrow for them. */
  radius?: number;
  /** The walls that block any of these layers are in the way. The default is layer 0. */
  layers?: Layers;
  /** Whether the ways have diagonal steps, which is the default. */
  diagonals?: boolean;
  /** By the number of a tile, how many times longer a step onto it counts: 1 to 1,000, or `Infinity`. */
  costs?: Readonly<Record<number, number>>;
}

/** Where a crowd stands. A flow field that knows this leads agents around their own queues. */
export class Congestion extends State {
  /** @internal */
  declare inner: Wasm.Congestion | undefined;

  constructor() {
    super();
    this.inner = new (wasm().Congestion)();
  }

  /** Records where a crowd stands now. A flow field then searches again, so call this about four times a second. */
  measure(crowd: Crowd): void {
    edit(this).measure(use(instance(crowd, Crowd, "crowd")));
  }

  /** Subtracts the result of the space's `shiftOrigin` from every position. */
  shiftOrigin(offset: Vector): void {
    edit(this).shift_origin(...check.xy(offset, "offset"));
  }
}

/** The shortest ways to the nearest goal, among the walls of a space. It is a cache, so a rollback can leave it out. */
export class FlowField extends Resource {
  /** @internal */
  declare inner: Wasm.FlowField | undefined;
  private readonly space: Space;

  /** A field for the ways up to a length in world units. That may be `Infinity` if walls enclose the goals. */
  constructor(space: Space, range: number, settings: FlowFieldSettings = {}) {
    super();
    const it = check.settings(settings, "a flow field", ["radius", "layers", "diagonals", "costs"]);
    const numbers = record()
      .add(check.range(range, "range"))
      .number(it.radius ?? 0, "radius")
      .mask(it.layers ?? 0, "layers")
      .flag(it.diagonals ?? true, "diagonals")
      .list(Object.entries(it.costs ?? {}), "costs", ([tile, cost], to) =>
        to.add(check.tile(Number(tile), "each key of costs")).add(check.range(cost, "each cost")),
      );
    this.space = instance(space, Space, "space");
    this.inner = new (wasm().FlowField)(numbers.end());
  }

  /** Sets the goals. Call it in every frame: it searches again only if a goal's cell or the walls have changed. */
  update(goals: readonly Vector[], around?: Congestion): this {
    const numbers = record().vectors(goals, "goals").end();
    if (around === undefined) use(this).update(use(this.space), numbers);
    else use(this).update_around(use(this.space), numbers, use(instance(around, Congestion, "around")));
    return this;
  }

  /** Sends every agent along the flow, at its own speed. */
  steer(crowd: Crowd): void {
    use(this).steer(use(this.space), edit(instance(crowd, Crowd, "crowd")));
  }

  /** The length of the way from a position, with the costs of its tiles. */
  distance(position: Vector): number | null {
    return reply(use(this).distance(use(this.space), ...check.xy(position, "position"))).optional(readNumber);
  }

  /** The unit vector in which to go from a position. It is zero on a goal, and where there is no way. */
  direction(position: Vector): Vec2 {
    return reply(use(this).direction(use(this.space), ...check.xy(position, "position"))).vector();
  }

  /** The `direction` at each of many positions. */
  directions(x: Floats, y: Floats): { x: Float32Array; y: Float32Array } {
    const { length } = check.floats(x, "x");
    const both = new Float32Array(2 * length);
    use(this).directions(use(this.space), check.floats(x, "x"), check.floats(y, "y", length), both);
    return { x: both.subarray(0, length), y: both.subarray(length) };
  }

  /** The way from a position: each node along it, and then the goal. */
  path(position: Vector): Vec2[] | null {
    return reply(use(this).path(use(this.space), ...check.xy(position, "position"))).optional((it) =>
      it.list(readVector),
    );
  }
}

/** The cells that can be seen from a cell. Whom the viewer sees can see the viewer. */
export class FieldOfView extends Resource {
  /** @internal */
  declare inner: Wasm.View | undefined;
  private readonly space: Space;

  constructor(space: Space) {
    super();
    this.space = instance(space, Space, "space");
    this.inner = new (wasm().View)();
  }

  /** Finds what can be seen from a cell, within a radius in cells. The walls that block any of the layers are opaque. */
  update(viewer: Vector, radius: number, layers: Layers = "all"): this {
    use(this).update(
      use(this.space),
      ...check.cell(viewer, "viewer"),
      check.whole(radius, "radius"),
      check.mask(layers, "layers"),
    );
    return this;
  }

  contains(cell: Vector): boolean {
    return use(this).contains(...check.cell(cell));
  }

  /** The visible cells, row by row. */
  cells(): Vec2[] {
    return reply(use(this).cells()).list(readVector);
  }
}

/** Tracks the chunks that are near any player, to stream a large world. Bodies outside them sleep. */
export class ActiveChunks extends State {
  /** @internal */
  declare inner: Wasm.ActiveChunks | undefined;

  /** A chunk wakes within `range` of a player, and sleeps again beyond `range + slack`. */
  constructor(range: number, slack = 0) {
    super();
    this.inner = new (wasm().ActiveChunks)(check.finite(range, "range"), check.finite(slack, "slack"));
  }

  /** Returns the chunks that have woken and fallen asleep since the last call. */
  update(space: Space, players: readonly Vector[]): { woke: Vec2[]; slept: Vec2[] } {
    const it = reply(
      edit(this).update(edit(instance(space, Space, "space")), record().vectors(players, "players").end()),
    );
    return { woke: it.list(readVector), slept: it.list(readVector) };
  }

  awake(): Vec2[] {
    return reply(use(this).awake()).list(readVector);
  }
}
