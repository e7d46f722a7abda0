//! Queries for bodies and points that rest on a surface, for which a touch must not be a hit.

use super::body::{LocalBody, PlacedBody};
use super::depenetrate::zero_area;
use super::nearby::NearbyObstacles;
use super::obstacles::AnyObstacles;
use super::sweep::{ContactFaces, Substep};
use super::tolerances::{CONTACT_DISTANCE, GLANCING_COSINE, RELATIVE_EPSILON, SURFACE_ERROR};
use super::{Obstacle, Obstacles, Touch, one_way, penetration};
use crate::error::Error;
use crate::layer::Mask;
use crate::math::{DVec2, Motion, Pose, Vec2};
use crate::query::{any_contact, any_overlap, cast_by, penetrates};
use crate::shape::{Aabb, AsShape, Point, Segment, Shape, ShapeRef, validate};
use crate::tiles::{SearchLimit, Solid, TileQuery};
use crate::world::Handle;

impl<P: Fn(Handle) -> bool + Copy> Obstacles<'_, P> {
    /// A shape cast that ignores what the shape only touches, slides along or leaves. It finds what would
    /// block a [`Mover`](super::Mover) of this shape first. An obstacle that the shape is already in is hit at
    /// time 0 if the motion leads deeper into it. A motion that is not finite hits nothing.
    ///
    /// # Errors
    /// Fails if the shape is not [valid](Shape::validate) or not convex.
    #[doc(alias("sweep", "cast_motion", "test_move", "ground_check"))]
    pub fn shape_cast(
        &self,
        shape: impl Into<Shape>,
        motion: impl Into<[f32; 2]>,
    ) -> Result<Option<Touch>, Error> {
        self.erased(Mask::ALL).sweep_shape(shape.into(), Vec2::of(motion))
    }

    /// The strict overlap query: the first obstacle that a shape overlaps by more than a touch, in [the order of
    /// obstacles](Obstacle). One-way walls do not count. A point or a segment in the seam between two walls is
    /// inside them.
    #[doc(alias("overlaps_strictly", "is_stuck", "test_overlap"))]
    pub fn first_penetrated(&self, shape: impl AsShape) -> Option<Obstacle> {
        let mut first: Option<Obstacle> = None;
        self.erased(Mask::ALL).penetrated_by(ShapeRef::of(&shape), &mut |obstacle, limit| {
            first = first.into_iter().chain([obstacle]).min();
            if let Some(Obstacle::Wall(wall)) = first {
                limit.cell = wall.cell().unwrap_or(limit.cell);
            }
        });
        first
    }

    /// Finds all obstacles that [`first_penetrated`](Self::first_penetrated) chooses from, in order. `found` is
    /// cleared first.
    ///
    /// # Errors
    /// Fails as [`TileMap::overlapping`](crate::tiles::TileMap::overlapping) does if there are too many.
    pub fn penetrated(&self, shape: impl AsShape, found: &mut Vec<Obstacle>) -> Result<(), Error> {
        Obstacle::list(found, |visit| {
            self.erased(Mask::ALL).penetrated_by(ShapeRef::of(&shape), visit);
        })
    }

    /// A raycast that may start on a surface, such as at the `point` of an earlier hit. It ignores that surface
    /// unless it points into it. Elsewhere, touching is a hit as for any other ray.
    #[doc(alias("ray", "ricochet"))]
    pub fn raycast(&self, from: impl Into<[f32; 2]>, motion: impl Into<[f32; 2]>) -> Option<Touch> {
        self.erased(Mask::ALL).ray_from_surface(Vec2::of(from), Vec2::of(motion))
    }

    /// Whether two points can see each other. Either may be on a surface, such as at the `point` of a hit. A
    /// point on a wall with no thickness sees both sides of it. One-way walls do not block the view.
    #[doc(alias("linecast", "los"))]
    pub fn line_of_sight(&self, a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> bool {
        self.erased(Mask::ALL).sees(Vec2::of(a), Vec2::of(b))
    }
}

/// Moves a body out of the walls that only rounding has left it in, since a sweep does not see those.
#[cold]
fn out_of_rounding<'a>(mut body: PlacedBody<'a>, around: &NearbyObstacles<'_>) -> PlacedBody<'a> {
    /// Enough for a seam and a corner.
    const MAX_STEPS: usize = 3;
    for _ in 0..MAX_STEPS {
        let mut step = None;
        around.visit(&body, DVec2::ZERO, |_, solid, _| {
            let overlap = any_contact(body.view(), solid.view())
                .filter(|_| !matches!(solid, Solid::OneWay(_)));
            step = step.or(overlap.filter(|it| it.depth > 0.0 && it.depth <= body.epsilon));
        });
        let Some(step) = step else { break };
        body = body.at(body.position - step.normal * (step.depth + body.epsilon));
    }
    body
}

