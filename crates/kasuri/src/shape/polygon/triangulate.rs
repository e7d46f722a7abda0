//! Polygon validation and triangulation, in one exact plane sweep.
//!
//! The sweep visits the points in order of x and then y. "Below" and "above" mean lower and higher y.
//! It finds crossing edges as the Shamos-Hoey algorithm does, by testing edges that become neighbours.
//! Each region between two neighbouring edges is triangulated like a monotone polygon.
//!
//! **Invariant:** `bands` holds the edges that span the sweep line, from bottom to top, each with the
//! winding number above it. Collinear edges that overlap are one entry.
//!
//! Ear clipping is the usual method in games. It is quadratic, and fails on outlines that touch or
//! retrace themselves, which level editors produce.

use std::cmp::Ordering;
use std::collections::VecDeque;

use crate::error::Error;
use crate::math::Vec2;
use crate::math::predicates::Edge;

/// The collinear edges that coincide at the sweep line.
#[derive(Clone, Copy)]
struct EdgeBundle {
    /// The edge that extends furthest, directed along the sweep.
    edge: Edge,
    /// That edge's index in the polygon.
    index: usize,
    /// The change of the winding number across all of these edges.
    step: i32,
}

/// An edge bundle, and the region between it and the next one above.
struct Band {
    floor: EdgeBundle,
    winding: i32,
    /// The region's untriangulated border, or `None` outside the polygon.
    chain: Option<Box<ReflexChain>>,
}

fn sweep_order(a: Vec2, b: Vec2) -> Ordering {
    // Adding zero makes -0 equal to 0.
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)))
}

/// Triangulates the polygon through `points`, which must be finite.
pub(super) fn triangulate(points: &[Vec2]) -> Result<Vec<[u32; 3]>, Error> {
    debug_assert!(points.iter().all(|point| point.is_finite()));
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| sweep_order(points[a], points[b]));
    let mut sweep = PlaneSweep { points, bands: Vec::new(), triangles: Triangles::new(points) };
    for coincident in order.chunk_by(|&a, &b| points[a] == points[b]) {
        sweep.visit(coincident)?;
    }
    Ok(sweep.triangles.finish())
}

struct PlaneSweep<'a> {
    points: &'a [Vec2],
    bands: Vec<Band>,
    triangles: Triangles<'a>,
}

impl PlaneSweep<'_> {
    /// Handles one event point, at which the polygon has these vertices.
    fn visit(&mut self, vertices: &[usize]) -> Result<(), Error> {
        let (vertex, here) = (vertices[0] as u32, self.points[vertices[0]]);
        let side = |band: &Band| band.floor.edge.side_of(here);
        let first = self.bands.partition_point(|band| side(band).is_gt());
        let end = first + self.bands[first..].iter().take_while(|band| side(band).is_eq()).count();

        let mut passing = self.bands[first..end].iter().filter(|band| band.floor.edge.end != here);
        if let (Some(a), Some(b)) = (passing.next(), passing.next()) {
            return Err(crossing(a.floor, b.floor));
        }
        let leaving = self.bundles_leaving(vertices, first..end);

        let (lower, rest) = self.bands.split_at_mut(first);
        let mut winding = lower.last().map_or(0, |band| band.winding);
        let mut below = lower.last_mut().and_then(|band| band.chain.as_deref_mut());
        let mut above = match rest[..end - first].split_last_mut() {
            Some((top, ending)) => {
                for chain in ending.iter_mut().filter_map(|band| band.chain.as_deref_mut()) {
                    self.triangles.extend_top(chain, vertex);
                }
                top.chain.take()
            }
            None => below.as_deref_mut().map(|chain| Box::new(chain.split_at_newest())),
        };
        if let Some(chain) = above.as_deref_mut() {
            self.triangles.extend_bottom(chain, vertex);
        }
        if let Some(chain) = below {
            self.triangles.extend_top(chain, vertex);
            if let Some(above) = above.take_if(|_| leaving.is_empty()) {
                chain.join(*above);
            }
        }

        let count = leaving.len();
        let new_bands = leaving.into_iter().enumerate().map(|(i, floor)| {
            winding += floor.step;
            let opened = || (winding != 0).then(|| Box::new(ReflexChain::new(vertex)));
            Band { floor, chain: if i + 1 == count { above.take() } else { opened() }, winding }
        });
        self.bands.splice(first..end, new_bands);
        self.check_neighbours(first)?;
        self.check_neighbours(first + count)
    }

    /// The edge bundles that continue from the event point, from bottom to top.
    fn bundles_leaving(
        &self,
        vertices: &[usize],
        arriving: std::ops::Range<usize>,
    ) -> Vec<EdgeBundle> {
        let (points, here) = (self.points, self.points[vertices[0]]);
        let mut bundles: Vec<EdgeBundle> =
            self.bands[arriving].iter().map(|band| band.floor).collect();
        for &vertex in vertices {
            let previous = vertex.checked_sub(1).unwrap_or(points.len() - 1);
            let next = (vertex + 1) % points.len();
            // An edge that ends here gets the step that removes it from its bundle.
            for (index, other, step) in
                [(vertex, points[next], 1), (previous, points[previous], -1)]
            {
                let edge = match sweep_order(here, other) {
                    Ordering::Less => Edge::new(here, other),
                    Ordering::Greater => Edge::new(other, here),
                    Ordering::Equal => continue,
                };
                bundles.push(EdgeBundle { edge, index, step });
            }
        }
        bundles.sort_by(|a, b| b.edge.cross_sign(a.edge));
        bundles.dedup_by(|next, kept| {
            let same_line = kept.edge.cross_sign(next.edge).is_eq();
            if same_line {
                let goes_further = sweep_order(next.edge.end, kept.edge.end).is_gt();
                *kept = EdgeBundle {
                    step: kept.step + next.step,
                    ..if goes_further { *next } else { *kept }
                };
            }
            same_line
        });
        bundles.retain(|bundle| bundle.edge.end != here);
        bundles
    }

    /// Two edges are neighbours at some time before they cross, so only neighbours need a test.
    fn check_neighbours(&self, upper: usize) -> Result<(), Error> {
        match self.bands.get(upper.wrapping_sub(1)).zip(self.bands.get(upper)) {
            Some((a, b)) if a.floor.edge.crosses(b.floor.edge) => Err(crossing(a.floor, b.floor)),
            _ => Ok(()),
        }
    }
}

