//! Hit and graze tests for bullets in plain arrays, with no handles and no tree.
//!
//! - [`scan`](scan()) tests any number of bullets against one target, such as a player or a bomb.
//! - [`Crossfire`] tests many shots against many targets.
//! - Both read the game's own data: an array of [`structs`], [`Columns`], or a slice of shapes. A
//!   [`ShapeTable`] gives shapes to kinds of bullet, and a [`Laser`] reads the game's own nodes.
//! - A [`Pool`] stores and moves bullets, for a game that has no arrays of its own.
//! - [`Repeat`] limits how often the same bullet counts.
//!
//! ```
//! use kasuri::Circle;
//! use kasuri::bullets::{Columns, Scanned, scan};
//!
//! let (x, y, radius) = ([3.0, 20.0, 400.0], [4.0, 0.0, 0.0], [3.0; 3]);
//! let mut scanned = Scanned::default();
//! scan(Circle::new([0.0, 0.0], 2.0), 24.0, Columns::new(&x, &y, &radius)?, &mut scanned);
//! assert_eq!((scanned.hits[0].bullet, scanned.grazes), (0, vec![1]));
//! # Ok::<(), kasuri::Error>(())
//! ```
#![expect(private_bounds, reason = "private supertraits seal `Body`, `Bullets` and `Angle`")]

mod adapters;
mod body;
mod classify;
mod columns;
mod crossfire;
mod cull;
mod erased;
mod laser;
mod ledger;
mod narrow_phase;
mod pool;
mod repeat;
mod results;
mod scan;
mod sdf;
mod source;
mod table;

pub use adapters::{Filtered, WithMargins, WithOwners, shaped};
pub use body::{Body, Swept};
pub(crate) use body::{EVERYWHERE, Geometry};
pub use columns::Columns;
pub use crossfire::{Crossfire, ShotHit};
pub use erased::DynCircles;
pub use laser::Laser;
pub use ledger::Ledger;
pub(crate) use pool::PoolBody;
pub use pool::{Bullet, BulletId, BulletIds, BulletKind, Facing, Instance, Pool};
pub use repeat::{Repeat, Tally};
pub use results::{Approach, BulletHit, Scanned};
#[cfg(feature = "parallel")]
pub use scan::{MIN_PARALLEL_BULLETS, par_scan};
pub use scan::{scan, scan_iter};
pub(crate) use source::kept_bounds;
pub use source::{Bullets, from_fn, structs};
pub use table::{Angle, Placed, ShapeTable};
