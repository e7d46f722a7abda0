//! Whether two shapes come within a margin of each other. It is as exact as touching.

use super::{any_overlap, cast_by, curved, exact};
use crate::math::Motion;
use crate::math::predicates::{Reach, Widened};
use crate::math::rounding::{sum_down, sum_up};
use crate::shape::{Capsule, Circle, Core, View};

/// `margin` is finite and not negative. With a motion, which is finite, it asks about all the way.
pub(super) fn come_within(a: View<'_>, b: View<'_>, motion: Option<&Motion>, margin: f32) -> bool {
    if a.is_curved() || b.is_curved() {
        return curved::touch(a, b, margin)
            || motion.is_some_and(|motion| curved::cast(a, b, motion, margin).is_some());
    }
    let meet = |a: View<'_>, b: View<'_>| {
        any_overlap(a, b) || motion.is_some_and(|motion| cast_by(&a, &b, motion).is_some())
    };
    let sure =
        by_growing(a, margin, |a| meet(a, b)).or_else(|| by_growing(b, margin, |b| meet(a, b)));
    sure.unwrap_or_else(|| {
        Core::of(a).zip(Core::of(b)).is_some_and(|(a, b)| {
            let reach = Widened(Reach(a.radius, b.radius), margin);
            exact::cores_touch(&a, &b, reach)
                || motion.is_some_and(|motion| exact::cores_pass(&a, &b, motion, reach))
        })
    })
}

/// The fast paths know no margin, but a round shape can take it into its radius, rounded both ways.
#[inline]
fn by_growing(shape: View<'_>, margin: f32, meets: impl Fn(View<'_>) -> bool) -> Option<bool> {
    let Capsule { a, b, radius } = match shape {
        View::Segment(line) => Capsule::new(line.a, line.b, 0.0),
        View::Capsule(capsule) => capsule,
        _ => shape
            .as_circle()
            .map(|circle| Capsule::new(circle.center, circle.center, circle.radius))?,
    };
    let meets = |radius: f32| {
        meets(if a == b {
            View::Circle(Circle::new(a, radius))
        } else {
            View::Capsule(Capsule { a, b, radius })
        })
    };
    let (less, more) = (sum_down(radius, margin), sum_up(radius, margin));
    if !(radius >= 0.0 && more.is_finite()) {
        None
    } else if meets(less) {
        Some(true)
    } else {
        (less == more || !meets(more)).then_some(false)
    }
}
