//! Which pushes an obstacle forbids.
//!
//! | The body starts | Forbidden pushes |
//! |---|---|
//! | clear of it, or touching it | those that take the body into or through it |
//! | in it, with its centre outside | those that end in it, or take the centre through it |
//! | with its centre in it | those that end in it |
//! | outside a one-way face | those that take the body into or through the face |
//! | in or behind a one-way face | none |
//!
//! A seam blocks nothing. A body that has sunk into a floor tile may be pushed up and sideways, across
//! the corner of the next tile, provided that it could rise first and then slide.

use super::Depenetration;
use crate::math::DVec2;
use crate::mover::{one_way, penetration};
use crate::query::{
    ConvexParts, Difference, Frontier, HalfPlane, OneWay, Separation, any_overlap, penetrates,
};
use crate::shape::ShapeRef;
use crate::tiles::Solid;

/// Which rules a pass applies.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rules {
    /// All that forbid the nearest push.
    All,
    /// Those about the path of the nearest push, which may end in what the body starts in. Seams block.
    Path,
}

/// What must not pass through an obstacle.
#[derive(Clone, Copy, PartialEq)]
enum Blocked {
    Body,
    Center,
}

impl Depenetration<'_, '_> {
    /// How far the body ends from every obstacle. A zero-area body could otherwise slip through a seam.
    pub(super) fn margin(&self) -> f64 {
        self.clearance.get()
            + if self.body.is_zero_area() { 2.0 * f64::from(self.body.epsilon) } else { 0.0 }
    }

    /// How far the body's path stays from every obstacle. For a zero-area body, that is less than it
    /// has backed off by. Any other body may rub along a wall that rounding has put it into.
    fn path_margin(&self) -> f64 {
        self.tolerance() * if self.body.is_zero_area() { 2.5 } else { -2.0 }
    }

    /// How far the centre stays from an obstacle, so that it cannot pass through the joint of two.
    fn center_margin(&self) -> f64 {
        4.0 * self.tolerance()
    }

    /// Moves a frontier on, if this obstacle forbids its nearest push.
    pub(super) fn apply_rules(&self, solid: &Solid<'_>, frontier: &mut Frontier, rules: Rules) {
        let Some(wall) = &ConvexParts::of(solid.view()) else { return };
        if let Solid::OneWay(one_way) = solid {
            return self.apply_one_way(wall, one_way, frontier);
        }
        let center = ShapeRef::Point(self.center);
        let has_center = any_overlap(center, solid.view());
        let starts_in = self.starts_in(wall, solid.view(), has_center);
        if !starts_in && self.body.is_zero_area() && any_overlap(self.body.view(), solid.view()) {
            let must_leave = penetration::is_in(self.body, solid.view());
            self.keep_on_surface(
                wall,
                if must_leave { 2.0 * self.margin() } else { 0.0 },
                frontier,
            );
            if !must_leave {
                return;
            }
        } else if !starts_in {
            self.block(wall, &self.parts, Blocked::Body, frontier, rules);
        } else if !has_center && let Some(center) = &ConvexParts::of(center) {
            self.block(wall, center, Blocked::Center, frontier, rules);
        }
        if starts_in && rules == Rules::Path {
            return;
        } else if starts_in && has_center {
            wall.expel(self.center.at, frontier);
        }
        // A zero-area body must not even touch, and a curved wall is touched within its tolerance.
        let margin =
            self.margin() + if self.body.is_zero_area() { wall.curve_tolerance() } else { 0.0 };
        let region = |frontier: &Frontier| Some([frontier.nearest()?; 2]);
        wall.for_each_difference(&self.parts, frontier, margin, region, |frontier, difference| {
            difference.grown(margin).expand(frontier);
        });
    }

    /// Whether the body is in a wall. One with an area must be deeper than rounding can explain.
    fn starts_in(&self, parts: &ConvexParts<'_>, wall: ShapeRef<'_>, has_center: bool) -> bool {
        if self.body.is_zero_area() {
            return penetrates(self.body.view(), wall);
        }
        let (mut is_in, depth) = (has_center, 2.0 * self.tolerance());
        if !is_in {
            let region = |is_in: &bool| (!is_in).then_some([DVec2::ZERO; 2]);
            parts.for_each_difference(&self.parts, &mut is_in, 0.0, region, |is_in, difference| {
                *is_in |= difference.contains(DVec2::ZERO, depth);
            });
        }
        is_in
    }

    /// Lets a zero-area body that could not back off from a wall, as on a seam, go no deeper into it
    /// than `depth`.
    fn keep_on_surface(&self, wall: &ConvexParts<'_>, depth: f64, frontier: &mut Frontier) {
        let (margin, region) = (self.margin(), |_: &Frontier| Some([DVec2::ZERO; 2]));
        wall.for_each_difference(&self.parts, frontier, margin, region, |frontier, difference| {
            let Separation { distance, normal } = difference.separation(DVec2::ZERO);
            let behind = [HalfPlane { normal, offset: -depth }];
            if distance < margin && frontier.is_in(&behind) {
                frontier.remove(&behind);
            }
        });
    }

