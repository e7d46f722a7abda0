//! The lists of bullets or targets that a scan reads.

use std::rc::Rc;

use kasuri_game::bullets::{Pool, ShapeTable, Swept};
use kasuri_game::{Crowd, Error, Mask, Rotation, Shape, Vec2};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::input::{Predicate, decode, decodes};

decodes! {
    Swept<Shape>: |record| {
        let shape: Shape = record.next()?;
        match record.next::<Option<Vec2>>()? {
            Some(from) => Swept::new(shape, from, record.vector()).rotation(record.next::<Rotation>()?),
            None => Swept::new(shape, Vec2::ZERO, Vec2::ZERO),
        }
    };
}

/// The positions of bullets, now and in the last frame.
pub struct Paths {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub previous: Option<(Vec<f32>, Vec<f32>)>,
}

pub enum Source {
    /// One radius stands for all.
    Circles(Paths, Vec<f32>),
    Table(Paths, ShapeTable, Vec<u32>, Vec<f32>),
    Shapes(Vec<Swept<Shape>>),
    Pool(Rc<Pool<f64>>, Option<Mask>),
    Crowd(Rc<Crowd<f64>>),
}

/// It is made for one call, which consumes it. TypeScript has checked that the columns have one length.
#[wasm_bindgen]
pub struct List {
    pub(crate) source: Source,
    pub(crate) predicate: Option<Predicate>,
}

impl From<Source> for List {
    fn from(source: Source) -> Self {
        Self { source, predicate: None }
    }
}

#[wasm_bindgen]
impl List {
    pub fn circles(x: Vec<f32>, y: Vec<f32>, radii: Vec<f32>) -> Self {
        Source::Circles(Paths { x, y, previous: None }, radii).into()
    }

    pub fn table(
        x: Vec<f32>,
        y: Vec<f32>,
        shapes: &[f64],
        kinds: Vec<u32>,
        angles: Vec<f32>,
    ) -> Result<Self> {
        Error::check_lengths(x.len(), [y.len(), kinds.len(), angles.len()])?;
        let table = ShapeTable::new(decode::<Vec<Shape>>(shapes)?);
        Ok(Source::Table(Paths { x, y, previous: None }, table, kinds, angles).into())
    }

    pub fn shapes(shapes: &[f64]) -> Result<Self> {
        Ok(Source::Shapes(decode(shapes)?).into())
    }

    pub fn sweep_from(&mut self, x: Vec<f32>, y: Vec<f32>) {
        if let Source::Circles(paths, _) | Source::Table(paths, ..) = &mut self.source {
            paths.previous = Some((x, y));
        }
    }

    pub fn select(&mut self, predicate: Predicate) {
        self.predicate = Some(predicate);
    }
}

/// Compiles an expression for each layout of a list.
macro_rules! with_list {
    ($list:expr, |$bullets:ident| $body:expr) => {{
        use kasuri_game::bullets::{Bullets, Columns, from_fn};
        use $crate::bullets::Source;

        let list: &$crate::bullets::List = $list;
        let keeps = |index: usize| $crate::input::matches(&list.predicate, index);
        match &list.source {
            Source::Circles(paths, radii) => {
                let mut columns = match radii[..] {
                    [radius] => Columns::with_radius(&paths.x, &paths.y, radius)?,
                    _ => Columns::new(&paths.x, &paths.y, radii)?,
                };
                if let Some((x, y)) = &paths.previous {
                    columns = columns.swept_from(x, y)?;
                }
                let $bullets = columns.filter(keeps);
                $body
            }
            Source::Table(paths, table, kinds, angles) => {
                let (x, y) = paths.previous.as_ref().map_or((&paths.x, &paths.y), |(x, y)| (x, y));
                let $bullets = from_fn(kinds.len(), |index| {
                    let position = [paths.x[index], paths.y[index]];
                    table
                        .place(kinds[index], position, angles[index])
                        .swept_from([x[index], y[index]])
                })
                .filter(keeps);
                $body
            }
            Source::Shapes(shapes) => {
                let $bullets = &shapes[..];
                $body
            }
            Source::Pool(pool, groups) => {
                let $bullets = $crate::bullets::in_groups(pool, *groups);
                $body
            }
            Source::Crowd(crowd) => {
                let $bullets = crowd.circles();
                $body
            }
        }
    }};
}
pub(crate) use with_list;
