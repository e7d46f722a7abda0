//! `kasuri map keygen`, `seal` and `unseal`. Dungeon XML is preserved byte for byte.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use kasuri_maps::{Format, Key};

use super::input::LoadOptions;
use super::target::Target;
use crate::output::{self, Output};
use crate::overwrite::{Force, Overwrite};
use crate::{files, interrupt, progress};

pub fn key_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if files::is_standard_stream(&path) { Err("a key goes into a file") } else { Ok(path) }
    })
}

pub fn keygen(output: &Path) -> Result<()> {
    let key = Key::generate()?;
    interrupt::defer_signals(|| Ok(key.save_new(output)?))
}

pub fn seal(input: &Path, output: &Path, options: &LoadOptions) -> Result<()> {
    let key_file = options.key_file.as_deref().context("give --key-file KEY")?;
    output::check_not_input("map", input, output)?;
    let output = Output::new(output, Overwrite::SealedMap)?;
    let (key, bytes) = (Key::load(key_file)?, files::read_bytes(input)?);
    let dungeon = options.load_bytes(&bytes, input)?;
    let sealed = progress::during(format!("sealing {}", files::name_of(input)), || match dungeon
        .format()
    {
        Some(Format::Xml) => key.seal(bytes),
        Some(Format::Sealed) => key.seal(key.unseal(bytes)?),
        _ => key.seal(dungeon.to_xml()?),
    })?;
    output.save(|out| out.write_all(&sealed))
}

pub fn unseal(input: &Path, output: &Path, key_file: &Path, force: Force) -> Result<()> {
    output::check_not_input("map", input, output)?;
    let is_sealed = Format::of_path(output) == Some(Format::Sealed);
    ensure!(!is_sealed, "{}: that is the name of a sealed map, so call it .xml", output.display());
    let (target, name) = (Target::new(output, Some(key_file), force)?, files::name_of(input));
    let (key, bytes) = (Key::load(key_file)?, files::read_bytes(input)?);
    let xml = progress::during(format!("unsealing {name}"), || key.unseal(bytes))
        .context(name.clone())?;
    match Format::of_path(output) {
        None | Some(Format::Xml) => target.output.save(|out| out.write_all(&xml)),
        _ => {
            let options = LoadOptions::default().requiring_level();
            target.save(&options.load_bytes(&xml, Path::new("")).context(name)?)
        }
    }
}
