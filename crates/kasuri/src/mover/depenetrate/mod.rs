//! Depenetration: the shortest straight push that frees a body without taking it through anything.
//!
//! The search is in the space of pushes, with a [`Frontier`]. Each obstacle forbids the pushes that end
//! inside it, and also those whose path it blocks ([`rules`]). Only obstacles in the way of the best
//! push so far are looked at, so the cost grows with the number near the body.

mod rules;
pub(super) mod thin;

use std::cell::Cell;

use rules::Rules;

use super::placed::Placed;
use super::surroundings::Neighbourhood;
use super::{Obstacle, Touch, faults, settle};
use crate::math::DVec2;
use crate::query::{ConvexParts, Frontier, Separation, any_overlap};
use crate::shape::{Aabb, Point, View};
use crate::tiles::{Limit, Solid};

/// Maximum number of obstacles that are measured at the start.
const MAX_OVERLAPS: usize = 8;
/// The search gives up after this many visits to an obstacle, or passes over those near the body.
const MAX_VISITS: u32 = 100_000;
const MAX_PASSES: u32 = 256;
/// Most searches end within this many passes. A longer one has many almost equal pushes to choose from,
/// so it accepts one that is too long by a growing fraction.
const EXACT_PASSES: u32 = 12;
const FIRST_EXCESS: f64 = 1e-4;
const MAX_EXCESS: f64 = 0.02;
/// The first pass looks this far from the body's centre, as a fraction of the deepest overlap.
const BESIDE_CENTER: f64 = 0.2;
/// The gaps that one search after another keeps to all obstacles, in slacks.
const CLEARANCES: [f64; 3] = [0.0, 2.0, 16.0];

/// An obstacle that the body starts in.
#[derive(Clone, Copy)]
struct Overlap {
    obstacle: Obstacle,
    /// The shortest push out of this obstacle alone, or out of the deepest edge of a concave one.
    separation: Separation,
    has_center: bool,
}

impl Overlap {
    fn push(&self) -> DVec2 {
        self.separation.normal * -self.separation.distance
    }
}

pub(super) struct Depenetration<'a, 'b> {
    body: &'b Placed<'a>,
    around: &'b Neighbourhood<'b>,
    parts: ConvexParts<'a>,
    center: Point,
    overlaps: [Option<Overlap>; MAX_OVERLAPS],
    /// For each overlap, whether the path of its own push is open, once that is known.
    is_open: [Cell<Option<bool>>; MAX_OVERLAPS],
    clearance: Cell<f64>,
    visits: Cell<u32>,
    passes: Cell<u32>,
}

impl<'a, 'b> Depenetration<'a, 'b> {
    /// `None` for a body that is beyond the range of `f32`.
    pub(super) fn new(body: &'b Placed<'a>, around: &'b Neighbourhood<'b>) -> Option<Self> {
        let (view, mut overlaps, mut count) = (body.view(), [None; MAX_OVERLAPS], 0);
        let parts = ConvexParts::of_convex(view)?;
        let (center, mut deepest) = (Point { at: parts.center() }, f64::INFINITY);
        around.visit(body, DVec2::ZERO, |obstacle, solid, limit| {
            let (wall, slack) = (solid.view(), f64::from(body.slack));
            if count < MAX_OVERLAPS && !matches!(solid, Solid::OneWay(_)) && any_overlap(view, wall)
            {
                let separation = deepest_separation(&parts, wall, slack, deepest);
                if separation.distance < -slack || faults::is_in(body, wall) {
                    let separation =
                        Separation { distance: separation.distance.min(0.0), ..separation };
                    let has_center = any_overlap(View::Point(center), wall);
                    overlaps[count] = Some(Overlap { obstacle, separation, has_center });
                    (count, deepest) = (count + 1, separation.distance.min(deepest));
                }
            }
            if count == MAX_OVERLAPS {
                *limit = Limit::NOTHING;
            }
        });
        let (is_open, clearance, visits, passes) = Default::default();
        Some(Self { body, around, center, parts, overlaps, is_open, clearance, visits, passes })
    }

    /// The obstacles that the body is in, up to eight, each with the normal from the body.
    pub(super) fn touches(&self) -> impl Iterator<Item = Touch> {
        self.overlaps.iter().flatten().map(|overlap| Touch {
            obstacle: overlap.obstacle,
            normal: (-overlap.separation.normal).rounded(),
        })
    }

    /// Of those, the one that it is deepest in.
    pub(super) fn pusher(&self) -> Option<Obstacle> {
        self.deepest().map(|overlap| overlap.obstacle)
    }

    fn deepest(&self) -> Option<&Overlap> {
        let distance = |overlap: &Overlap| overlap.separation.distance;
        self.overlaps.iter().flatten().min_by(|p, q| distance(p).total_cmp(&distance(q)))
    }

    /// A push up to this deep in an obstacle is left to rounding, which may still find room there.
    fn tolerance(&self) -> f64 {
        f64::from(self.body.slack) * if self.body.is_thin() { 0.25 } else { 0.5 }
    }

