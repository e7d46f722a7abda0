//! The lists that scans take, reduced to three layouts so that each scan is compiled only a few times.

use std::sync::RwLockReadGuard;

use kasuri_game::bullets::{BulletId, Bullets, Columns, Swept, from_fn};
use kasuri_game::{self as k, Mask, Shape, Vec2};
use pyo3::prelude::*;

use super::Pool;
use super::pool::NativePool;
use crate::convert::{Arg, Column, Id, OneOrEach, Points, collect};
use crate::crowd::Crowd;
use crate::error::{Result, invalid, wrong_type};

/// A key of a list that is not a pool: an index, an owner or an agent's id.
impl Id for i64 {
    const STALE: k::Error = k::Error::StaleBullet;

    fn to_int(self) -> i64 {
        self
    }

    fn from_int(int: i64) -> Option<Self> {
        Some(int)
    }
}

argument!(Arg<Swept<Shape>>, hints.Target, |object| {
    if !object.is_instance(class!(object.py(), definitions.Swept)?)? {
        return Ok(Arg(Swept::new(object.extract::<Arg<Shape>>()?.0, Vec2::ZERO, Vec2::ZERO)));
    }
    let (start, end) = (field!(object, start as Vec2), field!(object, end as Vec2));
    Ok(Arg(Swept::new(field!(object, shape as Shape), start, end)
        .rotation(field!(object, rotation as k::Rotation))))
});

/// A copy of the game's arrays. All are equally long, and a dead bullet's x is NaN, so that it touches nothing.
pub struct Arrays {
    pub positions: Points,
    pub previous: Option<Points>,
    pub form: Form,
    pub margins: Option<Vec<f32>>,
    owners: Option<Vec<i64>>,
}

pub enum Form {
    Round(OneOrEach<f32>),
    Shaped(Shaped),
}

pub struct Shaped {
    pub shapes: Vec<Shape>,
    pub kinds: OneOrEach<i64>,
    pub rotations: OneOrEach<f32>,
}

impl Arrays {
    fn read(object: &Bound<'_, PyAny>) -> Result<Self> {
        let (mut positions, previous): (Points, Option<Points>) =
            (field!(object, positions), field!(object, previous));
        let rows = positions.len();
        previous.iter().try_for_each(|previous| previous.check(rows))?;
        let radius: Option<OneOrEach<f32>> = field!(object, radius);
        let form = match (radius, field!(object, shapes as optional Vec<Shape>)) {
            (Some(radius), None) => radius.check(rows).map(|()| Form::Round(radius))?,
            (None, Some(shapes)) => {
                let shaped = Shaped {
                    shapes,
                    kinds: field!(object, kinds),
                    rotations: field!(object, rotations),
                };
                shaped
                    .kinds
                    .check(rows)
                    .and(shaped.rotations.check(rows))
                    .map(|()| Form::Shaped(shaped))?
            }
            _ => return Err(invalid("bullets need either a radius or shapes")),
        };
        let margins: Option<Column<f32>> = field!(object, margins);
        let (owners, alive): (Option<Column<i64>>, Option<Column<f32>>) =
            (field!(object, owners), field!(object, alive));
        let (margins, owners) = (margins.map(|it| it.0), owners.map(|it| it.0));
        let lengths = [
            margins.as_ref().map(Vec::len),
            owners.as_ref().map(Vec::len),
            alive.as_ref().map(|it| it.len()),
        ];
        k::Error::check_lengths(rows, lengths.map(|length| length.unwrap_or(rows)))?;
        if let Some(alive) = alive {
            positions
                .x
                .iter_mut()
                .zip(alive.0)
                .for_each(|(x, alive)| *x = if alive == 0.0 { f32::NAN } else { *x });
        }
        Ok(Self { positions, previous, form, margins, owners })
    }

    fn of_crowd(crowd: &k::Crowd<i64>) -> Self {
        Self {
            positions: Points { x: crowd.x().to_vec(), y: crowd.y().to_vec() },
            previous: None,
            form: Form::Round(OneOrEach::Each(crowd.radii().to_vec())),
            margins: None,
            owners: Some(crowd.ids().iter().map(|id| id.to_int()).collect()),
        }
    }

    #[inline]
    pub fn key(&self, row: usize) -> i64 {
        self.owners.as_ref().map_or(row as i64, |owners| owners[row])
    }

    #[inline]
    pub fn start(&self, row: usize) -> Vec2 {
        self.previous.as_ref().unwrap_or(&self.positions).get(row)
    }

