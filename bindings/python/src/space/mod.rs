//! `Space`: walls and bodies in one object.

mod bodies;
mod events;
mod motion;
mod queries;

use std::sync::{Arc, OnceLock};

use kasuri_game::{self as k, Vec2};
use pyo3::prelude::*;

pub use events::SpaceEvents;
pub use motion::Movement;

use crate::convert::{Arg, xy};
use crate::error::{Result, invalid};
use crate::heaps;
use crate::state::{Guarded, detach_for};
use crate::tiles::TileMap;

/// All that can collide in a game: the walls of a tile map, and bodies.
///
/// In each frame, move the solids, move the actors, and then `step`. The space adopts `walls`, so that object and
/// `space.walls` are the same map from then on.
///
/// A query's `filter` is a handle to exclude, a set of layers to search, or a `QueryFilter`. By default a query finds
/// walls and all bodies but sensors.
#[pyclass(frozen, module = "kasuri")]
pub struct Space(pub Arc<Guarded<k::Space>>);

snapshots!(Space);

#[pymethods]
impl Space {
    #[new]
    fn new(py: Python<'_>, walls: &TileMap) -> Result<Py<Self>> {
        let space = Py::new(py, Self(walls.state.clone()))?;
        let taken = |_| invalid("these walls belong to a space already: pass copy.copy(walls)");
        walls.owner.set(space.clone_ref(py)).map(|()| space).map_err(taken)
    }

    /// The tiles and the free-standing walls. A change to them is a change to the space.
    #[getter]
    fn walls(this: Py<Self>) -> TileMap {
        TileMap { state: this.get().0.clone(), owner: OnceLock::from(this) }
    }

    /// Ends a frame, and reports its events.
    fn step(&self, py: Python<'_>) -> Result<SpaceEvents> {
        let (space, mut events) = (&mut *self.0.write()?, k::SpaceEvents::default());
        detach_for(py, space.len(), || heaps::check(space).map(|()| space.step(&mut events)))?;
        Ok(SpaceEvents(events))
    }

    /// Moves the origin to the chunk at a position. Returns the offset to subtract from the game's own positions.
    fn shift_origin(&self, near: Arg<Vec2>) -> Result<(f32, f32)> {
        Ok(xy(self.0.write()?.shift_origin(near)?))
    }
}
