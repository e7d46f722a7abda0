//! `Placements`: adds dungeons to a map or a space, and takes them out again.

use kasuri_game::Vec2;
use kasuri_game::tiles::Tile;
use kasuri_maps::{self as m, PlacementId, TileDef};
use pyo3::prelude::*;

use super::Dungeon;
use crate::arrays::{Ints, ids};
use crate::convert::{Arg, Out};
use crate::error::Result;
use crate::state::Guarded;
use crate::tiles::Walls;

/// The dungeons that have been added to one `TileMap` or `Space`, such as the levels around the hero.
///
/// If the map was made from a dungeon, pass that as `upon`. Take a snapshot of the placements with each of the map.
#[pyclass(frozen, module = "kasuri")]
pub struct Placements(Guarded<m::Placements>);

snapshots!(Placements);

#[pymethods]
impl Placements {
    #[new]
    #[pyo3(signature = (upon = None))]
    fn new(upon: Option<&Dungeon>) -> Result<Self> {
        let upon =
            upon.map(|dungeon| dungeon.0.read().map(|it| m::Placements::upon(&it))).transpose()?;
        Ok(Self(Guarded::new(upon.unwrap_or_default())))
    }

    /// Adds a dungeon with its `(0, 0)` at `offset`, and returns an id. In a space, its triggers become sensors.
    #[pyo3(signature = (to, dungeon, offset = Arg(Vec2::ZERO)))]
    fn add(&self, py: Python<'_>, to: Walls, dungeon: &Dungeon, offset: Arg<Vec2>) -> Result<u64> {
        let (placements, space, dungeon) =
            (&mut *self.0.write()?, &mut *to.state.write()?, &*dungeon.0.read()?);
        let add = || match to.is_space {
            true => placements.add_to_space(space, dungeon, offset),
            false => placements.add(space.walls_mut(), dungeon, offset),
        };
        Ok(py.detach(add)?.to_bits())
    }

    /// Takes a dungeon and its sensors out, and uncovers what was there. Returns whether it was still there.
    fn remove(&self, out_of: Walls, id: u64) -> Result<bool> {
        Ok(self
            .0
            .write()?
            .remove_from_space(&mut *out_of.state.write()?, PlacementId::from_bits(id)))
    }

    fn __contains__(&self, id: u64) -> Result<bool> {
        Ok(self.0.read()?.contains(PlacementId::from_bits(id)))
    }

    /// The handles of the sensors that were added with a dungeon.
    fn sensors(&self, id: u64) -> Result<Ints> {
        Ok(ids(self.0.read()?.sensors(PlacementId::from_bits(id)).iter().copied()))
    }

    /// The map's number for the first kind of tile with this name.
    fn find_tile(&self, name: &str) -> Result<Option<u16>> {
        Ok(self.0.read()?.find_tile(name).map(Tile::number))
    }

    /// The definition of one of the map's tiles, if a dungeon has brought it.
    fn definition(&self, tile: Arg<Tile>) -> Result<Option<Out<TileDef>>> {
        Ok(self.0.read()?.definition(tile.0).cloned().map(Out))
    }
}
