//! All pairs among many turning shapes, by a `World` or by a `Quadtree`.

use anyhow::Result;
use kasuri::{
    Aabb, Capsule, Circle, Collider, Handle, Obb, Pair, Polygon, Pose, Quadtree, Rotation, Shape,
    Vec2, World, inspect, overlaps,
};

use super::dice::{Dice, heading};
use super::{Button, Controls, FIELD, Meter, Scene};

const COUNTS: [usize; 5] = [200, 1000, 5000, 20_000, 100_000];
pub const KINDS: usize = 4;
/// Each kind comes in these sizes, and so many in a thousand have each.
const SIZES: [(f32, usize); 3] = [(0.8, 600), (1.3, 390), (4.0, 10)];

pub struct View {
    /// A body's number in these, divided by [`KINDS`], leaves its kind.
    pub outlines: Vec<Shape>,
    /// With its outline, and whether it touches another.
    pub bodies: Vec<(Pose, u8, bool)>,
    pub partition: Partition,
    pub pairs: usize,
    pub tests: u64,
    /// The place to magnify.
    pub lens: Option<Vec2>,
}

pub enum Partition {
    Grid(Option<Vec2>),
    Quadtree(Vec<Aabb>),
}

struct Body {
    outline: u8,
    velocity: Vec2,
    degrees: f32,
    spin: f32,
}

pub(super) struct Swarm {
    level: usize,
    outlines: Vec<Shape>,
    bodies: Vec<Body>,
    poses: Vec<Pose>,
    by_world: ByWorld,
    by_quadtree: ByQuadtree,
    uses_quadtree: bool,
    /// By the bodies' places in the list.
    pairs: Vec<(usize, usize)>,
    tests: u64,
    lens: Option<Vec2>,
    is_reported: bool,
}

#[derive(Default)]
struct ByWorld {
    world: World,
    handles: Vec<Handle>,
    found: Vec<Pair>,
}

impl ByWorld {
    fn find(&mut self, poses: &[Pose], pairs: &mut Vec<(usize, usize)>) -> Result<u64> {
        self.world.set_poses(&self.handles, poses)?;
        self.world.pairs(&mut self.found);
        pairs.clear();
        pairs.extend(self.found.iter().map(|pair| (pair.a.index(), pair.b.index())));
        Ok(inspect::tests_made(&self.world))
    }
}

struct ByQuadtree {
    tree: Quadtree,
    shapes: Vec<Shape>,
}

impl ByQuadtree {
    /// The tree knows only boxes, so the exact test is ours to make.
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

fn outlines(radius: f32) -> Result<[Shape; KINDS]> {
    Ok([
        Circle::new(Vec2::ZERO, 0.85 * radius).into(),
        Capsule::new([-0.7 * radius, 0.0], [0.7 * radius, 0.0], 0.5 * radius).into(),
        Obb::new(Vec2::ZERO, [radius, 0.6 * radius], 0.0).into(),
        Polygon::new((0..6_u8).map(|corner| heading(60.0 * f32::from(corner)) * radius))?.into(),
    ])
}

impl Swarm {
    pub(super) fn new() -> Result<Self> {
        Self::of(1, false)
    }

    /// More shapes are smaller, so that as many of them touch.
    fn of(level: usize, uses_quadtree: bool) -> Result<Self> {
        let (count, mut dice, mut by_world) = (COUNTS[level], Dice::new(4), ByWorld::default());
        let unit = 0.17 * (FIELD.x * FIELD.y / count as f32).sqrt();
        let outlines = SIZES
            .iter()
            .map(|(size, _)| outlines(size * unit))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let sizes: Vec<usize> =
            SIZES.iter().enumerate().flat_map(|(size, &(_, share))| vec![size; share]).collect();
        let (mut bodies, mut poses) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let outline = sizes[dice.below(sizes.len())] * KINDS + dice.below(KINDS);
            let velocity = dice.direction() * (unit * dice.between(0.02, 0.12));
            bodies.push(Body {
                outline: outline as u8,
                velocity,
                degrees: dice.between(0.0, 360.0),
                spin: dice.between(-2.0, 2.0),
            });
            poses.push(Pose::at([dice.between(0.0, FIELD.x), dice.between(0.0, FIELD.y)]));
            by_world.handles.push(by_world.world.insert(Collider::new(&outlines[outline]))?);
        }
        let by_quadtree = ByQuadtree {
            tree: Quadtree::new(Aabb::new(Vec2::ZERO, [FIELD.x; 2]), 10)?,
            shapes: Vec::new(),
        };
        let (pairs, tests, lens, is_reported) = Default::default();
        Ok(Self {
            level,
            outlines,
            bodies,
            poses,
            by_world,
            by_quadtree,
            uses_quadtree,
            pairs,
            tests,
            lens,
            is_reported,
        })
    }

    fn drift(&mut self) {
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
    fn step(&mut self, controls: &Controls, meter: &mut Meter) -> Result<()> {
        let change = isize::from(controls.pressed(Button::Plus))
            - isize::from(controls.pressed(Button::Minus));
        let level = self.level.saturating_add_signed(change).min(COUNTS.len() - 1);
        if level != self.level {
            *self = Self::of(level, self.uses_quadtree)?;
        }
        if controls.pressed(Button::Space) {
            (self.uses_quadtree, self.is_reported) = (!self.uses_quadtree, false);
        }
        self.lens = controls.held(Button::Click).then_some(controls.mouse);
        self.drift();

        let placed = self
            .bodies
            .iter()
            .zip(&self.poses)
            .map(|(body, &pose)| self.outlines[usize::from(body.outline)].placed(pose));
        self.tests = meter.time(|| match self.uses_quadtree {
            true => self.by_quadtree.find(placed, &mut self.pairs),
            false => self.by_world.find(&self.poses, &mut self.pairs),
        })?;
        meter.note(self.pairs.iter().map(|&(a, b)| ((a as u64) << 32) | b as u64));
        if !std::mem::replace(&mut self.is_reported, true) {
            let how = if self.uses_quadtree { "quadtree" } else { "world" };
            meter.event(format_args!(
                "{} shapes in the {how} make {} pairs",
                self.bodies.len(),
                self.pairs.len()
            ));
        }
        Ok(())
    }

    fn view(&self) -> super::View {
        let mut bodies: Vec<_> = self
            .poses
            .iter()
            .zip(&self.bodies)
            .map(|(&pose, body)| (pose, body.outline, false))
            .collect();
        self.pairs.iter().for_each(|&(a, b)| (bodies[a].2, bodies[b].2) = (true, true));
        let partition = match self.uses_quadtree {
            true => Partition::Quadtree(inspect::quadtree_cells(&self.by_quadtree.tree).collect()),
            false => Partition::Grid(inspect::grid_cell(&self.by_world.world)),
        };
        let (outlines, pairs) = (self.outlines.clone(), self.pairs.len());
        super::View::Swarm(Box::new(View {
            outlines,
            bodies,
            partition,
            pairs,
            tests: self.tests,
            lens: self.lens,
        }))
    }
}
