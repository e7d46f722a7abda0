//! Sequences of calls to a `World`, beside a plain record of what it holds.
#![no_main]

use std::collections::BTreeMap;

use arbitrary::Result;
use kasuri::bullets::{Scanned, Swept, scan};
use kasuri::{
    Aabb, Collider, Error, Events, Handle, Layer, Mask, Pair, Pose, Shape, Vec2, World, cast,
    distance, inspect, overlaps,
};
use kasuri_fuzz::draw::Draw;
use kasuri_fuzz::{check_message, restored, stored};

const MOST_COLLIDERS: usize = 300;
/// A sequence ends once it has found so many pairs, since heaps only take long.
const MOST_PAIRS: usize = 5000;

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
struct Game {
    world: World,
    records: BTreeMap<Handle, Record>,
    /// Stale ones too.
    handles: Vec<Handle>,
    stepped: Vec<Pair>,
}

impl Game {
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

    fn insert_rows(&mut self, draw: &mut Draw<'_>) -> Result<()> {
        let (shape, Pose { position, rotation }) = (draw.shape()?, draw.pose()?);
        let (layer, mask, is_swept) = (draw.layer()?, draw.mask()?, draw.below(4)? == 0);
        let (count, [along, across]) =
            (draw.one_of(&[1, 1, 3, 20, 100])?, [draw.point()?, draw.point()?]);
        for index in 0..count.min(MOST_COLLIDERS - self.records.len()) {
            let position = position + along * (index % 10) as f32 + across * (index / 10) as f32;
            let (pose, sweep_start) = (Pose::new(position, rotation), is_swept.then_some(position));
            self.insert(Record { shape: shape.clone(), pose, layer, mask, sweep_start });
        }
        Ok(())
    }

    /// Records a change if the world has made it. One that it refuses must change nothing.
    fn note(
        &mut self,
        handles: &[Handle],
        outcome: Result<(), Error>,
        change: impl Fn(&mut Record),
    ) {
        match outcome {
            Ok(()) => handles.iter().for_each(|own| change(self.records.get_mut(own).unwrap())),
            Err(error) => check_message(error),
        }
    }

    fn edit(&mut self, draw: &mut Draw<'_>) -> Result<()> {
        let Some(&handle) = self.handles.get(draw.below(256)? % self.handles.len().max(1)) else {
            return Ok(());
        };
        let (one, pose) = (&[handle], draw.pose()?);
        let Pose { position, rotation } = pose;
        macro_rules! make {
            ($call:ident($value:expr), $change:expr) => {{
                let outcome = self.world.$call(handle, $value);
                self.note(one, outcome, $change)
            }};
        }
        match draw.below(9)? {
            0 => make!(set_position(position), |own| own.pose.position = position),
            1 => make!(set_rotation(rotation), |own| own.pose.rotation = rotation),
            2 => make!(set_pose(pose), |own| own.pose = pose),
            3 => make!(teleport(position), |own| {
                (own.pose.position, own.sweep_start) =
                    (position, own.sweep_start.and(Some(position)));
            }),
            4 => {
                let shape = draw.shape()?;
                make!(set_shape(&shape), |own| own.shape = shape.clone());
            }
            5 => {
                let layer = draw.layer()?;
                make!(set_layer(layer), |own| own.layer = layer);
            }
            6 => {
                let mask = draw.mask()?;
                make!(set_mask(mask), |own| own.mask = mask);
            }
            7 => {
                let is_swept = draw.flag()?;
                make!(set_swept(is_swept), |own| {
                    own.sweep_start =
                        is_swept.then(|| own.sweep_start.unwrap_or(own.pose.position));
                });
            }
            _ => assert_eq!(self.world.remove(handle), self.records.remove(&handle).is_some()),
        }
        Ok(())
    }

    fn move_many(&mut self, draw: &mut Draw<'_>) -> Result<()> {
        let (by, every) = (draw.point()?, draw.one_of(&[1, 2, 9])?);
        let chosen = self.records.iter().step_by(every);
        let (handles, positions): (Vec<_>, Vec<_>) =
            chosen.map(|(&handle, own)| (handle, own.pose.position + by)).unzip();
        let outcome = self.world.set_positions(&handles, &positions);
        self.note(&handles, outcome, |own| own.pose.position += by);
        Ok(())
    }

    fn shift(&mut self, by: Vec2) {
        let outcome = self.world.shift_origin(by);
        self.note(&Vec::from_iter(self.records.keys().copied()), outcome, |own| {
            own.pose.position -= by;
            own.sweep_start = own.sweep_start.map(|start| start - by);
        });
    }

    /// Each collider's placed shape, which must be that of its record.
    fn placed(&self) -> Vec<(Handle, &Record, Shape)> {
        assert!(self.world.handles().eq(self.records.keys().copied()));
        let placed = self.records.iter().map(|(&handle, own)| {
            let shape = self.world.shape(handle).unwrap();
            assert_eq!(self.world.pose(handle), Some(own.pose));
            assert_eq!(shape.bounds(), own.shape.placed(own.pose).bounds(), "{own:?}");
            (handle, own, shape)
        });
        placed.collect()
    }

