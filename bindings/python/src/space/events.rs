//! The events of a space's step.

use kasuri_game::{self as k, BodyPair, Crush, WallPair};
use pyo3::prelude::*;

use crate::convert::{Id, Out, outs};

record!(Out<BodyPair>, results.BodyPair, |Out(it)| [
    it.a.to_int(),
    it.b.to_int(),
    it.user_a as i64,
    it.user_b as i64
]);
record!(Out<WallPair>, results.WallPair, |Out(it)| [
    it.body.to_int(),
    it.user as i64,
    Out(it.wall)
]);
record!(Out<Crush>, results.Crush, |Out(it)| [
    it.body.to_int(),
    it.user as i64,
    it.solid.to_int(),
    Out(it.against)
]);

/// The events of one `Space.step`. A list costs time only when it is read.
#[pyclass(frozen, module = "kasuri")]
pub struct SpaceEvents(pub k::SpaceEvents);

immutable!(SpaceEvents);

#[pymethods]
impl SpaceEvents {
    /// All pairs of bodies that touch in this frame.
    #[getter]
    fn pairs(&self) -> Vec<Out<BodyPair>> {
        outs(self.0.pairs.iter().copied())
    }

    /// The pairs that touch in this frame, but did not in the previous one.
    #[getter]
    fn began(&self) -> Vec<Out<BodyPair>> {
        outs(self.0.began.iter().copied())
    }

    /// The pairs of the previous frame that no longer touch.
    #[getter]
    fn ended(&self) -> Vec<Out<BodyPair>> {
        outs(self.0.ended.iter().copied())
    }

    /// The walls that have blocked a body in this frame.
    #[getter]
    fn wall_pairs(&self) -> Vec<Out<WallPair>> {
        outs(self.0.wall_pairs.iter().copied())
    }

    /// One wall pair for each kind of tile that has started to block a body.
    #[getter]
    fn wall_began(&self) -> Vec<Out<WallPair>> {
        outs(self.0.wall_began.iter().copied())
    }

    /// One wall pair for each kind of tile that has stopped blocking a body.
    #[getter]
    fn wall_ended(&self) -> Vec<Out<WallPair>> {
        outs(self.0.wall_ended.iter().copied())
    }

    /// The bodies that a solid has crushed in this frame.
    #[getter]
    fn crushed(&self) -> Vec<Out<Crush>> {
        outs(self.0.crushed.iter().copied())
    }
}
