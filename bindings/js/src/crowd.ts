import * as check from "./boundary/checks.js";
import { ask, predicate } from "./boundary/predicates.js";
import { type Reader, readNumber, reply } from "./boundary/reader.js";
import { edit, instance, State, use } from "./boundary/resource.js";
import { wasm } from "./boundary/runtime.js";
import { type Fields, record, shapeRecord } from "./boundary/writer.js";
import { type Impact, readImpact } from "./contacts.js";
import { point, type Shape } from "./shapes.js";
import { Space } from "./space/space.js";
import type { Floats, Layers, Vec2, Vector } from "./values.js";
import type * as Wasm from "./wasm/full.js";

/** The settings of an agent. Speeds are in units per second. */
export interface AgentSettings {
  position?: Vector;
  radius?: number;
  /** How hard it is to push for its size. The default is 1. */
  weight?: number;
  /** Whether nothing moves it. */
  isPinned?: boolean;
  /** The speed at which `seek` and a flow field send it. The default is 0. */
  speed?: number;
  /** The velocity that it tries to have. */
  desiredVelocity?: Vector;
  /** What is left of its knockbacks. */
  knockback?: Vector;
  /** A number for the game's own use, such as its health. */
  user?: number;
}

/** A copy of an agent. */
export interface Agent extends Required<AgentSettings> {
  position: Vec2;
  desiredVelocity: Vec2;
  knockback: Vec2;
}

export interface AgentHit extends Impact {
  agent: number;
}

/** The nearest agent, with the distance to its rim, and its centre to aim at. */
export interface NearestAgent {
  agent: number;
  distance: number;
  position: Vec2;
}

const agentFields: Fields<AgentSettings> = {
  position: (to, it, name) => to.vector(it, name),
  radius: (to, it, name) => to.number(it, name),
  weight: (to, it, name) => to.number(it, name),
  isPinned: (to, it, name) => to.flag(it, name),
  speed: (to, it, name) => to.number(it, name),
  desiredVelocity: (to, it, name) => to.vector(it, name),
  knockback: (to, it, name) => to.vector(it, name),
  user: (to, it, name) => to.number(it, name),
};

const agentRecord = (settings: AgentSettings): Float64Array => record().fields(settings, "an agent", agentFields).end();
const readNearest = (it: Reader): NearestAgent => ({
  agent: it.number(),
  distance: it.number(),
  position: it.vector(),
});

function readAgent(it: Reader): Agent {
  return {
    position: it.vector(),
    radius: it.number(),
    weight: it.number(),
    isPinned: it.flag(),
    speed: it.number(),
    desiredVelocity: it.vector(),
    knockback: it.vector(),
    user: it.number(),
  };
}

function column<T extends Floats>(
  crowd: Crowd,
  name: "x" | "y" | "radii" | "ids" | "users",
  Type: check.ArrayType<T>,
  reuse?: T,
): T {
  const values = check.reused(Type, crowd.size, reuse);
  use(crowd)[name](values as never);
  return values;
}

/** Thousands of round enemies. One `step` moves them, keeps them apart, and slides them along the walls. */
export class Crowd extends State {
  /** @internal */
  declare inner: Wasm.Crowd | undefined;

  constructor() {
    super();
    this.inner = new (wasm().Crowd)();
  }

  /** The number of agents. */
  get size(): number {
    return use(this).size();
  }

  /** The agents' layer. They meet the walls that block it, and the bodies whose mask has it. */
  get layer(): number {
    return use(this).layer();
  }

  set layer(layer: number) {
    edit(this).set_layer(check.layer(layer));
  }

  /** The layers of the bodies that the agents meet. The default is all. */
  get mask(): number[] {
    return reply(use(this).mask()).layers();
  }

  set mask(mask: Layers) {
    edit(this).set_mask(check.mask(mask, "mask"));
  }

  /** The seconds in which two thirds of a knockback are spent. The default is 0.08. */
  get knockbackTime(): number {
    return use(this).knockback_time();
  }

  set knockbackTime(time: number) {
    edit(this).set_knockback_time(check.finite(time, "knockbackTime"));
  }

  /** Makes the walls of these layers block the agents, in place of those of their own layer. */
  setBlockedByWalls(layers: Layers): void {
    edit(this).set_blocked_by_walls(check.mask(layers, "layers"));
  }

  /** Adds an agent, and returns its id. Agents on one spot spread out. */
  spawn(agent: AgentSettings & { position: Vector; radius: number }): number {
    const numbers = agentRecord(agent);
    check.vec2(agent.position, "position");
    check.finite(agent.radius, "radius");
    return edit(this).spawn(numbers);
  }

