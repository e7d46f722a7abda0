//! The memory layouts in which a game can pass its bullets.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};

use super::Body;
use super::body::{AsSweptCircle, SweptCircle};
use crate::math::Vec2;
use crate::util::simd;

/// Bodies are transposed into columns this number at a time, so that the columns stay in the L1 cache.
pub(super) const RUN: usize = 256;

/// A list of bullets or targets. This trait cannot be implemented outside Kasuri.
///
/// A list is one of: [`Columns`](super::Columns), [`structs`], [`from_fn`], [`shaped`], a view of a
/// [`Pool`](super::Pool), or a borrowed slice, array or `Vec` of [bodies](Body).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of bullets",
    note = "for your own structs, pass `structs(&list, |item| shape)`",
    note = "for a pool, pass `pool.swept()`; for one shape, pass `&[shape]`"
)]
pub trait Bullets: Source + Keyed<<Self as Bullets>::Key> {
    /// How results identify a bullet: by its index, or by its id if it is in a pool.
    type Key: Copy + Ord;
}

pub(crate) trait Keyed<K> {
    /// The key of a bullet. Keys increase with the indices.
    fn key(&self, index: usize) -> K;
}

/// The swept circles of consecutive bullets, in columns of equal length.
#[derive(Clone, Copy)]
pub(crate) struct ColumnRun<'a> {
    /// The index of the first bullet.
    pub(super) first: usize,
    pub(super) at: [&'a [f32]; 2],
    pub(super) radius: &'a [f32],
    pub(super) from: Option<[&'a [f32]; 2]>,
}

/// A callback that receives each run in order.
pub(crate) type Take<'a> = &'a mut dyn FnMut(ColumnRun<'_>);

pub(crate) trait Source {
    type Body: AsSweptCircle;
    /// Whether the swept circles are the bullets themselves.
    const IS_ROUND: bool = Self::Body::IS_ROUND;
    /// Whether the swept circles are read in place.
    const IS_IN_COLUMNS: bool = false;

    fn len(&self) -> usize;

    /// The length by which scratch memory is sized. A pool's length includes its gaps, so it varies
    /// more.
    #[inline]
    fn capacity(&self) -> usize {
        self.len()
    }

    fn body(&self, index: usize) -> Self::Body;

    /// Passes the swept circles at a range of indices to `take`, in order.
    #[inline]
    fn feed(&self, span: Range<usize>, take: Take<'_>) {
        let mut buffers = Buffers::new();
        for first in span.clone().step_by(RUN) {
            let count = RUN.min(span.end - first);
            buffers.fill_apart(count, |row| self.body(first + row));
            take(buffers.run(first, count, Self::Body::IS_SWEPT));
        }
    }
}

/// The columns of one run: x, y, radius, and the previous x and y.
#[repr(align(64))]
struct Buffers([[f32; RUN]; 5]);

impl Buffers {
    #[inline(always)]
    fn new() -> Self {
        Self([[0.0; RUN]; 5])
    }

    #[inline(always)]
    fn fill<B: AsSweptCircle>(&mut self, count: usize, body: impl Fn(usize) -> B) {
        let [x, y, radius, from_x, from_y] = &mut self.0;
        for row in 0..count.min(RUN) {
            let SweptCircle { from, circle } = body(row).swept_circle();
            (x[row], y[row], radius[row]) = (circle.center.x, circle.center.y, circle.radius);
            if B::IS_SWEPT {
                (from_x[row], from_y[row]) = (from.x, from.y);
            }
        }
    }

    /// Fills the columns with bodies whose addresses the compiler cannot work out. Only in a separate
    /// function does it know that the writes cannot change what `body` has captured, and so keep that
    /// in registers.
    #[inline(never)]
    fn fill_apart<B: AsSweptCircle>(&mut self, count: usize, body: impl Fn(usize) -> B) {
        if !B::IS_ROUND || count < RUN {
            return self.fill(count, body);
        }
        dispatch!(Level::baseline(), simd => for first in (0..RUN).step_by(4) {
            let four = [body(first).swept_circle(), body(first + 1).swept_circle(), body(first + 2).swept_circle(), body(first + 3).swept_circle()];
            self.write_points(simd, 0, first, four.map(|swept_circle| swept_circle.circle.center));
            let radii: f32x4<_> = four.map(|swept_circle| swept_circle.circle.radius).simd_into(simd);
            radii.store_slice(&mut self.0[2][first..first + 4]);
            if B::IS_SWEPT {
                self.write_points(simd, 3, first, four.map(|swept_circle| swept_circle.from));
            }
        });
    }

    /// An x and its y are usually adjacent, and are then read with one load.
    #[inline(always)]
    fn write_points<S: Simd>(
        &mut self,
        simd: S,
        column: usize,
        first: usize,
        [a, b, c, d]: [Vec2; 4],
    ) {
        let early: f32x4<S> = [a.x, a.y, b.x, b.y].simd_into(simd);
        let (x, y) = early.deinterleave(f32x4::simd_from(simd, [c.x, c.y, d.x, d.y]));
        x.store_slice(&mut self.0[column][first..first + 4]);
        y.store_slice(&mut self.0[column + 1][first..first + 4]);
    }

    #[inline(always)]
    fn run(&self, first: usize, count: usize, is_swept: bool) -> ColumnRun<'_> {
        let [x, y, radius, from_x, from_y] = self.0.each_ref().map(|column| &column[..count]);
        ColumnRun { first, at: [x, y], radius, from: is_swept.then_some([from_x, from_y]) }
    }
}

/// Bullets that are an array of the game's own structs. `body` gives the [`Body`] of one struct. It may
/// be called several times for a bullet, and must return the same value each time.
///
/// ```
/// use kasuri::Circle;
/// use kasuri::bullets::{Scanned, scan, structs};
///
/// struct Shot { position: [f32; 2], alive: bool }
///
/// let shots = [Shot { position: [1.0, 0.0], alive: false }, Shot { position: [0.0, 1.0], alive: true }];
/// let bullets = structs(&shots, |shot| shot.alive.then(|| Circle::new(shot.position, 3.0)));
/// let mut scanned = Scanned::default();
/// scan(Circle::new([0.0, 0.0], 2.0), 0.0, bullets, &mut scanned);
/// assert_eq!(scanned.hits[0].bullet, 1);
/// ```
#[inline]
pub fn structs<'a, T, B: Body>(
    items: &'a [T],
    body: impl Fn(&'a T) -> B,
) -> impl Bullets<Key = usize> {
    Structs { items, body }
}

struct Structs<'a, T, F> {
    items: &'a [T],
    body: F,
}

