//! Turns each agent's desire and pressures into a motion, and slides it along the walls.
//!
//! An agent gives up its desired motion as its blockage grows, so that it does not press on the one in front. Otherwise
//! the pressure would add up through a crowd, and crush the first rows. The brake is a cubic, which is flat where a packed
//! crowd settles, so that fast agents do not shake. A motion also keeps a fraction of the last one, which damps the pushes.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::prelude::*;
use kasuri::{Circle, Moved, Mover, Vec2};

use super::agent::is_in_range;
use super::columns::PINNED;
use super::lanes::{gather, load, load_ints, store};
use super::separation::Pressures;
use super::walls::{Neighbourhoods, Tiles};
use crate::bits::set_bits;

/// The fraction of its pressure by which an agent is pushed in a substep, and the limit of that in radii.
const STIFFNESS: f32 = 0.38;
const MAX_PUSH: f32 = 0.6;
/// The blockage at which an agent stops, in radii. Between equals, that is at a depth of a tenth of their diameter.
const STOP: f32 = 0.15;
/// The fraction of its last motion that an agent keeps.
const INERTIA: f32 = 0.25;
/// A push is turned by this angle in radians, so that agents who meet exactly head-on get past each other.
const SWERVE: f32 = 0.05;
/// Knockback of less than this many radii is dropped, before it becomes subnormal.
const MIN_KNOCKBACK: f32 = 1e-3;

/// The flags of an agent in a substep. The first is set before it, and the others by it.
pub(super) const NEAR_SOLID: i32 = 1;
pub(super) const CRUSHED: i32 = 2;
/// It has moved by more than its radius, so a query cannot find it in its old cell.
pub(super) const STRAYED: i32 = 4;

pub(super) struct Advance<'a> {
    pub(super) time: f32,
    /// The fraction of the remaining knockback that is spent.
    pub(super) knockback_rate: f32,
    pub(super) pressures: &'a Pressures,
    pub(super) ranks: &'a [u32],
    pub(super) tiles: Tiles<'a>,
    pub(super) slide: &'a (dyn Fn(&mut Mover, Vec2) -> Moved + Sync),
    pub(super) has_flagged: AtomicBool,
}

impl Advance<'_> {
    /// The floats are the crowd's columns up to the knockback, and then the cached cells.
    #[inline(always)]
    pub(super) fn run<S: Simd>(
        &self,
        simd: S,
        first: usize,
        floats: [&mut [f32]; 12],
        [bits, flags]: [&mut [i32]; 2],
    ) {
        let len = flags.len();
        let [xs, ys, radii, masses, desired_x, desired_y, last_x, last_y, knock_x, knock_y, a, b] =
            floats.map(|column| &mut column[..len]);
        let (mut cache, mut mover) = (Neighbourhoods { cells: [a, b], bits }, None);
        let (zero, lanes) = (S::f32s::splat(simd, 0.0), S::f32s::LEN);
        let sums = self.pressures.0.each_ref().map(|it| &it[..self.ranks.len()]);
        for at in (0..len).step_by(lanes) {
            let (x, y, radius) = (load(simd, xs, at), load(simd, ys, at), load(simd, radii, at));
            let ranks = &self.ranks[first + at..][..lanes];
            let (push_x, push_y) = (gather(simd, sums[0], ranks), gather(simd, sums[1], ranks));
            let blockage = gather(simd, sums[2], ranks);

            let (push_x, push_y) = (push_x - push_y * SWERVE, push_y + push_x * SWERVE);
            let pressure = (push_x * push_x + push_y * push_y).sqrt();
            let limit = radius * (MAX_PUSH / STIFFNESS);
            let stiffness = limit / pressure.max(limit) * STIFFNESS;
            let room = (zero + 1.0 - blockage / (radius * STOP)).max(0.0);
            let walking = room * room * room * self.time;
            let (left_x, left_y) = (load(simd, knock_x, at), load(simd, knock_y, at));
            let is_pinned = load(simd, masses, at).simd_eq(PINNED);
            let is_spent =
                is_pinned | (left_x.abs() + left_y.abs()).simd_lt(radius * MIN_KNOCKBACK);
            let rate = is_spent.select(zero + 1.0, zero + self.knockback_rate);
            store::<S>(left_x - left_x * rate, knock_x, at);
            store::<S>(left_y - left_y * rate, knock_y, at);
            let wanted_x = load(simd, desired_x, at) * walking + push_x * stiffness + left_x * rate;
            let wanted_y = load(simd, desired_y, at) * walking + push_y * stiffness + left_y * rate;
            let motion_x = load(simd, last_x, at) * INERTIA + wanted_x * (1.0 - INERTIA);
            let motion_y = load(simd, last_y, at) * INERTIA + wanted_y * (1.0 - INERTIA);

            let ([end_x, end_y], counts) =
                self.tiles.slide(simd, [x, y, radius], [motion_x, motion_y], (&mut cache, at));
            let is_done = counts & load_ints(simd, flags, at).simd_eq(0) & !is_pinned;
            let (end_x, end_y) = (is_done.select(end_x, x), is_done.select(end_y, y));
            store::<S>(end_x, xs, at);
            store::<S>(end_y, ys, at);
            // An agent that was pushed out of a wall must not fly on.
            let (made_x, made_y) = (end_x - x, end_y - y);
            let is_own =
                (made_x.abs() + made_y.abs()).simd_le((motion_x.abs() + motion_y.abs()) * 3.0);
            store::<S>(is_own.select(made_x, zero), last_x, at);
            store::<S>(is_own.select(made_y, zero), last_y, at);
            for lane in set_bits((!(is_done | is_pinned)).to_bitmask()) {
                let (index, motion) = (at + lane, Vec2::new(motion_x[lane], motion_y[lane]));
                let body = Circle::new([xs[index], ys[index]], radii[index]);
                if flags[index] & CRUSHED != 0 {
                    // An earlier substep has found that, and the solids have not moved since.
                    self.has_flagged.store(true, Ordering::Relaxed);
                } else if let Some((end, made, own)) = self.slide_exactly(&mut mover, body, motion)
                {
                    (xs[index], ys[index], flags[index]) = (end.x, end.y, own);
                    (last_x[index], last_y[index]) = (made.x, made.y);
                }
            }
        }
    }

    /// Returns the agent's position, its own motion and its flags, unless it would leave the range of coordinates.
    #[inline(never)]
    fn slide_exactly(
        &self,
        cached: &mut Option<(f32, Mover)>,
        Circle { center, radius }: Circle,
        motion: Vec2,
    ) -> Option<(Vec2, Vec2, i32)> {
        if cached.as_ref().is_none_or(|own| own.0 != radius) {
            *cached = Some((radius, Mover::new(Circle::new(Vec2::ZERO, radius), center).ok()?));
        }
        let (_, mover) = cached.as_mut()?;
        mover.set_position(center).and(mover.set_last_blocked(Vec2::ZERO)).ok()?;
        let moved = (self.slide)(mover, motion);
        let (made, is_crushed) = (moved.position - center, moved.crushed);
        let has_strayed = made.length_squared() >= radius * radius;
        if is_crushed | has_strayed {
            self.has_flagged.store(true, Ordering::Relaxed);
        }
        let flags = i32::from(is_crushed) * CRUSHED + i32::from(has_strayed) * STRAYED;
        is_in_range(moved.position).then_some((moved.position, made - moved.push, flags))
    }
}
