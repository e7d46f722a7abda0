//! Exact questions about points and edges. All numbers must be finite.

use std::cmp::Ordering;

use super::exact::{Number, Polynomial};
use super::rounding::sum_up;
use super::{DVec2, Vec2};

/// A point whose distance from another along each axis is known exactly.
pub(crate) trait Spot: Copy {
    fn minus<N: Number>(self, other: Self) -> [N; 2];
}

impl Spot for Vec2 {
    #[inline(always)]
    fn minus<N: Number>(self, other: Self) -> [N; 2] {
        [N::difference(self.x, other.x), N::difference(self.y, other.y)]
    }
}

/// A directed edge, which also stands for the vector from its start to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Edge<P = Vec2> {
    pub(crate) start: P,
    pub(crate) end: P,
}

impl Edge {
    #[inline]
    pub(crate) fn along(self) -> DVec2 {
        DVec2::between(self.start, self.end)
    }
}

impl<P: Spot> Edge<P> {
    #[inline]
    pub(crate) const fn new(start: P, end: P) -> Self {
        Self { start, end }
    }

    #[inline(always)]
    pub(super) fn vector<N: Number>(self) -> [N; 2] {
        self.end.minus(self.start)
    }

    /// The sign of the vector's x (0) or y (1).
    #[inline]
    pub(crate) fn sign_on(self, axis: usize) -> Ordering {
        Component(self, axis).sign()
    }

    #[inline]
    pub(crate) fn has_length(self) -> bool {
        self.sign_on(0).is_ne() || self.sign_on(1).is_ne()
    }

    /// `Greater` when `other` points to the side that a positive angle turns this edge to.
    #[inline]
    pub(crate) fn turn_to(self, other: Self) -> Ordering {
        Cross(self, other).sign()
    }

    /// `Greater` when `point` lies on the side that a positive angle turns this edge to.
    #[inline]
    pub(crate) fn side_of(self, point: P) -> Ordering {
        self.turn_to(Self::new(self.start, point))
    }

    /// Whether the edges cross at a single point that is an end of neither.
    pub(crate) fn crosses(self, other: Self) -> bool {
        let straddles = |edge: Self, line: Self| {
            let side = line.side_of(edge.start);
            side.is_ne() && line.side_of(edge.end) == side.reverse()
        };
        straddles(self, other) && straddles(other, self)
    }

    /// How the distance from the edge to `point` compares with `reach`.
    pub(crate) fn distance_to(self, point: P, reach: impl Length) -> Ordering {
        let (from_start, from_end) = (Self::new(self.start, point), Self::new(self.end, point));
        if Dot(self, from_start).sign().is_le() {
            PointGap(from_start, reach).sign()
        } else if Dot(self, from_end).sign().is_ge() {
            PointGap(from_end, reach).sign()
        } else {
            LineGap { line: self, from_start, reach }.sign()
        }
    }

    /// Whether two edges come within `reach` of each other.
    pub(crate) fn comes_near(self, other: Self, reach: impl Length) -> bool {
        let ends = [(self, other.start), (self, other.end), (other, self.start), (other, self.end)];
        ends.into_iter().any(|(edge, end)| edge.distance_to(end, reach).is_le())
            || self.crosses(other)
    }
}

/// A length that is known exactly.
pub(crate) trait Length: Copy {
    fn exactly<N: Number>(self) -> N;

    /// An `f32` that no shorter length is rounded above.
    fn rounded(self) -> f32;

    #[inline(always)]
    fn squared<N: Number>(self) -> N {
        let length: N = self.exactly();
        length * length
    }
}

/// The sum of two radii, kept apart so that it is never rounded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach(pub(crate) f32, pub(crate) f32);

impl Reach {
    pub(crate) const ZERO: Self = Self(0.0, 0.0);

    #[inline]
    pub(crate) fn sum(self) -> f64 {
        f64::from(self.0) + f64::from(self.1)
    }
}

impl Length for Reach {
    #[inline(always)]
    fn exactly<N: Number>(self) -> N {
        N::difference(self.0, -self.1)
    }

    #[inline(always)]
    fn rounded(self) -> f32 {
        self.0 + self.1
    }
}

/// A reach with a margin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Widened(pub(crate) Reach, pub(crate) f32);

impl Length for Widened {
    #[inline(always)]
    fn exactly<N: Number>(self) -> N {
        self.0.exactly::<N>() + N::difference(self.1, 0.0)
    }

    fn rounded(self) -> f32 {
        sum_up(self.0.0, self.0.1) + self.1
    }
}

#[derive(Clone, Copy)]
struct Component<P>(Edge<P>, usize);

impl<P: Spot> Polynomial for Component<P> {
    #[inline(always)]
    fn evaluate<N: Number>(self) -> N {
        self.0.vector()[self.1]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cross<P>(pub(crate) Edge<P>, pub(crate) Edge<P>);

impl<P: Spot> Polynomial for Cross<P> {
    #[inline(always)]
    fn evaluate<N: Number>(self) -> N {
        let ([ax, ay], [bx, by]) = (self.0.vector::<N>(), self.1.vector::<N>());
        ax * by - ay * bx
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Dot<P>(pub(crate) Edge<P>, pub(crate) Edge<P>);

impl<P: Spot> Polynomial for Dot<P> {
    #[inline(always)]
    fn evaluate<N: Number>(self) -> N {
        let ([ax, ay], [bx, by]) = (self.0.vector::<N>(), self.1.vector::<N>());
        ax * bx + ay * by
    }
}

/// The squared length of the edge, less that of the reach.
#[derive(Clone, Copy)]
pub(crate) struct PointGap<P, L>(pub(crate) Edge<P>, pub(crate) L);

impl<P: Spot, L: Length> Polynomial for PointGap<P, L> {
    #[inline(always)]
    fn evaluate<N: Number>(self) -> N {
        Dot(self.0, self.0).evaluate::<N>() - self.1.squared()
    }
}

/// The squared distance of the end of `from_start` from the line, less the squared reach, all
/// times the line's squared length.
#[derive(Clone, Copy)]
pub(crate) struct LineGap<P, L> {
    pub(crate) line: Edge<P>,
    pub(crate) from_start: Edge<P>,
    pub(crate) reach: L,
}

impl<P: Spot, L: Length> Polynomial for LineGap<P, L> {
    #[inline(always)]
    fn evaluate<N: Number>(self) -> N {
        let cross: N = Cross(self.line, self.from_start).evaluate();
        cross * cross - self.reach.squared::<N>() * Dot(self.line, self.line).evaluate()
    }
}