impl AnyObstacles<'_> {
    pub(super) fn sweep_shape(&self, shape: Shape, motion: Vec2) -> Result<Option<Touch>, Error> {
        let (shape, Pose { position, rotation }) = shape.into_parts();
        let local = LocalBody::new(shape, rotation, "a swept shape")?;
        validate::pose(Pose::at(position))?;
        if motion == Vec2::ZERO || !motion.is_finite() {
            return Ok(None);
        }
        let around = &NearbyObstacles::new(*self, motion.into(), local.scale(self.map));
        let mut body = local.at(position, around.scale);
        if penetration::is_in_any(&body, around) {
            let mut deeper = None;
            around.visit(&body, DVec2::ZERO, |obstacle, solid, _| {
                if deeper.is_none()
                    && !matches!(solid, Solid::OneWay(_))
                    && let Some(it) = any_contact(body.view(), solid.view())
                    && it.depth > body.epsilon
                    && f64::from(it.normal.dot(motion) / motion.length()) > GLANCING_COSINE
                {
                    deeper =
                        Some(Touch { obstacle, normal: it.normal, point: it.point, time: 0.0 });
                }
            });
            if deeper.is_some() {
                return Ok(deeper);
            }
            body = zero_area::stepped_off(&body, around)
                .unwrap_or_else(|| out_of_rounding(body, around));
        }
        let (body, mut faces) =
            (one_way::lifted(&body, around).unwrap_or(body), ContactFaces::NONE);
        // A motion along a slope is rounded, so it may lead into the slope by that much.
        let graze_depth =
            CONTACT_DISTANCE * f64::from(body.epsilon + f32::EPSILON * motion.l1_norm());
        faces.find(&body, Substep { graze_depth, ..Substep::new(motion.into(), 1.0) }, around);
        Ok(faces.decisive().min_by_key(|it| it.1).map(|(face, name)| face.touch(*name, faces.time)))
    }

    /// Visits the solid obstacles for which `test` holds, among those that may touch a shape.
    pub(super) fn visit_if(
        &self,
        shape: ShapeRef<'_>,
        test: impl Fn(ShapeRef<'_>) -> bool,
        visit: &mut dyn FnMut(Obstacle, &mut SearchLimit),
    ) {
        let query = TileQuery::new(shape.bounds(), DVec2::ZERO, self.layers);
        self.search(&TileQuery { shape: Some(&shape), ..query }, |obstacle, solid, limit| {
            if !matches!(solid, Solid::OneWay(_)) && test(solid.view()) {
                visit(obstacle, limit);
            }
        });
    }

    fn any_is(&self, shape: ShapeRef<'_>, test: impl Fn(ShapeRef<'_>) -> bool) -> bool {
        let mut found = false;
        self.visit_if(shape, test, &mut |_, limit| (found, *limit) = (true, SearchLimit::NOTHING));
        found
    }

    fn penetrated_by(
        &self,
        shape: ShapeRef<'_>,
        visit: &mut dyn FnMut(Obstacle, &mut SearchLimit),
    ) {
        if shape.can_touch() {
            let is_in_seam = self.is_in_seam(shape);
            let test = |wall: ShapeRef<'_>| {
                penetrates(shape, wall) || is_in_seam && any_overlap(shape, wall)
            };
            self.visit_if(shape, test, visit);
        }
    }

    /// Whether a point or an axis-aligned segment has walls one ULP away on all sides.
    fn is_in_seam(&self, shape: ShapeRef<'_>) -> bool {
        let Aabb { min, max } = shape.bounds();
        let moved = |point: Vec2, signs: [f32; 2]| {
            Vec2::from([0, 1].map(|axis| match point.on(axis) {
                at if min.on(axis) < max.on(axis) => at,
                at if signs[axis] < 0.0 => at.next_down(),
                at => at.next_up(),
            }))
        };
        let is_walled = |signs: [f32; 2]| {
            let beside = ShapeRef::Segment(Segment::new(moved(min, signs), moved(max, signs)));
            self.any_is(beside, |wall| penetrates(beside, wall))
        };
        (min.x == max.x || min.y == max.y)
            && !self.any_is(shape, |wall| penetrates(shape, wall))
            && [[-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0]].into_iter().all(is_walled)
    }

    /// The free points that stand in for one on a surface: itself, and two rings of eight. The outer one is
    /// at the distance by which a hit's point can be off. The inner one is for paths that pass a corner more
    /// closely than that. Any other point stands for itself.
    fn stand_ins(&self, point: Vec2, length: f32) -> ([Option<Vec2>; 17], f32) {
        const INNER_RING: f32 = 1.0 / 32.0;
        let mut error = 2.0 * RELATIVE_EPSILON * point.l1_norm() + SURFACE_ERROR * length;
        let (mut points, mut is_on_surface, mut size) = ([None; 17], false, 0.0_f32);
        let near = Aabb::around(point, []).grown(error);
        self.search_in(near, |_, solid, _| {
            is_on_surface |= any_overlap(ShapeRef::Aabb(near), solid.view());
            // A curved wall has a tolerance, and a cast against a small polygon is computed in `f32`.
            let is_rough = match solid.view() {
                ShapeRef::Polygon(polygon) => polygon.few_convex_corners().is_some(),
                shape => shape.is_curved() || matches!(shape, ShapeRef::Obb(_)),
            };
            size = size.max(if is_rough { solid.view().bounds().size().sum() } else { 0.0 });
        });
        error += SURFACE_ERROR * size;
        for (index, slot) in (0..if is_on_surface { 17_u8 } else { 1 }).zip(&mut points) {
            let (index, by) =
                if index < 9 { (index, INNER_RING * error) } else { (index - 8, error) };
            let offset = [index % 3, index / 3].map(|step| [0.0, by, -by][usize::from(step)]);
            let at = ShapeRef::Point(Point::new(point + offset.into()));
            let is_free = !(is_on_surface && self.any_is(at, |wall| any_overlap(at, wall)));
            *slot = is_free.then(|| point + offset.into());
        }
        (points, if is_on_surface { error } else { 0.0 })
    }

    pub(crate) fn first_on_ray(&self, from: Vec2, motion: Vec2) -> Option<Touch> {
        let wall = self.map.and_then(|map| map.ray(from, motion, self.layers));
        let collider = self.world.and_then(|(world, filter)| world.ray(from, motion, filter));
        let wall = wall.map(|hit| (Obstacle::Wall(hit.wall), hit.normal, hit.point, hit.time));
        let collider =
            collider.map(|hit| (Obstacle::Collider(hit.handle), hit.normal, hit.point, hit.time));
        let first = wall.into_iter().chain(collider).min_by(|p, q| p.3.total_cmp(&q.3));
        first.map(|(obstacle, normal, point, time)| Touch { obstacle, normal, point, time })
    }

    fn ray_from_surface(&self, from: Vec2, motion: Vec2) -> Option<Touch> {
        /// A hit within this many errors of the start is on the same surface.
        const SAME_SURFACE: f32 = 8.0;
        let own = self.first_on_ray(from, motion)?;
        let (starts, error) = self.stand_ins(from, motion.l1_norm());
        let is_at_start = |hit: &Touch| hit.time * motion.length() <= SAME_SURFACE * error;
        if !is_at_start(&own) {
            return Some(own);
        }
        let mut hits = starts.into_iter().flatten().map(|start| self.first_on_ray(start, motion));
        hits.find(|hit| !hit.as_ref().is_some_and(is_at_start)).unwrap_or(Some(own))
    }

    fn sees(&self, a: Vec2, b: Vec2) -> bool {
        let is_clear = |a: Vec2, b: Vec2| {
            // Otherwise a curved wall's tolerance could make the two directions differ.
            let [a, b] = if (a.x, a.y) <= (b.x, b.y) { [a, b] } else { [b, a] };
            let (query, start) = (
                TileQuery::new(Aabb::around(a, []), DVec2::between(a, b), self.layers),
                Point::new(a),
            );
            let limit = &mut { SearchLimit::WHOLE };
            self.search_colliders(&query, limit, |_, solid, limit| {
                if !matches!(solid, Solid::OneWay(_))
                    && cast_by(&start, &solid.view(), &Motion::by(b, a)).is_some()
                {
                    *limit = SearchLimit::NOTHING;
                }
            });
            limit.time >= 0.0 && self.map.is_none_or(|map| map.line_of_sight(a, b, self.layers))
        };
        (b - a).is_finite()
            && (is_clear(a, b) || {
                let [starts, ends] = [a, b].map(|end| self.stand_ins(end, (b - a).l1_norm()).0);
                let pairs = starts
                    .into_iter()
                    .flatten()
                    .flat_map(|p| ends.into_iter().flatten().map(move |q| [p, q]));
                pairs.filter(|&pair| pair != [a, b]).any(|[p, q]| is_clear(p, q))
            })
    }
}
