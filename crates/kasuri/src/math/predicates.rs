//! Exact yes-or-no questions about points and edges. All numbers must be finite.

use std::cmp::Ordering;

use super::Vec2;
use super::exact::{Number, Polynomial};

/// A directed edge, which also stands for the vector from its start to its end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) start: Vec2,
    pub(crate) end: Vec2,
}

impl Edge {
    #[inline]
    pub(crate) fn new(start: Vec2, end: Vec2) -> Self {
        Self { start, end }
    }

    #[inline]
    fn vector<N: Number>(self) -> [N; 2] {
        [N::difference(self.end.x, self.start.x), N::difference(self.end.y, self.start.y)]
    }

    /// `Greater` when `other` points to the side that a positive angle turns this edge to.
    #[inline]
    pub(crate) fn turn_to(self, other: Self) -> Ordering {
        Cross(self, other).sign()
    }

    /// `Greater` when `point` lies on the side that a positive angle turns this edge to.
    #[inline]
    pub(crate) fn side_of(self, point: Vec2) -> Ordering {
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

    /// Whether some point of the edge is within `reach` of `point`.
    pub(crate) fn comes_within(self, point: Vec2, reach: Reach) -> bool {
        let from_start = Self::new(self.start, point);
        if Dot(self, from_start).sign().is_le() {
            reach.spans(self.start, point)
        } else if Dot(self, Self::new(self.end, point)).sign().is_ge() {
            reach.spans(self.end, point)
        } else {
            LineGap { line: self, from_start, reach }.sign().is_le()
        }
    }
}

/// The sum of two radii, kept apart so that it is never rounded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach(pub(crate) f32, pub(crate) f32);

impl Reach {
    /// Whether the two points are no further apart than this.
    #[inline]
    pub(crate) fn spans(self, a: Vec2, b: Vec2) -> bool {
        PointGap(Edge::new(a, b), self).sign().is_le()
    }

    #[inline]
    fn squared<N: Number>(self) -> N {
        let sum = N::difference(self.0, -self.1);
        sum * sum
    }
}

#[derive(Clone, Copy)]
struct Cross(Edge, Edge);

impl Polynomial for Cross {
    #[inline]
    fn evaluate<N: Number>(self) -> N {
        let ([ax, ay], [bx, by]) = (self.0.vector::<N>(), self.1.vector::<N>());
        ax * by - ay * bx
    }
}

#[derive(Clone, Copy)]
struct Dot(Edge, Edge);

impl Polynomial for Dot {
    #[inline]
    fn evaluate<N: Number>(self) -> N {
        let ([ax, ay], [bx, by]) = (self.0.vector::<N>(), self.1.vector::<N>());
        ax * bx + ay * by
    }
}

/// Positive when the edge is longer than the reach.
#[derive(Clone, Copy)]
struct PointGap(Edge, Reach);

impl Polynomial for PointGap {
    #[inline]
    fn evaluate<N: Number>(self) -> N {
        Dot(self.0, self.0).evaluate::<N>() - self.1.squared()
    }
}

/// Positive when the end of `from_start` is further from the line than the reach.
#[derive(Clone, Copy)]
struct LineGap {
    line: Edge,
    from_start: Edge,
    reach: Reach,
}

impl Polynomial for LineGap {
    #[inline]
    fn evaluate<N: Number>(self) -> N {
        let cross: N = Cross(self.line, self.from_start).evaluate();
        cross * cross - self.reach.squared::<N>() * Dot(self.line, self.line).evaluate()
    }
}
