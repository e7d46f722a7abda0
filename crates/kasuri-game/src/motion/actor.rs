//! Move and slide: an actor's own move, and the bodies that it pushes.

use kasuri::{Error, Handle, Mask, Obstacle, Response, Shape, Touch, Vec2, penetrates};

use super::sensing::Trail;
use super::walk::Walk;
use super::{Footing, Frame, GRAZE_COSINE, Motor, Movement};
use crate::bodies::Bodies;
use crate::{Role, Space};

/// Maximum number of bodies that one move pushes directly.
const MAX_PUSHED: usize = 16;

impl Space {
    /// Moves an actor or a pushable body by as much of `motion` as the obstacles allow, and slides it along them. The
    /// motion is this frame's displacement: the velocity times the time step.
    ///
    /// Walls, solids and pushable bodies block it, and so do the actors that it
    /// [asks for](crate::Body::blocked_by_actors). It pushes pushable bodies ahead of it. If it starts inside something,
    /// it is first pushed out. A [platformer](crate::Platformer) follows its floor.
    ///
    /// # Errors
    /// Fails if the handle is stale or is that of a solid or a sensor, or if the motion is not finite or could lead
    /// beyond [`MAX_COORDINATE`](kasuri::MAX_COORDINATE).
    #[inline]
    #[doc(alias("slide", "move_and_collide", "move_actor", "walk"))]
    pub fn move_and_slide(
        &mut self,
        actor: Handle,
        motion: impl Into<[f32; 2]>,
    ) -> Result<Movement, Error> {
        let motion = Vec2::of(motion);
        let from = self.check_move(actor, motion)?;
        let mut movement = Movement::freely(from, motion);
        self.move_actor(actor, from, motion, &mut movement);
        Ok(movement)
    }

    /// Calls [`move_and_slide`](Self::move_and_slide) for each actor in turn, with the motion of the same index.
    /// `movements` is cleared first.
    ///
    /// # Errors
    /// Fails if the slices differ in length, or if any move would fail. Nothing moves in that case.
    pub fn move_and_slide_all<M: Copy + Into<[f32; 2]>>(
        &mut self,
        actors: &[Handle],
        motions: &[M],
        movements: &mut Vec<Movement>,
    ) -> Result<(), Error> {
        Error::check_lengths(actors.len(), [motions.len()])?;
        let moves = || actors.iter().copied().zip(motions.iter().map(|&motion| Vec2::of(motion)));
        for (index, (actor, motion)) in moves().enumerate() {
            self.check_move(actor, motion).map_err(|error| error.in_list("move", index))?;
        }
        movements.clear();
        movements.extend(moves().map(|(_, motion)| Movement::freely(Vec2::ZERO, motion)));
        for ((actor, motion), movement) in moves().zip(movements) {
            self.move_actor(actor, self.bodies.pose(actor).position, motion, movement);
        }
        Ok(())
    }

    /// A dry run: the result that [`move_and_slide`](Self::move_and_slide) would give if the actor pushed nothing. Nothing
    /// moves, and there are no events.
    ///
    /// # Errors
    /// Fails as `move_and_slide` does.
    #[doc(alias("dry_run", "test_slide", "body_test_motion"))]
    pub fn test_move(&self, actor: Handle, motion: impl Into<[f32; 2]>) -> Result<Movement, Error> {
        let motion = Vec2::of(motion);
        let mut movement = Movement::freely(self.check_move(actor, motion)?, motion);
        self.motor(actor)?.clone().plan(&self.bodies, actor, motion, None, &mut movement);
        self.choose_floor(&mut movement);
        Ok(movement)
    }

    /// Returns the actor's position.
    #[inline]
    fn check_move(&self, actor: Handle, motion: Vec2) -> Result<Vec2, Error> {
        let from = self.motor(actor)?.mover.position();
        self.check_motion(actor, from, motion).map(|()| from)
    }

