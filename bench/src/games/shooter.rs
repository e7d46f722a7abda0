//! The state of a shooter, laid out as such games usually do.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::{Step, hand};

pub const FIELD: [f32; 2] = [384.0, 448.0];
pub const PLAYER_RADIUS: f32 = 2.0;
pub const MARGIN: f32 = 22.0;
/// An item is picked up within the first distance, and attracted within the second.
pub const ITEM_RANGES: [f32; 2] = [16.0, 60.0];
/// The radii of each kind of bullet. Two of them are round.
pub const KINDS: [[f32; 2]; 4] = [[3.0, 3.0], [5.0, 2.5], [8.0, 8.0], [9.0, 2.0]];
/// The share of bullets that are dead in the scenes in which nothing kills them.
const DEAD: f64 = 0.06;

#[repr(C)]
pub struct Bullet {
    pub x: f32,
    pub y: f32,
    velocity: [f32; 2],
    pub angle: f32,
    /// The longer radius of its kind.
    pub reach: f32,
    steering: [f32; 2],
    pub kind: u32,
    script_state: [u32; 3],
    pub is_alive: bool,
    pub has_grazed: bool,
    sprite: u64,
}

const _: () = assert!(size_of::<Bullet>() == 64);

#[derive(Clone, Copy, Default)]
pub struct Disc {
    pub x: f32,
    pub y: f32,
    pub radius: f32,
}

/// A shot of the player's, or an item.
pub struct Falling {
    pub disc: Disc,
    speed: f32,
    pub is_alive: bool,
}

pub struct Enemy {
    pub x: f32,
    pub y: f32,
    /// Each is relative to the enemy.
    pub hitboxes: Vec<Disc>,
}

pub struct Shooter {
    pub bullets: Vec<Bullet>,
    pub lasers: Vec<Vec<Disc>>,
    pub shots: Vec<Falling>,
    pub enemies: Vec<Enemy>,
    pub items: Vec<Falling>,
    pub player: [f32; 2],
    /// The radius of the bomb, which goes off in one frame of ten.
    pub bomb: Option<f32>,
    laser_phases: Vec<f32>,
    frame: u16,
    step: Step,
    rng: Pcg64,
}

impl Shooter {
    pub fn new(count: usize, step: Step) -> Self {
        let mut rng = Pcg64::seed_from_u64(1);
        let bullet = |_| {
            let [x, y] = FIELD.map(|side| rng.random_range(0.0..side));
            let (angle, speed) =
                (rng.random_range(0.0..std::f32::consts::TAU), rng.random_range(1.0..4.0));
            let (kind, direction) =
                (rng.random_range(0..4), kasuri::Rotation::from_radians(angle).direction());
            let (velocity, reach) = ((direction * speed).to_array(), KINDS[kind as usize][0]);
            let is_alive = step == Step::Whole || !rng.random_bool(DEAD);
            let (steering, script_state, has_grazed, sprite) = Default::default();
            Bullet {
                x,
                y,
                velocity,
                angle,
                reach,
                steering,
                kind,
                script_state,
                is_alive,
                has_grazed,
                sprite,
            }
        };
        let bullets = (0..count).map(bullet).collect();
        let mut falling = |radius: f32, speeds: std::ops::RangeInclusive<f32>| {
            let [x, y] = FIELD.map(|side| rng.random_range(0.0..side));
            Falling { disc: Disc { x, y, radius }, speed: rng.random_range(speeds), is_alive: true }
        };
        let shots = (0..120).map(|_| falling(5.0, -14.0..=-14.0)).collect();
        let items = (0..200).map(|_| falling(0.0, 1.0..=3.0)).collect();
        let hitboxes = [[0.0, 0.0, 14.0], [-18.0, 4.0, 8.0], [18.0, 4.0, 8.0]]
            .map(|[x, y, radius]| Disc { x, y, radius });
        let enemy = |_| Enemy {
            x: rng.random_range(20.0..364.0),
            y: rng.random_range(20.0..200.0),
            hitboxes: hitboxes.into(),
        };
        let enemies = (0..20).map(enemy).collect();
        let laser_phases = (0..12).map(|_| rng.random_range(0.0..100.0)).collect();
        let lasers = vec![vec![Disc::default(); 64]; 12];
        Self {
            bullets,
            lasers,
            shots,
            enemies,
            items,
            player: [0.0; 2],
            bomb: None,
            laser_phases,
            frame: 0,
            step,
            rng,
        }
    }

    /// Applies the last frame's collisions, and moves everything. What is dead returns when it wraps around.
    pub fn advance(&mut self) {
        if self.step == Step::Whole {
            hand::apply(self);
        }
        self.frame += 1;
        let (time, direction) =
            (f32::from(self.frame), |angle| kasuri::Rotation::from_radians(angle).direction());
        self.player =
            [192.0 + 120.0 * direction(time * 0.02).y, 340.0 + 50.0 * direction(time * 0.031).x];
        self.bomb = (self.frame % 200).checked_sub(180).map(|age| 8.0 * f32::from(age + 1));
        for bullet in &mut self.bullets {
            let [x, y] = [bullet.x + bullet.velocity[0], bullet.y + bullet.velocity[1]];
            (bullet.x, bullet.y) = (x, y);
            if !((0.0..=FIELD[0]).contains(&x) && (0.0..=FIELD[1]).contains(&y)) {
                (bullet.x, bullet.y, bullet.has_grazed) =
                    (x.rem_euclid(FIELD[0]), y.rem_euclid(FIELD[1]), false);
                bullet.is_alive = self.step == Step::Whole || !self.rng.random_bool(DEAD);
            }
        }
        for (nodes, phase) in self.lasers.iter_mut().zip(&self.laser_phases) {
            for (node, index) in nodes.iter_mut().zip((0..64_u8).map(f32::from)) {
                let age = phase + (time - index) * 0.012;
                let [x, y] = [
                    192.0 + 180.0 * direction(age * 1.3).y,
                    224.0 + 210.0 * direction(age + phase).y,
                ];
                *node = Disc { x, y, radius: 1.0 + 4.0 * direction(index * 0.0498).y };
            }
        }
        for Falling { disc, speed, is_alive } in self.shots.iter_mut().chain(&mut self.items) {
            let y = disc.y + *speed;
            disc.y = y.rem_euclid(FIELD[1]);
            *is_alive |= disc.y != y;
        }
    }
}
