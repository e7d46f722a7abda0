//! Where a moving body would first overlap something, and by which faces.

use super::placed::Placed;
use super::surroundings::Neighbourhood;
use super::{Obstacle, boxes};
use crate::broad::VisitOrder;
use crate::math::DVec2;
use crate::math::order::lesser;
use crate::query::Couple;
use crate::shape::View;
use crate::tiles::{OneWay, Solid};

const MOST_FACES: usize = 6;
/// Faces that are met within this share of the slack are met at once.
const AT_ONCE: f64 = 1e-3;
/// A face that is met less squarely than this may be one that the body is sliding along.
pub(super) const GLANCING: f64 = 0.01;
/// A motion that closes on a face by less than this share of itself runs along it.
const PARALLEL: f64 = 1e-9;
/// For this share of its radius, a curve is as good as level.
pub(super) const LEVEL: f64 = 1e-3;
/// Round a curve, the body goes straight for this share of the radius at a time.
pub(super) const CURVE_STEP: f64 = 0.125;

/// How a body lies against one convex obstacle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    /// From the body towards the obstacle.
    pub(super) normal: DVec2,
    /// How far the body can slide to the left of the normal, and to the right.
    pub(super) ranges: [f64; 2],
    /// How far it would have to go each of those ways to pass the whole obstacle.
    pub(super) passes: [f64; 2],
    /// Whether corner meets corner, so that the body may as well pass by another face.
    pub(super) is_tied: bool,
}

impl Face {
    #[inline(always)]
    pub(super) fn is_slanted(&self) -> bool {
        self.normal.x * self.normal.y != 0.0
    }

    /// Whether their normals are all but the same, as are a face's and that of the corner at a seam.
    #[inline(always)]
    fn is_tilted_from(&self, other: &Self) -> bool {
        let tilt = (self.normal - other.normal).taxicab();
        tilt > 0.0 && tilt < LEVEL
    }
}

/// The faces that block a motion first.
pub(super) struct Faces {
    /// As a share of the motion. It is infinite if there are none.
    pub(super) time: f64,
    count: usize,
    all: [(Face, Obstacle); MOST_FACES],
}

/// A motion, and how much of it is made.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub(super) motion: DVec2,
    pub(super) share: f64,
    /// Walls that it only glances by up to this depth are left to the rounding at its end.
    pub(super) lenience: f64,
}

impl Leg {
    #[inline(always)]
    pub(super) fn new(motion: DVec2, share: f64) -> Self {
        Self { motion, share, lenience: 0.0 }
    }
}

impl Faces {
    const UNUSED: (Face, Obstacle) = (
        Face { normal: DVec2::ZERO, ranges: [0.0; 2], passes: [0.0; 2], is_tied: false },
        Obstacle::UNUSED,
    );
    pub(super) const NONE: Self =
        Self { time: f64::INFINITY, count: 0, all: [Self::UNUSED; MOST_FACES] };

    #[inline(always)]
    pub(super) fn list(&self) -> &[(Face, Obstacle)] {
        &self.all[..self.count.min(MOST_FACES)]
    }

    /// Adds a face. With no room, one that repeats a normal gives way, if it reaches less far.
    #[inline(always)]
    pub(super) fn add(&mut self, face: Face, obstacle: Obstacle) {
        if self.count < MOST_FACES {
            self.all[self.count] = (face, obstacle);
            self.count += 1;
        } else {
            self.replace(face, obstacle);
        }
    }

    #[cold]
    fn replace(&mut self, face: Face, obstacle: Obstacle) {
        let all = self.all;
        let is_outdone = |&index: &usize| {
            let (own, others) =
                (all[index].0, all.iter().enumerate().filter(|other| other.0 != index));
            let rivals = others
                .map(|(_, other)| other.0)
                .chain([face])
                .filter(|other| other.normal == own.normal);
            (0..2).all(|hand| rivals.clone().any(|other| other.ranges[hand] >= own.ranges[hand]))
        };
        if let Some(index) = (0..MOST_FACES).find(is_outdone) {
            self.all[index] = (face, obstacle);
        }
    }

    #[cold]
    fn drop_tilted_from(&mut self, face: &Face) {
        let (all, count) = (self.all, std::mem::take(&mut self.count));
        for &(other, obstacle) in all[..count].iter().filter(|met| !met.0.is_tilted_from(face)) {
            self.add(other, obstacle);
        }
    }

    /// Finds the faces that block a leg. Returns whether there are any.
    ///
    /// A nearest-first search finds the time of impact, which no order can change. The order does
    /// decide among faces that are met at once, so a tie with an obstacle from a BVH is collected again.
    #[inline]
    pub(super) fn find(&mut self, body: &Placed<'_>, leg: Leg, around: &Neighbourhood<'_>) -> bool {
        let at_once = AT_ONCE * f64::from(body.slack) / leg.motion.taxicab();
        let times = self.collect(body, leg, around, at_once, None);
        let cutoff = self.time + at_once;
        if self.count > 0 && times.first_in_bvh.max(times.second) <= cutoff {
            self.collect_tie(body, leg, around, at_once, cutoff);
        }
        self.count > 0
    }

    #[inline(never)]
    fn collect_tie(
        &mut self,
        body: &Placed<'_>,
        leg: Leg,
        around: &Neighbourhood<'_>,
        at_once: f64,
        cutoff: f64,
    ) {
        self.collect(body, leg, around, at_once, Some(cutoff));
    }

