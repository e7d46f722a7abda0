//! What is at a place, what a ray or a moving shape hits, and what is nearest.

use super::{Handle, World};
use crate::broad::{Found, Question, Ruler, VisitOrder};
use crate::layer::{Layer, Mask};
use crate::math::{Motion, Vec2, simd};
use crate::memory::fetch;
use crate::query::{
    Contact, Gap, Impact, any_contact, any_distance, any_overlap, cast_by, overlaps,
};
use crate::shape::{Aabb, AsShape, Point, View};

/// Which colliders a question looks at. A [`Layer`] or a [`Mask`] converts to it.
///
/// Only a collider's layer counts here, and not its own mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    layers: Mask,
    except: Option<Handle>,
}

impl Filter {
    /// The colliders on these layers.
    #[inline]
    pub fn new(layers: impl Into<Mask>) -> Self {
        Self { layers: layers.into(), except: None }
    }

    /// Leaves one collider out, such as the one who asks. It replaces any left out before.
    #[inline]
    #[must_use]
    pub fn except(self, handle: Handle) -> Self {
        Self { except: Some(handle), ..self }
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

/// A collider that a ray or a moving shape hits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The collider.
    pub handle: Handle,
    /// The share of the motion that has been made by then, from 0 to 1.
    pub time: f32,
    /// A unit vector from the moving shape towards the collider. The surface that is hit faces the
    /// other way.
    pub normal: Vec2,
    /// Where they touch.
    pub point: Vec2,
}

/// The collider that is nearest to a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The collider.
    pub handle: Handle,
    /// The distance between the two, which is 0 if they touch.
    pub distance: f32,
    /// The point of the collider that is nearest to the shape.
    pub point: Vec2,
}

/// Questions see every earlier change, and any number of threads may ask at once. Each costs about
/// the logarithm of the number of colliders, plus its results. A shape or motion with a NaN, an
/// infinity or a negative size finds nothing.
impl World {
    /// Replaces the contents of `found` with the colliders that touch `shape`, in the order of
    /// their handles. To ask about a point, pass a [`Point`].
    ///
    /// ```
    /// use kasuri::{Circle, Mask, World};
    ///
    /// let mut world = World::new();
    /// let bat = world.insert(Circle::new([60.0, 0.0], 10.0))?;
    /// let mut blasted = Vec::new();
    /// world.overlapping(Circle::new([0.0, 0.0], 50.0), Mask::ALL, &mut blasted);
    /// assert_eq!(blasted, [bat]);
    /// # Ok::<(), kasuri::Error>(())
    /// ```
    #[inline]
    pub fn overlapping(
        &self,
        shape: impl AsShape,
        filter: impl Into<Filter>,
        found: &mut Vec<Handle>,
    ) {
        found.clear();
        self.ask(View::of(&shape), Ruler::region, 0.0, filter.into(), &mut |candidates, _| {
            let mut hits = 0;
            for index in 0..candidates.len() {
                let id = candidates[index].0;
                let touches = match self.storage.circle(id) {
                    Some(circle) => overlaps(&shape, circle),
                    None => any_overlap(View::of(&shape), self.storage.view(id)),
                };
                candidates[hits].0 = id;
                hits += usize::from(touches);
            }
            found.extend(candidates[..hits].iter().map(|&(id, _)| self.storage.handle_at_hand(id)));
        });
        found.sort_unstable_by_key(|handle| handle.index);
    }

    /// The first collider on the way from `from` to `from + motion`: a [`cast`](Self::cast) of a
    /// point. A ray that starts inside a collider hits it at time 0.
    ///
    /// ```
    /// use kasuri::{Circle, Filter, Mask, World};
    ///
    /// let mut world = World::new();
    /// let bat = world.insert(Circle::new([60.0, 0.0], 10.0))?;
    /// let hero = world.insert(Circle::new([0.0, 0.0], 6.0))?;
    /// let hit = world.ray([0.0, 0.0], [100.0, 0.0], Filter::new(Mask::ALL).except(hero)).unwrap();
    /// assert_eq!((hit.handle, hit.time), (bat, 0.5));
    /// # Ok::<(), kasuri::Error>(())
    /// ```
    #[inline]
    pub fn ray(
        &self,
        from: impl Into<[f32; 2]>,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<Filter>,
    ) -> Option<Hit> {
        self.cast(Point::new(from), motion, filter)
    }

    /// Every collider on the way from `from` to `from + motion`: a [`cast_all`](Self::cast_all) of
    /// a point.
    #[inline]
    pub fn ray_all(
        &self,
        from: impl Into<[f32; 2]>,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<Filter>,
        hits: &mut Vec<Hit>,
    ) {
        self.cast_all(Point::new(from), motion, filter, hits);
    }

    /// The first collider that `shape` hits while it moves by `motion`, as [`cast`](crate::cast)
    /// finds it. Of several at one time, it is the one with the lowest handle.
    #[inline]
    pub fn cast(
        &self,
        shape: impl AsShape,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<Filter>,
    ) -> Option<Hit> {
        let mut first: Option<Hit> = None;
        self.fly(View::of(&shape), Vec2::of(motion), filter.into(), &mut |hit, latest| {
            if first.is_none_or(|first| (hit.time, hit.handle) < (first.time, first.handle)) {
                (first, *latest) = (Some(hit), hit.time);
            }
        });
        first
    }

