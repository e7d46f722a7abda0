//! Translations that are never rounded, and points moved by them.

use super::exact::{Number, Polynomial};
use super::predicates::{Edge, Spot};
use super::{DVec2, Vec2};

/// How far one body moves as seen from another. No `f32` could hold that, so it keeps the parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    own: Edge,
    other: Edge,
}

impl Motion {
    /// Each body goes from its path's start to its end.
    #[inline]
    pub(crate) const fn along(own: Edge, other: Edge) -> Self {
        Self { own, other }
    }

    #[inline]
    pub(crate) const fn by(own: Vec2, other: Vec2) -> Self {
        Self::along(Edge::new(Vec2::ZERO, own), Edge::new(Vec2::ZERO, other))
    }

    #[inline]
    pub(crate) fn reversed(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    /// How far the body itself moves.
    #[inline]
    pub(crate) fn own(&self) -> DVec2 {
        DVec2::between(self.own.start, self.own.end)
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        [self.own, self.other].iter().all(|path| path.start.is_finite() & path.end.is_finite())
    }

    /// The motion, with the accuracy of [`Polynomial::value`].
    #[inline]
    pub(crate) fn vector(&self) -> DVec2 {
        DVec2 { x: Component(self, 0).value(), y: Component(self, 1).value() }
    }

    /// The motion to 1e-13 of its length; or `None` if it is zero, not finite or too near to that.
    #[inline(always)]
    pub(crate) fn rough_vector(&self) -> Option<DVec2> {
        let vector = self.own() - self.other.along();
        (vector.taxicab() > 1e-2 * self.own().taxicab() && vector.taxicab() < f64::INFINITY)
            .then_some(vector)
    }

    #[inline(always)]
    fn exactly<N: Number>(&self) -> [N; 2] {
        let ([x, y], [other_x, other_y]) = (self.own.vector::<N>(), self.other.vector::<N>());
        [x - other_x, y - other_y]
    }

    /// A point where the motion has left it, or has not taken it.
    #[inline]
    fn spot(&self, at: Vec2, moved: bool) -> Shifted<'_> {
        Shifted { at, moved, motion: self }
    }

    #[inline]
    pub(crate) fn edge(&self, edge: Edge, moved: bool) -> Edge<Shifted<'_>> {
        Edge::new(self.spot(edge.start, moved), self.spot(edge.end, moved))
    }

    /// The way that a point goes.
    #[inline]
    pub(crate) fn path(&self, from: Vec2) -> Edge<Shifted<'_>> {
        Edge::new(self.spot(from, false), self.spot(from, true))
    }
}

#[derive(Clone, Copy)]
struct Component<'a>(&'a Motion, usize);

impl Polynomial for Component<'_> {
    #[inline(always)]
    fn evaluate<N: Number>(self) -> N {
        self.0.exactly()[self.1]
    }
}

/// A point before or after a motion. Points that are compared share the motion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shifted<'a> {
    at: Vec2,
    moved: bool,
    motion: &'a Motion,
}

impl Spot for Shifted<'_> {
    #[inline(always)]
    fn minus<N: Number>(self, other: Self) -> [N; 2] {
        let [x, y] = self.at.minus::<N>(other.at);
        if self.moved == other.moved {
            return [x, y];
        }
        let [by_x, by_y] = self.motion.exactly::<N>();
        if self.moved { [x + by_x, y + by_y] } else { [x - by_x, y - by_y] }
    }
}
