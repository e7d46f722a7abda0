//! The `queries` suite: rays and regions in the `uniform` scene.

mod ours;
mod peers;

use std::f32::consts::TAU;

use kasuri::Rotation;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::Options;
use crate::indexes::Bounds;
use crate::pairs::scene::{Figure, Kind, Scene};
use crate::race::{Rounds, race};
use crate::report::Report;

const BODIES: usize = 100_000;
const QUESTIONS: usize = 10_000;
const RAY_LENGTH: f32 = 200.0;
const REGION_REACH: f32 = 20.0;
/// The most that a body moves, on each axis.
const STEP: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Ray,
    Region,
    MoveAndAsk,
}

/// A ray, a region around its start, and a move to make first. A case uses the parts that it needs.
#[derive(Clone, Copy, Default)]
struct Question {
    from: [f32; 2],
    motion: [f32; 2],
    mover: usize,
    moves_to: [f32; 2],
}

impl Question {
    fn region(&self) -> Bounds {
        Bounds::around(self.from, REGION_REACH)
    }

    /// The exact test that the other contenders run on their candidates.
    #[inline]
    fn region_meets(&self, center: [f32; 2]) -> bool {
        let Bounds { min, max } = self.region();
        let [x, y] = [0, 1].map(|axis| center[axis] - center[axis].max(min[axis]).min(max[axis]));
        x * x + y * y <= Figure::RADIUS * Figure::RADIUS
    }

    /// The share of the motion at which the ray meets a body.
    #[inline]
    fn ray_meets(&self, center: [f32; 2]) -> Option<f32> {
        let ([x, y], [by_x, by_y]) =
            ([0, 1].map(|axis| center[axis] - self.from[axis]), self.motion);
        let (gap, closing) = (x * x + y * y - Figure::RADIUS * Figure::RADIUS, x * by_x + y * by_y);
        let (reach, aside) = (Figure::RADIUS * RAY_LENGTH, x * by_y - y * by_x);
        let room = reach * reach - aside * aside;
        if gap <= 0.0 {
            return Some(0.0);
        }
        (closing > 0.0 && room >= 0.0)
            .then(|| gap / (closing + room.sqrt()))
            .filter(|&time| time <= 1.0)
    }
}

type Questions = Vec<Question>;

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    for (name, kind) in
        [("ray", Case::Ray), ("region", Case::Region), ("move-and-ask", Case::MoveAndAsk)]
    {
        let case = format!("{name}/{BODIES}");
        if !options.wants(&case) {
            continue;
        }
        let mut scene = Scene::new(Kind::Uniform, BODIES);
        let mut entrants = vec![ours::world(kind, &scene)];
        if !options.alone {
            entrants.extend(peers::entrants(kind, &scene));
            entrants.extend(ours::quadtree(kind, &scene));
        }
        let mut rng = Pcg64::seed_from_u64(kind as u64);
        let redraw = |questions: &mut Questions| {
            questions.fill_with(|| {
                let mover = rng.random_range(0..BODIES);
                scene.positions[mover] =
                    scene.positions[mover].map(|at| at + rng.random_range(-STEP..STEP));
                Question {
                    from: [scene.side; 2].map(|side| rng.random_range(0.0..side)),
                    motion: (Rotation::from_radians(rng.random_range(0.0..TAU)).direction()
                        * RAY_LENGTH)
                        .into(),
                    mover,
                    moves_to: scene.positions[mover],
                }
            });
        };
        let rounds = Rounds { trial: 6, measured: options.frames };
        let finishes = race(entrants, &mut vec![Question::default(); QUESTIONS], redraw, rounds)
            .map_err(|message| format!("{case}: {message}"))?;
        report.case(&case, &finishes, QUESTIONS)?;
    }
    Ok(())
}
