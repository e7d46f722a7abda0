//! `World::pairs` against a test of all pairs, at every SIMD level, under random edits.

use std::collections::BTreeMap;

use kasuri::{
    Aabb, Circle, Collider, Handle, Layer, Mask, Pose, Shape, Vec2, World, inspect, overlaps,
};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use crate::draw::{self, seeded};

#[derive(Clone)]
struct Record {
    shape: Shape,
    pose: Pose,
    layer: Layer,
    mask: Mask,
}

/// One world for each SIMD level, and a plain record of what they hold.
struct Mirrored {
    worlds: Vec<World>,
    records: BTreeMap<Handle, Record>,
}

impl Mirrored {
    fn new() -> Self {
        let held = |level| {
            let mut world = World::new();
            inspect::set_simd_level(&mut world, level);
            world
        };
        Self {
            worlds: inspect::simd_levels().into_iter().map(held).collect(),
            records: BTreeMap::new(),
        }
    }

    fn insert(&mut self, record: Record) {
        let collider =
            Collider::new(&record.shape).pose(record.pose).layer(record.layer).mask(record.mask);
        let handles: Vec<_> =
            self.worlds.iter_mut().map(|world| world.insert(collider.clone()).unwrap()).collect();
        assert!(self.records.insert(handles[0], record).is_none());
    }

