//! A loose linear quadtree of boxes.

mod search;

use crate::error::Error;
use crate::math::{DVec2, morton};
use crate::shape::{Aabb, View, check};

/// A linear quadtree on [Morton codes](crate::morton): an index of boxes, for use without a
/// [`World`](crate::World).
///
/// A box is filed by its *size*, under the smallest cell that is as large as it, and by its
/// centre. So a tiny box across a border of the top cells is still tested only against its
/// neighbours. Only cells that hold something take memory. Boxes outside the area are filed at
/// its border, where they are still found.
///
/// Boxes are known by their place in the list that [`fill`](Self::fill) was given. Touching counts
/// as meeting, and all answers are exact.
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
    /// In the order of their cells, each cell before those inside it.
    entries: Vec<Entry>,
    /// In the same order.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    cell: Cell,
    bounds: Aabb,
    index: u32,
}

/// A cell, as the Morton code of the first of the finest cells in it, and its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    code: u32,
    level: u32,
}

/// A cell that has entries, or more than one quarter with entries.
#[derive(Clone, Copy, Debug)]
struct Node {
    /// Of all entries in and below the cell. They reach at most half a cell beyond it.
    bounds: Aabb,
    /// Where its own entries start and end, and where those below it end.
    first: u32,
    own_end: u32,
    end: u32,
    /// The next node that is not below this one.
    skip: u32,
}

impl Quadtree {
    /// The most levels below the root.
    pub const MAX_LEVELS: u32 = 15;
    /// The most boxes that a tree holds.
    pub const MAX_BOXES: usize = 1 << 30;
    /// A cell with no more entries than this, in and below it, is not divided.
    const FEW_ENTRIES: usize = 8;

    /// An empty tree that halves `area` this many times along each axis.
    ///
    /// # Errors
    /// If `levels` is above [`MAX_LEVELS`](Self::MAX_LEVELS), or the area is not a box that a
    /// world would accept.
    pub fn new(area: Aabb, levels: u32) -> Result<Self, Error> {
        check::shape(View::Aabb(area))?;
        if levels > Self::MAX_LEVELS {
            return Err(Error::TooMany { what: "levels", limit: Self::MAX_LEVELS as usize });
        }
        Ok(Self { area, levels, entries: Vec::new(), nodes: Vec::new() })
    }

    /// Replaces the tree's boxes, and keeps its memory.
    ///
    /// # Errors
    /// If a box has a NaN, an infinity, a negative size or a coordinate beyond
    /// [`MAX_COORDINATE`](crate::MAX_COORDINATE), or there are too many. The tree then keeps the
    /// boxes that it had.
    pub fn fill<I>(&mut self, boxes: I) -> Result<(), Error>
    where
        I: IntoIterator<Item = Aabb, IntoIter: Clone>,
    {
        let boxes = boxes.into_iter();
        for (index, bounds) in boxes.clone().enumerate() {
            if index == Self::MAX_BOXES {
                return Err(Error::TooMany { what: "boxes", limit: Self::MAX_BOXES });
            }
            check::shape(View::Aabb(bounds)).map_err(|error| error.in_list("box", index))?;
        }
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        entries.extend(boxes.zip(0..).map(|(bounds, index)| Entry {
            cell: self.cell_of(bounds),
            bounds,
            index,
        }));
        entries.sort_unstable_by_key(|entry| {
            u64::from(entry.cell.code) << 32 | u64::from(entry.cell.level)
        });
        self.entries = entries;

        self.nodes.clear();
        // Every node has entries of its own or two children.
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

    fn cell_of(&self, bounds: Aabb) -> Cell {
        let side = f64::from(1_u32 << Self::MAX_LEVELS);
        let whole = DVec2::between(self.area.min, self.area.max);
        // The casts saturate, and make 0 of the NaN that an area of no width gives.
        let in_cells =
            |part: DVec2| [part.x / whole.x, part.y / whole.y].map(|share| (share * side) as u32);
        let [width, height] = in_cells(DVec2::between(bounds.min, bounds.max));
        let level = width
            .max(height)
            .leading_zeros()
            .saturating_sub(u32::BITS - Self::MAX_LEVELS)
            .min(self.levels);
        let [x, y] = in_cells(DVec2::between(self.area.min, bounds.center()))
            .map(|at| at.min(side as u32 - 1) as u16);
        Cell { code: morton::encode(x, y) & !codes_within(level), level }
    }

    /// Adds the node for the smallest cell that has all these entries, and those below it.
    fn add_node(&mut self, first: usize, end: usize) -> Aabb {
        let entries = &self.entries[first..end];
        let (top, level) = (entries[0].cell, shared_level(entries));
        let own = if entries.len() <= Self::FEW_ENTRIES {
            entries.len()
        } else {
            entries.partition_point(|entry| entry.cell <= Cell { level, ..top })
        };

        let mut bounds =
            entries[..own].iter().map(|entry| entry.bounds).fold(entries[0].bounds, Aabb::union);

        let (place, mut next) = (self.nodes.len(), first + own);
        self.nodes.push(Node {
            bounds,
            first: first as u32,
            own_end: next as u32,
            end: end as u32,
            skip: 0,
        });
        while next < end {
            let last_code = self.entries[next].cell.code | codes_within(level + 1);
            let quarter_end = next
                + self.entries[next..end].partition_point(|entry| entry.cell.code <= last_code);
            bounds = bounds.union(self.add_node(next, quarter_end));
            next = quarter_end;
        }
        (self.nodes[place].bounds, self.nodes[place].skip) = (bounds, self.nodes.len() as u32);
        bounds
    }
}

/// The bits in which the codes within one cell of this level differ.
fn codes_within(level: u32) -> u32 {
    (1 << (2 * (Quadtree::MAX_LEVELS - level))) - 1
}

/// The level of the smallest cell that holds all of some sorted entries.
fn shared_level(entries: &[Entry]) -> u32 {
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
