//! The peers' spatial indexes and the hand-written baselines, behind one interface.

mod box2d;
mod broccoli;
mod grid;
mod parry;
mod quadtree;

pub use self::box2d::{Box2dTree, Box2dUpdate};
pub use self::broccoli::BroccoliTree;
pub use self::grid::HashedGrid;
pub use self::parry::{ParryBvh, ParryUpdate};
pub use self::quadtree::ClassicQuadtree;

#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub min: [f32; 2],
    pub max: [f32; 2],
}

impl Bounds {
    pub fn around([x, y]: [f32; 2], reach: f32) -> Self {
        Self { min: [x - reach, y - reach], max: [x + reach, y + reach] }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min.map(|min| min - margin), max: self.max.map(|max| max + margin) }
    }

    pub fn meets(self, other: Self) -> bool {
        (self.min[0] <= other.max[0])
            & (self.min[1] <= other.max[1])
            & (other.min[0] <= self.max[0])
            & (other.min[1] <= self.max[1])
    }

    pub fn contains(self, other: Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }
}

/// An index of boxes, which are known by their place in the slice.
pub trait Index {
    /// Takes all the boxes, for the first time.
    fn fill(&mut self, boxes: &[Bounds]);

    /// Catches up with boxes that `moved` a little, and ones that were `replaced` by new objects.
    fn update(&mut self, boxes: &[Bounds], _moved: &[u32], _replaced: &[u32]) {
        self.fill(boxes);
    }

    /// Calls `found` with each region's number and each box that meets the region.
    fn query_each(
        &mut self,
        regions: impl Iterator<Item = (u32, Bounds)>,
        found: impl FnMut(u32, u32),
    );

    /// Calls `found` once with each pair of boxes that meet.
    fn pairs(&mut self, boxes: &[Bounds], mut found: impl FnMut(u32, u32)) {
        self.query_each((0..).zip(boxes.iter().copied()), |a, b| {
            if a < b {
                found(a, b);
            }
        });
    }

    /// Calls `found` once with each pair of boxes that meet and of which one `is_changed`.
    fn changed_pairs(
        &mut self,
        boxes: &[Bounds],
        changed: impl Iterator<Item = u32>,
        is_changed: &[bool],
        mut found: impl FnMut(u32, u32),
    ) {
        query_changed(self, boxes, changed, is_changed, &mut found);
    }
}

/// An index that also takes rays, and moves between questions.
pub trait LiveIndex: Index {
    /// The box with the least `time`, which is the share of the motion at which it is hit.
    fn first_hit(
        &self,
        from: [f32; 2],
        motion: [f32; 2],
        time: impl Fn(u32) -> Option<f32>,
    ) -> Option<(u32, f32)>;

    /// The next question must see the move.
    fn move_one(&mut self, id: u32, bounds: Bounds);

    /// Tidies up after a frame's moves.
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
