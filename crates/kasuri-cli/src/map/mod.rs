//! `kasuri map`.

mod generate;
mod input;
mod inspect;
mod levels;
mod loss;
pub mod overlaps;
mod seal;
mod target;

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
pub use input::LoadOptions;
use kasuri::Layer;
use target::Target;

use crate::files;
use crate::output::{self, Output};
use crate::overwrite::Force;

#[derive(Subcommand)]
pub enum Command {
    /// Generate a map from a seed
    Generate(generate::Settings),
    /// Count a map's cells, walls and objects
    Info {
        /// The map, or - for standard input
        file: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        options: LoadOptions,
    },
    /// Print a map's rows: # for a wall, . for room floor, + for corridor floor
    Show {
        /// The map, or - for standard input
        file: PathBuf,
        /// Print the tiles that the map adds as their own symbols
        #[arg(long)]
        symbols: bool,
        #[command(flatten)]
        options: LoadOptions,
    },
    /// List the levels of an LDtk project or a Tiled world, with their places, sizes and neighbours
    Levels {
        /// The project or the world
        file: PathBuf,
        /// Print one JSON object for each level
        #[arg(long)]
        json: bool,
    },
    /// Save a map in another format
    #[command(mut_arg("key_file", |key| key.help("The key of IN or OUT, if either is sealed")))]
    Convert {
        /// The map, or - for standard input
        #[arg(value_name = "IN")]
        file: PathBuf,
        #[arg(value_name = "OUT", help = target::HELP)]
        output: PathBuf,
        #[command(flatten)]
        force: Force,
        #[command(flatten)]
        options: LoadOptions,
    },
    /// Report unreachable floor and objects inside walls; the exit status is 1 if there are any
    Check {
        /// The map, or - for standard input
        file: PathBuf,
        /// The layer of the body that walks it, from 0 to 31
        #[arg(long, value_name = "N", default_value = "0", value_parser = layer)]
        layer: Layer,
        #[command(flatten)]
        options: LoadOptions,
    },
    /// Draw a map with its wall shapes and objects as SVG
    Render {
        /// The map, or - for standard input
        file: PathBuf,
        /// The picture, or - for standard output; it replaces only an SVG file
        #[arg(short, long, value_name = "OUT.svg")]
        output: PathBuf,
        #[command(flatten)]
        options: LoadOptions,
    },
    /// Make a key for sealing maps; it never replaces a file
    Keygen {
        /// The new key file
        #[arg(short, long, value_name = "KEY", value_parser = seal::key_path())]
        output: PathBuf,
    },
    /// Compress and encrypt a map, so that players do not read it by accident
    #[command(mut_arg("key_file", |key| key.required(true).help("The key to seal it with")))]
    Seal {
        /// The map, or - for standard input
        #[arg(value_name = "IN")]
        file: PathBuf,
        /// The sealed map, usually NAME.kseal, or - for standard output; it replaces only a sealed map
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        options: LoadOptions,
    },
    /// Get a sealed map's XML back
    Unseal {
        /// The sealed map, or - for standard input
        #[arg(value_name = "IN")]
        file: PathBuf,
        /// The map, usually NAME.xml, or - for standard output
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        /// The key that it was sealed with
        #[arg(long, value_name = "KEY")]
        key_file: PathBuf,
        #[command(flatten)]
        force: Force,
    },
}

fn layer(text: &str) -> Result<Layer> {
    Ok(Layer::try_from(text.parse::<u32>()?)?)
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Generate(settings) => generate::run(&settings),
        Command::Info { file, options, json } => inspect::info(&options.load(&file)?, json),
        Command::Show { file, options, symbols } => {
            inspect::show(&options.load(&file)?, symbols, &files::name_of(&file))
        }
        Command::Levels { file, json } => levels::list(&file, json),
        Command::Convert { file, output, force, options } => {
            output::check_not_input("map", &file, &output)?;
            let target = Target::new(&output, options.key_file.as_deref(), force)?;
            target.save(&options.sealing(target.is_sealed()).requiring_level().load(&file)?)
        }
        Command::Check { file, options, layer } => {
            inspect::check(&options.load(&file)?, layer, &files::name_of(&file))
        }
        Command::Render { file, output, options } => {
            output::check_not_input("map", &file, &output)?;
            let picture = Output::picture(&output)?;
            inspect::render(&options.load(&file)?, &picture)
        }
        Command::Keygen { output } => seal::keygen(&output),
        Command::Seal { file, output, options } => {
            seal::seal(&file, &output, &options.sealing(true).requiring_level())
        }
        Command::Unseal { file, output, key_file, force } => {
            seal::unseal(&file, &output, &key_file, force)
        }
    }
}
