//! The motion of a pool's bullets: semi-implicit Euler, with SIMD.
//!
//! **Invariant:** a bullet's result depends neither on the SIMD level nor on the other bullets. The arithmetic is
//! plain IEEE `f32` with no fused or approximate operations, and a step that is skipped would change nothing but the
//! sign of a zero, which the last step removes.

use std::f32::consts::PI;

use fearless_simd::prelude::*;

use super::columns::*;
use crate::error::MAX_COORDINATE;
use crate::math::{Vec2, cos_sin};
use crate::util::simd;
use crate::util::simd::dispatch_wide;

/// A bullet whose squared speed is below this has stopped, since its velocity has no precise direction.
pub(super) const MIN_SQUARED_SPEED: f32 = 1e-30;

impl PoolColumns {
    pub(super) fn advance(&mut self, time: f32, homing_targets: &[Vec2]) {
        self.numbers.swap(POSITION, PREVIOUS);
        self.numbers.swap(POSITION + 1, PREVIOUS + 1);
        dispatch_wide!(simd::level(), simd => self.integrate(simd, time, homing_targets));
        // A flag in a register lets the compiler vectorize the loop.
        let (elapsed, mut expired) = (time.max(0.0), 0_u32);
        for lifetime in &mut self.numbers[LIFETIME] {
            *lifetime = (*lifetime - elapsed).max(0.0);
            expired |= u32::from(*lifetime == 0.0);
        }
        self.may_have_expired |= expired != 0;
        if std::mem::take(&mut self.may_wake) {
            let Ok([reaches, radii]) = self.numbers.get_disjoint_mut([REACH, RADIUS]) else {
                return;
            };
            for ((frames, reach), &radius) in
                self.harmless_frames.iter_mut().zip(reaches).zip(&*radii)
            {
                *frames -= u32::from(is_waking(*frames));
                *reach = if *frames == 0 { radius } else { f32::NAN };
                self.may_wake |= is_waking(*frames);
            }
        }
    }

    #[inline(always)]
    fn integrate<S: Simd>(&mut self, simd: S, time: f32, homing_targets: &[Vec2]) {
        let (len, steers) = (self.numbers[POSITION].len(), self.present >> ACCELERATION != 0);
        let homing_targets = if self.has(HOMING_RATE) { homing_targets } else { &[] };
        let mut lanes =
            Lanes { simd, columns: self.numbers.each_mut().map(|column| &mut column[..]), at: 0 };
        for at in (0..len).step_by(S::f32s::LEN) {
            lanes.at = at;
            let ([x, y], mut velocity) = (lanes.pair(PREVIOUS), lanes.pair(VELOCITY));
            if steers {
                velocity = lanes.steered([x, y], velocity, time, homing_targets);
                lanes.set_pair(VELOCITY, velocity);
            }
            lanes.set_pair(POSITION, [x + velocity[0] * time, y + velocity[1] * time]);
        }
    }
}

/// The rows from `at` on, one in each SIMD lane.
struct Lanes<'a, S> {
    simd: S,
    columns: [&'a mut [f32]; COLUMNS],
    at: usize,
}

