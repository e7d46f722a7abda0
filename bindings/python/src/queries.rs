//! The queries on two shapes.

use kasuri_game::{self as k, Shape, Vec2};
use pyo3::prelude::*;

use crate::convert::{Arg, Out, xy};

record!(Out<k::Gap>, results.Gap, |Out(it)| [it.distance, xy(it.point_a), xy(it.point_b)]);
record!(Out<k::Impact>, results.Impact, |Out(it)| [it.time, xy(it.normal), xy(it.point)]);

/// Whether two shapes touch or overlap. The answer is exact.
#[pyfunction]
pub fn overlaps(a: Arg<Shape>, b: Arg<Shape>) -> bool {
    k::overlaps(a.0, b.0)
}

/// Whether two shapes overlap by more than a touch.
#[pyfunction]
pub fn penetrates(a: Arg<Shape>, b: Arg<Shape>) -> bool {
    k::penetrates(a.0, b.0)
}

/// The distance between two shapes, and their closest points. It is 0 if they touch.
#[pyfunction]
pub fn distance(a: Arg<Shape>, b: Arg<Shape>) -> Out<k::Gap> {
    Out(k::distance(a.0, b.0))
}

/// The depth, normal and point of two shapes that touch. `normal * depth` is the shortest push of `b` out of `a`.
#[pyfunction]
pub fn contact(a: Arg<Shape>, b: Arg<Shape>) -> Option<Out<k::Contact>> {
    k::contact(a.0, b.0).map(Out)
}

/// The first impact of two shapes that each move in a straight line. Nothing tunnels at any speed.
#[pyfunction]
#[pyo3(signature = (a, motion_a, b, motion_b = Arg(Vec2::ZERO)))]
pub fn cast(
    a: Arg<Shape>,
    motion_a: Arg<Vec2>,
    b: Arg<Shape>,
    motion_b: Arg<Vec2>,
) -> Option<Out<k::Impact>> {
    k::cast(a.0, motion_a, b.0, motion_b).map(Out)
}
