//! Free-standing walls: shapes that are not on the grid, in a BVH.

use super::cell::CellGrid;
use super::traverse::{SearchLimit, TileQuery};
use super::{Chunk, Solid, Tile, TileKind, Wall, WallId};
use crate::broad_phase::{
    BuildContext, Bvh, BvhItem, BvhQuery, Found, GridPairFinder, MAX_IDS, PackedAabb,
};
use crate::error::Error;
use crate::layer::Mask;
use crate::math::Pose;
use crate::shape::{Shape, ShapeRef};
use crate::util::simd;

#[derive(Clone, Debug)]
pub(super) struct FreeWall {
    pub(super) shape: Shape,
    pub(super) tile: Tile,
    /// The map's origin when the shape was added, and that origin's current position. So shifts
    /// accumulate no rounding.
    pub(super) origin: Chunk,
    pub(super) pose: Pose,
}

impl FreeWall {
    fn view(&self) -> ShapeRef<'_> {
        ShapeRef::placed(&self.shape, self.pose)
    }
}

#[derive(Debug, Default)]
pub(super) struct FreeWalls {
    /// Each slot with its generation.
    pub(super) slots: Vec<(u32, Option<FreeWall>)>,
    /// The free list. The last slot is reused first.
    pub(super) vacant: Vec<u32>,
    aabbs: Vec<PackedAabb>,
    bvh: Bvh,
    grid_search: GridPairFinder,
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

    /// Adds a wall, whose shape must be valid.
    pub(super) fn add(&mut self, shape: Shape, tile: Tile, origin: Chunk) -> Result<WallId, Error> {
        let index = self.vacant.pop().unwrap_or(self.slots.len() as u32);
        check_count(index as usize + 1)?;
        if index as usize == self.slots.len() {
            self.slots.push((1, None));
            self.aabbs.push(PackedAabb::default());
        }
        self.aabbs[index as usize] = PackedAabb::clamped(shape.bounds());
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

    pub(super) fn follow_origin(&mut self, grid: &CellGrid) {
        self.aabbs.resize(self.slots.len(), PackedAabb::default());
        for ((_, wall), packed) in self.slots.iter_mut().zip(&mut self.aabbs) {
            if let Some(wall) = wall {
                wall.pose = Pose::at(grid.bounds(wall.origin.cell(0), wall.origin.cell(0)).min);
                *packed = PackedAabb::clamped(wall.view().bounds());
            }
        }
        self.refresh(None);
    }

    /// Updates the BVH for one slot, or for all.
    fn refresh(&mut self, changed: Option<u32>) {
        let Self { slots, aabbs, bvh, grid_search, .. } = self;
        if slots.is_empty() {
            return;
        }
        grid_search.reserve(slots.capacity());
        let is_new = bvh.reserve(slots.capacity());
        let item = |index: u32| slots[index as usize].1.as_ref().map(|_| BvhItem::new(index, 0));
        let context = &mut BuildContext { simd_level: simd::level(), aabbs, grid_search };
        if is_new || !changed.is_some_and(|index| bvh.update(context, index, item(index))) {
            bvh.rebuild(context, (0..slots.len() as u32).filter_map(item));
        }
    }

    /// Visits the walls that block the query's layers, and that it may reach within the limit.
    #[inline(never)]
    pub(super) fn search<'m>(
        &'m self,
        probe: &TileQuery<'_>,
        kinds: &[TileKind],
        limit: &mut SearchLimit,
        visit: &mut dyn FnMut(Wall, &Solid<'m>, &mut SearchLimit),
    ) {
        let latest = limit.time as f32;
        let visit = &mut |found: &mut [Found], latest: &mut f32| {
            for &mut (index, time) in found {
                let (generation, wall) = &self.slots[index as usize];
                if let Some(wall) = wall.as_ref().filter(|_| time <= *latest)
                    && let kind = &kinds[usize::from(wall.tile.number())]
                    && kind.blocks & probe.layers != Mask::NONE
                {
                    let name = Wall::Shape(WallId { index, generation: *generation }, wall.tile);
                    let (one_way, region) = (kind.form.one_way(), || probe.region());
                    Solid::for_each(wall.view(), one_way, region, |solid| {
                        visit(name, solid, limit)
                    });
                    *latest = limit.time as f32;
                }
            }
        };
        let (level, metric) = (simd::level(), probe.metric());
        let mut query =
            BvhQuery { simd_level: level, metric, layers: 1, limit: latest, visit, tests: 0 };
        query.run(probe.order, &|query| self.bvh.search(query));
    }
}

impl Clone for FreeWalls {
    fn clone(&self) -> Self {
        let (slots, vacant, aabbs) = (self.slots.clone(), self.vacant.clone(), self.aabbs.clone());
        let mut clone = Self { slots, vacant, aabbs, ..Self::default() };
        clone.refresh(None);
        clone
    }
}
