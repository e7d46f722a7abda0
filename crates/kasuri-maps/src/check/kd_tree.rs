//! An adaptive k-d tree for "does any shape overlap this?" queries.
//!
//! `TileMap` finds the *first* overlapping wall, so it tests every wall whose bounds are near. That
//! is slow when many walls are piled up. This tree stops at any hit, and assigns shapes to nodes by
//! an exact overlap test instead of by their bounds.
//!
//! The tree is built lazily. A leaf is split at the middle of its longer axis once failed tests in
//! it have cost more than the split would. So only frequently queried regions are subdivided.
//!
//! Invariant: a leaf lists every shape that overlaps it, so a shape may be in many leaves.

use std::collections::HashMap;

use kasuri::{Aabb, Shape, overlaps};

/// A leaf with at most this number of shapes is never split.
const LEAF_SIZE: usize = 8;
/// The cost of a split, in overlap tests per shape.
const SPLIT_COST: usize = 2;
/// Splitting stops when the tree holds about this number of `u32` entries (256 MiB).
const MAX_ENTRIES: usize = 1 << 26;

pub(super) struct KdTree<'a> {
    root: Option<Node>,
    store: Store<'a>,
}

struct Store<'a> {
    shapes: Vec<&'a Shape>,
    /// For each shape, the last query that tested it. This avoids testing it again in another leaf.
    last_query: Vec<u64>,
    query: u64,
    min_side: f32,
    entries: usize,
}

struct Node {
    bounds: Aabb,
    kind: NodeKind,
}

enum NodeKind {
    Leaf { indices: Vec<u32>, misses: usize },
    Branch(Vec<Node>),
}

impl<'a> KdTree<'a> {
    /// Builds a tree of valid shapes. A node whose sides are at most `min_side` is not split.
    pub(super) fn new(mut shapes: Vec<&'a Shape>, min_side: f32) -> Self {
        debug_assert!(min_side > 0.0);
        remove_duplicates(&mut shapes);
        let (count, everywhere) = (shapes.len(), Aabb::new([f32::MIN; 2], [f32::MAX; 2]));
        let store = Store { shapes, last_query: vec![0; count], query: 0, min_side, entries: 0 };
        Self { root: store.leaf(everywhere, (0..count as u32).collect()), store }
    }

    /// Whether `test` holds for any shape. `test` must be false for shapes that do not overlap
    /// `region`.
    pub(super) fn any(&mut self, region: Aabb, mut test: impl FnMut(&Shape) -> bool) -> bool {
        self.store.query += 1;
        self.root.as_mut().is_some_and(|root| self.store.any(root, region, &mut test))
    }
}

/// Removes identical shapes, which no split could separate. To keep the time linear, a shape is
/// compared only with the first few that have the same bounds.
fn remove_duplicates(shapes: &mut Vec<&Shape>) {
    let mut by_bounds: HashMap<_, Vec<&Shape>> = HashMap::new();
    shapes.retain(|&shape| {
        let Aabb { min, max } = shape.bounds();
        let alike = by_bounds.entry([min.x, min.y, max.x, max.y].map(f32::to_bits)).or_default();
        let is_new = !alike.contains(&shape);
        alike.extend((is_new && alike.len() < LEAF_SIZE).then_some(shape));
        is_new
    });
}

