//! The command-line options, and the session that they describe.

use std::io::Write;
use std::path::{Path, PathBuf, absolute, is_separator};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Parser, value_parser};
use kasuri_maps::{Dungeon, Key, Loader, Rule, files};

use super::output::OutputKind;
use super::replay::{MAX_FRAMES, Replay};
use super::session::Session;
use crate::sim::{Game, Hash, SceneName};

/// A playable demo of Kasuri. The keys are shown on the screen; Escape quits.
#[derive(Parser)]
#[command(name = "kasuri-demo", version, group(ArgGroup::new("end").args(["frames", "replay"]).multiple(true)))]
pub struct Options {
    /// A map for the dungeon scene, instead of the endless dungeon: XML, sealed, Tiled or LDtk
    map: Option<PathBuf>,
    /// The scene to start in [default: danmaku, or dungeon with a map]
    #[arg(long, value_name = "NAME", conflicts_with = "replay", value_parser = scene_name())]
    scene: Option<SceneName>,
    /// Exit after N frames
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_FRAMES))]
    frames: Option<u64>,
    /// Draw only the last frame, into this PNG file
    #[arg(long, value_name = "OUT.png", requires = "end", conflicts_with = "headless")]
    pub screenshot: Option<PathBuf>,
    /// Save the inputs to this file on exit
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play the inputs in this file, and then exit
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Run without a window, and print the hash of all collision results
    #[arg(long, requires = "end")]
    pub headless: bool,
    /// Run the simulation on the main thread, as a browser does
    #[arg(long)]
    pub inline: bool,
    /// Print each game event on its own line
    #[arg(long)]
    events: bool,
    /// The key of a sealed map
    #[arg(long, value_name = "KEY", requires = "map")]
    key_file: Option<PathBuf>,
    /// A rule that selects the walls of a Tiled or LDtk map, as for `kasuri map`
    #[arg(long, value_name = "RULE", requires = "map")]
    walls: Vec<Rule>,
    /// A rule that selects the floor instead, as for `kasuri map`
    #[arg(long, value_name = "RULE", requires = "map")]
    floor: Vec<Rule>,
    /// The level to load from an LDtk project or a Tiled world, or "all"
    #[arg(long, requires = "map")]
    level: Option<String>,
}

fn scene_name() -> impl TypedValueParser<Value = SceneName> {
    PossibleValuesParser::new(SceneName::ALL.map(SceneName::name))
        .try_map(|name| name.parse::<SceneName>())
}

fn seconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

impl Options {
    /// Builds the session. Also returns the final hash to expect, if the replay contains one.
    pub fn session(&self) -> Result<(Session, Option<u64>)> {
        if let Some(path) = &self.record {
            self.check_output(path, OutputKind::Replay)?;
        }
        if let Some(path) = &self.screenshot {
            self.check_output(path, OutputKind::Png)?;
        }
        let read = |path: &Path| {
            Replay::parse(&files::read(path)?).with_context(|| path.display().to_string())
        };
        let (replay, map) = (self.replay.as_deref().map(read).transpose()?, self.load_map()?);
        let map_hash =
            map.as_ref().map(Dungeon::to_xml).transpose()?.map(|xml| Hash::of(xml.as_bytes()));
        match (replay.as_ref().map(|replay| replay.map), map_hash) {
            (Some(Some(_)), None) => bail!("the replay was recorded on a map; give that too"),
            (Some(Some(recorded)), Some(given)) if recorded != given => {
                bail!("the replay was recorded on another map")
            }
            (Some(None), Some(_))
                if replay.as_ref().is_some_and(|replay| replay.hash.is_some()) =>
            {
                bail!("the replay was recorded without a map")
            }
            _ => {}
        }
        let default_scene = if map.is_some() { SceneName::Dungeon } else { SceneName::Danmaku };
        let scene =
            replay.as_ref().map(|replay| replay.scene).or(self.scene).unwrap_or(default_scene);
        // Write errors are ignored, so the game continues if the reader closes the pipe.
        let report: fn(&str) =
            if self.events { |event| _ = writeln!(std::io::stdout(), "{event}") } else { |_| {} };
        let last_frame = self.frames.or(replay.as_ref().map(Replay::frames));
        let expected_hash = replay
            .as_ref()
            .filter(|replay| last_frame == Some(replay.frames()))
            .and_then(|replay| replay.hash);
        let runs = replay.into_iter().flat_map(|replay| replay.runs);
        let session = Session {
            game: Game::new(scene, map.map(Arc::new), seconds, report)?,
            recording: self.record.is_some().then(|| Replay {
                scene,
                map: map_hash,
                hash: None,
                runs: Vec::new(),
            }),
            replay_inputs: Box::new(
                runs.flat_map(|(frames, input)| (0..frames).map(move |_| input)),
            ),
            last_frame,
            failure: None,
        };
        Ok((session, expected_hash))
    }

    /// Checks an output path before the game starts, so that a bad path never loses a recording.
    fn check_output(&self, output: &Path, kind: OutputKind) -> Result<()> {
        let is_same = |input: &PathBuf| {
            output.is_file() && same_file::is_same_file(input, output).unwrap_or(false)
        };
        let is_input = [&self.map, &self.replay, &self.key_file].into_iter().flatten().any(is_same);
        let [record, screenshot] = [&self.record, &self.screenshot]
            .map(|path| path.as_ref().and_then(|path| absolute(path).ok()));
        ensure!(
            !is_input && record != screenshot,
            "{}: the demo needs this file for something else",
            output.display()
        );
        let is_folder =
            output.is_dir() || output.as_os_str().to_string_lossy().ends_with(is_separator);
        let folder = absolute(output).ok().and_then(|path| Some(path.parent()?.to_owned()));
        let is_writable = (output.exists() && !output.is_file())
            || folder.is_some_and(|folder| tempfile::tempfile_in(folder).is_ok());
        ensure!(
            is_writable && !is_folder,
            "{}: the output must be a file in a folder that exists and is writable",
            output.display()
        );
        kind.check_overwrite(output)
    }

    fn load_map(&self) -> Result<Option<Dungeon>> {
        let Some(path) = &self.map else { return Ok(None) };
        let mut loader = self.walls.iter().cloned().fold(Loader::new(), Loader::walls);
        loader = self.floor.iter().cloned().fold(loader, Loader::floor);
        if let Some(key_file) = &self.key_file {
            loader = loader.key(&Key::load(key_file)?);
        }
        match self.level.iter().fold(loader, Loader::level).load(path) {
            Err(error) => bail!("{error}{}", error.kind().advice()),
            Ok(map) => {
                map.warnings().iter().for_each(|warning| {
                    super::print_diagnostic(
                        "warning",
                        format_args!("{}: {warning}", path.display()),
                    )
                });
                Ok(Some(map))
            }
        }
    }
}