    pub fn circles<'a>(&'a self, radius: &'a OneOrEach<f32>) -> Columns<'a> {
        let Points { x, y } = &self.positions;
        let still = match radius {
            OneOrEach::One(radius) => Columns::with_radius(x, y, *radius),
            OneOrEach::Each(radii) => Columns::new(x, y, radii),
        };
        let sweep = |it: Columns<'a>| {
            self.previous.as_ref().map_or(Ok(it), |from| it.swept_from(&from.x, &from.y))
        };
        still.and_then(sweep).expect("the lengths have been checked")
    }

    /// The body of each bullet that has a shape.
    fn bodies(&self, Shaped { shapes, kinds, rotations }: &Shaped) -> Vec<Option<Swept<Shape>>> {
        let body = |row| {
            let shape = shapes.get(usize::try_from(kinds.get(row)).ok()?)?;
            Some(
                Swept::new(shape.clone(), self.start(row), self.positions.get(row))
                    .rotation(rotations.get(row)),
            )
        };
        (0..self.positions.len()).map(body).collect()
    }
}

/// An argument that is a list of bullets, shots or targets.
pub enum Source {
    Pool(Py<Pool>, Option<Mask>),
    Arrays(Arrays),
    Bodies(Vec<Option<Swept<Shape>>>),
}

argument!(Source, hints.Source, |object| {
    let py = object.py();
    if let Ok(pool) = object.cast::<Pool>() {
        Ok(Self::Pool(pool.clone().unbind(), None))
    } else if let Ok(crowd) = object.cast::<Crowd>() {
        Ok(Self::Arrays(Arrays::of_crowd(&*crowd.get().0.read()?)))
    } else if object.is_instance(class!(py, definitions.Bullets)?)? {
        Arrays::read(object).map(Self::Arrays)
    } else if object.is_instance(class!(py, definitions.PoolGroups)?)? {
        Ok(Self::Pool(field!(object, pool), Some(field!(object, groups as Mask))))
    } else if object.try_iter().is_ok() {
        collect(object, |it| Ok(it.extract::<Option<Arg<Swept<Shape>>>>()?.map(|it| it.0)))
            .map(Self::Bodies)
    } else {
        Err(wrong_type("Bullets, a Pool, a Crowd or a list of shapes", object))
    }
});

/// A source that is ready to be read without the GIL.
pub enum List<'a> {
    Pool(RwLockReadGuard<'a, NativePool>, Option<Mask>),
    Round(&'a Arrays, &'a OneOrEach<f32>),
    Bodies(std::borrow::Cow<'a, [Option<Swept<Shape>>]>, Option<&'a Arrays>),
}

impl Source {
    pub fn open(&self) -> Result<List<'_>> {
        Ok(match self {
            Self::Pool(pool, groups) => List::Pool(pool.get().0.read()?, *groups),
            Self::Bodies(bodies) => List::Bodies(bodies.into(), None),
            Self::Arrays(arrays) => match &arrays.form {
                Form::Round(radius) => List::Round(arrays, radius),
                Form::Shaped(shaped) => List::Bodies(arrays.bodies(shaped).into(), Some(arrays)),
            },
        })
    }
}

impl List<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Pool(pool, _) => pool.len(),
            Self::Round(arrays, _) => arrays.positions.len(),
            Self::Bodies(bodies, _) => bodies.len(),
        }
    }

    pub fn of_pool(pool: &NativePool, groups: Option<Mask>) -> impl Bullets<Key = BulletId> {
        pool.swept().filter(move |bullet| groups.is_none_or(|groups| bullet.is_in(groups)))
    }

    pub fn of_circles<'a>(
        arrays: &'a Arrays,
        radius: &'a OneOrEach<f32>,
    ) -> impl Bullets<Key = i64, Item = usize> {
        arrays.circles(radius).owners(|row| arrays.key(row))
    }

    pub fn of_bodies<'a>(
        bodies: &'a [Option<Swept<Shape>>],
        arrays: Option<&'a Arrays>,
    ) -> impl Bullets<Key = i64> {
        from_fn(bodies.len(), |row| bodies[row].as_ref())
            .owners(move |row| arrays.map_or(row as i64, |it| it.key(row)))
    }
}

/// Evaluates an expression for the crate's list of whichever layout a `List` has.
macro_rules! with_list {
    ($source:expr, |$list:ident| $body:expr) => {{
        use $crate::bullets::List;
        match $source {
            List::Pool(pool, groups) => {
                let $list = List::of_pool(pool, *groups);
                $body
            }
            List::Round(arrays, radius) => {
                let $list = List::of_circles(arrays, radius);
                $body
            }
            List::Bodies(bodies, arrays) => {
                let $list = List::of_bodies(bodies, *arrays);
                $body
            }
        }
    }};
}

pub(crate) use with_list;