impl Store<'_> {
    /// A leaf whose bounds are those of its shapes, clipped to `within`. Returns `None` for no
    /// shapes.
    fn leaf(&self, within: Aabb, indices: Vec<u32>) -> Option<Node> {
        let boxes = indices.iter().map(|&shape_index| self.shapes[shape_index as usize].bounds());
        let all = boxes.reduce(Aabb::union)?;
        let bounds = Aabb::new(
            [all.min.x.max(within.min.x), all.min.y.max(within.min.y)],
            [all.max.x.min(within.max.x), all.max.y.min(within.max.y)],
        );
        Some(Node { bounds, kind: NodeKind::Leaf { indices, misses: 0 } })
    }

    fn any(
        &mut self,
        node: &mut Node,
        region: Aabb,
        test: &mut impl FnMut(&Shape) -> bool,
    ) -> bool {
        if !overlaps(node.bounds, region) {
            return false;
        }
        let (indices, misses) = match &mut node.kind {
            NodeKind::Branch(children) => {
                return children.iter_mut().any(|half| self.any(half, region, test));
            }
            NodeKind::Leaf { indices, misses } => (indices, misses),
        };
        let found = indices.iter().position(|&shape_index| {
            let last = std::mem::replace(&mut self.last_query[shape_index as usize], self.query);
            last != self.query && test(self.shapes[shape_index as usize])
        });
        // Move the hit to the front: the next query is usually close to this one.
        indices.swap(0, found.unwrap_or_default());
        *misses = misses.saturating_add(found.unwrap_or(indices.len()));
        if indices.len() > LEAF_SIZE
            && *misses >= SPLIT_COST * indices.len()
            && let Some(children) = self.split(node.bounds, indices)
        {
            node.kind = NodeKind::Branch(children);
        }
        found.is_some()
    }

    fn split(&mut self, bounds: Aabb, indices: &[u32]) -> Option<Vec<Node>> {
        let [min, max, middle] = [bounds.min, bounds.max, bounds.center()].map(|at| at.to_array());
        let axis = usize::from(max[1] - min[1] > max[0] - min[0]);
        if max[axis] - min[axis] <= self.min_side
            || [min[axis], max[axis]].contains(&middle[axis])
            || self.entries > MAX_ENTRIES
        {
            return None;
        }
        let (mut first_max, mut second_min) = (max, min);
        (first_max[axis], second_min[axis]) = (middle[axis], middle[axis]);
        let mut children = Vec::with_capacity(2);
        for half in [Aabb::new(min, first_max), Aabb::new(second_min, max)] {
            let is_inside = |&shape_index: &u32| overlaps(self.shapes[shape_index as usize], half);
            let mut inside: Vec<u32> = indices.iter().copied().filter(is_inside).collect();
            inside.shrink_to_fit();
            self.entries += inside.len() + size_of::<Node>() / size_of::<u32>();
            children.extend(self.leaf(half, inside));
        }
        self.entries = self.entries.saturating_sub(indices.len());
        Some(children)
    }
}

#[cfg(test)]
mod tests {
    use crate::seed::seeded;
    use kasuri::{Circle, Point, Segment};
    use rand::Rng;

    use super::*;

    const COUNT: usize = 500;
    const SIDE: f32 = 100.0;

    /// Queries short segments all over a square. Returns the mean number of shapes tested per
    /// query.
    fn tests_per_query(mut shape: impl FnMut([f32; 4]) -> Shape) -> usize {
        let mut rng = seeded(1);
        let shapes: Vec<Shape> =
            (0..COUNT).map(|_| shape([(); 4].map(|()| rng.random_range(0.0..SIDE)))).collect();
        let (mut index, mut tests) = (KdTree::new(shapes.iter().collect(), 0.5), 0);
        let positions = (0..100_u8).flat_map(|y| (0..100_u8).map(move |x| [x, y].map(f32::from)));
        for [x, y] in positions.clone() {
            let line = Segment::new([x, y], [x + 1.0, y]);
            let found = index.any(line.bounds(), |shape| {
                tests += 1;
                overlaps(shape, line)
            });
            assert_eq!(found, shapes.iter().any(|shape| overlaps(shape, line)), "at {x}, {y}");
        }
        tests / positions.count()
    }

    #[test]
    fn duplicates_are_tested_once() {
        let crossed =
            [[0.0, 1.0], [1.0, 0.0]].map(|[a, b]| Segment::new([0.0, a], [1.0, b]).into());
        let (mut index, mut tested) =
            (KdTree::new(crossed.iter().cycle().take(COUNT).collect(), 1.0), Vec::new());
        index.any(Aabb::new([0.0; 2], [1.0; 2]), |shape| {
            tested.push(shape.clone());
            false
        });
        assert_eq!(tested, crossed);
    }

    #[test]
    fn the_tree_agrees_with_brute_force_and_tests_few_shapes() {
        let tests = [
            tests_per_query(|[x, ..]| Circle::new([50.0 + x / SIDE, 50.0], 30.0).into()),
            tests_per_query(|[x, ..]| Segment::new([x / SIDE, 0.0], [SIDE; 2]).into()),
            tests_per_query(|[a, b, c, d]| Segment::new([a, b], [c, d]).into()),
            tests_per_query(|[x, y, ..]| Point::new([x.round(), y.round()]).into()),
            tests_per_query(|[x, ..]| Aabb::new([20.0 + x / SIDE; 2], [70.0; 2]).into()),
        ];
        assert!(tests.iter().all(|&tests| tests < COUNT / 10), "{tests:?}");
    }
}
