//! Swept colliders, which meet whatever lies between their last position and their present one.

use super::Storage;
use super::placing::Placement;
use crate::error::Error;
use crate::math::predicates::Edge;
use crate::math::{Motion, Pose, Vec2};
use crate::query::{Impact, any_contact, any_overlap, cast_by};
use crate::shape::{Aabb, Shape, View};

/// A box around a shape's sweep from `start` to `pose`, where it has the bounds `at_end`.
pub(super) fn bounds(shape: &Shape, pose: Pose, start: Vec2, at_end: Aabb) -> Aabb {
    let at_start = View::placed(shape, Pose { position: start, ..pose }).bounds();
    let both = at_start.union(at_end);
    // The shape is rounded at both places, so the sweep need not end exactly on `at_end`.
    both.grown(
        2.0 * f32::EPSILON * both.min.abs().max(both.max.abs()).greater() + f32::MIN_POSITIVE,
    )
}

impl Storage {
    pub(in crate::world) fn any_swept(&self) -> bool {
        self.swept.len() > 0
    }

    #[inline]
    pub(in crate::world) fn either_is_swept(&self, a: u32, b: u32) -> bool {
        self.swept.contains(a) | self.swept.contains(b)
    }

    pub(in crate::world) fn sweep_start(&self, id: u32) -> Option<Vec2> {
        self.linked(id)?.start
    }

    pub(in crate::world) fn set_sweep_start(
        &mut self,
        id: u32,
        start: Option<Vec2>,
    ) -> Result<(), Error> {
        Placement::new(self.unplaced_shape(id), self.pose(id), start)
            .map(|placement| self.store(id, placement))
    }

    /// Starts a new sweep from where the collider is, if it is swept.
    pub(in crate::world) fn restart_sweep(&mut self, id: u32) {
        let pose = self.pose(id);
        if self.sweep_start(id).is_some_and(|start| start != pose.position) {
            self.linked[self.bodies[id as usize].detail as usize].start = Some(pose.position);
            // The pose has been accepted before.
            self.extents[id as usize] =
                self.extent_at(id, pose).unwrap_or(self.extents[id as usize]);
            self.note_change(id);
        }
    }

    pub(in crate::world) fn restart_sweeps(&mut self) {
        if self.any_swept() {
            let swept = std::mem::take(&mut self.swept);
            swept.for_each(|id| self.restart_sweep(id));
            self.swept = swept;
        }
    }

    /// Whether two colliders touch, now or on their sweeps.
    #[inline]
    pub(in crate::world) fn touch(&self, a: u32, b: u32) -> bool {
        if self.either_is_swept(a, b) {
            self.impact(a, b).is_some()
        } else {
            any_overlap(self.view(a), self.view(b))
        }
    }

    #[inline(never)]
    pub(in crate::world) fn impact(&self, a: u32, b: u32) -> Option<Impact> {
        let ((start_a, path_a), (start_b, path_b)) = (self.sweep(a), self.sweep(b));
        cast_by(&start_a, &start_b, &Motion::along(path_a, path_b)).or_else(|| {
            // Rounding can put a shape a step beyond the end of its sweep.
            let contact = any_contact(self.view(a), self.view(b))?;
            Some(Impact { time: 1.0, normal: contact.normal, point: contact.point })
        })
    }

    /// The shape at the start of its sweep, and the way that it goes.
    #[inline(always)]
    fn sweep(&self, id: u32) -> (View<'_>, Edge) {
        let Some((linked, start)) =
            self.linked(id).and_then(|linked| Some((linked, linked.start?)))
        else {
            return (self.view(id), Edge::new(Vec2::ZERO, Vec2::ZERO));
        };
        let pose = self.pose(id);
        let at_start = View::placed(&linked.shape, Pose { position: start, ..pose });
        // A point follows its placed positions, so that no rounding can carry it over a wall.
        let centers = at_start
            .as_circle()
            .and_then(|from| Some(Edge::new(from.center, self.view(id).as_circle()?.center)));
        (at_start, centers.unwrap_or(Edge::new(start, pose.position)))
    }
}
