//! Fuzzes sequences of calls to a `World`, and compares them with a simple reference model.
#![no_main]

use std::collections::BTreeMap;

use arbitrary::Result;
use kasuri::bullets::{Scanned, Swept, scan};
use kasuri::{
    Aabb, Collider, Error, Events, Handle, Layer, Mask, Pair, Pose, Shape, Vec2, World, cast,
    distance, inspect, overlaps,
};
use kasuri_fuzz::input::FuzzInput;
use kasuri_fuzz::{check_message, round_trip, serialized};

const MAX_COLLIDERS: usize = 300;
/// A sequence ends after it has found this total number of pairs, because dense piles only slow the
/// fuzzer.
const MAX_PAIRS: usize = 5000;

#[derive(Clone, Debug)]
struct Record {
    shape: Shape,
    pose: Pose,
    layer: Layer,
    mask: Mask,
    sweep_start: Option<Vec2>,
}

impl Record {
    fn swept(&self) -> Swept<&Shape> {
        let Pose { position, rotation } = self.pose;
        Swept::new(&self.shape, self.sweep_start.unwrap_or(position), position).rotation(rotation)
    }
}

#[derive(Clone, Default)]
struct WorldModel {
    world: World,
    records: BTreeMap<Handle, Record>,
    /// Every handle that the world has returned, including stale ones.
    handles: Vec<Handle>,
    last_step_pairs: Vec<Pair>,
}

impl WorldModel {
    fn insert(&mut self, record: Record) {
        let collider = Collider::new(&record.shape).pose(record.pose).layer(record.layer);
        match self.world.insert(collider.mask(record.mask).swept(record.sweep_start.is_some())) {
            Ok(handle) => {
                assert!(!self.handles.contains(&handle));
                self.handles.push(handle);
                self.records.insert(handle, record);
            }
            Err(error) => check_message(error),
        }
    }

    fn insert_rows(&mut self, input: &mut FuzzInput<'_>) -> Result<()> {
        let (shape, Pose { position, rotation }) = (input.shape()?, input.pose()?);
        let (layer, mask, is_swept) = (input.layer()?, input.mask()?, input.below(4)? == 0);
        let (count, [along, across]) =
            (input.one_of(&[1, 1, 3, 20, 100])?, [input.point()?, input.point()?]);
        for index in 0..count.min(MAX_COLLIDERS - self.records.len()) {
            let position = position + along * (index % 10) as f32 + across * (index / 10) as f32;
            let (pose, sweep_start) = (Pose::new(position, rotation), is_swept.then_some(position));
            self.insert(Record { shape: shape.clone(), pose, layer, mask, sweep_start });
        }
        Ok(())
    }

    /// Applies a change to the model if the world accepted it. A rejected change must have no
    /// effect.
    fn record_change(
        &mut self,
        handles: &[Handle],
        result: Result<(), Error>,
        change: impl Fn(&mut Record),
    ) {
        match result {
            Ok(()) => {
                handles.iter().for_each(|handle| change(self.records.get_mut(handle).unwrap()))
            }
            Err(error) => check_message(error),
        }
    }

    fn edit(&mut self, input: &mut FuzzInput<'_>) -> Result<()> {
        let Some(&handle) = self.handles.get(input.below(256)? % self.handles.len().max(1)) else {
            return Ok(());
        };
        let (one, pose) = (&[handle], input.pose()?);
        let Pose { position, rotation } = pose;
        macro_rules! apply {
            ($call:ident($value:expr), $change:expr) => {{
                let result = self.world.$call(handle, $value);
                self.record_change(one, result, $change)
            }};
        }
        match input.below(9)? {
            0 => apply!(set_position(position), |record| record.pose.position = position),
            1 => apply!(set_rotation(rotation), |record| record.pose.rotation = rotation),
            2 => apply!(set_pose(pose), |record| record.pose = pose),
            3 => apply!(teleport(position), |record| {
                (record.pose.position, record.sweep_start) =
                    (position, record.sweep_start.and(Some(position)));
            }),
            4 => {
                let shape = input.shape()?;
                apply!(set_shape(&shape), |record| record.shape = shape.clone());
            }
            5 => {
                let layer = input.layer()?;
                apply!(set_layer(layer), |record| record.layer = layer);
            }
            6 => {
                let mask = input.mask()?;
                apply!(set_mask(mask), |record| record.mask = mask);
            }
            7 => {
                let is_swept = input.flag()?;
                apply!(set_swept(is_swept), |record| {
                    record.sweep_start =
                        is_swept.then(|| record.sweep_start.unwrap_or(record.pose.position));
                });
            }
            _ => assert_eq!(self.world.remove(handle), self.records.remove(&handle).is_some()),
        }
        Ok(())
    }

