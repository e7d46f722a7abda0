//! Moving bodies, and what a platformer stands on.

use kasuri_game::{self as k, Handle, SolidMovement, Touch, Vec2};
use pyo3::prelude::*;

use super::Space;
use crate::arrays::{ints, points};
use crate::convert::{Arg, Column, Id, Out, Points, outs, xy};
use crate::error::Result;
use crate::state::detach_for;

/// A move takes about as long as this many items of a scan or a step.
const ITEMS_PER_MOVE: usize = 10;

/// The result of `Space.move_and_slide`.
#[pyclass(frozen, eq, module = "kasuri")]
#[derive(PartialEq)]
pub struct Movement(k::Movement);

immutable!(Movement);

#[pymethods]
impl Movement {
    /// The actor's new position.
    #[getter]
    fn position(&self) -> (f32, f32) {
        xy(self.0.position)
    }

    /// The part of the motion that was blocked.
    #[getter]
    fn left(&self) -> (f32, f32) {
        xy(self.0.left)
    }

    /// The motion to go on with. Divide it by the time step to get the new velocity.
    #[getter]
    fn onward(&self) -> (f32, f32) {
        xy(self.0.onward)
    }

    /// How far the actor was pushed out of something that it started inside.
    #[getter]
    fn push(&self) -> (f32, f32) {
        xy(self.0.push)
    }

    /// Whether the actor started inside something, and no push could free it.
    #[getter]
    fn is_stuck(&self) -> bool {
        self.0.is_stuck
    }

    /// What blocked the actor or was pushed by it.
    #[getter]
    fn touches(&self) -> Vec<Out<Touch>> {
        outs(self.0.touches().iter().copied())
    }

    /// What a platformer stands on after the move.
    #[getter]
    fn floor(&self) -> Option<Out<Touch>> {
        self.0.floor.map(Out)
    }

    /// The last wall or steep slope that blocked a platformer.
    #[getter]
    fn wall(&self) -> Option<Out<Touch>> {
        self.0.wall.map(Out)
    }

    /// The last ceiling that blocked a platformer.
    #[getter]
    fn ceiling(&self) -> Option<Out<Touch>> {
        self.0.ceiling.map(Out)
    }

    /// How far the floor has moved in its last frame.
    #[getter]
    fn floor_velocity(&self) -> (f32, f32) {
        xy(self.0.floor_velocity)
    }

    #[getter]
    fn is_on_floor(&self) -> bool {
        self.0.is_on_floor()
    }

    #[getter]
    fn is_on_wall(&self) -> bool {
        self.0.is_on_wall()
    }

    #[getter]
    fn is_on_ceiling(&self) -> bool {
        self.0.is_on_ceiling()
    }

    fn __repr__(&self) -> String {
        format!(
            "<Movement to {:?}, left {:?}, onward {:?}>",
            self.position(),
            self.left(),
            self.onward()
        )
    }
}

record!(Out<SolidMovement>, results.SolidMovement, |Out(it)| [
    xy(it.position),
    xy(it.left),
    it.crushed.map(Out)
]);

struct Movements(Vec<k::Movement>);

record!(Movements, results.Movements, |Movements(all)| [
    points(all.iter().map(|it| it.position)),
    points(all.iter().map(|it| it.left)),
    points(all.iter().map(|it| it.onward)),
    ints(all.iter().map(|it| it.is_on_floor().into())),
]);

#[pymethods]
impl Space {
    /// Moves an actor or a pushable body by this frame's motion. It stops flush against what blocks it, and slides.
    fn move_and_slide(&self, actor: Arg<Handle>, motion: Arg<Vec2>) -> Result<Movement> {
        Ok(Movement(self.0.write()?.move_and_slide(actor.0, motion)?))
    }

    /// Moves each actor in turn by the motion in the same row. On an error it moves none.
    fn move_and_slide_all(
        &self,
        py: Python<'_>,
        actors: Column<i64>,
        motions: Points,
    ) -> Result<Movements> {
        let (actors, motions): (_, Vec<_>) = (actors.ids()?, motions.iter().collect());
        let (space, mut movements) = (&mut *self.0.write()?, Vec::new());
        detach_for(py, actors.len() * ITEMS_PER_MOVE, || {
            space.move_and_slide_all(&actors, &motions, &mut movements)
        })?;
        Ok(Movements(movements))
    }

    /// A dry run of `move_and_slide`, which moves and pushes nothing.
    fn test_move(&self, actor: Arg<Handle>, motion: Arg<Vec2>) -> Result<Movement> {
        Ok(Movement(self.0.read()?.test_move(actor.0, motion)?))
    }

    /// Moves a solid. It pushes the bodies in its way, carries platformers, and stops at a body that it crushes.
    fn move_solid(&self, solid: Arg<Handle>, motion: Arg<Vec2>) -> Result<Out<SolidMovement>> {
        Ok(Out(self.0.write()?.move_solid(solid.0, motion)?))
    }

    /// Moves a solid straight to a position, as `move_solid` does.
    fn move_solid_to(&self, solid: Arg<Handle>, position: Arg<Vec2>) -> Result<Out<SolidMovement>> {
        Ok(Out(self.0.write()?.move_solid_to(solid.0, position)?))
    }

    /// Moves a sensor, through walls too. It meets the bodies on its way.
    fn move_sensor(&self, sensor: Arg<Handle>, motion: Arg<Vec2>) -> Result {
        Ok(self.0.write()?.move_sensor(sensor.0, motion)?)
    }

    /// Whether a platformer stood on a floor after its last move.
    fn is_on_floor(&self, actor: Arg<Handle>) -> Result<bool> {
        self.property(actor, k::Space::is_on_floor)
    }

    /// The unit vector that points out of a platformer's floor, if it stands on one.
    fn floor_normal(&self, actor: Arg<Handle>) -> Result<Option<(f32, f32)>> {
        self.property(actor, |space, it| space.floor_normal(it).map(xy))
    }

    /// The body that a platformer stands on, if its floor is not a wall.
    fn floor_body(&self, actor: Arg<Handle>) -> Result<Option<i64>> {
        self.property(actor, |space, it| space.floor_body(it).map(Id::to_int))
    }

    /// How far a platformer's floor has moved in its last frame.
    fn floor_velocity(&self, actor: Arg<Handle>) -> Result<(f32, f32)> {
        self.property(actor, |space, it| xy(space.floor_velocity(it)))
    }

    /// Lets a platformer fall through the one-way floor that it stands on. Returns false on any other floor.
    fn drop_through(&self, actor: Arg<Handle>) -> Result<bool> {
        Ok(self.0.write()?.drop_through(actor.0)?)
    }
}