    fn move_actor(&mut self, actor: Handle, from: Vec2, motion: Vec2, movement: &mut Movement) {
        let (is_active, is_pushable) =
            (self.bodies.is_active(actor), self.bodies[actor].role == Role::Pushable);
        let has_trail = is_active && self.bodies.sensor_count > 0;
        self.plan_move(actor, motion, has_trail, movement);
        let mut start = from;
        if is_active && is_pushable && self.is_wedged(actor, movement) {
            _ = self.place(actor, from);
            self.make_room(actor);
            start = self.bodies.pose(actor).position;
            *movement = Movement::freely(start, motion);
            self.plan_move(actor, motion, has_trail, movement);
        }
        let has_pushed = is_active
            && movement.touches().iter().any(|touch| touch.obstacle.handle().is_some())
            && self.push_ahead(actor, (start, motion), has_trail, movement);
        movement.push += start - from;
        self.choose_floor(movement);

        let has_moved = movement.position != start;
        let carries = is_active && is_pushable && has_moved;
        if carries {
            self.gather_riders(actor);
        }
        if has_moved && self.place(actor, movement.position).is_err() {
            movement.position = start;
        }
        if let Some(motor) = &mut self.motors[actor.index()] {
            motor.land(movement, motion, movement.position - from);
        }
        if is_pushable && has_moved {
            self.record_move(actor, movement.position - from);
        } else if !is_pushable {
            // An actor carries nobody, but its move shows that a new frame has begun.
            self.record_move(actor, Vec2::ZERO);
        }
        movement.touches().iter().for_each(|touch| self.log.press(actor, touch.obstacle));
        if has_trail && has_moved {
            self.sense_trail(actor);
        }
        if has_pushed || carries {
            self.scratch.pushes.jams.iter().for_each(|jam| self.log.press(jam.body, jam.against));
            self.finish_pushes();
        }
        self.log.limit_growth(&self.bodies);
    }

    /// Moves only the actor's mover.
    #[inline]
    fn plan_move(&mut self, actor: Handle, motion: Vec2, has_trail: bool, movement: &mut Movement) {
        if let Some(motor) = &mut self.motors[actor.index()] {
            let trail = has_trail.then_some(&mut self.scratch.trail);
            motor.plan(&self.bodies, actor, motion, trail, movement);
        }
    }

    /// Pushes each pushable body that has blocked the planned move, and plans it again. Returns whether there was one.
    #[inline(never)]
    fn push_ahead(
        &mut self,
        actor: Handle,
        (from, motion): (Vec2, Vec2),
        has_trail: bool,
        movement: &mut Movement,
    ) -> bool {
        let Ok(&Motor { settings, frame, .. }) = self.motor(actor) else { return false };
        let (mut pushed, mut count) = ([None::<Touch>; MAX_PUSHED], 0);
        while settings.pushes && !movement.is_stuck && count < MAX_PUSHED {
            let push_on = |touch: &Touch| {
                let is_new = !pushed.iter().flatten().any(|it| it.obstacle == touch.obstacle);
                let body = touch.obstacle.handle().filter(|_| is_new)?;
                let direction = self.push_direction(body, touch.normal, frame)?;
                let distance = direction.dot(motion) * (1.0 - touch.time);
                (distance > 0.0).then_some((*touch, body, direction, distance))
            };
            let Some((touch, body, direction, distance)) =
                movement.touches().iter().find_map(push_on)
            else {
                break;
            };
            (pushed[count], count) = (Some(touch), count + 1);
            _ = self.place(actor, from);
            self.push_from(actor, body, direction * distance, direction);
            *movement = Movement::freely(from, motion);
            pushed.iter().flatten().for_each(|&touch| movement.add(touch));
            self.plan_move(actor, motion, has_trail, movement);
        }
        count > 0
    }

    /// The direction in which an actor pushes a body that it meets with this normal, if it does.
    fn push_direction(&self, body: Handle, normal: Vec2, frame: Option<Frame>) -> Option<Vec2> {
        let mover =
            &self.motor(body).ok().filter(|_| self.bodies[body].role == Role::Pushable)?.mover;
        let along = |axis: Vec2| axis * axis.dot(normal).signum();
        match (frame, mover.local_shape()) {
            (Some(it), _) if it.is_floor(normal) || it.right.dot(normal).abs() <= GRAZE_COSINE => {
                None
            }
            (Some(it), _) => Some(along(it.right)),
            // A round actor at a box's corner would otherwise knock it aside.
            (None, Shape::Aabb(_)) => {
                let x = mover.rotation().direction();
                Some(along(if x.dot(normal).abs() >= x.perp_dot(normal).abs() {
                    x
                } else {
                    x.perp()
                }))
            }
            (None, _) => Some(normal),
        }
    }

