//! The filter that selects the colliders of a query.

use super::Handle;
use crate::layer::{Layer, Mask};

/// The type of the predicate in a filter that has none.
pub(crate) type NoPredicate = fn(Handle) -> bool;
pub(crate) type DynPredicate<'a> = &'a dyn Fn(Handle) -> bool;

/// Selects the colliders that a query can find. A [`Layer`] or a [`Mask`] converts to a filter.
///
/// A query looks only at a collider's layer, and ignores the collider's own mask.
///
/// ```
/// use kasuri::{Circle, Collider, Filter, Mask, World};
///
/// const FOE: u64 = 1;
/// let (mut world, ball) = (World::new(), Circle::new([0.0, 0.0], 4.0));
/// let mut add = |x: f32, team: u64| world.insert(Collider::new(ball).position([x, 0.0]).user(team));
/// let [_friend, pierced, next] = [add(10.0, 0)?, add(20.0, FOE)?, add(30.0, FOE)?];
///
/// let already_hit = [pierced];
/// let foes = Filter::new(Mask::ALL).matching(|handle| world.user(handle) == Some(FOE));
/// let hit = world.ray([0.0, 0.0], [99.0, 0.0], foes.except_all(&already_hit));
/// assert_eq!(hit.unwrap().handle, next);
/// # Ok::<(), kasuri::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "QueryFilter")]
pub struct Filter<P = NoPredicate> {
    pub(super) layers: Mask,
    pub(super) except: Option<Handle>,
    pub(super) predicate: Option<P>,
}

impl Filter {
    /// The filter for the colliders on these layers.
    #[inline]
    pub fn new(layers: impl Into<Mask>) -> Self {
        Self { layers: layers.into(), except: None, predicate: None }
    }
}

impl<P: Fn(Handle) -> bool + Copy> Filter<P> {
    /// Excludes one collider, such as the one that makes the query. A second call replaces the first, so use
    /// [`except_all`](Self::except_all) for several.
    #[inline]
    #[must_use]
    pub fn except(self, handle: Handle) -> Self {
        Self { except: Some(handle), ..self }
    }

    /// Also excludes all of these colliders.
    #[inline]
    #[must_use]
    pub fn except_all(self, handles: &[Handle]) -> Filter<impl Fn(Handle) -> bool + Copy> {
        self.matching(move |handle| !handles.contains(&handle))
    }

    /// Also excludes the colliders for which a predicate is false. A query may ask about a collider that it
    /// then misses, more than once and in any order, so the answer must depend on the handle alone.
    #[inline]
    #[must_use]
    #[doc(alias("predicate", "where"))]
    pub fn matching(
        self,
        predicate: impl Fn(Handle) -> bool + Copy,
    ) -> Filter<impl Fn(Handle) -> bool + Copy> {
        let Self { layers, except, predicate: earlier } = self;
        let both = move |handle| earlier.is_none_or(|earlier| earlier(handle)) && predicate(handle);
        Filter { layers, except, predicate: Some(both) }
    }

    /// The same filter in one type for all predicates, so that a query is compiled once.
    #[inline(always)]
    pub(crate) fn erased(&self) -> Filter<DynPredicate<'_>> {
        let predicate = self.predicate.as_ref().map(|predicate| predicate as DynPredicate<'_>);
        Filter { layers: self.layers, except: self.except, predicate }
    }
}

impl From<Mask> for Filter {
    #[inline]
    fn from(layers: Mask) -> Self {
        Self::new(layers)
    }
}

impl From<Layer> for Filter {
    #[inline]
    fn from(layer: Layer) -> Self {
        Self::new(layer)
    }
}
