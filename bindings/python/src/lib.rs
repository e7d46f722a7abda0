//! The native module of Kasuri's Python package.
//!
//! The comments of the classes and their methods are Python's docstrings, and `_kasuri.pyi` is generated from the
//! signatures. Plain data, such as results and the descriptions of bodies, are dataclasses in `python/kasuri`.

#[macro_use]
mod convert;
#[macro_use]
mod state;

mod arrays;
mod bullets;
mod crowd;
mod error;
mod heaps;
mod maps;
mod members;
mod navigation;
mod queries;
mod rotation;
mod shapes;
mod space;
mod sprites;
mod streaming;
mod tiles;
mod world;

/// The native part of the package. Import its names from `kasuri`.
#[pyo3::pymodule(gil_used = true)]
mod _kasuri {
    #[pymodule_export]
    use crate::{
        arrays::{Array, CellArray, FloatArray, IntArray, PairArray, PointArray},
        bullets::{Crossfire, Ledger, Pool, Repeat, scan},
        crowd::Crowd,
        maps::{Dungeon, Endless, Key, Levels, Placements, generate_caves, generate_rooms, load},
        navigation::{Congestion, Flow, FlowField},
        queries::{cast, contact, distance, overlaps, penetrates},
        rotation::Rotation,
        shapes::{
            Aabb, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Sector, Segment, Shape,
        },
        space::{Movement, Space, SpaceEvents},
        sprites::RectIndex,
        streaming::ActiveChunks,
        tiles::TileMap,
        world::World,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