    /// Of several level floors, takes one that moves.
    #[inline]
    fn choose_floor(&self, movement: &mut Movement) {
        let Some(floor @ Touch { obstacle: Obstacle::Collider(_), .. }) = movement.floor else {
            return;
        };
        let velocity =
            |it: &Touch| it.obstacle.handle().map_or(Vec2::ZERO, |body| self.velocity_of(body));
        let level = movement
            .touches()
            .iter()
            .filter(|it| (it.normal, it.time) == (floor.normal, floor.time));
        let moving = [&floor].into_iter().chain(level).find(|it| velocity(it) != Vec2::ZERO);
        if let Some(&moving) = moving {
            (movement.floor, movement.floor_velocity) = (Some(moving), velocity(&moving));
        }
    }
}

impl Motor {
    #[inline]
    fn plan(
        &mut self,
        bodies: &Bodies,
        actor: Handle,
        motion: Vec2,
        mut trail: Option<&mut Trail>,
        movement: &mut Movement,
    ) {
        self.plan_among(bodies, actor, (motion, false), trail.as_deref_mut(), movement);
        if movement.is_stuck && self.settings.blockers.actors != Mask::NONE {
            // Actors that were spawned in a heap must be able to walk out of it.
            *movement = Movement::freely(self.mover.position(), motion);
            self.plan_among(bodies, actor, (motion, true), trail, movement);
        }
    }

    #[inline(never)]
    fn plan_among(
        &mut self,
        bodies: &Bodies,
        actor: Handle,
        (motion, ignores_heap): (Vec2, bool),
        trail: Option<&mut Trail>,
        movement: &mut Movement,
    ) {
        let is_in_heap = |other: Handle| {
            let shapes = || bodies.all.shape(actor).zip(bodies.all.shape(other));
            bodies[other].role == Role::Actor && shapes().is_some_and(|(a, b)| penetrates(a, b))
        };
        let dropped = self.footing.dropped_through;
        let counts = |other: Handle| Some(other) != dropped && !(ignores_heap && is_in_heap(other));
        let obstacles = bodies.obstacles_of(actor, self.settings.blockers, counts);
        if let Some(frame) = self.frame {
            let (floor, size, rounded_box) =
                (self.footing.floor_normal, self.size, self.rounded_box);
            let motion = frame.sinking(motion, self.footing.drop_left);
            let slack = bodies.slack(actor, self.mover.position().abs() + motion.abs());
            let mover = self.plain_mover(Response::Slide);
            return Walk::new(mover, &obstacles, frame, [size, slack], motion, trail, movement)
                .run(floor, rounded_box);
        }
        self.mover.set_response(self.settings.response);
        _ = self.mover.set_nudge(self.settings.nudge);
        movement.set(&match trail {
            Some(trail) => self.mover.slide_with_path(&obstacles, motion, &mut trail.points),
            None => self.mover.slide_in(&obstacles, motion),
        });
    }

    /// Updates the footing after the body's own move.
    #[inline]
    fn land(&mut self, movement: &Movement, motion: Vec2, made: Vec2) {
        let Some(frame) = self.frame else { return };
        let Footing { carry_error, dropped_through, drop_left, .. } = self.footing;
        let is_falling = movement.floor.is_none() && motion.dot(frame.up) <= 0.0;
        let inward =
            if drop_left == Vec2::ZERO { drop_left } else { drop_left.normalize_or_zero() };
        let depth = inward.dot(drop_left - made);
        self.footing = Footing {
            floor_normal: movement.floor.map(|floor| floor.normal),
            floor_body: movement.floor.and_then(|floor| floor.obstacle.handle()),
            carry_error: if made == Vec2::ZERO { carry_error } else { Vec2::ZERO },
            drop_left: if is_falling && depth > 0.0 { inward * depth } else { Vec2::ZERO },
            dropped_through: dropped_through.filter(|_| is_falling),
        };
    }
}
