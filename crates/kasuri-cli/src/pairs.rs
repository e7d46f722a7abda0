//! `kasuri pairs`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use kasuri_maps::Format;
use kasuri_maps::internal::escape_controls;

use crate::map::{self, LoadOptions};
use crate::output::Output;
use crate::plural::{counted, touch};
use crate::scene::{self, SceneShape};
use crate::{files, output, search, svg, terminal};

/// A file with one of these extensions is a map even if it is damaged.
const NEVER_SCENES: [Format; 4] = [Format::Xml, Format::Sealed, Format::Tmx, Format::Ldtk];

pub fn run(path: &Path, json: bool, picture: Option<&Path>, options: &LoadOptions) -> Result<()> {
    if let Some(picture) = picture {
        output::check_not_input("scene", path, picture)?;
    }
    let picture = picture.map(Output::picture).transpose()?;
    let (bytes, name) = (files::read_bytes(path)?, files::name_of(path));
    if Format::of_bytes(&bytes).is_some()
        || Format::of_path(path).is_some_and(|format| NEVER_SCENES.contains(&format))
    {
        let dungeon = options.load_bytes(&bytes, path)?;
        drop(bytes);
        return map::overlaps::list(&dungeon, &name, json, picture);
    }
    scene::check_size(bytes.len()).context(name.clone())?;
    let items = scene::parse(&files::decode(bytes, path)?).context(name.clone())?;
    options.warn_of_unused(&name, None);
    let pairs = search::pairs(items.iter().map(SceneShape::collider)).context(name)?;
    let positions = pairs.iter().map(|&[a, b]| (a as usize, b as usize));
    let summary = summary(pairs.len(), items.len());
    if let Some(picture) = picture {
        picture.save(|out| svg::draw_scene(out, &items, positions.clone(), &summary))?;
    }
    terminal::print(|out| {
        if json {
            write_json(out, positions)
        } else {
            write_plain(out, &items, positions, &summary)
        }
    })
}

fn summary(pairs: usize, shapes: usize) -> String {
    let shapes = counted(shapes, "shape");
    match pairs {
        0 => format!("not HIT: no pair touches among {shapes}"),
        _ => format!("HIT!! {} {} among {shapes}", counted(pairs, "pair"), touch(pairs)),
    }
}

fn write_json(out: &mut dyn Write, pairs: impl Iterator<Item = (usize, usize)>) -> io::Result<()> {
    write!(out, "{{\"pairs\":[")?;
    for (index, (a, b)) in pairs.enumerate() {
        write!(out, "{}[{},{}]", if index == 0 { "" } else { "," }, a.min(b), a.max(b))?;
    }
    writeln!(out, "]}}")
}

fn write_plain(
    out: &mut dyn Write,
    items: &[SceneShape],
    pairs: impl Iterator<Item = (usize, usize)>,
    summary: &str,
) -> io::Result<()> {
    let printable = |index: usize| escape_controls(&items[index].name);
    writeln!(out, "{summary}")?;
    pairs
        .into_iter()
        .try_for_each(|(a, b)| writeln!(out, "  {} touches {}", printable(a), printable(b)))
}
