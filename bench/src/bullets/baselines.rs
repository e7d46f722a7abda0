//! Baselines: the loops that shooters write by hand, and a loop that only reads the columns.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};
use kasuri::Vec2;

use super::scene::{Bullet, BulletScene};
use super::{BOMB_RADIUS, BulletCase, GRAZE_RADIUS, PLAYER_RADIUS, ours};
use crate::harness::Variant;

/// The indices of the hits, and of the grazes.
pub type HitLists = [Vec<usize>; 2];

/// Returns the squared distance from the origin to the segment between `from` and `to`.
#[inline]
fn segment_distance_squared(from: Vec2, to: Vec2) -> f32 {
    let along = to - from;
    let nearest = from + along * (-from.dot(along) / along.dot(along).max(1e-12)).clamp(0.0, 1.0);
    nearest.dot(nearest)
}

#[inline]
fn player_loop(
    scene: &BulletScene,
    [hits, grazes]: &mut HitLists,
    squared: impl Fn(&Bullet) -> f32,
) {
    for (index, bullet) in scene.bullets.iter().enumerate() {
        let (squared, hit, graze) =
            (squared(bullet), bullet.radius + PLAYER_RADIUS, bullet.radius + GRAZE_RADIUS);
        if squared <= graze * graze {
            if squared <= hit * hit { hits.push(index) } else { grazes.push(index) }
        }
    }
}

#[inline]
fn hit_loop(scene: &BulletScene, hits: &mut Vec<usize>, is_hit: impl Fn(&Bullet) -> bool) {
    hits.extend(
        scene
            .bullets
            .iter()
            .enumerate()
            .filter(|(_, bullet)| is_hit(bullet))
            .map(|(index, _)| index),
    );
}

#[inline]
fn is_within(offset: Vec2, radius_sum: f32) -> bool {
    offset.dot(offset) <= radius_sum * radius_sum
}

fn plain_loop(case: BulletCase, scene: &BulletScene, lists: &mut HitLists) {
    let [before, now] = scene.player;
    match case {
        BulletCase::Still => {
            player_loop(scene, lists, |bullet| (bullet.position - now).dot(bullet.position - now))
        }
        BulletCase::Swept => player_loop(scene, lists, |bullet| {
            segment_distance_squared(bullet.previous - before, bullet.position - now)
        }),
        BulletCase::Needles => player_loop(scene, lists, |bullet| {
            segment_distance_squared(bullet.needle()[0] - now, bullet.needle()[1] - now)
        }),
        BulletCase::Bomb => hit_loop(scene, &mut lists[0], |bullet| {
            is_within(bullet.position - now, bullet.radius + BOMB_RADIUS)
        }),
        BulletCase::Sword => {
            let sword = ours::sword(scene);
            let side = |fraction: f32| {
                kasuri::Rotation::from_radians(sword.rotation.radians() + fraction * sword.spread)
                    .direction()
            };
            let [right, left] = [side(-0.5), side(0.5)];
            hit_loop(scene, &mut lists[0], |bullet| {
                let (at, squared) = (bullet.position - now, bullet.radius * bullet.radius);
                is_within(at, sword.radius + bullet.radius)
                    && ((right.x * at.y >= right.y * at.x && left.x * at.y <= left.y * at.x)
                        || [right, left].iter().any(|&side| {
                            segment_distance_squared(at, at - side * sword.radius) <= squared
                        }))
            });
        }
        BulletCase::Laser => hit_loop(scene, &mut lists[0], |bullet| {
            scene.laser.windows(2).any(|segment| {
                let radius_sum = segment[0].1 + bullet.radius;
                segment_distance_squared(
                    segment[0].0 - bullet.position,
                    segment[1].0 - bullet.position,
                ) <= radius_sum * radius_sum
            })
        }),
        BulletCase::Shots(enemies) => {
            for &(center, radius) in &scene.enemies[..enemies] {
                hit_loop(scene, &mut lists[0], |bullet| {
                    is_within(bullet.position - center, bullet.radius + radius)
                });
            }
        }
    }
}

/// Reads the columns with the widest SIMD level available, either together or one after another.
fn read<const COUNT: usize>(columns: &[Vec<f32>], side_by_side: bool) {
    #[inline(always)]
    fn fold<S: Simd, const COUNT: usize>(simd: S, columns: [&[f32]; COUNT]) {
        // Loads that span two cache lines are slower, so skip the few unaligned values at the ends.
        let blocks =
            columns.map(|column| column[column.as_ptr().align_offset(64)..].as_chunks::<16>().0);
        let count = blocks.iter().map(|column| column.len()).min().unwrap_or(0);
        let blocks = blocks.map(|column| &column[..count]);
        let mut all = u32x16::splat(simd, 0);
        for index in 0..count {
            for column in blocks {
                all ^= f32x16::load_array_ref(simd, &column[index]).to_bits();
            }
        }
        black_box(all);
    }
    let columns: [&[f32]; COUNT] = std::array::from_fn(|index| &columns[index][..]);
    dispatch!(Level::new(), simd => if side_by_side {
        fold(simd, columns);
    } else {
        for column in columns {
            fold(simd, [column]);
        }
    });
}

pub fn variants(case: BulletCase) -> Vec<Variant<BulletScene>> {
    let mut lists = HitLists::default();
    let mut variants =
        vec![Variant::new("baseline-loop", "structs", move |scene: &BulletScene| {
            lists.iter_mut().for_each(Vec::clear);
            plain_loop(case, scene, &mut lists);
            lists[0].len() + lists[1].len()
        })];
    let read = match case {
        BulletCase::Still => read::<3>,
        BulletCase::Swept => read::<5>,
        _ => return variants,
    };
    for (usage, side_by_side) in [("side by side", true), ("one after another", false)] {
        variants.push(Variant::without_results(
            "baseline-read",
            usage,
            move |scene: &BulletScene| read(&scene.columns, side_by_side),
        ));
    }
    variants
}
