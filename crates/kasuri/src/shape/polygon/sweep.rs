//! One exact plane sweep that both finds crossing edges and cuts the polygon into triangles.
//!
//! The sweep visits the points by x and then y. "Below" and "above" mean lesser and greater y.
//! Unlike ear clipping, it copes with outlines that touch or retrace themselves.

use std::cmp::Ordering;

use super::triangles::{Chain, Triangles};
use crate::error::Error;
use crate::math::Vec2;
use crate::math::predicates::Edge;

/// The edges that run along one line where the sweep stands.
#[derive(Clone, Copy)]
struct Strand {
    /// The one that goes on furthest, directed like the sweep.
    edge: Edge,
    /// Its place in the polygon.
    index: usize,
    /// How much the winding number grows across all of them.
    step: i32,
}

/// A strand, and the region between it and the next above.
struct Band {
    floor: Strand,
    winding: i32,
    /// `None` outside the polygon.
    chain: Option<Box<Chain>>,
}

fn sweep_order(a: Vec2, b: Vec2) -> Ordering {
    // Adding zero makes -0 equal to 0.
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)))
}

/// The triangles of the polygon through `points`, which are finite.
pub(super) fn triangulate(points: &[Vec2]) -> Result<Vec<[u32; 3]>, Error> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| sweep_order(points[a], points[b]));
    let mut sweep = Sweep { points, bands: Vec::new(), triangles: Triangles::new(points) };
    for coincident in order.chunk_by(|&a, &b| points[a] == points[b]) {
        sweep.visit(coincident)?;
    }
    Ok(sweep.triangles.finish())
}

struct Sweep<'a> {
    points: &'a [Vec2],
    bands: Vec<Band>,
    triangles: Triangles<'a>,
}

impl Sweep<'_> {
    /// Passes one place, where the polygon has the given vertices.
    fn visit(&mut self, vertices: &[usize]) -> Result<(), Error> {
        let (vertex, here) = (vertices[0] as u32, self.points[vertices[0]]);
        let side = |band: &Band| band.floor.edge.side_of(here);
        let first = self.bands.partition_point(|band| side(band).is_gt());
        let end = first + self.bands[first..].iter().take_while(|band| side(band).is_eq()).count();

        let mut passing = self.bands[first..end].iter().filter(|band| band.floor.edge.end != here);
        if let (Some(a), Some(b)) = (passing.next(), passing.next()) {
            return Err(crossing(a.floor, b.floor));
        }
        let leaving = self.strands_leaving(vertices, first..end);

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
            let opened = || (winding != 0).then(|| Box::new(Chain::new(vertex)));
            Band { floor, chain: if i + 1 == count { above.take() } else { opened() }, winding }
        });
        self.bands.splice(first..end, new_bands);
        self.check_neighbours(first)?;
        self.check_neighbours(first + count)
    }

    /// The strands that go on from the vertices' place, from the lowest to the highest.
    fn strands_leaving(&self, vertices: &[usize], arriving: std::ops::Range<usize>) -> Vec<Strand> {
        let (points, here) = (self.points, self.points[vertices[0]]);
        let mut strands: Vec<Strand> = self.bands[arriving].iter().map(|band| band.floor).collect();
        for &vertex in vertices {
            let previous = vertex.checked_sub(1).unwrap_or(points.len() - 1);
            let next = (vertex + 1) % points.len();
            // An edge that ends here gets the step that takes it out of its strand again.
            for (index, other, step) in
                [(vertex, points[next], 1), (previous, points[previous], -1)]
            {
                let edge = match sweep_order(here, other) {
                    Ordering::Less => Edge::new(here, other),
                    Ordering::Greater => Edge::new(other, here),
                    Ordering::Equal => continue,
                };
                strands.push(Strand { edge, index, step });
            }
        }
        strands.sort_by(|a, b| b.edge.turn_to(a.edge));
        strands.dedup_by(|next, kept| {
            let same_line = kept.edge.turn_to(next.edge).is_eq();
            if same_line {
                let goes_further = sweep_order(next.edge.end, kept.edge.end).is_gt();
                *kept = Strand {
                    step: kept.step + next.step,
                    ..if goes_further { *next } else { *kept }
                };
            }
            same_line
        });
        strands.retain(|strand| strand.edge.end != here);
        strands
    }

    /// Edges are neighbours at some time before they cross, so only neighbours need a test.
    fn check_neighbours(&self, upper: usize) -> Result<(), Error> {
        match self.bands.get(upper.wrapping_sub(1)).zip(self.bands.get(upper)) {
            Some((a, b)) if a.floor.edge.crosses(b.floor.edge) => Err(crossing(a.floor, b.floor)),
            _ => Ok(()),
        }
    }
}

fn crossing(a: Strand, b: Strand) -> Error {
    Error::EdgesCross { first: a.index.min(b.index), second: a.index.max(b.index) }
}
