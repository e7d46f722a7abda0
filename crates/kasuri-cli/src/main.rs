//! The `kasuri` program.

mod files;
mod json;
mod map;
mod pairs;
mod progress;
mod query;
mod scene;
mod shapes;
mod slide;
mod svg;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Exact 2D collision detection.
#[derive(Parser)]
#[command(name = "kasuri", version, after_help = "Exit status: 0 done, 1 bad input, 2 bad usage.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List every pair of touching shapes in a scene, or the objects of a map that touch anything
    #[command(after_help = concat!(
        "A scene is a JSON array of shapes, or one shape a line. Each may also have a \"name\", a\n",
        "\"layer\" (0 to 31) and a \"mask\" (a list of layers).\n\n",
        shapes::help!(),
    ))]
    Pairs {
        /// The scene or the map, or - for standard input
        scene: PathBuf,
        /// Print {"pairs":[[i,j],...]}, by position in the file from 0
        #[arg(long)]
        json: bool,
        /// Also draw the scene to this file, with the hits marked
        #[arg(long, value_name = "OUT", value_parser = files::output_path())]
        svg: Option<PathBuf>,
        #[command(flatten)]
        reading: map::Reading,
    },
    /// Answer questions about two shapes: one JSON object a line in, one out
    #[command(after_help = concat!(query::help!(), "\n\n", shapes::help!()))]
    Query {
        /// The file of questions, or - for standard input
        file: PathBuf,
    },
    /// Generate, check, draw, convert and seal dungeons
    #[command(subcommand)]
    Map(map::Command),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Pairs { scene, json, svg, reading } => {
            pairs::run(&scene, json, svg.as_deref(), &reading)
        }
        Command::Query { file } => query::run(&file),
        Command::Map(command) => map::run(command),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // If standard error is closed too, the status is all that is left to tell.
            let _ = writeln!(std::io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
