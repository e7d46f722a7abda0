//! Queries on walls and bodies at once.

use kasuri::bullets::{BulletId, Bullets, Pool};
use kasuri::{
    Aabb, AsShape, Contact, Error, Gap, Handle, Motions, NearestObstacle, Obstacle, Point, Pose,
    Segment, Shape, Touch, Vec2, contact, distance, penetrates,
};

use crate::contact_log::key_of;
use crate::{QueryFilter, Sight, Space, VisibilityPolygon};

/// The queries. Each takes a [`QueryFilter`], or a handle to exclude, or layers. In a result,
/// [`obstacle.handle()`](Obstacle::handle) is the body that was found, or `None` for a wall.
impl Space {
    /// The first wall or body on the line from `from` to `from + motion`. The ray may start on a surface, such as at the
    /// `point` of an earlier hit. If it starts inside something, it hits that at time 0.
    #[doc(alias("ray", "intersect_ray"))]
    pub fn raycast<'a>(
        &self,
        from: impl Into<[f32; 2]>,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<QueryFilter<'a>>,
    ) -> Option<Touch> {
        filter.into().obstacles(&self.bodies, |_| true).raycast(from, motion)
    }

    /// The first wall or body that would block a convex shape, which is in world space. It ignores what the shape only
    /// slides along or leaves.
    ///
    /// # Errors
    /// Fails if the shape is not valid or not convex.
    #[doc(alias("sweep", "cast", "cast_motion"))]
    pub fn shape_cast<'a>(
        &self,
        shape: impl Into<Shape>,
        motion: impl Into<[f32; 2]>,
        filter: impl Into<QueryFilter<'a>>,
    ) -> Result<Option<Touch>, Error> {
        filter.into().obstacles(&self.bodies, |_| true).shape_cast(shape, motion)
    }

    /// Whether two points can see each other. Walls, solids and pushable bodies block the view, unless they are one-way.
    /// A body that has one of the points inside it never does, so you can pass the positions of two bodies.
    #[doc(alias("los", "can_see"))]
    pub fn line_of_sight<'a>(
        &self,
        a: impl Into<[f32; 2]>,
        b: impl Into<[f32; 2]>,
        filter: impl Into<QueryFilter<'a>>,
    ) -> bool {
        let ends = [Vec2::of(a), Vec2::of(b)];
        let is_between = |handle: Handle| !ends.iter().any(|&end| self.holds(handle, end));
        let filter = filter.into().without_actors_by_default();
        filter.obstacles(&self.bodies, is_between).line_of_sight(ends[0], ends[1])
    }

    /// Finds what can be seen from the centre of a circle or the tip of a sector, as [`VisibilityPolygon::update`] does. The
    /// same things block the view as in [`line_of_sight`](Self::line_of_sight).
    ///
    /// # Errors
    /// Fails as `VisibilityPolygon::update` does.
    #[doc(alias("light", "vision_cone"))]
    pub fn visibility_polygon<'a>(
        &self,
        sight: impl Into<Sight>,
        filter: impl Into<QueryFilter<'a>>,
        polygon: &mut VisibilityPolygon,
    ) -> Result<(), Error> {
        let (sight, filter) = (sight.into(), filter.into().without_actors_by_default());
        let blocks = |handle: Handle| !self.holds(handle, sight.0.center);
        polygon.update(&filter.obstacles(&self.bodies, blocks), sight)
    }

    fn holds(&self, body: Handle, point: Vec2) -> bool {
        self.shape(body).is_some_and(|shape| penetrates(Point::new(point), shape))
    }

    /// Replaces `edges` with the merged edges of what blocks the view in a region, for shadows, as
    /// [`Obstacles::edges`](kasuri::Obstacles::edges) does. Actors count only if the filter asks for them.
    ///
    /// # Errors
    /// Fails as `Obstacles::edges` does.
    #[doc(alias("occluders", "shadow_casters"))]
    pub fn edges<'a>(
        &self,
        region: Aabb,
        filter: impl Into<QueryFilter<'a>>,
        edges: &mut Vec<Segment>,
    ) -> Result<(), Error> {
        let filter = filter.into().without_actors_by_default();
        filter.obstacles(&self.bodies, |_| true).edges(region, edges)
    }

    /// Finds the walls and bodies that touch a shape, which is in world space. `found` is cleared first. Walls come
    /// first, and one-way walls do not count.
    ///
    /// # Errors
    /// Fails if there are more than [`TileMap::MAX_LISTED`](kasuri::tiles::TileMap::MAX_LISTED).
    #[doc(alias("overlap", "intersect_shape"))]
    pub fn overlapping<'a>(
        &self,
        shape: impl AsShape,
        filter: impl Into<QueryFilter<'a>>,
        found: &mut Vec<Obstacle>,
    ) -> Result<(), Error> {
        filter.into().obstacles(&self.bodies, |_| true).overlapping(shape, found)
    }

    /// Whether a shape, which is in world space, fits: it may touch walls and bodies, but is inside none. What is
    /// one-way does not count.
    #[doc(alias("fits", "place_free"))]
    pub fn is_free<'a>(&self, shape: impl AsShape, filter: impl Into<QueryFilter<'a>>) -> bool {
        filter.into().obstacles(&self.bodies, |_| true).first_penetrated(shape).is_none()
    }

    /// The wall or body that is nearest to a shape, if it is within `range`. To find the nearest enemy, leave out the
    /// walls with [`QueryFilter::bodies`].
    #[doc(alias = "closest")]
    pub fn nearest<'a>(
        &self,
        shape: impl AsShape,
        range: f32,
        filter: impl Into<QueryFilter<'a>>,
    ) -> Option<NearestObstacle> {
        filter.into().obstacles(&self.bodies, |_| true).nearest(shape, range)
    }

    /// The depth, normal and point of two bodies that touch now, or were a pair in the last step. The normal points from
    /// `a` to `b`. If their shapes are apart, the depth is 0.
    #[doc(alias = "knockback")]
    pub fn contact(&self, a: Handle, b: Handle) -> Option<Contact> {
        self.bodies.all.contact(a, b).or_else(|| {
            let (own, other) = (self.shape(a)?, self.shape(b)?);
            let Gap { distance, point_a, point_b, .. } = distance(&own, &other);
            let slack = self.bodies.slack(a, self.position(a)?);
            if distance > slack && !self.log.was_touching(key_of(a, b)) {
                return None;
            }
            // Across a rounding gap, the closest points tell no direction. A slight overlap does.
            let inwards = [point_a - own.bounds().center(), other.bounds().center() - point_b];
            let overlap = |inward: Vec2| {
                let shift = point_b - point_a + inward.normalize_or_zero() * (8.0 * slack);
                contact(own.placed(Pose::at(shift)), &other)
            };
            let mut contact = inwards.into_iter().find_map(overlap)?;
            (contact.depth, contact.point) = (0.0, point_a);
            Some(contact)
        })
    }

    /// Finds the first wall or body that each bullet hits, for [bullets in any layout](kasuri::bullets). `hits` is
    /// cleared first, and is sorted by bullet.
    pub fn scan<'a, B: Bullets>(
        &self,
        bullets: B,
        filter: impl Into<QueryFilter<'a>>,
        hits: &mut Vec<(B::Key, Touch)>,
    ) {
        let (reach, motion) = self.frame_motions();
        filter
            .into()
            .obstacles(&self.bodies, |_| true)
            .moving(&Motions::new(reach, &motion))
            .scan(bullets, hits);
    }

    /// Stops or reflects a pool's bullets at walls, solids and pushable bodies, as [`Pool::stop_at_walls`] does. It
    /// replaces `hits` with what those bullets have hit. Call it before a [`scan`](Self::scan) for the actors that they
    /// hit.
    pub fn stop_bullets<'a, T>(
        &self,
        pool: &mut Pool<T>,
        filter: impl Into<QueryFilter<'a>>,
        hits: &mut Vec<(BulletId, Touch)>,
    ) {
        let filter = filter.into().without_actors_by_default();
        let (reach, motion) = self.frame_motions();
        pool.stop_at(
            &filter.obstacles(&self.bodies, |_| true).moving(&Motions::new(reach, &motion)),
            hits,
        );
    }
}
