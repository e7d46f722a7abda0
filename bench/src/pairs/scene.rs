//! The scenes of the `pairs` suite. All contenders read the same scene.

use std::f32::consts::TAU;

use kasuri::Rotation;
use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::awkward::Awkward;
use crate::ray::Ray;

const ENEMIES: usize = 200;
const AWKWARD_SEED: usize = 8;
const BODIES_PER_RAY: usize = 50;
const CLUSTERS: usize = 32;
/// The maximum distance that a body moves in a frame, on each axis.
const MAX_STEP: f32 = 2.0;
const RADIANS_PER_FRAME: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SceneKind {
    Uniform,
    Mixed,
    Clusters,
    Seam,
    Resting,
    Shapes,
    Layers,
    Churn,
    Flying,
    Swept,
    Rays,
    Awkward(Awkward),
}

impl SceneKind {
    pub const ALL: [Self; 11] = [
        Self::Uniform,
        Self::Mixed,
        Self::Clusters,
        Self::Seam,
        Self::Resting,
        Self::Shapes,
        Self::Layers,
        Self::Churn,
        Self::Flying,
        Self::Swept,
        Self::Rays,
    ];

    /// Returns the maximum speed on each axis, if the bodies keep their velocities.
    fn max_speed(self) -> Option<f32> {
        match self {
            Self::Flying | Self::Rays => Some(3.0),
            Self::Swept => Some(8.0),
            _ => None,
        }
    }