    /// Replaces the contents of `hits` with every collider that `shape` hits while it moves by
    /// `motion`, ordered by time and then by handle.
    #[inline]
    pub fn cast_all(
        &self,
        shape: impl AsShape,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<Filter>,
        hits: &mut Vec<Hit>,
    ) {
        hits.clear();
        self.fly(View::of(&shape), Vec2::of(motion), filter.into(), &mut |hit, _| hits.push(hit));
        hits.sort_unstable_by(|p, q| p.time.total_cmp(&q.time).then(p.handle.cmp(&q.handle)));
    }

    /// The collider with the least [`distance`](crate::distance) from `shape`, if that is at most
    /// `range`, which may be infinite. Of equally near ones, it is the one with the lowest handle.
    ///
    /// ```
    /// use kasuri::{Circle, Mask, Point, World};
    ///
    /// let mut world = World::new();
    /// let bat = world.insert(Circle::new([60.0, 0.0], 10.0))?;
    /// let prey = world.nearest(Point::new([60.0, 40.0]), 200.0, Mask::ALL).unwrap();
    /// assert_eq!((prey.handle, prey.distance), (bat, 30.0));
    /// # Ok::<(), kasuri::Error>(())
    /// ```
    #[inline]
    pub fn nearest(
        &self,
        shape: impl AsShape,
        range: f32,
        filter: impl Into<Filter>,
    ) -> Option<Nearest> {
        self.nearest_to(View::of(&shape), range, filter.into())
    }

    /// The [`contact`](crate::contact) of two colliders where they now are, whatever their layers;
    /// or `None` if they do not touch or a handle is stale.
    pub fn contact(&self, a: Handle, b: Handle) -> Option<Contact> {
        any_contact(
            self.storage.view(self.storage.find(a)?),
            self.storage.view(self.storage.find(b)?),
        )
    }

    fn nearest_to(&self, shape: View<'_>, range: f32, filter: Filter) -> Option<Nearest> {
        let mut nearest: Option<Nearest> = None;
        let mut visit = one_by_one(|id, furthest| {
            let Gap { distance, point_b, .. } = any_distance(shape, self.storage.view(id));
            let handle = self.storage.handle_at_hand(id);
            if distance <= range
                && nearest.is_none_or(|best| (distance, handle) < (best.distance, best.handle))
            {
                (nearest, *furthest) =
                    (Some(Nearest { handle, distance, point: point_b }), distance);
            }
        });
        self.ask(shape, Ruler::distance, range, filter, &mut visit);
        drop(visit);
        nearest
    }

    fn fly(
        &self,
        shape: View<'_>,
        motion: Vec2,
        filter: Filter,
        report: &mut dyn FnMut(Hit, &mut f32),
    ) {
        let exact = &Motion::by(motion, Vec2::ZERO);
        let visit = &mut one_by_one(|id, latest| {
            let impact = match (shape.as_circle(), self.storage.circle(id)) {
                (Some(own), Some(other)) => cast_by(&own, &other, exact),
                _ => cast_by(&shape, &self.storage.view(id), exact),
            };
            if let Some(Impact { time, normal, point, .. }) = impact {
                report(
                    Hit { handle: self.storage.handle_at_hand(id), time, normal, point },
                    latest,
                );
            }
        });
        if motion.is_finite() {
            self.ask(shape, |bounds| Ruler::flight(bounds, motion), 1.0, filter, visit);
        }
    }

    /// Visits the colliders whose boxes the ruler puts within a limit, which a visit may lower.
    #[inline]
    fn ask(
        &self,
        shape: View<'_>,
        ruler: impl FnOnce(Aabb) -> Ruler,
        limit: f32,
        filter: Filter,
        visit: &mut impl FnMut(&mut [Found], &mut f32),
    ) {
        if shape.can_touch() {
            self.search(ruler(shape.bounds()), limit, filter, VisitOrder::Any, visit);
        }
    }

    /// Visits the colliders whose boxes the ruler puts within a limit. A visit returns the new limit.
    pub(crate) fn visit_within(
        &self,
        ruler: Ruler,
        limit: f32,
        filter: Filter,
        order: VisitOrder,
        visit: &mut dyn FnMut(Handle, View<'_>) -> f32,
    ) {
        let visit = &mut one_by_one(|id, limit| {
            *limit = visit(self.storage.handle_at_hand(id), self.storage.view(id))
        });
        self.search(ruler, limit, filter, order, visit);
    }

    #[inline]
    fn search(
        &self,
        ruler: Ruler,
        limit: f32,
        filter: Filter,
        order: VisitOrder,
        visit: &mut impl FnMut(&mut [Found], &mut f32),
    ) {
        let except = filter.except.and_then(|handle| self.storage.find(handle));
        let visit = &mut |mut candidates: &mut [Found], limit: &mut f32| {
            if let Some(place) =
                except.and_then(|id| candidates.iter().position(|found| found.0 == id))
            {
                candidates.copy_within(..place, 1);
                candidates = &mut candidates[1..];
            }
            fetch(candidates.iter().map(|&(id, _)| self.storage.handle_at_hand(id).to_bits()));
            visit(candidates, limit);
        };
        let (level, layers) = (simd::level(), filter.layers.to_bits());
        let mut question = Question { level, ruler, layers, limit, visit, tests: 0 };
        question.run(order, &|question| {
            self.storage.index.search(&self.storage, &self.finder.joiner, question);
        });
        #[cfg(feature = "inspect")]
        crate::counter::count_tests(question.tests);
    }
}

/// Visits each candidate that is still within the limit when its turn comes.
#[inline]
fn one_by_one(mut visit: impl FnMut(u32, &mut f32)) -> impl FnMut(&mut [Found], &mut f32) {
    move |candidates, limit| {
        for &mut (id, measure) in candidates {
            if measure <= *limit {
                visit(id, limit);
            }
        }
    }
}
