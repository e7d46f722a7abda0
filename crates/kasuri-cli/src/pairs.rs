//! `kasuri pairs`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use kasuri::{Collider, Filter, Pair, World};
use kasuri_maps::Format;

use crate::map::{self, Reading};
use crate::scene::{self, Item};
use crate::wording::{counted, touch};
use crate::{files, output, svg};

/// This many pairs take about a gigabyte. 10,000 shapes on one spot stay just below it.
const MOST_PAIRS: usize = 50_000_000;
/// A file with one of these extensions is a map even if it is damaged.
const NEVER_SCENES: [Format; 4] = [Format::Xml, Format::Sealed, Format::Tmx, Format::Ldtk];

pub fn run(path: &Path, json: bool, picture: Option<&Path>, reading: &Reading) -> Result<()> {
    if let Some(picture) = picture {
        output::spare_source("scene", path, picture)?;
        output::check_picture(picture)?;
    }
    let bytes = files::read_bytes(path)?;
    if Format::of_bytes(&bytes).is_some()
        || Format::of_path(path).is_some_and(|format| NEVER_SCENES.contains(&format))
    {
        return map::touches::list(&reading.load_bytes(&bytes, path)?, json, picture);
    }
    let items = scene::parse(&files::decode(bytes, path)?).with_context(|| files::name_of(path))?;
    reading.warn_of_unused(&files::name_of(path), None);
    let pairs = among(&items, Item::collider).with_context(|| files::name_of(path))?;
    // Handles count up from 0, so they are the positions in the file.
    let positions = pairs.iter().map(|pair| (pair.a.index(), pair.b.index()));
    let summary = summary(pairs.len(), items.len());
    if let Some(picture) = picture {
        output::save(picture, |out| svg::draw_scene(out, &items, positions.clone(), &summary))?;
    }
    files::print(|out| {
        if json {
            write_json(out, positions)
        } else {
            write_plain(out, &items, positions, &summary)
        }
    })
}

/// The handles' indexes are the places in the list.
pub fn among<T>(items: &[T], collider: impl Fn(&T) -> Collider) -> Result<Vec<Pair>> {
    let (mut world, mut pairs) = (World::new(), Vec::new());
    for item in items {
        world.insert(collider(item))?;
    }
    let possible_pairs = items.len().saturating_mul(items.len().saturating_sub(1)) / 2;
    if possible_pairs > MOST_PAIRS {
        pairs.reserve_exact(count_within_limit(&world)?);
    }
    world.pairs(&mut pairs);
    Ok(pairs)
}

/// Counts the pairs without keeping them, so that too many are refused before they take all memory.
fn count_within_limit(world: &World) -> Result<usize> {
    let (mut count, mut touched) = (0, Vec::new());
    for handle in world.handles() {
        let (Some(shape), Some(layer), Some(mask)) =
            (world.shape(handle), world.layer(handle), world.mask(handle))
        else {
            continue;
        };
        world.overlapping(shape, Filter::new(mask).except(handle), &mut touched);
        let was_counted =
            |other| other < handle && world.mask(other).is_some_and(|mask| mask.contains(layer));
        count += touched.iter().filter(|&&other| !was_counted(other)).count();
        ensure!(count <= MOST_PAIRS, "more than {MOST_PAIRS} pairs touch, which is the limit");
    }
    Ok(count)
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
    items: &[Item],
    pairs: impl Iterator<Item = (usize, usize)>,
    summary: &str,
) -> io::Result<()> {
    let printable = |index: usize| files::printable(&items[index].name);
    writeln!(out, "{summary}")?;
    pairs
        .into_iter()
        .try_for_each(|(a, b)| writeln!(out, "  {} touches {}", printable(a), printable(b)))
}
