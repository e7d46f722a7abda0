//! The sweep: the time of impact of a moving body, and the faces that block it.
//!
//! A shape cast reports the first *touch*, so a body that rests on a floor could never move. Most
//! controllers avoid that with a skin, which leaves a gap. This sweep asks instead when the body would
//! start to *penetrate*. A body that slides along a floor penetrates nothing at a seam, so there are no
//! ghost collisions.
//!
//! Axis-aligned bodies against boxes have a [closed form](aabb). All other pairs use conservative
//! advancement.

pub(super) mod aabb;
mod face;

pub(super) use face::ContactFace;

use super::Obstacle;
use super::body::PlacedBody;
use super::obstacles::NearbyObstacles;
use super::tolerances::{CURVE_STEP, GLANCING_COSINE, PARALLEL_COSINE, SIMULTANEOUS};
use crate::broad_phase::VisitOrder;
use crate::math::DVec2;
use crate::math::float::fast_min;
use crate::query::BodyWallPair;
use crate::shape::ShapeRef;
use crate::tiles::{OneWay, Solid};

const MAX_FACES: usize = 6;

/// The faces that block a motion first.
pub(super) struct ContactFaces {
    /// The time of impact, as a fraction of the motion. It is infinite if there are no faces.
    pub(super) time: f64,
    count: usize,
    all: [(ContactFace, Obstacle); MAX_FACES],
}

/// One straight part of a move: a motion, and the fraction of it to make.
#[derive(Clone, Copy)]
pub(super) struct Substep {
    pub(super) motion: DVec2,
    pub(super) fraction: f64,
    /// Glancing hits of up to this depth are ignored, and left to the snap at the substep's end.
    pub(super) graze_depth: f64,
}

impl Substep {
    #[inline(always)]
    pub(super) fn new(motion: DVec2, fraction: f64) -> Self {
        Self { motion, fraction, graze_depth: 0.0 }
    }
}

impl ContactFaces {
    const UNUSED: (ContactFace, Obstacle) = (
        ContactFace {
            normal: DVec2::ZERO,
            slide_distances: [0.0; 2],
            clear_distances: [0.0; 2],
            is_corner: false,
        },
        Obstacle::UNUSED,
    );
    pub(super) const NONE: Self =
        Self { time: f64::INFINITY, count: 0, all: [Self::UNUSED; MAX_FACES] };

    #[inline(always)]
    pub(super) fn list(&self) -> &[(ContactFace, Obstacle)] {
        &self.all[..self.count.min(MAX_FACES)]
    }

    /// Adds a face. If the list is full, it replaces one with a repeated normal and a shorter range.
    #[inline(always)]
    pub(super) fn add(&mut self, face: ContactFace, obstacle: Obstacle) {
        if self.count < MAX_FACES {
            self.all[self.count] = (face, obstacle);
            self.count += 1;
        } else {
            self.replace(face, obstacle);
        }
    }

    #[cold]
    fn replace(&mut self, face: ContactFace, obstacle: Obstacle) {
        let all = self.all;
        let is_outdone = |&index: &usize| {
            let (own, others) =
                (all[index].0, all.iter().enumerate().filter(|other| other.0 != index));
            let rivals = others
                .map(|(_, other)| other.0)
                .chain([face])
                .filter(|other| other.normal == own.normal);
            (0..2).all(|side_index| {
                rivals.clone().any(|other| {
                    other.slide_distances[side_index] >= own.slide_distances[side_index]
                })
            })
        };
        if let Some(index) = (0..MAX_FACES).find(is_outdone) {
            self.all[index] = (face, obstacle);
        }
    }

    #[cold]
    fn drop_tilted_from(&mut self, face: &ContactFace) {
        let (all, count) = (self.all, std::mem::take(&mut self.count));
        for &(other, obstacle) in all[..count].iter().filter(|met| !met.0.is_tilted_from(face)) {
            self.add(other, obstacle);
        }
    }

    /// Finds the faces that block a substep. Returns whether there are any.
    ///
    /// A nearest-first search finds the time of impact, which does not depend on the order of visits.
    /// That order does decide among faces that are hit at the same time, so a tie with an obstacle from
    /// a BVH is collected again.
    #[inline]
    pub(super) fn find(
        &mut self,
        body: &PlacedBody<'_>,
        substep: Substep,
        around: &NearbyObstacles<'_>,
    ) -> bool {
        let tie_window = SIMULTANEOUS * f64::from(body.epsilon) / substep.motion.l1_norm();
        let times = self.collect(body, substep, around, tie_window, None);
        let cutoff = self.time + tie_window;
        if self.count > 0 && times.first_in_bvh.max(times.second) <= cutoff {
            self.collect_tie(body, substep, around, tie_window, cutoff);
        }
        self.count > 0
    }

    #[inline(never)]
    fn collect_tie(
        &mut self,
        body: &PlacedBody<'_>,
        substep: Substep,
        around: &NearbyObstacles<'_>,
        tie_window: f64,
        cutoff: f64,
    ) {
        self.collect(body, substep, around, tie_window, Some(cutoff));
    }