impl<S: Simd> Lanes<'_, S> {
    #[inline(always)]
    fn get(&self, column: usize) -> S::f32s {
        match self.columns[column].get(self.at..self.at + S::f32s::LEN) {
            Some(numbers) => S::f32s::from_slice(self.simd, numbers),
            None => S::f32s::splat(self.simd, DEFAULTS[column]),
        }
    }

    #[inline(always)]
    fn pair(&self, column: usize) -> [S::f32s; 2] {
        [self.get(column), self.get(column + 1)]
    }

    #[inline(always)]
    fn set_pair(&mut self, column: usize, [x, y]: [S::f32s; 2]) {
        x.store_slice(&mut self.columns[column][self.at..self.at + S::f32s::LEN]);
        y.store_slice(&mut self.columns[column + 1][self.at..self.at + S::f32s::LEN]);
    }

    /// The velocity after gravity, turning, homing, acceleration and the speed limits, in that order.
    #[inline(always)]
    fn steered(
        &mut self,
        position: [S::f32s; 2],
        velocity: [S::f32s; 2],
        time: f32,
        targets: &[Vec2],
    ) -> [S::f32s; 2] {
        let ([gravity_x, gravity_y], [min, max]) = (self.pair(GRAVITY), self.pair(SPEED_LIMITS));
        let (acceleration, turn_rate, homing_rate) =
            (self.get(ACCELERATION), self.get(TURN_RATE), self.get(HOMING_RATE));
        let steering = gravity_x.abs()
            + gravity_y.abs()
            + acceleration.abs()
            + turn_rate.abs()
            + homing_rate
            + min;
        let is_steered = steering.simd_gt(0.0) | max.simd_lt(MAX_COORDINATE);

        let mut heading = [velocity[0] + gravity_x * time, velocity[1] + gravity_y * time];
        let square = dot::<S>(heading, heading);
        let is_still = square.simd_lt(MIN_SQUARED_SPEED);
        let speed = is_still.select(S::f32s::splat(self.simd, 0.0), square.sqrt());
        if (is_still & is_steered).any_true() {
            heading = select::<S>(is_still, self.pair(DIRECTION), heading);
        }
        if !self.columns[TURN_RATE].is_empty() {
            heading = rotated::<S>(heading, cos_sin::<S>(turn_rate * time));
        }
        if !targets.is_empty() {
            heading = self.homed(position, heading, (homing_rate * time.abs()).min(PI), targets);
        }
        // The last limit keeps the velocity within the range that a pool accepts.
        let speed = (speed + acceleration * time).max(min).min(max).min(0.5 * MAX_COORDINATE);
        let length = dot::<S>(heading, heading).sqrt();
        // A bullet that is only nearly still may be so after the rounding below.
        let stops = is_steered & (speed * speed).simd_lt(4.0 * MIN_SQUARED_SPEED);
        if stops.any_true() {
            let direction = [heading[0] / length + 0.0, heading[1] / length + 0.0];
            self.set_pair(DIRECTION, select::<S>(stops, direction, self.pair(DIRECTION)));
        }
        let scale = speed / length;
        select::<S>(is_steered, [heading[0] * scale + 0.0, heading[1] * scale + 0.0], velocity)
    }

    /// A heading that has turned towards the nearest target by up to an angle.
    #[inline(always)]
    fn homed(
        &self,
        [x, y]: [S::f32s; 2],
        heading: [S::f32s; 2],
        angle: S::f32s,
        targets: &[Vec2],
    ) -> [S::f32s; 2] {
        let (mut aim, mut nearest) = (heading, S::f32s::splat(self.simd, f32::MAX));
        for target in targets {
            let offset = [-(x - target.x), -(y - target.y)];
            let square = dot::<S>(offset, offset);
            let is_nearer = square.simd_lt(nearest) & square.simd_gt(MIN_SQUARED_SPEED.sqrt());
            (aim, nearest) =
                (select::<S>(is_nearer, offset, aim), is_nearer.select(square, nearest));
        }
        let ([cos, sin], aside) = (cos_sin::<S>(angle), heading[0] * aim[1] - heading[1] * aim[0]);
        let is_in_reach = (aside.abs() * cos).simd_le(dot::<S>(heading, aim) * sin.abs());
        let turned = rotated::<S>(heading, [cos, aside.simd_lt(0.0).select(-sin, sin)]);
        select::<S>(angle.simd_gt(0.0), select::<S>(is_in_reach, aim, turned), heading)
    }
}

#[inline(always)]
fn dot<S: Simd>(a: [S::f32s; 2], b: [S::f32s; 2]) -> S::f32s {
    a[0] * b[0] + a[1] * b[1]
}

#[inline(always)]
fn select<S: Simd>(mask: S::mask32s, chosen: [S::f32s; 2], other: [S::f32s; 2]) -> [S::f32s; 2] {
    [mask.select(chosen[0], other[0]), mask.select(chosen[1], other[1])]
}

#[inline(always)]
fn rotated<S: Simd>([x, y]: [S::f32s; 2], [cos, sin]: [S::f32s; 2]) -> [S::f32s; 2] {
    [x * cos - y * sin, x * sin + y * cos]
}
