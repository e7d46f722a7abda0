//! Fast, exact 2D collision detection for games.
//!
//! | To | Use |
//! |---|---|
//! | test two [shapes](Shape) | [`overlaps`], [`distance`], [`contact`] (penetration) and [`cast`] (time of impact) |
//! | find all touching pairs, collision events and raycasts | a [`World`] of colliders on [layers](Layer) |
//! | find hits and grazes among bullets in plain arrays | [`bullets`] |
//! | build walls on an endless grid | [`tiles`] |
//! | move a character and slide it along walls | a [`Mover`] |
//! | simulate only the players' surroundings | [`ActiveChunks`] |
//! | index plain boxes | a [`Quadtree`] |
//!
//! The crate `kasuri-game` joins these in one `Space` for a whole game, with a platformer controller.
//!
//! Touching counts as a hit. Hit or miss is exact: it is the answer of real arithmetic on the `f32`
//! numbers given. Only ellipses, sectors and beams have a small tolerance. Every result is the same,
//! bit for bit, on every machine.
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
//! | `parallel` | the `par_` functions, which use the current rayon pool and give the same results |
//! | `serde` | saving and loading of shapes, ids, a [`World`], a [tile map](tiles::TileMap), a [`Mover`] and all else that has state |
//! | `inspect` | access to internals, for tests and demos; it may change in any release |

mod active;
mod broad_phase;
mod bullet_walls;
pub mod bullets;
mod error;
#[cfg(feature = "inspect")]
pub mod inspect;
mod layer;
mod math;
mod mover;
mod origin;
#[cfg(feature = "parallel")]
mod parallel;
mod quadtree;
mod query;
#[cfg(test)]
mod seed;
mod shape;
pub mod tiles;
mod util;
mod world;

pub use active::ActiveChunks;
pub use error::{Error, MAX_COORDINATE};
pub use layer::{Layer, Mask};
pub use math::{Pose, Rotation, Vec2, morton};
pub use mover::{Motions, Moved, Mover, NearestObstacle, Obstacle, Obstacles, Response, Touch};
pub use origin::shift_origin;
#[cfg(feature = "parallel")]
pub use parallel::{par_ask, par_slide};
pub use quadtree::Quadtree;
pub use query::{BeamPlace, Contact, Gap, Impact, cast, contact, distance, overlaps, penetrates};
pub use shape::{
    Aabb, AsShape, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Sector, Segment, Shape,
};
pub use world::{Collider, Events, Filter, Handle, Hit, Nearest, Pair, World};

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/package.md")]
#[doc = include_str!("../../../docs/other-engines.md")]
#[doc = include_str!("../../../docs/shapes.md")]
#[doc = include_str!("../../../docs/queries.md")]
#[doc = include_str!("../../../docs/world.md")]
#[doc = include_str!("../../../docs/quadtree.md")]
#[doc = include_str!("../../../docs/bullets.md")]
#[doc = include_str!("../../../docs/pool.md")]
#[doc = include_str!("../../../docs/tiles.md")]
#[doc = include_str!("../../../docs/mover.md")]
#[doc = include_str!("../../../docs/saving.md")]
#[doc = include_str!("../../../docs/threads.md")]
#[doc = concat!("```\n", include_str!("../examples/shooter.rs"), "```")]
struct Manual;
