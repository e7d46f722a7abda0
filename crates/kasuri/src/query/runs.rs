//! Visiting the pairs of edges of two shapes, while skipping the runs that cannot matter.

use std::ops::{ControlFlow, Range};

use crate::math::DVec2;
use crate::math::order::{greater, lesser};
use crate::shape::{Aabb, Core};

/// Runs of edges this short are visited whole.
const SHORT_RUN: usize = 8;

/// The edges of a shape, or its other pieces, in an order that keeps neighbours together.
pub(super) trait Chain {
    fn len(&self) -> usize;

    /// The bounds of a run of them, without any radius.
    fn bounds_of(&self, run: Range<usize>) -> Aabb;
}

impl Chain for Core<'_> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.len()
    }

    #[inline]
    fn bounds_of(&self, run: Range<usize>) -> Aabb {
        self.bounds_of(run)
    }
}

/// A search among the edges of two shapes. Edge `i` starts at vertex `i`.
pub(super) trait Search {
    /// `None` if runs with these bounds cannot matter. The lower rank is visited first.
    fn rank(&self, a: Aabb, b: Aabb) -> Option<f64>;

    fn visit(&mut self, a: Range<usize>, b: Range<usize>) -> ControlFlow<()>;

    /// Returns whether a visit broke the search off.
    #[inline]
    fn run(&mut self, a: &impl Chain, b: &impl Chain) -> bool
    where
        Self: Sized,
    {
        if a.len().max(b.len()) <= SHORT_RUN {
            return self.visit(0..a.len(), 0..b.len()).is_break();
        }
        descend(self, (a, b), [Run::new(a, 0..a.len()), Run::new(b, 0..b.len())]).is_break()
    }
}

#[derive(Clone)]
struct Run {
    edges: Range<usize>,
    bounds: Aabb,
}

impl Run {
    fn new(chain: &impl Chain, edges: Range<usize>) -> Self {
        Self { bounds: chain.bounds_of(edges.clone()), edges }
    }
}

fn halves_of(Range { start, end }: Range<usize>) -> [Range<usize>; 2] {
    let middle = start.midpoint(end);
    [start..middle, middle..end]
}

/// Halving the longer run spares two large polygons most of their pairs of edges.
fn descend(
    search: &mut impl Search,
    chains: (&impl Chain, &impl Chain),
    runs: [Run; 2],
) -> ControlFlow<()> {
    let longer = usize::from(runs[1].edges.len() > runs[0].edges.len());
    let Range { start, end } = runs[longer].edges;
    if end - start <= SHORT_RUN {
        let [a, b] = runs;
        return search.visit(a.edges, b.edges);
    }
    let mut halves = halves_of(start..end).map(|half| {
        let mut runs = runs.clone();
        runs[longer] =
            if longer == 0 { Run::new(chains.0, half) } else { Run::new(chains.1, half) };
        runs
    });
    let rank = |search: &_, [a, b]: &[Run; 2]| Search::rank(search, a.bounds, b.bounds);
    if rank(search, &halves[1]) < rank(search, &halves[0]) {
        halves.reverse();
    }
    for half in halves {
        // What the first half found may rule the second out.
        if Search::rank(search, half[0].bounds, half[1].bounds).is_some() {
            descend(search, chains, half)?;
        }
    }
    ControlFlow::Continue(())
}

/// The offsets from a point of one box to a point of another.
#[derive(Clone, Copy)]
pub(crate) struct Offsets {
    min: DVec2,
    max: DVec2,
}

impl Offsets {
    #[inline]
    pub(crate) fn between(from: Aabb, to: Aabb) -> Self {
        Self { min: DVec2::between(from.max, to.min), max: DVec2::between(from.min, to.max) }
    }

    /// No offset is longer than this.
    #[inline]
    pub(crate) fn extent(self) -> f64 {
        self.min.taxicab() + self.max.taxicab()
    }

    /// The offsets once the second box has moved.
    #[inline]
    pub(super) fn shifted(self, shift: DVec2) -> Self {
        Self { min: self.min + shift, max: self.max + shift }
    }

    /// The offsets while the second box moves anywhere in the box between two shifts.
    #[inline]
    pub(super) fn swept(self, [from, to]: [DVec2; 2]) -> Self {
        let low = DVec2 { x: lesser(from.x, to.x), y: lesser(from.y, to.y) };
        let high = DVec2 { x: greater(from.x, to.x), y: greater(from.y, to.y) };
        Self { min: self.min + low, max: self.max + high }
    }

    /// Whether some offset is within `reach` on both axes.
    #[inline]
    pub(super) fn come_within(self, reach: f64) -> bool {
        (self.min.x <= reach)
            & (self.min.y <= reach)
            & (self.max.x >= -reach)
            & (self.max.y >= -reach)
    }

    /// How far the nearest offset is from `offset`.
    #[inline]
    pub(crate) fn distance_to(self, offset: DVec2) -> f64 {
        let (before, beyond) = (self.min - offset, offset - self.max);
        DVec2 { x: before.x.max(beyond.x).max(0.0), y: before.y.max(beyond.y).max(0.0) }.length()
    }

    /// The least and the greatest product of an offset with `direction`.
    #[inline]
    pub(crate) fn range_along(self, direction: DVec2) -> (f64, f64) {
        let size = self.max - self.min;
        let (base, x, y) = (self.min.dot(direction), size.x * direction.x, size.y * direction.y);
        (base + x.min(0.0) + y.min(0.0), base + x.max(0.0) + y.max(0.0))
    }

    /// The part of the line through zero along the unit `direction` that can come within `reach`
    /// of an offset.
    #[inline]
    pub(crate) fn passage(self, direction: DVec2, reach: f64) -> Option<(f64, f64)> {
        let ((right, left), (near, far)) =
            (self.range_along(direction.left()), self.range_along(direction));
        (right <= reach && left >= -reach).then_some((near - reach, far + reach))
    }
}
