//! `kasuri map generate`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::error::ErrorKind;
use clap::{Args, ValueEnum};
use kasuri_maps::{Caves, Dungeon, Rooms};

use super::target::{self, Target};
use crate::overwrite::Force;
use crate::progress;

#[derive(Args)]
pub struct Settings {
    /// The same seed and settings give the same map everywhere
    #[arg(long, value_name = "N")]
    seed: u64,
    /// The width and height in cells, such as 80x50
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: [u32; 2],
    /// Rooms joined by corridors, or caverns joined by tunnels
    #[arg(long, default_value = "rooms")]
    style: Style,
    /// The width of corridors or tunnels in cells [default: 1 for rooms, 2 for caves]
    #[arg(long, value_name = "N")]
    corridor_width: Option<u32>,
    /// For rooms: the minimum and maximum side of their floor [default: 4-12]
    #[arg(long, value_name = "MIN-MAX", value_parser = range)]
    room_size: Option<[u32; 2]>,
    /// For rooms: the fraction of redundant corridors that are kept, from 0 to 1 [default: 0.25]
    #[arg(long, value_name = "FRACTION", allow_negative_numbers = true)]
    loops: Option<f32>,
    /// For caves: from 0 for small caverns to 1 for one hall [default: 0.5]
    #[arg(long, value_name = "FRACTION", allow_negative_numbers = true)]
    openness: Option<f32>,
    /// The side of a tile in world units
    #[arg(long, value_name = "UNITS", default_value = "16", allow_negative_numbers = true)]
    tile_size: f32,
    #[arg(short, long, value_name = "OUT", help = target::HELP)]
    output: PathBuf,
    /// The key to seal it with, if OUT ends in .kseal
    #[arg(long, value_name = "KEY")]
    key_file: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Style {
    Rooms,
    Caves,
}

fn two_numbers(text: &str, separators: &[char]) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    two_numbers(text, &['x', 'X', '×']).ok_or("give two whole numbers below 2^32, such as 80x50")
}

fn range(text: &str) -> Result<[u32; 2], &'static str> {
    let one = || text.parse().ok().map(|side| [side; 2]);
    two_numbers(text, &['-']).or_else(one).ok_or("give one whole number or two, such as 4-12")
}

/// Applies a setting if it is given.
fn with<G, T>(generator: G, setting: Option<T>, set: fn(G, T) -> G) -> G {
    match setting {
        Some(value) => set(generator, value),
        None => generator,
    }
}

impl Settings {
    fn generate(&self) -> Result<Dungeon, kasuri_maps::Error> {
        if self.style == Style::Caves {
            let caves =
                with(Caves::new().tile_size([self.tile_size; 2]), self.openness, Caves::openness);
            return with(caves, self.corridor_width, Caves::corridor_width)
                .generate(self.seed, self.size);
        }
        let rooms = with(Rooms::new().tile_size([self.tile_size; 2]), self.loops, Rooms::loops);
        let rooms = with(rooms, self.room_size.map(|[min, max]| min..=max), Rooms::room_size);
        with(rooms, self.corridor_width, Rooms::corridor_width).generate(self.seed, self.size)
    }

    /// The usage error for an option that belongs to the other style, if one was given.
    fn conflicting_option(&self) -> Option<&'static str> {
        match self.style {
            Style::Rooms if self.openness.is_some() => Some("--openness is for --style caves\n"),
            Style::Caves if self.room_size.is_some() => Some("--room-size is for --style rooms\n"),
            Style::Caves if self.loops.is_some() => Some("--loops is for --style rooms\n"),
            _ => None,
        }
    }
}

pub fn run(settings: &Settings) -> Result<()> {
    if let Some(message) = settings.conflicting_option() {
        clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
    }
    let (target, [width, height]) = (
        Target::new(&settings.output, settings.key_file.as_deref(), settings.force)?,
        settings.size,
    );
    let is_key_used = settings.key_file.is_none() || target.is_sealed();
    ensure!(
        is_key_used,
        "{}: only a file that ends in .kseal is sealed",
        settings.output.display()
    );
    target.save(&progress::during(format!("generating {width}×{height} cells"), || {
        settings.generate()
    })?)
}
