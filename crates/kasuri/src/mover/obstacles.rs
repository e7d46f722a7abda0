//! The obstacles of a move or a query: a map's walls, a world's colliders, or both.
//!
//! Cells are visited first, then free-standing walls, and then colliders. The last two come from BVHs,
//! whose shape a rollback changes. So they are visited in order of id, unless the visitor's result
//! cannot depend on the order.

use std::fmt;

use super::{Motions, Obstacle};
use crate::broad_phase::VisitOrder;
use crate::layer::Mask;
use crate::math::DVec2;
use crate::shape::Aabb;
use crate::tiles::{ChunkHint, SearchLimit, Solid, TileMap, TileQuery};
use crate::util::count_work;
use crate::world::{DynPredicate, Filter, Handle, NoPredicate, World};

/// The walls of a map, the colliders of a world, or both, borrowed for a move or a query.
///
/// Its queries suit a body that rests flush against a wall, because for them a touch is not a hit.
///
/// ```
/// use kasuri::tiles::{Tile, TileMap};
/// use kasuri::{Aabb, Obstacles};
///
/// let mut map = TileMap::new([16.0, 16.0])?;
/// (0..9).try_for_each(|x| map.set([x, 1], Tile::WALL))?;
/// let (walls, hero) = (Obstacles::of_map(&map), Aabb::new([0.0, 0.0], [8.0, 16.0]));
///
/// assert_eq!(walls.shape_cast(hero, [50.0, 0.0])?, None); // it may walk along the floor
/// assert_eq!(walls.shape_cast(hero, [0.0, 1.0])?.unwrap().time, 0.0); // and it stands on the ground
/// # Ok::<(), kasuri::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Obstacles<'a, P = NoPredicate> {
    pub(super) map: Option<&'a TileMap>,
    pub(super) world: Option<(&'a World, Filter<P>)>,
    pub(super) layers: Mask,
    pub(super) motions: Option<&'a Motions<'a>>,
}

/// Obstacles with any predicate, so that the mover is compiled once.
pub(crate) type AnyObstacles<'a> = Obstacles<'a, DynPredicate<'a>>;

impl<'a> Obstacles<'a> {
    /// The walls of a map.
    #[inline]
    pub fn of_map(map: &'a TileMap) -> Self {
        Self { map: Some(map), world: None, layers: Mask::ALL, motions: None }
    }
}

impl<'a, P: Fn(Handle) -> bool + Copy> Obstacles<'a, P> {
    /// The colliders of a world that pass a filter.
    #[inline]
    pub fn of_world(world: &'a World, filter: impl Into<Filter<P>>) -> Self {
        Self { map: None, world: Some((world, filter.into())), layers: Mask::ALL, motions: None }
    }

    /// The walls of a map, and the colliders of a world that pass a filter.
    #[inline]
    pub fn new(map: &'a TileMap, world: &'a World, filter: impl Into<Filter<P>>) -> Self {
        Self { map: Some(map), ..Self::of_world(world, filter) }
    }

    /// Leaves out the map's walls that block none of these layers. By default all walls count.
    #[inline]
    #[must_use]
    pub fn layers(self, layers: impl Into<Mask>) -> Self {
        Self { layers: layers.into(), ..self }
    }

    /// These obstacles for a body on some layers.
    #[inline(always)]
    pub(crate) fn erased(&self, layers: Mask) -> AnyObstacles<'_> {
        let world = self.world.as_ref().filter(|(world, _)| world.has_enabled());
        let world = world.map(|(world, filter)| (*world, filter.erased()));
        Obstacles { map: self.map, world, layers: self.layers & layers, motions: self.motions }
    }
}

impl<P> fmt::Debug for Obstacles<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Obstacles")
            .field("map", &self.map)
            .field("world", &self.world.as_ref().map(|(world, _)| world))
            .field("layers", &self.layers)
            .finish_non_exhaustive()
    }
}

/// Receives each obstacle, and may lower the limit of the search.
pub(super) trait Visitor<'a>: FnMut(Obstacle, &Solid<'a>, &mut SearchLimit) {}

impl<'a, F: FnMut(Obstacle, &Solid<'a>, &mut SearchLimit)> Visitor<'a> for F {}

impl<'a> AnyObstacles<'a> {
    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(super) fn search(&self, query: &TileQuery<'_>, mut visit: impl Visitor<'a>) {
        // A build for size has one copy of the traversal.
        match cfg!(optimize_for_size) {
            true => self.search_with(query, &mut visit as &mut dyn Visitor<'a>),
            false => self.search_with(query, visit),
        }
    }

    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn search_with(&self, query: &TileQuery<'_>, mut visit: impl Visitor<'a>) {
        let limit =
            &mut SearchLimit { time: f64::from(query.motion != DVec2::ZERO), ..SearchLimit::WHOLE };
        if let Some(map) = self.map {
            map.search(
                query,
                limit,
                #[inline(always)]
                |wall, solid, limit| visit(Obstacle::Wall(wall), solid, limit),
            );
        }
        self.search_colliders(query, limit, visit);
    }

    /// The same as [`search`](Self::search) for a region, and faster if that is small.
    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(super) fn search_small(
        &self,
        query: &TileQuery<'_>,
        region: Aabb,
        mut visit: impl Visitor<'a>,
    ) {
        let Some(tiles) = self.map.and_then(|map| map.tiles_near(region, &mut { ChunkHint::NONE }))
        else {
            return self.search(query, visit);
        };
        tiles.for_each(self.layers, |wall, solid| {
            visit(Obstacle::Wall(wall), solid, &mut { SearchLimit::WHOLE })
        });
        self.search_bvhs(query, visit);
    }

    /// The same as [`search`](Self::search), without the tiles.
    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(super) fn search_bvhs(&self, query: &TileQuery<'_>, mut visit: impl Visitor<'a>) {
        let limit = &mut { SearchLimit::WHOLE };
        if let Some(map) = self.map {
            map.search_free(query, limit, &mut |wall, solid, limit| {
                visit(Obstacle::Wall(wall), solid, limit)
            });
        }
        self.search_colliders(query, limit, visit);
    }

    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(super) fn search_colliders(
        &self,
        query: &TileQuery<'_>,
        limit: &mut SearchLimit,
        mut visit: impl Visitor<'a>,
    ) {
        let Some((world, filter)) = self.world else { return };
        let (metric, latest) = (query.metric(), limit.time as f32);
        world.visit_within(metric, latest, filter, query.order, &mut |handle, shape, one_way| {
            let obstacle = Obstacle::Collider(handle);
            Solid::for_each(shape, one_way, || query.region(), |it| visit(obstacle, it, limit));
            limit.time as f32
        });
    }

    /// Visits the obstacles that may overlap a box, in order of id. A BVH's margins add none, so
    /// their count is reproducible.
    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(super) fn search_in(&self, bounds: Aabb, mut visit: impl Visitor<'a>) {
        let query = TileQuery::new(bounds, DVec2::ZERO, self.layers);
        self.search(&TileQuery { order: VisitOrder::ById, ..query }, |obstacle, solid, limit| {
            count_work();
            if !obstacle.is_in_bvh() || solid.view().bounds().intersects(bounds) {
                visit(obstacle, solid, limit);
            }
        });
    }
}
