//! The peers' spatial indexes and the hand-written baselines, behind one interface.

mod box2d;
mod broccoli;
mod grid;
mod obvhs;
mod packed;
mod parry;
mod quadtree;

pub use self::box2d::{Box2dTree, Box2dUpdate};
pub use self::broccoli::BroccoliTree;
pub use self::grid::HashedGrid;
pub use self::obvhs::ObvhsTree;
pub use self::packed::PackedTree;
pub use self::parry::{ParryBvh, ParryUpdate};
pub use self::quadtree::ClassicQuadtree;

#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub min: [f32; 2],
    pub max: [f32; 2],
}

impl Bounds {
    pub fn around([x, y]: [f32; 2], half_size: f32) -> Self {
        Self { min: [x - half_size, y - half_size], max: [x + half_size, y + half_size] }
    }

    pub fn expanded(self, margin: f32) -> Self {
        Self { min: self.min.map(|min| min - margin), max: self.max.map(|max| max + margin) }
    }

    pub fn union(self, other: Self) -> Self {
        let (min, max) = (
            [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        );
        Self { min, max }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.min[0] <= other.max[0])
            & (self.min[1] <= other.max[1])
            & (other.min[0] <= self.max[0])
            & (other.min[1] <= self.max[1])
    }

    pub fn contains(self, other: Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }
}

/// A spatial index of AABBs. The id of an AABB is its index in the slice.
pub trait Index {
    /// Builds the index from all AABBs.
    fn fill(&mut self, boxes: &[Bounds]);

    /// Updates the index for AABBs that `moved` a little, and for those that were `replaced` by new
    /// objects.
    fn update(&mut self, boxes: &[Bounds], _moved: &[u32], _replaced: &[u32]) {
        self.fill(boxes);
    }

    /// Calls `found` with a region's id and an AABB's id, for each AABB that overlaps a region.
    fn query_each(
        &mut self,
        regions: impl Iterator<Item = (u32, Bounds)>,
        found: impl FnMut(u32, u32),
    );

    /// Calls `found` once for each pair of overlapping AABBs.
    fn pairs(&mut self, boxes: &[Bounds], mut found: impl FnMut(u32, u32)) {
        self.query_each((0..).zip(boxes.iter().copied()), |a, b| {
            if a < b {
                found(a, b);
            }
        });
    }

    /// Calls `found` once for each pair of overlapping AABBs of which at least one has changed.
    fn changed_pairs(
        &mut self,
        boxes: &[Bounds],
        changed: impl Iterator<Item = u32>,
        is_changed: &[bool],
        mut found: impl FnMut(u32, u32),
    ) {
        query_changed(self, boxes, changed, is_changed, &mut found);
    }

    /// Returns the id and the time of a ray's first hit. `time` gives an object's time of impact, as a
    /// fraction of `motion`. An index without a raycast of its own searches the ray's box.
    fn first_hit(
        &mut self,
        from: [f32; 2],
        motion: [f32; 2],
        time: impl Fn(u32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let (to, mut first) = ([0, 1].map(|axis| from[axis] + motion[axis]), None::<(u32, f32)>);
        self.query_each(
            [(0, Bounds::around(from, 0.0).union(Bounds::around(to, 0.0)))].into_iter(),
            |_, id| {
                let earlier = time(id).filter(|&time| first.is_none_or(|first| time < first.1));
                first = earlier.map(|time| (id, time)).or(first);
            },
        );
        first
    }
}

/// An index that also supports single moves between queries.
pub trait DynamicIndex: Index {
    /// Moves one AABB. The next query must see the move.
    fn move_one(&mut self, id: u32, bounds: Bounds);

    /// Does the maintenance that the index needs after a frame's moves.
    fn end_frame(&mut self) {}
}

fn query_changed(
    index: &mut (impl Index + ?Sized),
    boxes: &[Bounds],
    changed: impl Iterator<Item = u32>,
    is_changed: &[bool],
    found: &mut impl FnMut(u32, u32),
) {
    index.query_each(changed.map(|id| (id, boxes[id as usize])), |a, b| {
        if a < b || !is_changed[b as usize] {
            found(a, b);
        }
    });
}
