//! Reads a Tiled world, which lists maps and their positions, or gives patterns for the names of their files.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::attributes::pair;
use crate::error::{Error, Quoted, Result};
use crate::files::{folder_of, resolve_relative};
use crate::geometry::Xy;
use crate::import::json::JsonObject;
use crate::import::levels::{LevelInfo, LevelSource};
use crate::limits;
use crate::values::{NUMBER, parsed};

const MAX_PATTERNS: usize = 100;
const MAX_PATTERN_BYTES: usize = 1024;

fn entry(path: PathBuf, position: Xy, size: Xy) -> (LevelInfo, LevelSource) {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let iid = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    (LevelInfo { iid, ..LevelInfo::new(name, position, size) }, LevelSource::Tiled(path))
}

/// Patterns need the folder, which only the disk can list.
pub(in crate::import) fn read(
    root: &JsonObject<'_>,
    path: &Path,
    is_on_disk: bool,
) -> Result<Vec<(LevelInfo, LevelSource)>> {
    let (mut maps, mut patterns) = (Vec::new(), 0);
    root.each("maps", |map| {
        let (file, tag) = (map.required("fileName")?.text(), &mut map.tag("map"));
        maps.push(entry(
            resolve_relative(path, &file),
            pair(tag, ["x", "y"])?,
            pair(tag, ["width", "height"])?,
        ));
        limits::check_levels(maps.len())
    })?;
    root.each("patterns", |pattern| {
        patterns += 1;
        let (written, tag) = (pattern.required("regexp")?, &mut pattern.tag("pattern"));
        if patterns > MAX_PATTERNS || written.text().len() > MAX_PATTERN_BYTES {
            return Err(limits::too_large(format!(
                "the limit is {MAX_PATTERNS} patterns of {MAX_PATTERN_BYTES} bytes"
            )));
        } else if !is_on_disk {
            return Err(written
                .error("a pattern needs the world's folder on the disk; list the maps instead"));
        }
        let regex = Regex::new(&written.text()).ok().filter(|regex| regex.captures_len() == 3);
        let regex = regex.ok_or_else(|| {
            written.error(format!(
                "{} is not a regular expression with two groups",
                Quoted(&written.text())
            ))
        })?;
        let [across, down] =
            ["multiplierX", "multiplierY"].map(|key| tag.optional(key, NUMBER, parsed::<f64>));
        let (steps, offset) =
            ([across?, down?].map(|step| step.unwrap_or(1.0)), pair(tag, ["offsetX", "offsetY"])?);
        let size = pair(tag, ["mapWidth", "mapHeight"])?;
        let folder = folder_of(path)
            .read_dir()
            .map_err(|error| Error::io("list", folder_of(path), &error))?;
        let mut names: Vec<String> =
            folder.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        for (name, groups) in names.iter().filter_map(|name| Some((name, regex.captures(name)?))) {
            let number = |axis: usize| {
                groups.get(axis + 1).and_then(|it| parsed::<f64>(it.as_str())).unwrap_or(0.0)
            };
            maps.push(entry(
                resolve_relative(path, name),
                [0, 1].map(|axis| number(axis) * steps[axis] + offset[axis]),
                size,
            ));
        }
        limits::check_levels(maps.len())
    })?;
    Ok(maps)
}
