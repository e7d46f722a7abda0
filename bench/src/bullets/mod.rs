//! The `bullets` suite: a player, a bomb, a sword or a laser against many bullets, and shots
//! against enemies.

mod baselines;
mod ours;
mod parry;
mod scene;

use scene::BulletScene;

use crate::Options;
use crate::harness::{FrameCounts, measure};
use crate::report::Report;

const PLAYER_RADIUS: f32 = 2.0;
/// The radius of the player's graze circle, which has the same centre as the hitbox.
const GRAZE_RADIUS: f32 = 24.0;
const MARGIN: f32 = GRAZE_RADIUS - PLAYER_RADIUS;
const BOMB_RADIUS: f32 = 500.0;

#[derive(Clone, Copy, PartialEq)]
enum BulletCase {
    Still,
    Swept,
    /// The bullets are capsules.
    Needles,
    Bomb,
    Sword,
    Laser,
    /// The bullets are the player's shots. The value is the number of enemies.
    Shots(usize),
}

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    let main = [("still", BulletCase::Still), ("swept", BulletCase::Swept)]
        .into_iter()
        .flat_map(|case| [10_000, 100_000, 1_000_000].map(|count| (case, count)));
    let others = [
        ("needles", BulletCase::Needles),
        ("bomb", BulletCase::Bomb),
        ("sword", BulletCase::Sword),
        ("laser", BulletCase::Laser),
        ("shots-at-10", BulletCase::Shots(10)),
        ("shots-at-200", BulletCase::Shots(200)),
    ];
    for ((name, kind), count) in main.chain(others.map(|case| (case, 100_000))) {
        let case = format!("{name}/{count}");
        if !options.wants(&case) {
            continue;
        }
        let mut variants = ours::variants(kind);
        if !options.alone {
            variants.extend(parry::variants(kind));
            variants.extend(baselines::variants(kind));
        }
        let frame_counts = FrameCounts { warmup: 6, measured: options.frames };
        let measurements =
            measure(variants, &mut BulletScene::new(count), BulletScene::advance, frame_counts)
                .map_err(|message| format!("{case}: {message}"))?;
        report.case(&case, &measurements, 1)?;
    }
    Ok(())
}
