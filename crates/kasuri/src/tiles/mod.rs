//! Walls on a grid of tiles, in an endless world of 16×16 chunks.
//!
//! Walls never meet each other and are in no index: a position gives its cells directly. A
//! [`TileMap`] answers overlaps, rays, casts and lines of sight, and a [`Mover`](crate::Mover)
//! slides along it.
//!
//! ```
//! use kasuri::Mask;
//! use kasuri::tiles::{Cell, Tile, TileMap};
//!
//! let mut map = TileMap::new([16.0, 16.0])?;
//! map.set([4, 0], Tile::WALL)?;
//! let hit = map.ray([0.0, 8.0], [128.0, 0.0], Mask::ALL).unwrap();
//! assert_eq!((hit.time, hit.wall.cell()), (0.5, Some(Cell::new(4, 0))));
//! # Ok::<(), kasuri::Error>(())
//! ```

mod block;
mod cell;
mod chunks;
mod free;
mod grid;
mod kind;
mod map;
mod near;
mod occupants;
mod overlap;
mod rays;
mod search;
#[cfg(feature = "serde")]
mod stored;
mod wall;

pub use cell::{Cell, Chunk};
pub(crate) use chunks::Bookmark;
pub use kind::{Corner, Side, Tile, TileKind};
pub use map::TileMap;
pub use occupants::Occupants;
pub use rays::WallHit;
pub(crate) use search::{Limit, Probe};
pub(crate) use wall::{OneWay, Solid};
pub use wall::{Wall, WallId};
