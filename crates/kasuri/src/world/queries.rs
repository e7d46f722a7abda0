//! Spatial queries on a world: overlap queries, raycasts, shape casts and nearest neighbours.

use super::{DynPredicate, Filter, Handle, World};
use crate::broad_phase::{BvhMetric, BvhQuery, Found, VisitOrder};
use crate::math::{DVec2, Motion, Vec2};
use crate::query::{Gap, Impact, OneWay, SweptShape, any_distance, any_overlap, cast_by, overlaps};
use crate::shape::{Aabb, AsShape, Point, ShapeRef, Slab};
use crate::util::buffers::prefetch;
use crate::util::simd;

/// The result of a raycast or a shape cast in a [`World`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "RaycastHit")]
pub struct Hit {
    /// The collider that was hit.
    pub handle: Handle,
    /// The time of impact, as a fraction of the motion from 0 to 1.
    pub time: f32,
    /// A unit vector from the moving shape towards the collider. The surface normal is its opposite.
    pub normal: Vec2,
    /// The contact point.
    pub point: Vec2,
}

impl Hit {
    /// The unit vector that points out of the collider, as most engines report it. It is `-normal`.
    #[inline]
    pub fn surface_normal(&self) -> Vec2 {
        Vec2::ZERO - self.normal
    }
}

/// The result of [`World::nearest`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The nearest collider.
    pub handle: Handle,
    /// The distance between the shape and the collider, which is 0 if they touch.
    pub distance: f32,
    /// The point of the collider that is closest to the shape.
    pub point: Vec2,
}

/// Spatial queries. They see every earlier change, and any number of threads may run them at once. Each
/// costs about the logarithm of the number of colliders, plus its results. A shape or motion with a
/// NaN, an infinity or a negative size finds nothing.
impl World {
    /// Finds the colliders that touch `shape`, sorted by handle. `found` is cleared first. For a point
    /// query, pass a [`Point`].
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
    #[doc(alias("overlap_query", "intersect_shape", "intersect_point", "query_aabb"))]
    pub fn overlapping<P: Fn(Handle) -> bool + Copy>(
        &self,
        shape: impl AsShape,
        filter: impl Into<Filter<P>>,
        found: &mut Vec<Handle>,
    ) {
        found.clear();
        self.query_shape(
            ShapeRef::of(&shape),
            BvhMetric::region,
            0.0,
            filter.into().erased(),
            &mut |candidates, _| {
                let mut hits = 0;
                for index in 0..candidates.len() {
                    let id = candidates[index].0;
                    let touches = match self.storage.data.circle(id) {
                        Some(circle) => overlaps(&shape, circle),
                        None => any_overlap(ShapeRef::of(&shape), self.storage.data.view(id)),
                    };
                    candidates[hits].0 = id;
                    hits += usize::from(touches);
                }
                found.extend(
                    candidates[..hits].iter().map(|&(id, _)| self.storage.data.handle_from_tag(id)),
                );
            },
        );
        found.sort_unstable_by_key(|handle| handle.index);
    }

    /// A raycast: the first collider on the line from `from` to `from + motion`. A ray that starts
    /// inside a collider hits it at time 0.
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
    #[doc(alias("raycast", "cast_ray", "intersect_ray", "linecast"))]
    pub fn ray<P: Fn(Handle) -> bool + Copy>(
        &self,
        from: impl Into<[f32; 2]>,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<Filter<P>>,
    ) -> Option<Hit> {
        self.cast(Point::new(from), motion, filter)
    }

    /// Finds every collider on the line from `from` to `from + motion`, as [`cast_all`](Self::cast_all)
    /// does for a point.
    #[inline]
    #[doc(alias = "raycast_all")]
    pub fn ray_all<P: Fn(Handle) -> bool + Copy>(
        &self,
        from: impl Into<[f32; 2]>,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<Filter<P>>,
        hits: &mut Vec<Hit>,
    ) {
        self.cast_all(Point::new(from), motion, filter, hits);
    }