    fn move_many(&mut self, input: &mut FuzzInput<'_>) -> Result<()> {
        let (offset, every) = (input.point()?, input.one_of(&[1, 2, 9])?);
        let chosen = self.records.iter().step_by(every);
        let (handles, positions): (Vec<_>, Vec<_>) =
            chosen.map(|(&handle, record)| (handle, record.pose.position + offset)).unzip();
        let result = self.world.set_positions(&handles, &positions);
        self.record_change(&handles, result, |record| record.pose.position += offset);
        Ok(())
    }

    fn shift(&mut self, offset: Vec2) {
        let result = self.world.shift_origin(offset);
        self.record_change(&Vec::from_iter(self.records.keys().copied()), result, |record| {
            record.pose.position -= offset;
            record.sweep_start = record.sweep_start.map(|start| start - offset);
        });
    }

    /// Returns each collider's shape in world space, and checks it against the collider's record.
    fn world_shapes(&self) -> Vec<(Handle, &Record, Shape)> {
        assert!(self.world.handles().eq(self.records.keys().copied()));
        let shapes = self.records.iter().map(|(&handle, record)| {
            let shape = self.world.shape(handle).unwrap();
            assert_eq!(self.world.pose(handle), Some(record.pose));
            assert_eq!(shape.bounds(), record.shape.placed(record.pose).bounds(), "{record:?}");
            (handle, record, shape)
        });
        shapes.collect()
    }

    fn expected_pairs(&self) -> Vec<(Handle, Handle)> {
        let (mut awake, mut scanned, mut expected) =
            (self.world_shapes(), Scanned::default(), Vec::new());
        awake.retain(|(handle, ..)| self.world.is_asleep(*handle) == Some(false));
        for (index, first) in awake.iter().enumerate() {
            for second in &awake[index + 1..] {
                let accepts = first.1.mask.contains(second.1.layer);
                let ((a, record, shape), (b, other, other_shape)) =
                    if accepts { (first, second) } else { (second, first) };
                let is_pair = if !record.mask.contains(other.layer) {
                    false
                } else if record.sweep_start.or(other.sweep_start).is_some() {
                    scan(other.swept(), 0.0, &[record.swept()], &mut scanned);
                    !scanned.hits.is_empty()
                } else {
                    overlaps(shape, other_shape)
                };
                expected.extend(is_pair.then_some((*a, *b)));
            }
        }
        expected
    }

    fn check_pairs(&self, pairs: &[Pair], expected: &[(Handle, Handle)]) {
        let found: Vec<_> = pairs.iter().map(|pair| (pair.a, pair.b)).collect();
        let first_unmatched = |list: &[(Handle, Handle)], other: &[(Handle, Handle)]| {
            let pair = list.iter().find(|pair| !other.contains(pair));
            pair.map(|(a, b)| (self.records[a].clone(), self.records[b].clone()))
        };
        assert!(
            found == expected,
            "{:?} is extra, {:?} missing",
            first_unmatched(&found, expected),
            first_unmatched(expected, &found)
        );
    }

    fn step(&mut self) {
        // Compute the expected pairs first. A step ends the sweeps, and a sweep may be what keeps a
        // collider awake.
        let (mut events, expected) = (Events::default(), self.expected_pairs());
        self.world.step(&mut events);
        self.check_pairs(&events.pairs, &expected);
        let without = |all: &[Pair], others: &[Pair]| {
            let others = std::collections::HashSet::<&Pair>::from_iter(others);
            Vec::from_iter(all.iter().filter(|pair| !others.contains(pair)).copied())
        };
        assert_eq!(events.began, without(&events.pairs, &self.last_step_pairs));
        assert_eq!(events.ended, without(&self.last_step_pairs, &events.pairs));
        self.last_step_pairs = events.pairs;
        for record in self.records.values_mut() {
            record.sweep_start = record.sweep_start.and(Some(record.pose.position));
        }
    }

