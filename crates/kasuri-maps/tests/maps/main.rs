//! The crate, used as a game uses it.

mod checks;
mod draw;
mod generators;
mod model;
mod reading;
mod round_trips;
mod sealing;

use std::path::{Path, PathBuf};

use kasuri_maps::{Dungeon, Error};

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
