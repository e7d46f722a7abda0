//! Bullet scans against walls and colliders at once.

use super::obstacles::AnyObstacles;
use super::{Obstacle, Obstacles, Touch};
use crate::broad_phase::OccupancyGrid;
use crate::bullets::{Bullets, EVERYWHERE, Geometry, kept_bounds};
use crate::layer::Mask;
use crate::math::DVec2;
use crate::query::{Impact, SweptShape};
use crate::shape::Aabb;
use crate::tiles::{SearchLimit, Solid, TileQuery, WallHit};
use crate::world::Handle;

/// Fewer bullets than this do not repay an occupancy grid.
const MIN_GRID_BULLETS: usize = 64;

impl<P: Fn(Handle) -> bool + Copy> Obstacles<'_, P> {
    /// Finds the first obstacle that each bullet hits, as [`TileMap::scan`](crate::tiles::TileMap::scan) does for
    /// walls. `hits` is cleared first, and is sorted by bullet.
    pub fn scan<B: Bullets>(&self, bullets: B, hits: &mut Vec<(B::Key, Touch)>) {
        let all = self.erased(Mask::ALL);
        hits.clear();
        all.for_each_near(
            bullets.len(),
            |index| kept_bounds(&bullets, index),
            |index| {
                let hit = all.first_on_body(&bullets.body(index));
                hits.extend(hit.map(|hit| (bullets.key(index), hit)));
            },
        );
        if !B::IS_SORTED {
            hits.sort_unstable_by_key(|(key, hit)| {
                (*key, hit.time.to_bits(), hit.obstacle, hit.point.to_bits(), hit.normal.to_bits())
            });
            hits.dedup_by_key(|hit| hit.0);
        }
    }
}

impl AnyObstacles<'_> {
    /// Visits the indices of the boxes that may touch an obstacle, in order.
    #[inline]
    pub(crate) fn for_each_near(
        &self,
        count: usize,
        bounds: impl Fn(usize) -> Option<Aabb>,
        mut visit: impl FnMut(usize),
    ) {
        let region = (count >= MIN_GRID_BULLETS && crate::util::use_filters())
            .then(|| (0..count).filter_map(&bounds).reduce(Aabb::union));
        let grid = region.flatten().filter(Aabb::is_valid).map(|it| self.occupancy(it, count));
        for index in 0..count {
            if let Some(bounds) = bounds(index)
                && grid.as_ref().is_none_or(|grid| grid.may_touch(bounds))
                && (self.world.is_some()
                    || self.map.is_some_and(|map| !map.is_surely_clear(bounds, self.layers)))
            {
                visit(index);
            }
        }
    }

    /// Marks the obstacles in a region. If there are more than `budget`, it marks everything.
    #[inline(never)]
    fn occupancy(&self, region: Aabb, mut budget: usize) -> OccupancyGrid {
        let mut grid = OccupancyGrid::new(region);
        self.search(&TileQuery::new(region, DVec2::ZERO, self.layers), |_, solid, limit| {
            grid.mark(solid.view().bounds());
            budget = budget.saturating_sub(1);
            if budget == 0 {
                grid.mark_all();
                *limit = SearchLimit::NOTHING;
            }
        });
        grid
    }

    pub(crate) fn first_on_body(&self, body: &impl Geometry) -> Option<Touch> {
        let wall = self.map.and_then(|map| map.first_on_body(body, self.layers));
        let mut first = wall.map(|WallHit { wall, time, normal, point }| Touch {
            obstacle: Obstacle::Wall(wall),
            normal,
            point,
            time,
        });
        if self.world.is_some() {
            body.for_each_part(|| EVERYWHERE, |part| self.hit_colliders(part, &mut first));
        }
        first
    }

    /// Replaces `first` by any earlier hit on a collider.
    fn hit_colliders(&self, sweep: &SweptShape<'_>, first: &mut Option<Touch>) {
        let Some(query) = TileQuery::of_sweep(sweep, self.layers) else { return };
        let limit = &mut { SearchLimit::WHOLE };
        self.search_colliders(&query, limit, |obstacle, solid, _| {
            let impact = match (sweep.impact_on(solid.view()), solid) {
                (Some(hit), Solid::OneWay(wall)) => {
                    wall.blocks_cast(sweep.envelope().0, query.motion, hit)
                }
                (impact, _) => impact,
            };
            if let Some(Impact { time, normal, point, .. }) = impact
                && first.is_none_or(|first| (time, obstacle) < (first.time, first.obstacle))
            {
                *first = Some(Touch { obstacle, normal, point, time });
            }
        });
    }
}
