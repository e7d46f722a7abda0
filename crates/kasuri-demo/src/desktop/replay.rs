//! The replay format: a text file with the input of every frame of a game.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use crate::sim::{Button, Input, SceneName};

const HEADER: &str = "kasuri-replay";
const VERSION: u32 = 1;
/// The maximum number of frames in a replay. At 60 frames a second, this is over 46 hours.
pub const MAX_FRAMES: u64 = 10_000_000;

pub struct Replay {
    pub scene: SceneName,
    /// The hash of the map that was played.
    pub map: Option<u64>,
    /// The hash of all collision results at the end of the game.
    pub hash: Option<u64>,
    /// The inputs, run-length encoded: each has the number of frames that it lasts.
    pub runs: Vec<(u64, Input)>,
}

/// Returns the non-empty lines without their comments, each with its line number.
fn content_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    let lines = lines.map(|line| line.split('#').next().unwrap_or_default().trim());
    lines.zip(1..).filter(|(line, _)| !line.is_empty())
}

/// Consumes the first line, and returns the format version if that line is a header.
fn read_header<'a>(lines: &mut impl Iterator<Item = (&'a str, usize)>) -> Option<u32> {
    lines.next()?.0.strip_prefix(HEADER)?.trim().parse().ok()
}

impl Replay {
    pub fn push(&mut self, input: Input) {
        match self.runs.last_mut() {
            Some((frames, last)) if *last == input => *frames += 1,
            _ => self.runs.push((1, input)),
        }
    }

    pub fn frames(&self) -> u64 {
        self.runs.iter().map(|(frames, _)| frames).sum()
    }

    /// Returns whether `bytes` start with the header of a replay, of any version.
    pub fn has_header(bytes: &[u8]) -> bool {
        read_header(&mut content_lines(&String::from_utf8_lossy(bytes))).is_some()
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = String::from_utf8_lossy(bytes);
        let mut lines = content_lines(&text);
        let version = read_header(&mut lines);
        let version = version.with_context(|| {
            format!("this is not a replay; a replay is UTF-8 text that starts with \"{HEADER} {VERSION}\"")
        })?;
        ensure!(
            version == VERSION,
            "this is version {version} of the replay format, but this demo reads {VERSION}"
        );
        let (mut replay, mut frames) =
            (Self { scene: SceneName::Danmaku, map: None, hash: None, runs: Vec::new() }, 0);
        for (line, number) in lines {
            replay.read_line(line, &mut frames).with_context(|| format!("line {number}"))?;
        }
        Ok(replay)
    }

    fn read_line(&mut self, line: &str, total_frames: &mut u64) -> Result<()> {
        let hash = |text: &str| {
            u64::from_str_radix(text, 16).ok().context("a hash has up to 16 hexadecimal digits")
        };
        let mut words = line.split_whitespace();
        match [(); 3].map(|()| words.next()) {
            [Some("scene"), Some(name), None] => self.scene = name.parse()?,
            [Some("map"), Some(text), None] => self.map = Some(hash(text)?),
            [Some("hash"), Some(text), None] => self.hash = Some(hash(text)?),
            [Some(frames), Some(x), Some(y)] => {
                let frames: u32 = frames
                    .parse()
                    .ok()
                    .filter(|&frames| frames > 0)
                    .context("the frames must be a whole number from 1")?;
                let mouse = x
                    .parse()
                    .ok()
                    .zip(y.parse().ok())
                    .context("the mouse's x and y must be whole numbers within ±32767")?;
                let buttons: Vec<Button> =
                    words.take(Button::ALL.len() + 1).map(str::parse).collect::<Result<_>>()?;
                ensure!(
                    buttons.len() <= Button::ALL.len(),
                    "there are more buttons than the demo has"
                );
                *total_frames += u64::from(frames);
                ensure!(
                    *total_frames <= MAX_FRAMES,
                    "there are more frames than the limit of {MAX_FRAMES}"
                );
                self.runs.push((frames.into(), Input::new(buttons, mouse.into())));
            }
            _ => bail!("expected \"FRAMES X Y BUTTONS...\", or scene, map or hash and its value"),
        }
        Ok(())
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER} {VERSION}\nscene {}", self.scene.name())?;
        for (name, hash) in [("map", self.map), ("hash", self.hash)] {
            hash.map_or(Ok(()), |hash| writeln!(f, "{name} {hash:016x}"))?;
        }
        self.runs.iter().try_for_each(|(frames, input)| {
            write!(f, "{frames} {} {}", input.mouse[0], input.mouse[1])?;
            Button::ALL
                .into_iter()
                .filter(|&button| input.has(button))
                .try_for_each(|button| write!(f, " {}", button.name()))?;
            writeln!(f)
        })
    }
}
