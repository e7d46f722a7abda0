//! The nearest point to the origin that lies outside a union of convex regions.
//!
//! This is the expanding polytope algorithm (EPA), extended from one convex set to a union. The
//! *frontier* is a ring of segments around the origin, sorted by angle.
//!
//! **Invariant:** on each ray from the origin, every point before the frontier is forbidden, and a ray
//! that meets no segment is forbidden altogether. So the nearest point of the frontier is a lower bound.
//! The caller tests that point. If it is free, it is the answer. Otherwise the caller gives a convex
//! polygon that covers it, and the frontier moves out to that polygon's far side.
//!
//! A gap of exactly the right width is free but has no area. It is kept because only a segment that is
//! more than the tolerance inside a region is cut, and an end that is not stays behind as a point.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::RangeInclusive;

use super::polygon::{ConvexPolygon, HalfPlane, clip_segment, depth_in};
use crate::math::DVec2;
use crate::math::float::{fast_max, fast_min};
use crate::query::convex::tolerances::SAME_MINIMUM;

/// Maximum number of segments.
const MAX_EDGES: usize = 160;
const NONE: RangeInclusive<f64> = f64::INFINITY..=0.0;

#[derive(Clone, Copy, Default)]
struct FrontierEdge {
    ends: [DVec2; 2],
    /// From the origin.
    distance: f64,
}

impl FrontierEdge {
    fn new(ends: [DVec2; 2]) -> Self {
        Self { ends, distance: Self::nearest(ends).length() }
    }

    fn nearest([start, end]: [DVec2; 2]) -> DVec2 {
        start.foot(end - start, end)
    }

    fn at(&self, fraction: f64) -> DVec2 {
        let [start, end] = self.ends;
        if fraction == 1.0 { end } else { start + (end - start) * fraction }
    }
}

struct FrontierEdges {
    all: [FrontierEdge; MAX_EDGES],
    len: usize,
    /// How often it has been full in this search.
    merges: usize,
}

impl FrontierEdges {
    fn as_slice(&self) -> &[FrontierEdge] {
        &self.all[..self.len]
    }

    fn push(&mut self, segment: FrontierEdge, limit: f64) {
        if segment.distance > limit {
            return;
        }
        if self.len == MAX_EDGES {
            self.merge_furthest_pair();
        }
        self.all[self.len] = segment;
        self.len += 1;
    }

    /// Replaces two neighbours by one chord in front of both. That gives up some progress, so it takes the
    /// furthest pair.
    #[cold]
    fn merge_furthest_pair(&mut self) {
        let chords = self.all.windows(2).enumerate().filter_map(|(index, pair)| {
            let (start, end) = (pair[0].ends[0].unit()?, pair[1].ends[1].unit()?);
            let radius = fast_min(pair[0].distance, pair[1].distance);
            // The middle of the chord is at the radius times the cosine of half its angle.
            let rank = radius * radius * (1.0 + start.dot(end));
            (start.dot(end) > 0.0).then_some((rank, index, [start * radius, end * radius]))
        });
        let index = chords.max_by(|p, q| p.0.total_cmp(&q.0)).map_or(0, |(_, index, ends)| {
            self.all[index] = FrontierEdge::new(ends);
            index
        });
        self.all.copy_within(index + 2.., index + 1);
        (self.len, self.merges) = (self.len - 1, self.merges + 1);
    }

    fn ends_at(&self, point: DVec2) -> bool {
        self.as_slice().last().is_some_and(|last| last.ends[1] == point)
    }
}

pub(crate) struct Frontier {
    /// The current segments, and room for the next ones.
    buffers: [FrontierEdges; 2],
    current: usize,
    nearest: Option<DVec2>,
    /// Points beyond this distance are not wanted.
    limit: f64,
    tolerance: f64,
    /// The distances at which a free point is as good as the nearest.
    acceptable: RangeInclusive<f64>,
    /// How many times it has changed.
    steps: usize,
}

impl Frontier {
    /// An empty frontier. A point up to `tolerance` inside a region counts as free.
    #[inline]
    pub(crate) fn new(tolerance: f64) -> Self {
        let buffers = [(); 2].map(|()| FrontierEdges {
            all: [FrontierEdge::default(); _],
            len: 0,
            merges: 0,
        });
        Self {
            buffers,
            current: 0,
            nearest: None,
            limit: 0.0,
            tolerance,
            acceptable: NONE,
            steps: 0,
        }
    }

