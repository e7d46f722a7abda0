//! Fast, exact 2D collision detection for games.
//!
//! - [`overlaps`], [`distance`], [`contact`] and [`cast`] ask about any two [shapes](Shape).
//! - A [`World`] holds many colliders on [layers](Layer). It finds all touching pairs, says which
//!   began and ended, and answers questions about a place or a ray.
//! - [`bullets`] finds hits and grazes among any number of bullets in plain arrays.
//! - [`tiles`] are walls in an endless grid. A [`Mover`] slides along them, and [`ActiveChunks`] keeps
//!   only the players' surroundings awake.
//! - A [`Quadtree`] indexes plain boxes.
//!
//! Touching is a hit. Hit or miss is the answer of real arithmetic on the `f32` numbers given, and
//! every result is the same, bit for bit, on every machine.
//!
//! ```
//! use kasuri::{Circle, Collider, World, overlaps};
//!
//! let hero = Circle::new([100.0, 100.0], 100.0);
//! assert!(overlaps(hero, Circle::new([100.0, 300.0], 100.0)));
//!
//! let mut world = World::new();
//! let ball = Circle::new([0.0, 0.0], 6.0);
//! let moving = world.insert(Collider::new(ball))?;
//! world.insert(Collider::new(ball).position([50.0, 0.0]))?;
//!
//! let mut pairs = Vec::new();
//! world.set_position(moving, [38.0, 0.0])?;
//! world.pairs(&mut pairs);
//! assert_eq!(pairs.len(), 1);
//! # Ok::<(), kasuri::Error>(())
//! ```
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `mint` | conversions between [`Vec2`] and mint's vectors and points |
//! | `parallel` | the `par_` calls, which give the same results on all threads of the current rayon pool |
//! | `serde` | storing and restoring a [`World`], a [tile map](tiles::TileMap), a [`Mover`] and all else that has state, and shapes, vectors and ids |
//! | `inspect` | a view of the insides, for tests and demos; it may change in any release |

mod active;
mod broad;
pub mod bullets;
#[cfg(feature = "inspect")]
mod counter;
mod error;
#[cfg(feature = "inspect")]
pub mod inspect;
mod layer;
mod math;
mod memory;
mod mover;
mod origin;
#[cfg(feature = "parallel")]
mod parallel;
mod quadtree;
mod query;
#[cfg(test)]
mod seed;
mod shape;
#[cfg(feature = "parallel")]
mod threads;
pub mod tiles;
#[cfg(feature = "serde")]
mod version;
mod world;

pub use active::ActiveChunks;
pub use error::{Error, MAX_COORDINATE};
pub use layer::{Layer, Mask};
pub use math::{Pose, Rotation, Vec2, morton};
pub use mover::{Moved, Mover, Obstacle, Response, Touch};
pub use origin::shift_origin;
#[cfg(feature = "parallel")]
pub use parallel::{par_ask, par_slide};
pub use quadtree::Quadtree;
pub use query::{BeamPlace, Contact, Gap, Impact, cast, contact, distance, overlaps};
pub use shape::{
    Aabb, AsShape, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Sector, Segment, Shape,
};
pub use world::{Collider, Events, Filter, Handle, Hit, Nearest, Pair, World};

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/shapes.md")]
#[doc = include_str!("../../../docs/queries.md")]
#[doc = include_str!("../../../docs/world.md")]
#[doc = include_str!("../../../docs/quadtree.md")]
#[doc = include_str!("../../../docs/bullets.md")]
#[doc = include_str!("../../../docs/tiles.md")]
#[doc = include_str!("../../../docs/mover.md")]
#[doc = include_str!("../../../docs/saving.md")]
#[doc = include_str!("../../../docs/threads.md")]
#[doc = concat!("```\n", include_str!("../examples/shooter.rs"), "```")]
struct Manual;
