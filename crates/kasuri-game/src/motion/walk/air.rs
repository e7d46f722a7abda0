//! The controller in the air: walls, steep slopes, ceilings and landing.

use kasuri::{Handle, Touch, Vec2};

use super::Walk;

/// Maximum number of times that one flight changes its motion.
const MAX_TURNS: u32 = 6;
/// A wall is vertical if the cosine between its normal and the up direction is below this.
const VERTICAL_COSINE: f32 = 1e-3;
/// Beside a ceiling's corner, the way up must be free for this fraction of the body's size.
const CLEARANCE_FRACTION: f32 = 0.5;

impl<P: Fn(Handle) -> bool + Copy> Walk<'_, P> {
    /// Makes the rest of the move in the air. If the body lands, it returns the normal into the floor.
    pub(super) fn fly(&mut self) -> Option<Vec2> {
        let frame = self.frame;
        let mut may_correct = self.rise > 0.0 && frame.corner_correction > 0.0;
        let mut run = if self.is_blocked { 0.0 } else { self.run };
        for _ in 0..MAX_TURNS {
            let rest = 1.0 - self.time;
            let lands = |walk: &Self, it: &Touch, at: Vec2| {
                frame.is_floor(it.normal) || walk.rise <= 0.0 && walk.is_ledge(it, at, 1.0)
            };
            let passes = |walk: &Self, it: &Touch, at: Vec2| match it.normal.dot(frame.up) {
                // Running into a steep slope would push the body up it.
                cosine if cosine < -VERTICAL_COSINE => {
                    it.normal.dot(frame.right) * run <= 0.0 && !lands(walk, it, at)
                }
                cosine => cosine <= VERTICAL_COSINE || !may_correct,
            };
            let stop =
                self.advance((frame.right * run + frame.up * self.rise) * rest, rest, &passes);
            self.mark();
            let Some(touch) = stop else { break };
            if lands(self, &touch, self.mover.position()) {
                self.movement.add(touch);
                return Some(touch.normal);
            } else if touch.normal.dot(frame.up) > 0.0 {
                // A run towards the ceiling would take the body back under it.
                let is_against_run = self.pass_corner() * run < 0.0;
                may_correct = false;
                if is_against_run {
                    let mut side = touch;
                    side.normal = frame.right * run.signum();
                    self.record(side);
                    run = 0.0;
                }
            } else {
                self.record(touch);
                (self.is_blocked, run) = (true, 0.0);
            }
        }
        // A level motion cannot find a floor, and neither can a fall that ends in a wedge.
        if self.rise == 0.0 || self.rise < 0.0 && self.movement.is_on_wall() {
            self.movement.floor = self.find_floor(0.0);
        }
        None
    }

    /// Steps aside from under the corner of a ceiling, to the nearer side that is within the limit. Returns the step.
    fn pass_corner(&mut self) -> f32 {
        let (frame, from, distance) = (self.frame, self.mover.position(), self.distance());
        let (lift, mut best) = (frame.up * (CLEARANCE_FRACTION * self.size), None::<(f32, Vec2)>);
        for sign in [self.run.signum(), -self.run.signum()] {
            self.stop(frame.right * (sign * (frame.corner_correction + self.slack)));
            if self.stop(lift).touches().is_empty() {
                // Coming back from the side ends flush against the corner.
                self.stop(frame.right * (distance - self.distance()));
                let offset = (self.distance() - distance).abs();
                if self.stop(-lift).touches().is_empty() && best.is_none_or(|best| offset < best.0)
                {
                    best = Some((offset, self.mover.position()));
                }
            }
            self.go_back_to(from);
        }
        self.go_back_to(best.map_or(from, |best| best.1));
        self.distance() - distance
    }
}
