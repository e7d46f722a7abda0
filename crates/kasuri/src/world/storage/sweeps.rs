//! Swept colliders, which meet whatever lies between their last position and their present one.

use super::Storage;
use super::placing::{Linked, Placement};
use crate::error::Error;
use crate::math::predicates::Edge;
use crate::math::{Pose, Vec2};
use crate::query::{Impact, Sweep, any_overlap};
use crate::shape::{Shape, View};

/// A shape's way from `start` to `pose`.
#[inline(always)]
pub(super) fn sweep(shape: &Shape, pose: Pose, start: Vec2) -> Sweep<'_> {
    let at_start = View::placed(shape, Pose { position: start, ..pose });
    Sweep::new(at_start, View::placed(shape, pose), Edge::new(start, pose.position))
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
            if let Ok(outline) = self.outline_at(id, pose) {
                self.set_outline(id, outline);
            }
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
        self.sweep(a).impact(&self.sweep(b))
    }

    #[inline(always)]
    fn sweep(&self, id: u32) -> Sweep<'_> {
        match self.linked(id) {
            Some(&Linked { ref shape, start: Some(start), .. }) => {
                sweep(shape, self.pose(id), start)
            }
            _ => Sweep::still(self.view(id)),
        }
    }
}
