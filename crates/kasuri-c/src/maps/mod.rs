//! Dungeons.

mod dungeon;

mod generate;

mod key;

mod files;

mod contents;

mod texts;

mod check;

pub use check::*;
pub use contents::*;
pub use dungeon::*;
pub use files::*;
pub use generate::*;
pub use key::*;
pub use texts::*;