    /// Returns the shapes that the bodies use cyclically, or `None` if all are circles.
    pub fn shapes(self) -> Option<&'static [BodyShape]> {
        match self {
            Self::Shapes => {
                Some(&[BodyShape::Circle, BodyShape::Capsule, BodyShape::Box, BodyShape::Hexagon])
            }
            Self::Awkward(Awkward::Diagonals) => Some(&[BodyShape::Diagonal]),
            Self::Awkward(Awkward::Tiles) => Some(&[BodyShape::Tile]),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum BodyShape {
    Circle,
    Capsule,
    Box,
    Hexagon,
    /// A long, thin capsule at 45°.
    Diagonal,
    /// An axis-aligned square whose half size is the body's radius.
    Tile,
}

impl BodyShape {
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
    pub kind: SceneKind,
    pub positions: Vec<[f32; 2]>,
    pub radii: Vec<f32>,
    /// The rotations of the bodies. The list is empty except in the `shapes` scene.
    pub rotations: Vec<Rotation>,
    /// The bodies that moved in this frame, in ascending order.
    pub moved: Vec<u32>,
    /// The bodies that were removed in this frame. A new body at another position replaces each.
    pub replaced: Vec<u32>,
    /// The number of enemies in the `layers` scene. They come first, and the other bodies are
    /// bullets.
    pub enemies: usize,
    /// The positions of the previous frame. The list is empty except in the `swept` scene.
    pub starts: Vec<[f32; 2]>,
    /// The rays to cast after finding the pairs. The list is empty except in the `rays` scene.
    pub rays: Vec<Ray>,
    velocities: Vec<[f32; 2]>,
    angles: Vec<f32>,
    pub side: f32,
    rng: Pcg64,
    frame: usize,
}

impl Scene {
    pub fn new(kind: SceneKind, count: usize) -> Self {
        let seed = SceneKind::ALL.iter().position(|&other| other == kind).unwrap_or(AWKWARD_SEED);
        let mut rng = Pcg64::seed_from_u64(count as u64 * 16 + seed as u64);
        let n = count as f32;
        let area_each = match kind {
            SceneKind::Mixed => 4000.0,
            _ if kind.max_speed().is_some() => 1500.0,
            _ => 200.0,
        };
        let side = (n * area_each).sqrt();
        let enemies = if kind == SceneKind::Layers { ENEMIES } else { 0 };
        let clusters: Vec<[f32; 2]> =
            (0..CLUSTERS).map(|_| [(); 2].map(|()| rng.random_range(-1e5..1e5))).collect();
        let cluster_spread = (200.0 * n / CLUSTERS as f32).sqrt() / 2.0;

        let body = |index: usize| {
            if let SceneKind::Awkward(awkward) = kind {
                return awkward.body(index, count, &mut rng);
            }
            let radius = match kind {
                SceneKind::Mixed => match rng.random_range(0..100) {
                    0 => rng.random_range(64.0..256.0),
                    1..10 => rng.random_range(8.0..32.0),
                    _ => rng.random_range(2.0..6.0),
                },
                SceneKind::Layers if index < enemies => rng.random_range(12.0..32.0),
                _ if kind.max_speed().is_some() => rng.random_range(3.0..9.0),
                _ => BodyShape::RADIUS,
            };
            let mut around = |limit: f32| rng.random_range(-limit..limit);
            let position = match kind {
                SceneKind::Clusters => clusters[index % CLUSTERS]
                    .map(|at| at + around(cluster_spread) + around(cluster_spread)),
                SceneKind::Seam if index.is_multiple_of(2) => [around(4.0 * n), around(3.0)],
                SceneKind::Seam => [around(3.0), around(4.0 * n)],
                SceneKind::Layers => [1920.0, 1080.0].map(|side| rng.random_range(0.0..side)),
                _ => [side; 2].map(|side| rng.random_range(0.0..side)),
            };
            (position, radius)
        };
        let (positions, radii): (Vec<_>, Vec<_>) = (0..enemies + count).map(body).unzip();

        let rotating = if kind == SceneKind::Shapes { count } else { 0 };
        let angles: Vec<f32> = (0..rotating).map(|_| rng.random_range(0.0..TAU)).collect();
        let rotations = angles.iter().copied().map(Rotation::from_radians).collect();
        let moved = match kind {
            SceneKind::Resting => one_in_twenty(&mut rng, count),
            _ => (0..positions.len() as u32).collect(),
        };
        let velocities = kind.max_speed().map_or(Vec::new(), |max| {
            (0..count).map(|_| [(); 2].map(|()| rng.random_range(-max..max))).collect()
        });
        Self {
            kind,
            starts: if kind == SceneKind::Swept { positions.clone() } else { Vec::new() },
            rays: vec![
                Ray::default();
                if kind == SceneKind::Rays { count / BODIES_PER_RAY } else { 0 }
            ],
            velocities,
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
        if let SceneKind::Awkward(awkward) = self.kind {
            return awkward.advance(&mut self.positions, self.frame, &mut self.rng);
        }
        if !self.velocities.is_empty() {
            return self.fly();
        }
        if self.kind == SceneKind::Churn {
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
            for axis in (0..2).filter(|&axis| self.kind != SceneKind::Seam || axis == id % 2) {
                self.positions[id][axis] += self.rng.random_range(-MAX_STEP..MAX_STEP);
            }
        }
        for (angle, rotation) in self.angles.iter_mut().zip(&mut self.rotations) {
            *angle += RADIANS_PER_FRAME;
            *rotation = Rotation::from_radians(*angle);
        }
    }

    fn fly(&mut self) {
        self.starts
            .iter_mut()
            .zip(&self.positions)
            .for_each(|(start, position)| *start = *position);
        for (at, speed) in
            self.positions.as_flattened_mut().iter_mut().zip(self.velocities.as_flattened_mut())
        {
            if !(0.0..=self.side).contains(&(*at + *speed)) {
                *speed = -*speed;
            }
            *at += *speed;
        }
        self.rays.fill_with(|| Ray::random(&mut self.rng, self.side));
    }
}

fn one_in_twenty(rng: &mut Pcg64, count: usize) -> Vec<u32> {
    let mut ids: Vec<u32> =
        sample(rng, count, count / 20).into_iter().map(|id| id as u32).collect();
    ids.sort_unstable();
    ids
}
