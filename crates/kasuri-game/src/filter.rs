//! The filter that selects the walls and bodies of a query.

use std::fmt;

use kasuri::{Filter, Handle, Layer, Mask, Obstacles};

use crate::Role;
use crate::bodies::Bodies;

/// Selects what a query of a [`Space`](crate::Space) can find. A query also takes one of these in its place:
///
/// | Argument | Finds |
/// |---|---|
/// | `Mask::ALL` | walls, solids, pushable bodies and actors, but no sensors |
/// | a [`Handle`] | the same, except that body |
/// | a [`Layer`] or a [`Mask`] | walls, and the bodies on those layers other than sensors |
///
/// A query looks only at a body's layer, and ignores the body's mask.
#[derive(Clone, Copy)]
#[must_use]
pub struct QueryFilter<'a> {
    layers: Mask,
    wall_layers: Mask,
    /// Without a value, each query has its own default.
    actors: Option<bool>,
    solids: bool,
    sensors: bool,
    except: Option<Handle>,
    predicate: Option<&'a dyn Fn(Handle) -> bool>,
}

impl<'a> QueryFilter<'a> {
    /// The filter for all walls, and for the bodies on these layers other than sensors.
    #[inline]
    pub fn new(layers: impl Into<Mask>) -> Self {
        Self {
            layers: layers.into(),
            wall_layers: Mask::ALL,
            actors: None,
            solids: true,
            sensors: false,
            except: None,
            predicate: None,
        }
    }

    /// The filter for the bodies on these layers other than sensors, and for no walls.
    #[inline]
    pub fn bodies(layers: impl Into<Mask>) -> Self {
        Self::new(layers).walls(Mask::NONE)
    }

    /// Keeps only the walls that block one of these layers. For example, give sight a layer that pits do not block.
    #[inline]
    pub fn walls(self, layers: impl Into<Mask>) -> Self {
        Self { wall_layers: layers.into(), ..self }
    }

    /// Sets whether actors are found. By default they are, except by
    /// [`line_of_sight`](crate::Space::line_of_sight) and [`stop_bullets`](crate::Space::stop_bullets).
    #[inline]
    pub fn actors(self, are_found: bool) -> Self {
        Self { actors: Some(are_found), ..self }
    }

    /// Sets whether solids and pushable bodies are found, which is the default.
    #[inline]
    pub fn solids(self, solids: bool) -> Self {
        Self { solids, ..self }
    }

    /// Sets whether sensors are found, including the attached ones. By default they are not.
    #[inline]
    pub fn sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Excludes one body and its attached sensors. A second call replaces the first.
    #[inline]
    pub fn except(self, handle: Handle) -> Self {
        Self { except: Some(handle), ..self }
    }

    /// Excludes the bodies for which a predicate is false. It may be asked about a body more than once, and in any
    /// order. A second call replaces the first.
    #[inline]
    pub fn matching(self, predicate: &'a dyn Fn(Handle) -> bool) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    /// This filter for a query that finds actors only on request.
    #[inline]
    pub(crate) fn without_actors_by_default(self) -> Self {
        Self { actors: self.actors.or(Some(false)), ..self }
    }

    /// The obstacles that pass the filter, if they also `count`.
    #[inline]
    pub(crate) fn obstacles(
        &self,
        bodies: &'a Bodies,
        counts: impl Fn(Handle) -> bool + Copy,
    ) -> Obstacles<'_, impl Fn(Handle) -> bool + Copy> {
        let actors = self.actors.unwrap_or(true);
        let passes = move |handle: Handle| {
            let has_role = match bodies[handle].role {
                Role::Actor => actors,
                Role::Sensor => self.sensors,
                _ => self.solids,
            };
            has_role
                && self.except.is_none_or(|it| it != handle && it != bodies.root(handle))
                && self.predicate.is_none_or(|predicate| predicate(handle))
                && counts(handle)
        };
        let world = match (actors, self.solids, self.sensors) {
            (false, _, false) => &bodies.blockers,
            (false, false, true) => &bodies.sensors,
            _ => &bodies.all,
        };
        let filter = Filter::new(self.layers).matching(passes);
        match self.wall_layers {
            Mask::NONE => Obstacles::of_world(world, filter),
            layers => Obstacles::new(&bodies.walls, world, filter).layers(layers),
        }
    }
}

impl From<Mask> for QueryFilter<'_> {
    #[inline]
    fn from(layers: Mask) -> Self {
        Self::new(layers)
    }
}

impl From<Layer> for QueryFilter<'_> {
    #[inline]
    fn from(layer: Layer) -> Self {
        Self::new(layer)
    }
}

impl From<Handle> for QueryFilter<'_> {
    #[inline]
    fn from(handle: Handle) -> Self {
        Self::new(Mask::ALL).except(handle)
    }
}

impl fmt::Debug for QueryFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryFilter")
            .field("layers", &self.layers)
            .field("walls", &self.wall_layers)
            .field("actors", &self.actors)
            .field("solids", &self.solids)
            .field("sensors", &self.sensors)
            .field("except", &self.except)
            .finish_non_exhaustive()
    }
}