impl<'a, T, B: Body, F: Fn(&'a T) -> B> Source for Structs<'a, T, F> {
    type Body = B;

    #[inline]
    fn len(&self) -> usize {
        self.items.len()
    }

    #[inline(always)]
    fn body(&self, index: usize) -> B {
        (self.body)(&self.items[index])
    }

    #[inline]
    fn feed(&self, span: Range<usize>, take: Take<'_>) {
        let mut buffers = Buffers::new();
        // Wider SIMD lets the compiler transpose several bodies at once.
        dispatch!(simd::level(), _ => for (number, items) in self.items[span.clone()].chunks(RUN).enumerate() {
            buffers.fill(items.len(), |row| (self.body)(&items[row]));
            take(buffers.run(span.start + number * RUN, items.len(), B::IS_SWEPT));
        });
    }
}

/// Bullets in any other layout. `body` gives the [`Body`] at each index below `len`, with the same
/// rules as for [`structs`].
///
/// `body` is never called with an index of `len` or more. Unsafe code may rely on this guarantee to
/// skip bounds checks.
#[inline]
pub fn from_fn<B: Body>(len: usize, body: impl Fn(usize) -> B) -> impl Bullets<Key = usize> {
    FromFn { len, body }
}

struct FromFn<F> {
    len: usize,
    body: F,
}

impl<B: Body, F: Fn(usize) -> B> Source for FromFn<F> {
    type Body = B;

    #[inline]
    fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn body(&self, index: usize) -> B {
        (self.body)(index)
    }
}

