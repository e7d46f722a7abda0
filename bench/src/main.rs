//! Benchmarks of Kasuri against its peers. docs/performance.md describes the method.

mod bullets;
mod chart;
mod dungeon;
mod games;
mod harness;
mod indexes;
mod narrow;
mod pairs;
mod queries;
mod ray;
mod report;
mod tiles;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use crate::report::Report;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Suite {
    /// All overlapping pairs, from one frame's positions
    Pairs,
    /// All overlapping pairs, in worst-case scenes for a broad phase
    Awkward,
    /// Narrow phase queries on one pair of shapes
    Narrow,
    /// Raycasts and region queries in a large world
    Queries,
    /// One player against many bullets, and other scans
    Bullets,
    /// Character movement and raycasts in a tile map
    Tiles,
    /// Whole frames, on the data layouts of real games
    Games,
}

/// Benchmarks Kasuri against its peers.
#[derive(Parser)]
struct Options {
    suite: Suite,
    /// Print a JSON line for each measurement, instead of the table
    #[arg(long)]
    json: bool,
    /// Also draw the speedups over the peers, as an SVG chart
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Run only the cases whose name contains TEXT; `$` matches the end of the name
    #[arg(long, value_name = "TEXT")]
    case: Option<String>,
    /// Run Kasuri alone, for profiling
    #[arg(long)]
    alone: bool,
    /// The number of frames to take the median of
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Restrict Kasuri to one SIMD level, such as avx2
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

fn run_suite(options: &Options) -> Result<(), String> {
    let report = &mut Report::new(&format!("{:?}", options.suite).to_lowercase(), options.json);
    match options.suite {
        Suite::Pairs => pairs::run(options, report),
        Suite::Awkward => pairs::run_awkward(options, report),
        Suite::Narrow => narrow::run(options, report),
        Suite::Bullets => bullets::run(options, report),
        Suite::Games => games::run(options, report),
        Suite::Tiles => tiles::run(options, report),
        Suite::Queries => queries::run(options, report),
    }?;
    options.chart.iter().try_for_each(|path| {
        std::fs::write(path, report.chart()).map_err(|error| format!("{}: {error}", path.display()))
    })
}

fn main() -> ExitCode {
    let options = Options::parse();
    let run = || run_suite(&options);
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
