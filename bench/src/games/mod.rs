//! The `games` suite: whole frames on the data layouts of real games, against the code that a game programmer would
//! write by hand.

mod crowd;
mod hand;
mod navigation;
mod ours;
mod platformer;
mod pool;
mod pool_walls;
mod rollback;
mod shooter;

use std::hint::black_box;

use shooter::Shooter;

use crate::Options;
use crate::harness::{FrameCounts, Variant, measure};
use crate::report::Report;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Round,
    Shaped,
    Whole,
}

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    // These frames are short, and a shooter's cycle of bombs takes 200.
    let frames = FrameCounts { warmup: 200, measured: 10 * options.frames };
    for (name, step) in
        [("scan", Step::Round), ("scan-shaped", Step::Shaped), ("shooter", Step::Whole)]
    {
        for count in [500, 2000, 10_000, 100_000] {
            let case = format!("{name}/{count}");
            if options.wants(&case) {
                let mut variants = ours::variants(step);
                variants.extend(baselines(step).into_iter().filter(|_| !options.alone));
                let measurements =
                    measure(variants, &mut Shooter::new(count, step), Shooter::advance, frames);
                report.case(
                    &case,
                    &measurements.map_err(|message| format!("{case}: {message}"))?,
                    1,
                )?;
            }
        }
    }
    for count in [10_000, 100_000] {
        let case = format!("pool/{count}");
        if options.wants(&case) {
            let mut variants = pool::variants(count);
            variants.truncate(if options.alone { 1 } else { variants.len() });
            let measurements = measure(variants, &mut (), |()| {}, frames);
            report.case(
                &case,
                &measurements.map_err(|message| format!("{case}: {message}"))?,
                1,
            )?;
        }
    }
    type Variants = fn(usize, bool) -> Vec<Variant<u32>>;
    let cases: [(&str, usize, Variants); 8] = [
        ("pool-walls", 10_000, pool_walls::variants),
        ("crowd", 2000, crowd::variants),
        ("crowd", 20_000, crowd::variants),
        ("crowd", 100_000, crowd::variants),
        ("flow-field", 256, navigation::flow_fields),
        ("fov", 20, navigation::fields_of_view),
        ("platformer", 1000, platformer::variants),
        ("rollback", 2000, rollback::variants),
    ];
    for (name, count, variants) in cases {
        let case = format!("{name}/{count}");
        if options.wants(&case) {
            // A slow baseline is stopped after a second, which must not happen before the measurement.
            let is_slow = ["crowd", "flow-field"].contains(&name);
            let frames =
                if is_slow { FrameCounts { warmup: 20, measured: options.frames } } else { frames };
            let measurements =
                measure(variants(count, options.alone), &mut 0, |it| *it += 1, frames);
            report.case(
                &case,
                &measurements.map_err(|message| format!("{case}: {message}"))?,
                if name == "fov" { navigation::VIEWERS } else { 1 },
            )?;
        }
    }
    Ok(())
}

fn baselines(step: Step) -> Vec<Variant<Shooter>> {
    let read = |game: &Shooter| {
        _ = black_box(game.bullets.iter().fold(0, |all, bullet| all ^ bullet.x.to_bits()))
    };
    match step {
        Step::Round => vec![
            Variant::new("baseline-hand", "a plain loop", hand::round_bullets),
            Variant::without_results("baseline-read", "one field of each struct", read),
        ],
        Step::Shaped => {
            vec![Variant::new("baseline-hand", "a plain loop", hand::bullets).approximate()]
        }
        Step::Whole => {
            vec![Variant::new("baseline-hand", "plain loops", hand::frame).approximate()]
        }
    }
}
