//! The `kasuri` program.

mod files;
mod interrupt;
mod json;
mod map;
mod output;
mod overwrite;
mod pairs;
mod plural;
mod progress;
mod query;
mod scene;
mod search;
mod shapes;
mod slide;
mod svg;
mod terminal;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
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
        /// Print {"pairs":[[i,j],...]}, by position in the file from 0; a map adds "walls" and "names"
        #[arg(long)]
        json: bool,
        /// Also draw it to this file, with the hits marked; it replaces only an SVG file
        #[arg(long, value_name = "OUT.svg", value_parser = output::output_path())]
        svg: Option<PathBuf>,
        #[command(flatten)]
        options: map::LoadOptions,
    },
    /// Answer queries about shapes: one JSON object a line in, one out
    #[command(after_help = concat!(query::help!(), "\n\n", shapes::help!()))]
    Query {
        /// The queries, or - for standard input
        file: PathBuf,
    },
    /// Generate, check, draw, convert and seal maps
    #[command(subcommand)]
    Map(map::Command),
}

fn run() -> Result<()> {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(bad_usage) if bad_usage.use_stderr() => bad_usage.exit(),
        // `clap::Error::exit` would ignore a failure to print the help.
        Err(help) => {
            return help
                .print()
                .and_then(|()| io::stdout().flush())
                .context(terminal::CANNOT_PRINT);
        }
    };
    match arguments.command {
        Command::Pairs { scene, json, svg, options } => {
            pairs::run(&scene, json, svg.as_deref(), &options)
        }
        Command::Query { file } => query::run(&file),
        Command::Map(command) => map::run(command),
    }
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    // A closed pipe needs no message: a reader such as `head` has stopped on purpose.
    let is_pipe_closed = error
        .downcast_ref::<io::Error>()
        .is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe);
    if !is_pipe_closed {
        // If standard error is closed too, only the exit status reports the failure.
        let _ = writeln!(io::stderr(), "error: {error:#}");
    }
    ExitCode::FAILURE
}
