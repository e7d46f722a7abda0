//! A search over the edges of two shapes, which visits only the pairs of edges that can matter.
//!
//! Neighbouring edges are close together, so a range of indices makes a good node. The traversal halves
//! the longer range. A long outline has the bounds of its ranges in its edge BVH, and a short one
//! computes them on the way down.

use std::ops::Range;

use crate::math::float::{fast_max, fast_min};
use crate::math::predicates::Edge;
use crate::math::{DVec2, Vec2};
use crate::shape::{Aabb, LEAF_EDGES, RoundedPolygon};

/// A shape's edges or other pieces, in an order that keeps neighbours together.
pub(super) trait EdgeChain {
    fn len(&self) -> usize;

    /// The bounds of a range of them, without any radius.
    fn bounds_of(&self, run: Range<usize>) -> Aabb;
}

impl EdgeChain for RoundedPolygon<'_> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.len()
    }

    #[inline]
    fn bounds_of(&self, run: Range<usize>) -> Aabb {
        self.bounds_of(run)
    }
}

/// A search among the pairs of edges of two shapes. Edge `i` starts at vertex `i`.
pub(super) trait EdgeSearch {
    /// The priority of two ranges with these bounds, or `None` to cull them. The lower value is visited
    /// first.
    fn rank(&self, a: Aabb, b: Aabb) -> Option<f64>;

    /// Returns true to end the search.
    fn visit(&mut self, a: Range<usize>, b: Range<usize>) -> bool;

    /// Runs the search. Returns whether a visit ended it early.
    #[inline]
    fn run(&mut self, a: &impl EdgeChain, b: &impl EdgeChain) -> bool
    where
        Self: Sized,
    {
        if a.len().max(b.len()) <= LEAF_EDGES {
            return self.visit(0..a.len(), 0..b.len());
        }
        descend(self, (a, b), [EdgeRange::new(a, 0..a.len()), EdgeRange::new(b, 0..b.len())])
    }
}

/// Visits the pairs of edges that `rank` does not cull, until a visit returns true. Returns whether one
/// did.
#[inline(always)]
pub(super) fn any_pair<T>(
    chains: (&impl EdgeChain, &impl EdgeChain),
    state: &mut T,
    rank: impl Fn(&T, Aabb, Aabb) -> Option<f64>,
    visit: impl FnMut(&mut T, usize, usize) -> bool,
) -> bool {
    EachPair { chains, state, rank, visit }.run(chains.0, chains.1)
}

/// Visits the edges of one ring that `rank` does not cull, roughly from the lowest rank up.
#[inline]
pub(super) fn best_edges<T>(
    ring: &RoundedPolygon<'_>,
    state: &mut T,
    rank: impl Fn(&T, Aabb) -> Option<f64>,
    mut visit: impl FnMut(&mut T, Edge),
) {
    let (chains, rank) =
        ((ring, &RoundedPolygon::point(Vec2::ZERO)), |it: &T, own, _| rank(it, own));
    any_pair(chains, state, rank, |state, index, _| {
        visit(state, ring.edge(index));
        false
    });
}

struct EachPair<'a, A, B, T, R, V> {
    chains: (&'a A, &'a B),
    state: &'a mut T,
    rank: R,
    visit: V,
}

impl<A: EdgeChain, B: EdgeChain, T, R, V> EdgeSearch for EachPair<'_, A, B, T, R, V>
where
    R: Fn(&T, Aabb, Aabb) -> Option<f64>,
    V: FnMut(&mut T, usize, usize) -> bool,
{
    #[inline(always)]
    fn rank(&self, a: Aabb, b: Aabb) -> Option<f64> {
        (self.rank)(self.state, a, b)
    }

    fn visit(&mut self, mut a: Range<usize>, b: Range<usize>) -> bool {
        let others = self.chains.1.bounds_of(b.clone());
        a.any(|own| {
            let bounds = self.chains.0.bounds_of(own..own + 1);
            self.rank(bounds, others).is_some()
                && b.clone().any(|other| {
                    self.rank(bounds, self.chains.1.bounds_of(other..other + 1)).is_some()
                        && (self.visit)(self.state, own, other)
                })
        })
    }
}

#[derive(Clone)]
struct EdgeRange {
    edges: Range<usize>,
    bounds: Aabb,
}

