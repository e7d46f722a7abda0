//! Dungeons for [Kasuri](kasuri): generated, drawn by hand or imported, saved as XML, and sealed.
//!
//! - A [`Dungeon`] has tiles, [rooms](Room), [objects](Object) and custom properties.
//!   [`Dungeon::to_tile_map`] converts it to tile walls.
//! - [`Rooms`], [`Caves`] and [`Endless`] generate dungeons from a seed.
//! - A [`Loader`] opens Tiled and LDtk maps by [rules](Rule), and dungeons that a [`Key`] has sealed.
//! - [`Levels`] lists the levels of a world, and [`Placements`] adds them to a game and takes them out again.
//!
//! ```
//! use kasuri::{Circle, Mover};
//! use kasuri_maps::{Dungeon, Rooms};
//!
//! let xml = Rooms::new().generate(7, [48, 32])?.to_xml()?;
//! let dungeon = Dungeon::from_bytes(xml)?;
//!
//! let walls = dungeon.to_tile_map()?;
//! let start = dungeon.find_object("start").unwrap().position();
//! let mut hero = Mover::new(Circle::new([0.0, 0.0], 6.0), start)?;
//! assert!(hero.slide(&walls, [3.0, 0.0]).touches().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod components;
mod detect;
mod error;
mod export;
#[doc(hidden)]
pub mod files;
mod footprint;
mod format;
mod generate;
mod geometry;
mod import;
mod levels;
pub mod limits;
mod load;
mod model;
mod placements;
mod rows;
mod save;
mod seal;
#[cfg(test)]
#[path = "../../kasuri/src/seed.rs"]
mod seed;
mod text;
mod union_find;
mod values;
mod xml;

pub use check::Problem;
pub use error::{Error, ErrorKind};
pub use format::Format;
pub use generate::{Caves, Endless, Rooms};
pub use import::{EditorTile, LevelInfo, Rule, SourceLevel, WallKind};
pub use levels::Levels;
pub use load::Loader;
pub use model::{
    Area, Dungeon, Extras, Form, Isometric, Object, Properties, Role, Room, Run, TileDef,
};
pub use placements::{PlacementId, Placements};
pub use seal::Key;

/// Text, JSON and XML helpers that Kasuri's own programs share. They may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::import::json::{for_each_element, syntax_error};
    pub use crate::text::{decode, escape_controls, excerpt};
    pub use crate::xml::escape::is_forbidden as is_forbidden_in_xml;
}

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/dungeons.md")]
#[doc = include_str!("../../../docs/dungeon-files.md")]
#[doc = include_str!("../../../docs/importing.md")]
#[doc = include_str!("../../../docs/levels.md")]
struct Manual;
