//! The scenes of the `awkward` suite, which games bring and which are hard on an index.

use kasuri::Rotation;
use rand::Rng;
use rand_pcg::Pcg64;

use super::scene::Figure;

const RING: usize = 200;
const ARMS: usize = 5;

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
    /// Each with its number of bodies.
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

    /// A body's first position, and its radius.
    pub fn body(self, index: usize, count: usize, rng: &mut Pcg64) -> ([f32; 2], f32) {
        let radius = match self {
            Self::Sizes => {
                (1.0 + rng.random::<f32>()) * (1 << rng.random_range(0..20)) as f32 / 1024.0
            }
            Self::Giants if index.is_multiple_of(100) => 200.0,
            Self::Giants => 0.5,
            _ => Figure::RADIUS,
        };
        (self.place(index, count, 0, rng), radius)
    }

    pub fn advance(self, positions: &mut [[f32; 2]], frame: usize, rng: &mut Pcg64) {
        let count = positions.len();
        for (index, position) in positions.iter_mut().enumerate() {
            let walks = match self {
                Self::Row => 0..1,
                Self::Column => 1..2,
                Self::Diagonals | Self::Sizes | Self::Giants => 0..2,
                _ => {
                    *position = self.place(index, count, frame, rng);
                    continue;
                }
            };
            position[walks].iter_mut().for_each(|at| *at += rng.random_range(-2.0..2.0));
        }
    }

    fn place(self, index: usize, count: usize, frame: usize, rng: &mut Pcg64) -> [f32; 2] {
        let mut within = |side: f32| [(); 2].map(|()| rng.random_range(0.0..side));
        // Bullets fly out by 2 a frame, and start again at the source.
        let fired = |degrees: usize, head_start: usize, range: usize| {
            let way = Rotation::from_degrees(degrees as f32 / 10.0).direction();
            // Whole distances would make many pairs just touch, which the peers' rounding cannot decide.
            (way * (((head_start + 2 * frame) % range) as f32 + 0.37)).to_array()
        };
        let (n, side) = (count as f32, count.isqrt());
        match self {
            Self::Rings => fired(index % RING * 3600 / RING, index / RING * 20, count / RING * 20),
            Self::Spirals => fired(
                index % ARMS * 3600 / ARMS + index / ARMS * 37,
                index / ARMS / 2,
                count / ARMS / 2,
            ),
            Self::Spot => [frame as f32, 0.0],
            Self::Row => [within(16.0 * n)[0], 0.0],
            Self::Column => [0.0, within(16.0 * n)[0]],
            Self::Diagonals => within((4000.0 * n).sqrt()),
            Self::Sizes => within((1e6 * n).sqrt()),
            Self::Giants => within((2000.0 * n).sqrt()),
            Self::Tiles => [index % side, index / side]
                .map(|cell| cell as f32 * 2.0 * Figure::RADIUS + frame as f32),
            Self::Teleport => within((200.0 * n).sqrt()),
        }
    }
}
