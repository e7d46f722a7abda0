//! How bodies move.
//!
//! | Module | Job |
//! |---|---|
//! | [`actor`] | move and slide |
//! | [`walk`] | the platformer controller, which makes one move of several slides |
//! | [`solid`] | moving a solid, and crushing |
//! | [`compound`] | moving several solids as one |
//! | [`push`] | pushing a chain of bodies |
//! | [`room`] | freeing a crate from a stack |
//! | [`carry`] | carrying riders |
//! | [`sensing`] | finding the sensors on a path |
//!
//! **Invariant:** every body but a solid or a sensor is displaced only by a [`Mover`]. So no move, push or ride takes it
//! into a wall or through one.

mod actor;
mod carry;
mod compound;
mod movement;
mod platformer;
mod push;
mod room;
mod sensing;
mod solid;
mod walk;

use kasuri::{
    Error, Handle, Hit, MAX_COORDINATE, Mask, Mover, Pair, Pose, Response, Rotation, Shape, Touch,
    Vec2,
};
pub use movement::Movement;
use platformer::Frame;
pub use platformer::Platformer;
pub use solid::SolidMovement;

use walk::RoundedBox;

use crate::body::MotorSettings;
use crate::movables::Movables;
use crate::{BodyPair, Space, WallPair};

/// A motion runs along a face if the cosine between it and the normal is below this. A normal's own error is far less.
const GRAZE_COSINE: f32 = 1e-4;

/// A mover lists the touches along one straight wall by obstacle, so the first in its list may not be the earliest.
fn earliest<'a>(touches: impl Iterator<Item = &'a Touch>) -> Option<Touch> {
    touches.min_by(|p, q| p.time.total_cmp(&q.time)).copied()
}

/// What an actor or a pushable body moves with.
#[derive(Clone, Debug)]
pub(crate) struct Motor {
    pub(crate) mover: Mover,
    pub(crate) settings: MotorSettings,
    pub(crate) footing: Footing,
    frame: Option<Frame>,
    /// The shorter side of the shape's local bounds.
    size: f32,
    rounded_box: Option<RoundedBox>,
}

/// What a platformer stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footing {
    /// The unit vector from the body into its floor.
    pub(crate) floor_normal: Option<Vec2>,
    pub(crate) floor_body: Option<Handle>,
    /// What rounding has kept the body from following of its floor's motion.
    pub(crate) carry_error: Vec2,
    /// The one-way solid that the body ignores until it lands or rises.
    pub(crate) dropped_through: Option<Handle>,
    /// The way into a one-way floor that a body which drops through it has yet to go.
    pub(crate) drop_left: Vec2,
}

impl Footing {
    pub(crate) const AIRBORNE: Self = Self {
        floor_normal: None,
        floor_body: None,
        carry_error: Vec2::ZERO,
        dropped_through: None,
        drop_left: Vec2::ZERO,
    };
}

fn shorter_side(shape: &Shape) -> f32 {
    let size = shape.bounds().size();
    size.x.min(size.y)
}

impl Motor {
    pub(crate) fn new(shape: &Shape, pose: Pose, settings: MotorSettings) -> Result<Self, Error> {
        let mut mover = Mover::new(shape, pose.position)?;
        mover.set_rotation(pose.rotation)?;
        // The obstacles of each move select the walls.
        mover.set_layers(Mask::ALL);
        let (footing, size) = (Footing::AIRBORNE, shorter_side(shape));
        let mut motor = Self {
            mover,
            settings,
            footing,
            frame: None,
            size,
            rounded_box: RoundedBox::of(shape, pose.rotation),
        };
        motor.set_settings(settings).map(|()| motor)
    }

    pub(crate) fn with_shape(&self, shape: &Shape) -> Result<Self, Error> {
        let mut motor = self.clone();
        (motor.size, motor.rounded_box) =
            (shorter_side(shape), RoundedBox::of(shape, self.mover.rotation()));
        motor.mover.set_shape(shape).map(|()| motor)
    }