    /// Gives a collider one part of `new`, or removes it.
    fn edit(&mut self, handle: Handle, part: u32, new: &Record) {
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

    fn check(&mut self, name: &str) -> usize {
        let place = |(&handle, record): (&Handle, &Record)| {
            let shape = record.shape.placed(record.pose);
            (handle, shape.bounds(), shape, record.layer, record.mask)
        };
        let placed: Vec<_> = self.records.iter().map(place).collect();
        let mut expected = Vec::new();
        for (index, (a, bounds_a, shape_a, layer_a, mask_a)) in placed.iter().enumerate() {
            assert_eq!(self.worlds[0].shape(*a).as_ref(), Some(shape_a));
            for (b, bounds_b, shape_b, layer_b, mask_b) in &placed[index + 1..] {
                let asked = (mask_a.contains(*layer_b), mask_b.contains(*layer_a));
                if asked != (false, false)
                    && overlaps(bounds_a, bounds_b)
                    && overlaps(shape_a, shape_b)
                {
                    expected.push(if asked.0 { (*a, *b) } else { (*b, *a) });
                }
            }
        }
        let mut pairs = Vec::new();
        for (world, level) in self.worlds.iter_mut().zip(inspect::simd_levels()) {
            world.pairs(&mut pairs);
            let found: Vec<_> = pairs.iter().map(|pair| (pair.a, pair.b)).collect();
            let first_wrong =
                found.iter().zip(&expected).find(|(found, expected)| found != expected);
            assert_eq!(
                (first_wrong, found.len()),
                (None, expected.len()),
                "{name} at {}",
                level.name
            );
            assert!(world.handles().eq(self.records.keys().copied()));
        }
        expected.len()
    }
}

/// A kind of scene: it draws a shape and a position.
type Layout = fn(&mut Pcg64) -> (Shape, Vec2);

fn circle(radius: f32) -> Shape {
    Circle::new([0.0, 0.0], radius).into()
}

const LAYOUTS: [(&str, Layout); 10] = [
    ("equal circles", |rng| (circle(4.0), draw::point_within(rng, 200.0))),
    ("every kind", |rng| (draw::any_shape(rng, 6.0), draw::point_within(rng, 200.0))),
    ("a lattice", |rng| {
        let kind = rng.random_range(0..draw::KINDS);
        (draw::lattice_shape(rng, kind), draw::lattice_point(rng, 80))
    }),
    ("sizes over six orders", |rng| {
        let (size, spread) = (draw::any_scale(rng, 1e-3, 1e3), draw::any_scale(rng, 1.0, 1e5));
        (draw::any_shape(rng, size), draw::point_within(rng, spread))
    }),
    ("a few large among tiny", |rng| {
        let radius = if rng.random_ratio(1, 12) { draw::any_scale(rng, 2.0, 300.0) } else { 0.3 };
        (circle(radius), draw::point_within(rng, 100.0))
    }),
    ("long thin boxes", |rng| {
        let long = draw::any_scale(rng, 1.0, 3000.0);
        let half =
            [[long, 0.0], [0.01, long], [0.5, 0.5], [0.5, 0.5]].choose(rng).copied().unwrap();
        (Aabb::from_center([0.0, 0.0], half).into(), draw::point_within(rng, 2000.0))
    }),
    ("a cross", |rng| {
        let along = rng.random_range(-2000..2000) as f32;
        (circle(2.0), if rng.random() { Vec2::new(along, 0.0) } else { Vec2::new(0.0, along) })
    }),
    ("points", |rng| {
        (circle(0.0), draw::lattice_point(rng, 12) * *[1e-42, 1e-30, 1.0, 7e7].choose(rng).unwrap())
    }),
    ("far out", |rng| {
        let size = draw::any_scale(rng, 1.0, 200.0);
        (draw::any_shape(rng, size), draw::point_within(rng, 3000.0) + Vec2::new(9e8, -3e7))
    }),
    ("heaps", |rng| {
        (
            circle(rng.random_range(1.0..3.0)),
            draw::lattice_point(rng, 1) * 1e5 + draw::point_within(rng, 8.0),
        )
    }),
];

/// A way to give out layers and masks.
type Filters = fn(&mut Pcg64) -> (u32, u32);

const FILTERS: [Filters; 4] = [
    |_| (0, 1),
    |rng| *[(1, 0), (1, 0), (1, 0), (2, 0b0010), (3, 0b1110)].choose(rng).unwrap(),
    |rng| (rng.random_range(0..4), rng.random_range(0..16)),
    // More kinds of mask than the world tells apart before it looks at each pair.
    |rng| (rng.random_range(0..32), rng.random()),
];

#[test]
fn pairs_equal_a_test_of_all_pairs_under_random_edits() {
    let mut rng = seeded(30);
    let mut frames_with_rest = 0;
    for ((name, layout), filters) in
        LAYOUTS.into_iter().flat_map(|layout| FILTERS.map(|filters| (layout, filters)))
    {
        let record = |rng: &mut Pcg64| {
            let ((shape, position), (layer, mask)) = (layout(rng), filters(rng));
            let pose = Pose::new(position, if rng.random_ratio(1, 4) { rng.random() } else { 0.0 });
            Record {
                shape,
                pose,
                layer: Layer::try_from(layer).unwrap(),
                mask: Mask::from_bits(mask),
            }
        };
        let mut mirrored = Mirrored::new();
        let mut pairs = 0;
        // A small world grows, churns, comes to rest, is disturbed, and is stirred up again.
        let calm = [(0, 0); 3].into_iter().chain([
            (3, 8),
            (0, 40),
            (30, 1),
            (0, 0),
            (0, 0),
            (150, 100),
            (0, 2),
        ]);
        for (inserts, edits) in
            [(40, 0), (90, 20), (900, 300)].into_iter().chain(calm).chain([(0, 2000)])
        {
            (0..inserts).for_each(|_| mirrored.insert(record(&mut rng)));
            let handles: Vec<Handle> = mirrored.records.keys().copied().collect();
            for _ in 0..edits {
                mirrored.edit(
                    *handles.choose(&mut rng).unwrap(),
                    rng.random_range(0..8),
                    &record(&mut rng),
                );
            }
            pairs += mirrored.check(name);
            frames_with_rest +=
                usize::from(edits > 0 && inspect::resting_count(&mirrored.worlds[0]) > 0);
        }
        assert!(pairs > 100, "{name} has only {pairs} pairs");
    }
    assert!(frames_with_rest > 100, "colliders rested in only {frames_with_rest} frames");
}

#[test]
fn large_worlds_give_the_same_pairs_at_every_level() {
    let mut rng = seeded(31);
    let mut mirrored = Mirrored::new();
    for _ in 0..12_000 {
        let radius =
            if rng.random_ratio(1, 50) { draw::any_scale(&mut rng, 1.0, 2000.0) } else { 1.0 };
        let shape = if rng.random_ratio(1, 200) {
            Aabb::from_center([0.0, 0.0], [radius, 400.0]).into()
        } else {
            circle(radius)
        };
        let pose = Pose::at(draw::point_within(&mut rng, 500.0));
        mirrored.insert(Record { shape, pose, layer: Layer::default(), mask: Mask::ALL });
    }
    assert!(mirrored.check("a large world") > 100_000);
}
