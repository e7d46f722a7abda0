//! The broad phase of `kasuri.sprite`.
//!
//! It finds every pair of rects that pygame might call a collision, and pygame's own test then decides. So the results
//! follow its rules for shared edges, empty rects and rounding, in any version of it.

use kasuri_game::bullets::Crossfire;
use kasuri_game::{Aabb, MAX_COORDINATE};
use pyo3::prelude::*;
use pyo3::types::PyInt;

use crate::convert::{Arg, collect};
use crate::error::Result;
use crate::state::{Guarded, detach_for};

/// An integer rect truncates the position and the size of the rect that it tests, which moves a side by less than this.
const TRUNCATION: f64 = 2.0;
/// Covers the rounding of `x + width` to `f32`, in pygame and here.
const RELATIVE_MARGIN: f64 = 4.0 * f32::EPSILON as f64;

/// A rect as Python gave it.
struct Rect {
    /// It is `None` if the rect is not four numbers, or if pygame's 32-bit arithmetic on it could overflow.
    numbers: Option<[f64; 4]>,
    is_integer: bool,
}

impl Rect {
    fn read(object: &Bound<'_, PyAny>) -> Self {
        let (mut numbers, mut is_integer) = ([f64::NAN; 4], true);
        if object.len().is_ok_and(|length| length == 4) {
            for (index, number) in numbers.iter_mut().enumerate() {
                let Ok(item) = object.get_item(index) else { break };
                is_integer &= item.is_exact_instance_of::<PyInt>();
                *number = item.extract().unwrap_or(f64::NAN);
            }
        }
        let is_tame = numbers.iter().all(|number| number.abs() <= MAX_COORDINATE.into());
        Self { numbers: is_tame.then_some(numbers), is_integer }
    }

    /// A box around all that the rect may hit. An irregular rect is a candidate for every other.
    fn bounds(&self, truncates: bool) -> Aabb {
        let Some([x, y, width, height]) = self.numbers else {
            return Aabb::from_center([0.0; 2], [4.0 * MAX_COORDINATE; 2]);
        };
        let span = |start: f64, size: f64| {
            let truncation = if truncates && !self.is_integer { TRUNCATION } else { 0.0 };
            let margin = truncation + (start.abs() + size.abs()) * RELATIVE_MARGIN;
            [(start + size.min(0.0) - margin) as f32, (start + size.max(0.0) + margin) as f32]
        };
        let ([left, right], [top, bottom]) = (span(x, width), span(y, height));
        Aabb::new([left, top], [right, bottom])
    }
}

argument!(Arg<Vec<Rect>>, hints.Objects, |object| collect(object, |it| Ok(Rect::read(it)))
    .map(Arg));

/// The rects of a group, which is read once.
#[pyclass(frozen, name = "_RectIndex", module = "kasuri")]
pub struct RectIndex {
    rects: Vec<Rect>,
    crossfire: Guarded<Crossfire>,
}

#[pymethods]
impl RectIndex {
    #[new]
    fn new(rects: Arg<Vec<Rect>>) -> Self {
        Self { rects: rects.0, crossfire: Guarded::default() }
    }

    /// For each of these rects that has any, its index and the sorted indices of its candidates in the group.
    fn candidates(
        &self,
        py: Python<'_>,
        rects: Arg<Vec<Rect>>,
    ) -> Result<Vec<(usize, Vec<usize>)>> {
        let (rects, crossfire) = (rects.0, &mut *self.crossfire.write()?);
        Ok(detach_for(py, rects.len() + self.rects.len(), || {
            let truncates = rects.iter().any(|rect| rect.is_integer);
            let own: Vec<_> = self.rects.iter().map(|rect| rect.bounds(truncates)).collect();
            let (others, mut hits): (Vec<_>, _) =
                (rects.iter().map(|rect| rect.bounds(false)).collect(), Vec::new());
            crossfire.all_hits(&others, &own, &mut hits);
            let runs = hits.chunk_by(|a, b| a.shot == b.shot);
            runs.map(|run| (run[0].shot, run.iter().map(|hit| hit.target).collect())).collect()
        }))
    }
}
