//! The `tiles` suite: character movement and raycasts in a dungeon, and a world in which most
//! colliders are asleep.

mod dungeon;
mod ours;
mod rapier;
mod sleepers;

use dungeon::Dungeon;
use kasuri::Vec2;

use crate::Options;
use crate::harness::{FrameCounts, measure};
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

#[derive(Clone, Copy)]
enum MoverShape {
    Box,
    Circle,
}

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

fn randomize_walks(dungeon: &mut Dungeon, walks: &mut Walks, width: f32, length: f32) {
    walks.fill_with(|| {
        (
            dungeon.random_position(width),
            [(); HEADINGS].map(|()| dungeon.random_direction() * length),
        )
    });
}

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    let mut dungeon = Dungeon::new(SIDE);
    for (case, body) in [("slide/box", MoverShape::Box), ("slide/circle", MoverShape::Circle)] {
        let wants_huge = matches!(body, MoverShape::Box) && options.wants("slide/box-huge");
        if !options.wants(case) && !wants_huge {
            continue;
        }
        let mut variants = vec![ours::slide(body, &dungeon, 0)];
        // The huge dungeon is measured in the same run, so that the two sizes are comparable.
        let mut huge = wants_huge.then(|| Dungeon::new(10 * SIDE));
        variants.extend(huge.as_ref().map(|huge| ours::slide(body, huge, 1)));
        if !options.alone {
            variants.extend(rapier::slides(body, &dungeon));
        }
        let randomize = |[normal_walks, huge_walks]: &mut [Walks; 2]| {
            randomize_walks(&mut dungeon, normal_walks, WIDTH, SPEED);
            huge.iter_mut().for_each(|huge| randomize_walks(huge, huge_walks, WIDTH, SPEED));
        };
        let (walks, frame_counts) = (
            &mut [(); 2].map(|()| vec![Default::default(); BODIES]),
            FrameCounts { warmup: 2, measured: options.frames },
        );
        let mut measurements = measure(variants, walks, randomize, frame_counts)
            .map_err(|message| format!("{case}: {message}"))?;
        let huge = wants_huge.then(|| measurements.remove(1));
        report.case(case, &measurements, MOVES)?;
        if let Some(huge) = huge {
            report.case(
                "slide/box-huge",
                &[crate::harness::Measurement { contender: "kasuri", ..huge }],
                MOVES,
            )?;
        }
    }
    if options.wants("ray") {
        let mut variants = vec![ours::ray(&dungeon)];
        if !options.alone {
            variants.extend(rapier::rays(&dungeon));
        }
        let (randomize, frame_counts) = (
            |rays: &mut Walks| randomize_walks(&mut dungeon, rays, 0.0, RAY_LENGTH),
            FrameCounts { warmup: 6, measured: options.frames },
        );
        let measurements =
            measure(variants, &mut vec![Default::default(); RAYS], randomize, frame_counts)
                .map_err(|message| format!("ray: {message}"))?;
        report.case("ray", &measurements, RAYS)?;
    }
    sleepers::run(options, report)
}
