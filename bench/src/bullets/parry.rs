//! parry's test for each bullet, by its query for any two shapes and by its inner functions.

use parry2d::bounding_volume::Aabb;
use parry2d::math::{Pose, Vector};
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use parry2d::query::{self, PointQuery, ShapeCastOptions, details};
use parry2d::shape::{Ball, Capsule};

use super::baselines::Lists;
use super::screen::{Bullet, Screen};
use super::{BOMB_RADIUS, Case, GRAZE_RADIUS, PLAYER_RADIUS};
use crate::race::Entrant;

#[inline(always)]
fn vector(at: kasuri::Vec2) -> Vector {
    at.to_array().into()
}

/// `touches` says whether a bullet meets the player with a given radius.
fn against_player(
    usage: &str,
    touches: impl Fn(&Bullet, [Vector; 2], &Ball) -> bool + 'static,
) -> Entrant<Screen> {
    let [mut hits, mut grazes] = Lists::default();
    Entrant::new("parry2d", usage, move |screen: &Screen| {
        hits.clear();
        grazes.clear();
        let player = screen.player.map(vector);
        for (index, bullet) in screen.bullets.iter().enumerate() {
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

fn bomb() -> Entrant<Screen> {
    let mut hits = Vec::new();
    Entrant::new("parry2d", "query::details", move |screen: &Screen| {
        let is_hit = |&index: &usize| {
            balls_touch(&screen.bullets[index], vector(screen.player[1]), &Ball::new(BOMB_RADIUS))
        };
        hits.clear();
        hits.extend((0..screen.bullets.len()).filter(is_hit));
        hits.len()
    })
}

/// Each shot asks a tree of the enemies.
fn shots(enemies: usize) -> Entrant<Screen> {
    let around =
        |center, radius: f32| Aabb::from_half_extents(vector(center), Vector::splat(radius));
    let mut hits = Vec::new();
    Entrant::new("parry2d", "Bvh", move |screen: &Screen| {
        let boxes: Vec<Aabb> = screen.enemies[..enemies]
            .iter()
            .map(|&(center, radius)| around(center, radius))
            .collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        hits.clear();
        for (index, shot) in screen.bullets.iter().enumerate() {
            for enemy in tree.intersect_aabb(&around(shot.position, shot.radius)) {
                let (center, radius) = screen.enemies[enemy as usize];
                if balls_touch(shot, vector(center), &Ball::new(radius)) {
                    hits.push((index, enemy));
                }
            }
        }
        hits.len()
    })
}

pub fn entrants(case: Case) -> Vec<Entrant<Screen>> {
    match case {
        Case::Still => vec![
            against_player("query::intersection_test", |bullet, [_, now], player| {
                let (own, other) =
                    (Pose::from_translation(now), Pose::from_translation(vector(bullet.position)));
                query::intersection_test(&own, player, &other, &Ball::new(bullet.radius))
                    .is_ok_and(|found| found.intersecting)
            }),
            against_player("query::details", |bullet, [_, now], player| {
                balls_touch(bullet, now, player)
            }),
        ],
        Case::Swept => vec![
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
        Case::Needles => {
            vec![against_player("a point in a capsule", |bullet, [_, now], player| {
                let [a, b] = bullet.needle().map(vector);
                Capsule::new(a, b, bullet.radius + player.radius).contains_local_point(now)
            })]
        }
        Case::Bomb => vec![bomb()],
        Case::Shots(enemies) => vec![shots(enemies)],
        Case::Sword | Case::Laser => Vec::new(),
    }
}
