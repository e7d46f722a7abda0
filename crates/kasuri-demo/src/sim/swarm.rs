//! The swarm scene: finds all overlapping pairs among many rotating shapes, with a `World` or a
//! `Quadtree`.

use anyhow::Result;
use kasuri::{
    Aabb, Capsule, Circle, Collider, Handle, Obb, Pair, Polygon, Pose, Quadtree, Rotation, Shape,
    Vec2, World, inspect, overlaps,
};

use super::rng::Rng;
use super::{Button, Controls, FIELD, Scene, Telemetry, unit_vector};

const COUNTS: [usize; 5] = [200, 1000, 5000, 20_000, 100_000];
pub const KINDS: usize = 4;
/// The relative sizes of the shapes, each with the number of bodies per thousand that have it.
const SIZES: [(f32, usize); 3] = [(0.8, 600), (1.3, 390), (4.0, 10)];

pub struct SwarmView {
    /// The shapes that bodies share, in their local frames. An index modulo [`KINDS`] is the kind.
    pub prototypes: Vec<Shape>,
    /// For each body: its pose, its index in `prototypes`, and whether it overlaps another body.
    pub bodies: Vec<(Pose, u8, bool)>,
    pub broad_phase_cells: BroadPhaseCells,
    pub pairs: usize,
    pub tests: u64,
    /// The point to magnify, while the mouse button is held.
    pub zoom_center: Option<Vec2>,
}

pub enum BroadPhaseCells {
    Grid(Option<Vec2>),
    Quadtree(Vec<Aabb>),
}

struct SwarmBody {
    prototype: u8,
    velocity: Vec2,
    degrees: f32,
    spin: f32,
}

pub(super) struct Swarm {
    level: usize,
    prototypes: Vec<Shape>,
    bodies: Vec<SwarmBody>,
    poses: Vec<Pose>,
    world_finder: WorldFinder,
    quadtree_finder: QuadtreeFinder,
    uses_quadtree: bool,
    /// The overlapping pairs, as indices into `bodies`.
    pairs: Vec<(usize, usize)>,
    tests: u64,
    zoom_center: Option<Vec2>,
    is_reported: bool,
}

#[derive(Default)]
struct WorldFinder {
    world: World,
    handles: Vec<Handle>,
    found: Vec<Pair>,
}

impl WorldFinder {
    fn find(&mut self, poses: &[Pose], pairs: &mut Vec<(usize, usize)>) -> Result<u64> {
        self.world.set_poses(&self.handles, poses)?;
        self.world.pairs(&mut self.found);
        pairs.clear();
        pairs.extend(self.found.iter().map(|pair| (pair.a.index(), pair.b.index())));
        Ok(inspect::tests_made(&self.world))
    }
}

struct QuadtreeFinder {
    tree: Quadtree,
    shapes: Vec<Shape>,
}

impl QuadtreeFinder {
    /// Finds the pairs, and returns the number of AABB tests. The quadtree is only a broad phase,
    /// so the narrow phase runs here.
    fn find(
        &mut self,
        shapes: impl Iterator<Item = Shape>,
        pairs: &mut Vec<(usize, usize)>,
    ) -> Result<u64> {
        self.shapes.clear();
        self.shapes.extend(shapes);
        self.tree.fill(self.shapes.iter().map(Shape::bounds))?;
        let tests = inspect::tests_during(|| self.tree.pairs(pairs));
        pairs.retain(|&(a, b)| overlaps(&self.shapes[a], &self.shapes[b]));
        Ok(tests)
    }
}

fn prototypes(radius: f32) -> Result<[Shape; KINDS]> {
    Ok([
        Circle::new(Vec2::ZERO, 0.85 * radius).into(),
        Capsule::new([-0.7 * radius, 0.0], [0.7 * radius, 0.0], 0.5 * radius).into(),
        Obb::new(Vec2::ZERO, [radius, 0.6 * radius], 0.0).into(),
        Polygon::new((0..6_u8).map(|corner| unit_vector(60.0 * f32::from(corner)) * radius))?
            .into(),
    ])
}

impl Swarm {
    pub(super) fn new() -> Result<Self> {
        Self::with_level(1, false)
    }

