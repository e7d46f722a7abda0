//! What moves and queries find, with entities in place of handles.

use bevy_ecs::entity::Entity;
use bevy_math::Vec2;
use kasuri_game::Touch;
use kasuri_game::tiles::Wall;

use crate::CollisionSpace;

/// A wall or a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Obstacle {
    /// A tile or a free-standing wall of [the walls](CollisionSpace::walls).
    Wall(Wall),
    /// A body. For a child collider, it is the entity that the collider belongs to.
    Body(Entity),
}

impl Obstacle {
    /// The entity, if it is a body.
    pub fn entity(self) -> Option<Entity> {
        if let Self::Body(entity) = self { Some(entity) } else { None }
    }

    /// The wall, if it is one.
    pub fn wall(self) -> Option<Wall> {
        if let Self::Wall(wall) = self { Some(wall) } else { None }
    }
}

/// Where a move, a ray or a bullet has met an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What was hit.
    pub obstacle: Obstacle,
    /// The point of contact.
    pub point: Vec2,
    /// The unit vector that points out of the obstacle.
    pub surface_normal: Vec2,
    /// The fraction of the motion at the hit.
    pub time: f32,
}

/// The result of [`CollisionSpace::nearest`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// What was found.
    pub obstacle: Obstacle,
    /// The gap to it.
    pub distance: f32,
    /// Its nearest point.
    pub point: Vec2,
}

/// The result of [`CollisionSpace::contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// How deep the two bodies overlap.
    pub depth: f32,
    /// The unit vector from the first body to the second.
    pub normal: Vec2,
    /// The point of contact.
    pub point: Vec2,
}

impl CollisionSpace {
    pub(crate) fn obstacle(&self, obstacle: kasuri_game::Obstacle) -> Obstacle {
        let entity = obstacle.handle().and_then(|handle| self.entity(handle));
        obstacle
            .wall()
            .map_or(Obstacle::Body(entity.unwrap_or(Entity::PLACEHOLDER)), Obstacle::Wall)
    }

    pub(crate) fn hit(&self, touch: &Touch) -> Hit {
        let (point, surface_normal) = (touch.point.to(), touch.surface_normal().to());
        Hit { obstacle: self.obstacle(touch.obstacle), point, surface_normal, time: touch.time }
    }
}
