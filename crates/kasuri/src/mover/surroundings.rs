//! The obstacles around a body.
//!
//! Cells are visited first, then free-standing walls, then colliders. The last two come from BVHs,
//! whose shape a rollback changes. So they are visited in the order of their ids, unless the visitor
//! is proof against any order.

use super::Obstacle;
use super::placed::Placed;
use crate::broad::VisitOrder;
use crate::layer::Mask;
use crate::math::DVec2;
use crate::shape::Aabb;
use crate::tiles::{Limit, Probe, Solid, TileMap};
use crate::world::{Filter, World};

/// Up to so many boxes near a move are looked up only once.
const MOST_NEAR: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub(super) map: &'a TileMap,
    pub(super) world: Option<(&'a World, Filter)>,
    pub(super) layers: Mask,
}

/// Is given each obstacle, and may lower the limit of the search.
pub(super) trait Visitor: FnMut(Obstacle, &Solid<'_>, &mut Limit) {}

impl<F: FnMut(Obstacle, &Solid<'_>, &mut Limit)> Visitor for F {}

impl Surroundings<'_> {
    #[inline(always)]
    fn search(&self, probe: Probe<'_>, mut visit: impl Visitor) {
        let limit = &mut Limit { time: f64::from(probe.motion != DVec2::ZERO), ..Limit::WHOLE };
        self.map.search(
            &probe,
            limit,
            #[inline(always)]
            |wall, solid, limit| visit(Obstacle::Wall(wall), solid, limit),
        );
        if let Some((world, filter)) = self.world {
            let (ruler, latest) = (probe.ruler(), limit.time as f32);
            world.visit_within(ruler, latest, filter, probe.order, &mut |handle, shape| {
                visit(Obstacle::Collider(handle), &Solid::of(shape), limit);
                limit.time as f32
            });
        }
    }

    #[inline(never)]
    fn search_along(
        &self,
        body: &Placed<'_>,
        motion: DVec2,
        order: VisitOrder,
        visit: &mut dyn Visitor,
    ) {
        let probe = Probe::new(body.reach(0.0), motion, self.layers);
        self.search(Probe { shape: Some(&body.view()), order, ..probe }, visit);
    }

    /// Visits the obstacles that may meet a box. No BVH's margins add to them, so they may be counted.
    #[inline(always)]
    pub(super) fn search_in(&self, bounds: Aabb, mut visit: impl Visitor) {
        self.search(
            Probe { order: VisitOrder::ById, ..Probe::new(bounds, DVec2::ZERO, self.layers) },
            #[inline(always)]
            |obstacle, solid, limit| {
                if !obstacle.is_in_bvh() || solid.view().bounds().meets(bounds) {
                    visit(obstacle, solid, limit);
                }
            },
        );
    }
}

/// The surroundings, with the obstacles of a region at hand if they are a few boxes.
pub(super) struct Neighbourhood<'a> {
    pub(super) all: Surroundings<'a>,
    /// The motion that was asked for, which settles ties.
    pub(super) heading: DVec2,
    region: Option<Aabb>,
    count: usize,
    boxes: [(Aabb, Obstacle); MOST_NEAR],
}

impl<'a> Neighbourhood<'a> {
    #[inline(always)]
    pub(super) fn new(all: Surroundings<'a>, heading: DVec2, unused: Aabb) -> Self {
        Self {
            all,
            heading,
            region: None,
            count: 0,
            boxes: [(unused, Obstacle::UNUSED); MOST_NEAR],
        }
    }

    #[inline(always)]
    pub(super) fn gather(&mut self, region: Aabb) {
        if !(region.max - region.min).all_le(self.all.map.tile_size() * MOST_NEAR as f32) {
            return;
        }
        self.region = Some(region);
        { self.all }.search_in(
            region,
            #[inline(always)]
            |obstacle, solid, limit| match *solid {
                Solid::Box(aabb) if self.count < MOST_NEAR => {
                    self.boxes[self.count] = (aabb, obstacle);
                    self.count += 1;
                }
                Solid::Shape(shape) if !shape.bounds().meets(region) => {}
                _ => (self.region, *limit) = (None, Limit::NOTHING),
            },
        );
    }

    /// True only if nothing meets a box within the region.
    #[inline(always)]
    pub(super) fn is_clear(&self, bounds: Aabb) -> bool {
        self.region.is_some()
            && !self
                .boxes
                .iter()
                .take(self.count)
                .fold(false, |any, (aabb, _)| any | aabb.meets(bounds))
    }

    /// Visits the obstacles that a body may meet on its way.
    #[inline(always)]
    pub(super) fn visit(&self, body: &Placed<'_>, motion: DVec2, visit: impl Visitor) {
        self.visit_in(VisitOrder::ById, body, motion, visit);
    }

    /// The same as [`visit`](Self::visit), in a chosen order.
    #[inline(always)]
    pub(super) fn visit_in(
        &self,
        order: VisitOrder,
        body: &Placed<'_>,
        motion: DVec2,
        mut visit: impl Visitor,
    ) {
        let (bounds, by) = (body.reach(0.0), motion.rounded());
        let way = bounds.union(Aabb { min: bounds.min + by, max: bounds.max + by });
        if !self
            .region
            .is_some_and(|region| region.min.all_le(way.min) & way.max.all_le(region.max))
        {
            return self.all.search_along(body, motion, order, &mut visit);
        }
        for (aabb, obstacle) in self.boxes.iter().take(self.count) {
            if aabb.meets(way) {
                visit(*obstacle, &Solid::Box(*aabb), &mut { Limit::WHOLE });
            }
        }
    }
}
