//! The contact face that a sweep reports.

use crate::math::float::fast_min;
use crate::math::{DVec2, Vec2};
use crate::mover::tolerances::FLAT_FRACTION;
use crate::mover::{Obstacle, Touch};
use crate::shape::Aabb;

/// The contact between a body and one convex obstacle.
#[derive(Clone, Copy, Debug)]
pub(in crate::mover) struct ContactFace {
    /// The unit vector from the body towards the obstacle.
    pub(in crate::mover) normal: DVec2,
    /// How far the body can slide along this face to the left of the normal, and to the right.
    pub(in crate::mover) slide_distances: [f64; 2],
    /// How far the body would have to move in each of those directions to pass the whole obstacle.
    pub(in crate::mover) clear_distances: [f64; 2],
    pub(in crate::mover) point: Vec2,
    /// Whether a corner hits a corner, so that the body could equally pass along another face.
    pub(in crate::mover) is_corner: bool,
}

impl ContactFace {
    #[inline(always)]
    pub(in crate::mover) fn touch(&self, obstacle: Obstacle, time: f64) -> Touch {
        Touch { obstacle, normal: self.normal.rounded(), point: self.point, time: time as f32 }
    }

    /// How far the body can slide along this face in the shorter direction.
    #[inline(always)]
    pub(in crate::mover) fn nearer_end(&self) -> f64 {
        fast_min(self.slide_distances[0], self.slide_distances[1])
    }

    #[inline(always)]
    pub(in crate::mover) fn is_slanted(&self) -> bool {
        self.normal.x * self.normal.y != 0.0
    }

    /// Whether the normals are almost but not exactly equal, as are those of a face and of the corner
    /// at a seam.
    #[inline(always)]
    pub(super) fn is_tilted_from(&self, other: &Self) -> bool {
        let tilt = (self.normal - other.normal).l1_norm();
        tilt > 0.0 && tilt < FLAT_FRACTION
    }
}

/// The point at which a body's core touches a box: the middle of the part of the box that is beside the core, or
/// else its nearest corner.
#[inline(always)]
pub(in crate::mover) fn contact_point(core: Aabb, wall: Aabb) -> Vec2 {
    let on_wall = |corner: Vec2| corner.max(wall.min).min(wall.max);
    on_wall(core.min) * 0.5 + on_wall(core.max) * 0.5
}
