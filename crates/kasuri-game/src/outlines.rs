//! Outlines for debug drawing.

use kasuri::{Aabb, Error, Mask, Obstacle, Obstacles, Segment, Vec2};

use crate::{Role, Space};

/// One line segment of an [outline](Space::outlines), in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// One end.
    pub a: Vec2,
    /// The other end.
    pub b: Vec2,
    /// What the line belongs to, for choosing a colour.
    pub role: Role,
    /// Whether it belongs to a one-way wall or solid.
    pub is_one_way: bool,
    /// The wall or body.
    pub obstacle: Obstacle,
}

impl Space {
    /// Replaces `lines` with the outlines of the walls and the enabled bodies in a view, for debug drawing in any engine.
    /// Curves become chords, and a one-way polygon has only the sides that block. The seams between full tiles of one
    /// kind are left out.
    ///
    /// # Errors
    /// Fails as [`Obstacles::outlines`] does. The list is empty in that case.
    #[doc(alias("debug_draw", "debug_render", "gizmos"))]
    pub fn outlines(&self, view: Aabb, lines: &mut Vec<Line>) -> Result<(), Error> {
        lines.clear();
        let all = Obstacles::new(self.walls(), &self.bodies.all, Mask::ALL);
        let outcome = all.outlines(view, |obstacle, Segment { a, b }, is_one_way| {
            let role = obstacle.handle().map_or(Role::Wall, |handle| self.bodies[handle].role);
            lines.push(Line { a, b, role, is_one_way, obstacle });
        });
        outcome.inspect_err(|_| lines.clear())
    }
}