    /// Starts a search of all points within `limit` of the origin. None nearer than `floor` is free.
    pub(crate) fn search_within(&mut self, floor: f64, limit: f64) {
        self.acceptable = floor - 2.0 * self.tolerance..=floor + 2.0 * self.tolerance;
        let (radius, half) = (floor.max(self.tolerance / 8.0), FRAC_1_SQRT_2);
        let quarter = [DVec2::X, DVec2 { x: half, y: half }].map(|corner| corner * radius);
        let quarters = std::iter::successors(Some(quarter), |last| Some(last.map(DVec2::perp)));
        let corners = quarters.flatten();
        self.start(limit, corners.clone().zip(corners.skip(1)).take(8).map(<[DVec2; 2]>::from));
    }

    /// Starts the same search between two unit vectors only, which are less than 90° apart in the direction of positive angles.
    pub(super) fn search_between(&mut self, sides: [DVec2; 2], floor: f64, limit: f64) {
        self.acceptable = floor - 2.0 * self.tolerance..=floor + 2.0 * self.tolerance;
        self.start(limit, [sides.map(|side| side * floor.max(self.tolerance / 8.0))].into_iter());
    }

    /// How often this search has given up progress for lack of room.
    pub(super) fn merges(&self) -> usize {
        self.buffers[0].merges + self.buffers[1].merges
    }

    /// Settles for a point that is further than the nearest by up to this fraction.
    pub(crate) fn relax(&mut self, fraction: f64) {
        let minimum = self.minimum().max(*self.acceptable.start());
        self.acceptable = minimum..=minimum * (1.0 + fraction);
        self.find_nearest();
    }

    /// Starts a search of a single point, which tests whether that is free.
    pub(crate) fn search_only(&mut self, point: DVec2) {
        self.start(point.length(), [[point; 2]].into_iter());
        // Whatever replaces the point is beyond the limit.
        self.limit = -1.0;
    }

    fn start(&mut self, limit: f64, segments: impl Iterator<Item = [DVec2; 2]>) {
        self.buffers.iter_mut().for_each(|list| list.merges = 0);
        let list = &mut self.buffers[self.current];
        (list.len, self.limit) = (0, limit + self.tolerance);
        segments.for_each(|ends| list.push(FrontierEdge::new(ends), self.limit));
        self.find_nearest();
    }

    /// The nearest point that is not yet known to be forbidden. Of equally near ones, it is the one
    /// nearest to the x axis, and then the one towards +x or +y.
    #[inline]
    pub(crate) fn nearest(&self) -> Option<DVec2> {
        self.nearest
    }

    #[inline]
    pub(crate) fn tolerance(&self) -> f64 {
        self.tolerance
    }

    #[inline]
    pub(crate) fn steps(&self) -> usize {
        self.steps
    }

    /// Forbids a polygon. If that misses the nearest point, this makes progress by forbidding the
    /// square inscribed in the disc of radius `clearance` around the point. `clearance` must exceed
    /// twice the tolerance.
    pub(crate) fn expand_past(&mut self, polygon: &ConvexPolygon, clearance: f64) {
        let Some(point) = self.nearest else { return };
        if polygon.contains(point, self.tolerance) {
            self.cut(polygon.planes(), Some(polygon));
        } else {
            let square = ConvexPolygon::square(point, clearance * FRAC_1_SQRT_2);
            self.cut(square.planes(), Some(&square));
        }
    }

    /// Forbids the intersection of some half-planes, and all that lies behind it.
    pub(crate) fn remove(&mut self, planes: &[HalfPlane]) {
        self.cut(planes, None);
    }

    /// Whether the nearest point is in the intersection of some half-planes.
    pub(crate) fn is_in(&self, planes: &[HalfPlane]) -> bool {
        self.nearest.is_some_and(|point| depth_in(planes, point) > self.tolerance)
    }