impl EdgeRange {
    fn new(chain: &impl EdgeChain, edges: Range<usize>) -> Self {
        Self { bounds: chain.bounds_of(edges.clone()), edges }
    }
}

/// Halves the longer range, and visits the more promising half first.
fn descend<S: EdgeSearch>(
    search: &mut S,
    chains: (&impl EdgeChain, &impl EdgeChain),
    runs: [EdgeRange; 2],
) -> bool {
    let longer = usize::from(runs[1].edges.len() > runs[0].edges.len());
    let Range { start, end } = runs[longer].edges;
    if end - start <= LEAF_EDGES {
        let [a, b] = runs;
        return search.visit(a.edges, b.edges);
    }
    // Halves that end at powers of two are nodes of the edge BVH.
    let middle = start + (end - start).next_power_of_two() / 2;
    let mut halves = [start..middle, middle..end].map(|half| {
        let mut runs = runs.clone();
        runs[longer] = if longer == 0 {
            EdgeRange::new(chains.0, half)
        } else {
            EdgeRange::new(chains.1, half)
        };
        runs
    });
    let rank = |search: &S, [a, b]: &[EdgeRange; 2]| search.rank(a.bounds, b.bounds);
    if rank(search, &halves[1]) < rank(search, &halves[0]) {
        halves.reverse();
    }
    // The results from the first half may cull the second.
    halves.into_iter().any(|half| rank(search, &half).is_some() && descend(search, chains, half))
}

/// The Minkowski difference of two boxes: all offsets from a point of one box to a point of the other.
#[derive(Clone, Copy)]
pub(crate) struct AabbDifference {
    min: DVec2,
    max: DVec2,
}

impl AabbDifference {
    #[inline]
    pub(crate) fn between(from: Aabb, to: Aabb) -> Self {
        Self { min: DVec2::between(from.max, to.min), max: DVec2::between(from.min, to.max) }
    }

    /// An upper bound of the offsets' length.
    #[inline]
    pub(crate) fn extent(self) -> f64 {
        self.min.l1_norm() + self.max.l1_norm()
    }

    /// The offsets after the second box has moved by `shift`.
    #[inline]
    pub(super) fn shifted(self, shift: DVec2) -> Self {
        Self { min: self.min + shift, max: self.max + shift }
    }

    /// The offsets while the second box moves anywhere in the box between two shifts.
    #[inline]
    pub(super) fn swept(self, [from, to]: [DVec2; 2]) -> Self {
        let low = DVec2 { x: fast_min(from.x, to.x), y: fast_min(from.y, to.y) };
        let high = DVec2 { x: fast_max(from.x, to.x), y: fast_max(from.y, to.y) };
        Self { min: self.min + low, max: self.max + high }
    }

    /// Whether any offset is within `reach` on both axes.
    #[inline]
    pub(super) fn come_within(self, reach: f64) -> bool {
        (self.min.x <= reach)
            & (self.min.y <= reach)
            & (self.max.x >= -reach)
            & (self.max.y >= -reach)
    }

    /// The distance from `offset` to the nearest of these offsets.
    #[inline]
    pub(crate) fn distance_to(self, offset: DVec2) -> f64 {
        let (before, beyond) = (self.min - offset, offset - self.max);
        DVec2 { x: before.x.max(beyond.x).max(0.0), y: before.y.max(beyond.y).max(0.0) }.length()
    }

    /// The minimum and maximum dot product of an offset with `direction`.
    #[inline]
    pub(crate) fn range_along(self, direction: DVec2) -> (f64, f64) {
        let size = self.max - self.min;
        let (base, x, y) = (self.min.dot(direction), size.x * direction.x, size.y * direction.y);
        (base + x.min(0.0) + y.min(0.0), base + x.max(0.0) + y.max(0.0))
    }

    /// The interval of the line through zero along the unit `direction` that may come within `reach` of
    /// an offset.
    #[inline]
    pub(crate) fn line_interval(self, direction: DVec2, reach: f64) -> Option<(f64, f64)> {
        let ((right, left), (near, far)) =
            (self.range_along(direction.perp()), self.range_along(direction));
        (right <= reach && left >= -reach).then_some((near - reach, far + reach))
    }
}
