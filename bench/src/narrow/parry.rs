use parry2d::math::{Pose, Rot2};
use parry2d::query::details::{
    intersection_test_ball_ball, intersection_test_cuboid_cuboid,
    intersection_test_point_query_ball, intersection_test_support_map_support_map,
};
use parry2d::query::intersection_test;
use parry2d::shape::{Ball, Capsule, ConvexPolygon, Cuboid, Shape};

use super::{
    BOX_HALF_SIZE, CAPSULE_HALF_LENGTH, CAPSULE_RADIUS, CIRCLE_RADIUS, Couple, HEXAGON_RADIUS,
    Poses, counting,
};
use crate::pairs::scene::hexagon;
use crate::race::Entrant;

#[inline(always)]
pub fn pose(pose: kasuri::Pose) -> Pose {
    let turn = pose.rotation.direction();
    Pose::from_parts(pose.position.to_array().into(), Rot2::from_cos_sin_unchecked(turn.x, turn.y))
}

/// parry's query for any two shapes, and the inner function for these two kinds, called directly.
fn both_ways<A: Shape + Clone, B: Shape + Clone>(
    a: A,
    b: B,
    direct: impl Fn(&A, Pose, &B, Pose) -> bool + 'static,
) -> [Entrant<Poses>; 2] {
    [
        counting(
            "parry2d",
            "query::intersection_test",
            (a.clone(), b.clone()),
            |a, first, b, second| {
                intersection_test(&pose(first), a, &pose(second), b)
                    .is_ok_and(|found| found.intersecting)
            },
        ),
        counting("parry2d-details", "query::details", (a, b), move |a, first, b, second| {
            direct(a, pose(first), b, pose(second))
        }),
    ]
}

pub fn overlap(couple: Couple) -> [Entrant<Poses>; 2] {
    let ball = Ball::new(CIRCLE_RADIUS);
    let capsule = Capsule::new_x(CAPSULE_HALF_LENGTH, CAPSULE_RADIUS);
    let cuboid = Cuboid::new(BOX_HALF_SIZE.into());
    let polygon = ConvexPolygon::from_convex_hull(&hexagon(HEXAGON_RADIUS).map(Into::into))
        .expect("a hexagon has an area");
    match couple {
        Couple::CircleCircle => both_ways(ball, ball, |a, first, b, second| {
            intersection_test_ball_ball(second.translation - first.translation, a, b)
        }),
        Couple::CircleCapsule => both_ways(ball, capsule, |a, first, b, second| {
            intersection_test_point_query_ball(&second.inv_mul(&first), b, a).intersecting
        }),
        Couple::CircleObb => both_ways(ball, cuboid, |a, first, b, second| {
            intersection_test_point_query_ball(&second.inv_mul(&first), b, a).intersecting
        }),
        Couple::CapsuleCapsule => both_ways(capsule, capsule, |a, first, b, second| {
            intersection_test_support_map_support_map(&first.inv_mul(&second), a, b)
        }),
        Couple::ObbObb => both_ways(cuboid, cuboid, |a, first, b, second| {
            intersection_test_cuboid_cuboid(&first.inv_mul(&second), a, b)
        }),
        Couple::HexagonHexagon => both_ways(polygon.clone(), polygon, |a, first, b, second| {
            intersection_test_support_map_support_map(&first.inv_mul(&second), a, b)
        }),
    }
}
