//! A loose linear quadtree.
//!
//! Entries are sorted by the Morton code of their cell, so a subtree is a contiguous range. Nodes are
//! stored in depth-first order with skip links, so a traversal needs no stack. A node's bounds are
//! those of its entries, not of its cell.

use crate::error::Error;
use crate::math::{DVec2, Vec2, morton};
use crate::query::{AabbDifference, cast};
use crate::shape::{Aabb, Point, ShapeRef, validate};

/// A loose quadtree of axis-aligned boxes, for use without a [`World`](crate::World). It is stored as a
/// sorted list of [Morton codes](crate::morton).
///
/// A box goes into the smallest cell that is at least as large as the box and contains its centre. So a
/// tiny box on the border of two large cells is still tested only against its neighbours. Empty cells
/// take no memory. Boxes outside the area go into cells at its border, and are still found.
///
/// A box is identified by its index in the list given to [`fill`](Self::fill). Touching counts as
/// overlapping, and all results are exact.
///
/// ```
/// use kasuri::{Aabb, Quadtree};
///
/// let mut tree = Quadtree::new(Aabb::new([0.0, 0.0], [640.0, 480.0]), 6)?;
/// tree.fill([0.0, 8.0, 300.0].map(|x| Aabb::new([x, 0.0], [x + 8.0, 8.0])))?;
///
/// let mut pairs = Vec::new();
/// tree.pairs(&mut pairs);
/// assert_eq!(pairs, [(0, 1)]);
/// # Ok::<(), kasuri::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Quadtree {
    area: Aabb,
    levels: u32,
    /// Sorted by cell. Each cell comes before the cells inside it.
    entries: Vec<CellEntry>,
    /// In the same order as `entries`.
    nodes: Vec<QuadNode>,
}

#[derive(Clone, Copy, Debug)]
struct CellEntry {
    cell: MortonCell,
    bounds: Aabb,
    index: u32,
}

/// A cell: the Morton code of its first cell of the finest level, and its own level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct MortonCell {
    code: u32,
    level: u32,
}

/// A cell that has entries of its own, or several quadrants with entries.
#[derive(Clone, Copy, Debug)]
struct QuadNode {
    /// The bounds of all entries in the subtree. They reach at most half a cell beyond this cell.
    bounds: Aabb,
    /// The node's own entries are `first..own_end`, and those of its subtree are `first..end`.
    first: u32,
    own_end: u32,
    end: u32,
    /// The index of the next node outside this subtree.
    skip: u32,
}

impl Quadtree {
    /// Maximum number of levels below the root.
    pub const MAX_LEVELS: u32 = 15;
    /// Maximum number of boxes in a tree.
    pub const MAX_BOXES: usize = 1 << 30;
    /// A subtree with at most this number of entries is not subdivided.
    const MAX_LEAF_ENTRIES: usize = 8;

    /// An empty tree over `area`, which is halved `levels` times along each axis.
    ///
    /// # Errors
    /// Fails if `levels` is above [`MAX_LEVELS`](Self::MAX_LEVELS), or if the area is not a box that a
    /// world would accept.
    pub fn new(area: Aabb, levels: u32) -> Result<Self, Error> {
        validate::shape(ShapeRef::Aabb(area))?;
        if levels > Self::MAX_LEVELS {
            return Err(Error::TooMany { what: "levels", limit: Self::MAX_LEVELS as usize });
        }
        Ok(Self { area, levels, entries: Vec::new(), nodes: Vec::new() })
    }

    /// Replaces the tree's boxes, and reuses its memory.
    ///
    /// # Errors
    /// Fails if there are too many boxes, or if one has a NaN, an infinity, a negative size or a
    /// coordinate beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE). The tree keeps its old boxes in
    /// that case.
    pub fn fill<I>(&mut self, boxes: I) -> Result<(), Error>
    where
        I: IntoIterator<Item = Aabb, IntoIter: Clone>,
    {
        let boxes = boxes.into_iter();
        for (index, bounds) in boxes.clone().enumerate() {
            if index == Self::MAX_BOXES {
                return Err(Error::TooMany { what: "boxes", limit: Self::MAX_BOXES });
            }
            validate::shape(ShapeRef::Aabb(bounds)).map_err(|error| error.in_list("box", index))?;
        }
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        entries.extend(boxes.zip(0..).map(|(bounds, index)| CellEntry {
            cell: self.cell_of(bounds),
            bounds,
            index,
        }));
        entries.sort_unstable_by_key(|entry| {
            u64::from(entry.cell.code) << 32 | u64::from(entry.cell.level)
        });
        self.entries = entries;

        self.nodes.clear();
        // Every node has entries of its own or two children, so this is an upper bound.
        self.nodes.reserve(2 * self.entries.len());
        if !self.entries.is_empty() {
            self.add_node(0, self.entries.len());
        }
        Ok(())
    }

