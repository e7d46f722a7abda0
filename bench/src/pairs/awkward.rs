//! The scenes of the `awkward` suite: layouts that occur in games, and are worst cases for a broad
//! phase.

use kasuri::Rotation;
use rand::Rng;
use rand_pcg::Pcg64;

use super::scene::BodyShape;

const BULLETS_PER_RING: usize = 200;
const SPIRAL_ARMS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Awkward {
    Rings,
    Spirals,
    Spot,
    Row,
    Column,
    Diagonals,
    Sizes,
    Giants,
    Tiles,
    Teleport,
}

impl Awkward {
    /// Every scene, with its number of bodies.
    pub const ALL: [(Self, usize); 10] = [
        (Self::Rings, 20_000),
        (Self::Spirals, 20_000),
        (Self::Spot, 2000),
        (Self::Row, 20_000),
        (Self::Column, 20_000),
        (Self::Diagonals, 2000),
        (Self::Sizes, 20_000),
        (Self::Giants, 20_000),
        (Self::Tiles, 20_000),
        (Self::Teleport, 20_000),
    ];

    /// Returns a body's initial position and its radius.
    pub fn body(self, index: usize, count: usize, rng: &mut Pcg64) -> ([f32; 2], f32) {
        let radius = match self {
            Self::Sizes => {
                (1.0 + rng.random::<f32>()) * (1 << rng.random_range(0..20)) as f32 / 1024.0
            }
            Self::Giants if index.is_multiple_of(100) => 200.0,
            Self::Giants => 0.5,
            _ => BodyShape::RADIUS,
        };
        (self.position_of(index, count, 0, rng), radius)
    }

    pub fn advance(self, positions: &mut [[f32; 2]], frame: usize, rng: &mut Pcg64) {
        let count = positions.len();
        for (index, position) in positions.iter_mut().enumerate() {
            let moving_axes = match self {
                Self::Row => 0..1,
                Self::Column => 1..2,
                Self::Diagonals | Self::Sizes | Self::Giants => 0..2,
                _ => {
                    *position = self.position_of(index, count, frame, rng);
                    continue;
                }
            };
            position[moving_axes].iter_mut().for_each(|at| *at += rng.random_range(-2.0..2.0));
        }
    }

    fn position_of(self, index: usize, count: usize, frame: usize, rng: &mut Pcg64) -> [f32; 2] {
        let mut within = |side: f32| [(); 2].map(|()| rng.random_range(0.0..side));
        // Bullets move outwards by 2 per frame, and restart at the source.
        let fired = |decidegrees: usize, head_start: usize, range: usize| {
            let direction = Rotation::from_degrees(decidegrees as f32 / 10.0).direction();
            // With integer distances, many pairs would touch exactly, and the peers' rounding would
            // change their counts.
            (direction * (((head_start + 2 * frame) % range) as f32 + 0.37)).to_array()
        };
        let (n, side) = (count as f32, count.isqrt());
        match self {
            Self::Rings => fired(
                index % BULLETS_PER_RING * 3600 / BULLETS_PER_RING,
                index / BULLETS_PER_RING * 20,
                count / BULLETS_PER_RING * 20,
            ),
            Self::Spirals => fired(
                index % SPIRAL_ARMS * 3600 / SPIRAL_ARMS + index / SPIRAL_ARMS * 37,
                index / SPIRAL_ARMS / 2,
                count / SPIRAL_ARMS / 2,
            ),
            Self::Spot => [frame as f32, 0.0],
            Self::Row => [within(16.0 * n)[0], 0.0],
            Self::Column => [0.0, within(16.0 * n)[0]],
            Self::Diagonals => within((4000.0 * n).sqrt()),
            Self::Sizes => within((1e6 * n).sqrt()),
            Self::Giants => within((2000.0 * n).sqrt()),
            Self::Tiles => [index % side, index / side]
                .map(|cell| cell as f32 * 2.0 * BodyShape::RADIUS + frame as f32),
            Self::Teleport => within((200.0 * n).sqrt()),
        }
    }
}
