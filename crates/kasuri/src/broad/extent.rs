use fearless_simd::prelude::*;

use super::unrolled;
use crate::error::MAX_COORDINATE;
use crate::math::{Vec2, simd};
use crate::shape::{Aabb, Circle};

/// A bounding box as a centre and a half size, so that moving a circle only writes its centre.
///
/// Two kinds of shape are known exactly from their extents, and signs tell which. A circle's half height
/// would repeat its radius, so a negative *note* stands there: a ticket and a stamp, for its owner's use.
/// A negative half width says that the shape is just the box between the [`corners`](Self::corners).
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
const SIGN: u32 = 1 << 31;
/// A note with a ticket below this is no NaN, whose bits might not be kept.
const TICKETS: u32 = 1 << 22;

impl Extent {
    #[inline]
    pub(crate) fn of_circle(circle: Circle) -> Self {
        Self([circle.center.x, circle.center.y, circle.radius, f32::from_bits(SIGN)])
    }

    /// For a half size that is not negative, and covers all rounding.
    #[inline(always)]
    pub(crate) fn new(center: Vec2, half: Vec2) -> Self {
        Self([center.x, center.y, half.x, half.y])
    }

    /// The extent of a shape that is just this box.
    #[inline(always)]
    pub(crate) fn of_box(aabb: Aabb) -> Self {
        let (center, half) = ((aabb.min + aabb.max) * 0.5, (aabb.size() * 0.5).abs());
        if Aabb::from_center(center, half) == aabb {
            Self([center.x, center.y, -half.x, half.y])
        } else {
            Self::around(aabb)
        }
    }

    /// An extent that holds `bounds`.
    #[inline(always)]
    pub(crate) fn around(bounds: Aabb) -> Self {
        let center = (bounds.min + bounds.max) * 0.5;
        let half = (bounds.max - center).max(center - bounds.min).abs();
        // One step up covers the rounding of the differences.
        Self::new(center, Vec2::from_bits(half.to_bits() + (1 << 32 | 1)))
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

    /// Moves a circle. If that is a change, it gets the stamp, and the result is true.
    #[inline(always)]
    pub(crate) fn move_circle(&mut self, center: Vec2, stamp: u8) -> bool {
        let changed = self.center().to_bits() != center.to_bits();
        if changed {
            self.0[..2].copy_from_slice(&center.to_array());
            self.0[3] = f32::from_bits(self.0[3].to_bits() & !0xff | u32::from(stamp));
        }
        changed
    }

    /// Replaces a circle's note. A ticket that is too large becomes 0.
    #[inline]
    pub(crate) fn set_note(&mut self, ticket: u32, stamp: u8) {
        let ticket = if ticket < TICKETS { ticket } else { 0 };
        self.0[3] = f32::from_bits(SIGN | ticket << 8 | u32::from(stamp));
    }

    /// It is 0 for all but circles.
    #[inline(always)]
    pub(crate) fn ticket(self) -> u32 {
        self.0[3].to_bits().saturating_sub(SIGN) >> 8
    }

    #[inline]
    pub(crate) fn stamp(self) -> Option<u8> {
        self.is_circle().then_some(self.0[3].to_bits() as u8)
    }

    #[inline]
    fn half(self) -> Vec2 {
        let height = std::hint::select_unpredictable(self.is_circle(), self.0[2], self.0[3]);
        Vec2::new(self.0[2], height).abs()
    }

    #[inline]
    pub(crate) fn is_circle(self) -> bool {
        self.0[3].is_sign_negative()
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
    pub(crate) fn min(self) -> S::f32s {
        self.center - self.half
    }

    #[inline(always)]
    pub(crate) fn max(self) -> S::f32s {
        self.center + self.half
    }

    /// The same as [`Extent::size`].
    #[inline(always)]
    pub(super) fn size(self) -> S::f32s {
        self.half * HALF_TO_SIZE + self.center.abs() * LEAST_RELATIVE_SIZE + LEAST_SIZE
    }
}

/// A vector of extents.
#[derive(Clone, Copy)]
pub(crate) struct Extents<S: Simd> {
    pub(crate) spans: [Spans<S>; 2],
    pub(crate) are_circles: S::mask32s,
    pub(crate) are_boxes: S::mask32s,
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

    /// The vector of extents that starts at `at`.
    #[inline(always)]
    pub(crate) fn vector<S: Simd>(&self, simd: S, at: usize) -> Extents<S> {
        let [x, y, width, height] = simd::columns(simd, &self.extents[at..]);
        let are_circles = height.bitcast::<S::i32s>().simd_lt(0);
        let (half_x, half_y) = (width.abs(), are_circles.select(width.abs(), height));
        Extents {
            spans: [Spans { center: x, half: half_x }, Spans { center: y, half: half_y }],
            are_circles,
            are_boxes: width.bitcast::<S::i32s>().simd_lt(0) & !are_circles,
        }
    }

    /// Its x and y axes.
    #[inline(always)]
    pub(crate) fn spans<S: Simd>(&self, simd: S, at: usize) -> [Spans<S>; 2] {
        self.vector(simd, at).spans
    }
}
