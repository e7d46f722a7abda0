//! The result of an actor's move.

use std::fmt;

use kasuri::{Moved, Touch, Vec2};

/// A mover lists as many.
pub(super) const MAX_TOUCHES: usize = 8;

/// The result of [`Space::move_and_slide`](crate::Space::move_and_slide).
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Movement {
    /// The actor's new position.
    pub position: Vec2,
    /// The part of the motion that was blocked.
    #[doc(alias = "remainder")]
    pub left: Vec2,
    /// The motion to go on with. Divide it by the time step to get the new velocity. For a platformer, it has lost its
    /// vertical part at a floor or a ceiling, and its horizontal part at a wall.
    pub onward: Vec2,
    /// How far the actor was pushed out of obstacles that it started inside.
    pub push: Vec2,
    /// Whether the actor started inside obstacles, and no push could free it. It has then not moved, and
    /// [`touches`](Self::touches) lists what it is in. A moving solid never causes this: it reports a
    /// [`Crush`](crate::Crush) instead.
    pub is_stuck: bool,
    /// What a platformer stands on after the move.
    pub floor: Option<Touch>,
    /// The last wall or steep slope that blocked a platformer.
    pub wall: Option<Touch>,
    /// The last ceiling that blocked a platformer.
    pub ceiling: Option<Touch>,
    /// How far the floor has moved in its last frame, if it is a body. Add it to a jump to keep a platform's momentum.
    #[doc(alias = "platform_velocity")]
    pub floor_velocity: Vec2,
    count: u8,
    /// It is filled only when there is a touch, which most moves lack.
    touches: Option<[Touch; MAX_TOUCHES]>,
}

impl Movement {
    #[inline]
    pub(super) fn freely(position: Vec2, motion: Vec2) -> Self {
        Self {
            position,
            left: Vec2::ZERO,
            onward: motion,
            push: Vec2::ZERO,
            is_stuck: false,
            floor: None,
            wall: None,
            ceiling: None,
            floor_velocity: Vec2::ZERO,
            count: 0,
            touches: None,
        }
    }

    /// Takes over all of a mover's result.
    #[inline]
    pub(super) fn set(&mut self, moved: &Moved) {
        (self.position, self.left, self.onward) = (moved.position, moved.left, moved.onward);
        (self.push, self.is_stuck) = (moved.push, moved.crushed);
        moved.touches().iter().for_each(|&touch| self.add(touch));
    }

    /// The walls and bodies that blocked the actor, after the bodies that it pushed. Of more than eight, it lists the last eight.
    #[inline]
    #[doc(alias("collisions", "get_slide_collision"))]
    pub fn touches(&self) -> &[Touch] {
        self.touches.as_ref().map_or(&[], |touches| &touches[..usize::from(self.count)])
    }

    /// Whether a platformer stands on a floor after the move.
    #[inline]
    #[doc(alias = "grounded")]
    pub fn is_on_floor(&self) -> bool {
        self.floor.is_some()
    }

    /// Whether a wall or a steep slope blocked a platformer.
    #[inline]
    pub fn is_on_wall(&self) -> bool {
        self.wall.is_some()
    }

    /// Whether a ceiling blocked a platformer.
    #[inline]
    pub fn is_on_ceiling(&self) -> bool {
        self.ceiling.is_some()
    }

    #[inline]
    pub(super) fn add(&mut self, touch: Touch) {
        if self
            .touches()
            .iter()
            .any(|it| (it.obstacle, it.normal) == (touch.obstacle, touch.normal))
        {
            return;
        }
        let touches = match &mut self.touches {
            Some(touches) => touches,
            none => none.insert([touch; MAX_TOUCHES]),
        };
        if usize::from(self.count) == MAX_TOUCHES {
            touches.rotate_left(1);
            self.count -= 1;
        }
        touches[usize::from(self.count)] = touch;
        self.count += 1;
    }
}

impl PartialEq for Movement {
    fn eq(&self, other: &Self) -> bool {
        let plain = |it: &Self| {
            let vectors = [it.position, it.left, it.onward, it.push, it.floor_velocity];
            (vectors, it.is_stuck, [it.floor, it.wall, it.ceiling])
        };
        plain(self) == plain(other) && self.touches() == other.touches()
    }
}

impl fmt::Debug for Movement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Movement")
            .field("position", &self.position)
            .field("left", &self.left)
            .field("onward", &self.onward)
            .field("push", &self.push)
            .field("is_stuck", &self.is_stuck)
            .field("floor", &self.floor)
            .field("wall", &self.wall)
            .field("ceiling", &self.ceiling)
            .field("floor_velocity", &self.floor_velocity)
            .field("touches", &self.touches())
            .finish()
    }
}
