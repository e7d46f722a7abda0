//! Procedural map generators.
//!
//! A seed must give the same map on every platform and in every release. So all decisions use
//! integer arithmetic, and tests pin the results.

mod bsp;
mod caves;
mod endless;
mod leaf;
mod rng;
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

/// Maximum width of a room or a corridor, in cells.
const MAX_WIDTH: u32 = 4096;

/// Returns a settings error unless `holds` is true.
fn require(holds: bool, problem: impl FnOnce() -> String) -> Result<()> {
    holds.then_some(()).ok_or_else(|| Error::new(ErrorKind::Settings, problem()))
}

fn check_corridor_width(width: u32) -> Result<()> {
    require((1..=MAX_WIDTH).contains(&width), || {
        format!("the corridor width is {width}, but must be from 1 to {MAX_WIDTH}")
    })
}

/// Checks that a map fits `inner` cells and a wall on each side. `what` names `inner` in the error.
fn check_size([width, height]: [u32; 2], what: &str, inner: u32) -> Result<()> {
    let min_side = inner + 2;
    limits::check_size([width.into(), height.into()])?;
    require(width.min(height) >= min_side, || {
        format!(
            "the size is {width}×{height}, but {what} of {inner} needs {min_side}×{min_side} with its walls"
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
