//! The filter that selects the walls and bodies of a query.

use bevy_ecs::entity::Entity;
use kasuri_game::{Handle, Layer, Mask, QueryFilter};

use crate::CollisionSpace;

/// Selects what a query can find. A query also takes one of these in its place:
///
/// | Argument | Finds |
/// |---|---|
/// | `Mask::ALL` | walls, solids and actors, but no sensors |
/// | an `Entity` | the same, except that body |
/// | a [`Layer`] or a [`Mask`] | walls, and the solids and actors on those layers |
#[derive(Clone, Copy)]
#[must_use]
pub struct SpatialQueryFilter<'a> {
    filter: QueryFilter<'static>,
    except: Option<Entity>,
    predicate: Option<&'a dyn Fn(Entity) -> bool>,
}

impl<'a> SpatialQueryFilter<'a> {
    /// The filter for all walls, and for the solids and actors on these layers.
    pub fn new(layers: impl Into<Mask>) -> Self {
        Self { filter: QueryFilter::new(layers), except: None, predicate: None }
    }

    /// The filter for the solids and actors on these layers, and for no walls.
    pub fn bodies(layers: impl Into<Mask>) -> Self {
        Self::new(layers).walls(Mask::NONE)
    }

    /// Keeps only the walls that block one of these layers.
    pub fn walls(self, layers: impl Into<Mask>) -> Self {
        Self { filter: self.filter.walls(layers), ..self }
    }

    /// Sets whether actors are found. By default they are, except by [`line_of_sight`](CollisionSpace::line_of_sight).
    pub fn actors(self, are_found: bool) -> Self {
        Self { filter: self.filter.actors(are_found), ..self }
    }

    /// Sets whether solids and crates are found, which is the default.
    pub fn solids(self, are_found: bool) -> Self {
        Self { filter: self.filter.solids(are_found), ..self }
    }

    /// Sets whether sensors are found. By default they are not.
    pub fn sensors(self, are_found: bool) -> Self {
        Self { filter: self.filter.sensors(are_found), ..self }
    }

    /// Excludes one body and its hit boxes. A second call replaces the first.
    pub fn except(self, entity: Entity) -> Self {
        Self { except: Some(entity), ..self }
    }

    /// Excludes the bodies for which a predicate is false, such as `&|entity| enemies.contains(entity)`.
    pub fn matching(self, predicate: &'a dyn Fn(Entity) -> bool) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    /// Runs a query of the space with this filter.
    pub(crate) fn ask<T>(
        self,
        space: &CollisionSpace,
        query: impl FnOnce(QueryFilter<'_>) -> T,
    ) -> T {
        let counts = |entity| {
            self.except.is_none_or(|it| it != entity && it != space.host(entity))
                && self.predicate.is_none_or(|predicate| predicate(entity))
        };
        query(self.filter.matching(&|handle: Handle| space.entity(handle).is_some_and(counts)))
    }
}

impl From<Mask> for SpatialQueryFilter<'_> {
    fn from(layers: Mask) -> Self {
        Self::new(layers)
    }
}

impl From<Layer> for SpatialQueryFilter<'_> {
    fn from(layer: Layer) -> Self {
        Self::new(layer)
    }
}

impl From<Entity> for SpatialQueryFilter<'_> {
    fn from(entity: Entity) -> Self {
        Self::new(Mask::ALL).except(entity)
    }
}
