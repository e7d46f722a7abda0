//! The random numbers of all property tests. The integration tests include this file too.

use rand::SeedableRng;
use rand_pcg::Pcg64;

/// A generator for one test. Set `KASURI_SEED` to a number for another stream.
pub fn seeded(seed: u64) -> Pcg64 {
    let stream: u64 = std::env::var("KASURI_SEED").map_or(0, |text| text.parse().unwrap());
    Pcg64::seed_from_u64(stream << 32 | seed)
}
