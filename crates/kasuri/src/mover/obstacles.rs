//! Finds the obstacles around a body.
//!
//! Cells are visited first, then free-standing walls, and then colliders. The last two come from BVHs,
//! whose shape a rollback changes. So they are visited in order of id, unless the visitor's result
//! cannot depend on the order.

use super::Obstacle;
use super::body::PlacedBody;
use crate::broad_phase::VisitOrder;
use crate::layer::Mask;
use crate::math::DVec2;
use crate::shape::Aabb;
use crate::tiles::{SearchLimit, Solid, TileMap, TileQuery};
use crate::world::{Filter, World};

/// Up to this number of boxes near a move are looked up once and cached.
const MAX_NEAR: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Obstacles<'a> {
    pub(super) map: &'a TileMap,
    pub(super) world: Option<(&'a World, Filter)>,
    pub(super) layers: Mask,
}

/// Receives each obstacle, and may lower the limit of the search.
pub(super) trait Visitor: FnMut(Obstacle, &Solid<'_>, &mut SearchLimit) {}

impl<F: FnMut(Obstacle, &Solid<'_>, &mut SearchLimit)> Visitor for F {}

impl Obstacles<'_> {
    #[inline(always)]
    fn search(&self, query: TileQuery<'_>, mut visit: impl Visitor) {
        let limit =
            &mut SearchLimit { time: f64::from(query.motion != DVec2::ZERO), ..SearchLimit::WHOLE };
        self.map.search(
            &query,
            limit,
            #[inline(always)]
            |wall, solid, limit| visit(Obstacle::Wall(wall), solid, limit),
        );
        if let Some((world, filter)) = self.world {
            let (metric, latest) = (query.metric(), limit.time as f32);
            world.visit_within(metric, latest, filter, query.order, &mut |handle, shape| {
                visit(Obstacle::Collider(handle), &Solid::of(shape), limit);
                limit.time as f32
            });
        }
    }

    #[inline(never)]
    fn search_along(
        &self,
        body: &PlacedBody<'_>,
        motion: DVec2,
        order: VisitOrder,
        visit: &mut dyn Visitor,
    ) {
        let query = TileQuery::new(body.reach(0.0), motion, self.layers);
        self.search(TileQuery { shape: Some(&body.view()), order, ..query }, visit);
    }

    /// Visits the obstacles that may overlap a box. A BVH's margins add none, so their count is
    /// reproducible.
    #[inline(always)]
    pub(super) fn search_in(&self, bounds: Aabb, mut visit: impl Visitor) {
        self.search(
            TileQuery {
                order: VisitOrder::ById,
                ..TileQuery::new(bounds, DVec2::ZERO, self.layers)
            },
            #[inline(always)]
            |obstacle, solid, limit| {
                if !obstacle.is_in_bvh() || solid.view().bounds().intersects(bounds) {
                    visit(obstacle, solid, limit);
                }
            },
        );
    }
}

/// The obstacles, with those of one region cached if they are a few boxes.
pub(super) struct NearbyObstacles<'a> {
    pub(super) all: Obstacles<'a>,
    /// The requested motion, which breaks ties.
    pub(super) heading: DVec2,
    region: Option<Aabb>,
    count: usize,
    boxes: [(Aabb, Obstacle); MAX_NEAR],
}

impl<'a> NearbyObstacles<'a> {
    #[inline(always)]
    pub(super) fn new(all: Obstacles<'a>, heading: DVec2, unused: Aabb) -> Self {
        Self { all, heading, region: None, count: 0, boxes: [(unused, Obstacle::UNUSED); MAX_NEAR] }
    }

    #[inline(always)]
    pub(super) fn gather(&mut self, region: Aabb) {
        if !(region.max - region.min).all_le(self.all.map.tile_size() * MAX_NEAR as f32) {
            return;
        }
        self.region = Some(region);
        { self.all }.search_in(
            region,
            #[inline(always)]
            |obstacle, solid, limit| match *solid {
                Solid::Box(aabb) if self.count < MAX_NEAR => {
                    self.boxes[self.count] = (aabb, obstacle);
                    self.count += 1;
                }
                Solid::Shape(shape) if !shape.bounds().intersects(region) => {}
                _ => (self.region, *limit) = (None, SearchLimit::NOTHING),
            },
        );
    }

    /// A conservative test that nothing overlaps a box within the cached region.
    #[inline(always)]
    pub(super) fn is_clear(&self, bounds: Aabb) -> bool {
        self.region.is_some()
            && !self
                .boxes
                .iter()
                .take(self.count)
                .fold(false, |any, (aabb, _)| any | aabb.intersects(bounds))
    }

    /// Visits the obstacles that a body may hit on its path, in order of id.
    #[inline(always)]
    pub(super) fn visit(&self, body: &PlacedBody<'_>, motion: DVec2, visit: impl Visitor) {
        self.visit_in(VisitOrder::ById, body, motion, visit);
    }

    /// Visits the obstacles that a body may hit on its path, in a chosen order.
    #[inline(always)]
    pub(super) fn visit_in(
        &self,
        order: VisitOrder,
        body: &PlacedBody<'_>,
        motion: DVec2,
        mut visit: impl Visitor,
    ) {
        let (bounds, by) = (body.reach(0.0), motion.rounded());
        let swept = bounds.union(Aabb { min: bounds.min + by, max: bounds.max + by });
        if !self
            .region
            .is_some_and(|region| region.min.all_le(swept.min) & swept.max.all_le(region.max))
        {
            return self.all.search_along(body, motion, order, &mut visit);
        }
        for (aabb, obstacle) in self.boxes.iter().take(self.count) {
            if aabb.intersects(swept) {
                visit(*obstacle, &Solid::Box(*aabb), &mut { SearchLimit::WHOLE });
            }
        }
    }
}
