// Hit and graze, and shots against targets.

import * as check from "../boundary/checks.js";
import { ask } from "../boundary/predicates.js";
import { type Reader, readNumber } from "../boundary/reader.js";
import { edit } from "../boundary/resource.js";
import { wasm } from "../boundary/runtime.js";
import { record } from "../boundary/writer.js";
import type { Shape, Swept } from "../shapes.js";
import type { Vec2 } from "../values.js";
import { type Bullets, listOf, poolOf } from "./lists.js";

/** A bullet that hits the target. If either is swept, `time` is the fraction of the frame at the first touch. */
export interface BulletHit {
  bullet: number;
  time: number;
}

/** Where a bullet that grazes is closest to the target, for a score or a spark. */
export interface Approach extends BulletHit {
  distance: number;
  point: Vec2;
  targetPoint: Vec2;
}

/** The result of a `scan`. Each list is sorted by bullet. */
export interface Scanned {
  hits: BulletHit[];
  /** The bullets that come within the margin, but do not hit. */
  grazes: number[];
  /** One for each graze, if the scan has asked for them. */
  approaches: Approach[];
}

export interface ScanSettings {
  /** Fills `approaches`. */
  approaches?: boolean;
  /** For a pool: keeps only the grazes that count for this player number, by default once for each bullet. */
  player?: number;
}

/** A shot that hits a target. If either is swept, `time` is the fraction of the frame at the first touch. */
export interface ShotHit {
  shot: number;
  target: number;
  time: number;
}

const readHit = (it: Reader): BulletHit => ({ bullet: it.number(), time: it.number() });
const readShotHit = (it: Reader): ShotHit => ({ shot: it.number(), target: it.number(), time: it.number() });

function readApproach(it: Reader): Approach {
  return {
    bullet: it.number(),
    distance: it.number(),
    time: it.number(),
    point: it.vector(),
    targetPoint: it.vector(),
  };
}

/** Finds the bullets that hit a target, and those that graze it: they come within `margin` of its outline. */
export function scan(target: Shape | Swept, margin: number, bullets: Bullets, settings: ScanSettings = {}): Scanned {
  const { approaches = false, player } = check.settings(settings, "a scan", ["approaches", "player"]);
  const body = record().body(target, "target").end();
  check.range(margin, "margin");
  check.flag(approaches, "approaches");
  const it = ask(() => {
    if (player === undefined) return wasm().scan(body, margin, listOf(bullets, "bullets"), approaches);
    const [pool, groups] = poolOf(bullets) ?? check.refuse("with a player, the bullets", "a Pool", bullets);
    return edit(pool).count_grazes(body, margin, groups, approaches, check.whole(player, "player"));
  });
  return { hits: it.list(readHit), grazes: it.list(readNumber), approaches: it.list(readApproach) };
}

function crossfire(shots: Bullets, targets: Bullets, findsAll: boolean): ShotHit[] {
  return ask(() => wasm().crossfire(listOf(shots, "shots"), listOf(targets, "targets"), findsAll)).list(readShotHit);
}

/** Each shot's earliest hit among the targets, sorted by shot. */
export function firstHits(shots: Bullets, targets: Bullets): ShotHit[] {
  return crossfire(shots, targets, false);
}

/** Every hit of a shot on a target, for piercing shots. They are sorted by shot, time and target. */
export function allHits(shots: Bullets, targets: Bullets): ShotHit[] {
  return crossfire(shots, targets, true);
}
