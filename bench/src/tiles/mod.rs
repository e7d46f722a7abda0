//! The `tiles` suite: moving and looking through a dungeon, and a world that is mostly asleep.

mod dungeon;
mod ours;
mod rapier;
mod sleepers;

use dungeon::Dungeon;
use kasuri::Vec2;

use crate::Options;
use crate::race::{Rounds, race};
use crate::report::Report;

const SIDE: i32 = 256;
const BODIES: usize = 1000;
const WIDTH: f32 = 12.0;
const SPEED: f32 = 3.0;
/// A body keeps a heading for so many frames, whatever it meets, and has so many in turn.
const FRAMES_PER_HEADING: usize = 40;
const HEADINGS: usize = 3;
const MOVES: usize = BODIES * HEADINGS * FRAMES_PER_HEADING;
const RAYS: usize = 10_000;
const RAY_LENGTH: f32 = 200.0;

#[derive(Clone, Copy)]
enum Body {
    Box,
    Circle,
}

/// Where each body or ray starts, and its motions.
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

fn draw(dungeon: &mut Dungeon, walks: &mut Walks, width: f32, length: f32) {
    walks.fill_with(|| {
        (dungeon.any_place(width), [(); HEADINGS].map(|()| dungeon.any_heading() * length))
    });
}

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    let mut dungeon = Dungeon::new(SIDE);
    for (case, body) in [("slide/box", Body::Box), ("slide/circle", Body::Circle)] {
        let wants_huge = matches!(body, Body::Box) && options.wants("slide/box-huge");
        if !options.wants(case) && !wants_huge {
            continue;
        }
        let mut entrants = vec![ours::slide(body, &dungeon, 0)];
        // It takes turns with the others, so that the two sizes can be compared.
        let mut huge = wants_huge.then(|| Dungeon::new(10 * SIDE));
        entrants.extend(huge.as_ref().map(|huge| ours::slide(body, huge, 1)));
        if !options.alone {
            entrants.extend(rapier::slides(body, &dungeon));
        }
        let redraw = |[near, far]: &mut [Walks; 2]| {
            draw(&mut dungeon, near, WIDTH, SPEED);
            huge.iter_mut().for_each(|huge| draw(huge, far, WIDTH, SPEED));
        };
        let (walks, rounds) = (
            &mut [(); 2].map(|()| vec![Default::default(); BODIES]),
            Rounds { trial: 2, measured: options.frames },
        );
        let mut finishes = race(entrants, walks, redraw, rounds)
            .map_err(|message| format!("{case}: {message}"))?;
        let huge = wants_huge.then(|| finishes.remove(1));
        report.case(case, &finishes, MOVES)?;
        if let Some(huge) = huge {
            report.case(
                "slide/box-huge",
                &[crate::race::Finish { contender: "kasuri", ..huge }],
                MOVES,
            )?;
        }
    }
    if options.wants("ray") {
        let mut entrants = vec![ours::ray(&dungeon)];
        if !options.alone {
            entrants.extend(rapier::rays(&dungeon));
        }
        let (redraw, rounds) = (
            |rays: &mut Walks| draw(&mut dungeon, rays, 0.0, RAY_LENGTH),
            Rounds { trial: 6, measured: options.frames },
        );
        let finishes = race(entrants, &mut vec![Default::default(); RAYS], redraw, rounds)
            .map_err(|message| format!("ray: {message}"))?;
        report.case("ray", &finishes, RAYS)?;
    }
    sleepers::run(options, report)
}
