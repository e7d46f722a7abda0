//! Bullet scans against walls and colliders at once.

use super::obstacles::AnyObstacles;
use super::{Obstacle, Obstacles, Touch};
use crate::broad_phase::OccupancyGrid;
use crate::bullets::{Bullets, EVERYWHERE, Geometry, kept_bounds};
use crate::layer::Mask;
use crate::math::{DVec2, Pose, Vec2};
use crate::query::{Impact, SweptShape};
use crate::shape::{Aabb, Circle};
use crate::tiles::{SearchLimit, Solid, TileQuery, WallHit};
use crate::world::Handle;

/// Fewer bullets than this do not repay an occupancy grid.
const MIN_GRID_BULLETS: usize = 64;

/// The places in a region where the minimum corner of a box up to some size is, if the box touches an obstacle.
struct NearObstacles {
    grid: OccupancyGrid,
    region: Aabb,
    max_size: Vec2,
}

impl NearObstacles {
    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn may_touch(&self, bounds @ Aabb { min, max }: Aabb) -> bool {
        match self.region.min.all_le(min) & max.all_le(self.region.max) {
            true if bounds.size().all_le(self.max_size) => self.grid.may_contain(min),
            true => self.grid.may_touch(bounds),
            false => true,
        }
    }
}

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
                let body = bullets.body(index);
                let hit = all.first_on_body(&body);
                let hit =
                    if all.motions.is_some() { all.or_earlier_strike(hit, &body) } else { hit };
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
        let reach = Vec2::splat(self.reach());
        let bounds =
            |index| bounds(index).map(|it| Aabb { min: it.min - reach, max: it.max + reach });
        let sample = &mut (0..count).step_by(count / MIN_GRID_BULLETS + 1).filter_map(&bounds);
        let grid = (count >= MIN_GRID_BULLETS && crate::util::use_filters())
            .then(|| self.occupancy(sample, count))
            .flatten();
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

    /// Marks the obstacles around a sample of boxes, unless there are more than `budget`.
    #[inline(never)]
    fn occupancy(
        &self,
        sample: &mut dyn Iterator<Item = Aabb>,
        mut budget: usize,
    ) -> Option<NearObstacles> {
        let (mut sizes, mut count) = (Vec2::ZERO, 0.0);
        let region = sample
            .inspect(|it| (sizes, count) = (sizes + it.size(), count + 1.0))
            .reduce(Aabb::union)?;
        let region = Some(region.grown_inexact(region.size().max_element() / 16.0))
            .filter(Aabb::is_valid)?;
        let max_size = sizes * (1.5 / count);
        let mut grid = OccupancyGrid::new(region.min, region.size() / OccupancyGrid::SIDE as f32);
        self.search(&TileQuery::new(region, DVec2::ZERO, self.layers), |_, solid, limit| {
            let bounds = solid.view().bounds();
            grid.mark(Aabb { min: bounds.grown(1.001 * max_size.max_element()).min, ..bounds });
            budget = budget.saturating_sub(1);
            if budget == 0 {
                *limit = SearchLimit::NOTHING;
            }
        });
        (budget > 0).then_some(NearObstacles { grid, region, max_size })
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

    /// A body that is not round counts by its centre, which is enough to keep it from passing through.
    fn or_earlier_strike(&self, mut first: Option<Touch>, body: &impl Geometry) -> Option<Touch> {
        let strike = |part: &SweptShape<'_>| {
            let circle = part
                .start
                .as_circle()
                .unwrap_or_else(|| Circle::new(part.start.bounds().center(), 0.0));
            let strike =
                self.first_strike(&circle.into(), Pose::IDENTITY, part.path.end - part.path.start);
            first = first
                .into_iter()
                .chain(strike.map(|it| it.touch))
                .min_by(|p, q| p.time.total_cmp(&q.time));
        };
        body.for_each_part(|| EVERYWHERE, strike);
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
