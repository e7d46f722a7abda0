//! A shooter's whole collision step. Run it with `cargo run --example shooter`.

use kasuri::bullets::{Bullet, BulletId, Crossfire, Pool, Scanned, ShotHit, Swept, scan};
use kasuri::{Aabb, Circle, Error, Rotation, Vec2};

const SCREEN: Aabb = Aabb { min: Vec2::ZERO, max: Vec2::new(384.0, 448.0) };

#[derive(Default)]
struct Game {
    /// Where the player was in the last frame, and is now.
    player: [Vec2; 2],
    enemies: Vec<Circle>,
    bullets: Pool,
    shots: Pool,
    frame: u32,
    grazes: usize,
    deaths: usize,
    damage: usize,
    // These are kept only so that a frame allocates nothing.
    scanned: Scanned<BulletId>,
    crossfire: Crossfire,
    hits: Vec<ShotHit<BulletId>>,
    gone_bullets: Vec<(BulletId, Bullet)>,
    gone_shots: Vec<(BulletId, Bullet)>,
}

impl Game {
    fn collide(&mut self) -> Result<(), Error> {
        // Bullets against the player: each is grazed once, and a hit clears the bullets nearby.
        let [before, now] = self.player;
        scan(Swept::circle(before, now, 2.0), 20.0, self.bullets.swept(), &mut self.scanned);
        self.bullets.count_grazes(0, &mut self.scanned);
        self.grazes += self.scanned.grazes.len();
        if !self.scanned.hits.is_empty() {
            self.deaths += 1;
            self.bullets.cancel(Circle::new(now, 120.0), &mut self.gone_bullets);
        }

        // Shots against the enemies: each stops at the first in its way.
        self.crossfire.first_hits(self.shots.swept(), &self.enemies, &mut self.hits);
        for hit in &self.hits {
            self.shots.remove(hit.shot);
            self.damage += 1;
        }

        self.bullets.cull(SCREEN, &mut self.gone_bullets)?;
        self.shots.cull(SCREEN, &mut self.gone_shots)
    }

    /// The boss fires a spiral, and the player sways below it and fires back.
    fn act(&mut self) -> Result<(), Error> {
        self.frame += 1;
        self.bullets.advance(1.0)?;
        self.shots.advance(1.0)?;
        let way = |degrees: u32| Rotation::from_degrees(degrees as f32).direction();
        self.player = [self.player[1], Vec2::new(192.0 + 90.0 * way(self.frame).y, 380.0)];
        let bullet = Bullet::new(self.enemies[0].center, 3.0).velocity(way(self.frame * 17) * 2.0);
        self.bullets.spawn_ring(bullet.harmless_frames(8), 4)?;
        self.shots.spawn(Bullet::new(self.player[1], 2.0).velocity([0.0, -60.0])).map(drop)
    }
}

fn main() -> Result<(), Error> {
    let (player, boss) = (Vec2::new(192.0, 380.0), Circle::new([192.0, 90.0], 24.0));
    let mut game = Game { player: [player; 2], enemies: vec![boss], ..Game::default() };
    for _ in 0..600 {
        game.act()?;
        game.collide()?;
    }
    let Game { grazes, deaths, damage, .. } = game;
    println!("In ten seconds: {grazes} grazes, {deaths} deaths and {damage} hits on the boss.");
    assert!(grazes > deaths && deaths > 0 && damage > 0);
    Ok(())
}
