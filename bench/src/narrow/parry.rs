use std::hint::black_box;

use parry2d::math::{Pose, Rot2, Vector};
use parry2d::query::{self, ShapeCastOptions, details};
use parry2d::shape::{Ball, Capsule, ConvexPolygon, Cuboid, Shape};

use super::{
    BOX_HALF_SIZE, CAPSULE_HALF_LENGTH, CAPSULE_RADIUS, CIRCLE_RADIUS, Couple, HEXAGON_RADIUS,
    MOTION, Poses, Query, counting, is_hit,
};
use crate::pairs::scene::hexagon;
use crate::race::Entrant;

#[inline(always)]
pub fn pose(pose: kasuri::Pose) -> Pose {
    let turn = pose.rotation.direction();
    Pose::from_parts(pose.position.to_array().into(), Rot2::from_cos_sin_unchecked(turn.x, turn.y))
}

/// parry's query for any two shapes, and the inner functions for these two kinds, called directly
/// with the second pose as seen from the first.
fn both_ways<A: Shape + Clone, B: Shape + Clone, Touch, Impact>(
    query: Query,
    shapes: (A, B),
    overlap: impl Fn(&Pose, &Pose, &A, &B) -> bool + 'static,
    contact: impl Fn(&Pose, &A, &B, f32) -> Option<Touch> + 'static,
    cast: impl Fn(&Pose, Vector, &A, &B, ShapeCastOptions) -> Option<Impact> + 'static,
) -> [Entrant<Poses>; 2] {
    let (motion, still) = black_box((Vector::from(MOTION), Vector::ZERO));
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let (inner, usage) = ("parry2d-details", "query::details");
    match query {
        Query::Overlap => [
            counting(
                "parry2d",
                "query::intersection_test",
                shapes.clone(),
                |a, first, b, second| {
                    query::intersection_test(&pose(first), a, &pose(second), b)
                        .is_ok_and(|found| found.intersecting)
                },
            ),
            counting(inner, usage, shapes, move |a, first, b, second| {
                overlap(&pose(first), &pose(second), a, b)
            }),
        ],
        Query::Contact => [
            counting("parry2d", "query::contact", shapes.clone(), |a, first, b, second| {
                is_hit(query::contact(&pose(first), a, &pose(second), b, 0.0).unwrap_or(None))
            }),
            counting(inner, usage, shapes, move |a, first, b, second| {
                is_hit(contact(&pose(first).inv_mul(&pose(second)), a, b, 0.0))
            }),
        ],
        Query::Cast => [
            counting(
                "parry2d",
                "query::cast_shapes",
                shapes.clone(),
                move |a, first, b, second| {
                    is_hit(
                        query::cast_shapes(
                            &pose(first),
                            motion,
                            a,
                            &pose(second),
                            still,
                            b,
                            options,
                        )
                        .unwrap_or(None),
                    )
                },
            ),
            counting(inner, usage, shapes, move |a, first, b, second| {
                let (first, second) = (pose(first), pose(second));
                is_hit(cast(
                    &first.inv_mul(&second),
                    first.rotation.inverse() * (still - motion),
                    a,
                    b,
                    options,
                ))
            }),
        ],
    }
}

pub fn entrants(query: Query, couple: Couple) -> [Entrant<Poses>; 2] {
    use details::{
        cast_shapes_support_map_support_map as cast_any,
        contact_support_map_support_map as contact_any,
    };
    let ball = Ball::new(CIRCLE_RADIUS);
    let capsule = Capsule::new_x(CAPSULE_HALF_LENGTH, CAPSULE_RADIUS);
    let cuboid = Cuboid::new(BOX_HALF_SIZE.into());
    let polygon = ConvexPolygon::from_convex_hull(&hexagon(HEXAGON_RADIUS).map(Into::into))
        .expect("a hexagon has an area");
    match couple {
        Couple::CircleCircle => both_ways(
            query,
            (ball, ball),
            |first, second, a, b| {
                details::intersection_test_ball_ball(second.translation - first.translation, a, b)
            },
            details::contact_ball_ball,
            details::cast_shapes_ball_ball,
        ),
        Couple::CircleCapsule => both_ways(
            query,
            (ball, capsule),
            |first, second, a, b| {
                details::intersection_test_point_query_ball(&second.inv_mul(first), b, a)
                    .intersecting
            },
            details::contact_ball_convex_polyhedron,
            cast_any,
        ),
        Couple::CircleObb => both_ways(
            query,
            (ball, cuboid),
            |first, second, a, b| {
                details::intersection_test_point_query_ball(&second.inv_mul(first), b, a)
                    .intersecting
            },
            details::contact_ball_convex_polyhedron,
            cast_any,
        ),
        Couple::CapsuleCapsule => both_ways(
            query,
            (capsule, capsule),
            |first, second, a, b| {
                details::intersection_test_support_map_support_map(&first.inv_mul(second), a, b)
            },
            contact_any,
            cast_any,
        ),
        // Its inner `contact_cuboid_cuboid` misses half of the hits, and its own query does not use it.
        Couple::ObbObb => both_ways(
            query,
            (cuboid, cuboid),
            |first, second, a, b| {
                details::intersection_test_cuboid_cuboid(&first.inv_mul(second), a, b)
            },
            contact_any,
            cast_any,
        ),
        Couple::HexagonHexagon => both_ways(
            query,
            (polygon.clone(), polygon),
            |first, second, a, b| {
                details::intersection_test_support_map_support_map(&first.inv_mul(second), a, b)
            },
            contact_any,
            cast_any,
        ),
    }
}
