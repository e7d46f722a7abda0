//! Dungeons.

mod dungeon;

mod generate;

mod key;

mod files;

mod contents;

mod labels;

mod check;

pub use check::*;
pub use contents::*;
pub use dungeon::*;
pub use files::*;
pub use generate::*;
pub use key::*;
pub use labels::*;
