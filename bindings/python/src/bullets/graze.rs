//! Hit and graze.

use kasuri_game::bullets::{self as b, Bullets, ShapeTable, Swept, from_fn};
use kasuri_game::{Circle, Shape, Vec2};
use pyo3::prelude::*;

use super::source::{Arrays, Form, Shaped, Source, with_list};
use crate::arrays::{Floats, Ints, floats, ids};
use crate::convert::{Arg, Column, Id, OneOrEach, Out, Points, collect, xy};
use crate::error::{Result, invalid};
use crate::state::detach_for;

/// The results of a scan, whatever its keys are.
pub struct Scanned {
    hits: Ints,
    times: Floats,
    grazes: Ints,
    approaches: Vec<Out<Approach>>,
}

struct Approach {
    bullet: i64,
    distance: f32,
    time: f32,
    points: [Vec2; 2],
}

record!(Scanned, results.Scanned, |it| [it.hits, it.times, it.grazes, it.approaches]);
record!(Out<Approach>, results.Approach, |Out(it)| [
    it.bullet,
    it.distance,
    it.time,
    xy(it.points[0]),
    xy(it.points[1])
]);

struct Scan {
    target: Swept<Shape>,
    margin: f32,
    has_approaches: bool,
}

impl Scan {
    fn run<B: Bullets<Key: Id>>(&self, list: B) -> Scanned {
        let mut scanned =
            if self.has_approaches { b::Scanned::with_approaches() } else { b::Scanned::default() };
        b::scan(&self.target, self.margin, list, &mut scanned);
        let approach = |it: &b::Approach<B::Key>| {
            let points = [it.point, it.target_point];
            Out(Approach {
                bullet: it.bullet.to_int(),
                distance: it.distance,
                time: it.time,
                points,
            })
        };
        Scanned {
            hits: ids(scanned.hits.iter().map(|hit| hit.bullet)),
            times: floats(scanned.hits.iter().map(|hit| hit.time)),
            approaches: scanned.approaches.iter().map(approach).collect(),
            grazes: ids(scanned.grazes),
        }
    }

    fn with_margins(&self, arrays: &Arrays, list: impl Bullets<Item = usize>) -> Scanned {
        let margin = |row: usize| arrays.margins.as_ref().map_or(0.0, |margins| margins[row]);
        self.run(list.margins(margin).owners(|row| arrays.key(row)))
    }

    /// A table rotates only the shapes that are near the target.
    fn shaped(&self, arrays: &Arrays, Shaped { shapes, kinds, rotations }: &Shaped) -> Scanned {
        let (table, positions) = (ShapeTable::new(shapes), &arrays.positions);
        let body = |row| {
            table
                .place(kinds.get(row), positions.get(row), rotations.get(row))
                .swept_from(arrays.start(row))
        };
        self.with_margins(arrays, from_fn(positions.len(), body))
    }

    fn lasers(&self, lasers: &[Laser]) -> Scanned {
        let body = |row: usize| {
            let Laser { nodes, has_flat_ends } = &lasers[row];
            let laser = b::Laser::new(nodes, |node| node.0).active(|node| node.1);
            if *has_flat_ends { laser.flat_ends() } else { laser }
        };
        self.run(from_fn(lasers.len(), body).owners(|row| row as i64))
    }
}

pub struct Laser {
    /// Each node, and whether its link to the next is active.
    nodes: Vec<(Circle, bool)>,
    has_flat_ends: bool,
}

fn read_laser(object: &Bound<'_, PyAny>) -> Result<Laser> {
    require!(object, definitions.Laser);
    let (points, radii): (Points, OneOrEach<f32>) = (field!(object, points), field!(object, radii));
    let active: Option<Column<f32>> = field!(object, active);
    let active = active.map_or(OneOrEach::One(1.0), |it| OneOrEach::Each(it.0));
    radii.check(points.len()).and(active.check(points.len()))?;
    let node = |row| (Circle::new(points.get(row), radii.get(row)), active.get(row) != 0.0);
    Ok(Laser {
        nodes: (0..points.len()).map(node).collect(),
        has_flat_ends: field!(object, flat_ends),
    })
}

pub enum Scannable {
    Source(Source),
    Lasers(Vec<Laser>),
}

argument!(Scannable, hints.Scannable, |object| {
    let is_sequence = object.cast::<pyo3::types::PySequence>().is_ok() && !object.is_empty()?;
    if is_sequence && object.get_item(0)?.is_instance(class!(object.py(), definitions.Laser)?)? {
        collect(object, read_laser).map(Self::Lasers)
    } else {
        Ok(Self::Source(object.extract()?))
    }
});

/// Finds the bullets that hit a target, and those that only graze it by coming within `margin` of its outline.
///
/// The bullets are `Bullets`, a `Pool`, a `Crowd`, a list of shapes or a list of `Laser`s. With `approaches`, the result
/// also tells where each graze was closest.
#[pyfunction]
#[pyo3(signature = (target, margin, bullets, *, approaches = false))]
pub fn scan(
    py: Python<'_>,
    target: Arg<Swept<Shape>>,
    margin: f32,
    bullets: Scannable,
    approaches: bool,
) -> Result<Scanned> {
    if margin.is_nan() {
        return Err(invalid("the margin cannot be NaN"));
    }
    let scan = Scan { target: target.0, margin, has_approaches: approaches };
    Ok(match &bullets {
        Scannable::Lasers(lasers) => {
            detach_for(py, lasers.iter().map(|it| it.nodes.len()).sum(), || scan.lasers(lasers))
        }
        Scannable::Source(Source::Arrays(arrays @ Arrays { form: Form::Shaped(shaped), .. })) => {
            detach_for(py, arrays.positions.len(), || scan.shaped(arrays, shaped))
        }
        Scannable::Source(Source::Arrays(
            arrays @ Arrays { form: Form::Round(radius), margins: Some(_), .. },
        )) => detach_for(py, arrays.positions.len(), || {
            scan.with_margins(arrays, arrays.circles(radius))
        }),
        Scannable::Source(source) => {
            let list = source.open()?;
            detach_for(py, list.len(), || with_list!(&list, |list| scan.run(list)))
        }
    })
}
