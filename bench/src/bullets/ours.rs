//! Kasuri on columns, and on the structs that the plain loop reads.

use kasuri::bullets::{
    Body, Bullets, Columns, Crossfire, Scanned, Swept, from_fn, scan, shaped, structs,
};
use kasuri::{Beam, Capsule, Circle, Sector};

use super::screen::{Bullet, Screen};
use super::{BOMB_RADIUS, Case, MARGIN, PLAYER_RADIUS};
use crate::race::Entrant;

/// The longest needle with its radius.
const NEEDLE_REACH: f32 = 24.0;

pub fn sword(screen: &Screen) -> Sector {
    Sector::new(screen.player[1], 200.0, 1.0, 2.0)
}

fn columns(screen: &Screen) -> Columns<'_> {
    let [x, y, radius, ..] = &screen.columns;
    Columns::new(x, y, radius).expect("the columns have one length")
}

fn swept_columns(screen: &Screen) -> Columns<'_> {
    let [.., x, y] = &screen.columns;
    columns(screen).swept_from(x, y).expect("the columns have one length")
}

#[inline]
fn needle(bullet: &Bullet) -> Capsule {
    let [a, b] = bullet.needle();
    Capsule::new(a, b, bullet.radius)
}

/// What a game keeps from frame to frame.
#[derive(Default)]
struct Kept {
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

impl Kept {
    fn frame(&mut self, case: Case, screen: &Screen, bullets: impl Bullets<Key = usize>) -> usize {
        let ([before, now], scanned) = (screen.player, &mut self.scanned);
        match case {
            Case::Still | Case::Needles => {
                count(Circle::new(now, PLAYER_RADIUS), MARGIN, bullets, scanned)
            }
            Case::Swept => {
                count(Swept::circle(before, now, PLAYER_RADIUS), MARGIN, bullets, scanned)
            }
            Case::Bomb => count(Circle::new(now, BOMB_RADIUS), 0.0, bullets, scanned),
            Case::Sword => count(sword(screen), 0.0, bullets, scanned),
            Case::Laser => {
                let nodes =
                    screen.laser.iter().map(|&(center, radius)| Circle::new(center, radius));
                self.laser.set_nodes(nodes).expect("the nodes are valid");
                count(&self.laser, 0.0, bullets, scanned)
            }
            Case::Shots(enemies) => {
                let enemies = from_fn(enemies, |index| {
                    Circle::new(screen.enemies[index].0, screen.enemies[index].1)
                });
                self.crossfire.all_hits(bullets, enemies, &mut self.hits);
                self.hits.len()
            }
        }
    }
}

pub fn entrants(case: Case) -> Vec<Entrant<Screen>> {
    let (mut first, mut second) = (Kept::default(), Kept::default());
    let on_columns = move |screen: &Screen| match case {
        Case::Swept => first.frame(case, screen, swept_columns(screen)),
        Case::Needles => {
            let [x, y, ..] = &screen.columns;
            let circles =
                Columns::with_radius(x, y, NEEDLE_REACH).expect("the columns have one length");
            first.frame(case, screen, shaped(circles, |index| needle(&screen.bullets[index])))
        }
        _ => first.frame(case, screen, columns(screen)),
    };
    let on_structs = move |screen: &Screen| {
        let bullets = &screen.bullets;
        match case {
            Case::Swept => second.frame(
                case,
                screen,
                structs(bullets, |bullet| {
                    Swept::circle(bullet.previous, bullet.position, bullet.radius)
                }),
            ),
            Case::Needles => second.frame(case, screen, structs(bullets, needle)),
            _ => second.frame(
                case,
                screen,
                structs(bullets, |bullet| Circle::new(bullet.position, bullet.radius)),
            ),
        }
    };
    vec![
        Entrant::new("kasuri", "columns", on_columns),
        Entrant::new("kasuri-structs", "structs", on_structs),
    ]
}