/// Bullets that are not round, culled by bounding circles that the game already has.
///
/// A scan calls `body` only for the bullets whose circle is near the target, so it can afford
/// trigonometry. Each body must lie within its circle, and must be swept if its circle is.
///
/// ```
/// use kasuri::bullets::{Columns, Scanned, scan, shaped};
/// use kasuri::{Ellipse, Point};
///
/// let (x, y, angle) = ([6.0, 6.0], [0.0, 0.0], [0.0, 1.5]);
/// let circles = Columns::with_radius(&x, &y, 8.0)?;
/// let rice = shaped(circles, |index| Ellipse::new([x[index], y[index]], [8.0, 3.0], angle[index]));
/// let mut scanned = Scanned::default();
/// scan(Point::new([0.0, 0.0]), 4.0, rice, &mut scanned);
/// assert_eq!((scanned.hits[0].bullet, scanned.grazes), (0, vec![1]));
/// # Ok::<(), kasuri::Error>(())
/// ```
#[inline]
pub fn shaped<C: Bullets, B: Body>(
    circles: C,
    body: impl Fn(C::Key) -> B,
) -> impl Bullets<Key = C::Key> {
    Shaped { circles, body }
}

struct Shaped<C, F> {
    circles: C,
    body: F,
}

impl<C: Bullets, B: Body, F: Fn(C::Key) -> B> Source for Shaped<C, F> {
    type Body = Option<B>;
    const IS_ROUND: bool = false;
    const IS_IN_COLUMNS: bool = C::IS_IN_COLUMNS;

    #[inline]
    fn len(&self) -> usize {
        self.circles.len()
    }

    #[inline]
    fn capacity(&self) -> usize {
        self.circles.capacity()
    }

    #[inline(always)]
    fn body(&self, index: usize) -> Option<B> {
        let is_there = self.circles.body(index).swept_circle().circle.radius >= 0.0;
        is_there.then(|| (self.body)(self.circles.key(index)))
    }

    #[inline]
    fn feed(&self, span: Range<usize>, take: Take<'_>) {
        self.circles.feed(span, take);
    }
}

impl<C: Bullets, B: Body, F: Fn(C::Key) -> B> Bullets for Shaped<C, F> {
    type Key = C::Key;
}

impl<C: Bullets, F> Keyed<C::Key> for Shaped<C, F> {
    #[inline]
    fn key(&self, index: usize) -> C::Key {
        self.circles.key(index)
    }
}

impl<C: Source> Source for &C {
    type Body = C::Body;
    const IS_ROUND: bool = C::IS_ROUND;
    const IS_IN_COLUMNS: bool = C::IS_IN_COLUMNS;

    #[inline]
    fn len(&self) -> usize {
        C::len(self)
    }

    #[inline]
    fn capacity(&self) -> usize {
        C::capacity(self)
    }

    #[inline(always)]
    fn body(&self, index: usize) -> C::Body {
        C::body(self, index)
    }

    #[inline]
    fn feed(&self, span: Range<usize>, take: Take<'_>) {
        C::feed(self, span, take);
    }
}

#[diagnostic::do_not_recommend]
impl<C: Bullets> Bullets for &C {
    type Key = C::Key;
}

impl<C: Bullets> Keyed<C::Key> for &C {
    #[inline]
    fn key(&self, index: usize) -> C::Key {
        C::key(self, index)
    }
}

/// Implements [`Bullets`] for a [`Source`] whose keys are its indices.
macro_rules! keyed_by_index {
    ($([$($generics:tt)*] $source:ty),* $(,)?) => {$(
        impl<$($generics)*> Bullets for $source {
            type Key = usize;
        }

        impl<$($generics)*> Keyed<usize> for $source {
            #[inline(always)]
            fn key(&self, index: usize) -> usize {
                index
            }
        }
    )*};
}
pub(super) use keyed_by_index;

keyed_by_index! {
    ['a, T, B: Body, F: Fn(&'a T) -> B] Structs<'a, T, F>,
    [B: Body, F: Fn(usize) -> B] FromFn<F>,
}

macro_rules! list_of_bodies {
    ($([$($generics:tt)*] $list:ty),*) => {$(
        impl<B: Body + Clone, $($generics)*> Source for $list {
            type Body = B;

            #[inline]
            fn len(&self) -> usize {
                self[..].len()
            }

            #[inline(always)]
            fn body(&self, index: usize) -> B {
                self[index].clone()
            }
        }

        keyed_by_index!([B: Body + Clone, $($generics)*] $list);
    )*};
}

list_of_bodies!([] &[B], [] &Vec<B>, [const LEN: usize] &[B; LEN]);
