//! What a dungeon is made of, apart from any file.

mod area;
mod cells;
mod comments;
mod dungeon;
mod extras;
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
pub use object::{Object, Role, Room};
pub(crate) use tile::Legend;
pub use tile::{Form, TileDef};

/// The side of a tile where none is given.
pub(crate) const DEFAULT_TILE_SIZE: f32 = 16.0;

/// Free names and values, in the order of the names.
pub type Properties = std::collections::BTreeMap<String, String>;
