//! A game's walls, solids, actors and sensors in one [`Space`], with a [platformer controller](Platformer),
//! [crowds](Crowd), [flow fields](FlowField), [field of view](FieldOfView) and [light](VisibilityPolygon).
//!
//! This crate re-exports all of [`kasuri`], so a game needs no other.
//!
//! ```
//! use kasuri_game::tiles::{Tile, TileMap};
//! use kasuri_game::{Body, Circle, Space, SpaceEvents};
//!
//! let mut space = Space::new(TileMap::new([16.0, 16.0])?);
//! space.walls_mut().set([4, 0], Tile::WALL)?;
//! let hero = space.insert(Body::actor(Circle::new([0.0, 0.0], 6.0)).position([8.0, 8.0]))?;
//! let coin = space.insert(Body::sensor(Circle::new([0.0, 0.0], 4.0)).position([30.0, 8.0]))?;
//!
//! assert_eq!(space.move_and_slide(hero, [100.0, 0.0])?.position.x, 58.0);
//! let mut events = SpaceEvents::default();
//! space.step(&mut events);
//! assert_eq!((events.began[0].a, events.began[0].b), (hero, coin));
//! # Ok::<(), kasuri_game::Error>(())
//! ```
//!
//! # Features
//!
//! `mint`, `parallel` and `serde` turn on those features of the core. `parallel` also adds `Crowd::par_step`, and
//! `serde` saves and loads a [`Space`] and a [`Crowd`]. `inspect` is for tests, and may change in any release.

mod attachments;
mod bits;
mod bodies;
mod body;
mod contact_log;
mod crowd;
mod events;
mod filter;
mod motion;
mod movables;
mod navigation;
mod outlines;
mod properties;
mod queries;
#[cfg(test)]
#[path = "../../kasuri/src/seed.rs"]
mod seed;
mod space;
mod spawning;
#[cfg(feature = "serde")]
mod stored;
mod streaming;

pub use body::{Body, Role};
pub use crowd::{Agent, AgentHit, AgentId, Crowd, NearestAgent, Surroundings};
pub use events::{BodyPair, Crush, SpaceEvents, WallPair};
pub use filter::QueryFilter;
pub use kasuri::*;
pub use motion::{Movement, Platformer, SolidMovement};
pub use navigation::{Congestion, FieldOfView, Flow, FlowField, Sight, VisibilityPolygon};
pub use outlines::Line;
pub use space::Space;

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/space.md")]
#[doc = include_str!("../../../docs/platformer.md")]
#[doc = include_str!("../../../docs/crowds.md")]
#[doc = include_str!("../../../docs/navigation.md")]
#[doc = concat!("```\n", include_str!("../examples/top_down.rs"), "```")]
#[doc = concat!("```\n", include_str!("../examples/platformer.rs"), "```")]
struct Manual;
