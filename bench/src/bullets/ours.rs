//! Kasuri, both on columns and on the structs that the hand-written loop reads.

use kasuri::bullets::{
    Body, Bullets, Columns, Crossfire, Scanned, Swept, from_fn, scan, shaped, structs,
};
use kasuri::{Beam, Capsule, Circle, Sector};

use super::scene::{Bullet, BulletScene};
use super::{BOMB_RADIUS, BulletCase, MARGIN, PLAYER_RADIUS};
use crate::harness::Variant;

/// The radius of a circle that bounds the largest needle.
const NEEDLE_BOUNDING_RADIUS: f32 = 24.0;

pub fn sword(scene: &BulletScene) -> Sector {
    Sector::new(scene.player[1], 200.0, 1.0, 2.0)
}

fn columns(scene: &BulletScene) -> Columns<'_> {
    let [x, y, radius, ..] = &scene.columns;
    Columns::new(x, y, radius).expect("the columns have one length")
}

fn swept_columns(scene: &BulletScene) -> Columns<'_> {
    let [.., x, y] = &scene.columns;
    columns(scene).swept_from(x, y).expect("the columns have one length")
}

#[inline]
fn needle(bullet: &Bullet) -> Capsule {
    let [a, b] = bullet.needle();
    Capsule::new(a, b, bullet.radius)
}

/// The buffers that a game reuses in every frame.
#[derive(Default)]
struct Buffers {
    scanned: Scanned,
    laser: Beam,
    crossfire: Crossfire,
    hits: Vec<kasuri::bullets::ShotHit>,
}

fn count(
    target: impl Body,
    margin: f32,
    bullets: impl Bullets<Key = usize>,
    scanned: &mut Scanned,
) -> usize {
    scan(target, margin, bullets, scanned);
    scanned.hits.len() + scanned.grazes.len()
}

impl Buffers {
    fn frame(
        &mut self,
        case: BulletCase,
        scene: &BulletScene,
        bullets: impl Bullets<Key = usize>,
    ) -> usize {
        let ([before, now], scanned) = (scene.player, &mut self.scanned);
        match case {
            BulletCase::Still | BulletCase::Needles => {
                count(Circle::new(now, PLAYER_RADIUS), MARGIN, bullets, scanned)
            }
            BulletCase::Swept => {
                count(Swept::circle(before, now, PLAYER_RADIUS), MARGIN, bullets, scanned)
            }
            BulletCase::Bomb => count(Circle::new(now, BOMB_RADIUS), 0.0, bullets, scanned),
            BulletCase::Sword => count(sword(scene), 0.0, bullets, scanned),
            BulletCase::Laser => {
                let nodes = scene.laser.iter().map(|&(center, radius)| Circle::new(center, radius));
                self.laser.set_nodes(nodes).expect("the nodes are valid");
                count(&self.laser, 0.0, bullets, scanned)
            }
            BulletCase::Shots(enemies) => {
                let enemies = from_fn(enemies, |index| {
                    Circle::new(scene.enemies[index].0, scene.enemies[index].1)
                });
                self.crossfire.all_hits(bullets, enemies, &mut self.hits);
                self.hits.len()
            }
        }
    }
}

pub fn variants(case: BulletCase) -> Vec<Variant<BulletScene>> {
    let (mut first, mut second) = (Buffers::default(), Buffers::default());
    let on_columns = move |scene: &BulletScene| match case {
        BulletCase::Swept => first.frame(case, scene, swept_columns(scene)),
        BulletCase::Needles => {
            let [x, y, ..] = &scene.columns;
            let circles = Columns::with_radius(x, y, NEEDLE_BOUNDING_RADIUS)
                .expect("the columns have one length");
            first.frame(case, scene, shaped(circles, |index| needle(&scene.bullets[index])))
        }
        _ => first.frame(case, scene, columns(scene)),
    };
    let on_structs = move |scene: &BulletScene| {
        let bullets = &scene.bullets;
        match case {
            BulletCase::Swept => second.frame(
                case,
                scene,
                structs(bullets, |bullet| {
                    Swept::circle(bullet.previous, bullet.position, bullet.radius)
                }),
            ),
            BulletCase::Needles => second.frame(case, scene, structs(bullets, needle)),
            _ => second.frame(
                case,
                scene,
                structs(bullets, |bullet| Circle::new(bullet.position, bullet.radius)),
            ),
        }
    };
    vec![
        Variant::new("kasuri", "columns", on_columns),
        Variant::new("kasuri-structs", "structs", on_structs),
    ]
}
