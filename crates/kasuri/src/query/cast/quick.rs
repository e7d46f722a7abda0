//! Casts in closed form, for the common kinds. Each is `None` unless the shapes are clear of every
//! special case, and `Some(None)` for a sure miss. Shapes that touch at the start are not clear:
//! their answer is that of `contact`.

use fearless_simd::{Simd, dispatch};

use super::flight::Arrival;
use super::{Impact, TIME_ERROR, finish};
use crate::math::predicates::Reach;
use crate::math::{DVec2, Motion, Vec2, simd};
use crate::query::hull::{Hull, may_be_hull};
use crate::shape::{AsShape, Circle, View};

/// A difference of squares that is above this share of them has its sign, and a root that is good
/// to 1e-7 of the lengths in them.
const CLEAR_SHARE: f64 = 1e-9;

#[inline(always)]
pub(super) fn cast(a: &impl AsShape, b: &impl AsShape, motion: &Motion) -> Option<Option<Impact>> {
    let vector = motion.rough_vector()?;
    match (View::of(a).as_circle(), View::of(b).as_circle()) {
        (Some(a), Some(b)) => Some(
            circles(a, b, vector)?
                .map(|arrival| finish(arrival, a.center.into(), a.radius, motion)),
        ),
        (Some(circle), None) if may_be_hull(b) => {
            let arrival = circle_to_hull(circle, View::of(b), vector)?;
            Some(
                arrival.map(|arrival| finish(arrival, circle.center.into(), circle.radius, motion)),
            )
        }
        (None, Some(circle)) if may_be_hull(a) => {
            let arrival = circle_to_hull(circle, View::of(a), -vector)?;
            Some(arrival.map(|back| {
                finish(Arrival { normal: -back.normal, ..back }, back.on_target, 0.0, motion)
            }))
        }
        _ if may_be_hull(a) && may_be_hull(b) => {
            hulls(View::of(a), View::of(b), vector.rounded(), motion)
        }
        _ => None,
    }
}

#[inline(always)]
fn circles(a: Circle, b: Circle, motion: DVec2) -> Option<Option<Arrival>> {
    let (offset, reach) = (DVec2::between(a.center, b.center), Reach(a.radius, b.radius).sum());
    let (apart, within, speed) = (offset.dot(offset), reach * reach, motion.dot(motion));
    let (gap, closing, aside) = (apart - within, motion.dot(offset), motion.cross(offset));
    let (room, doubt) = (within * speed - aside * aside, CLEAR_SHARE * apart);
    if !((gap > doubt) & (room.abs() > doubt * speed) & (a.radius >= 0.0) & (b.radius >= 0.0)) {
        return None;
    }
    // Asking where the flight ends needs no root, so a miss is known early.
    let gap_at_end = gap - 2.0 * closing + speed;
    if (room < 0.0) | (closing < 0.0) | ((closing > speed) & (gap_at_end > doubt)) {
        return Some(None);
    }
    let root = room.sqrt();
    let (time, normal) =
        (gap / (closing + root), (motion * root + motion.left() * aside) / (speed * reach));
    (time < 1.0 - TIME_ERROR).then_some(Some(Arrival { time, normal, on_target: b.center.into() }))
}

#[inline(never)]
fn circle_to_hull(circle: Circle, shape: View<'_>, motion: DVec2) -> Option<Option<Arrival>> {
    #[inline(always)]
    fn run<S: Simd>(
        simd: S,
        circle: Circle,
        shape: &View<'_>,
        motion: DVec2,
    ) -> Option<Option<Arrival>> {
        let hull = Hull::of(simd, shape).filter(|_| circle.is_valid())?;
        let sides = hull.facing_circle(circle);
        if sides.are_closed()? {
            return None;
        }
        let Some((time, leader)) = sides.entry(simd, -motion.rounded())? else { return Some(None) };
        let (side, normal) = (hull.side(leader.lane), -DVec2::from(leader.normal));
        let (along, time) = (side.along(), f64::from(time));
        let place = (DVec2::between(side.start, circle.center) + motion * time).dot(along);
        let (length, margin) = (along.dot(along), f64::from(sides.margin()) * along.taxicab());
        if place > margin && place < length - margin {
            let on_target = DVec2::from(side.start) + along * (place / length);
            return leader.is_clear.then_some(Some(Arrival { time, normal, on_target }));
        }
        // It comes in where the sides overshoot a corner, so it hits that corner or nothing.
        let corner = Circle {
            center: if place < 0.5 * length { side.start } else { side.end },
            radius: 0.0,
        };
        if place < -margin || place > length + margin {
            circles(circle, corner, motion)
        } else {
            None
        }
    }
    dispatch!(simd::level(), simd => run(simd, circle, &shape, motion))
}

#[inline(never)]
fn hulls(a: View<'_>, b: View<'_>, vector: Vec2, motion: &Motion) -> Option<Option<Impact>> {
    #[inline(always)]
    fn run<S: Simd>(
        simd: S,
        a: &View<'_>,
        b: &View<'_>,
        vector: Vec2,
        motion: &Motion,
    ) -> Option<Option<Impact>> {
        let (a, b) = (Hull::of(simd, a)?, Hull::of(simd, b)?);
        let sides = a.facing(&b);
        if sides.are_closed()? {
            return None;
        }
        let Some((time, leader)) = sides.entry(simd, vector)? else { return Some(None) };
        let on_a = a.point_towards(&b, vector * -time, leader.normal, sides.slack);
        let arrival = Arrival { time: time.into(), normal: leader.normal.into(), on_target: on_a };
        leader.is_clear.then(|| Some(finish(arrival, on_a, 0.0, motion)))
    }
    dispatch!(simd::level(), simd => run(simd, &a, &b, vector, motion))
}
