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
    ("pairs of shapes", pairs::run, 0x5fa1_9fe5_120a_49f6),
    ("a world", world::run, 0x3166_4adc_df0b_5506),
    ("bullets", bullets::run, 0xf0df_9786_c083_ae87),
    ("walks in dungeons", movers::run, 0x15b0_0ae1_a54e_661a),
    ("bullet patterns", patterns::run, 0x2647_5b5b_770d_006a),
    ("a platformer", space::run, 0x5b6d_ffd0_f4bb_8dbe),
    ("a horde", horde::run, 0xcf98_b00f_493f_3c82),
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