    /// A shape cast: the first collider that `shape` hits while it moves by `motion`, by the rules of
    /// [`cast`](crate::cast). Of several hits at the same time, the lowest handle wins.
    #[inline]
    #[doc(alias("shape_cast", "cast_shape", "cast_motion", "sweep"))]
    pub fn cast<P: Fn(Handle) -> bool + Copy>(
        &self,
        shape: impl AsShape,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<Filter<P>>,
    ) -> Option<Hit> {
        let mut first: Option<Hit> = None;
        self.cast_each(
            ShapeRef::of(&shape),
            Vec2::of(motion),
            filter.into().erased(),
            &mut |hit, latest| {
                if first.is_none_or(|first| (hit.time, hit.handle) < (first.time, first.handle)) {
                    (first, *latest) = (Some(hit), hit.time);
                }
            },
        );
        first
    }

    /// Finds every collider that `shape` hits while it moves by `motion`, sorted by time and then by
    /// handle. `hits` is cleared first.
    #[inline]
    pub fn cast_all<P: Fn(Handle) -> bool + Copy>(
        &self,
        shape: impl AsShape,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<Filter<P>>,
        hits: &mut Vec<Hit>,
    ) {
        hits.clear();
        self.cast_each(
            ShapeRef::of(&shape),
            Vec2::of(motion),
            filter.into().erased(),
            &mut |hit, _| hits.push(hit),
        );
        hits.sort_unstable_by(|p, q| p.time.total_cmp(&q.time).then(p.handle.cmp(&q.handle)));
    }

    /// The collider with the minimum [`distance`](crate::distance) from `shape`, if that is at most
    /// `range`. The range may be infinite. Of equally near colliders, the lowest handle wins.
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
    #[doc(alias("closest", "project_point"))]
    pub fn nearest<P: Fn(Handle) -> bool + Copy>(
        &self,
        shape: impl AsShape,
        range: f32,
        filter: impl Into<Filter<P>>,
    ) -> Option<Nearest> {
        self.nearest_to(ShapeRef::of(&shape), range, filter.into().erased())
    }

    fn nearest_to(
        &self,
        shape: ShapeRef<'_>,
        range: f32,
        filter: Filter<DynPredicate<'_>>,
    ) -> Option<Nearest> {
        let mut nearest: Option<Nearest> = None;
        let mut visit = one_by_one(|id, furthest| {
            let Gap { distance, point_b, .. } = any_distance(shape, self.storage.data.view(id));
            let handle = self.storage.data.handle_from_tag(id);
            // A beam with no harmful part is infinitely far from everything.
            if distance <= range
                && distance.is_finite()
                && nearest.is_none_or(|best| (distance, handle) < (best.distance, best.handle))
            {
                (nearest, *furthest) =
                    (Some(Nearest { handle, distance, point: point_b }), distance);
            }
        });
        self.query_shape(shape, BvhMetric::distance, range, filter, &mut visit);
        drop(visit);
        nearest
    }

    fn cast_each(
        &self,
        shape: ShapeRef<'_>,
        motion: Vec2,
        filter: Filter<DynPredicate<'_>>,
        report: &mut dyn FnMut(Hit, &mut f32),
    ) {
        let exact = &Motion::by(motion, Vec2::ZERO);
        let visit = &mut one_by_one(|id, latest| {
            let impact = match (shape.as_circle(), self.storage.data.circle(id)) {
                _ if self.storage.data.local_one_way(id).is_some() => cast_one_way(
                    shape,
                    motion,
                    self.storage.data.view(id),
                    self.storage.data.one_way(id),
                ),
                (Some(own), Some(other)) => cast_by(&own, &other, exact),
                _ => cast_by(&shape, &self.storage.data.view(id), exact),
            };
            if let Some(Impact { time, normal, point, .. }) = impact {
                report(
                    Hit { handle: self.storage.data.handle_from_tag(id), time, normal, point },
                    latest,
                );
            }
        });
        if motion.is_finite() {
            self.query_shape(shape, |bounds| BvhMetric::cast(bounds, motion), 1.0, filter, visit);
        }
    }

