//! The components that make an entity a body, and their settings.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use kasuri_game::{Error, Layer, Mask};

/// A hero, an enemy or a crate: a body that [moves and slides](crate::MoveAndSlide). It has one convex collider. Setting its
/// `Transform` teleports it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct Actor {
    /// Whether it is a crate, which blocks other actors and is pushed by them.
    pub is_pushable: bool,
    /// Whether it pushes crates, which is the default.
    pub pushes: bool,
    /// The bits of the layers of the actors that block it. By default, actors pass through each other.
    pub blocked_by_actors: u32,
    /// The bits of the layers of the walls that block it, in place of its own layer.
    pub blocked_by_walls: Option<u32>,
    /// What it does at an obstacle. A platformer ignores it.
    pub response: Response,
    /// How far it may step aside to pass a corner. A platformer ignores it.
    pub nudge: f32,
}

impl Default for Actor {
    fn default() -> Self {
        Self {
            is_pushable: false,
            pushes: true,
            blocked_by_actors: 0,
            blocked_by_walls: None,
            response: Response::Slide,
            nudge: 0.0,
        }
    }
}

impl Actor {
    /// A crate or a boulder. Walls, solids and all actors block it.
    pub fn pushable() -> Self {
        Self { is_pushable: true, ..Self::default() }.blocked_by_actors(Mask::ALL)
    }

    /// Makes the actors on these layers block this one.
    #[must_use]
    pub fn blocked_by_actors(self, layers: impl Into<Mask>) -> Self {
        Self { blocked_by_actors: layers.into().to_bits(), ..self }
    }
}

/// What an [`Actor`] does at an obstacle.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Clone, Debug, Default, PartialEq)]
pub enum Response {
    /// It slides along the obstacle.
    #[default]
    Slide,
    /// It stops.
    Stop,
    /// It bounces off.
    Bounce,
}

impl From<Response> for kasuri_game::Response {
    fn from(response: Response) -> Self {
        match response {
            Response::Slide => Self::Slide,
            Response::Stop => Self::Stop,
            Response::Bounce => Self::Bounce,
        }
    }
}

/// Makes an [`Actor`] walk on floors and ride platforms. Gravity and jumping stay your game's. Remove it to swim or fly.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Actor)]
pub struct Platformer {
    /// The direction that is up. The default is +y.
    pub up: Vec2,
    /// The angle of the steepest floor, in radians. The default is 45°, and the limit 85°.
    pub max_slope: f32,
    /// The height of the steps that it walks up and down.
    pub step_height: f32,
    /// The height of the ledges that it walks down without falling.
    pub snap_distance: f32,
    /// How far it steps aside while rising, to pass the corner of a ceiling.
    pub corner_correction: f32,
}

impl Default for Platformer {
    fn default() -> Self {
        let kasuri_game::Platformer {
            max_slope,
            step_height,
            snap_distance,
            corner_correction,
            ..
        } = kasuri_game::Platformer::new(Vec2::Y);
        Self { up: Vec2::Y, max_slope, step_height, snap_distance, corner_correction }
    }
}

impl From<Platformer> for kasuri_game::Platformer {
    fn from(it: Platformer) -> Self {
        Self::new(it.up)
            .max_slope(it.max_slope)
            .step_height(it.step_height)
            .snap_distance(it.snap_distance)
            .corner_correction(it.corner_correction)
    }
}

/// A wall, a door or a platform: a body that blocks actors. When its `Transform` moves, it pushes and carries them.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct Solid {
    /// With a value, it blocks only what comes from outside and goes in this direction, which is in local space.
    pub one_way_towards: Option<Vec2>,
}

impl Solid {
    /// A platform that an actor can jump through from below.
    pub const ONE_WAY: Self = Self { one_way_towards: Some(Vec2::NEG_Y) };
}

/// A trigger, a coin or a hit box: a body that only makes events. Under another body, it follows that one, and meets neither
/// it nor its other sensors.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct Sensor {
    /// Whether it meets the bodies on its way when its `Transform` moves. By default, it is teleported.
    pub is_swept: bool,
}

impl Sensor {
    /// A fast projectile, which passes through nothing unnoticed.
    pub const SWEPT: Self = Self { is_swept: true };
}

/// The layer of a body, a [`BulletPool`](crate::BulletPool) or a [`Crowd`](crate::Crowd), and the layers that it meets. Two of
/// them meet only if **each** one's mask contains the other's layer. The default is layer 0, which meets all layers.
/// A sensor under a body has that body's layers by default.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct CollisionLayers {
    /// The number of its layer, from 0 to 31.
    pub layer: u32,
    /// The bits of the layers that it meets.
    pub mask: u32,
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl CollisionLayers {
    pub(crate) const DEFAULT: Self = Self { layer: 0, mask: u32::MAX };

    /// A layer, and the layers that it meets, such as `WORLD | ENEMIES` or `!HERO`.
    pub fn new(layer: Layer, mask: impl Into<Mask>) -> Self {
        Self { layer: layer.number(), mask: mask.into().to_bits() }
    }

    pub(crate) fn meet(self, other: Self) -> bool {
        self.mask.unbounded_shr(other.layer) & other.mask.unbounded_shr(self.layer) & 1 == 1
    }

    pub(crate) fn parts(self) -> Result<(Layer, Mask), Error> {
        Ok((self.layer.try_into()?, Mask::from_bits(self.mask)))
    }
}

/// Switches off a body with its hit boxes, or one child collider. It then blocks nothing, makes no events and is in no query.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct ColliderDisabled;
