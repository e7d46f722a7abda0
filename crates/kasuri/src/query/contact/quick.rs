//! Contacts in closed form, for the common kinds. Each is `None` unless the shapes are clear of
//! every special case, and `Some(None)` for a sure miss.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, dispatch};

use super::{Contact, Measure};
use crate::math::predicates::{Edge, Reach};
use crate::math::{DVec2, Pose, Vec2, simd};
use crate::query::filter::BoxOffset;
use crate::query::hull::{Hull, may_be_hull};
use crate::shape::{AsShape, Circle, FramedBox, Obb, ObbForm, View};

/// A length above this share of those that it comes from is good to 1e-8 of itself.
const CLEAR_SHARE: f64 = 1e-7;

#[inline(always)]
pub(super) fn contact(a: &impl AsShape, b: &impl AsShape) -> Option<Option<Contact>> {
    match (View::of(a).as_circle(), View::of(b).as_circle()) {
        (Some(circle), _) => Ball { circle, is_first: true }.against(b),
        (_, Some(circle)) => Ball { circle, is_first: false }.against(a),
        _ if may_be_hull(a) && may_be_hull(b) => hulls(View::of(a), View::of(b)),
        _ => None,
    }
}

#[inline(never)]
fn hulls(a: View<'_>, b: View<'_>) -> Option<Option<Contact>> {
    #[inline(always)]
    fn run<S: Simd>(simd: S, a: &View<'_>, b: &View<'_>) -> Option<Option<Contact>> {
        let (a, b) = (Hull::of(simd, a)?, Hull::of(simd, b)?);
        let sides = a.facing(&b);
        if !sides.are_closed()? {
            return Some(None);
        }
        let leader = sides.leader();
        let point = a.point_towards(&b, Vec2::ZERO, leader.normal, sides.slack);
        leader.is_clear.then_some(Some(Contact {
            depth: -leader.gap,
            normal: leader.normal + Vec2::ZERO,
            point: point.rounded(),
        }))
    }
    dispatch!(simd::level(), simd => run(simd, &a, &b))
}

/// A circle, and whether it is the first of the two shapes.
#[derive(Clone, Copy)]
struct Ball {
    circle: Circle,
    is_first: bool,
}

impl Ball {
    #[inline(always)]
    fn against(self, other: &impl AsShape) -> Option<Option<Contact>> {
        match View::of(other) {
            View::Point(point) => self.beside_circle(Circle { center: point.at, radius: 0.0 }),
            View::Circle(circle) => self.beside_circle(circle),
            View::Segment(line) => self.beside_edge(Edge::new(line.a, line.b), 0.0),
            View::Capsule(line) => self.beside_edge(Edge::new(line.a, line.b), line.radius),
            View::Aabb(upright) => self.at_box(FramedBox { upright, pose: Pose::IDENTITY }),
            View::Obb(Obb { form: ObbForm::Framed(framed) }) => self.at_box(framed),
            _ => self.at_hull(View::of(other)),
        }
    }

    #[inline(always)]
    fn beside_circle(self, other: Circle) -> Option<Option<Contact>> {
        let offset = DVec2::between(self.circle.center, other.center);
        if !self.reaches(offset.dot(offset), 1.0, other.radius, 0.0)? {
            return Some(None);
        }
        let apart = offset.length();
        Some(Some(self.finish(offset / apart, apart, other.radius)))
    }

    #[inline(always)]
    fn beside_edge(self, edge: Edge, radius: f32) -> Option<Option<Contact>> {
        let (direction, product) = heading(self.circle.center, edge);
        if !self.reaches(
            product * product,
            direction.dot(direction),
            radius,
            edge.along().taxicab(),
        )? {
            return Some(None);
        }
        let length = direction.length().copysign(product);
        Some(Some(self.finish(direction / length, product / length, radius)))
    }

    /// Whether it overlaps a ring with this radius, whose squared distance is `squared / scale` and
    /// comes from lengths up to `span`. It takes no root, so that the answer is known early.
    #[inline(always)]
    fn reaches(self, squared: f64, scale: f64, radius: f32, span: f64) -> Option<bool> {
        let reach = Reach(self.circle.radius, radius).sum();
        let doubt = CLEAR_SHARE * (span + reach);
        let bound = |length: f64| length * length.abs() * scale;
        if squared > bound(reach + doubt) {
            return Some(false);
        }
        ((squared > bound(doubt))
            & (squared < bound(reach - doubt))
            & (self.circle.radius >= 0.0)
            & (radius >= 0.0))
            .then_some(true)
    }

    /// For a sure hit on a solid shape, with its side that is nearest to the centre.
    #[inline(always)]
    fn at_side(self, side: Edge, is_inside: bool) -> Option<Option<Contact>> {
        let (direction, product) = heading(self.circle.center, side);
        let length =
            direction.length().copysign(select_unpredictable(is_inside, -product, product));
        let (apart, doubt) = (product / length, CLEAR_SHARE * side.along().taxicab());
        (f64::from(self.circle.radius) - apart > doubt)
            .then(|| Some(self.finish(direction / length, apart, 0.0)))
    }

    #[inline(always)]
    fn at_box(self, framed: FramedBox) -> Option<Option<Contact>> {
        let offset = BoxOffset::of(self.circle, framed);
        if !offset.touches()? {
            return Some(None);
        }
        let (side, is_inside) = offset.nearest_side(framed)?;
        self.at_side(side, is_inside)
    }

    #[inline(never)]
    fn at_hull(self, shape: View<'_>) -> Option<Option<Contact>> {
        #[inline(always)]
        fn run<S: Simd>(simd: S, ball: Ball, shape: &View<'_>) -> Option<Option<Contact>> {
            let hull = Hull::of(simd, shape).filter(|_| ball.circle.is_valid())?;
            let sides = hull.facing_circle(Circle { radius: 0.0, ..ball.circle });
            let (is_inside, leader) = (sides.are_closed()?, sides.leader());
            let side = hull.side(leader.lane);
            if !leader.is_clear {
                None
            } else if is_inside {
                ball.at_side(side, true)
            } else {
                ball.beside_edge(side, 0.0)
            }
        }
        dispatch!(simd::level(), simd => run(simd, self, &shape))
    }

    /// The other's ring is `apart` from the centre along the unit vector `towards`.
    #[inline(always)]
    fn finish(self, towards: DVec2, apart: f64, radius: f32) -> Contact {
        let (own, other) = (f64::from(self.circle.radius), f64::from(radius));
        let (normal, reach) =
            if self.is_first { (towards, own) } else { (-towards, apart - other) };
        let point = DVec2::from(self.circle.center) + towards * reach;
        Measure { depth: own + other - apart, normal, point }.finish(true)
    }
}

/// A vector that is parallel to the shortest way from `point` to `edge`, and its product with that way.
#[inline(always)]
fn heading(point: Vec2, edge: Edge) -> (DVec2, f64) {
    let (to_start, to_end, along) =
        (DVec2::between(point, edge.start), DVec2::between(point, edge.end), edge.along());
    let (is_past_start, is_before_end) = (to_start.dot(along) < 0.0, to_end.dot(along) > 0.0);
    let to_nearer = select_unpredictable(is_past_start, to_end, to_start);
    let direction = select_unpredictable(is_past_start & is_before_end, along.left(), to_nearer);
    (direction, direction.dot(to_nearer))
}
