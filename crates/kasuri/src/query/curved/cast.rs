//! When moving pieces first touch.
//!
//! The gap of two convex pieces is a convex function of time. So a step that would just close it at
//! its present rate never goes too far, at any speed.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::figure::Figure;
use super::is_second;
use super::pair::Pair;
use super::widest::Way;
use crate::math::DVec2;

/// A graze halves the way to it with each step. This many leave nothing of it.
const MOST_STEPS: usize = 100;
/// A gap below this share of the tolerance is closed.
const CLOSED: f64 = 1e-5;
/// The last bit of a gap is closed too, if it shrinks by more than this share of the motion.
const LEAST_STEEPNESS: f64 = 1e-3;

/// A first touch.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(super) time: f64,
    pub(super) normal: DVec2,
    /// On the first shape, where it stands still.
    pub(super) point: DVec2,
}

/// The second shape starts at `start` from its place, and moves by `motion`.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub(super) start: DVec2,
    pub(super) motion: DVec2,
}

impl Course {
    fn at(&self, time: f64) -> DVec2 {
        self.start + self.motion * time
    }

    /// The first touch of two figures that start apart.
    pub(super) fn of_figures(&self, a: &Figure<'_>, b: &Figure<'_>) -> Option<Arrival> {
        let (travel, back) = (self.motion.length(), -self.motion.unit()?);
        let (mut first, latest) = (None, Cell::new(1.0));
        let reversed = Self { start: -self.start, motion: -self.motion };
        a.search(
            b,
            |offsets, reach| {
                let (near, far) = offsets.shifted(self.start).passage(back, reach)?;
                (far >= 0.0 && near <= latest.get() * travel).then_some(near)
            },
            |a, b| {
                let room = travel + self.start.taxicab();
                let arrival = if is_second(a, b) {
                    reversed.of_pair(&Pair::new(b, a, room), latest.get()).map(|back| Arrival {
                        normal: -back.normal,
                        point: back.point + self.at(back.time),
                        ..back
                    })
                } else {
                    self.of_pair(&Pair::new(a, b, room), latest.get())
                };
                if let Some(arrival) =
                    arrival.filter(|next| first.is_none() || next.time < latest.get())
                {
                    first = Some(arrival);
                    latest.set(arrival.time);
                }
                ControlFlow::Continue(())
            },
        );
        first
    }

    /// When the pair truly touches, or else when it comes within its tolerance. An arrival after
    /// `latest` may be left out.
    pub(super) fn of_pair(&self, pair: &Pair, latest: f64) -> Option<Arrival> {
        let tolerance = pair.tolerance();
        // Stopping just short keeps the normal clear where corner meets corner.
        let closed = CLOSED * tolerance + 0.25 * pair.rounding();
        let start = (0.0, pair.way(self.start));
        let near = self.advance(pair, start, (tolerance - closed, tolerance), latest)?;
        let touch = self.advance(pair, near, (closed, 2.0 * closed), 1.0);
        let (mut time, Way { gap, normal }) = touch.unwrap_or(near);
        let closing = -self.motion.dot(normal);
        if touch.is_some() && closing > LEAST_STEEPNESS * self.motion.taxicab() {
            time = (time + gap.max(0.0) / closing).min(1.0);
        }
        Some(Arrival { time, normal, point: pair.point(normal, self.at(time)) })
    }

    /// Steps towards a gap of `aim`, until it is no more than `enough`.
    fn advance(
        &self,
        pair: &Pair,
        (mut time, mut way): (f64, Way),
        (aim, enough): (f64, f64),
        latest: f64,
    ) -> Option<(f64, Way)> {
        for _ in 0..MOST_STEPS {
            if way.gap <= enough {
                break;
            }
            let closing = -self.motion.dot(way.normal);
            if closing <= 0.0 || way.gap - closing * (latest - time) > enough {
                return None;
            }
            time = (time + (way.gap - aim) / closing).min(latest);
            way = pair.way(self.at(time));
        }
        Some((time, way))
    }
}
