//! The scenes of the `pairs` suite. Every contender reads the same one.

use std::f32::consts::TAU;

use kasuri::Rotation;
use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::awkward::Awkward;

const ENEMIES: usize = 200;
const HEAPS: usize = 32;
/// The most that a body moves in a frame, on each axis.
const STEP: f32 = 2.0;
const TURN: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Uniform,
    Mixed,
    Clusters,
    Seam,
    Resting,
    Shapes,
    Layers,
    Churn,
    Awkward(Awkward),
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Uniform,
        Self::Mixed,
        Self::Clusters,
        Self::Seam,
        Self::Resting,
        Self::Shapes,
        Self::Layers,
        Self::Churn,
    ];

    /// The shapes that its bodies have in turn, unless all are circles.
    pub fn figures(self) -> Option<&'static [Figure]> {
        match self {
            Self::Shapes => Some(&[Figure::Circle, Figure::Capsule, Figure::Box, Figure::Hexagon]),
            Self::Awkward(Awkward::Diagonals) => Some(&[Figure::Diagonal]),
            Self::Awkward(Awkward::Tiles) => Some(&[Figure::Tile]),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Figure {
    Circle,
    Capsule,
    Box,
    Hexagon,
    /// A long, thin capsule at 45°.
    Diagonal,
    /// An upright square of the body's radius.
    Tile,
}

impl Figure {
    pub const RADIUS: f32 = 4.0;
    pub const CAPSULE_HALF_LENGTH: f32 = 3.0;
    pub const CAPSULE_RADIUS: f32 = 2.5;
    pub const BOX_HALF_SIZE: [f32; 2] = [4.0, 3.0];
    pub const DIAGONAL_END: [f32; 2] = [150.0, 150.0];
    pub const DIAGONAL_RADIUS: f32 = 0.5;
}

pub fn hexagon(radius: f32) -> [[f32; 2]; 6] {
    [0.0, 60.0, 120.0, 180.0, 240.0, 300.0]
        .map(|degrees| (Rotation::from_degrees(degrees).direction() * radius).to_array())
}

pub struct Scene {
    pub kind: Kind,
    pub positions: Vec<[f32; 2]>,
    pub radii: Vec<f32>,
    /// Only in the `shapes` scene.
    pub rotations: Vec<Rotation>,
    /// The bodies that moved in this frame, in ascending order.
    pub moved: Vec<u32>,
    /// The bodies that were removed in this frame, each for a new one somewhere else.
    pub replaced: Vec<u32>,
    /// In the `layers` scene, the first bodies are enemies and the rest are bullets.
    pub enemies: usize,
    angles: Vec<f32>,
    pub side: f32,
    rng: Pcg64,
    frame: usize,
}

impl Scene {
    pub fn new(kind: Kind, count: usize) -> Self {
        let seed = Kind::ALL.iter().position(|&own| own == kind).unwrap_or(Kind::ALL.len());
        let mut rng = Pcg64::seed_from_u64(count as u64 * 16 + seed as u64);
        let n = count as f32;
        let side = (n * if kind == Kind::Mixed { 4000.0 } else { 200.0 }).sqrt();
        let enemies = if kind == Kind::Layers { ENEMIES } else { 0 };
        let heaps: Vec<[f32; 2]> =
            (0..HEAPS).map(|_| [(); 2].map(|()| rng.random_range(-1e5..1e5))).collect();
        let heap_reach = (200.0 * n / HEAPS as f32).sqrt() / 2.0;

        let body = |index: usize| {
            if let Kind::Awkward(awkward) = kind {
                return awkward.body(index, count, &mut rng);
            }
            let radius = match kind {
                Kind::Mixed => match rng.random_range(0..100) {
                    0 => rng.random_range(64.0..256.0),
                    1..10 => rng.random_range(8.0..32.0),
                    _ => rng.random_range(2.0..6.0),
                },
                Kind::Layers if index < enemies => rng.random_range(12.0..32.0),
                _ => Figure::RADIUS,
            };
            let mut around = |reach: f32| rng.random_range(-reach..reach);
            let position = match kind {
                Kind::Clusters => {
                    heaps[index % HEAPS].map(|at| at + around(heap_reach) + around(heap_reach))
                }
                Kind::Seam if index.is_multiple_of(2) => [around(4.0 * n), around(3.0)],
                Kind::Seam => [around(3.0), around(4.0 * n)],
                Kind::Layers => [1920.0, 1080.0].map(|side| rng.random_range(0.0..side)),
                _ => [side; 2].map(|side| rng.random_range(0.0..side)),
            };
            (position, radius)
        };
        let (positions, radii): (Vec<_>, Vec<_>) = (0..enemies + count).map(body).unzip();

        let turning = if kind == Kind::Shapes { count } else { 0 };
        let angles: Vec<f32> = (0..turning).map(|_| rng.random_range(0.0..TAU)).collect();
        let rotations = angles.iter().copied().map(Rotation::from_radians).collect();
        let moved = match kind {
            Kind::Resting => one_in_twenty(&mut rng, count),
            _ => (0..positions.len() as u32).collect(),
        };
        Self {
            kind,
            positions,
            radii,
            rotations,
            moved,
            replaced: Vec::new(),
            enemies,
            angles,
            side,
            rng,
            frame: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn advance(&mut self) {
        self.frame += 1;
        if let Kind::Awkward(awkward) = self.kind {
            return awkward.advance(&mut self.positions, self.frame, &mut self.rng);
        }
        if self.kind == Kind::Churn {
            self.replaced = one_in_twenty(&mut self.rng, self.positions.len());
            self.moved = (0..self.len() as u32)
                .filter(|id| self.replaced.binary_search(id).is_err())
                .collect();
            for &id in &self.replaced {
                self.positions[id as usize] =
                    [self.side; 2].map(|side| self.rng.random_range(0.0..side));
            }
        }
        for id in self.moved.iter().map(|&id| id as usize) {
            for axis in (0..2).filter(|&axis| self.kind != Kind::Seam || axis == id % 2) {
                self.positions[id][axis] += self.rng.random_range(-STEP..STEP);
            }
        }
        for (angle, rotation) in self.angles.iter_mut().zip(&mut self.rotations) {
            *angle += TURN;
            *rotation = Rotation::from_radians(*angle);
        }
    }
}

fn one_in_twenty(rng: &mut Pcg64, count: usize) -> Vec<u32> {
    let mut ids: Vec<u32> =
        sample(rng, count, count / 20).into_iter().map(|id| id as u32).collect();
    ids.sort_unstable();
    ids
}
