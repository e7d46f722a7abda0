use std::hint::black_box;

use kasuri::{Capsule, Circle, Obb, Polygon, Vec2, cast, contact, overlaps};

use super::{
    BOX_HALF_SIZE, CAPSULE_HALF_LENGTH, CAPSULE_RADIUS, CIRCLE_RADIUS, Couple, HEXAGON_RADIUS,
    MOTION, Poses, Query, counting, is_hit,
};
use crate::pairs::scene::hexagon;
use crate::race::Entrant;

/// Calls `$entrant!` with the couple's two shapes, each in its own type.
macro_rules! with_shapes {
    ($couple:expr, $entrant:ident) => {{
        let circle = Ball(CIRCLE_RADIUS);
        let capsule =
            Capsule::new([-CAPSULE_HALF_LENGTH, 0.0], [CAPSULE_HALF_LENGTH, 0.0], CAPSULE_RADIUS);
        let obb = Obb::new([0.0, 0.0], BOX_HALF_SIZE, 0.0);
        let polygon = || Polygon::new(hexagon(HEXAGON_RADIUS)).expect("a hexagon is simple");
        match $couple {
            Couple::CircleCircle => $entrant!(circle, circle),
            Couple::CircleCapsule => $entrant!(circle, capsule),
            Couple::CircleObb => $entrant!(circle, obb),
            Couple::CapsuleCapsule => $entrant!(capsule, capsule),
            Couple::ObbObb => $entrant!(obb, obb),
            Couple::HexagonHexagon => $entrant!(polygon(), polygon()),
        }
    }};
}

/// A game keeps only the radius of a round body, as parry does, and makes the circle in place.
#[derive(Clone, Copy)]
struct Ball(f32);

impl Ball {
    #[inline]
    fn placed(&self, pose: kasuri::Pose) -> Circle {
        Circle::new(pose.position, self.0)
    }
}

pub fn entrant(query: Query, couple: Couple) -> Entrant<Poses> {
    let (motion, still) = black_box((MOTION, Vec2::ZERO));
    macro_rules! entrant {
        ($a:expr, $b:expr) => {
            match query {
                Query::Overlap => {
                    counting("kasuri", "overlaps", ($a, $b), |a, first, b, second| {
                        overlaps(a.placed(first), b.placed(second))
                    })
                }
                Query::Contact => counting("kasuri", "contact", ($a, $b), |a, first, b, second| {
                    is_hit(contact(a.placed(first), b.placed(second)))
                }),
                Query::Cast => counting("kasuri", "cast", ($a, $b), move |a, first, b, second| {
                    is_hit(cast(a.placed(first), motion, b.placed(second), still))
                }),
            }
        };
    }
    with_shapes!(couple, entrant)
}
