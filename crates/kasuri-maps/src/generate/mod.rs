//! Generators. What a seed gives is pinned by tests, so every choice is made in whole numbers.

mod caves;
mod dice;
mod endless;
mod layout;
mod plan;
mod rooms;
mod tunnels;

use kasuri::Point;
use kasuri::tiles::Cell;

pub use caves::Caves;
pub use endless::Endless;
pub use rooms::Rooms;

use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::model::{Dungeon, Object, Role};

/// No room or corridor is wider.
const MOST_WIDTH: u32 = 4096;

/// Refuses a setting unless it `holds`.
fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<()> {
    holds.then_some(()).ok_or_else(|| Error::new(ErrorKind::Settings, fault()))
}

fn check_corridor_width(width: u32) -> Result<()> {
    require((1..=MOST_WIDTH).contains(&width), || {
        format!("the corridor width is {width}, but must be from 1 to {MOST_WIDTH}")
    })
}

/// Checks that a map has room for `what`, which is so wide, within a wall.
fn check_size([width, height]: [u32; 2], what: &str, inner: u32) -> Result<()> {
    let least = inner + 2;
    limits::check_size([width.into(), height.into()])?;
    require(width.min(height) >= least, || {
        format!(
            "the size is {width}×{height}, but {what} of {inner} needs {least}×{least} with its walls"
        )
    })
}

fn blank(tile_size: [f32; 2]) -> Result<Dungeon> {
    Dungeon::chunked(tile_size).map_err(|error| Error::new(ErrorKind::Settings, error.to_string()))
}

fn add_start_and_exit(dungeon: &mut Dungeon, cells: [Cell; 2]) {
    for (name, cell) in ["start", "exit"].into_iter().zip(cells) {
        dungeon.objects.push(Object::new(Role::Spawn, name, Point::new(dungeon.center_of(cell))));
    }
}
