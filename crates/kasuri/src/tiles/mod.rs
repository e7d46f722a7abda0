//! Static walls on an endless grid of tiles, stored in chunks of 16×16.
//!
//! Tiles need no broad phase, because a position gives its cells directly. A [`TileMap`] answers
//! overlap queries, raycasts, shape casts and lines of sight. A [`Mover`](crate::Mover) slides along
//! its walls.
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

mod bit_rows;
mod cell;
mod chunks;
mod fast_lookup;
mod free_walls;
mod kind;
mod map;
mod occupants;
mod overhang;
mod queries;
mod revision;
#[cfg(feature = "serde")]
mod stored;
mod traverse;
mod wall;

pub use bit_rows::BitRow;
pub use cell::{Cell, Chunk};
pub(crate) use chunks::ChunkHint;
pub(crate) use fast_lookup::NearTiles;
pub use kind::{Corner, Side, Tile, TileKind};
pub use map::TileMap;
pub use occupants::Occupants;
pub use queries::WallHit;
pub use revision::Revision;
pub(crate) use traverse::{SearchLimit, TileQuery};
pub(crate) use wall::Solid;
pub use wall::{Wall, WallId};