    fn check_queries(&self, input: &mut FuzzInput<'_>) -> Result<()> {
        let (probe, motion, range, mask) =
            (input.shape()?, input.point()?, input.size()?, input.mask()?);
        let (mut candidates, mut found, mut hits) = (self.world_shapes(), Vec::new(), Vec::new());
        candidates.retain(|(_, record, _)| mask.contains(record.layer));
        let in_order = |measure: &dyn Fn(&Shape) -> Option<f32>| {
            let measured =
                candidates.iter().filter_map(|(handle, _, shape)| Some((measure(shape)?, *handle)));
            let mut all = Vec::from_iter(measured);
            all.sort_by(|p, q| p.partial_cmp(q).unwrap());
            all
        };
        let case = format!("{probe:?} by {motion:?} within {range}");

        self.world.overlapping(&probe, mask, &mut found);
        let touching = in_order(&|shape| overlaps(&probe, shape).then_some(0.0));
        assert_eq!(found, Vec::from_iter(touching.iter().map(|entry| entry.1)), "{case}");

        self.world.cast_all(&probe, motion, mask, &mut hits);
        let cast_hits = in_order(&|shape| Some(cast(&probe, motion, shape, Vec2::ZERO)?.time));
        assert_eq!(
            Vec::from_iter(hits.iter().map(|hit| (hit.time, hit.handle))),
            cast_hits,
            "{case}"
        );
        assert_eq!(self.world.cast(&probe, motion, mask), hits.first().copied(), "{case}");

        let nearest =
            self.world.nearest(&probe, range, mask).map(|near| (near.distance, near.handle));
        let is_near = |gap: &f32| *gap <= range && gap.is_finite();
        let near = in_order(&|shape| Some(distance(&probe, shape).distance).filter(is_near));
        assert_eq!(
            nearest.filter(|(distance, _)| distance.is_finite()),
            near.first().copied(),
            "{case}"
        );
        Ok(())
    }
}

fn run(input: &mut FuzzInput<'_>) -> Result<()> {
    let (mut model, mut saved, mut pairs) =
        (WorldModel::default(), WorldModel::default(), Vec::new());
    let mut found = 0;
    while found < MAX_PAIRS {
        match input.below(20)? {
            0..3 => model.insert_rows(input)?,
            3..7 => model.edit(input)?,
            7 => model.move_many(input)?,
            8 | 9 => {
                model.step();
                found += model.last_step_pairs.len();
            }
            10 | 11 => {
                // Repeat the call, because the world treats colliders as resting after several
                // calls without a move.
                for _ in 0..input.one_of(&[1, 9])? {
                    if found < MAX_PAIRS {
                        model.world.pairs(&mut pairs);
                        found += pairs.len();
                    }
                }
                model.check_pairs(&pairs, &model.expected_pairs());
            }
            12 | 13 => model.check_queries(input)?,
            14 => model.shift(input.point()?),
            15 => {
                let regions =
                    input.list(3, |input| Ok(Aabb::from_center(input.point()?, input.sizes()?)))?;
                let regions = input.flag()?.then_some(&regions[..]);
                model.world.set_awake_regions(regions).unwrap_or_else(check_message);
            }
            16 => model.world = round_trip(&model.world),
            17 => saved = model.clone(),
            18 => {
                model.world.clone_from(&saved.world);
                assert_eq!(serialized(&model.world), serialized(&saved.world));
                model = WorldModel { world: model.world, ..saved.clone() };
            }
            _ => {
                model.world.clear();
                model.records.clear();
            }
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut FuzzInput::new(bytes);
    if let Ok(level) = input.one_of(&inspect::simd_levels()) {
        let _end_of_bytes = inspect::at_simd_level(level, || run(input));
    }
});
