//! Room layout by binary space partitioning (BSP), with corridors from a minimum spanning tree.
//!
//! The map is split recursively along its longer axis, and each leaf gets one room. Each split
//! reserves a *lane*: a strip as wide as a corridor, which belongs to no leaf. Leaves that face
//! each other across a lane are candidate edges. Kruskal's algorithm selects a spanning tree, and
//! the cheapest remaining edges are added to make loops.
//!
//! The usual BSP generator connects only sibling subtrees, which gives no loops.
//!
//! Invariant: a corridor stays within its two leaves and their lane, so it never cuts through a
//! third room.

use std::ops::Range;

use kasuri::tiles::Tile;

use super::leaf::{Leaf, Rect};
use super::rng::Rng;
use crate::union_find::UnionFind;

/// One in `JUNCTION_ODDS` of the leaves with several corridors gets a junction instead of a room.
const JUNCTION_ODDS: i64 = 7;
/// Maximum number of leaves. The default settings stay below it in a map of the maximum size.
pub(super) const MAX_LEAVES: usize = 1 << 21;

/// The validated settings of a [`Rooms`](super::Rooms) generator. Lengths are in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Params {
    pub(super) min_room: i64,
    pub(super) max_room: i64,
    pub(super) corridor: i64,
    /// The fraction of redundant edges to keep, in thousandths.
    pub(super) loops: usize,
}

/// A candidate corridor between two leaves. The second leaf has the greater coordinate on `axis`.
#[derive(Clone, Copy)]
struct Edge {
    ends: [u32; 2],
    axis: u8,
    cost: u32,
}

pub(super) struct Layout {
    pub(super) leaves: Vec<Leaf>,
    edges: Vec<Edge>,
    params: Params,
}

impl Layout {
    pub(super) fn new(bounds: Rect, params: Params, rng: &mut Rng) -> Self {
        let mut layout = Self { leaves: Vec::new(), edges: Vec::new(), params };
        layout.split(bounds, rng);
        if layout.leaves.len() <= MAX_LEAVES {
            layout.choose_edges(rng);
        }
        layout
    }

    /// Splits `bounds` recursively, and returns the index range of the new leaves. Splitting stops
    /// past [`MAX_LEAVES`], and such a layout must be refused.
    fn split(&mut self, bounds: Rect, rng: &mut Rng) -> Range<usize> {
        let Params { min_room, max_room, corridor, .. } = self.params;
        let (first, axis) = (self.leaves.len(), usize::from(bounds.size(1) > bounds.size(0)));
        let (min_side, shared) = (min_room + 2, bounds.size(axis) - corridor);
        if first >= MAX_LEAVES
            || shared < 2 * min_side
            || bounds.size(axis) <= rng.range(max_room + 2, max_room * 3 / 2 + 3)
        {
            self.leaves.push(self.leaf(bounds, rng));
            return first..first + 1;
        }
        let margin = min_side.max(shared / 3);
        let lane = bounds.min[axis] + rng.range(margin, shared - margin);
        let (mut near, mut far) = (bounds, bounds);
        (near.max[axis], far.min[axis]) = (lane, lane + corridor);
        let (near, far) = (self.split(near, rng), self.split(far, rng));
        for ends in
            neighbours([&self.leaves[near], &self.leaves[far.clone()]], axis, lane, corridor)
        {
            let ends = [first + ends[0], far.start + ends[1]];
            let cost = cost(&self.leaves[ends[0]], &self.leaves[ends[1]], axis, corridor, rng);
            self.edges.push(Edge { ends: ends.map(|end| end as u32), axis: axis as u8, cost });
        }
        first..far.end
    }

