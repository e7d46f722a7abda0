//! `ActiveChunks`: the chunks near the players.

use kasuri_game as k;
use kasuri_game::tiles::Chunk;
use pyo3::prelude::*;

use crate::arrays::Cells;
use crate::convert::{Arg, Points};
use crate::error::Result;
use crate::state::Guarded;
use crate::tiles::{Walls, chunk_array};

/// Tracks the chunks near any player, so that a game can load and simulate only those.
///
/// A chunk wakes within `range` of a player, and sleeps again beyond `range + slack`.
#[pyclass(frozen, module = "kasuri")]
pub struct ActiveChunks(Guarded<k::ActiveChunks>);

snapshots!(ActiveChunks);

#[pymethods]
impl ActiveChunks {
    #[new]
    fn new(range: f32, slack: f32) -> Result<Self> {
        Ok(Self(Guarded::new(k::ActiveChunks::new(range, slack)?)))
    }

    /// Finds the chunks that wake and fall asleep. In a space, the bodies that touch no awake chunk fall asleep too.
    fn update(&self, walls: Walls, players: Points) -> Result {
        let mut active = self.0.write()?;
        if walls.is_space {
            Ok(walls.state.write()?.update_active_chunks(&mut active, players.iter())?)
        } else {
            Ok(active.update(walls.state.read()?.walls(), None, players.iter())?)
        }
    }

    /// The chunks that woke in the last update. Load or generate them.
    #[getter]
    fn woke(&self) -> Result<Cells> {
        Ok(chunk_array(self.0.read()?.woke()))
    }

    /// The chunks that fell asleep in the last update. Save or drop them.
    #[getter]
    fn slept(&self) -> Result<Cells> {
        Ok(chunk_array(self.0.read()?.slept()))
    }

    /// All chunks that are awake.
    #[getter]
    fn awake(&self) -> Result<Cells> {
        Ok(chunk_array(self.0.read()?.awake()))
    }

    /// Whether a chunk is awake.
    fn is_awake(&self, chunk: Arg<Chunk>) -> Result<bool> {
        Ok(self.0.read()?.is_awake(chunk.0))
    }
}
