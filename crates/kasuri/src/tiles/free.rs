//! Walls that stand free of the grid, in a tree.

use super::grid::Grid;
use super::search::{Limit, Probe};
use super::{Chunk, Solid, Tile, Wall, WallId};
use crate::broad::{Extent, Found, Item, Joiner, MAX_IDS, Question, Tools, Tree};
use crate::error::Error;
use crate::math::{Pose, simd};
use crate::shape::{Shape, View};

#[derive(Clone, Debug)]
pub(super) struct FreeWall {
    pub(super) shape: Shape,
    pub(super) tile: Tile,
    /// The map's origin when the shape was given, and where that now is. So shifts lose nothing.
    pub(super) origin: Chunk,
    pub(super) pose: Pose,
}

impl FreeWall {
    fn view(&self) -> View<'_> {
        View::placed(&self.shape, self.pose)
    }
}

#[derive(Debug, Default)]
pub(super) struct FreeWalls {
    /// Each with its generation.
    pub(super) slots: Vec<(u32, Option<FreeWall>)>,
    /// The last is used first.
    pub(super) vacant: Vec<u32>,
    extents: Vec<Extent>,
    tree: Tree,
    joiner: Joiner,
}

pub(super) fn check_count(count: usize) -> Result<(), Error> {
    let too_many = Error::TooMany { what: "free-standing walls", limit: MAX_IDS - 1 };
    (count < MAX_IDS).then_some(()).ok_or(too_many)
}

impl FreeWalls {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.slots.len() == self.vacant.len()
    }

    /// For a valid shape.
    pub(super) fn add(&mut self, shape: Shape, tile: Tile, origin: Chunk) -> Result<WallId, Error> {
        let index = self.vacant.pop().unwrap_or(self.slots.len() as u32);
        check_count(index as usize + 1)?;
        if index as usize == self.slots.len() {
            self.slots.push((1, None));
            self.extents.push(Extent::default());
        }
        self.extents[index as usize] = Extent::squeezed(shape.bounds());
        let (generation, slot) = &mut self.slots[index as usize];
        *slot = Some(FreeWall { shape: shape.baked(), tile, origin, pose: Pose::IDENTITY });
        let id = WallId { index, generation: *generation };
        self.refresh(Some(index));
        Ok(id)
    }

    pub(super) fn remove(&mut self, id: WallId) -> bool {
        let is_there = self.get(id).is_some();
        if is_there {
            self.slots[id.index()] = (id.generation.checked_add(1).unwrap_or(1), None);
            self.vacant.push(id.index);
            self.refresh(Some(id.index));
        }
        is_there
    }

    pub(super) fn get(&self, id: WallId) -> Option<(Shape, Tile)> {
        let wall = self.slots.get(id.index()).filter(|slot| slot.0 == id.generation)?.1.as_ref()?;
        Some((
            if wall.pose.is_identity() { wall.shape.clone() } else { wall.shape.placed(wall.pose) },
            wall.tile,
        ))
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = WallId> {
        let used = (0..).zip(&self.slots).filter(|(_, slot)| slot.1.is_some());
        used.map(|(index, slot)| WallId { index, generation: slot.0 })
    }

    pub(super) fn follow_origin(&mut self, grid: &Grid) {
        self.extents.resize(self.slots.len(), Extent::default());
        for ((_, wall), extent) in self.slots.iter_mut().zip(&mut self.extents) {
            if let Some(wall) = wall {
                wall.pose = Pose::at(grid.bounds(wall.origin.cell(0), wall.origin.cell(0)).min);
                *extent = Extent::squeezed(wall.view().bounds());
            }
        }
        self.refresh(None);
    }

    /// Brings the tree up to date with one slot, or with all.
    fn refresh(&mut self, changed: Option<u32>) {
        let Self { slots, extents, tree, joiner, .. } = self;
        if slots.is_empty() {
            return;
        }
        joiner.reserve(slots.capacity());
        let is_new = tree.reserve(slots.capacity());
        let item = |index: u32| slots[index as usize].1.as_ref().map(|_| Item::new(index, 0));
        let tools = &mut Tools { level: simd::level(), extents, joiner };
        if is_new || !changed.is_some_and(|index| tree.update(tools, index, item(index))) {
            tree.rebuild(tools, (0..slots.len() as u32).filter_map(item));
        }
    }

    /// Visits the walls whose tile is `wanted` and that the probe may reach within the limit.
    #[inline(never)]
    pub(super) fn search(
        &self,
        probe: &Probe<'_>,
        wanted: &dyn Fn(Tile) -> bool,
        limit: &mut Limit,
        visit: &mut dyn FnMut(Wall, &Solid<'_>, &mut Limit),
    ) {
        let latest = limit.time as f32;
        let visit = &mut |found: &mut [Found], latest: &mut f32| {
            for &mut (index, time) in found {
                let (generation, wall) = &self.slots[index as usize];
                if let Some(wall) =
                    wall.as_ref().filter(|wall| time <= *latest && wanted(wall.tile))
                {
                    visit(
                        Wall::Shape(WallId { index, generation: *generation }, wall.tile),
                        &Solid::of(wall.view()),
                        limit,
                    );
                    *latest = limit.time as f32;
                }
            }
        };
        let (level, ruler) = (simd::level(), probe.ruler());
        let mut question = Question { level, ruler, layers: 1, limit: latest, visit, tests: 0 };
        question.run(probe.order, &|question| self.tree.search(question));
    }
}

impl Clone for FreeWalls {
    fn clone(&self) -> Self {
        let (slots, vacant, extents) =
            (self.slots.clone(), self.vacant.clone(), self.extents.clone());
        let mut clone = Self { slots, vacant, extents, ..Self::default() };
        clone.refresh(None);
        clone
    }
}
