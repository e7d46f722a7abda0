//! Time of impact in closed form, for circles and small convex polygons.
//!
//! Each function returns `None` unless the shapes are clear of every special case, and `Some(None)` for
//! a certain miss. Shapes that touch at the start are such a case, because their answer comes from
//! `contact`.

use fearless_simd::{Simd, dispatch};

use super::MIN_CAST_DIFFERENCE;
use super::simd_sat::{SatPolygon, may_use_sat};
use crate::math::predicates::RadiusSum;
use crate::math::{DVec2, Motion, Vec2};
use crate::query::time_of_impact::point_cast::Toi;
use crate::query::time_of_impact::{Impact, TIME_ERROR, finish};
use crate::shape::{AsShape, Circle, ShapeRef};
use crate::util::simd;
use crate::util::use_filters;

#[inline(always)]
pub(crate) fn cast(a: &impl AsShape, b: &impl AsShape, motion: &Motion) -> Option<Option<Impact>> {
    let vector = motion.vector_inexact().filter(|_| use_filters())?;
    match (ShapeRef::of(a).as_circle(), ShapeRef::of(b).as_circle()) {
        (Some(a), Some(b)) => {
            Some(circles(a, b, vector)?.map(|toi| finish(toi, a.center.into(), a.radius, motion)))
        }
        (Some(circle), None) if may_use_sat(b) => {
            let toi = circle_to_hull(circle, ShapeRef::of(b), vector)?;
            Some(toi.map(|toi| finish(toi, circle.center.into(), circle.radius, motion)))
        }
        (None, Some(circle)) if may_use_sat(a) => {
            let toi = circle_to_hull(circle, ShapeRef::of(a), -vector)?;
            Some(toi.map(|back| {
                finish(Toi { normal: -back.normal, ..back }, back.on_target, 0.0, motion)
            }))
        }
        _ if may_use_sat(a) && may_use_sat(b) => {
            hulls(ShapeRef::of(a), ShapeRef::of(b), vector.rounded(), motion)
        }
        _ => None,
    }
}

#[inline(always)]
fn circles(a: Circle, b: Circle, motion: DVec2) -> Option<Option<Toi>> {
    let (offset, reach) = (DVec2::between(a.center, b.center), RadiusSum(a.radius, b.radius).sum());
    let (apart, within, speed) = (offset.dot(offset), reach * reach, motion.dot(motion));
    let (gap, closing, aside) = (apart - within, motion.dot(offset), motion.cross(offset));
    let (discriminant, error) = (within * speed - aside * aside, MIN_CAST_DIFFERENCE * apart);
    if !((gap > error)
        & (discriminant.abs() > error * speed)
        & (a.radius >= 0.0)
        & (b.radius >= 0.0))
    {
        return None;
    }
    // Testing the end of the motion needs no square root, so a miss is known early.
    let gap_at_end = gap - 2.0 * closing + speed;
    if (discriminant < 0.0) | (closing < 0.0) | ((closing > speed) & (gap_at_end > error)) {
        return Some(None);
    }
    let root = discriminant.sqrt();
    let (time, normal) =
        (gap / (closing + root), (motion * root + motion.perp() * aside) / (speed * reach));
    (time < 1.0 - TIME_ERROR).then_some(Some(Toi { time, normal, on_target: b.center.into() }))
}

#[inline(never)]
fn circle_to_hull(circle: Circle, shape: ShapeRef<'_>, motion: DVec2) -> Option<Option<Toi>> {
    #[inline(always)]
    fn run<S: Simd>(
        simd: S,
        circle: Circle,
        shape: &ShapeRef<'_>,
        motion: DVec2,
    ) -> Option<Option<Toi>> {
        let hull = SatPolygon::of(simd, shape).filter(|_| circle.is_valid())?;
        let sides = hull.facing_circle(circle);
        if sides.are_closed()? {
            return None;
        }
        let Some((time, best_axis)) = sides.entry(simd, -motion.rounded())? else {
            return Some(None);
        };
        let (side, normal) = (hull.side(best_axis.lane), -DVec2::from(best_axis.normal));
        let (along, time) = (side.along(), f64::from(time));
        let position = (DVec2::between(side.start, circle.center) + motion * time).dot(along);
        let (length, margin) = (along.dot(along), f64::from(sides.margin()) * along.l1_norm());
        if position > margin && position < length - margin {
            let on_target = DVec2::from(side.start) + along * (position / length);
            return best_axis.is_clear.then_some(Some(Toi { time, normal, on_target }));
        }
        // The circle enters where the offset edges overshoot a vertex, so it hits that vertex or
        // nothing.
        let corner = Circle {
            center: if position < 0.5 * length { side.start } else { side.end },
            radius: 0.0,
        };
        if position < -margin || position > length + margin {
            circles(circle, corner, motion)
        } else {
            None
        }
    }
    dispatch!(simd::level(), simd => run(simd, circle, &shape, motion))
}

#[inline(never)]
fn hulls(
    a: ShapeRef<'_>,
    b: ShapeRef<'_>,
    vector: Vec2,
    motion: &Motion,
) -> Option<Option<Impact>> {
    #[inline(always)]
    fn run<S: Simd>(
        simd: S,
        a: &ShapeRef<'_>,
        b: &ShapeRef<'_>,
        vector: Vec2,
        motion: &Motion,
    ) -> Option<Option<Impact>> {
        let (a, b) = (SatPolygon::of(simd, a)?, SatPolygon::of(simd, b)?);
        let sides = a.facing(&b);
        if sides.are_closed()? {
            return None;
        }
        let Some((time, best_axis)) = sides.entry(simd, vector)? else { return Some(None) };
        let on_a = a.point_towards(&b, vector * -time, best_axis.normal, sides.error_bound);
        let toi = Toi { time: time.into(), normal: best_axis.normal.into(), on_target: on_a };
        best_axis.is_clear.then(|| Some(finish(toi, on_a, 0.0, motion)))
    }
    dispatch!(simd::level(), simd => run(simd, &a, &b, vector, motion))
}