    /// Forbids the pushes that take `moving` through a wall, if the nearest push is one of them.
    fn block(
        &self,
        wall: &ConvexParts<'_>,
        moving: &ConvexParts<'_>,
        blocked: Blocked,
        frontier: &mut Frontier,
        rules: Rules,
    ) {
        let margin =
            if blocked == Blocked::Center { self.center_margin() } else { self.path_margin() };
        let region = |frontier: &Frontier| Some([DVec2::ZERO, frontier.nearest()?]);
        wall.for_each_difference(
            moving,
            frontier,
            margin.max(0.0),
            region,
            |frontier, difference| {
                let shadow =
                    self.shadow(difference, || difference.rough_separation(), margin, frontier);
                if let Some(shadow) = shadow.filter(|shadow| frontier.is_in(shadow)) {
                    let seams = (rules == Rules::All).then(|| self.seams(difference, blocked));
                    let planes = with_seams(shadow, seams.into_iter().flatten());
                    if frontier.is_in(&planes) {
                        frontier.remove(&planes);
                    }
                }
            },
        );
    }

    /// Forbids all pushes that take the centre through a convex obstacle.
    pub(super) fn block_center(&self, solid: &Solid<'_>, frontier: &mut Frontier) {
        let center = ShapeRef::Point(self.center);
        if !matches!(solid, Solid::OneWay(_))
            && !any_overlap(center, solid.view())
            && let Some((wall, center)) =
                &ConvexParts::of(solid.view()).zip(ConvexParts::of(center))
            && wall.is_convex()
            && let Some(towards) =
                DVec2::between(self.center.at, solid.view().bounds().center()).unit()
        {
            let difference = wall.difference(center);
            let (start, margin) = (difference.rough_separation(), self.center_margin());
            if let Some(shadow) = difference.shadow(towards, start, margin, self.tolerance()) {
                frontier.remove(&with_seams(shadow, self.seams(&difference, Blocked::Center)));
            }
        }
    }

    /// The shadow of a part, if the line of the frontier's nearest push goes through that part.
    fn shadow(
        &self,
        difference: &Difference<'_>,
        start: impl Fn() -> Separation,
        margin: f64,
        frontier: &Frontier,
    ) -> Option<[HalfPlane; 4]> {
        let direction = frontier.nearest()?.unit()?;
        let is_crossed = difference.is_crossed_by(direction, self.tolerance() - margin);
        is_crossed.then(|| difference.shadow(direction, start(), margin, self.tolerance()))?
    }

    /// For each surface that the body has sunk into and that a part continues, the pushes that end
    /// below that surface. The others are open to a body that rises out of it first.
    fn seams(
        &self,
        difference: &Difference<'_>,
        blocked: Blocked,
    ) -> impl Iterator<Item = HalfPlane> {
        let mut last = DVec2::ZERO;
        let overlaps = self.overlaps.iter().flatten().zip(&self.is_open);
        overlaps.filter_map(move |(overlap, is_open)| {
            let (normal, depth) = (overlap.separation.normal, -overlap.separation.distance);
            // Surfaces are compared by how far the whole body has to rise.
            let lead = match blocked {
                Blocked::Body => 0.0,
                Blocked::Center if overlap.has_center => {
                    self.parts.support(self.center.at, -normal).dot(-normal)
                }
                Blocked::Center => return None,
            };
            let is_flush = (difference.support_distance(normal) + lead - depth).abs()
                <= 4.0 * self.tolerance();
            if !is_flush || normal == last {
                return None;
            } else if is_open.get().is_none() {
                is_open.set(Some(self.is_path_open(overlap.push())));
            }
            (is_open.get()?).then(|| {
                last = normal;
                HalfPlane { normal, offset: depth }
            })
        })
    }

    #[cold]
    fn is_path_open(&self, push: DVec2) -> bool {
        let mut frontier = Frontier::new(self.tolerance());
        frontier.search_only(push);
        self.search(&mut frontier, Rules::Path).is_some()
    }

    fn apply_one_way(&self, parts: &ConvexParts<'_>, wall: &OneWay<'_>, frontier: &mut Frontier) {
        let region = |frontier: &Frontier| Some([DVec2::ZERO, frontier.nearest()?]);
        parts.for_each_difference(
            &self.parts,
            frontier,
            self.margin(),
            region,
            |frontier, difference| {
                let measured = (difference.separation(DVec2::ZERO), self.tolerance());
                let Some(start) = one_way::blocks_push_from(self.body, wall, measured, self.around)
                else {
                    return;
                };
                let shadow = self.shadow(difference, || start, self.path_margin(), frontier);
                if let Some(planes) = shadow.filter(|planes| frontier.is_in(planes)) {
                    frontier.remove(&planes);
                }
                difference.grown(self.margin()).expand(frontier);
            },
        );
    }
}

/// A shadow, cut down by up to two seams: those of a floor and a wall.
fn with_seams(shadow: [HalfPlane; 4], seams: impl Iterator<Item = HalfPlane>) -> [HalfPlane; 6] {
    let mut planes = shadow.into_iter().chain(seams).fuse();
    std::array::from_fn(|_| planes.next().unwrap_or(shadow[0]))
}
