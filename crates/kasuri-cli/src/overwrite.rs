//! Decides which existing files a command may replace. A file's type is detected from its contents.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;
use kasuri_maps::{Format, Key};
use quick_xml::events::Event;

use crate::files;

/// Maximum size of a key file, in any text encoding.
const MAX_KEY_BYTES: u64 = 1024;
/// Number of bytes that are read to detect a file's type. An SVG prolog is much shorter.
const HEAD_BYTES: u64 = 1 << 20;

/// The `--force` option of the commands that write editable maps.
#[derive(Args, Clone, Copy)]
pub struct Force {
    /// Replace OUT if it exists, unless it is the input or a key
    #[arg(long)]
    force: bool,
}

/// The policy for replacing an existing file. No policy replaces a key.
#[derive(Clone, Copy)]
pub enum Overwrite {
    /// Any map may hold edits that exist nowhere else, so only `--force` replaces one.
    IfForced(Force),
    SealedMap,
    Svg,
}

impl Overwrite {
    /// Fails unless the regular file at `path` may be replaced.
    pub fn check(self, path: &Path) -> Result<()> {
        let name = path.display();
        let size = path.metadata().with_context(|| files::cannot_read(path))?.len();
        // The maps that were sealed with a key would be lost with it.
        let is_key = size <= MAX_KEY_BYTES && Key::load(path).is_ok();
        ensure!(!is_key, "this would overwrite the key in {name}");
        let (kind, is_same_kind) = match self {
            Self::IfForced(Force { force }) => {
                ensure!(force, "{name}: it already exists; give --force to replace it");
                return Ok(());
            }
            // An empty file, as `mktemp` makes, has nothing to lose.
            _ if size == 0 => return Ok(()),
            Self::SealedMap => ("a sealed map", is_sealed_map(path)?),
            Self::Svg => ("an SVG picture", is_svg(path)?),
        };
        ensure!(
            is_same_kind,
            "{name}: it already exists and is not {kind}; remove it or choose another name"
        );
        Ok(())
    }
}

fn is_sealed_map(path: &Path) -> Result<bool> {
    let mut head = Vec::new();
    File::open(path)
        .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
        .with_context(|| files::cannot_read(path))?;
    Ok(Format::of_bytes(head) == Some(Format::Sealed))
}

/// Whether the file is XML whose root element is `svg`.
fn is_svg(path: &Path) -> Result<bool> {
    let mut reader = quick_xml::Reader::from_reader(files::open(path)?.take(HEAD_BYTES));
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return Ok(root.local_name().as_ref() == "svg");
            }
            Ok(Event::Text(text)) if text.trim().is_empty() => {}
            Ok(Event::Decl(_) | Event::DocType(_) | Event::Comment(_) | Event::PI(_)) => {}
            _ => return Ok(false),
        }
    }
}
