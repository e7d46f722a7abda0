//! Dungeons: generated, loaded, imported and sealed, and added to a space.

mod dungeon;
mod generate;
mod key;
mod loading;
mod parts;
mod placements;

pub use dungeon::Dungeon;
pub use generate::{Endless, generate_caves, generate_rooms};
pub use key::Key;
pub use loading::{Levels, load};
pub use placements::Placements;
