//! `World::pairs` against a test of all pairs, at every SIMD level, under random edits.

use kasuri::{
    Aabb, Circle, Collider, Handle, Layer, Mask, Pose, Rotation, World, inspect, overlaps,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::model::{FILTERS, LAYOUTS, Model, Record, circle};
use crate::random::{self, point_within, seeded};

impl Model {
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
            inspect::at_simd_level(level, || world.pairs(&mut pairs));
            inspect::validate(world);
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

#[test]
fn pairs_equal_a_test_of_all_pairs_under_random_edits() {
    let mut rng = seeded(30);
    let mut frames_with_rest = 0;
    for ((name, layout), filters) in
        LAYOUTS.into_iter().flat_map(|layout| FILTERS.map(|filters| (layout, filters)))
    {
        let record = |rng: &mut Pcg64| Record::draw(rng, layout, filters);
        let mut model = Model::new();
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
            model.mutate(&mut rng, (inserts, edits), record);
            pairs += model.check(name);
            frames_with_rest +=
                usize::from(edits > 0 && inspect::resting_count(&model.worlds[0]) > 0);
        }
        assert!(pairs > 100, "{name} has only {pairs} pairs");
    }
    assert!(frames_with_rest > 100, "colliders rested in only {frames_with_rest} frames");
}

#[test]
fn large_worlds_give_the_same_pairs_at_every_level() {
    let mut rng = seeded(31);
    let mut model = Model::new();
    for _ in 0..12_000 {
        let radius =
            if rng.random_ratio(1, 50) { random::any_scale(&mut rng, 1.0, 2000.0) } else { 1.0 };
        let shape = if rng.random_ratio(1, 200) {
            Aabb::from_center([0.0, 0.0], [radius, 400.0]).into()
        } else {
            circle(radius)
        };
        let pose = Pose::at(random::point_within(&mut rng, 500.0));
        model.insert(Record { shape, pose, layer: Layer::default(), mask: Mask::ALL });
    }
    assert!(model.check("a large world") > 100_000);
}

#[test]
fn pairs_of_every_kind_begin_just_where_the_shapes_touch() {
    let mut rng = seeded(32);
    let kinds = (0..random::ALL_KINDS).flat_map(|a| (0..random::ALL_KINDS).map(move |b| [a, b]));
    let mut borders = 0;
    for kinds in kinds.cycle().take(3000) {
        let size = if rng.random() { 10.0 } else { random::any_scale(&mut rng, 1e-22, 1e4) };
        let distance = size * random::any_scale(&mut rng, 0.1, 1e4);
        let at = point_within(&mut rng, distance);
        let [mut still, moving] = kinds.map(|kind| {
            let own =
                size * if rng.random() { 1.0 } else { random::any_scale(&mut rng, 1e-3, 1.0) };
            // Quarter turns make sides that lie flat on each other.
            let degrees = [0.0, 90.0, rng.random_range(0.0..360.0)][rng.random_range(0..3)];
            let pose = Pose::new(at, Rotation::from_degrees(degrees));
            let shape = random::shape(&mut rng, kind, own);
            Record { shape, pose, layer: Layer::default(), mask: Mask::ALL }
        });
        still.pose.position += point_within(&mut rng, 0.2 * size);
        let way = Rotation::from_degrees(rng.random_range(0.0..360.0)).direction() * (8.0 * size);
        let moved = |share: f32| Pose { position: at + way * share, ..moving.pose };
        let fixed = still.shape.placed(still.pose);
        let touches = |share: f32| overlaps(&fixed, moving.shape.placed(moved(share)));
        let Some(mut near) = (0..30_u8).map(|step| f32::from(step) / 100.0).find(|&at| touches(at))
        else {
            continue;
        };
        let mut far = 1.0;
        for _ in 0..26 {
            let middle = f32::midpoint(near, far);
            *if touches(middle) { &mut near } else { &mut far } = middle;
        }

        let mut model = Model::new();
        [still, moving.clone()].into_iter().for_each(|record| model.insert(record));
        let handle = *model.records.keys().last().unwrap();
        for step in [0.0, 1e-7, 1e-6, 3e-6, 1e-5, 1e-4, 1e-3, 1e-2] {
            for share in [near - step, far + step] {
                model.edit(handle, 3, &Record { pose: moved(share), ..moving.clone() });
                model.check(&format!("{kinds:?} of {size} at {at:?}"));
            }
        }
        borders += 1;
    }
    assert!(borders > 1000, "only {borders} touched");
}

#[test]
fn a_pile_has_the_pairs_of_a_test_of_all_while_it_gathers_and_scatters() {
    let mut rng = seeded(33);
    let (hunter, prey) = (Layer::new::<1>(), Layer::new::<2>());
    for (name, layout) in LAYOUTS.into_iter().take(3) {
        let mut model = Model::new();
        for (inserts, edits, closeness) in
            [(200, 0, 0.02), (0, 0, 0.02), (30, 60, 0.02), (0, 4000, 1.0), (0, 9, 1.0)]
        {
            model.mutate(&mut rng, (inserts, 0), |rng| {
                let (shape, at) = layout(rng);
                let (layer, mask) =
                    if rng.random() { (hunter, Mask::ALL) } else { (prey, prey.into()) };
                Record { shape, pose: Pose::at(at * closeness), layer, mask }
            });
            let records: Vec<_> = model.records.clone().into_iter().collect();
            for _ in 0..edits {
                let (handle, record) = &records[rng.random_range(0..records.len())];
                let pose = Pose::new(layout(&mut rng).1 * closeness, rng.random::<f32>());
                model.edit(*handle, 3, &Record { pose, ..record.clone() });
            }
            let pairs = model.check(name);
            assert_eq!(pairs > 3500, closeness < 1.0, "{name} has {pairs}");
        }
    }
}

#[test]
fn moving_many_equals_moving_each_whatever_the_order_of_the_handles() {
    let mut rng = seeded(77);
    let mut world = World::new();
    let mut positions: Vec<_> = (0..700).map(|_| point_within(&mut rng, 200.0)).collect();
    let ball = Collider::new(Circle::new([0.0, 0.0], 4.0));
    let mut handles: Vec<_> =
        positions.iter().map(|&at| world.insert(ball.clone().position(at)).unwrap()).collect();
    let mut twin = world.clone();
    for frame in 0..120 {
        // Long calm spells put colliders to rest.
        let share = if frame % 40 < 30 { 0.02 } else { 1.0 };
        for position in &mut positions {
            if rng.random_bool(share) {
                *position += point_within(&mut rng, 5.0);
            }
        }
        let part = rng.random_range(0..50)..rng.random_range(650..=700);
        let (a, b) = (rng.random_range(51..649), rng.random_range(51..649));
        if rng.random() {
            handles.swap(a, b);
            positions.swap(a, b);
        }

        let mut spoilt = positions.clone();
        spoilt[a].y = 2e9;
        assert!(world.set_positions(&handles, &spoilt).is_err());
        let mut stale = handles.clone();
        stale[b] = Handle::from_bits(handles[b].to_bits() + 1).unwrap();
        assert!(world.set_positions(&stale, &positions).is_err());

        random::at_every_level(|| {
            world.set_positions(&handles[part.clone()], &positions[part.clone()]).unwrap();
        });
        part.for_each(|place| twin.set_position(handles[place], positions[place]).unwrap());
        assert!(handles.iter().all(|&handle| world.position(handle) == twin.position(handle)));
        assert_eq!(crate::world::pairs(&mut world), crate::world::pairs(&mut twin));

        let mut sorted: Vec<_> = handles.into_iter().zip(positions).collect();
        sorted.sort_by_key(|&(handle, _)| handle);
        (handles, positions) = sorted.into_iter().unzip();
    }
}
