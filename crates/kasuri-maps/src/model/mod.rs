//! The in-memory model of a dungeon, independent of any file format.

mod area;
mod cells;
mod comments;
mod dungeon;
mod extras;
mod flip;
mod isometric;
mod layout;
mod object;
mod tile;
mod walls;

pub use area::Area;
pub use cells::Run;
pub(crate) use cells::{CHUNK_SIDE, Cells};
pub(crate) use comments::{CommentList, Comments};
pub use dungeon::Dungeon;
pub use extras::Extras;
pub(crate) use extras::Part;
pub use isometric::Isometric;
pub(crate) use layout::Piece;
pub use object::{Object, Role, Room};
pub(crate) use tile::{CORNERS, Legend, SIDES};
pub use tile::{Form, TileDef};

/// The default side of a tile, in world units.
pub(crate) const DEFAULT_TILE_SIZE: f32 = 16.0;

/// Custom properties: text values, sorted by name.
pub type Properties = std::collections::BTreeMap<String, String>;
