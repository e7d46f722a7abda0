//! Kasuri, through its public API.

use std::hint::black_box;

use kasuri::{Capsule, Circle, Obb, Polygon, Vec2, cast, contact, overlaps};

use super::{
    BOX_HALF_SIZE, CAPSULE_HALF_LENGTH, CAPSULE_RADIUS, CIRCLE_RADIUS, HEXAGON_RADIUS, MOTION,
    PairQuery, Poses, ShapePair, hit_counter, is_hit,
};
use crate::harness::Variant;
use crate::pairs::scene::hexagon;

/// Calls `$variant!` with the two shapes of the pair, each as its concrete type.
macro_rules! with_shapes {
    ($shape_pair:expr, $variant:ident) => {{
        let circle = CircleRadius(CIRCLE_RADIUS);
        let capsule =
            Capsule::new([-CAPSULE_HALF_LENGTH, 0.0], [CAPSULE_HALF_LENGTH, 0.0], CAPSULE_RADIUS);
        let obb = Obb::new([0.0, 0.0], BOX_HALF_SIZE, 0.0);
        let polygon = || Polygon::new(hexagon(HEXAGON_RADIUS)).expect("a hexagon is simple");
        match $shape_pair {
            ShapePair::CircleCircle => $variant!(circle, circle),
            ShapePair::CircleCapsule => $variant!(circle, capsule),
            ShapePair::CircleObb => $variant!(circle, obb),
            ShapePair::CapsuleCapsule => $variant!(capsule, capsule),
            ShapePair::ObbObb => $variant!(obb, obb),
            ShapePair::HexagonHexagon => $variant!(polygon(), polygon()),
        }
    }};
}

/// A circle that is stored as only its radius, as in parry and in most games.
#[derive(Clone, Copy)]
struct CircleRadius(f32);

impl CircleRadius {
    #[inline]
    fn placed(&self, pose: kasuri::Pose) -> Circle {
        Circle::new(pose.position, self.0)
    }
}

pub fn variant(query: PairQuery, shape_pair: ShapePair) -> Variant<Poses> {
    let (motion, still) = black_box((MOTION, Vec2::ZERO));
    macro_rules! variant {
        ($a:expr, $b:expr) => {
            match query {
                PairQuery::Overlap => {
                    hit_counter("kasuri", "overlaps", ($a, $b), |a, first, b, second| {
                        overlaps(a.placed(first), b.placed(second))
                    })
                }
                PairQuery::Contact => {
                    hit_counter("kasuri", "contact", ($a, $b), |a, first, b, second| {
                        is_hit(contact(a.placed(first), b.placed(second)))
                    })
                }
                PairQuery::Cast => {
                    hit_counter("kasuri", "cast", ($a, $b), move |a, first, b, second| {
                        is_hit(cast(a.placed(first), motion, b.placed(second), still))
                    })
                }
            }
        };
    }
    with_shapes!(shape_pair, variant)
}
