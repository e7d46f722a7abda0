//! The `narrow` suite: narrow phase queries on one pair of shapes in many poses. The time includes
//! transforming the shapes.

mod box2d;
mod ours;
mod parry;

use std::f32::consts::TAU;
use std::hint::black_box;

use kasuri::Pose;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::Options;
use crate::harness::{FrameCounts, Variant, measure};
use crate::report::Report;

const POSES: usize = 20_000;
const SPREAD: f32 = 16.0;

const CIRCLE_RADIUS: f32 = 8.0;
const CAPSULE_HALF_LENGTH: f32 = 8.0;
const CAPSULE_RADIUS: f32 = 4.0;
const BOX_HALF_SIZE: [f32; 2] = [10.0, 5.0];
const HEXAGON_RADIUS: f32 = 9.0;

/// The distance to the left at which a cast starts.
const CAST_OFFSET: f32 = 40.0;
/// The motion of the first shape in a cast.
const MOTION: [f32; 2] = [60.0, 0.0];

#[derive(Clone, Copy, Debug, PartialEq)]
enum PairQuery {
    Overlap,
    Contact,
    Cast,
}

#[derive(Clone, Copy, Debug)]
enum ShapePair {
    CircleCircle,
    CircleCapsule,
    CircleObb,
    CapsuleCapsule,
    ObbObb,
    HexagonHexagon,
}

const SHAPE_PAIRS: [(&str, ShapePair); 6] = [
    ("circle-circle", ShapePair::CircleCircle),
    ("circle-capsule", ShapePair::CircleCapsule),
    ("circle-obb", ShapePair::CircleObb),
    ("capsule-capsule", ShapePair::CapsuleCapsule),
    ("obb-obb", ShapePair::ObbObb),
    ("hexagon-hexagon", ShapePair::HexagonHexagon),
];

/// The input of one frame. The poses change in every frame, so that the branch predictor cannot
/// learn them.
struct Poses {
    rng: Pcg64,
    pairs: Vec<[Pose; 2]>,
    cast_offset: f32,
}

impl Poses {
    fn randomize(&mut self) {
        let mut pose = || {
            let position = [(); 2].map(|()| self.rng.random_range(-SPREAD..SPREAD));
            Pose::new(position, self.rng.random_range(0.0..TAU))
        };
        self.pairs.fill_with(|| [pose(), pose()]);
        self.pairs.iter_mut().for_each(|[first, _]| first.position.x -= self.cast_offset);
    }
}

/// Returns a variant that counts the poses for which `hits` returns true.
fn hit_counter<A: 'static, B: 'static>(
    contender: &'static str,
    usage: &str,
    shapes: (A, B),
    hits: impl Fn(&A, Pose, &B, Pose) -> bool + 'static,
) -> Variant<Poses> {
    Variant::new(contender, usage, move |poses: &Poses| {
        let hit = |&&[first, second]: &&[Pose; 2]| {
            // Hide the shapes from the optimizer, so that it cannot share work between calls. A
            // game's shapes are not constants either.
            let (a, b) = black_box(&shapes);
            hits(a, first, b, second)
        };
        poses.pairs.iter().filter(hit).count()
    })
}

/// Returns whether there is a result, and forces the compiler to compute all of it.
#[inline(always)]
fn is_hit<T>(answer: Option<T>) -> bool {
    black_box(&answer).is_some()
}

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    let queries = [PairQuery::Overlap, PairQuery::Contact, PairQuery::Cast].into_iter();
    for (query, (name, shape_pair)) in
        queries.flat_map(|query| SHAPE_PAIRS.map(|shape_pair| (query, shape_pair)))
    {
        let case = format!("{query:?}/{name}").to_lowercase();
        if !options.wants(&case) {
            continue;
        }
        let mut variants = vec![ours::variant(query, shape_pair)];
        if !options.alone {
            variants.extend(parry::variants(query, shape_pair));
            variants.extend(
                (query == PairQuery::Overlap)
                    .then(|| box2d::overlap(shape_pair))
                    .into_iter()
                    .flatten(),
            );
        }
        let mut poses = Poses {
            rng: Pcg64::seed_from_u64(shape_pair as u64),
            pairs: vec![[Pose::IDENTITY; 2]; POSES],
            cast_offset: if query == PairQuery::Cast { CAST_OFFSET } else { 0.0 },
        };
        let measurements = measure(
            variants,
            &mut poses,
            Poses::randomize,
            FrameCounts { warmup: 6, measured: options.frames },
        )
        .map_err(|message| format!("{case}: {message}"))?;
        report.case(&case, &measurements, POSES)?;
    }
    Ok(())
}
