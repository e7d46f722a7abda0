//! Kasuri measured side by side with its peers. The method is in docs/performance.md.

mod bullets;
mod indexes;
mod narrow;
mod pairs;
mod queries;
mod race;
mod report;
mod tiles;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use crate::report::Report;

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    /// From a frame's positions to the list of touching pairs
    Pairs,
    /// The same in scenes that no tuning has aimed at
    Awkward,
    /// One pair of shapes
    Narrow,
    /// Rays and regions in a large world
    Queries,
    /// One player against many bullets, and other scans
    Bullets,
    /// Moving and looking through a dungeon
    Tiles,
}

/// Measures Kasuri and its peers in turn.
#[derive(Parser)]
struct Options {
    suite: Suite,
    /// Print a JSON line for each measurement, in place of the table
    #[arg(long)]
    json: bool,
    /// Run only the cases whose name has this text
    #[arg(long, value_name = "TEXT")]
    case: Option<String>,
    /// Run Kasuri alone, for profiling
    #[arg(long)]
    alone: bool,
    /// Take the median of this many frames
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Hold Kasuri to a SIMD level, such as avx2
    #[cfg(feature = "simd-levels")]
    #[arg(long, value_name = "LEVEL", value_parser = simd_level)]
    simd: Option<kasuri::inspect::SimdLevel>,
}

impl Options {
    fn wants(&self, case: &str) -> bool {
        self.case.as_ref().is_none_or(|text| format!("{case}$").contains(text))
    }
}

#[cfg(feature = "simd-levels")]
fn simd_level(name: &str) -> Result<kasuri::inspect::SimdLevel, String> {
    let levels = kasuri::inspect::simd_levels();
    let names: Vec<&str> = levels.iter().map(|level| level.name).collect();
    let found = levels.iter().find(|level| level.name == name);
    found.copied().ok_or_else(|| format!("this machine has {}", names.join(", ")))
}

fn main() -> ExitCode {
    let options = Options::parse();
    let run = || match options.suite {
        Suite::Pairs => pairs::run(&options, &mut Report::new("pairs", options.json)),
        Suite::Awkward => pairs::run_awkward(&options, &mut Report::new("awkward", options.json)),
        Suite::Narrow => narrow::run(&options, &mut Report::new("narrow", options.json)),
        Suite::Bullets => bullets::run(&options, &mut Report::new("bullets", options.json)),
        Suite::Tiles => tiles::run(&options, &mut Report::new("tiles", options.json)),
        Suite::Queries => queries::run(&options, &mut Report::new("queries", options.json)),
    };
    #[cfg(feature = "simd-levels")]
    let run = || options.simd.map_or_else(run, |level| kasuri::inspect::at_simd_level(level, run));
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