    /// Visits batches of the colliders whose boxes measure within a limit. A visit may lower the limit.
    #[inline]
    fn query_shape(
        &self,
        shape: ShapeRef<'_>,
        metric: impl FnOnce(Aabb) -> BvhMetric,
        limit: f32,
        filter: Filter<DynPredicate<'_>>,
        visit: &mut impl FnMut(&mut [Found], &mut f32),
    ) {
        if shape.can_touch() {
            let bounds = shape.bounds();
            self.search(
                metric(bounds).within(Slab::around(shape, bounds)),
                limit,
                filter,
                VisitOrder::Any,
                visit,
            );
        }
    }

    /// Visits the colliders whose boxes measure within a limit. Each visit gets a collider's one-way direction
    /// too, and returns the new limit.
    pub(crate) fn visit_within<'w>(
        &'w self,
        metric: BvhMetric,
        limit: f32,
        filter: Filter<DynPredicate<'_>>,
        order: VisitOrder,
        visit: &mut dyn FnMut(Handle, ShapeRef<'w>, Option<DVec2>) -> f32,
    ) {
        let visit = &mut one_by_one(|id, limit| {
            let data = &self.storage.data;
            *limit = visit(data.handle_from_tag(id), data.view(id), data.one_way(id))
        });
        self.search(metric, limit, filter, order, visit);
    }

    #[inline]
    fn search(
        &self,
        metric: BvhMetric,
        limit: f32,
        filter: Filter<DynPredicate<'_>>,
        order: VisitOrder,
        visit: &mut impl FnMut(&mut [Found], &mut f32),
    ) {
        let except = filter.except.and_then(|handle| self.storage.data.find(handle));
        let visit = &mut |mut candidates: &mut [Found], limit: &mut f32| {
            if let Some(at) =
                except.and_then(|id| candidates.iter().position(|found| found.0 == id))
            {
                candidates.copy_within(..at, 1);
                candidates = &mut candidates[1..];
            }
            prefetch(
                candidates.iter().map(|&(id, _)| self.storage.data.handle_from_tag(id).to_bits()),
            );
            if let Some(predicate) = filter.predicate {
                let mut kept = 0;
                for index in 0..candidates.len() {
                    candidates[kept] = candidates[index];
                    kept += usize::from(predicate(self.storage.data.handle(candidates[kept].0)));
                }
                candidates = &mut candidates[..kept];
            }
            visit(candidates, limit);
        };
        let (level, layers) = (simd::level(), filter.layers.to_bits());
        let mut query = BvhQuery { simd_level: level, metric, layers, limit, visit, tests: 0 };
        query.run(order, &|query| {
            self.storage.log.query(&self.storage.data, &self.finder.grid_search, query);
        });
        #[cfg(feature = "inspect")]
        crate::util::counters::count_tests(query.tests);
    }
}

/// The first impact on the front of a one-way collider.
#[inline(never)]
fn cast_one_way(
    shape: ShapeRef<'_>,
    motion: Vec2,
    wall: ShapeRef<'_>,
    direction: Option<DVec2>,
) -> Option<Impact> {
    let (swept, mut first) = (shape.bounds().swept(motion), None::<Impact>);
    OneWay::for_each(wall, direction?, swept.grown(SweptShape::drift(swept)), &mut |part| {
        let impact = cast_by(&shape, &part.shape, &Motion::by(motion, Vec2::ZERO))
            .and_then(|impact| part.blocks_cast(shape, motion.into(), impact));
        first = first.into_iter().chain(impact).min_by(|p, q| p.time.total_cmp(&q.time));
    });
    first
}

/// Adapts a visitor of single candidates. It skips those that are beyond the limit by the time that
/// they are reached.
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
