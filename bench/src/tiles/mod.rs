//! The `tiles` suite: character movement and raycasts in a dungeon, and a world in which most
//! colliders are asleep.

mod ours;
mod rapier;
mod scene;
mod sleepers;

use kasuri::Vec2;
use scene::Scene;

use crate::Options;
use crate::dungeon::Dungeon;
use crate::harness::{FrameCounts, Measurement, measure};
use crate::report::Report;

const SIDE: i32 = 256;
const BODIES: usize = 1000;
const WIDTH: f32 = 12.0;
const SPEED: f32 = 3.0;
/// The number of frames for which a body keeps its direction, even if it hits a wall.
const FRAMES_PER_HEADING: usize = 40;
/// The number of directions that each body takes, one after another.
const HEADINGS: usize = 3;
const MOVES: usize = BODIES * HEADINGS * FRAMES_PER_HEADING;
const RAYS: usize = 10_000;
const RAY_LENGTH: f32 = 200.0;

/// The start position of each body or ray, and its motions.
type Walks = Vec<(Vec2, [Vec2; HEADINGS])>;

/// Moves all bodies frame by frame. Returns the number of moves.
#[inline]
fn walk<B>(walks: &Walks, bodies: &mut [B], mut step: impl FnMut(&mut B, Vec2)) -> usize {
    for frame in 0..HEADINGS * FRAMES_PER_HEADING {
        for (body, (_, motions)) in bodies.iter_mut().zip(walks) {
            step(body, motions[frame / FRAMES_PER_HEADING]);
        }
    }
    MOVES
}

/// Measures one `slide` case against rapier. Its twin is measured in the same run, so that the two are
/// comparable: the huge dungeon for `slide/box`, and `slide/box` for the cases that change one thing in it.
fn slide(name: &str, options: &Options, report: &mut Report) -> Result<(), String> {
    let (case, wants_huge) =
        (format!("slide/{name}"), name == "box" && options.wants("slide/box-huge"));
    if !options.wants(&case) && !wants_huge {
        return Ok(());
    }
    let is_plain = ["box", "circle"].contains(&name);
    let mut scenes = vec![Scene::new(name, SIDE)];
    scenes.extend(
        (wants_huge || !is_plain)
            .then(|| Scene::new("box", if wants_huge { 10 * SIDE } else { SIDE })),
    );
    let contenders = ["kasuri", "kasuri-plain"].into_iter().zip(&scenes).enumerate();
    let mut variants: Vec<_> =
        contenders.map(|(index, (name, scene))| ours::slide(name, scene, index)).collect();
    if !options.alone {
        variants.extend(rapier::slides(&scenes[0]));
    }
    let walks = &mut vec![vec![Default::default(); BODIES]; scenes.len()];
    let randomize = |walks: &mut Vec<Walks>| {
        for (walks, scene) in walks.iter_mut().zip(&mut scenes) {
            walks.fill_with(|| {
                (scene.random_start(), [(); HEADINGS].map(|()| scene.random_heading() * SPEED))
            });
        }
    };
    // Fewer frames of the other cases keep the suite short.
    let measured = options.frames.div_ceil(if is_plain { 1 } else { 6 });
    let mut measurements = measure(variants, walks, randomize, FrameCounts { warmup: 2, measured })
        .map_err(|message| format!("{case}: {message}"))?;
    let huge = wants_huge.then(|| Measurement { contender: "kasuri", ..measurements.remove(1) });
    report.case(&case, &measurements, MOVES)?;
    huge.map_or(Ok(()), |huge| report.case("slide/box-huge", &[huge], MOVES))
}

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    scene::CASES.into_iter().try_for_each(|name| slide(name, options, report))?;
    let mut dungeon = Dungeon::new(SIDE);
    if options.wants("ray") {
        let mut variants = vec![ours::ray(&dungeon)];
        if !options.alone {
            variants.extend(rapier::rays(&dungeon));
        }
        let (randomize, frame_counts) = (
            |rays: &mut Walks| {
                rays.fill_with(|| {
                    (
                        dungeon.random_position(0.0),
                        [dungeon.random_direction() * RAY_LENGTH; HEADINGS],
                    )
                })
            },
            FrameCounts { warmup: 6, measured: options.frames },
        );
        let measurements =
            measure(variants, &mut vec![Default::default(); RAYS], randomize, frame_counts)
                .map_err(|message| format!("ray: {message}"))?;
        report.case("ray", &measurements, RAYS)?;
    }
    sleepers::run(options, report)
}