fn crossing(a: EdgeBundle, b: EdgeBundle) -> Error {
    Error::EdgesCross { first: a.index.min(b.index), second: a.index.max(b.index) }
}

/// The border between the triangulated part of a region and the rest, from the region's floor to its
/// ceiling.
pub(super) struct ReflexChain {
    vertices: VecDeque<u32>,
    /// The index of the vertex that the sweep met last. It is visible from any new point in the region.
    newest: usize,
}

impl ReflexChain {
    pub(super) fn new(vertex: u32) -> Self {
        Self { vertices: VecDeque::from([vertex]), newest: 0 }
    }

    /// Keeps the lower part and returns the upper part. Both contain the newest vertex.
    pub(super) fn split_at_newest(&mut self) -> Self {
        // Copying only the shorter part keeps the sweep at O(n log n).
        if self.newest < self.vertices.len() / 2 {
            let lower = self.vertices.range(..=self.newest).copied().collect();
            self.vertices.drain(..self.newest);
            Self { vertices: std::mem::replace(&mut self.vertices, lower), newest: 0 }
        } else {
            let upper = self.vertices.range(self.newest..).copied().collect();
            self.vertices.truncate(self.newest + 1);
            Self { vertices: upper, newest: 0 }
        }
    }

    /// Appends the chain that starts with this one's last vertex.
    pub(super) fn join(&mut self, mut above: Self) {
        self.vertices.pop_back();
        self.newest = self.vertices.len();
        if self.vertices.len() < above.vertices.len() {
            self.vertices.iter().rev().for_each(|&vertex| above.vertices.push_front(vertex));
            self.vertices = above.vertices;
        } else {
            self.vertices.append(&mut above.vertices);
        }
    }
}

pub(super) struct Triangles<'a> {
    points: &'a [Vec2],
    found: Vec<[u32; 3]>,
}

impl<'a> Triangles<'a> {
    pub(super) fn new(points: &'a [Vec2]) -> Self {
        Self { points, found: Vec::with_capacity(points.len()) }
    }

    /// Adds a vertex on the region's ceiling, and emits the triangles to all vertices that it sees.
    pub(super) fn extend_top(&mut self, chain: &mut ReflexChain, vertex: u32) {
        let vertices = &mut chain.vertices;
        while let len @ 2.. = vertices.len()
            && self.cut([vertices[len - 2], vertex, vertices[len - 1]])
        {
            vertices.pop_back();
        }
        chain.newest = vertices.len();
        vertices.push_back(vertex);
    }

    /// Adds a vertex on the region's floor, and emits the triangles to all vertices that it sees.
    pub(super) fn extend_bottom(&mut self, chain: &mut ReflexChain, vertex: u32) {
        let vertices = &mut chain.vertices;
        while vertices.len() >= 2 && self.cut([vertices[0], vertex, vertices[1]]) {
            vertices.pop_front();
        }
        chain.newest = 0;
        vertices.push_front(vertex);
    }

    fn cut(&mut self, triangle: [u32; 3]) -> bool {
        let [a, b, c] = triangle.map(|vertex| self.points[vertex as usize]);
        let has_area = Edge::new(a, b).side_of(c).is_gt();
        if has_area {
            self.found.push(triangle);
        }
        has_area
    }

    pub(super) fn finish(self) -> Vec<[u32; 3]> {
        self.found
    }
}
