//! Random worlds, beside a plain record of what they hold.

use std::collections::BTreeMap;

use kasuri::{Aabb, Circle, Collider, Handle, Layer, Mask, Pose, Shape, Vec2, World, inspect};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use crate::random;

#[derive(Clone)]
pub struct Record {
    pub shape: Shape,
    pub pose: Pose,
    pub layer: Layer,
    pub mask: Mask,
}

/// One world for each SIMD level, and a plain record of what they hold.
pub struct Model {
    pub worlds: Vec<World>,
    pub records: BTreeMap<Handle, Record>,
}

impl Model {
    pub fn new() -> Self {
        Self {
            worlds: inspect::simd_levels().iter().map(|_| World::new()).collect(),
            records: BTreeMap::new(),
        }
    }

    pub fn insert(&mut self, record: Record) {
        let handles: Vec<_> =
            self.worlds.iter_mut().map(|world| world.insert(record.collider()).unwrap()).collect();
        assert!(self.records.insert(handles[0], record).is_none());
    }

    /// Inserts `inserts` random colliders, and then makes `edits` random edits.
    pub fn mutate(
        &mut self,
        rng: &mut Pcg64,
        (inserts, edits): (usize, usize),
        draw: impl Fn(&mut Pcg64) -> Record,
    ) {
        (0..inserts).for_each(|_| self.insert(draw(rng)));
        let handles: Vec<Handle> = self.records.keys().copied().collect();
        for _ in 0..edits {
            self.edit(*handles.choose(rng).unwrap(), rng.random_range(0..8), &draw(rng));
        }
        inspect::validate(&self.worlds[0]);
    }

    /// Gives a collider one part of `new`, or removes it.
    pub fn edit(&mut self, handle: Handle, part: u32, new: &Record) {
        let Some(record) = self.records.get_mut(&handle) else { return };
        match part {
            0 | 1 => record.pose.position = new.pose.position,
            2 => record.pose.rotation = new.pose.rotation,
            3 => record.pose = new.pose,
            4 => record.shape = new.shape.clone(),
            5 => record.layer = new.layer,
            6 => record.mask = new.mask,
            _ => drop(self.records.remove(&handle)),
        }
        for world in &mut self.worlds {
            match part {
                0 => world.set_position(handle, new.pose.position).unwrap(),
                1 => world.set_positions(&[handle], &[new.pose.position]).unwrap(),
                2 => world.set_rotation(handle, new.pose.rotation).unwrap(),
                3 => world.set_poses(&[handle], &[new.pose]).unwrap(),
                4 => world.set_shape(handle, &new.shape).unwrap(),
                5 => world.set_layer(handle, new.layer).unwrap(),
                6 => world.set_mask(handle, new.mask).unwrap(),
                _ => assert!(world.remove(handle)),
            }
        }
    }
}

/// A kind of scene: it draws a shape and a position.
pub type Layout = fn(&mut Pcg64) -> (Shape, Vec2);

pub fn circle(radius: f32) -> Shape {
    Circle::new([0.0, 0.0], radius).into()
}

pub const LAYOUTS: [(&str, Layout); 10] = [
    ("equal circles", |rng| (circle(4.0), random::point_within(rng, 200.0))),
    ("every kind", |rng| (random::any_shape(rng, 6.0), random::point_within(rng, 200.0))),
    ("a lattice", |rng| {
        let kind = rng.random_range(0..random::ALL_KINDS);
        (random::lattice_shape(rng, kind), random::lattice_point(rng, 80))
    }),
    ("sizes over six orders", |rng| {
        let (size, spread) = (random::any_scale(rng, 1e-3, 1e3), random::any_scale(rng, 1.0, 1e5));
        (random::any_shape(rng, size), random::point_within(rng, spread))
    }),
    ("a few large among tiny", |rng| {
        let radius = if rng.random_ratio(1, 12) { random::any_scale(rng, 2.0, 300.0) } else { 0.3 };
        (circle(radius), random::point_within(rng, 100.0))
    }),
    ("long thin boxes", |rng| {
        let long = random::any_scale(rng, 1.0, 3000.0);
        let half =
            [[long, 0.0], [0.01, long], [0.5, 0.5], [0.5, 0.5]].choose(rng).copied().unwrap();
        (Aabb::from_center([0.0, 0.0], half).into(), random::point_within(rng, 2000.0))
    }),
    ("a cross", |rng| {
        let along = rng.random_range(-2000..2000) as f32;
        (circle(2.0), if rng.random() { Vec2::new(along, 0.0) } else { Vec2::new(0.0, along) })
    }),
    ("points", |rng| {
        (
            circle(0.0),
            random::lattice_point(rng, 12) * *[1e-42, 1e-30, 1.0, 7e7].choose(rng).unwrap(),
        )
    }),
    ("far out", |rng| {
        let size = random::any_scale(rng, 1.0, 200.0);
        (random::any_shape(rng, size), random::point_within(rng, 3000.0) + Vec2::new(9e8, -3e7))
    }),
    ("heaps", |rng| {
        (
            circle(rng.random_range(1.0..3.0)),
            random::lattice_point(rng, 1) * 1e5 + random::point_within(rng, 8.0),
        )
    }),
];

/// Draws a random layer and mask.
pub type Filters = fn(&mut Pcg64) -> (u32, u32);

pub const FILTERS: [Filters; 4] = [
    |_| (0, 1),
    |rng| *[(1, 0), (1, 0), (1, 0), (2, 0b0010), (3, 0b1110)].choose(rng).unwrap(),
    |rng| (rng.random_range(0..4), rng.random_range(0..16)),
    // More kinds of mask than the world tells apart before it looks at each pair.
    |rng| (rng.random_range(0..32), rng.random()),
];

impl Record {
    pub fn draw(rng: &mut Pcg64, layout: Layout, filters: Filters) -> Self {
        let ((shape, position), (layer, mask)) = (layout(rng), filters(rng));
        let pose = Pose::new(position, if rng.random_ratio(1, 4) { rng.random() } else { 0.0 });
        Self { shape, pose, layer: Layer::try_from(layer).unwrap(), mask: Mask::from_bits(mask) }
    }

    pub fn collider(&self) -> Collider {
        Collider::new(&self.shape).pose(self.pose).layer(self.layer).mask(self.mask)
    }
}
