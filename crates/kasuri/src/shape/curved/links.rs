//! The harmful part of a beam, without its harmless ends.

use std::ops::Range;

use super::BeamRef;
use crate::math::DVec2;
use crate::shape::{Aabb, Circle, LEAF_EDGES};

/// One or more links of a valid beam. Link `i` runs from node `i` to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Links<'a> {
    pub(crate) beam: BeamRef<'a>,
    /// The number of the beam's links before the first of these.
    pub(crate) skipped: usize,
    len: usize,
    ends: [Circle; 2],
}

impl<'a> Links<'a> {
    /// Returns `None` if the beam is invalid or has no harmful part. A single node is a link to itself.
    #[inline]
    pub(crate) fn of(beam: BeamRef<'a>) -> Option<Self> {
        let all = beam.len().checked_sub(1).filter(|_| beam.is_valid())?;
        if beam.harmless == [0.0; 2] {
            return Some(Self {
                beam,
                skipped: 0,
                len: all.max(1),
                ends: [beam.node(0), beam.node(all)],
            });
        }
        let first = Cut::after(beam.nodes(), beam.harmless[0])?;
        let last = Cut::after(beam.nodes().rev(), beam.harmless[1])?;
        let len = all.checked_sub(first.link + last.link)?;
        (len > 1 || (len == 1 && first.fraction + last.fraction <= 1.0)).then_some(Self {
            beam,
            skipped: first.link,
            len,
            ends: [first.node, last.node],
        })
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn node(&self, index: usize) -> Circle {
        match index {
            0 => self.ends[0],
            _ if index == self.len => self.ends[1],
            _ => self.beam.node(self.skipped + index),
        }
    }

    /// A box around the centre lines of a range of links.
    #[inline]
    pub(crate) fn bounds_of(&self, run: Range<usize>) -> Aabb {
        match self.beam.edge_bvh().filter(|_| run.len() > LEAF_EDGES) {
            Some(tree) => tree.bounds_of(self.skipped + run.start..self.skipped + run.end),
            None => Aabb::around(self.node(run.end).center, run.map(|at| self.node(at).center)),
        }
    }

    #[inline]
    pub(crate) fn nodes(self) -> impl Iterator<Item = Circle> + Clone + use<'a> {
        (0..self.len + 1).map(move |index| self.node(index))
    }
}

/// The point at which a harmless end stops.
struct Cut {
    link: usize,
    fraction: f64,
    node: Circle,
}

impl Cut {
    /// The cut at `length` along the nodes, or `None` if they are shorter.
    fn after(nodes: impl Iterator<Item = Circle> + Clone, length: f32) -> Option<Self> {
        let mut left = f64::from(length);
        for (link, (start, end)) in nodes.clone().zip(nodes.skip(1)).enumerate() {
            let length = DVec2::between(start.center, end.center).length();
            if left <= length {
                let fraction = if left > 0.0 { left / length } else { 0.0 };
                return Some(Self { link, fraction, node: start.towards(end, fraction) });
            }
            left -= length;
        }
        None
    }
}
