//! parry, through both its generic queries and its shape-specific functions.

use std::hint::black_box;

use parry2d::math::{Pose, Rot2, Vector};
use parry2d::query::{self, ShapeCastOptions, details};
use parry2d::shape::{Ball, Capsule, ConvexPolygon, Cuboid, Shape};

use super::{
    BOX_HALF_SIZE, CAPSULE_HALF_LENGTH, CAPSULE_RADIUS, CIRCLE_RADIUS, HEXAGON_RADIUS, MOTION,
    PairQuery, Poses, ShapePair, hit_counter, is_hit,
};
use crate::harness::Variant;
use crate::pairs::scene::hexagon;

#[inline(always)]
pub fn pose(pose: kasuri::Pose) -> Pose {
    let axis = pose.rotation.direction();
    Pose::from_parts(pose.position.to_array().into(), Rot2::from_cos_sin_unchecked(axis.x, axis.y))
}

/// Returns two variants: parry's generic query, and direct calls to its functions for these two
/// shape types. Those take the second pose in the local frame of the first.
fn generic_and_specific<A: Shape + Clone, B: Shape + Clone, Contact, Impact>(
    query: PairQuery,
    shapes: (A, B),
    overlap: impl Fn(&Pose, &Pose, &A, &B) -> bool + 'static,
    contact: impl Fn(&Pose, &A, &B, f32) -> Option<Contact> + 'static,
    cast: impl Fn(&Pose, Vector, &A, &B, ShapeCastOptions) -> Option<Impact> + 'static,
) -> [Variant<Poses>; 2] {
    let (motion, still) = black_box((Vector::from(MOTION), Vector::ZERO));
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let (specific, usage) = ("parry2d-details", "query::details");
    match query {
        PairQuery::Overlap => [
            hit_counter(
                "parry2d",
                "query::intersection_test",
                shapes.clone(),
                |a, first, b, second| {
                    query::intersection_test(&pose(first), a, &pose(second), b)
                        .is_ok_and(|found| found.intersecting)
                },
            ),
            hit_counter(specific, usage, shapes, move |a, first, b, second| {
                overlap(&pose(first), &pose(second), a, b)
            }),
        ],
        PairQuery::Contact => [
            hit_counter("parry2d", "query::contact", shapes.clone(), |a, first, b, second| {
                is_hit(query::contact(&pose(first), a, &pose(second), b, 0.0).unwrap_or(None))
            }),
            hit_counter(specific, usage, shapes, move |a, first, b, second| {
                is_hit(contact(&pose(first).inv_mul(&pose(second)), a, b, 0.0))
            }),
        ],
        PairQuery::Cast => [
            hit_counter(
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
            hit_counter(specific, usage, shapes, move |a, first, b, second| {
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

pub fn variants(query: PairQuery, shape_pair: ShapePair) -> [Variant<Poses>; 2] {
    use details::{
        cast_shapes_support_map_support_map as cast_any,
        contact_support_map_support_map as contact_any,
    };
    let ball = Ball::new(CIRCLE_RADIUS);
    let capsule = Capsule::new_x(CAPSULE_HALF_LENGTH, CAPSULE_RADIUS);
    let cuboid = Cuboid::new(BOX_HALF_SIZE.into());
    let polygon = ConvexPolygon::from_convex_hull(&hexagon(HEXAGON_RADIUS).map(Into::into))
        .expect("a hexagon has an area");
    match shape_pair {
        ShapePair::CircleCircle => generic_and_specific(
            query,
            (ball, ball),
            |first, second, a, b| {
                details::intersection_test_ball_ball(second.translation - first.translation, a, b)
            },
            details::contact_ball_ball,
            details::cast_shapes_ball_ball,
        ),
        ShapePair::CircleCapsule => generic_and_specific(
            query,
            (ball, capsule),
            |first, second, a, b| {
                details::intersection_test_point_query_ball(&second.inv_mul(first), b, a)
                    .intersecting
            },
            details::contact_ball_convex_polyhedron,
            cast_any,
        ),
        ShapePair::CircleObb => generic_and_specific(
            query,
            (ball, cuboid),
            |first, second, a, b| {
                details::intersection_test_point_query_ball(&second.inv_mul(first), b, a)
                    .intersecting
            },
            details::contact_ball_convex_polyhedron,
            cast_any,
        ),
        ShapePair::CapsuleCapsule => generic_and_specific(
            query,
            (capsule, capsule),
            |first, second, a, b| {
                details::intersection_test_support_map_support_map(&first.inv_mul(second), a, b)
            },
            contact_any,
            cast_any,
        ),
        // `contact_cuboid_cuboid` misses half of the hits, and parry's generic query does not use
        // it.
        ShapePair::ObbObb => generic_and_specific(
            query,
            (cuboid, cuboid),
            |first, second, a, b| {
                details::intersection_test_cuboid_cuboid(&first.inv_mul(second), a, b)
            },
            contact_any,
            cast_any,
        ),
        ShapePair::HexagonHexagon => generic_and_specific(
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
