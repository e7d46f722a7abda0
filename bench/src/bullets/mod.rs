//! The `bullets` suite: a player, a bomb, a sword or a laser against many bullets, and shots
//! against enemies.

mod baselines;
mod ours;
mod parry;
mod screen;

use screen::Screen;

use crate::Options;
use crate::race::{Rounds, race};
use crate::report::Report;

const PLAYER_RADIUS: f32 = 2.0;
/// The player's graze circle, which is around the same centre.
const GRAZE_RADIUS: f32 = 24.0;
const MARGIN: f32 = GRAZE_RADIUS - PLAYER_RADIUS;
const BOMB_RADIUS: f32 = 500.0;

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Still,
    Swept,
    /// The bullets are capsules.
    Needles,
    Bomb,
    Sword,
    Laser,
    /// The bullets are shots at this many enemies.
    Shots(usize),
}

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    let main = [("still", Case::Still), ("swept", Case::Swept)]
        .into_iter()
        .flat_map(|case| [10_000, 100_000, 1_000_000].map(|count| (case, count)));
    let others = [
        ("needles", Case::Needles),
        ("bomb", Case::Bomb),
        ("sword", Case::Sword),
        ("laser", Case::Laser),
        ("shots-at-10", Case::Shots(10)),
        ("shots-at-200", Case::Shots(200)),
    ];
    for ((name, kind), count) in main.chain(others.map(|case| (case, 100_000))) {
        let case = format!("{name}/{count}");
        if !options.wants(&case) {
            continue;
        }
        let mut entrants = ours::entrants(kind);
        if !options.alone {
            entrants.extend(parry::entrants(kind));
            entrants.extend(baselines::entrants(kind));
        }
        let rounds = Rounds { trial: 6, measured: options.frames };
        let finishes = race(entrants, &mut Screen::new(count), Screen::advance, rounds)
            .map_err(|message| format!("{case}: {message}"))?;
        report.case(&case, &finishes, 1)?;
    }
    Ok(())
}
