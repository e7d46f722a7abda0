//! Depenetration: the shortest straight push that frees a body without taking it through anything.
//!
//! The search is in the space of pushes, with a [`Frontier`]. Each obstacle forbids the pushes that end
//! inside it, and also those whose path it blocks ([`rules`]). Only obstacles that may block the best
//! push so far are looked at, so the cost grows with the number near the body.
//!
//! Pushing out of one obstacle after another is the usual method. It can end on the far side of a wall,
//! and its result depends on the order of the obstacles.
//!
//! **Postcondition:** the body penetrates nothing and has passed through nothing, or else it has not moved.

mod rules;
pub(super) mod zero_area;

use std::cell::Cell;

use rules::Rules;

use super::body::PlacedBody;
use super::nearby::NearbyObstacles;
use super::tolerances::CLEARANCES;
use super::{Obstacle, Touch, penetration, snap};
use crate::math::{DVec2, Vec2};
use crate::query::{ConvexParts, Frontier, Separation, any_overlap};
use crate::shape::{Aabb, Point, ShapeRef};
use crate::tiles::{SearchLimit, Solid};

/// Maximum number of obstacles that are measured at the start.
const MAX_OVERLAPS: usize = 8;
/// The search gives up after this number of visits to an obstacle, or passes over those near the body.
const MAX_VISITS: u32 = 100_000;
const MAX_PASSES: u32 = 256;
/// Most searches end within this number of passes. A longer one has many almost equal pushes to choose from,
/// so it accepts one that is too long by a growing fraction. The second number is for a body in a heap, which
/// overlaps [`HEAP_OVERLAPS`] obstacles or more.
const EXACT_PASSES: [u32; 2] = [32, 12];
const HEAP_OVERLAPS: usize = 4;
const FIRST_EXCESS: f64 = 1e-4;
const MAX_EXCESS: f64 = 0.02;
/// The first pass looks this far from the body's centre, as a fraction of the deepest overlap.
const BESIDE_CENTER: f64 = 0.2;

/// An obstacle that the body starts in.
#[derive(Clone, Copy)]
struct Overlap {
    obstacle: Obstacle,
    /// The shortest push out of this obstacle alone, or out of the deepest edge of a concave one.
    separation: Separation,
    has_center: bool,
    bounds: Aabb,
}

impl Overlap {
    fn push(&self) -> DVec2 {
        self.separation.normal * -self.separation.distance
    }
}

pub(super) struct Depenetration<'a, 'b> {
    body: &'b PlacedBody<'a>,
    around: &'b NearbyObstacles<'b>,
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
    pub(super) fn new(body: &'b PlacedBody<'a>, around: &'b NearbyObstacles<'b>) -> Option<Self> {
        let (view, mut overlaps, mut count) = (body.view(), [None; MAX_OVERLAPS], 0);
        let parts = ConvexParts::of_convex(view)?;
        let (center, mut deepest) = (Point { at: parts.center() }, f64::INFINITY);
        around.visit(body, DVec2::ZERO, |obstacle, solid, limit| {
            let (wall, epsilon) = (solid.view(), f64::from(body.epsilon));
            let has_center = any_overlap(ShapeRef::Point(center), wall);
            if count < MAX_OVERLAPS
                && !matches!(solid, Solid::OneWay(_))
                && (has_center || any_overlap(view, wall))
            {
                let separation = deepest_separation(&parts, wall, epsilon, deepest);
                if separation.distance < -epsilon || penetration::is_in(body, wall) {
                    let separation =
                        Separation { distance: separation.distance.min(0.0), ..separation };
                    overlaps[count] =
                        Some(Overlap { obstacle, separation, has_center, bounds: wall.bounds() });
                    (count, deepest) = (count + 1, separation.distance.min(deepest));
                }
            }
            if count == MAX_OVERLAPS {
                *limit = SearchLimit::NOTHING;
            }
        });
        let (is_open, clearance, visits, passes) = Default::default();
        Some(Self { body, around, center, parts, overlaps, is_open, clearance, visits, passes })
    }

    /// The obstacles that the body is in, up to eight, each with the normal from the body.
    pub(super) fn touches(&self) -> impl Iterator<Item = Touch> {
        self.overlaps.iter().flatten().map(|&Overlap { obstacle, separation, bounds, .. }| {
            let normal = -separation.normal;
            let point =
                self.parts.support(Vec2::ZERO, normal).rounded().max(bounds.min).min(bounds.max);
            Touch { obstacle, normal: normal.rounded(), point, time: 0.0 }
        })
    }

    /// The obstacle that the body is deepest in, among those.
    pub(super) fn pusher(&self) -> Option<Obstacle> {
        self.deepest().map(|overlap| overlap.obstacle)
    }

    fn deepest(&self) -> Option<&Overlap> {
        let distance = |overlap: &Overlap| overlap.separation.distance;
        self.overlaps.iter().flatten().min_by(|p, q| distance(p).total_cmp(&distance(q)))
    }

    /// A push up to this deep in an obstacle is left to rounding, which may still find room there.
    fn tolerance(&self) -> f64 {
        f64::from(self.body.epsilon) * if self.body.is_zero_area() { 0.25 } else { 0.5 }
    }

