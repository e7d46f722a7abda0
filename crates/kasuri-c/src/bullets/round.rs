//! Reading round bullets from their fields.

use kasuri::Circle;
use kasuri::bullets::{Bullets, Columns, Swept, from_fn};

use crate::field::Strided;

pub(super) type Floats<'a> = Strided<'a, f32>;
type Pairs<'a> = Strided<'a, [f32; 2]>;

/// Each field has `count` values.
#[derive(Clone, Copy)]
pub(crate) struct Round<'a, P = [Floats<'a>; 2]> {
    pub(super) count: usize,
    pub(super) at: P,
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
        // SAFETY: the contract is the same.
        unsafe { [self[0].at(index), self[1].at(index)] }
    }
}

impl Points for Pairs<'_> {
    #[inline(always)]
    unsafe fn point(self, index: usize) -> [f32; 2] {
        // SAFETY: the contract is the same.
        unsafe { self.at(index) }
    }
}

impl<'a> Round<'a> {
    pub(super) fn columns(&self) -> Option<Columns<'a>> {
        let ([x, y], None) = (self.at.map(Strided::as_slice), self.alive) else { return None };
        let columns = match self.radius.shared() {
            Some(radius) => Columns::with_radius(x?, y?, radius),
            None => Columns::new(x?, y?, self.radius.as_slice()?),
        };
        let Some([x, y]) = self.from else { return columns.ok() };
        columns.ok()?.swept_from(x.as_slice()?, y.as_slice()?).ok()
    }

    /// The same bullets, if each x has its y beside it. Reading both at once is half again as quick.
    pub(super) fn paired(&self) -> Option<Round<'a, Pairs<'a>>> {
        let (&Self { count, at, radius, from, alive }, pair) =
            (self, |[x, y]: [Floats<'a>; 2]| x.paired_with(y));
        let from = if let Some(from) = from { Some(pair(from)?) } else { None };
        Some(Round { count, at: pair(at)?, radius, from, alive })
    }
}

impl<P: Points> Round<'_, P> {
    /// # Safety
    /// The index is below the count.
    #[inline(always)]
    unsafe fn circle(&self, index: usize) -> Circle {
        self.radius.fetch_ahead(index);
        // SAFETY: every field has that many values.
        unsafe {
            let is_alive = self.alive.is_none_or(|alive| alive.at(index) != 0);
            let radius = std::hint::select_unpredictable(is_alive, self.radius.at(index), f32::NAN);
            Circle::new(self.at.point(index), radius)
        }
    }

    pub(super) fn still(self) -> impl Bullets<Key = usize> + Sync {
        from_fn(
            self.count,
            #[inline(always)]
            move |index| {
                // SAFETY: it is asked only for indices below the count.
                unsafe { self.circle(index) }
            },
        )
    }

    pub(super) fn swept(self) -> impl Bullets<Key = usize> + Sync {
        let from = self.from.unwrap_or(self.at);
        from_fn(
            self.count,
            #[inline(always)]
            move |index| {
                // SAFETY: it is asked only for indices below the count.
                let (from, circle) = unsafe { (from.point(index), self.circle(index)) };
                Swept::circle(from, circle.center, circle.radius)
            },
        )
    }
}

/// Bullets that are all alive, with every number in one array of structs. Their loop has no branch, and
/// needs few enough registers.
#[derive(Clone, Copy)]
pub(super) struct Packed<'a>(Round<'a, Pairs<'a>>);

impl<'a> Packed<'a> {
    pub(super) fn of(round: Round<'a, Pairs<'a>>) -> Option<Self> {
        let Round { at, radius, from, alive, .. } = round;
        let has_one_stride =
            radius.has_stride_of(at) && from.is_none_or(|from| from.has_stride_of(at));
        (alive.is_none() && has_one_stride).then_some(Self(round))
    }

    /// # Safety
    /// The index is below the count.
    #[inline(always)]
    unsafe fn circle(&self, index: usize) -> Circle {
        let Round { at, radius, .. } = self.0;
        at.fetch_ahead(index);
        // SAFETY: every field has that many values, and one stride.
        unsafe { Circle::new(at.at(index), radius.at_stride_of(at, index)) }
    }

    pub(super) fn still(self) -> impl Bullets<Key = usize> + Sync {
        from_fn(
            self.0.count,
            #[inline(always)]
            move |index| {
                // SAFETY: it is asked only for indices below the count.
                unsafe { self.circle(index) }
            },
        )
    }

    pub(super) fn swept(self) -> impl Bullets<Key = usize> + Sync {
        let from = self.0.from.unwrap_or(self.0.at);
        from_fn(
            self.0.count,
            #[inline(always)]
            move |index| {
                // SAFETY: it is asked only for indices below the count, and there is one stride.
                let (from, circle) =
                    unsafe { (from.at_stride_of(self.0.at, index), self.circle(index)) };
                Swept::circle(from, circle.center, circle.radius)
            },
        )
    }
}
