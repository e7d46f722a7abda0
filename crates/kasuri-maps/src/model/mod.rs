//! What a dungeon is made of, apart from any file.

mod area;
mod cells;
mod dungeon;
mod extras;
mod object;
mod tile;
mod walls;

pub use area::Area;
pub(crate) use cells::Cells;
pub use cells::Run;
pub use dungeon::Dungeon;
pub use extras::Extras;
pub(crate) use extras::Part;
pub use object::{Object, Role, Room};
pub(crate) use tile::Legend;
pub use tile::{Form, TileDef};

/// Free names and values, in the order of the names.
pub type Properties = std::collections::BTreeMap<String, String>;
