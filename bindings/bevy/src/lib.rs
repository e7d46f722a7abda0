//! Fast, exact 2D collision detection for Bevy, without physics: actors that move and slide, moving solids, sensors, a
//! platformer controller, bullet pools and crowds.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_kasuri::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, KasuriPlugin::default()));
//! let wall = (Solid::default(), Collider::new(Rectangle::new(8.0, 90.0)), Transform::from_xyz(50.0, 0.0, 0.0));
//! let wall = app.world_mut().spawn(wall).id();
//!
//! let hit = app.world().resource::<CollisionSpace>().raycast(Vec2::ZERO, Vec2::X * 99.0, Mask::ALL).unwrap();
//! assert_eq!((hit.obstacle.entity(), hit.point.x), (Some(wall), 46.0));
//! ```
//!
//! # Features
//!
//! `gizmos` adds `KasuriGizmosPlugin`, for debug drawing. `maps` adds `Level`, and an asset loader for dungeon XML, Tiled and LDtk.

// Bevy's queries are such types.
#![allow(clippy::type_complexity)]

mod bullets;
mod collider;
mod components;
mod crowd;
mod error;
mod events;
mod filter;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hit;
#[cfg(feature = "maps")]
mod maps;
mod motion;
mod placement;
mod plugin;
mod queries;
mod space;
mod sync;

pub use collider::CustomShape;
pub use components::Response;
pub use error::KasuriError;
pub use hit::{Contact, Hit, Nearest, Obstacle};
pub use kasuri_game as kasuri;
#[cfg(feature = "maps")]
pub use kasuri_maps;
pub use motion::Movement;
pub use prelude::*;

/// What a game needs. None of these names is in Bevy's prelude.
pub mod prelude {
    pub use kasuri_game::bullets::{Bullet, BulletId};
    pub use kasuri_game::tiles::{Tile, TileKind, TileMap};
    pub use kasuri_game::{Agent, AgentId, Layer, Mask};

    pub use crate::bullets::{
        BulletExpired, BulletGraze, BulletHit, BulletPool, BulletSettings, BulletWallHit, Graze,
        Piercing,
    };
    pub use crate::collider::Collider;
    pub use crate::components::{
        Actor, ColliderDisabled, CollisionLayers, Platformer, Sensor, Solid,
    };
    pub use crate::crowd::{Chase, Crowd};
    pub use crate::events::{
        CollisionEnd, CollisionStart, Crushed, WallCollisionEnd, WallCollisionStart,
    };
    pub use crate::filter::SpatialQueryFilter;
    #[cfg(feature = "gizmos")]
    pub use crate::gizmos::{KasuriGizmos, KasuriGizmosPlugin};
    #[cfg(feature = "maps")]
    pub use crate::maps::{Level, LevelAnchor, LevelMap, LevelObject, LevelReady, LevelSettings};
    pub use crate::motion::MoveAndSlide;
    pub use crate::plugin::{KasuriPlugin, KasuriSystems};
    pub use crate::queries::SpatialQuery;
    pub use crate::space::CollisionSpace;
}

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
