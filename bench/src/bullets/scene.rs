//! The scene of the `bullets` suite. It stores the bullets both as structs (AoS) and as columns
//! (SoA).

use kasuri::{Rotation, Vec2};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

const SIZE: Vec2 = Vec2::new(1920.0, 1080.0);
const MAX_ENEMIES: usize = 200;

/// A bullet, in the layout that a hand-written loop uses.
#[derive(Clone, Copy)]
pub struct Bullet {
    pub position: Vec2,
    pub previous: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
}

impl Bullet {
    /// Returns the end points of the bullet as a capsule along its velocity.
    #[inline]
    pub fn needle(&self) -> [Vec2; 2] {
        [self.position - self.velocity * 2.0, self.position + self.velocity * 2.0]
    }
}

pub struct BulletScene {
    pub bullets: Vec<Bullet>,
    /// The x and y of the positions, the radii, and the x and y of the previous positions.
    pub columns: [Vec<f32>; 5],
    /// The player's previous and current position.
    pub player: [Vec2; 2],
    /// The nodes of a curved laser across the screen, with their radii.
    pub laser: Vec<(Vec2, f32)>,
    /// The centres and radii of the enemies.
    pub enemies: Vec<(Vec2, f32)>,
    frame: u32,
}

impl BulletScene {
    pub fn new(count: usize) -> Self {
        let mut rng = Pcg64::seed_from_u64(count as u64);
        let random_point = |rng: &mut Pcg64| {
            Vec2::new(rng.random_range(0.0..SIZE.x), rng.random_range(0.0..SIZE.y))
        };
        let bullet = |_| {
            let (position, heading) =
                (random_point(&mut rng), Rotation::from_degrees(rng.random_range(0.0..360.0)));
            let velocity = heading.direction() * rng.random_range(1.0..8.0);
            Bullet { position, previous: position, velocity, radius: rng.random_range(2.0..8.0) }
        };
        let bullets = (0..count).map(bullet).collect();
        let enemies = (0..MAX_ENEMIES)
            .map(|_| (random_point(&mut rng), rng.random_range(8.0..24.0)))
            .collect();
        let columns = [(); 5].map(|()| vec![0.0; count]);
        Self { bullets, columns, player: [SIZE * 0.5; 2], laser: Vec::new(), enemies, frame: 0 }
    }

    pub fn advance(&mut self) {
        self.frame += 1;
        let wave =
            |degrees: f32| Rotation::from_degrees(self.frame as f32 * 2.0 + degrees).direction();
        self.player = [self.player[1], SIZE * 0.5 + wave(0.0) * 100.0];
        let node = |index: u8| {
            let (fraction, sway) = (f32::from(index) / 63.0, wave(f32::from(index) * 8.0));
            (SIZE * fraction + Vec2::new(0.0, 150.0 * sway.y), 6.0)
        };
        self.laser = (0..64).map(node).collect();

        let [x, y, radius, previous_x, previous_y] = &mut self.columns;
        for (index, bullet) in self.bullets.iter_mut().enumerate() {
            bullet.previous = Vec2::new(
                bullet.position.x.rem_euclid(SIZE.x),
                bullet.position.y.rem_euclid(SIZE.y),
            );
            bullet.position = bullet.previous + bullet.velocity;
            (x[index], y[index], radius[index]) =
                (bullet.position.x, bullet.position.y, bullet.radius);
            (previous_x[index], previous_y[index]) = (bullet.previous.x, bullet.previous.y);
        }
    }
}
