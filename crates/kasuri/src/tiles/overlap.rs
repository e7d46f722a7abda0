//! The walls that a shape touches.

use super::{Limit, Probe, Solid, TileMap, Wall};
use crate::error::Error;
use crate::layer::Mask;
use crate::math::DVec2;
use crate::query::{any_overlap, overlaps};
use crate::shape::{AsShape, View};

/// Every question takes the layers of whoever asks, and sees the walls that block any of them.
/// Touching is a hit. A shape or motion with a NaN, an infinity or a negative size finds nothing.
impl TileMap {
    /// The most walls that [`overlapping`](Self::overlapping) lists.
    pub const MAX_LISTED: usize = 1 << 24;

    /// The first wall, in [their order](Wall), that touches a shape. One-way faces do not count.
    #[inline]
    pub fn first_overlapping(&self, shape: impl AsShape, layers: impl Into<Mask>) -> Option<Wall> {
        let mut first: Option<Wall> = None;
        self.touching(&shape, layers.into(), |wall, limit| {
            first = Some(first.map_or(wall, |first| first.min(wall)));
            limit.cell = wall.cell().map_or(limit.cell, |cell| cell.min(limit.cell));
        });
        first
    }

    /// Replaces the contents of `found` with the walls that touch a shape, in [their order](Wall).
    /// One-way faces do not count.
    ///
    /// # Errors
    /// If there are more than [`MAX_LISTED`](Self::MAX_LISTED), as there can be where absent chunks
    /// are walls. The list is then empty.
    #[inline]
    pub fn overlapping(
        &self,
        shape: impl AsShape,
        layers: impl Into<Mask>,
        found: &mut Vec<Wall>,
    ) -> Result<(), Error> {
        found.clear();
        let mut outcome = Ok(());
        self.touching(&shape, layers.into(), |wall, limit| match found.last() {
            // A tile's shapes come one after another.
            Some(&last) if last == wall => {}
            _ if found.len() < Self::MAX_LISTED => found.push(wall),
            _ => {
                (outcome, *limit) = (
                    Err(Error::TooMany { what: "walls to list", limit: Self::MAX_LISTED }),
                    Limit::NOTHING,
                )
            }
        });
        found.truncate(if outcome.is_ok() { found.len() } else { 0 });
        found.sort_unstable();
        outcome
    }

    #[inline(always)]
    fn touching(
        &self,
        shape: &impl AsShape,
        layers: Mask,
        mut visit: impl FnMut(Wall, &mut Limit),
    ) {
        let view = &View::of(shape);
        if !view.can_touch() {
            return;
        }
        let probe = Probe { shape: Some(view), ..Probe::new(view.bounds(), DVec2::ZERO, layers) };
        self.search(&probe, &mut Limit { time: 0.0, ..Limit::WHOLE }, |wall, solid, limit| {
            let touches = match *solid {
                Solid::Box(aabb) => overlaps(shape, aabb),
                Solid::Shape(other) => any_overlap(*view, other),
                Solid::OneWay(_) => false,
            };
            if touches {
                visit(wall, limit);
            }
        });
    }
}