    pub(crate) fn set_rotation(&mut self, rotation: Rotation) -> Result<(), Error> {
        self.rounded_box = RoundedBox::of(&self.mover.local_shape(), rotation);
        self.mover.set_rotation(rotation)
    }

    pub(crate) fn set_settings(&mut self, settings: MotorSettings) -> Result<(), Error> {
        let frame = settings.platformer.map(Frame::new).transpose()?;
        self.mover.set_nudge(settings.nudge)?;
        if frame.map(|it| it.up) != self.frame.map(|it| it.up) {
            self.footing = Footing::AIRBORNE;
        }
        (self.settings, self.frame) = (settings, frame);
        Ok(())
    }

    /// The mover, set up for one part of a move that the body does not steer itself.
    #[inline]
    fn plain_mover(&mut self, response: Response) -> &mut Mover {
        self.mover.set_response(response);
        _ = self.mover.set_nudge(0.0);
        &mut self.mover
    }
}

/// Lists that calls reuse. None holds anything that a later call reads.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(crate) pairs: Vec<Pair>,
    pub(crate) stepped: Vec<(BodyPair, bool)>,
    pub(crate) stepped_walls: Vec<WallPair>,
    hits: Vec<Hit>,
    movables: Movables,
    near: Vec<solid::NearBody>,
    trail: sensing::Trail,
    pushes: push::Pushes,
    rides: Vec<carry::Ride>,
    compound: compound::Compound,
}

impl Space {
    #[inline]
    pub(crate) fn motor(&self, handle: Handle) -> Result<&Motor, Error> {
        self.bodies.get(handle)?;
        match &self.motors[handle.index()] {
            Some(motor) => Ok(motor),
            None => Err(Error::unsuitable("this body", "an actor or pushable")),
        }
    }

    /// Checks that a motion is finite, and cannot take a body out of the range of coordinates.
    #[inline]
    fn check_motion(&self, handle: Handle, from: Vec2, motion: Vec2) -> Result<(), Error> {
        let furthest = from.abs() + Vec2::splat(motion.x.abs() + motion.y.abs());
        if furthest.x.max(furthest.y) + self.bodies[handle].reach <= MAX_COORDINATE {
            Ok(())
        } else if motion.is_finite() {
            Err(Error::unsuitable("a move", "within the limit of ±1e9"))
        } else {
            Err(Error::unsuitable("a motion", "finite"))
        }
    }

    /// Remembers a body's last move, for its riders, and for the bullets and agents in its way.
    #[inline]
    fn record_move(&mut self, handle: Handle, motion: Vec2) {
        self.bodies[handle].last_move = (motion, self.log.steps.wrapping_add(1));
    }

    /// The longest of the solids' and crates' moves in this frame, along an axis, and the move of each. Once a step has ended a
    /// frame, that frame still counts until anything moves again.
    pub(crate) fn frame_motions(&self) -> (f32, impl Fn(Handle) -> Vec2 + Sync) {
        let (records, steps) = (&self.bodies.records, self.log.steps);
        let (mut reaches, mut is_running) = ([0.0_f32; 2], false);
        for handle in self.handles().take_while(|_| self.bodies.blocker_count > 0) {
            let (motion, step) = records[handle.index()].last_move;
            is_running |= step > steps;
            if step >= steps {
                let reach = &mut reaches[usize::from(step > steps)];
                *reach = reach.max(motion.x.abs()).max(motion.y.abs());
            }
        }
        let frame = steps.wrapping_add(is_running.into());
        let motion = move |handle: Handle| match records[handle.index()].last_move {
            (motion, step) if step == frame => motion,
            _ => Vec2::ZERO,
        };
        (reaches[usize::from(is_running)], motion)
    }

    /// A body's last move, if that was in this frame or the previous one.
    #[inline]
    fn velocity_of(&self, handle: Handle) -> Vec2 {
        match self.bodies.get(handle).map(|record| record.last_move) {
            Ok((motion, step)) if step >= self.log.steps => motion,
            _ => Vec2::ZERO,
        }
    }
}
