//! The settings of the platformer controller, and its calls.

use std::cmp::Ordering;

use kasuri::{Error, Handle, Pose, Rotation, Touch, Vec2};

use super::Footing;
use crate::Space;

/// A slope may be this much steeper than the limit, as a difference of cosines. So the limit includes a slope of that
/// very angle, however its corners were rounded.
const SLOPE_TOLERANCE: f32 = 1e-3;
const MAX_SLOPE: f32 = 85.0_f32.to_radians();
/// A drop takes a body this far into a one-way floor, as fractions of its size and of a tile. The mover counts up to
/// 1/20,000 of a tile as outside.
const DROP_FRACTIONS: [f32; 2] = [1.0 / 64.0, 1.0 / 1024.0];

/// The settings that make an actor [walk on floors](crate::Body::platformer). Gravity and jumping stay the game's.
///
/// ```
/// use kasuri_game::tiles::{Tile, TileMap};
/// use kasuri_game::{Aabb, Body, Platformer, Space};
///
/// let mut space = Space::new(TileMap::new([16.0, 16.0])?);
/// space.walls_mut().set([0, 1], Tile::WALL)?;
/// let walker = Platformer::new([0.0, -1.0]).step_height(4.0).corner_correction(3.0);
/// let shape = Aabb::from_center([0.0, 0.0], [4.0, 6.0]);
/// let hero = space.insert(Body::actor(shape).position([8.0, 0.0]).platformer(walker))?;
/// assert!(space.move_and_slide(hero, [0.0, 20.0])?.is_on_floor());
/// # Ok::<(), kasuri_game::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
#[doc(alias("CharacterController", "CharacterBody2D", "kcc"))]
pub struct Platformer {
    /// The direction against gravity.
    pub up: Vec2,
    /// The angle of the steepest floor, in radians.
    pub max_slope: f32,
    /// The height of the highest step that the actor walks up or down.
    pub step_height: f32,
    /// The height of the highest ledge that the actor walks down without falling, if that is more than a step.
    pub snap_distance: f32,
    /// How far a rising actor may step aside to pass the corner of a ceiling.
    pub corner_correction: f32,
}

impl Platformer {
    /// The settings for a direction against gravity: `[0.0, -1.0]` if y points down. The actor walks up and down slopes of
    /// up to 45°. It takes no steps, and has no corner correction.
    pub fn new(up: impl Into<[f32; 2]>) -> Self {
        let (up, max_slope) = (Vec2::of(up), std::f32::consts::FRAC_PI_4);
        Self { up, max_slope, step_height: 0.0, snap_distance: 0.0, corner_correction: 0.0 }
    }

    /// Sets the angle of the steepest floor, in radians. It may be up to 85°. Anything steeper is a wall.
    #[doc(alias("floor_max_angle", "slope_limit"))]
    pub fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets the height of the highest step that the actor walks up or down without leaving the floor.
    #[doc(alias("autostep", "stairs"))]
    pub fn step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// Lets the actor walk down ledges of up to this height without falling. Slopes and steps need no such setting.
    #[doc(alias("floor_snap_length", "snap_to_ground"))]
    pub fn snap_distance(self, snap_distance: f32) -> Self {
        Self { snap_distance, ..self }
    }

    /// Lets a rising actor step aside by up to this distance, to pass the corner of a ceiling.
    pub fn corner_correction(self, corner_correction: f32) -> Self {
        Self { corner_correction, ..self }
    }
}

/// Valid settings, in the form that a move needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub(super) up: Vec2,
    pub(super) right: Vec2,
    /// The cosine and the tangent of the steepest floor.
    pub(super) min_cosine: f32,
    pub(super) max_gradient: f32,
    pub(super) step_height: f32,
    pub(super) snap_distance: f32,
    pub(super) corner_correction: f32,
}

impl Frame {
    pub(super) fn new(settings: Platformer) -> Result<Self, Error> {
        let Platformer { up, max_slope, step_height, snap_distance, corner_correction } = settings;
        let (up, distances) =
            (up.normalize_or_zero(), [step_height, snap_distance, corner_correction]);
        if up == Vec2::ZERO || !up.is_finite() {
            return Err(Error::unsuitable("the up direction", "finite and other than zero"));
        } else if !(0.0..=MAX_SLOPE).contains(&max_slope) {
            return Err(Error::unsuitable("the slope limit", "from 0 to 85°, in radians"));
        } else if !distances.iter().all(|it| (0.0..=kasuri::MAX_COORDINATE).contains(it)) {
            return Err(Error::unsuitable("a platformer's distances", "from 0 to 1e9"));
        }
        let min_cosine = Rotation::from_radians(max_slope).direction().x - SLOPE_TOLERANCE;
        Ok(Self {
            up,
            right: up.perp(),
            min_cosine,
            max_gradient: (1.0 - min_cosine * min_cosine).sqrt() / min_cosine,
            step_height,
            snap_distance: snap_distance.max(step_height),
            corner_correction,
        })
    }

