//! The loops that shooters write by hand, and the time that it takes only to read the columns.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};
use kasuri::Vec2;

use super::screen::{Bullet, Screen};
use super::{BOMB_RADIUS, Case, GRAZE_RADIUS, PLAYER_RADIUS, ours};
use crate::race::Entrant;

/// The indices of the hits, and of the grazes.
pub type Lists = [Vec<usize>; 2];

/// The squared distance from the origin to the way from `from` to `to`.
#[inline]
fn squared_to(from: Vec2, to: Vec2) -> f32 {
    let along = to - from;
    let nearest = from + along * (-from.dot(along) / along.dot(along).max(1e-12)).clamp(0.0, 1.0);
    nearest.dot(nearest)
}

#[inline]
fn player_loop(screen: &Screen, [hits, grazes]: &mut Lists, squared: impl Fn(&Bullet) -> f32) {
    for (index, bullet) in screen.bullets.iter().enumerate() {
        let (squared, hit, graze) =
            (squared(bullet), bullet.radius + PLAYER_RADIUS, bullet.radius + GRAZE_RADIUS);
        if squared <= graze * graze {
            if squared <= hit * hit { hits.push(index) } else { grazes.push(index) }
        }
    }
}

#[inline]
fn hit_loop(screen: &Screen, hits: &mut Vec<usize>, is_hit: impl Fn(&Bullet) -> bool) {
    hits.extend(
        screen
            .bullets
            .iter()
            .enumerate()
            .filter(|(_, bullet)| is_hit(bullet))
            .map(|(index, _)| index),
    );
}

#[inline]
fn is_within(offset: Vec2, reach: f32) -> bool {
    offset.dot(offset) <= reach * reach
}

fn plain_loop(case: Case, screen: &Screen, lists: &mut Lists) {
    let [before, now] = screen.player;
    match case {
        Case::Still => {
            player_loop(screen, lists, |bullet| (bullet.position - now).dot(bullet.position - now))
        }
        Case::Swept => player_loop(screen, lists, |bullet| {
            squared_to(bullet.previous - before, bullet.position - now)
        }),
        Case::Needles => player_loop(screen, lists, |bullet| {
            squared_to(bullet.needle()[0] - now, bullet.needle()[1] - now)
        }),
        Case::Bomb => hit_loop(screen, &mut lists[0], |bullet| {
            is_within(bullet.position - now, bullet.radius + BOMB_RADIUS)
        }),
        Case::Sword => {
            let sword = ours::sword(screen);
            let side = |hand: f32| {
                kasuri::Rotation::from_radians(sword.rotation.radians() + hand * sword.spread)
                    .direction()
            };
            let [right, left] = [side(-0.5), side(0.5)];
            hit_loop(screen, &mut lists[0], |bullet| {
                let (at, squared) = (bullet.position - now, bullet.radius * bullet.radius);
                is_within(at, sword.radius + bullet.radius)
                    && ((right.x * at.y >= right.y * at.x && left.x * at.y <= left.y * at.x)
                        || [right, left]
                            .iter()
                            .any(|&side| squared_to(at, at - side * sword.radius) <= squared))
            });
        }
        Case::Laser => hit_loop(screen, &mut lists[0], |bullet| {
            screen.laser.windows(2).any(|link| {
                let reach = link[0].1 + bullet.radius;
                squared_to(link[0].0 - bullet.position, link[1].0 - bullet.position)
                    <= reach * reach
            })
        }),
        Case::Shots(enemies) => {
            for &(center, radius) in &screen.enemies[..enemies] {
                hit_loop(screen, &mut lists[0], |bullet| {
                    is_within(bullet.position - center, bullet.radius + radius)
                });
            }
        }
    }
}

/// Reads the columns side by side, or one after another, with the widest vectors that there are.
fn read<const COUNT: usize>(columns: &[Vec<f32>], side_by_side: bool) {
    #[inline(always)]
    fn fold<S: Simd, const COUNT: usize>(simd: S, columns: [&[f32]; COUNT]) {
        // Loads that span two cache lines are slower. The few numbers at the ends are left out.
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

pub fn entrants(case: Case) -> Vec<Entrant<Screen>> {
    let mut lists = Lists::default();
    let mut entrants = vec![Entrant::new("baseline-loop", "structs", move |screen: &Screen| {
        lists.iter_mut().for_each(Vec::clear);
        plain_loop(case, screen, &mut lists);
        lists[0].len() + lists[1].len()
    })];
    let read = match case {
        Case::Still => read::<3>,
        Case::Swept => read::<5>,
        _ => return entrants,
    };
    for (usage, side_by_side) in [("side by side", true), ("one after another", false)] {
        entrants.push(Entrant::without_results("baseline-read", usage, move |screen: &Screen| {
            read(&screen.columns, side_by_side)
        }));
    }
    entrants
}
