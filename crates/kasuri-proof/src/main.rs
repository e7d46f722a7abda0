//! Plays one long scripted game at every SIMD level that the machine has, and compares the hash of its
//! results with the pinned one. `.ci/platforms` runs it on each platform.
//!
//! The hashes change only with a result. Hits and the order of pairs must never do so.

mod bullets;
mod crowd;
mod dice;
mod hash;
mod pairs;
mod walks;

use std::process::ExitCode;

use dice::Dice;
use hash::Hash;
use kasuri::inspect::{at_simd_level, simd_levels};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Act = fn(&mut Dice, &mut Hash) -> Outcome;

/// Each has the hash of the game up to its end, so that a difference shows where it began.
const ACTS: [(&str, Act, u64); 4] = [
    ("pairs of shapes", pairs::play, 0xe1a9_57d3_559e_4f37),
    ("a crowd", crowd::play, 0x9cc5_313b_1ee2_f00e),
    ("bullets", bullets::play, 0xfa09_58a8_e6f5_77be),
    ("walks in dungeons", walks::play, 0x91ee_96ab_244d_3eaf),
];

/// The hash after each act.
fn play() -> Outcome<Vec<u64>> {
    let (mut dice, mut hash) = (Dice::new(), Hash::new());
    ACTS.iter().map(|(_, act, _)| act(&mut dice, &mut hash).map(|()| hash.value())).collect()
}

fn check() -> Outcome {
    for level in simd_levels() {
        let hashes = at_simd_level(level, play)?;
        if let Some(((name, ..), _)) =
            ACTS.iter().zip(&hashes).find(|((.., pinned), hash)| pinned != *hash)
        {
            return Err(format!(
                "at {}, the results differ from \"{name}\" on: {hashes:#018x?}",
                level.name
            )
            .into());
        }
        println!("{}: {:016x}", level.name, ACTS[ACTS.len() - 1].2);
    }
    Ok(())
}

fn main() -> ExitCode {
    check()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[test]
fn the_game_has_its_pinned_hash_at_every_simd_level() {
    assert_eq!(check().map_err(|error| error.to_string()), Ok(()));
}