    /// The body after the shortest push of up to `max_push`, or `None` if it is crushed.
    pub(super) fn solve(&self, max_push: f64) -> Option<Placed<'a>> {
        let (slack, mut frontier) = (f64::from(self.body.slack), Frontier::new(self.tolerance()));
        // No push is shorter than that out of the deepest obstacle, and usually that one is allowed.
        if let Some(deepest) = self.deepest() {
            if -deepest.separation.distance > max_push + slack {
                return None;
            }
            frontier.search_only(deepest.push() + deepest.separation.normal * self.margin());
            if let Some(place) =
                self.search(&mut frontier, Rules::All).and_then(|push| self.snap(push))
            {
                return Some(place);
            }
        }
        // A gap that is too narrow by rounding, or the tip of a wedge, holds no `f32` position.
        let mut end_slack = slack;
        for clearance in CLEARANCES {
            self.clearance.set(clearance * end_slack);
            let depth = self.deepest().map_or(0.0, |deepest| -deepest.separation.distance);
            let floor = depth + self.margin();
            frontier.search_within(floor, max_push + slack + self.margin());
            // In a heap, the few obstacles right beside the centre rule out most directions, at little cost.
            let beside = self.center.bounds().grown_roughly((BESIDE_CENTER * floor) as f32);
            self.pass(&mut frontier, beside, |solid, frontier| self.block_center(solid, frontier))?;
            let push = self.search(&mut frontier, Rules::All)?;
            if let Some(place) = self.snap(push) {
                return Some(place);
            }
            end_slack = slack.max(self.body.at(self.body.position + push.rounded()).slack.into());
        }
        None
    }

    /// Advances a frontier until no obstacle forbids its nearest push.
    fn search(&self, frontier: &mut Frontier, rules: Rules) -> Option<DVec2> {
        let (mut passes, mut excess) = (0, FIRST_EXCESS);
        loop {
            if passes >= EXACT_PASSES {
                frontier.relax(excess);
                excess = (2.0 * excess).min(MAX_EXCESS);
            }
            let (push, steps) = (frontier.nearest()?, frontier.steps());
            let (Aabb { min, max }, by) = (
                self.body.reach(4.0 * self.body.slack + self.clearance.get() as f32),
                push.rounded(),
            );
            let swept = Aabb { min: min.min(min + by), max: max.max(max + by) };
            self.pass(frontier, swept, |solid, frontier| self.apply_rules(solid, frontier, rules))?;
            if frontier.steps() == steps {
                return Some(push);
            }
            passes += 1;
        }
    }

    /// Applies a rule to the obstacles near a box. It is `None` once the search has taken too long.
    fn pass(
        &self,
        frontier: &mut Frontier,
        bounds: Aabb,
        apply: impl Fn(&Solid<'_>, &mut Frontier),
    ) -> Option<()> {
        self.around.all.search_in(bounds, |_, solid: &Solid<'_>, limit: &mut Limit| {
            self.visits.set(self.visits.get() + 1);
            apply(solid, frontier);
            if frontier.nearest().is_none() || self.visits.get() > MAX_VISITS {
                *limit = Limit::NOTHING;
            }
        });
        self.passes.set(self.passes.get() + 1);
        (self.visits.get() <= MAX_VISITS && self.passes.get() <= MAX_PASSES).then_some(())
    }

    /// The free `f32` position at the end of a push.
    fn snap(&self, push: DVec2) -> Option<Placed<'a>> {
        // Noise in the last bits would cost a whole step of `f32` where the wall is at zero.
        let grain = f64::from(f32::from_bits(self.body.slack.to_bits() >> 23 << 23)) / 4096.0;
        let [x, y] = [0, 1].map(|axis| {
            let (start, by) = (f64::from(self.body.position.on(axis)), push.on(axis));
            if by.abs() < grain { start } else { ((start + by) / grain).round() * grain }
        });
        let end = self.body.at(DVec2 { x, y }.rounded());
        // Further from the origin, rounding could take a thin body across the margin and the wall.
        if self.body.is_thin() && f64::from(end.slack) > 0.75 * self.margin() {
            return None;
        }
        settle::near(self.body, DVec2 { x, y }, false, self.around).filter(|place| {
            [self.body, &end].iter().all(|from| thin::keeps_its_side(from, place, self.around))
        })
    }
}

/// The separation of a body from the part of a wall that it is deepest in, or nearest to. The distance is
/// at most `margin`, and one above `precise_below` may be approximate.
fn deepest_separation(
    body: &ConvexParts<'_>,
    wall: View<'_>,
    margin: f64,
    precise_below: f64,
) -> Separation {
    let mut deepest = None::<Separation>;
    if let Some(wall) = ConvexParts::of(wall) {
        let region = |_: &_| Some([DVec2::ZERO; 2]);
        wall.for_each_difference(body, &mut deepest, margin, region, |deepest, parts| {
            let mut next = parts.approximate_separation(DVec2::ZERO);
            if next.distance < precise_below {
                next = parts.separation(DVec2::ZERO);
            }
            if next.distance < deepest.map_or(margin, |deepest| deepest.distance) {
                *deepest = Some(next);
            }
        });
    }
    deepest.unwrap_or(Separation { distance: margin, normal: DVec2::X })
}
