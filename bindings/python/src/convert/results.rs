//! The results that several classes share.

use kasuri_game::tiles::Wall;
use kasuri_game::{self as k, Obstacle, Touch, Vec2};
use pyo3::prelude::*;

use super::{Id, Out};
use crate::arrays::{floats, ints, points};

pub fn xy(vector: Vec2) -> (f32, f32) {
    (vector.x, vector.y)
}

record!(Out<Wall>, results.Wall, |Out(wall)| [
    wall.tile().number(),
    wall.cell().map(|cell| (cell.x, cell.y)),
    if let Wall::Shape(id, _) = wall { Some(id.to_int()) } else { None },
]);

output!(Out<Obstacle>, results.Obstacle, |py, Out(obstacle)| match obstacle.wall() {
    Some(wall) => Out(wall).into_pyobject(py),
    None => obstacle.handle().map(Id::to_int).into_pyobject(py).map_err(Into::into),
});

record!(Out<Touch>, results.Touch, |Out(it)| [
    it.time,
    xy(it.normal),
    xy(it.point),
    Out(it.obstacle)
]);

record!(Out<k::NearestObstacle>, results.NearestObstacle, |Out(it)| [
    Out(it.obstacle),
    it.distance,
    xy(it.point),
]);

record!(Out<k::Contact>, results.Contact, |Out(it)| [it.depth, xy(it.normal), xy(it.point)]);

/// The first obstacle of each bullet that has hit one.
pub struct Touches(pub Vec<(i64, Touch)>);

impl Touches {
    pub fn of_ids(touches: Vec<(impl Id, Touch)>) -> Self {
        Self(touches.into_iter().map(|(id, touch)| (id.to_int(), touch)).collect())
    }
}

record!(Touches, results.Touches, |Touches(all)| [
    ints(all.iter().map(|it| it.0)),
    ints(all.iter().map(|it| it.1.obstacle.handle().map_or(0, Id::to_int))),
    ints(all.iter().map(|it| it.1.obstacle.wall().map_or(-1, |wall| wall.tile().to_int()))),
    floats(all.iter().map(|it| it.1.time)),
    points(all.iter().map(|it| it.1.normal)),
    points(all.iter().map(|it| it.1.point)),
]);
