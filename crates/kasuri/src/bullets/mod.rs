//! Hit and graze tests for bullets in plain arrays, with no handles and no tree.
//!
//! - [`scan`](scan()) tests any number of bullets against one target, such as a player or a bomb.
//! - [`Crossfire`] tests many shots against many targets.
//! - Both read the game's own data: [`Columns`], an array of [`structs`], or a slice of shapes. A game
//!   that has no arrays yet can use a [`Pool`].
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
#![expect(private_bounds, reason = "private supertraits seal `Body` and `Bullets`")]

mod body;
mod classify;
mod columns;
mod crossfire;
mod cull;
mod ledger;
mod pool;
mod repeat;
mod scan;
mod sdf;
mod source;

pub(crate) use body::{AsSweptCircle, bounds};
pub use body::{Body, Swept};
pub use columns::Columns;
pub use crossfire::{Crossfire, ShotHit};
pub use ledger::Ledger;
pub use pool::{Bullet, BulletId, Pool};
pub use repeat::{Repeat, Tally};
pub use scan::{BulletHit, Scanned, scan};
#[cfg(feature = "parallel")]
pub use scan::{MIN_PARALLEL_BULLETS, par_scan};
pub use source::{Bullets, from_fn, shaped, structs};