  /** Removes an agent, whose place in the columns the last one takes. Returns false if the id is stale. */
  remove(id: number): boolean {
    return edit(this).remove(check.id(id, "id"));
  }

  clear(): void {
    edit(this).clear();
  }

  contains(id: number): boolean {
    return this.indexOf(id) >= 0;
  }

  /** An agent's index in the columns, or -1 if its id is stale. Only a removal changes an index. */
  indexOf(id: number): number {
    return use(this).index_of(check.id(id, "id")) ?? -1;
  }

  /** A copy of an agent. */
  get(id: number): Agent {
    return readAgent(reply(use(this).get(check.id(id, "id"))));
  }

  /** The velocity that an agent had at the end of the last step, for its facing. */
  velocity(id: number): Vec2 {
    return reply(use(this).velocity(check.id(id, "id"))).vector();
  }

  /** Changes some settings of an agent. A new position is a teleport. */
  edit(id: number, changes: AgentSettings): void {
    edit(this).change(check.id(id, "id"), agentRecord(changes));
  }

  /** The x of each agent, for drawing. Each column can reuse the memory of its last result. */
  x(reuse?: Float32Array): Float32Array {
    return column(this, "x", Float32Array, reuse);
  }

  y(reuse?: Float32Array): Float32Array {
    return column(this, "y", Float32Array, reuse);
  }

  radii(reuse?: Float32Array): Float32Array {
    return column(this, "radii", Float32Array, reuse);
  }

  ids(reuse?: Float64Array): Float64Array {
    return column(this, "ids", Float64Array, reuse);
  }

  users(reuse?: Float64Array): Float64Array {
    return column(this, "users", Float64Array, reuse);
  }

  /** The agents that the last step found in a wall or a solid, with no way out. */
  crushed(): number[] {
    return reply(use(this).crushed()).list(readNumber);
  }

  /** Sends every agent straight towards a point, at its own speed. Among walls, use a `FlowField`. */
  seek(target: Vector): void {
    edit(this).seek(...check.xy(target, "target"));
  }

  /** Sets every agent's desired velocity, in the order of the columns. */
  steer(velocityX: Floats, velocityY: Floats): void {
    edit(this).steer(check.floats(velocityX, "velocityX", this.size), check.floats(velocityY, "velocityY", this.size));
  }

  /** Throws an agent by an offset, whatever its mass. Walls stop it. */
  knockBack(id: number, offset: Vector): void {
    edit(this).knock_back(check.id(id, "id"), ...check.xy(offset, "offset"));
  }

  /** Moves every agent for a time in seconds. The space's actors part the crowd, and so do these shapes. */
  step(space: Space, time: number, partedBy: readonly Shape[] = []): void {
    edit(this).step(
      use(instance(space, Space, "space")),
      check.finite(time, "time"),
      record().shapes(partedBy, "partedBy").end(),
    );
  }

  /** Subtracts the result of the space's `shiftOrigin` from every position. */
  shiftOrigin(offset: Vector): void {
    edit(this).shift_origin(...check.xy(offset, "offset"));
  }

  /** The agents that touch a shape, such as the hero, a sword or a blast. */
  overlapping(shape: Shape): number[] {
    return reply(use(this).overlapping(shapeRecord(shape))).list(readNumber);
  }

  /** The first agent on the line from `from` to `from + motion`. Walls do not count. */
  raycast(from: Vector, motion: Vector, matching?: (agent: number) => boolean): AgentHit | null {
    return this.shapeCast(point(from), motion, matching);
  }

  /** The first agent that a moving shape hits. Walls do not count. */
  shapeCast(shape: Shape, motion: Vector, matching?: (agent: number) => boolean): AgentHit | null {
    const found = ask(() =>
      use(this).shape_cast(shapeRecord(shape), ...check.xy(motion, "motion"), predicate(matching)),
    );
    return found.optional((it) => ({ agent: it.number(), ...readImpact(it) }));
  }

  /** The agent that is nearest to a shape, within a range. */
  nearest(shape: Shape, range = Infinity, matching?: (agent: number) => boolean): NearestAgent | null {
    return ask(() => use(this).nearest(shapeRecord(shape), check.range(range, "range"), predicate(matching))).optional(
      readNearest,
    );
  }

  /** The part of a motion that a shape can make if the agents hold it, as they would a hero who cannot push them. */
  limitMotion(shape: Shape, motion: Vector): Vec2 {
    return reply(use(this).limit_motion(shapeRecord(shape), ...check.xy(motion, "motion"))).vector();
  }
}
