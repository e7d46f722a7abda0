//! A large ring with the bounds of its longer runs, for asking about many points.

use std::ops::{ControlFlow, Range};

use crate::math::Vec2;
use crate::query::runs::{Chain, Search, halves_of};
use crate::shape::{Aabb, Core};

/// The ring is halved so often. The bounds lie on the stack, since a query allocates nothing.
const LEVELS: u32 = 8;

pub(super) struct Boxed<'a> {
    ring: &'a Core<'a>,
    /// The whole is at 1, and the halves of `n` are at `2n` and `2n + 1`.
    bounds: [Aabb; 2 << LEVELS],
}

fn is_leaf(node: usize, run: &Range<usize>) -> bool {
    node >> LEVELS != 0 || run.len() < 4
}

impl<'a> Boxed<'a> {
    pub(super) fn new(ring: &'a Core<'a>) -> Self {
        let mut boxed = Self { ring, bounds: [Aabb::around(Vec2::ZERO, []); _] };
        boxed.fill(1, 0..ring.len());
        boxed
    }

    fn fill(&mut self, node: usize, run: Range<usize>) -> Aabb {
        self.bounds[node] = if is_leaf(node, &run) {
            self.ring.bounds_of(run)
        } else {
            let [first, second] = halves_of(run);
            self.fill(2 * node, first).union(self.fill(2 * node + 1, second))
        };
        self.bounds[node]
    }

    /// The same as [`Core::winds_around`].
    pub(super) fn winds_around(&self, point: Vec2) -> bool {
        let mut winding = Winding { ring: self.ring, point, count: 0 };
        winding.run(&Core::point(point), self);
        winding.count != 0
    }
}

impl Chain for Boxed<'_> {
    fn len(&self) -> usize {
        self.ring.len()
    }

    fn bounds_of(&self, run: Range<usize>) -> Aabb {
        let (mut node, mut own) = (1, 0..self.len());
        while own != run {
            if is_leaf(node, &own) {
                return self.ring.bounds_of(run);
            }
            let halves = halves_of(own);
            let half = usize::from(run.start >= halves[1].start);
            (node, own) = (2 * node + half, halves[half].clone());
        }
        self.bounds[node]
    }
}

/// Counts the edges that cross the line from a point towards +x.
struct Winding<'a> {
    ring: &'a Core<'a>,
    point: Vec2,
    count: i32,
}

impl Search for Winding<'_> {
    fn rank(&self, _: Aabb, Aabb { min, max }: Aabb) -> Option<f64> {
        ((min.y..max.y).contains(&self.point.y) && self.point.x <= max.x).then_some(0.0)
    }

    fn visit(&mut self, _: Range<usize>, run: Range<usize>) -> ControlFlow<()> {
        for edge in self.ring.edges(run) {
            let ends_below = [edge.start, edge.end].map(|end| end.y <= self.point.y);
            self.count += Core::crossing(ends_below, || edge.side_of(self.point));
        }
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;
    use crate::math::Rotation;
    use crate::query::nearest::{nearest, nearest_among};
    use crate::shape::{Polygon, View};

    #[test]
    fn it_answers_as_the_plain_ring_does() {
        let mut rng = Pcg64::seed_from_u64(1);
        for count in [9, 33, 257, 3000] {
            let corner = |index: usize| {
                let way = Rotation::from_degrees(360.0 * index as f32 / count as f32).direction();
                way * rng.random_range(10.0..40.0)
            };
            let star = Polygon::new((0..count).map(corner)).unwrap();
            let ring = Core::of(View::of(&star)).unwrap();
            let boxed = Boxed::new(&ring);
            for level in star.points().take(200) {
                let point = Vec2::new(rng.random_range(-40.0..40.0), level.y);
                assert_eq!(boxed.winds_around(point), ring.winds_around(point));
                let point = &Core::point(point);
                assert!(nearest_among(point, &ring, &boxed).offset == nearest(point, &ring).offset);
            }
        }
    }
}
