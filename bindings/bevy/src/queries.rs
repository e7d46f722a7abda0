//! Spatial queries, and the system parameter for them.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Isometry2d, Vec2};

use crate::{
    Collider, CollisionSpace, Contact, Hit, KasuriError, Nearest, Obstacle, SpatialQueryFilter,
};

/// The system parameter for the queries of the [`CollisionSpace`]. Systems with it run in parallel.
/// [`MoveAndSlide`](crate::MoveAndSlide) has the same queries, and a system cannot have both.
#[derive(SystemParam)]
pub struct SpatialQuery<'w>(Res<'w, CollisionSpace>);

impl Deref for SpatialQuery<'_> {
    type Target = CollisionSpace;

    fn deref(&self) -> &CollisionSpace {
        &self.0
    }
}

/// The queries. A `shape` is one of Bevy's primitives or a [`Collider`], and `at` is a `Vec2` or an `Isometry2d`. A `filter` is a
/// [`SpatialQueryFilter`], an entity to exclude, or layers. A query with a shape fails if that is not valid.
impl CollisionSpace {
    /// The first wall or body on the line from `from` to `from + motion`.
    #[doc(alias = "cast_ray")]
    pub fn raycast<'a>(
        &self,
        from: Vec2,
        motion: Vec2,
        filter: impl Into<SpatialQueryFilter<'a>>,
    ) -> Option<Hit> {
        filter
            .into()
            .ask(self, |filter| self.space.raycast(from, motion, filter))
            .map(|it| self.hit(&it))
    }

    /// The first wall or body that would block a convex shape. It ignores what the shape only slides along or leaves.
    #[doc(alias = "cast_shape")]
    pub fn shape_cast<'a>(
        &self,
        shape: impl Into<Collider>,
        at: impl Into<Isometry2d>,
        motion: Vec2,
        filter: impl Into<SpatialQueryFilter<'a>>,
    ) -> Result<Option<Hit>, KasuriError> {
        let shape = shape.into().placed(at.into())?;
        let touch =
            filter.into().ask(self, |filter| self.space.shape_cast(shape, motion, filter))?;
        Ok(touch.map(|it| self.hit(&it)))
    }

    /// Whether no wall, solid or crate is between two points. A body that has one of the points inside it does not count.
    pub fn line_of_sight<'a>(
        &self,
        a: Vec2,
        b: Vec2,
        filter: impl Into<SpatialQueryFilter<'a>>,
    ) -> bool {
        filter.into().ask(self, |filter| self.space.line_of_sight(a, b, filter))
    }

    /// The walls and bodies that touch a shape, each once. Walls come first. For a point, pass a circle of radius 0.
    #[doc(alias("shape_intersections", "point_intersections"))]
    pub fn overlapping<'a>(
        &self,
        shape: impl Into<Collider>,
        at: impl Into<Isometry2d>,
        filter: impl Into<SpatialQueryFilter<'a>>,
    ) -> Result<Vec<Obstacle>, KasuriError> {
        let (shape, mut found) = (shape.into().placed(at.into())?, Vec::new());
        filter.into().ask(self, |filter| self.space.overlapping(&shape, filter, &mut found))?;
        let mut found: Vec<_> = found.into_iter().map(|it| self.obstacle(it)).collect();
        found.sort_by_key(|it| it.entity().map(|entity| self.handle(entity).ok()));
        found.dedup();
        Ok(found)
    }

    /// Whether a shape fits: it may touch walls and bodies, but is inside none.
    pub fn is_free<'a>(
        &self,
        shape: impl Into<Collider>,
        at: impl Into<Isometry2d>,
        filter: impl Into<SpatialQueryFilter<'a>>,
    ) -> Result<bool, KasuriError> {
        let shape = shape.into().placed(at.into())?;
        Ok(filter.into().ask(self, |filter| self.space.is_free(&shape, filter)))
    }

    /// The wall or body that is nearest to a point, if it is within `range`. For the nearest enemy, leave out the walls with
    /// [`SpatialQueryFilter::bodies`].
    pub fn nearest<'a>(
        &self,
        point: Vec2,
        range: f32,
        filter: impl Into<SpatialQueryFilter<'a>>,
    ) -> Option<Nearest> {
        let point = kasuri_game::Point::new(point);
        let found = filter.into().ask(self, |filter| self.space.nearest(point, range, filter))?;
        Some(Nearest {
            obstacle: self.obstacle(found.obstacle),
            distance: found.distance,
            point: found.point.to(),
        })
    }

    /// The nearest position within `range` at which a convex shape fits, for spawning.
    pub fn nearest_free_position<'a>(
        &self,
        shape: impl Into<Collider>,
        near: Vec2,
        range: f32,
        filter: impl Into<SpatialQueryFilter<'a>>,
    ) -> Result<Option<Vec2>, KasuriError> {
        let shape = shape.into().to_shape()?;
        let found = filter
            .into()
            .ask(self, |filter| self.space.nearest_free_position(shape, near, range, filter))?;
        Ok(found.map(|it| it.to()))
    }

    /// The deepest contact of two bodies that touch now, or did in the last step. Use its normal for knockback.
    pub fn contact(&self, a: Entity, b: Entity) -> Option<Contact> {
        let (own, other) = (&self.records.get(a)?.parts, &self.records.get(b)?.parts);
        let contacts =
            own.iter().flat_map(|&a| other.iter().filter_map(move |&b| self.space.contact(a, b)));
        let deepest = contacts.max_by(|p, q| p.depth.total_cmp(&q.depth))?;
        Some(Contact {
            depth: deepest.depth,
            normal: deepest.normal.to(),
            point: deepest.point.to(),
        })
    }
}