    /// The body after the shortest push of up to `max_push`. A long search accepts a push that is up to
    /// 2% longer. Returns `None` if the body is crushed, or if the search gives up.
    pub(super) fn solve(&self, max_push: f64) -> Option<PlacedBody<'a>> {
        let (epsilon, mut frontier) =
            (f64::from(self.body.epsilon), Frontier::new(self.tolerance()));
        // No push is shorter than that out of the deepest obstacle, and usually that one is allowed.
        if let Some(deepest) = self.deepest() {
            if -deepest.separation.distance > max_push + epsilon {
                return None;
            }
            frontier.search_only(deepest.push() + deepest.separation.normal * self.margin());
            if let Some(candidate) =
                self.search(&mut frontier, Rules::All).and_then(|push| self.snap(push))
            {
                return Some(candidate);
            }
        }
        // A gap that is too narrow by rounding, or the tip of a wedge, holds no `f32` position.
        let mut end_slack = epsilon;
        for clearance in CLEARANCES {
            self.clearance.set(clearance * end_slack);
            let depth = self.deepest().map_or(0.0, |deepest| -deepest.separation.distance);
            let floor = depth + self.margin();
            frontier.search_within(floor, max_push + epsilon + self.margin());
            // In a heap, the few obstacles right beside the centre rule out most directions, at little cost.
            let beside = self.center.bounds().grown_inexact((BESIDE_CENTER * floor) as f32);
            self.pass(&mut frontier, beside, |solid, frontier| self.block_center(solid, frontier))?;
            let push = self.search(&mut frontier, Rules::All)?;
            if let Some(candidate) = self.snap(push) {
                return Some(candidate);
            }
            end_slack =
                epsilon.max(self.body.at(self.body.position + push.rounded()).epsilon.into());
        }
        None
    }

    /// Advances a frontier until no obstacle forbids its nearest push.
    fn search(&self, frontier: &mut Frontier, rules: Rules) -> Option<DVec2> {
        let (mut passes, mut excess) = (0, FIRST_EXCESS);
        let is_in_heap = self.overlaps[HEAP_OVERLAPS - 1].is_some();
        loop {
            if passes >= EXACT_PASSES[usize::from(is_in_heap)] {
                frontier.relax(excess);
                excess = (2.0 * excess).min(MAX_EXCESS);
            }
            let (push, steps) = (frontier.nearest()?, frontier.steps());
            let margin = 4.0 * self.body.epsilon + self.clearance.get() as f32;
            let swept = self.body.reach(margin).swept(push.rounded());
            self.pass(frontier, swept, |solid, frontier| self.apply_rules(solid, frontier, rules))?;
            if frontier.steps() == steps {
                return Some(push);
            }
            passes += 1;
        }
    }

    /// Applies a rule to the obstacles near a box. Returns `None` once the search has taken too long.
    fn pass(
        &self,
        frontier: &mut Frontier,
        bounds: Aabb,
        apply: impl Fn(&Solid<'_>, &mut Frontier),
    ) -> Option<()> {
        self.around.all.search_in(bounds, |_, solid, limit| {
            self.visits.set(self.visits.get() + 1);
            apply(solid, frontier);
            if frontier.nearest().is_none() || self.visits.get() > MAX_VISITS {
                *limit = SearchLimit::NOTHING;
            }
        });
        self.passes.set(self.passes.get() + 1);
        (self.visits.get() <= MAX_VISITS && self.passes.get() <= MAX_PASSES).then_some(())
    }

    /// The free `f32` position at the end of a push.
    fn snap(&self, push: DVec2) -> Option<PlacedBody<'a>> {
        // Noise in the last bits would cost a whole ULP where the wall is at zero.
        let grain = self.body.grain() / 4096.0;
        let [x, y] = [0, 1].map(|axis| {
            let (start, by) = (f64::from(self.body.position.on(axis)), push.on(axis));
            if by.abs() < grain { start } else { ((start + by) / grain).round() * grain }
        });
        let end = self.body.at(DVec2 { x, y }.rounded());
        // Further from the origin, rounding could take a zero-area body across the margin and the wall.
        if self.body.is_zero_area() && f64::from(end.epsilon) > 0.75 * self.margin() {
            return None;
        }
        snap::near(self.body, DVec2 { x, y }, false, self.around).filter(|candidate| {
            [self.body, &end]
                .iter()
                .all(|from| zero_area::keeps_its_side(from, candidate, self.around))
        })
    }
}

/// The separation of a body from the part of a wall that it is deepest in, or nearest to. The distance is
/// at most `margin`, and one that is not clearly below `precise_below` may be approximate.
fn deepest_separation(
    body: &ConvexParts<'_>,
    wall: ShapeRef<'_>,
    margin: f64,
    precise_below: f64,
) -> Separation {
    let mut deepest = None::<Separation>;
    if let Some(wall) = ConvexParts::of(wall) {
        let region = |_: &_| Some([DVec2::ZERO; 2]);
        wall.for_each_difference(body, &mut deepest, margin, region, |deepest, difference| {
            let mut next = difference.approximate_separation(DVec2::ZERO);
            let is_deeper = next.distance + difference.max_error(next) < precise_below;
            next = match is_deeper {
                true => difference.separation(DVec2::ZERO),
                false => Separation { distance: next.distance.max(precise_below), ..next },
            };
            if next.distance < deepest.map_or(margin, |deepest| deepest.distance) {
                *deepest = Some(next);
            }
        });
    }
    deepest.unwrap_or(Separation { distance: margin, normal: DVec2::X })
}