    /// The number of boxes.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn cell_of(&self, bounds: Aabb) -> MortonCell {
        let side = f64::from(1_u32 << Self::MAX_LEVELS);
        let whole = DVec2::between(self.area.min, self.area.max);
        // The casts saturate. They also turn into 0 the NaN that an area of zero width gives.
        let in_cells = |part: DVec2| {
            [part.x / whole.x, part.y / whole.y].map(|fraction| (fraction * side) as u32)
        };
        let [width, height] = in_cells(DVec2::between(bounds.min, bounds.max));
        let level = width
            .max(height)
            .leading_zeros()
            .saturating_sub(u32::BITS - Self::MAX_LEVELS)
            .min(self.levels);
        let [x, y] = in_cells(DVec2::between(self.area.min, bounds.center()))
            .map(|at| at.min(side as u32 - 1) as u16);
        MortonCell { code: morton::encode(x, y) & !codes_within(level), level }
    }

    /// Adds the subtree for the smallest cell that contains these entries. Returns its bounds.
    fn add_node(&mut self, first: usize, end: usize) -> Aabb {
        let entries = &self.entries[first..end];
        let (top, level) = (entries[0].cell, shared_level(entries));
        let own = if entries.len() <= Self::MAX_LEAF_ENTRIES {
            entries.len()
        } else {
            entries.partition_point(|entry| entry.cell <= MortonCell { level, ..top })
        };

        let mut bounds =
            entries[..own].iter().map(|entry| entry.bounds).fold(entries[0].bounds, Aabb::union);

        let (index, mut next) = (self.nodes.len(), first + own);
        self.nodes.push(QuadNode {
            bounds,
            first: first as u32,
            own_end: next as u32,
            end: end as u32,
            skip: 0,
        });
        while next < end {
            let last_code = self.entries[next].cell.code | codes_within(level + 1);
            let quadrant_end = next
                + self.entries[next..end].partition_point(|entry| entry.cell.code <= last_code);
            bounds = bounds.union(self.add_node(next, quadrant_end));
            next = quadrant_end;
        }
        (self.nodes[index].bounds, self.nodes[index].skip) = (bounds, self.nodes.len() as u32);
        bounds
    }
}

/// The bits in which the Morton codes within one cell of this level differ.
fn codes_within(level: u32) -> u32 {
    (1 << (2 * (Quadtree::MAX_LEVELS - level))) - 1
}

/// The level of the smallest cell that contains all of these sorted entries.
fn shared_level(entries: &[CellEntry]) -> u32 {
    let (top, last) = (entries[0].cell, entries[entries.len() - 1].cell);
    top.level
        .min(((top.code ^ last.code).leading_zeros() - (u32::BITS - 2 * Quadtree::MAX_LEVELS)) / 2)
}

#[cfg(feature = "inspect")]
impl Quadtree {
    pub(crate) fn cells(&self) -> impl Iterator<Item = Aabb> {
        let finest = self.area.size() / (1_u32 << Self::MAX_LEVELS) as f32;
        self.nodes.iter().map(move |node| {
            let entries = &self.entries[node.first as usize..node.end as usize];
            let level = shared_level(entries);
            let (x, y) = morton::decode(entries[0].cell.code & !codes_within(level));
            let min = self.area.min + [f32::from(x) * finest.x, f32::from(y) * finest.y].into();
            Aabb::new(min, min + finest * (1_u32 << (Self::MAX_LEVELS - level)) as f32)
        })
    }
}

impl Quadtree {
    /// Finds the boxes that overlap `region`. `found` is cleared, and then gets their indices in
    /// ascending order.
    pub fn overlapping(&self, region: Aabb, found: &mut Vec<usize>) {
        found.clear();
        if region.is_valid() {
            self.visit(
                0,
                |bounds| bounds.intersects(region),
                |entry| found.push(entry.index as usize),
            );
        }
        found.sort_unstable();
    }

    /// Casts a ray from `from` to `from + motion`. `hits` is cleared, and then gets the index and the
    /// [time of impact](cast) of each box on the ray, sorted by time and then by index.
    pub fn ray_all(
        &self,
        from: impl Into<[f32; 2]>,
        motion: impl Into<[f32; 2]>,
        hits: &mut Vec<(usize, f32)>,
    ) {
        /// A margin for the slab test, as a fraction of its lengths. It is thousands of times the `f64`
        /// rounding.
        const ROUNDING: f64 = 1e-12;
        let (from, motion) = (Point::new(from), Vec2::of(motion));
        let (direction, travel) =
            (DVec2::from(motion).unit().unwrap_or(DVec2::X), DVec2::from(motion).length());
        let near_the_ray = |bounds: Aabb| {
            let offsets = AabbDifference::between(from.bounds(), bounds);
            let line_interval = offsets.line_interval(direction, ROUNDING * offsets.extent());
            line_interval.is_some_and(|(first, last)| last >= 0.0 && first <= travel)
        };
        hits.clear();
        self.visit(0, near_the_ray, |entry| {
            hits.extend(
                cast(from, motion, entry.bounds, Vec2::ZERO)
                    .map(|impact| (entry.index as usize, impact.time)),
            );
        });
        hits.sort_unstable_by(|p, q| p.1.total_cmp(&q.1).then(p.0.cmp(&q.0)));
    }

    /// Finds all overlapping pairs. `pairs` is cleared, and then gets each `(i, j)` with `i < j`, in
    /// ascending order.
    pub fn pairs(&self, pairs: &mut Vec<(usize, usize)>) {
        pairs.clear();
        for (own, later) in self.entries.iter().zip(1..) {
            self.visit(
                later,
                |bounds| bounds.intersects(own.bounds),
                |other| {
                    pairs.push((
                        own.index.min(other.index) as usize,
                        own.index.max(other.index) as usize,
                    ));
                },
            );
        }
        pairs.sort_unstable();
    }

    /// Visits the entries from index `from` on whose bounds pass `wanted`, as do those of their
    /// ancestors.
    #[inline]
    fn visit(&self, from: u32, wanted: impl Fn(Aabb) -> bool, mut visit: impl FnMut(&CellEntry)) {
        let wanted = |bounds: Aabb| {
            #[cfg(feature = "inspect")]
            crate::util::counters::count_tests(1);
            wanted(bounds)
        };
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            if node.end <= from || !wanted(node.bounds) {
                next = node.skip as usize;
                continue;
            }
            let own = &self.entries
                [node.first.max(from).min(node.own_end) as usize..node.own_end as usize];
            own.iter().filter(|entry| wanted(entry.bounds)).for_each(&mut visit);
            next += 1;
        }
    }
}