    fn leaf(&self, bounds: Rect, rng: &mut Rng) -> Leaf {
        let Params { min_room, max_room, corridor, .. } = self.params;
        let fits = [0, 1].map(|axis| max_room.min(bounds.size(axis) - 2));
        let size = fits.map(|max_side| {
            rng.range(min_room.max(max_side / 2), max_side).max(rng.range(min_room, max_side))
        });
        let size = size.map(|side| side.min(2 * size[0].min(size[1]) + 1));
        let room = Rect::new(
            [0, 1].map(|axis| rng.range(bounds.min[axis] + 1, bounds.max[axis] - 1 - size[axis])),
            size,
        );
        let door = [0, 1].map(|axis| {
            let inset = i64::from(size[axis] >= corridor + 2);
            rng.range(room.min[axis] + inset, room.max[axis] - corridor - inset)
        });
        Leaf { bounds, room, door, is_junction: false }
    }

    /// Keeps the edges of the minimum spanning tree and the loops, and then chooses the junctions.
    fn choose_edges(&mut self, rng: &mut Rng) {
        self.edges.sort_unstable_by_key(|edge| (edge.cost, edge.ends));
        let (mut sets, mut degrees) =
            (UnionFind::new(self.leaves.len()), vec![0_u8; self.leaves.len()]);
        let redundant = self.edges.len() + 1 - self.leaves.len();
        let mut loops = (redundant as u64 * self.params.loops as u64).div_ceil(1000);
        self.edges.retain(|&Edge { ends, .. }| {
            let is_loop = !sets.union(ends[0], ends[1]);
            let is_kept = !is_loop || loops > 0;
            loops -= u64::from(is_loop && is_kept);
            for end in ends.into_iter().filter(|_| is_kept) {
                degrees[end as usize] = degrees[end as usize].saturating_add(1);
            }
            is_kept
        });
        // The first and last leaves stay rooms, because they hold the start and the exit.
        let (count, width) = (self.leaves.len(), self.params.corridor);
        for (leaf, degree) in self.leaves.iter_mut().zip(degrees).take(count - 1).skip(1) {
            if degree >= 2 && rng.one_in(JUNCTION_ODDS) {
                (leaf.room, leaf.is_junction) = (Rect::new(leaf.door, [width; 2]), true);
            }
        }
    }

    pub(super) fn carve(&self, window: Rect, tiles: &mut [Tile]) {
        self.leaves.iter().for_each(|leaf| leaf.carve(window, tiles));
        for edge in &self.edges {
            let [near, far] = edge.ends.map(|end| &self.leaves[end as usize]);
            near.join(far, edge.axis.into(), self.params.corridor, window, tiles);
        }
    }

    pub(super) fn rooms(&self) -> impl DoubleEndedIterator<Item = Rect> {
        self.leaves.iter().filter(|leaf| !leaf.is_junction).map(|leaf| leaf.room)
    }
}

/// The pairs of leaves that face each other across a lane, as indices into the two lists.
pub(super) fn neighbours(
    sides: [&[Leaf]; 2],
    axis: usize,
    lane: i64,
    width: i64,
) -> Vec<[usize; 2]> {
    let [near, far] = [0, 1].map(|side| {
        let all_bounds = sides[side].iter().map(|leaf| leaf.bounds).enumerate();
        let at_lane = all_bounds
            .filter(|(_, bounds)| [bounds.max[axis], bounds.min[axis] - width][side] == lane);
        let mut spans: Vec<_> = at_lane
            .map(|(index, bounds)| (bounds.min[1 - axis], bounds.max[1 - axis], index))
            .collect();
        spans.sort_unstable();
        spans
    });
    let (mut pairs, mut next) = (Vec::new(), [0, 0]);
    while let (Some(a), Some(b)) = (near.get(next[0]), far.get(next[1])) {
        if a.0.max(b.0) < a.1.min(b.1) {
            pairs.push([a.2, b.2]);
        }
        next[usize::from(b.1 < a.1)] += 1;
    }
    pairs
}

/// The weight of an edge. Short, straight corridors are cheapest, and a random term adds variety.
pub(super) fn cost(near: &Leaf, far: &Leaf, axis: usize, width: i64, rng: &mut Rng) -> u32 {
    let detour = match near.straight_span(far, axis, width) {
        Some(_) => 0,
        None => (near.door[1 - axis] - far.door[1 - axis]).abs(),
    };
    (far.room.min[axis] - near.room.max[axis] + detour + rng.range(0, near.bounds.size(axis)))
        as u32
}
