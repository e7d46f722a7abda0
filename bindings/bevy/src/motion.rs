//! Moves actors.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemBuffer, SystemMeta, SystemParam};
use bevy_ecs::world::DeferredWorld;
use bevy_math::Vec2;
use kasuri_game::{Handle, Space, Touch};
use smallvec::SmallVec;

use crate::sync::write_transforms;
use crate::{Collider, CollisionSpace, Hit, KasuriError};

/// The result of [`MoveAndSlide::move_and_slide`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Movement {
    /// The actor's new position, in world space.
    pub position: Vec2,
    /// The part of the motion that was blocked.
    pub left: Vec2,
    /// The motion to go on with. Divide it by the time step to get the new velocity.
    pub onward: Vec2,
    /// How far the actor was pushed out of obstacles that it started inside.
    pub push: Vec2,
    /// Whether the actor started inside obstacles, and no push could free it.
    pub is_stuck: bool,
    /// What a platformer stands on after the move.
    pub floor: Option<Hit>,
    /// The last wall or steep slope that blocked a platformer.
    pub wall: Option<Hit>,
    /// The last ceiling that blocked a platformer.
    pub ceiling: Option<Hit>,
    /// How far the floor has moved in its last step, if it is a body.
    pub floor_velocity: Vec2,
    touches: SmallVec<[Hit; 4]>,
}

impl Movement {
    /// What blocked the actor, after what it pushed. Of more than eight, it lists the last eight.
    pub fn touches(&self) -> &[Hit] {
        &self.touches
    }
}

/// Whether a system has moved anything.
#[derive(Default)]
struct HasMoved(bool);

impl SystemBuffer for HasMoved {
    fn queue(&mut self, _: &SystemMeta, mut world: DeferredWorld) {
        if std::mem::take(&mut self.0) {
            world.commands().queue(write_transforms);
        }
    }

    fn apply(&mut self, _: &SystemMeta, world: &mut World) {
        if std::mem::take(&mut self.0) {
            write_transforms(world);
        }
    }
}

/// The system parameter that moves actors. It also has all of the [`CollisionSpace`].
///
/// A move takes effect in the space at once. The `Transform`s follow as commands do, so the system may query them itself.
#[derive(SystemParam)]
#[doc(alias("CharacterController", "kcc"))]
pub struct MoveAndSlide<'w, 's> {
    space: ResMut<'w, CollisionSpace>,
    has_moved: Deferred<'s, HasMoved>,
}

impl Deref for MoveAndSlide<'_, '_> {
    type Target = CollisionSpace;

    fn deref(&self) -> &CollisionSpace {
        &self.space
    }
}

impl DerefMut for MoveAndSlide<'_, '_> {
    fn deref_mut(&mut self) -> &mut CollisionSpace {
        &mut self.space
    }
}

/// Each call fails if the entity has no body that suits it, or if a vector is not finite or leads beyond ±1e9.
impl MoveAndSlide<'_, '_> {
    fn change<T>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut Space, Handle) -> Result<T, kasuri_game::Error>,
    ) -> Result<T, KasuriError> {
        let handle = self.handle(entity)?;
        self.has_moved.0 = true;
        change(&mut self.space.space, handle).map_err(|error| KasuriError::Body(entity, error))
    }

    /// Moves an actor by `motion`, which is its velocity times the time step. It stops flush against walls and solids, slides
    /// along them, and pushes crates.
    pub fn move_and_slide(&mut self, actor: Entity, motion: Vec2) -> Result<Movement, KasuriError> {
        let moved = self.change(actor, |space, handle| space.move_and_slide(handle, motion))?;
        Ok(self.movement(&moved))
    }

    /// Lets a platformer fall through the one-way floor that it stands on. It returns false on any other floor.
    pub fn drop_through(&mut self, actor: Entity) -> Result<bool, KasuriError> {
        self.change(actor, Space::drop_through)
    }

    /// Puts a body at a position in world space. Even a solid or a swept sensor meets nothing on the way.
    pub fn teleport(&mut self, entity: Entity, position: Vec2) -> Result<(), KasuriError> {
        let parts = self.records.get(entity).map(|record| record.parts.clone()).unwrap_or_default();
        self.change(entity, |space, _| {
            parts.iter().try_for_each(|&part| space.teleport(part, position))
        })?;
        self.space.displaced.push((entity, true));
        Ok(())
    }
}

/// What an actor stands on, and what it could do.
impl CollisionSpace {
    fn movement(&self, moved: &kasuri_game::Movement) -> Movement {
        let hit = |touch: &Option<Touch>| touch.as_ref().map(|it| self.hit(it));
        Movement {
            position: moved.position.to(),
            left: moved.left.to(),
            onward: moved.onward.to(),
            push: moved.push.to(),
            is_stuck: moved.is_stuck,
            floor: hit(&moved.floor),
            wall: hit(&moved.wall),
            ceiling: hit(&moved.ceiling),
            floor_velocity: moved.floor_velocity.to(),
            touches: moved.touches().iter().map(|it| self.hit(it)).collect(),
        }
    }

    /// A dry run of [`move_and_slide`](MoveAndSlide::move_and_slide), which pushes nothing. It fails as that does.
    pub fn test_move(&self, actor: Entity, motion: Vec2) -> Result<Movement, KasuriError> {
        let moved = self.space.test_move(self.handle(actor)?, motion);
        Ok(self.movement(&moved.map_err(|error| KasuriError::Body(actor, error))?))
    }

    /// Whether an actor would be inside nothing if its collider were this one, as when it stands up from a crouch.
    pub fn has_room_for(&self, actor: Entity, collider: impl Into<Collider>) -> bool {
        self.records.get(actor).is_some_and(|record| {
            let shape = collider
                .into()
                .to_shape()
                .and_then(|it| record.form.colliders[0].placement.apply(&it));
            shape.is_ok_and(|shape| self.space.has_room_for(record.parts[0], shape))
        })
    }

    /// Whether a platformer has stood on a floor since its last move.
    #[doc(alias = "grounded")]
    pub fn is_on_floor(&self, actor: Entity) -> bool {
        self.floor_normal(actor).is_some()
    }

    /// The unit vector that points out of a platformer's floor.
    pub fn floor_normal(&self, actor: Entity) -> Option<Vec2> {
        self.space.floor_normal(self.handle(actor).ok()?).map(|it| it.to())
    }

    /// The body that a platformer stands on, if its floor is not a wall.
    pub fn floor_body(&self, actor: Entity) -> Option<Entity> {
        self.entity(self.space.floor_body(self.handle(actor).ok()?)?)
    }

    /// How far a platformer's floor has moved in its last step. Add it to a jump to keep a platform's momentum.
    pub fn floor_velocity(&self, actor: Entity) -> Vec2 {
        self.handle(actor).map_or(Vec2::ZERO, |handle| self.space.floor_velocity(handle).to())
    }
}