    /// Collects the first faces. With a `cutoff` time, it visits the obstacles in the order of their ids.
    #[inline(always)]
    fn collect(
        &mut self,
        body: &PlacedBody<'_>,
        substep: Substep,
        around: &NearbyObstacles<'_>,
        tie_window: f64,
        cutoff: Option<f64>,
    ) -> ImpactTimes {
        (self.time, self.count) = (f64::INFINITY, 0);
        let (speed, mut times) = (substep.motion.l1_norm(), ImpactTimes::NONE);
        let order = if cutoff.is_some() { VisitOrder::ById } else { VisitOrder::Any };
        let cutoff = cutoff.unwrap_or(f64::INFINITY);
        // The margin covers the rounding of the motion to `f32`.
        let searched = fast_min(cutoff * (1.0 + 4.0 * f64::from(f32::EPSILON)), substep.fraction);
        around.visit_in(
            order,
            body,
            substep.motion * searched,
            #[inline(always)]
            |obstacle, solid, limit| {
                // An iterative sweep may give up just before `latest`, so that must not depend on the order.
                let latest = match obstacle.is_in_bvh() {
                    true => substep.fraction,
                    false => fast_min(self.time + tie_window, substep.fraction),
                };
                entry(
                    body,
                    solid,
                    substep.motion,
                    latest,
                    #[inline(always)]
                    |time, face| {
                        let closing = face.normal.dot(substep.motion);
                        if (closing * substep.fraction <= substep.graze_depth
                            && closing <= GLANCING_COSINE * speed)
                            || time > fast_min(self.time + tie_window, cutoff)
                        {
                            return;
                        }
                        times.add(time, obstacle);
                        if self.time > time + tie_window {
                            self.count = 0;
                        } else if self.list().iter().any(|(met, _)| met.is_tilted_from(&face)) {
                            // Just past a seam, a round body must respond only to what it hits first.
                            if time > self.time {
                                return;
                            } else if time < self.time {
                                self.drop_tilted_from(&face);
                            }
                        }
                        self.time = fast_min(time, self.time);
                        self.add(face, obstacle);
                        limit.time = ((self.time + tie_window) / searched).min(limit.time);
                    },
                );
            },
        );
        times
    }
}

/// The earliest times of impact in a search, which show whether its order could have mattered.
struct ImpactTimes {
    first: (f64, Obstacle),
    /// The earliest of those that differ from the first in their time or their obstacle.
    second: f64,
    first_in_bvh: f64,
}

impl ImpactTimes {
    const NONE: Self = Self {
        first: (f64::INFINITY, Obstacle::UNUSED),
        second: f64::INFINITY,
        first_in_bvh: f64::INFINITY,
    };

    #[inline(always)]
    fn add(&mut self, time: f64, obstacle: Obstacle) {
        if time < self.first.0 {
            (self.first, self.second) = ((time, obstacle), self.first.0);
        } else if (time, obstacle) != self.first {
            self.second = fast_min(time, self.second);
        }
        if obstacle.is_in_bvh() {
            self.first_in_bvh = fast_min(time, self.first_in_bvh);
        }
    }
}

/// Reports the time before `latest` at which a body would start to penetrate a solid, and the one or
/// two faces.
#[inline(always)]
pub(super) fn entry(
    body: &PlacedBody<'_>,
    solid: &Solid<'_>,
    motion: DVec2,
    latest: f64,
    mut report: impl FnMut(f64, ContactFace),
) {
    match *solid {
        Solid::Box(wall) if body.is_axis_aligned() => {
            aabb::entry(body, wall, motion, latest, report)
        }
        Solid::OneWay(one_way) => enter_one_way(body, &one_way, motion, latest, &mut report),
        _ => enter_any(body, solid.view(), (motion, latest), false, &mut report),
    }
}

#[inline(never)]
fn enter_one_way(
    body: &PlacedBody<'_>,
    one_way: &OneWay,
    motion: DVec2,
    latest: f64,
    report: &mut dyn FnMut(f64, ContactFace),
) {
    let inward = DVec2::from(one_way.inward);
    let mut report = |time: f64, face: ContactFace| {
        if face.normal.dot(inward) > 1e-6 && !one_way.hides(face.normal) {
            report(time, face);
        }
    };
    if body.is_axis_aligned() {
        aabb::entry(body, one_way.face, motion, latest, report);
    } else {
        enter_any(body, ShapeRef::Aabb(one_way.face), (motion, latest), true, &mut report);
    }
}

#[inline(never)]
fn enter_any(
    body: &PlacedBody<'_>,
    wall: ShapeRef<'_>,
    (motion, latest): (DVec2, f64),
    may_be_in: bool,
    report: &mut dyn FnMut(f64, ContactFace),
) {
    BodyWallPair::for_each(body.view(), wall, (motion.l1_norm() * latest, body.pad()), |pair| {
        if may_be_in && pair.gap(DVec2::ZERO).0 < -pair.touch_tolerance() - pair.pad {
            return;
        }
        let Some((time, normal)) = pair.entry(motion, latest) else { return };
        let (step, near) = (CURVE_STEP * pair.roundness, 64.0 * pair.touch_tolerance());
        let slide_distances = |normal: DVec2| {
            let (flat, curves_on) = (pair.face(normal, motion * time), pair.curves_on(normal));
            [0, 1].map(|side_index| {
                flat[side_index].max(if curves_on[side_index] { step } else { 0.0 })
            })
        };
        let face = |normal: DVec2, is_corner: bool| ContactFace {
            normal,
            slide_distances: slide_distances(normal),
            clear_distances: [1.0, -1.0].map(|sign| {
                -pair.gap_along(normal.perp() * -sign) - (motion * time).dot(normal.perp() * sign)
            }),
            is_corner,
        };
        let is_at_end = |range: &f64| *range <= near + pair.pad;
        let corner = (pair.has_corners() && pair.face(normal, motion * time).iter().any(is_at_end))
            .then(|| pair.sides_of_corner(normal, motion * time))
            .flatten();
        let is_met = |side: &DVec2| side.dot(motion) > PARALLEL_COSINE * motion.l1_norm();
        match corner {
            Some(sides) if sides.iter().any(is_met) => {
                sides.into_iter().filter(is_met).for_each(|side| report(time, face(side, true)));
            }
            _ => report(time, face(normal, corner.is_some())),
        }
    });
}
