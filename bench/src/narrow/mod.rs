//! The `narrow` suite: one pair of shapes in many poses. Placing the shapes counts in the time.

mod box2d;
mod ours;
mod parry;

use std::f32::consts::TAU;
use std::hint::black_box;

use kasuri::Pose;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::Options;
use crate::race::{Entrant, Rounds, race};
use crate::report::Report;

const POSES: usize = 20_000;
const SPREAD: f32 = 16.0;

const CIRCLE_RADIUS: f32 = 8.0;
const CAPSULE_HALF_LENGTH: f32 = 8.0;
const CAPSULE_RADIUS: f32 = 4.0;
const BOX_HALF_SIZE: [f32; 2] = [10.0, 5.0];
const HEXAGON_RADIUS: f32 = 9.0;

/// A cast starts this far to the left, and has this motion.
const RUN_UP: f32 = 40.0;
const MOTION: [f32; 2] = [60.0, 0.0];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Query {
    Overlap,
    Contact,
    Cast,
}

#[derive(Clone, Copy, Debug)]
enum Couple {
    CircleCircle,
    CircleCapsule,
    CircleObb,
    CapsuleCapsule,
    ObbObb,
    HexagonHexagon,
}

const COUPLES: [(&str, Couple); 6] = [
    ("circle-circle", Couple::CircleCircle),
    ("circle-capsule", Couple::CircleCapsule),
    ("circle-obb", Couple::CircleObb),
    ("capsule-capsule", Couple::CapsuleCapsule),
    ("obb-obb", Couple::ObbObb),
    ("hexagon-hexagon", Couple::HexagonHexagon),
];

/// The poses are new in every round, so that no branch predictor learns them.
struct Poses {
    rng: Pcg64,
    pairs: Vec<[Pose; 2]>,
    run_up: f32,
}

impl Poses {
    fn redraw(&mut self) {
        let mut pose = || {
            let position = [(); 2].map(|()| self.rng.random_range(-SPREAD..SPREAD));
            Pose::new(position, self.rng.random_range(0.0..TAU))
        };
        self.pairs.fill_with(|| [pose(), pose()]);
        self.pairs.iter_mut().for_each(|[first, _]| first.position.x -= self.run_up);
    }
}

/// An entrant that counts the poses in which `hits` says yes.
fn counting<A: 'static, B: 'static>(
    contender: &'static str,
    usage: &str,
    shapes: (A, B),
    hits: impl Fn(&A, Pose, &B, Pose) -> bool + 'static,
) -> Entrant<Poses> {
    Entrant::new(contender, usage, move |poses: &Poses| {
        let hit = |&&[first, second]: &&[Pose; 2]| {
            // Each call stands alone, with shapes that the compiler does not know, as in a game.
            let (a, b) = black_box(&shapes);
            hits(a, first, b, second)
        };
        poses.pairs.iter().filter(hit).count()
    })
}

/// Whether there is an answer, all of which must be worked out.
#[inline(always)]
fn is_hit<T>(answer: Option<T>) -> bool {
    black_box(&answer).is_some()
}

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    let queries = [Query::Overlap, Query::Contact, Query::Cast].into_iter();
    for (query, (name, couple)) in queries.flat_map(|query| COUPLES.map(|couple| (query, couple))) {
        let case = format!("{query:?}/{name}").to_lowercase();
        if !options.wants(&case) {
            continue;
        }
        let mut entrants = vec![ours::entrant(query, couple)];
        if !options.alone {
            entrants.extend(parry::entrants(query, couple));
            entrants.extend(
                (query == Query::Overlap).then(|| box2d::overlap(couple)).into_iter().flatten(),
            );
        }
        let mut poses = Poses {
            rng: Pcg64::seed_from_u64(couple as u64),
            pairs: vec![[Pose::IDENTITY; 2]; POSES],
            run_up: if query == Query::Cast { RUN_UP } else { 0.0 },
        };
        let finishes = race(
            entrants,
            &mut poses,
            Poses::redraw,
            Rounds { trial: 6, measured: options.frames },
        )
        .map_err(|message| format!("{case}: {message}"))?;
        report.case(&case, &finishes, POSES)?;
    }
    Ok(())
}