    /// Whether a normal from a body into a surface is that of a floor.
    #[inline]
    pub(super) fn is_floor(&self, normal: Vec2) -> bool {
        -normal.dot(self.up) >= self.min_cosine
    }

    #[inline]
    pub(super) fn is_ceiling(&self, normal: Vec2) -> bool {
        self.is_floor(-normal)
    }

    /// Puts the flatter of two floors first.
    #[inline]
    pub(super) fn compare_slopes(&self, p: &Touch, q: &Touch) -> Ordering {
        p.normal.dot(self.up).total_cmp(&q.normal.dot(self.up))
    }

    /// Puts a body before a wall, since it may move, and then the flatter floor.
    #[inline]
    pub(super) fn compare_floors(&self, p: &Touch, q: &Touch) -> Ordering {
        let is_wall = |it: &Touch| it.obstacle.handle().is_none();
        is_wall(p).cmp(&is_wall(q)).then(self.compare_slopes(p, q))
    }

    /// A motion of a body that drops through a floor. Running downhill must not take it back out above a slope, so it
    /// falls at least as fast as that does.
    #[inline]
    pub(super) fn sinking(&self, motion: Vec2, into_floor: Vec2) -> Vec2 {
        let (inward, down) = (motion.dot(into_floor), -self.up.dot(into_floor));
        match inward < 0.0
            && motion.dot(self.up) <= 0.0
            && self.is_floor(into_floor.normalize_or_zero())
        {
            true => motion + self.up * (inward / down),
            false => motion,
        }
    }

    /// The motion along a floor that goes right by one unit. On a ledge's corner, it is level.
    #[inline]
    pub(super) fn tangent(&self, normal: Vec2) -> Vec2 {
        match self.is_floor(normal) {
            true => self.right - self.up * (normal.dot(self.right) / normal.dot(self.up)),
            false => self.right,
        }
    }
}

impl Space {
    /// Whether a platformer stood on a floor after its last move.
    #[inline]
    #[doc(alias = "is_grounded")]
    pub fn is_on_floor(&self, actor: Handle) -> bool {
        self.floor_normal(actor).is_some()
    }

    /// The unit vector that points out of a platformer's floor, if it stands on one.
    #[inline]
    pub fn floor_normal(&self, actor: Handle) -> Option<Vec2> {
        self.motor(actor).ok()?.footing.floor_normal.map(|normal| Vec2::ZERO - normal)
    }

    /// The body that a platformer stands on, if its floor is not a wall.
    #[inline]
    pub fn floor_body(&self, actor: Handle) -> Option<Handle> {
        self.motor(actor).ok()?.footing.floor_body.filter(|&body| self.contains(body))
    }

    /// How far a platformer's floor has moved in its last frame. It is zero for a wall, and in the air.
    #[inline]
    pub fn floor_velocity(&self, actor: Handle) -> Vec2 {
        self.floor_body(actor).map_or(Vec2::ZERO, |body| self.velocity_of(body))
    }

    /// Lets a platformer fall through the one-way wall or solid that it stands on. It lands on the next one as usual.
    /// Returns false, and does nothing, if the actor is in the air or also stands on something that is not one-way.
    ///
    /// # Errors
    /// Fails if the handle is stale, or is not that of an actor or a pushable body.
    #[doc(alias("fall_through", "jump_down"))]
    pub fn drop_through(&mut self, actor: Handle) -> Result<bool, Error> {
        let motor = self.motor(actor)?;
        let (Some(frame), Some(normal)) = (motor.frame, motor.footing.floor_normal) else {
            return Ok(false);
        };
        // A one-way face lets through a body that is already in it.
        let (from, tile) = (motor.mover.position(), self.walls().tile_size());
        let depth = DROP_FRACTIONS[0] * motor.size + DROP_FRACTIONS[1] * tile.x.max(tile.y);
        let to = from - frame.up * (depth + 4.0 * self.bodies.slack(actor, from));
        let shape = motor.mover.local_shape().placed(Pose::new(to, motor.mover.rotation()));
        let blockers = motor.settings.blockers;
        let is_open =
            self.bodies.obstacles_of(actor, blockers, |_| true).first_penetrated(shape).is_none();
        // A solid may come down past the body again.
        let dropped_through = motor.footing.floor_body.filter(|&it| self.one_way(it).is_some());
        let footing =
            Footing { dropped_through, drop_left: normal * motor.size, ..Footing::AIRBORNE };
        if is_open {
            self.place(actor, to)?;
            self.motors[actor.index()].iter_mut().for_each(|motor| motor.footing = footing);
        }
        Ok(is_open)
    }
}
