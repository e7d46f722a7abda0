//! Cutting triangles off the regions that a sweep passes over.

use std::collections::VecDeque;

use crate::math::Vec2;
use crate::math::predicates::Edge;

/// The border between the part of a region that is already triangles and the part that is not,
/// from the region's floor to its ceiling.
pub(super) struct Chain {
    vertices: VecDeque<u32>,
    /// The place of the vertex that the sweep met last. Any new point in the region can see it.
    newest: usize,
}

impl Chain {
    pub(super) fn new(vertex: u32) -> Self {
        Self { vertices: VecDeque::from([vertex]), newest: 0 }
    }

    /// Keeps the lower part and returns the upper. Both have the newest vertex.
    pub(super) fn split_at_newest(&mut self) -> Self {
        // Copying the shorter part keeps the whole sweep near linear.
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

    /// Adds a vertex on the region's ceiling, and cuts off all that it sees.
    pub(super) fn extend_top(&mut self, chain: &mut Chain, vertex: u32) {
        let vertices = &mut chain.vertices;
        while let len @ 2.. = vertices.len()
            && self.cut([vertices[len - 2], vertex, vertices[len - 1]])
        {
            vertices.pop_back();
        }
        chain.newest = vertices.len();
        vertices.push_back(vertex);
    }

    /// Adds a vertex on the region's floor, and cuts off all that it sees.
    pub(super) fn extend_bottom(&mut self, chain: &mut Chain, vertex: u32) {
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
