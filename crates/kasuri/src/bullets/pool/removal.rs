//! How bullets leave a pool: out of bounds, expired, cancelled or stopped by a wall.

use fearless_simd::prelude::*;

use super::columns::{LIFETIME, POSITION, PREVIOUS, PoolColumns, RADIUS};
use super::view::PoolBody;
use super::{Bullet, BulletId, Pool};
use crate::bullets::scan::visit;
use crate::bullets::source::Source;
use crate::error::Error;
use crate::layer::Mask;
use crate::math::Vec2;
use crate::math::float::{fast_max, fast_min};
use crate::query::{GAP_ERROR, MIN_SQUARE, overlaps};
use crate::shape::{Aabb, AsShape, Circle, ShapeRef, validate};
use crate::util::bits::set_bits;
use crate::util::buffers::{prefetch, push};
use crate::util::simd;
use crate::util::simd::dispatch_wide;

impl<T> Pool<T> {
    /// Removes the bullets whose circles are completely outside a box, and those that have
    /// [expired](Bullet::lifetime). `removed` is cleared, and then gets them. Call this after the frame's scans, since
    /// a bullet may hit something on its way out.
    ///
    /// # Errors
    /// Fails if the box is not [valid](crate::Shape::validate).
    pub fn cull(
        &mut self,
        bounds: Aabb,
        removed: &mut Vec<(BulletId, Bullet<T>)>,
    ) -> Result<(), Error> {
        validate::shape(ShapeRef::Aabb(bounds))?;
        self.found.clear();
        dispatch_wide!(simd::level(), simd => self.rows.find_leaving(simd, bounds, &mut self.found));
        self.found.retain(|&row| {
            let circle =
                Circle::new(self.rows.vector(POSITION, row), self.rows.number(RADIUS, row));
            self.rows.number(LIFETIME, row) == 0.0 || !overlaps(circle, bounds)
        });
        self.rows.may_have_expired = false;
        self.remove_found(removed);
        Ok(())
    }

    /// Removes the bullets that touch a shape, including harmless ones, but not resistant ones. `removed` is cleared,
    /// and then gets them.
    #[doc(alias = "bomb")]
    pub fn cancel(&mut self, shape: impl AsShape, removed: &mut Vec<(BulletId, Bullet<T>)>) {
        self.cancel_where(ShapeRef::of(&shape), None, removed);
    }

    /// The same as [`cancel`](Self::cancel), for the bullets in any of these groups.
    pub fn cancel_groups(
        &mut self,
        shape: impl AsShape,
        groups: impl Into<Mask>,
        removed: &mut Vec<(BulletId, Bullet<T>)>,
    ) {
        self.cancel_where(ShapeRef::of(&shape), Some(groups.into()), removed);
    }

    fn cancel_where(
        &mut self,
        shape: ShapeRef<'_>,
        groups: Option<Mask>,
        removed: &mut Vec<(BulletId, Bullet<T>)>,
    ) {
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        let all = self.view(RADIUS, false);
        visit(&shape, 0.0, (&all, 0..all.len()), &mut |batch| {
            for (row, _) in batch.hits() {
                let details = self.rows.details[row];
                if !details.resistant
                    && groups.is_none_or(|groups| details.groups & groups != Mask::NONE)
                {
                    push(&mut found, row);
                }
            }
        });
        self.found = found;
        self.remove_found(removed);
    }

    fn remove_found(&mut self, removed: &mut Vec<(BulletId, Bullet<T>)>) {
        removed.clear();
        // One column at a time, many cache misses are in flight.
        for column in set_bits(self.rows.present.into()).map(|column| &self.rows.numbers[column]) {
            prefetch(self.found.iter().map(|&row| column[row].to_bits().into()));
        }
        let PoolColumns { ids, details, harmless_frames, .. } = &self.rows;
        prefetch(
            self.found
                .iter()
                .map(|&row| ids[row].0 ^ u64::from(details[row].bounces ^ harmless_frames[row])),
        );
        prefetch(self.found.iter().map(|&row| self.users[row].is_some().into()));
        for index in 0..self.found.len() {
            let row = self.found[index];
            removed.extend(self.remove_row(row).map(|bullet| (self.rows.ids[row], bullet)));
        }
    }

    /// The number of rows, and the box around the last advance of each that holds a bullet. Rounding to
    /// nearest is monotonic, so a box reaches every `f32` coordinate that the bullet does.
    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(crate) fn swept_boxes(&self) -> (usize, impl Fn(usize) -> Option<Aabb>) {
        let count = self.rows.ids.len();
        let [x, y, from_x, from_y, radii] =
            [POSITION, POSITION + 1, PREVIOUS, PREVIOUS + 1, RADIUS]
                .map(|column| &self.rows.numbers[column][..count]);
        let bounds = move |row: usize| {
            let (to, from) = (Vec2::new(x[row], y[row]), Vec2::new(from_x[row], from_y[row]));
            let (min, max) = (
                Vec2::new(fast_min(to.x, from.x), fast_min(to.y, from.y)),
                Vec2::new(fast_max(to.x, from.x), fast_max(to.y, from.y)),
            );
            (radii[row] >= 0.0).then(|| Aabb { min, max }.grown_inexact(radii[row]))
        };
        (count, bounds)
    }

    /// Changes the bullets that walls block, among the rows that `find_near` reports.
    pub(crate) fn adjust_blocked(
        &mut self,
        find_near: impl FnOnce(&Self, &mut dyn FnMut(usize)),
        mut change: impl FnMut(BulletId, &mut Bullet, &PoolBody<'_>),
    ) {
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        find_near(self, &mut |row| {
            if !self.rows.details[row].passes_walls {
                push(&mut found, row);
            }
        });
        for &row in &found {
            let mut bullet = self.rows.get(row);
            change(self.rows.ids[row], &mut bullet, &self.view(RADIUS, true).body(row));
            self.rows.set(row, &bullet);
        }
        self.found = found;
    }
}

impl PoolColumns {
    /// Lists the bullets that have expired, and those that may be outside a box.
    #[inline(always)]
    fn find_leaving<S: Simd>(&self, simd: S, Aabb { min, max }: Aabb, found: &mut Vec<usize>) {
        let lifetimes: &[f32] = if self.may_have_expired { &self.numbers[LIFETIME] } else { &[] };
        let ([x, y], lanes) =
            ([&self.numbers[POSITION], &self.numbers[POSITION + 1]], S::f32s::LEN);
        for first in (0..x.len()).step_by(64) {
            let mut leaving = 0;
            for at in (first..x.len().min(first + 64)).step_by(lanes) {
                let load = |column: &[f32]| S::f32s::from_slice(simd, &column[at..at + lanes]);
                let (x, y, radius) = (load(x), load(y), load(&self.numbers[RADIUS]));
                let [x, y] = [
                    (-(x - min.x)).max(x - max.x).max(0.0),
                    (-(y - min.y)).max(y - max.y).max(0.0),
                ];
                let mut leaves = (x + y).simd_gt(0.0)
                    & (x * x + y * y + MIN_SQUARE).simd_ge(radius * radius * (1.0 - GAP_ERROR));
                if !lifetimes.is_empty() {
                    leaves |= load(lifetimes).simd_le(0.0);
                }
                leaving |= leaves.to_bitmask() << (at - first);
            }
            set_bits(leaving).for_each(|lane| push(found, first + lane));
        }
    }
}
