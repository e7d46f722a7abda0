//! What a move reports.

use std::fmt;

use crate::math::Vec2;
use crate::tiles::{Cell, Tile, Wall};
use crate::world::Handle;

const MOST_TOUCHES: usize = 8;

/// What can block a [`Mover`](super::Mover). Walls come first in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Obstacle {
    /// A wall of the map.
    Wall(Wall),
    /// A collider of the world.
    Collider(Handle),
}

impl Obstacle {
    /// What stands in the unused places of a list.
    pub(super) const UNUSED: Self = Self::Wall(Wall::Cell(Cell::new(0, 0), Tile::EMPTY));

    /// Whether it is a free-standing wall or a collider, which are found through a BVH.
    #[inline(always)]
    pub(super) fn is_in_bvh(self) -> bool {
        !matches!(self, Self::Wall(Wall::Cell(..)))
    }
}

/// An obstacle that blocked a move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// What it is.
    pub obstacle: Obstacle,
    /// A unit vector from the body towards it. Its surface faces the other way.
    pub normal: Vec2,
}

/// How a move went.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Moved {
    /// Where the body now is.
    pub position: Vec2,
    /// The part of the motion that it could not make. It is zero if nothing blocked it.
    pub left: Vec2,
    /// The motion as it ended: along the wall, mirrored by a bounce, or zero at a stop. Keep it for
    /// the next frame if the body has momentum.
    pub onward: Vec2,
    /// How far the body was pushed out of obstacles before it moved.
    pub push: Vec2,
    /// The obstacle that pushed or crushed the body. Of several, it is the one that the body was
    /// deepest in, among the first eight.
    pub pushed_by: Option<Obstacle>,
    /// Whether the body is in an obstacle, and every push out of it would go through another obstacle or
    /// exceed the [maximum](super::Mover::set_max_push). The body has then not moved, and
    /// [`touches`](Self::touches) lists what it is in.
    pub crushed: bool,
    count: u8,
    touches: [Touch; MOST_TOUCHES],
}

impl Moved {
    #[inline(always)]
    pub(super) fn freely(position: Vec2, motion: Vec2) -> Self {
        let touches = [Touch { obstacle: Obstacle::UNUSED, normal: Vec2::ZERO }; MOST_TOUCHES];
        Self {
            position,
            left: Vec2::ZERO,
            onward: motion,
            push: Vec2::ZERO,
            pushed_by: None,
            crushed: false,
            count: 0,
            touches,
        }
    }

    /// What blocked the body, in the order in which it did. Those that follow each other with one
    /// normal are in the obstacles' own order. Of more than eight, those that repeat a normal are left
    /// out first, and then the earliest.
    #[inline]
    pub fn touches(&self) -> &[Touch] {
        &self.touches[..usize::from(self.count)]
    }

    /// The same as [`add`](Self::add), for one of a few obstacles that come in their own order.
    #[inline(always)]
    pub(super) fn push_in_order(&mut self, touch: Touch) {
        self.touches[usize::from(self.count)] = touch;
        self.count += 1;
    }

    #[inline]
    pub(super) fn add(&mut self, touch: Touch) {
        if self.touches().contains(&touch) {
            return;
        }
        if self.touches().len() == MOST_TOUCHES {
            let repeats = |&index: &usize| {
                self.touches[index + 1..]
                    .iter()
                    .chain([&touch])
                    .any(|later| later.normal == self.touches[index].normal)
            };
            let dropped = (0..MOST_TOUCHES).find(repeats).unwrap_or(0);
            self.touches.copy_within(dropped + 1.., dropped);
            self.count -= 1;
        }
        let mut place = usize::from(self.count);
        while let [.., last] = self.touches[..place]
            && last.normal == touch.normal
            && last.obstacle > touch.obstacle
        {
            (self.touches[place], place) = (last, place - 1);
        }
        self.touches[place] = touch;
        self.count += 1;
    }
}

impl PartialEq for Moved {
    fn eq(&self, other: &Self) -> bool {
        let plain = |moved: &Self| {
            (moved.position, moved.left, moved.onward, moved.push, moved.pushed_by, moved.crushed)
        };
        plain(self) == plain(other) && self.touches() == other.touches()
    }
}

impl fmt::Debug for Moved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Moved")
            .field("position", &self.position)
            .field("left", &self.left)
            .field("onward", &self.onward)
            .field("push", &self.push)
            .field("pushed_by", &self.pushed_by)
            .field("crushed", &self.crushed)
            .field("touches", &self.touches())
            .finish()
    }
}
