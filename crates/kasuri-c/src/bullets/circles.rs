//! Reading circular bullets from their fields.

use kasuri::Circle;
use kasuri::bullets::{Bullets, Columns, Swept, from_fn};

use crate::field::Strided;

pub(super) type Floats<'a> = Strided<'a, f32>;
type XyPairs<'a> = Strided<'a, [f32; 2]>;

/// The fields of circular bullets. Each field has `count` values.
#[derive(Clone, Copy)]
pub(crate) struct CircleBullets<'a, P = [Floats<'a>; 2]> {
    pub(super) count: usize,
    pub(super) position: P,
    pub(super) radius: Floats<'a>,
    pub(super) from: Option<P>,
    pub(super) alive: Option<Strided<'a, u8>>,
}

pub(crate) trait Points: Copy + Sync {
    /// # Safety
    /// The index is below the count.
    unsafe fn point(self, index: usize) -> [f32; 2];
}

impl Points for [Floats<'_>; 2] {
    #[inline(always)]
    unsafe fn point(self, index: usize) -> [f32; 2] {
        // SAFETY: the caller guarantees the same conditions.
        unsafe { [self[0].get_unchecked(index), self[1].get_unchecked(index)] }
    }
}

impl Points for XyPairs<'_> {
    #[inline(always)]
    unsafe fn point(self, index: usize) -> [f32; 2] {
        // SAFETY: the caller guarantees the same conditions.
        unsafe { self.get_unchecked(index) }
    }
}

impl<'a> CircleBullets<'a> {
    pub(super) fn columns(&self) -> Option<Columns<'a>> {
        let ([x, y], None) = (self.position.map(Strided::as_slice), self.alive) else {
            return None;
        };
        let columns = match self.radius.shared() {
            Some(radius) => Columns::with_radius(x?, y?, radius),
            None => Columns::new(x?, y?, self.radius.as_slice()?),
        };
        let Some([x, y]) = self.from else { return columns.ok() };
        columns.ok()?.swept_from(x.as_slice()?, y.as_slice()?).ok()
    }

    /// Returns a view that loads x and y together, if they are adjacent in memory. That is about
    /// 1.5 times as fast.
    pub(super) fn paired(&self) -> Option<CircleBullets<'a, XyPairs<'a>>> {
        let (&Self { count, position, radius, from, alive }, pair) =
            (self, |[x, y]: [Floats<'a>; 2]| x.paired_with(y));
        let from = if let Some(from) = from { Some(pair(from)?) } else { None };
        Some(CircleBullets { count, position: pair(position)?, radius, from, alive })
    }
}

impl<P: Points> CircleBullets<'_, P> {
    /// # Safety
    /// The index is below the count.
    #[inline(always)]
    unsafe fn circle(&self, index: usize) -> Circle {
        self.radius.prefetch(index);
        // SAFETY: every field has that many values.
        unsafe {
            let is_alive = self.alive.is_none_or(|alive| alive.get_unchecked(index) != 0);
            let radius = std::hint::select_unpredictable(
                is_alive,
                self.radius.get_unchecked(index),
                f32::NAN,
            );
            Circle::new(self.position.point(index), radius)
        }
    }

    pub(super) fn still(self) -> impl Bullets<Key = usize> + Sync {
        from_fn(
            self.count,
            #[inline(always)]
            move |index| {
                // SAFETY: `from_fn` passes only indices below the count.
                unsafe { self.circle(index) }
            },
        )
    }

    pub(super) fn swept(self) -> impl Bullets<Key = usize> + Sync {
        let from = self.from.unwrap_or(self.position);
        from_fn(
            self.count,
            #[inline(always)]
            move |index| {
                // SAFETY: `from_fn` passes only indices below the count.
                let (from, circle) = unsafe { (from.point(index), self.circle(index)) };
                Swept::circle(from, circle.center, circle.radius)
            },
        )
    }
}

/// Circular bullets with no `alive` field, and with all values in one array of structs (AoS). Their
/// loop has no branch and a single stride, so it fits in registers.
#[derive(Clone, Copy)]
pub(super) struct InterleavedBullets<'a>(CircleBullets<'a, XyPairs<'a>>);

impl<'a> InterleavedBullets<'a> {
    pub(super) fn of(circles: CircleBullets<'a, XyPairs<'a>>) -> Option<Self> {
        let CircleBullets { position, radius, from, alive, .. } = circles;
        let has_one_stride =
            radius.has_stride_of(position) && from.is_none_or(|from| from.has_stride_of(position));
        (alive.is_none() && has_one_stride).then_some(Self(circles))
    }

    /// # Safety
    /// The index is below the count.
    #[inline(always)]
    unsafe fn circle(&self, index: usize) -> Circle {
        let CircleBullets { position, radius, .. } = self.0;
        position.prefetch(index);
        // SAFETY: every field has that many values, and one stride.
        unsafe {
            Circle::new(
                position.get_unchecked(index),
                radius.get_unchecked_with_stride_of(position, index),
            )
        }
    }

    pub(super) fn still(self) -> impl Bullets<Key = usize> + Sync {
        from_fn(
            self.0.count,
            #[inline(always)]
            move |index| {
                // SAFETY: `from_fn` passes only indices below the count.
                unsafe { self.circle(index) }
            },
        )
    }

    pub(super) fn swept(self) -> impl Bullets<Key = usize> + Sync {
        let from = self.0.from.unwrap_or(self.0.position);
        from_fn(
            self.0.count,
            #[inline(always)]
            move |index| {
                // SAFETY: `from_fn` passes only indices below the count, and there is one stride.
                let (from, circle) = unsafe {
                    (from.get_unchecked_with_stride_of(self.0.position, index), self.circle(index))
                };
                Swept::circle(from, circle.center, circle.radius)
            },
        )
    }
}
