//! parry, with one test per bullet, through both its generic query and its shape-specific
//! functions.

use parry2d::bounding_volume::Aabb;
use parry2d::math::{Pose, Vector};
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use parry2d::query::{self, PointQuery, ShapeCastOptions, details};
use parry2d::shape::{Ball, Capsule};

use super::baselines::HitLists;
use super::scene::{Bullet, BulletScene};
use super::{BOMB_RADIUS, BulletCase, GRAZE_RADIUS, PLAYER_RADIUS};
use crate::harness::Variant;

#[inline(always)]
fn vector(at: kasuri::Vec2) -> Vector {
    at.to_array().into()
}

/// Builds a hit-and-graze loop. `touches` tests a bullet against the player with a given radius.
fn against_player(
    usage: &str,
    touches: impl Fn(&Bullet, [Vector; 2], &Ball) -> bool + 'static,
) -> Variant<BulletScene> {
    let [mut hits, mut grazes] = HitLists::default();
    Variant::new("parry2d", usage, move |scene: &BulletScene| {
        hits.clear();
        grazes.clear();
        let player = scene.player.map(vector);
        for (index, bullet) in scene.bullets.iter().enumerate() {
            if touches(bullet, player, &Ball::new(GRAZE_RADIUS)) {
                let is_hit = touches(bullet, player, &Ball::new(PLAYER_RADIUS));
                (if is_hit { &mut hits } else { &mut grazes }).push(index);
            }
        }
        hits.len() + grazes.len()
    })
}

#[inline(always)]
fn balls_touch(bullet: &Bullet, center: Vector, ball: &Ball) -> bool {
    details::intersection_test_ball_ball(
        vector(bullet.position) - center,
        ball,
        &Ball::new(bullet.radius),
    )
}

fn bomb() -> Variant<BulletScene> {
    let mut hits = Vec::new();
    Variant::new("parry2d", "query::details", move |scene: &BulletScene| {
        let is_hit = |&index: &usize| {
            balls_touch(&scene.bullets[index], vector(scene.player[1]), &Ball::new(BOMB_RADIUS))
        };
        hits.clear();
        hits.extend((0..scene.bullets.len()).filter(is_hit));
        hits.len()
    })
}

/// Builds a BVH of the enemies, and queries it with each shot.
fn shots(enemies: usize) -> Variant<BulletScene> {
    let around =
        |center, radius: f32| Aabb::from_half_extents(vector(center), Vector::splat(radius));
    let mut hits = Vec::new();
    Variant::new("parry2d", "Bvh", move |scene: &BulletScene| {
        let boxes: Vec<Aabb> = scene.enemies[..enemies]
            .iter()
            .map(|&(center, radius)| around(center, radius))
            .collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        hits.clear();
        for (index, shot) in scene.bullets.iter().enumerate() {
            for enemy in tree.intersect_aabb(&around(shot.position, shot.radius)) {
                let (center, radius) = scene.enemies[enemy as usize];
                if balls_touch(shot, vector(center), &Ball::new(radius)) {
                    hits.push((index, enemy));
                }
            }
        }
        hits.len()
    })
}

pub fn variants(case: BulletCase) -> Vec<Variant<BulletScene>> {
    match case {
        BulletCase::Still => vec![
            against_player("query::intersection_test", |bullet, [_, now], player| {
                let (player_pose, bullet_pose) =
                    (Pose::from_translation(now), Pose::from_translation(vector(bullet.position)));
                query::intersection_test(
                    &player_pose,
                    player,
                    &bullet_pose,
                    &Ball::new(bullet.radius),
                )
                .is_ok_and(|found| found.intersecting)
            }),
            against_player("query::details", |bullet, [_, now], player| {
                balls_touch(bullet, now, player)
            }),
        ],
        BulletCase::Swept => vec![
            against_player("query::details", |bullet, [before, now], player| {
                let (from, to) = (vector(bullet.previous) - before, vector(bullet.position) - now);
                let options = ShapeCastOptions::with_max_time_of_impact(1.0);
                details::cast_shapes_ball_ball(
                    &Pose::from_translation(from),
                    to - from,
                    player,
                    &Ball::new(bullet.radius),
                    options,
                )
                .is_some()
            }),
            against_player("a capsule for each way", |bullet, [before, now], player| {
                let (from, to) = (vector(bullet.previous) - before, vector(bullet.position) - now);
                Capsule::new(from, to, bullet.radius + player.radius)
                    .contains_local_point(Vector::ZERO)
            }),
        ],
        BulletCase::Needles => {
            vec![against_player("a point in a capsule", |bullet, [_, now], player| {
                let [a, b] = bullet.needle().map(vector);
                Capsule::new(a, b, bullet.radius + player.radius).contains_local_point(now)
            })]
        }
        BulletCase::Bomb => vec![bomb()],
        BulletCase::Shots(enemies) => vec![shots(enemies)],
        BulletCase::Sword | BulletCase::Laser => Vec::new(),
    }
}
