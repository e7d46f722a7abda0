//! Tile walls, and the chunks around the players.

mod cells;

mod kind;

mod map;

mod questions;

mod active;

mod occupants;

pub use active::*;
pub use cells::*;
pub use kind::*;
pub use map::*;
pub use occupants::*;
pub use questions::*;
