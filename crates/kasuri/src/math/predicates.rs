//! Exact geometric predicates on points and edges: orientation, segment intersection, and distance
//! against a radius.
//!
//! Each is the sign of a polynomial of degree at most 4, which [`exact`](super::exact) evaluates. All
//! inputs must be finite.

use std::cmp::Ordering;

use super::exact::{Number, Polynomial};
use super::float::sum_up;
use super::{DVec2, Vec2};

/// A point whose offset from another point is known exactly.
pub(crate) trait ExactPoint: Copy {
    fn minus<N: Number>(self, other: Self) -> [N; 2];
}

impl ExactPoint for Vec2 {
    #[inline(always)]
    fn minus<N: Number>(self, other: Self) -> [N; 2] {
        [N::difference(self.x, other.x), N::difference(self.y, other.y)]
    }
}

/// A directed edge. It also stands for the vector from its start to its end.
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

impl<P: ExactPoint> Edge<P> {
    #[inline]
    pub(crate) const fn new(start: P, end: P) -> Self {
        Self { start, end }
    }

    #[inline(always)]
    pub(super) fn vector<N: Number>(self) -> [N; 2] {
        self.end.minus(self.start)
    }

    /// The sign of the vector's x (axis 0) or y (axis 1).
    #[inline]
    pub(crate) fn sign_on(self, axis: usize) -> Ordering {
        EdgeComponent(self, axis).sign()
    }

    #[inline]
    pub(crate) fn has_length(self) -> bool {
        self.sign_on(0).is_ne() || self.sign_on(1).is_ne()
    }

    /// The sign of the cross product: `Greater` if a positive rotation takes this edge towards `other`.
    #[inline]
    pub(crate) fn cross_sign(self, other: Self) -> Ordering {
        Cross(self, other).sign()
    }

    /// The orientation test: `Greater` if `point` is on the side to which a positive rotation takes
    /// this edge.
    #[inline]
    pub(crate) fn side_of(self, point: P) -> Ordering {
        self.cross_sign(Self::new(self.start, point))
    }

    /// Whether the edges cross at a single point that is not an endpoint of either.
    pub(crate) fn crosses(self, other: Self) -> bool {
        let straddles = |edge: Self, line: Self| {
            let side = line.side_of(edge.start);
            side.is_ne() && line.side_of(edge.end) == side.reverse()
        };
        straddles(self, other) && straddles(other, self)
    }

    /// Compares the distance from the edge to `point` with `reach`.
    pub(crate) fn distance_to(self, point: P, reach: impl ExactLength) -> Ordering {
        let (from_start, from_end) = (Self::new(self.start, point), Self::new(self.end, point));
        if Dot(self, from_start).sign().is_le() {
            PointGap(from_start, reach).sign()
        } else if Dot(self, from_end).sign().is_ge() {
            PointGap(from_end, reach).sign()
        } else {
            LineGap { line: self, from_start, reach }.sign()
        }
    }

    /// Whether the distance between two edges is at most `reach`.
    pub(crate) fn comes_near(self, other: Self, reach: impl ExactLength) -> bool {
        let ends = [(self, other.start), (self, other.end), (other, self.start), (other, self.end)];
        ends.into_iter().any(|(edge, end)| edge.distance_to(end, reach).is_le())
            || self.crosses(other)
    }
}

/// A length that is known exactly.
pub(crate) trait ExactLength: Copy {
    fn exactly<N: Number>(self) -> N;

    /// The length as an `f32`. Rounding is monotonic, so no shorter length rounds to more than this.
    fn rounded(self) -> f32;

    #[inline(always)]
    fn squared<N: Number>(self) -> N {
        let length: N = self.exactly();
        length * length
    }
}

/// The sum of two radii. The terms are kept apart, so that the sum is never rounded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RadiusSum(pub(crate) f32, pub(crate) f32);

impl RadiusSum {
    pub(crate) const ZERO: Self = Self(0.0, 0.0);

    #[inline]
    pub(crate) fn sum(self) -> f64 {
        f64::from(self.0) + f64::from(self.1)
    }
}

impl ExactLength for RadiusSum {
    #[inline(always)]
    fn exactly<N: Number>(self) -> N {
        N::difference(self.0, -self.1)
    }

    #[inline(always)]
    fn rounded(self) -> f32 {
        self.0 + self.1
    }
}

/// A sum of radii plus a margin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RadiusWithMargin(pub(crate) RadiusSum, pub(crate) f32);

impl ExactLength for RadiusWithMargin {
    #[inline(always)]
    fn exactly<N: Number>(self) -> N {
        self.0.exactly::<N>() + N::difference(self.1, 0.0)
    }

    fn rounded(self) -> f32 {
        sum_up(self.0.0, self.0.1) + self.1
    }
}

#[derive(Clone, Copy)]
struct EdgeComponent<P>(Edge<P>, usize);

impl<P: ExactPoint> Polynomial for EdgeComponent<P> {
    #[inline(always)]
    fn evaluate<N: Number>(self) -> N {
        self.0.vector()[self.1]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cross<P>(pub(crate) Edge<P>, pub(crate) Edge<P>);

impl<P: ExactPoint> Polynomial for Cross<P> {
    #[inline(always)]
    fn evaluate<N: Number>(self) -> N {
        let ([ax, ay], [bx, by]) = (self.0.vector::<N>(), self.1.vector::<N>());
        ax * by - ay * bx
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Dot<P>(pub(crate) Edge<P>, pub(crate) Edge<P>);

impl<P: ExactPoint> Polynomial for Dot<P> {
    #[inline(always)]
    fn evaluate<N: Number>(self) -> N {
        let ([ax, ay], [bx, by]) = (self.0.vector::<N>(), self.1.vector::<N>());
        ax * bx + ay * by
    }
}

/// The edge's squared length minus the squared reach.
#[derive(Clone, Copy)]
pub(crate) struct PointGap<P, L>(pub(crate) Edge<P>, pub(crate) L);

impl<P: ExactPoint, L: ExactLength> Polynomial for PointGap<P, L> {
    #[inline(always)]
    fn evaluate<N: Number>(self) -> N {
        Dot(self.0, self.0).evaluate::<N>() - self.1.squared()
    }
}

/// The squared distance from the line to the end of `from_start`, minus the squared reach. Both are
/// multiplied by the line's squared length, which avoids a division.
#[derive(Clone, Copy)]
pub(crate) struct LineGap<P, L> {
    pub(crate) line: Edge<P>,
    pub(crate) from_start: Edge<P>,
    pub(crate) reach: L,
}

impl<P: ExactPoint, L: ExactLength> Polynomial for LineGap<P, L> {
    #[inline(always)]
    fn evaluate<N: Number>(self) -> N {
        let cross: N = Cross(self.line, self.from_start).evaluate();
        cross * cross - self.reach.squared::<N>() * Dot(self.line, self.line).evaluate()
    }
}