    fn expected_pairs(&self) -> Vec<(Handle, Handle)> {
        let (mut awake, mut scanned, mut expected) =
            (self.placed(), Scanned::default(), Vec::new());
        awake.retain(|(handle, ..)| self.world.is_asleep(*handle) == Some(false));
        for (index, first) in awake.iter().enumerate() {
            for second in &awake[index + 1..] {
                let asks = first.1.mask.contains(second.1.layer);
                let ((a, own, shape), (b, other, other_shape)) =
                    if asks { (first, second) } else { (second, first) };
                let touch = if !own.mask.contains(other.layer) {
                    false
                } else if own.sweep_start.or(other.sweep_start).is_some() {
                    scan(other.swept(), 0.0, &[own.swept()], &mut scanned);
                    !scanned.hits.is_empty()
                } else {
                    overlaps(shape, other_shape)
                };
                expected.extend(touch.then_some((*a, *b)));
            }
        }
        expected
    }

    fn check_pairs(&self, pairs: &[Pair], expected: &[(Handle, Handle)]) {
        let found: Vec<_> = pairs.iter().map(|pair| (pair.a, pair.b)).collect();
        let lone = |own: &[(Handle, Handle)], other: &[(Handle, Handle)]| {
            let pair = own.iter().find(|pair| !other.contains(pair));
            pair.map(|(a, b)| (self.records[a].clone(), self.records[b].clone()))
        };
        assert!(
            found == expected,
            "{:?} is extra, {:?} missing",
            lone(&found, expected),
            lone(expected, &found)
        );
    }

    fn step(&mut self) {
        // A step ends the sweeps, which may keep a collider awake.
        let (mut events, expected) = (Events::default(), self.expected_pairs());
        self.world.step(&mut events);
        self.check_pairs(&events.pairs, &expected);
        let without = |all: &[Pair], others: &[Pair]| {
            let others = std::collections::HashSet::<&Pair>::from_iter(others);
            Vec::from_iter(all.iter().filter(|pair| !others.contains(pair)).copied())
        };
        assert_eq!(events.began, without(&events.pairs, &self.stepped));
        assert_eq!(events.ended, without(&self.stepped, &events.pairs));
        self.stepped = events.pairs;
        for own in self.records.values_mut() {
            own.sweep_start = own.sweep_start.and(Some(own.pose.position));
        }
    }

    fn ask(&self, draw: &mut Draw<'_>) -> Result<()> {
        let (probe, motion, range, mask) =
            (draw.shape()?, draw.point()?, draw.size()?, draw.mask()?);
        let (mut seen, mut found, mut hits) = (self.placed(), Vec::new(), Vec::new());
        seen.retain(|(_, own, _)| mask.contains(own.layer));
        let in_order = |measure: &dyn Fn(&Shape) -> Option<f32>| {
            let measured = seen.iter().filter_map(|own| Some((measure(&own.2)?, own.0)));
            let mut all = Vec::from_iter(measured);
            all.sort_by(|p, q| p.partial_cmp(q).unwrap());
            all
        };
        let case = format!("{probe:?} by {motion:?} within {range}");

        self.world.overlapping(&probe, mask, &mut found);
        let touching = in_order(&|shape| overlaps(&probe, shape).then_some(0.0));
        assert_eq!(found, Vec::from_iter(touching.iter().map(|own| own.1)), "{case}");

        self.world.cast_all(&probe, motion, mask, &mut hits);
        let flown = in_order(&|shape| Some(cast(&probe, motion, shape, Vec2::ZERO)?.time));
        assert_eq!(Vec::from_iter(hits.iter().map(|hit| (hit.time, hit.handle))), flown, "{case}");
        assert_eq!(self.world.cast(&probe, motion, mask), hits.first().copied(), "{case}");

        let nearest = self.world.nearest(&probe, range, mask).map(|own| (own.distance, own.handle));
        let is_near = |gap: &f32| *gap <= range && gap.is_finite();
        let near = in_order(&|shape| Some(distance(&probe, shape).distance).filter(is_near));
        assert_eq!(nearest.filter(|own| own.0.is_finite()), near.first().copied(), "{case}");
        Ok(())
    }
}

fn run(draw: &mut Draw<'_>) -> Result<()> {
    let (mut game, mut saved, mut pairs) = (Game::default(), Game::default(), Vec::new());
    let mut found = 0;
    while found < MOST_PAIRS {
        match draw.below(20)? {
            0..3 => game.insert_rows(draw)?,
            3..7 => game.edit(draw)?,
            7 => game.move_many(draw)?,
            8 | 9 => {
                game.step();
                found += game.stepped.len();
            }
            10 | 11 => {
                // Colliders come to rest after some calls.
                for _ in 0..draw.one_of(&[1, 9])? {
                    if found < MOST_PAIRS {
                        game.world.pairs(&mut pairs);
                        found += pairs.len();
                    }
                }
                game.check_pairs(&pairs, &game.expected_pairs());
            }
            12 | 13 => game.ask(draw)?,
            14 => game.shift(draw.point()?),
            15 => {
                let regions =
                    draw.list(3, |draw| Ok(Aabb::from_center(draw.point()?, draw.sizes()?)))?;
                let regions = draw.flag()?.then_some(&regions[..]);
                game.world.set_awake_regions(regions).unwrap_or_else(check_message);
            }
            16 => game.world = restored(&game.world),
            17 => saved = game.clone(),
            18 => {
                game.world.clone_from(&saved.world);
                assert_eq!(stored(&game.world), stored(&saved.world));
                game = Game { world: game.world, ..saved.clone() };
            }
            _ => {
                game.world.clear();
                game.records.clear();
            }
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let draw = &mut Draw::new(bytes);
    if let Ok(level) = draw.one_of(&inspect::simd_levels()) {
        let _end_of_bytes = inspect::at_simd_level(level, || run(draw));
    }
});
