//! The generators, whose settings are the dataclasses `Rooms` and `Caves`.

use kasuri_game::Vec2;
use kasuri_game::tiles::Chunk;
use kasuri_maps::{self as m, Area, Caves, Rooms};
use pyo3::prelude::*;

use super::Dungeon;
use crate::arrays::{Ints, ids};
use crate::convert::{Arg, Out, outs};
use crate::error::Result;

argument!(Arg<Rooms>, maps.Rooms, |object| {
    require!(object, maps.Rooms);
    let [min, max]: [u32; 2] = field!(object, room_size);
    let rooms = Rooms::new()
        .room_size(min..=max)
        .corridor_width(field!(object, corridor_width))
        .loops(field!(object, loops))
        .tile_size(field!(object, tile_size as Vec2));
    Ok(Arg(rooms))
});

argument!(Arg<Caves>, maps.Caves, |object| {
    let caves = Caves::new()
        .openness(field!(object, openness))
        .corridor_width(field!(object, corridor_width))
        .tile_size(field!(object, tile_size as Vec2));
    Ok(Arg(caves))
});

#[pyfunction(name = "_generate_rooms")]
pub fn generate_rooms(
    py: Python<'_>,
    rooms: Arg<Rooms>,
    seed: u64,
    size: [u32; 2],
) -> Result<Dungeon> {
    Ok(py.detach(|| rooms.0.generate(seed, size))?.into())
}

#[pyfunction(name = "_generate_caves")]
pub fn generate_caves(
    py: Python<'_>,
    caves: Arg<Caves>,
    seed: u64,
    size: [u32; 2],
) -> Result<Dungeon> {
    Ok(py.detach(|| caves.0.generate(seed, size))?.into())
}

/// An infinite dungeon of rooms and corridors. A chunk has the same tiles in any order of generation.
#[pyclass(frozen, module = "kasuri")]
pub struct Endless {
    endless: m::Endless,
    settings: Py<PyAny>,
    seed: u64,
}

#[pymethods]
impl Endless {
    #[new]
    fn new(rooms: Bound<'_, PyAny>, seed: u64) -> Result<Self> {
        let endless = rooms.extract::<Arg<Rooms>>()?.0.endless(seed)?;
        Ok(Self { endless, settings: rooms.unbind(), seed })
    }

    /// The centre cell of a room near `(0, 0)`.
    #[getter]
    fn start(&self) -> (i32, i32) {
        self.endless.start().to_array().into()
    }

    /// Generates the 256 tiles of a chunk, row by row. They are `Tile.EMPTY`, `Tile.WALL` and `Tile.CORRIDOR`.
    fn chunk(&self, chunk: Arg<Chunk>) -> Ints {
        ids(self.endless.chunk(chunk.0))
    }

    /// The areas of the rooms whose centre is in a chunk.
    fn rooms(&self, chunk: Arg<Chunk>) -> Vec<Out<Area>> {
        outs(self.endless.rooms(chunk.0))
    }

    fn __getnewargs__(&self, py: Python<'_>) -> (Py<PyAny>, u64) {
        (self.settings.clone_ref(py), self.seed)
    }
}
