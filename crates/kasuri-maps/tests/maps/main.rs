//! The crate, used as a game uses it.

mod checks;
mod classes;
mod comments;
mod exports;
mod generators;
mod importers;
mod isometric;
mod limits;
mod marked_walls;
mod model;
mod random;
mod reading;
mod real_maps;
mod references;
mod round_trips;
mod sealing;
#[path = "../../../kasuri/src/seed.rs"]
mod seed;
mod stored_placements;
mod tiled_edits;
mod tiled_files;
mod tiled_rules;
mod tiled_transforms;
mod worlds;

use std::path::{Path, PathBuf};

use kasuri_maps::{Dungeon, Error, Loader};

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A dungeon file with these elements.
fn document(elements: &str) -> String {
    format!("<dungeon version=\"1\">\n{elements}\n</dungeon>\n")
}

fn grid(rows: &[&str]) -> String {
    let rows: String = rows.iter().map(|row| format!("<row>{row}</row>\n")).collect();
    format!("<grid>\n{rows}</grid>")
}

#[track_caller]
fn load(bytes: impl AsRef<[u8]>) -> Dungeon {
    Dungeon::from_bytes(bytes).unwrap()
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> Error {
    Dungeon::from_bytes(bytes).unwrap_err()
}

/// A text with other line ends, with a byte order mark, and as UTF-16.
fn as_people_save(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [text.into(), text.replace('\n', "\r").into(), marked.into(), wide]
}

/// A Tiled map of 4×4 cells of 16 pixels, with these elements.
fn tmx(elements: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='4' height='4' tilewidth='16' tileheight='16'>{elements}</map>"
    )
}

/// A tile layer that starts with these gids.
fn layer(attributes: &str, gids: &[u32]) -> String {
    let all: Vec<String> = (0..16).map(|index| gids.get(index).unwrap_or(&0).to_string()).collect();
    format!(
        "<layer {attributes} width='4' height='4'><data encoding='csv'>{}</data></layer>",
        all.join(",")
    )
}

/// A loader with rules, which reads only the given files.
fn loader<'a>(rules: &[&str], files: &'a [(&'a str, &'a str)]) -> Loader<'a> {
    let read = |path: &Path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or(std::io::ErrorKind::NotFound.into())
    };
    rules.iter().map(|rule| rule.parse().unwrap()).fold(Loader::new(), Loader::walls).reader(read)
}

fn import(text: &str, rules: &[&str], files: &[(&str, &str)]) -> Result<Dungeon, Error> {
    loader(rules, files).load_bytes(text, "maps/map.tmx")
}
