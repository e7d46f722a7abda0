//! The forms in which a game hands its bullets over.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};

use super::Body;
use super::body::{Track, Trackable};
use crate::math::{Vec2, simd};

/// Bodies are copied into columns this many at a time, which stay in the first cache.
pub(super) const RUN: usize = 256;

/// A list of bullets or targets. It cannot be implemented elsewhere.
///
/// It is one of [`Columns`](super::Columns), [`structs`], [`from_fn`], [`shaped`], a view of a
/// [`Pool`](super::Pool), or a borrowed slice, array or `Vec` of [bodies](Body).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of bullets",
    note = "for your own structs, pass `structs(&list, |item| shape)`",
    note = "for a pool, pass `pool.swept()`; for one shape, pass `&[shape]`"
)]
pub trait Bullets: Source + Keyed<<Self as Bullets>::Key> {
    /// What results call a bullet: its index, or in a pool its id.
    type Key: Copy + Ord;
}

pub(crate) trait Keyed<K> {
    /// Keys rise with the indices.
    fn key(&self, index: usize) -> K;
}

/// The tracks of consecutive bullets, in columns of one length.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    /// The index of the first.
    pub(super) first: usize,
    pub(super) at: [&'a [f32]; 2],
    pub(super) radius: &'a [f32],
    pub(super) from: Option<[&'a [f32]; 2]>,
}

/// Is given each run in turn.
pub(crate) type Take<'a> = &'a mut dyn FnMut(Run<'_>);

pub(crate) trait Source {
    type Body: Trackable;
    /// Whether the tracks are the bullets themselves.
    const IS_ROUND: bool = Self::Body::IS_ROUND;
    /// Whether the tracks are read in place.
    const IS_IN_COLUMNS: bool = false;

    fn len(&self) -> usize;

    /// What scratch space is sized by. A pool's length counts its gaps, which come and go.
    #[inline]
    fn room(&self) -> usize {
        self.len()
    }

    fn body(&self, index: usize) -> Self::Body;

    /// Hands over the tracks at some indices, in order.
    #[inline]
    fn feed(&self, span: Range<usize>, take: Take<'_>) {
        let mut buffers = Buffers::new();
        for first in span.clone().step_by(RUN) {
            let count = RUN.min(span.end - first);
            buffers.fill_apart(count, |place| self.body(first + place));
            take(buffers.run(first, count, Self::Body::IS_SWEPT));
        }
    }
}

/// The x, y and radius of a run of bodies, and the x and y from which they came.
#[repr(align(64))]
struct Buffers([[f32; RUN]; 5]);

impl Buffers {
    #[inline(always)]
    fn new() -> Self {
        Self([[0.0; RUN]; 5])
    }

    #[inline(always)]
    fn fill<B: Trackable>(&mut self, count: usize, body: impl Fn(usize) -> B) {
        let [x, y, radius, from_x, from_y] = &mut self.0;
        for place in 0..count.min(RUN) {
            let Track { from, circle } = body(place).track();
            (x[place], y[place], radius[place]) = (circle.center.x, circle.center.y, circle.radius);
            if B::IS_SWEPT {
                (from_x[place], from_y[place]) = (from.x, from.y);
            }
        }
    }

    /// For bodies whose places the compiler cannot work out. Only in a function of its own does it know
    /// that the writes leave what `body` has captured as it is, and keep that in registers.
    #[inline(never)]
    fn fill_apart<B: Trackable>(&mut self, count: usize, body: impl Fn(usize) -> B) {
        if !B::IS_ROUND || count < RUN {
            return self.fill(count, body);
        }
        dispatch!(Level::baseline(), simd => for first in (0..RUN).step_by(4) {
            let four = [body(first).track(), body(first + 1).track(), body(first + 2).track(), body(first + 3).track()];
            self.write_points(simd, 0, first, four.map(|track| track.circle.center));
            let radii: f32x4<_> = four.map(|track| track.circle.radius).simd_into(simd);
            radii.store_slice(&mut self.0[2][first..first + 4]);
            if B::IS_SWEPT {
                self.write_points(simd, 3, first, four.map(|track| track.from));
            }
        });
    }

    /// An x and its y usually lie side by side, and are then read as one.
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
    fn run(&self, first: usize, count: usize, is_swept: bool) -> Run<'_> {
        let [x, y, radius, from_x, from_y] = self.0.each_ref().map(|column| &column[..count]);
        Run { first, at: [x, y], radius, from: is_swept.then_some([from_x, from_y]) }
    }
}

/// Bullets that are the game's own structs. `body` gives the [`Body`] of one. It may be called
/// several times for a bullet, and must give the same each time.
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
        // The wider instructions let the compiler transpose several bodies at once.
        dispatch!(simd::level(), _ => for (number, items) in self.items[span.clone()].chunks(RUN).enumerate() {
            buffers.fill(items.len(), |place| (self.body)(&items[place]));
            take(buffers.run(span.start + number * RUN, items.len(), B::IS_SWEPT));
        });
    }
}

/// Bullets in any other layout. `body` gives the [`Body`] at each index below `len`, as it does
/// for [`structs`].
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

/// Bullets that are not round, behind circles that the game already has.
///
/// A scan asks `body` only for the bullets whose circle is near the target, so it can afford
/// trigonometry. Each body must lie within its circle, and be swept if its circle is.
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
    fn room(&self) -> usize {
        self.circles.room()
    }

    #[inline(always)]
    fn body(&self, index: usize) -> Option<B> {
        let is_there = self.circles.body(index).track().circle.radius >= 0.0;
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
    fn room(&self) -> usize {
        C::room(self)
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
