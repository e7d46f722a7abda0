use std::ops::Range;

use super::source::{ColumnRun, Keyed, RUN, Source, Take, keyed_by_index};
use super::{Bullets, Swept};
use crate::error::Error;
use crate::shape::Circle;

/// Round bullets as a struct of arrays, with one slice for each number. This is the fastest layout,
/// because a scan reads it in place.
#[derive(Clone, Copy, Debug)]
pub struct Columns<'a> {
    pub(super) at: [&'a [f32]; 2],
    pub(super) radii: Radii<'a>,
    pub(super) from: Option<[&'a [f32]; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Radii<'a> {
    Each(&'a [f32]),
    All(f32),
}

impl<'a> Columns<'a> {
    /// Bullets with these centres and radii.
    ///
    /// # Errors
    /// Fails if the slices differ in length.
    #[inline]
    pub fn new(x: &'a [f32], y: &'a [f32], radius: &'a [f32]) -> Result<Self, Error> {
        Error::check_lengths(x.len(), [y.len(), radius.len()])?;
        Ok(Self { at: [x, y], radii: Radii::Each(radius), from: None })
    }

    /// Bullets with these centres, which all have the same radius.
    ///
    /// # Errors
    /// Fails if the slices differ in length.
    #[inline]
    pub fn with_radius(x: &'a [f32], y: &'a [f32], radius: f32) -> Result<Self, Error> {
        Error::check_lengths(x.len(), [y.len()])?;
        Ok(Self { at: [x, y], radii: Radii::All(radius), from: None })
    }

    /// The same bullets, [swept](Swept) from these centres, which they had in the last frame.
    ///
    /// # Errors
    /// Fails if the slices differ in length from the others.
    #[inline]
    pub fn swept_from(self, x: &'a [f32], y: &'a [f32]) -> Result<Self, Error> {
        Error::check_lengths(self.len(), [x.len(), y.len()])?;
        Ok(Self { from: Some([x, y]), ..self })
    }
}

impl Source for Columns<'_> {
    type Body = Swept<Circle>;
    const IS_IN_COLUMNS: bool = true;

    #[inline]
    fn len(&self) -> usize {
        self.at[0].len()
    }

    #[inline(always)]
    fn body(&self, index: usize) -> Swept<Circle> {
        let point = |[x, y]: [&[f32]; 2]| [x[index], y[index]];
        let radius = match self.radii {
            Radii::Each(radii) => radii[index],
            Radii::All(radius) => radius,
        };
        Swept::circle(point(self.from.unwrap_or(self.at)), point(self.at), radius)
    }

    fn feed(&self, span: Range<usize>, take: Take<'_>) {
        let mut emit = |first: usize, radius: &[f32]| {
            let from = self.from.map(|from| cut(from, first, radius.len()));
            take(ColumnRun { first, at: cut(self.at, first, radius.len()), radius, from });
        };
        match self.radii {
            Radii::Each(radii) => emit(span.start, &radii[span]),
            Radii::All(radius) => {
                let radii = [radius; 4 * RUN];
                for first in span.clone().step_by(radii.len()) {
                    emit(first, &radii[..radii.len().min(span.end - first)]);
                }
            }
        }
    }
}

fn cut(columns: [&[f32]; 2], first: usize, count: usize) -> [&[f32]; 2] {
    columns.map(|column| &column[first..][..count])
}

keyed_by_index!([] Columns<'_>);