    /// Cuts out what is inside the planes, and replaces it with the far side of `polygon`.
    fn cut(&mut self, planes: &[HalfPlane], polygon: Option<&ConvexPolygon>) {
        let (tolerance, limit, [first, second]) = (self.tolerance, self.limit, &mut self.buffers);
        let (old, new) = if self.current == 0 { (first, second) } else { (second, first) };
        new.len = 0;
        // The start of a stretch of covered segments, and its edge, wait here for the stretch's end.
        let mut covered: Option<(usize, DVec2)> = None;
        let inside = |segment: &FrontierEdge| {
            clip_segment(planes, segment.ends, tolerance)?;
            clip_segment(planes, segment.ends, 0.0)
        };
        let mut next = old.as_slice().first().and_then(inside);
        for (index, segment) in old.as_slice().iter().enumerate() {
            let following = old.as_slice().get(index + 1);
            let Some([enter, leave]) = std::mem::replace(&mut next, following.and_then(inside))
            else {
                new.push(*segment, limit);
                continue;
            };
            let ([start, end], [from, to]) =
                (segment.ends, [enter, leave].map(|at| segment.at(at)));
            let is_free = |point: DVec2| depth_in(planes, point) <= tolerance;
            if enter > 0.0 || (covered.is_none() && is_free(start) && !new.ends_at(start)) {
                new.push(FrontierEdge::new([start, from]), limit);
            }
            let keeps_end = leave < 1.0 || is_free(end);
            if let Some(polygon) = polygon {
                let (mut edge, mut corner) = covered.take().unwrap_or_else(|| polygon.exit(from));
                let ((last_edge, exit), vertices) = (polygon.exit(to), polygon.vertices());
                for _ in 0..vertices.len() {
                    let following = (edge + 1) % vertices.len();
                    let vertex = vertices[following];
                    // Of two collinear edges, the exit may have been found on the earlier one.
                    let is_ahead = corner.cross(vertex) >= 0.0;
                    if edge == last_edge || (is_ahead && vertex.cross(to) <= 0.0) {
                        break;
                    } else if is_ahead {
                        new.push(FrontierEdge::new([corner, vertex]), limit);
                        corner = vertex;
                    }
                    edge = following;
                }
                let goes_on = next.is_some_and(|[enter, _]| enter == 0.0)
                    && following.is_some_and(|following| following.ends[0] == end);
                if goes_on && !keeps_end {
                    covered = Some((edge, corner));
                } else {
                    new.push(FrontierEdge::new([corner, exit]), limit);
                }
            }
            if keeps_end {
                new.push(FrontierEdge::new([to, end]), limit);
            }
        }
        (self.current, self.steps) = (1 - self.current, self.steps + 1);
        self.find_nearest();
    }

    fn minimum(&self) -> f64 {
        let segments = self.buffers[self.current].as_slice();
        segments.iter().fold(f64::INFINITY, |min, segment| fast_min(segment.distance, min))
    }

    fn find_nearest(&mut self) {
        let (segments, minimum) = (self.buffers[self.current].as_slice(), self.minimum());
        let tie = 2.0 * self.tolerance;
        // Around a curve that is centred on the origin, chords would have to be split almost for ever.
        // Their ends are on the curve already.
        if minimum + tie < *self.acceptable.end() && minimum > tie {
            let near = segments.iter().filter(|segment| segment.distance < *self.acceptable.end());
            let ends = near.flat_map(|segment| segment.ends).map(|end| (end, end.length()));
            let ends = ends.filter(|(_, distance)| self.acceptable.contains(distance));
            let furthest = ends.clone().fold(0.0, |max, (_, distance)| fast_max(distance, max));
            self.nearest = preferred(ends.filter(|end| end.1 >= furthest - 2.0 * tie));
            if self.nearest.is_some() {
                return;
            }
        }
        let ties = segments.iter().filter(|segment| segment.distance <= minimum + tie);
        self.nearest = preferred(ties.map(|tie| (FrontierEdge::nearest(tie.ends), tie.distance)));
    }
}

/// Breaks a tie among points, each of which comes with its distance.
fn preferred(ties: impl Iterator<Item = (DVec2, f64)> + Clone) -> Option<DVec2> {
    // Weights, since rounding would decide a comparison of one coordinate after another.
    let preference =
        |&(DVec2 { x, y }, distance): &(DVec2, f64)| (x.abs() + 0.02 * x + 0.01 * y) / distance;
    let (best, length) = ties.clone().max_by(|p, q| preference(p).total_cmp(&preference(q)))?;
    let same =
        ties.filter(|&(point, distance)| point.dot(best) >= SAME_MINIMUM * distance * length);
    Some(same.min_by(|p, q| p.1.total_cmp(&q.1)).map_or(best, |tie| tie.0))
}
