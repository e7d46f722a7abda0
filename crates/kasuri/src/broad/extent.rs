use fearless_simd::prelude::*;

use super::unrolled;
use crate::error::MAX_COORDINATE;
use crate::math::Vec2;
use crate::shape::{Aabb, Circle};

/// A bounding box as a centre and a half size, so that moving a circle only writes its centre.
///
/// The half size is square only for a circle, which is then known exactly from its extent.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Extent([f32; 4]);

/// An object counts as at least this share of its distance from the origin. That covers the
/// rounding of its box, and keeps cell numbers below 2^20.
const LEAST_RELATIVE_SIZE: f32 = 1.0 / (1 << 20) as f32;
/// A point at the origin counts as this large, which keeps a cell's reciprocal finite.
const LEAST_SIZE: f32 = 1e-30;
/// The whole size, with room for the roundings that scale with it.
const HALF_TO_SIZE: f32 = 2.001;

impl Extent {
    #[inline]
    pub(crate) fn of_circle(circle: Circle) -> Self {
        Self([circle.center.x, circle.center.y, circle.radius, circle.radius])
    }

    /// An extent that holds `bounds`, and is no circle.
    #[inline]
    pub(crate) fn around(bounds: Aabb) -> Self {
        let center = (bounds.min + bounds.max) * 0.5;
        let half = (bounds.max - center).max(center - bounds.min).abs();
        // One step up covers the rounding of the differences. An even and an odd number differ.
        let x = f32::from_bits((half.x.to_bits() + 2) & !1);
        let y = f32::from_bits((half.y.to_bits() + 1) | 1);
        Self([center.x, center.y, x, y])
    }

    /// The same for bounds of any size. Boxes that meet still do when they are squeezed into range.
    #[inline(always)]
    pub(crate) fn squeezed(Aabb { min, max }: Aabb) -> Self {
        let squeezed = |corner: Vec2| {
            corner.max(Vec2::splat(-MAX_COORDINATE)).min(Vec2::splat(MAX_COORDINATE))
        };
        Self::around(Aabb { min: squeezed(min), max: squeezed(max) })
    }

    #[inline]
    pub(crate) fn center(self) -> Vec2 {
        Vec2::new(self.0[0], self.0[1])
    }

    /// Returns whether that is a change.
    #[inline]
    pub(crate) fn set_center(&mut self, center: Vec2) -> bool {
        let changed = self.center().to_bits() != center.to_bits();
        self.0[..2].copy_from_slice(&center.to_array());
        changed
    }

    #[inline]
    fn half(self) -> Vec2 {
        Vec2::new(self.0[2], self.0[3])
    }

    #[inline]
    pub(crate) fn is_circle(self) -> bool {
        self.0[2].to_bits() == self.0[3].to_bits()
    }

    /// The same as [`is_circle`](Self::is_circle), for a vector of extents.
    #[inline(always)]
    pub(crate) fn are_circles<S: Simd>([x, y]: [Spans<S>; 2]) -> S::mask32s {
        x.half.to_bits().simd_eq(y.half.to_bits())
    }

    /// Meaningful only if [`is_circle`](Self::is_circle).
    #[inline]
    pub(crate) fn circle(self) -> Circle {
        Circle { center: self.center(), radius: self.0[2] }
    }

    /// The corners, rounded to nearest. Rounding keeps order, so boxes that meet still do.
    #[inline]
    pub(crate) fn corners(self) -> (Vec2, Vec2) {
        (self.center() - self.half(), self.center() + self.half())
    }

    /// The smallest grid cell that takes this object.
    #[inline]
    pub(super) fn size(self) -> Vec2 {
        self.half() * HALF_TO_SIZE
            + self.center().abs() * LEAST_RELATIVE_SIZE
            + Vec2::splat(LEAST_SIZE)
    }
}

/// One axis of a vector of extents.
#[derive(Clone, Copy)]
pub(crate) struct Spans<S: Simd> {
    pub(crate) center: S::f32s,
    pub(crate) half: S::f32s,
}

impl<S: Simd> Spans<S> {
    #[inline(always)]
    pub(super) fn min(self) -> S::f32s {
        self.center - self.half
    }

    #[inline(always)]
    pub(super) fn max(self) -> S::f32s {
        self.center + self.half
    }

    /// The same as [`Extent::size`].
    #[inline(always)]
    pub(super) fn size(self) -> S::f32s {
        self.half * HALF_TO_SIZE + self.center.abs() * LEAST_RELATIVE_SIZE + LEAST_SIZE
    }
}

/// Extents fetched by id and laid side by side, to be read a vector at a time. Fetching in a loop
/// of its own lets many cache misses overlap.
#[repr(align(64))]
pub(crate) struct Block {
    extents: [[f32; 4]; Self::LEN],
}

impl Block {
    pub(crate) const LEN: usize = 64;

    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { extents: [[0.0; 4]; Self::LEN] }
    }

    /// Takes up to [`LEN`](Self::LEN) ids. Places beyond them keep what they had.
    #[inline(always)]
    pub(crate) fn fetch(&mut self, extents: &[Extent], ids: &[u32]) {
        if let Some(ids) = ids.first_chunk::<{ Self::LEN }>()
            && ids.iter().zip(0..).fold(0, |all, (id, place)| all | (id ^ (ids[0] + place))) == 0
        {
            let run = &extents[ids[0] as usize..][..Self::LEN];
            return self.extents.iter_mut().zip(run).for_each(|(place, extent)| *place = extent.0);
        }
        unrolled(&ids[..ids.len().min(Self::LEN)], |place, id| {
            self.set(place, extents[id as usize])
        });
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, place: usize, extent: Extent) {
        self.extents[place] = extent.0;
    }

    /// The x and y axes of the vector of extents that starts at `at`.
    #[inline(always)]
    pub(crate) fn spans<S: Simd>(&self, simd: S, at: usize) -> [Spans<S>; 2] {
        let lanes = S::f32s::LEN;
        let floats = self.extents[at..at + lanes].as_flattened();
        let load = |part: usize| S::f32s::from_slice(simd, &floats[part * lanes..][..lanes]);
        let (early_x, early_y) = load(0).deinterleave(load(1));
        let (late_x, late_y) = load(2).deinterleave(load(3));
        let ((x, half_x), (y, half_y)) =
            (early_x.deinterleave(late_x), early_y.deinterleave(late_y));
        [Spans { center: x, half: half_x }, Spans { center: y, half: half_y }]
    }
}
