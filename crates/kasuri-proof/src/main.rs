//! The determinism test. It runs one long scripted game at every SIMD level that the machine
//! supports, and compares the hash of the results with a pinned value. `.ci/platforms` runs it on
//! each platform.
//!
//! A hash changes only when a result changes. Hit-or-miss results and the order of pairs must never
//! change.

mod bullets;
mod hash;
mod horde;
mod movers;
mod pairs;
mod patterns;
mod rng;
mod space;
mod world;

use std::process::ExitCode;

use hash::Hash;
use kasuri::inspect::{at_simd_level, simd_levels};
use rng::Rng;

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Stage = fn(&mut Rng, &mut Hash) -> Fallible;

/// Each stage has the cumulative hash at its end, so a mismatch shows the first stage that differs.
const STAGES: [(&str, Stage, u64); 7] = [
    ("pairs of shapes", pairs::run, 0xff46_7a15_9c9d_042c),
    ("a world", world::run, 0xf50c_0e3a_cb91_51e3),
    ("bullets", bullets::run, 0xac58_b52d_9e78_690c),
    ("walks in dungeons", movers::run, 0x6f2a_b63b_df6e_f81f),
    ("bullet patterns", patterns::run, 0xcd2e_298c_2cca_2946),
    ("a platformer", space::run, 0x1eb3_924b_e811_7105),
    ("a horde", horde::run, 0x29a6_ff38_a235_ad6c),
];

/// Runs all stages, and returns the hash after each.
fn run_stages() -> Fallible<Vec<u64>> {
    let (mut rng, mut hash) = (Rng::new(), Hash::new());
    STAGES.iter().map(|(_, stage, _)| stage(&mut rng, &mut hash).map(|()| hash.value())).collect()
}

fn check() -> Fallible {
    for level in simd_levels() {
        let hashes = at_simd_level(level, run_stages)?;
        if let Some(((name, ..), _)) =
            STAGES.iter().zip(&hashes).find(|((.., pinned), hash)| pinned != *hash)
        {
            return Err(format!(
                "at {}, the results differ from \"{name}\" on: {hashes:#018x?}",
                level.name
            )
            .into());
        }
        println!("{}: {:016x}", level.name, STAGES[STAGES.len() - 1].2);
    }
    Ok(())
}

fn main() -> ExitCode {
    check()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[test]
fn the_hashes_match_the_pinned_ones_at_every_simd_level() {
    assert_eq!(check().map_err(|error| error.to_string()), Ok(()));
}