    /// Collects the first faces. With a `cutoff` time, it visits the obstacles in the order of their ids.
    #[inline(always)]
    fn collect(
        &mut self,
        body: &Placed<'_>,
        leg: Leg,
        around: &Neighbourhood<'_>,
        at_once: f64,
        cutoff: Option<f64>,
    ) -> ImpactTimes {
        (self.time, self.count) = (f64::INFINITY, 0);
        let (speed, mut times) = (leg.motion.taxicab(), ImpactTimes::NONE);
        let order = if cutoff.is_some() { VisitOrder::ById } else { VisitOrder::Any };
        let cutoff = cutoff.unwrap_or(f64::INFINITY);
        // The margin covers the rounding of the motion to `f32`.
        let searched = lesser(cutoff * (1.0 + 4.0 * f64::from(f32::EPSILON)), leg.share);
        around.visit_in(
            order,
            body,
            leg.motion * searched,
            #[inline(always)]
            |obstacle, solid, limit| {
                // An iterative sweep may give up just before `latest`, so that must not depend on the order.
                let latest = match obstacle.is_in_bvh() {
                    true => leg.share,
                    false => lesser(self.time + at_once, leg.share),
                };
                entry(
                    body,
                    solid,
                    leg.motion,
                    latest,
                    #[inline(always)]
                    |time, face| {
                        let closing = face.normal.dot(leg.motion);
                        if (closing * leg.share <= leg.lenience && closing <= GLANCING * speed)
                            || time > lesser(self.time + at_once, cutoff)
                        {
                            return;
                        }
                        times.add(time, obstacle);
                        if self.time > time + at_once {
                            self.count = 0;
                        } else if self.list().iter().any(|(met, _)| met.is_tilted_from(&face)) {
                            // Just past a seam, a round body must heed only what it meets first.
                            if time > self.time {
                                return;
                            } else if time < self.time {
                                self.drop_tilted_from(&face);
                            }
                        }
                        self.time = lesser(time, self.time);
                        self.add(face, obstacle);
                        limit.time = ((self.time + at_once) / searched).min(limit.time);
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
            self.second = lesser(time, self.second);
        }
        if obstacle.is_in_bvh() {
            self.first_in_bvh = lesser(time, self.first_in_bvh);
        }
    }
}

/// Reports when a body would come to overlap a solid before `latest`, and the one or two faces.
#[inline(always)]
pub(super) fn entry(
    body: &Placed<'_>,
    solid: &Solid<'_>,
    motion: DVec2,
    latest: f64,
    mut report: impl FnMut(f64, Face),
) {
    match *solid {
        Solid::Box(wall) if body.is_upright() => boxes::entry(body, wall, motion, latest, report),
        Solid::OneWay(one_way) => enter_one_way(body, &one_way, motion, latest, &mut report),
        _ => enter_any(body, solid.view(), (motion, latest), false, &mut report),
    }
}

#[inline(never)]
fn enter_one_way(
    body: &Placed<'_>,
    one_way: &OneWay,
    motion: DVec2,
    latest: f64,
    report: &mut dyn FnMut(f64, Face),
) {
    let inward = DVec2::from(one_way.inward);
    let mut report = |time: f64, face: Face| {
        if face.normal.dot(inward) > 1e-6 && !one_way.hides(face.normal) {
            report(time, face);
        }
    };
    if body.is_upright() {
        boxes::entry(body, one_way.face, motion, latest, report);
    } else {
        enter_any(body, View::Aabb(one_way.face), (motion, latest), true, &mut report);
    }
}

#[inline(never)]
fn enter_any(
    body: &Placed<'_>,
    wall: View<'_>,
    (motion, latest): (DVec2, f64),
    may_be_in: bool,
    report: &mut dyn FnMut(f64, Face),
) {
    Couple::for_each(body.view(), wall, (motion.taxicab() * latest, body.pad()), |couple| {
        if may_be_in && couple.gap(DVec2::ZERO).0 < -couple.doubt() - couple.pad {
            return;
        }
        let Some((time, normal)) = couple.entry(motion, latest) else { return };
        let (step, near) = (CURVE_STEP * couple.roundness(), 64.0 * couple.doubt());
        let ranges = |normal: DVec2| {
            let (flat, curves_on) = (couple.face(normal, motion * time), couple.curves_on(normal));
            [0, 1].map(|hand| flat[hand].max(if curves_on[hand] { step } else { 0.0 }))
        };
        let face = |normal: DVec2, is_tied: bool| Face {
            normal,
            ranges: ranges(normal),
            passes: [1.0, -1.0].map(|hand| {
                -couple.gap_along(normal.left() * -hand) - (motion * time).dot(normal.left() * hand)
            }),
            is_tied,
        };
        let is_at_end = |range: &f64| *range <= near + couple.pad;
        let corner = (couple.has_corners()
            && couple.face(normal, motion * time).iter().any(is_at_end))
        .then(|| couple.sides_of_corner(normal, motion * time))
        .flatten();
        let is_met = |side: &DVec2| side.dot(motion) > PARALLEL * motion.taxicab();
        match corner {
            Some(sides) if sides.iter().any(is_met) => {
                sides.into_iter().filter(is_met).for_each(|side| report(time, face(side, true)));
            }
            _ => report(time, face(normal, corner.is_some())),
        }
    });
}
