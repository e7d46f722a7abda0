//! Colliders that have moved in this frame.
//!
//! A body is swept against each in the collider's own frame, so neither can pass through the other at any speed.

use std::fmt;

use super::obstacles::AnyObstacles;
use super::{Moved, Mover, Obstacles, Touch};
use crate::layer::Mask;
use crate::math::{DVec2, Pose, Vec2};
use crate::query::any_contact;
use crate::shape::{Aabb, Shape, ShapeRef};
use crate::tiles::{SearchLimit, Solid, TileQuery};
use crate::world::Handle;

/// The largest gap or overlap that rounding leaves, as a fraction of the largest coordinate.
const RELATIVE_SLACK: f32 = 16.0 * f32::EPSILON;

/// An overlap of this fraction of a body's size does not count as being inside.
const SHALLOW: f32 = 1.0 / 64.0;

/// How far the colliders of a world have moved in this frame, for [`Obstacles::moving`].
#[derive(Clone, Copy)]
pub struct Motions<'a> {
    reach: f32,
    of: &'a (dyn Fn(Handle) -> Vec2 + Sync),
}

impl<'a> Motions<'a> {
    /// `of` gives a collider's motion, which has ended where it stands. None may be longer than `reach` along an axis.
    pub fn new(reach: f32, of: &'a (dyn Fn(Handle) -> Vec2 + Sync)) -> Self {
        Self { reach, of }
    }
}

impl fmt::Debug for Motions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Motions").field("reach", &self.reach).finish_non_exhaustive()
    }
}

/// The meeting of a body and a collider that has moved.
#[derive(Clone, Copy)]
pub(crate) struct Strike {
    pub(crate) touch: Touch,
    /// The collider's motion.
    motion: Vec2,
    is_one_way: bool,
    slack: f32,
}

impl<'a, P> Obstacles<'a, P> {
    /// Tells how the colliders have moved in this frame. [`scan`](Self::scan) and
    /// [`Pool::stop_at`](crate::bullets::Pool::stop_at) then let no bullet pass through one, and [`Mover::give_way`] lets
    /// them push a body. All else sees them where they stand.
    #[must_use]
    pub fn moving(self, motions: &'a Motions<'a>) -> Self {
        Self { motions: Some(motions).filter(|it| it.reach > 0.0), ..self }
    }
}

impl AnyObstacles<'_> {
    /// How far a collider may have come from, along an axis.
    #[inline]
    pub(crate) fn reach(&self) -> f32 {
        self.motions.map_or(0.0, |it| it.reach)
    }

    pub(crate) fn has_moved(&self, handle: Handle) -> bool {
        self.motions.is_some_and(|it| (it.of)(handle) != Vec2::ZERO)
    }

    /// Runs `work` on the walls, and on the colliders that pass a test.
    pub(crate) fn among<T>(
        &self,
        counts: &dyn Fn(Handle) -> bool,
        work: impl FnOnce(&AnyObstacles<'_>) -> T,
    ) -> T {
        let world = self.world.map(|(world, filter)| (world, filter.matching(counts)));
        work(
            &Obstacles { map: self.map, world, layers: self.layers, motions: None }
                .erased(Mask::ALL),
        )
    }

    /// The first moved collider that a convex shape meets, as it makes a motion from a pose.
    #[inline(never)]
    pub(crate) fn first_strike(&self, shape: &Shape, pose: Pose, motion: Vec2) -> Option<Strike> {
        let (motions, mut first) = (self.motions?, None::<Strike>);
        let bounds = shape.placed(pose).bounds();
        let size = bounds.min.abs().max(bounds.max.abs()).max_element() + motion.l1_norm();
        let region = bounds
            .union(Aabb { min: bounds.min + motion, max: bounds.max + motion })
            .grown(motions.reach + RELATIVE_SLACK * size);
        let query = TileQuery::new(region, DVec2::ZERO, self.layers);
        self.search_colliders(&query, &mut { SearchLimit::WHOLE }, |obstacle, solid, _| {
            let Some((handle, own)) = obstacle.handle().map(|it| (it, (motions.of)(it))) else {
                return;
            };
            if own == Vec2::ZERO {
                return;
            }
            let (start, slack) = (
                shape.placed(Pose { position: pose.position + own, ..pose }),
                RELATIVE_SLACK * (size + own.l1_norm()),
            );
            let only = Obstacles { layers: Mask::NONE, ..*self };
            let hit = only
                .among(&|it| it == handle, |only| only.sweep_shape(start.clone(), motion - own));
            let Ok(Some(mut touch)) = hit else { return };
            // What was deep in the collider has come there later, as a bullet does that is fired behind a door.
            let was_inside = || {
                any_contact(ShapeRef::of(&start), solid.view())
                    .is_some_and(|it| it.depth > slack + SHALLOW * bounds.size().max_element())
            };
            if first.is_none_or(|it| (touch.time, obstacle) < (it.touch.time, it.touch.obstacle))
                && (touch.time > 0.0 || !was_inside())
            {
                touch.point -= own * (1.0 - touch.time);
                first = Some(Strike {
                    touch,
                    motion: own,
                    is_one_way: matches!(solid, Solid::OneWay(_)),
                    slack,
                });
            }
        });
        first
    }
}

impl Strike {
    /// Makes the rest of a body's motion along the collider's face, and ahead of it. The mover stands where they have met. It is
    /// `crushed` if something else is in its way.
    pub(crate) fn push(
        &self,
        mover: &mut Mover,
        motion: Vec2,
        obstacles: &AnyObstacles<'_>,
    ) -> Moved {
        let (normal, left) = (self.touch.surface_normal(), 1.0 - self.touch.time);
        let closing = (self.motion - motion).dot(normal).max(0.0) * left;
        let others = |it: Handle| self.touch.obstacle.handle() != Some(it);
        let rest = motion * left + normal * (closing + self.slack);
        let mut moved = obstacles.among(&others, |others| mover.slide_in(others, rest));
        let (lacking, own) = (moved.left.dot(normal), self.motion.dot(normal));
        // A collider that backs away crushes nothing, and a one-way one passes through.
        moved.crushed |= lacking > 2.0 * self.slack && own > 0.0 && !self.is_one_way;
        if lacking <= 0.0 {
            // It has gone a little too far, so that rounding leaves it outside.
            moved.position = mover.slide_in(obstacles, normal * (-2.0 * self.slack)).position;
        }
        moved.pushed_by = Some(self.touch.obstacle);
        moved
    }
}

impl Mover {
    /// Lets the first [moving](Obstacles::moving) collider that has run into the body push it along. Call it before the body's own
    /// move. The result is `crushed` if the body could not keep ahead, and is `None` if nothing has run into it.
    pub fn give_way<P: Fn(Handle) -> bool + Copy>(
        &mut self,
        obstacles: &Obstacles<'_, P>,
    ) -> Option<Moved> {
        let (obstacles, pose) =
            (obstacles.erased(Mask::ALL), Pose::new(self.position(), self.rotation()));
        let strike = obstacles
            .first_strike(&self.local_shape(), pose, Vec2::ZERO)
            .filter(|it| it.touch.time < 1.0)?;
        Some(strike.push(self, Vec2::ZERO, &obstacles))
    }
}
