//! The description of a new body.

use kasuri::{Error, Layer, Mask, Pose, Response, Rotation, Shape, Vec2};

use crate::Platformer;

/// What a body is for. It is fixed when the body is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Role {
    /// It moves and slides.
    Actor,
    /// It blocks actors like a solid, moves like an actor, and can be pushed.
    Pushable,
    /// It blocks, pushes and carries actors.
    Solid,
    /// It never blocks, and only takes part in events.
    Sensor,
    /// A tile or a free-standing wall. No body has this role, but [outlines](crate::Line) do.
    Wall,
}

impl Role {
    /// Whether a body has a motor, and so can move and slide, and be pushed by a solid.
    #[inline]
    pub(crate) fn is_movable(self) -> bool {
        matches!(self, Self::Actor | Self::Pushable)
    }

    /// Whether a body blocks actors without their asking.
    #[inline]
    pub(crate) fn is_blocker(self) -> bool {
        matches!(self, Self::Solid | Self::Pushable)
    }

    pub(crate) fn check_one_way(self) -> Result<(), Error> {
        match self {
            Self::Solid => Ok(()),
            _ => Err(Error::unsuitable("a one-way body", "a solid")),
        }
    }
}

/// The description of a new body, for [`Space::insert`](crate::Space::insert).
///
/// Its shape is in local space. So centre the shape on `(0, 0)`, and put it somewhere with
/// [`position`](Self::position). By default, a body is on layer 0 and meets all layers.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Body {
    pub(crate) role: Role,
    pub(crate) shape: Shape,
    pub(crate) pose: Pose,
    pub(crate) layer: Layer,
    pub(crate) mask: Mask,
    pub(crate) user: u64,
    pub(crate) is_enabled: bool,
    pub(crate) one_way: Option<Vec2>,
    pub(crate) motor: MotorSettings,
}

/// The settings that only an actor or a pushable body has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MotorSettings {
    pub(crate) blockers: Blockers,
    pub(crate) pushes: bool,
    pub(crate) response: Response,
    pub(crate) nudge: f32,
    pub(crate) platformer: Option<Platformer>,
}

/// The layers of what blocks a body, besides the solids and the pushable bodies that it meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Blockers {
    pub(crate) actors: Mask,
    /// Without a value, these are the walls of the body's own layer.
    pub(crate) walls: Option<Mask>,
}

impl MotorSettings {
    pub(crate) const DEFAULT: Self = Self {
        blockers: Blockers { actors: Mask::NONE, walls: None },
        pushes: true,
        response: Response::Slide,
        nudge: 0.0,
        platformer: None,
    };
}

impl Body {
    pub(crate) fn new(role: Role, shape: Shape) -> Self {
        Self {
            role,
            shape,
            pose: Pose::IDENTITY,
            layer: Layer::default(),
            mask: Mask::ALL,
            user: 0,
            is_enabled: true,
            one_way: None,
            motor: MotorSettings::DEFAULT,
        }
    }

    /// A hero, an enemy or anything else that [moves and slides](crate::Space::move_and_slide). Its shape must be
    /// convex.
    #[doc(alias("character", "CharacterBody2D", "kinematic"))]
    pub fn actor(shape: impl Into<Shape>) -> Self {
        Self::new(Role::Actor, shape.into())
    }

    /// A door, a platform or a crusher. It blocks actors, and [only the game moves it](crate::Space::move_solid).
    #[doc(alias("platform", "AnimatableBody2D", "StaticBody2D"))]
    pub fn solid(shape: impl Into<Shape>) -> Self {
        Self::new(Role::Solid, shape.into())
    }

    /// A crate or a boulder. It blocks actors, and they push it. Walls, solids and actors block it. It can also
    /// [move and slide](crate::Space::move_and_slide), for example to fall. Its shape must be convex.
    #[doc(alias("crate", "box", "block"))]
    pub fn pushable(shape: impl Into<Shape>) -> Self {
        Self::new(Role::Pushable, shape.into()).blocked_by_actors(Mask::ALL)
    }

    /// A trigger, a coin, or a hit box to [attach](crate::Space::attach). It never blocks.
    #[doc(alias("trigger", "Area2D", "hitbox", "hurtbox"))]
    pub fn sensor(shape: impl Into<Shape>) -> Self {
        Self::new(Role::Sensor, shape.into())
    }

    /// Sets the position of the shape's origin.
    pub fn position(mut self, position: impl Into<[f32; 2]>) -> Self {
        self.pose.position = Vec2::of(position);
        self
    }

    /// Sets the rotation, as a [`Rotation`] or an angle in radians.
    pub fn rotation(mut self, rotation: impl Into<Rotation>) -> Self {
        self.pose.rotation = rotation.into();
        self
    }

    /// Sets the layer that the body is on. The walls that block this layer block the body.
    pub fn layer(self, layer: Layer) -> Self {
        Self { layer, ..self }
    }

    /// Sets the layers of the bodies that this one meets. Two bodies meet only if **each** one's mask contains the
    /// other's layer. Bodies that do not meet neither block each other nor make events.
    pub fn mask(self, mask: impl Into<Mask>) -> Self {
        Self { mask: mask.into(), ..self }
    }

    /// Sets a number for the game's own use, such as a kind or an entity id. Events repeat it. The default is 0.
    #[doc(alias = "user_data")]
    pub fn user(self, user: u64) -> Self {
        Self { user, ..self }
    }

    /// Sets whether the body starts [enabled](crate::Space::set_enabled), which is the default.
    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// Makes a solid one-way: it blocks only what comes from outside and goes in this direction, which is in local
    /// space. With y down, `[0.0, 1.0]` makes a platform that an actor can jump through from below.
    pub fn one_way_towards(self, direction: impl Into<[f32; 2]>) -> Self {
        Self { one_way: Some(Vec2::of(direction)), ..self }
    }

    /// Makes the actors on these layers block this actor. By default, actors pass through each other.
    pub fn blocked_by_actors(mut self, layers: impl Into<Mask>) -> Self {
        self.motor.blockers.actors = layers.into();
        self
    }

    /// Sets whether this actor pushes [pushable](Self::pushable) bodies, which is the default.
    pub fn pushes(mut self, pushes: bool) -> Self {
        self.motor.pushes = pushes;
        self
    }

    /// Makes this actor stop or bounce at an obstacle, instead of sliding. A platformer ignores it.
    pub fn response(mut self, response: Response) -> Self {
        self.motor.response = response;
        self
    }

    /// Lets this actor step aside by up to this distance to pass a corner, as [a mover](kasuri::Mover::set_nudge)
    /// does. A platformer ignores it, and has its own [corner correction](Platformer::corner_correction).
    pub fn nudge(mut self, distance: f32) -> Self {
        self.motor.nudge = distance;
        self
    }

    /// Makes this actor or pushable body walk on floors and ride platforms.
    pub fn platformer(mut self, platformer: Platformer) -> Self {
        self.motor.platformer = Some(platformer);
        self
    }
}