    /// Creates `COUNTS[level]` bodies. They shrink as their number grows, so that the same fraction
    /// of them overlaps.
    fn with_level(level: usize, uses_quadtree: bool) -> Result<Self> {
        let (count, mut rng, mut world_finder) =
            (COUNTS[level], Rng::new(4), WorldFinder::default());
        let unit = 0.17 * (FIELD.x * FIELD.y / count as f32).sqrt();
        let prototypes = SIZES
            .iter()
            .map(|(size, _)| prototypes(size * unit))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let sizes: Vec<usize> = SIZES
            .iter()
            .enumerate()
            .flat_map(|(size, &(_, per_thousand))| vec![size; per_thousand])
            .collect();
        let (mut bodies, mut poses) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let prototype = sizes[rng.below(sizes.len())] * KINDS + rng.below(KINDS);
            let velocity = rng.direction() * (unit * rng.between(0.02, 0.12));
            bodies.push(SwarmBody {
                prototype: prototype as u8,
                velocity,
                degrees: rng.between(0.0, 360.0),
                spin: rng.between(-2.0, 2.0),
            });
            poses.push(Pose::at([rng.between(0.0, FIELD.x), rng.between(0.0, FIELD.y)]));
            world_finder
                .handles
                .push(world_finder.world.insert(Collider::new(&prototypes[prototype]))?);
        }
        let quadtree_finder = QuadtreeFinder {
            tree: Quadtree::new(Aabb::new(Vec2::ZERO, [FIELD.x; 2]), 10)?,
            shapes: Vec::new(),
        };
        let (pairs, tests, zoom_center, is_reported) = Default::default();
        Ok(Self {
            level,
            prototypes,
            bodies,
            poses,
            world_finder,
            quadtree_finder,
            uses_quadtree,
            pairs,
            tests,
            zoom_center,
            is_reported,
        })
    }

    fn move_bodies(&mut self) {
        for (body, pose) in self.bodies.iter_mut().zip(&mut self.poses) {
            let (at, velocity) = (pose.position + body.velocity, body.velocity);
            let inward = |at: f32, end: f32, speed: f32| {
                if (0.0..=end).contains(&at) { speed } else { speed.copysign(-at) }
            };
            body.velocity =
                Vec2::new(inward(at.x, FIELD.x, velocity.x), inward(at.y, FIELD.y, velocity.y));
            body.degrees = (body.degrees + body.spin) % 360.0;
            *pose = Pose::new(at, Rotation::from_radians(body.degrees.to_radians()));
        }
    }
}

impl Scene for Swarm {
    fn step(&mut self, controls: &Controls, telemetry: &mut Telemetry) -> Result<()> {
        let change = isize::from(controls.pressed(Button::Plus))
            - isize::from(controls.pressed(Button::Minus));
        let level = self.level.saturating_add_signed(change).min(COUNTS.len() - 1);
        if level != self.level {
            *self = Self::with_level(level, self.uses_quadtree)?;
        }
        if controls.pressed(Button::Space) {
            (self.uses_quadtree, self.is_reported) = (!self.uses_quadtree, false);
        }
        self.zoom_center = controls.held(Button::Click).then_some(controls.mouse);
        self.move_bodies();

        let transformed = self
            .bodies
            .iter()
            .zip(&self.poses)
            .map(|(body, &pose)| self.prototypes[usize::from(body.prototype)].placed(pose));
        self.tests = telemetry.time(|| match self.uses_quadtree {
            true => self.quadtree_finder.find(transformed, &mut self.pairs),
            false => self.world_finder.find(&self.poses, &mut self.pairs),
        })?;
        telemetry.hash_words(self.pairs.iter().map(|&(a, b)| ((a as u64) << 32) | b as u64));
        if !std::mem::replace(&mut self.is_reported, true) {
            let method = if self.uses_quadtree { "quadtree" } else { "world" };
            telemetry.event(format_args!(
                "{} shapes in the {method} make {} pairs",
                self.bodies.len(),
                self.pairs.len()
            ));
        }
        Ok(())
    }

    fn view(&self) -> super::SceneView {
        let mut bodies: Vec<_> = self
            .poses
            .iter()
            .zip(&self.bodies)
            .map(|(&pose, body)| (pose, body.prototype, false))
            .collect();
        self.pairs.iter().for_each(|&(a, b)| (bodies[a].2, bodies[b].2) = (true, true));
        let broad_phase_cells = match self.uses_quadtree {
            true => BroadPhaseCells::Quadtree(
                inspect::quadtree_cells(&self.quadtree_finder.tree).collect(),
            ),
            false => BroadPhaseCells::Grid(inspect::grid_cell(&self.world_finder.world)),
        };
        let (prototypes, pairs) = (self.prototypes.clone(), self.pairs.len());
        super::SceneView::Swarm(Box::new(SwarmView {
            prototypes,
            bodies,
            broad_phase_cells,
            pairs,
            tests: self.tests,
            zoom_center: self.zoom_center,
        }))
    }
}
