use std::f32::consts::FRAC_PI_4;

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{Engine, IStaticBody2D, ProjectSettings, Shape2D, StaticBody2D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use kasuri_game::{Movement, Platformer, Role, Touch, Vec2};

use super::body;
use super::collision::KasuriCollision;
use super::member::Link;
use crate::convert::{Origin, vec, vector};
use crate::problem::{Outcome, Problem, reported};
use crate::shapes::{single, split};
use crate::sim::{ActorSettings, BodyNode, Collider, Selection, Sim};

/// A hero, an enemy or a crate, in place of a `CharacterBody2D`.
///
/// Give it one convex `CollisionShape2D` or `CollisionPolygon2D` child. Set `velocity`, and call `move_and_slide`. It stops flush
/// against the walls, solids and actors on the layers of its `collision_mask`, needs no margin, and never tunnels. Setting its position
/// is a teleport.
#[derive(GodotClass)]
#[class(init, tool, base = StaticBody2D)]
pub struct KasuriActor {
    /// The velocity in pixels a second. `move_and_slide` uses it, and takes away the part that is blocked.
    #[var]
    velocity: Vector2,
    /// Grounded is for platformers, with floors, slopes and ceilings. Floating is for top-down games.
    #[export(enum = (Grounded = 0, Floating = 1))]
    motion_mode: i32,
    /// If true, the actors on the layers of its mask block it. Otherwise it passes through them, and still gets `body_entered`.
    #[export]
    #[init(val = true)]
    blocked_by_actors: bool,
    /// If true, it is a crate: it blocks like a solid, and actors push it.
    #[export]
    pushable: bool,
    /// If true, it pushes the pushable actors that it walks into.
    #[export]
    #[init(val = true)]
    pushes: bool,
    /// The direction against gravity.
    #[export_group(name = "Grounded")]
    #[export]
    #[init(val = Vector2::UP)]
    up_direction: Vector2,
    /// The angle of the steepest floor, in radians. It may be up to 85°.
    #[export(range = (0.0, 85.0, 0.1, radians_as_degrees))]
    #[init(val = FRAC_PI_4)]
    floor_max_angle: f32,
    /// It walks down ledges of up to this height without falling. Slopes need no snapping.
    #[export(range = (0.0, 32.0, 0.1, or_greater, suffix = "px"))]
    floor_snap_length: f32,
    /// It walks up and down steps of up to this height.
    #[export(range = (0.0, 32.0, 0.1, or_greater, suffix = "px"))]
    step_height: f32,
    /// While it rises, it steps aside by up to this distance to pass the corner of a ceiling.
    #[export(range = (0.0, 32.0, 0.1, or_greater, suffix = "px"))]
    corner_correction: f32,
    slide: Option<Slide>,
    link: Link,
    base: Base<StaticBody2D>,
}

/// The last `move_and_slide`.
#[derive(Clone)]
struct Slide {
    movement: Movement,
    /// What each touch was, since a tile may be gone by the time that a script asks.
    colliders: Vec<Collider>,
    origin: Origin,
    travel: Vec2,
    delta: f32,
    is_grounded: bool,
}

/// What a rollback restores in the node.
pub struct ActorState {
    velocity: Vector2,
    motion_mode: i32,
    up_direction: Vector2,
    slide: Option<Slide>,
}

#[godot_api]
impl IStaticBody2D for KasuriActor {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        body::on_notification!(self, what, BodyNode::Actor(self.to_gd()));
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        body::hide_unused(property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        body::configuration_warnings(&self.base(), Role::Actor)
    }
}

#[godot_api]
impl KasuriActor {
    /// The value of `motion_mode` for platformers.
    #[constant]
    const MOTION_MODE_GROUNDED: i32 = 0;
    /// The value of `motion_mode` for top-down games.
    #[constant]
    const MOTION_MODE_FLOATING: i32 = 1;

    /// An actor or a solid on the layers of its mask has started to touch it.
    #[signal]
    fn body_entered(body: Gd<Node2D>);

    /// An actor or a solid has stopped touching it, or one of the two is leaving the tree. In that case, add or free
    /// nodes only by deferred calls.
    #[signal]
    fn body_exited(body: Gd<Node2D>);

    /// A moving solid could not push this actor any further, and has stopped. This repeats in each step while the solid presses.
    #[signal]
    fn crushed(solid: Gd<Node2D>);

    /// Moves by `velocity`, and slides along what blocks it. Returns whether anything did. By default, the time is that of the
    /// current frame. Pass `delta` if you step the space by hand.
    #[func]
    fn move_and_slide(&mut self, #[opt(default = -1.0)] delta: f32) -> bool {
        let delta = match (delta < 0.0, Engine::singleton().is_in_physics_frame()) {
            (false, _) => delta,
            (true, true) => self.base().get_physics_process_delta_time() as f32,
            (true, false) => self.base().get_process_delta_time() as f32,
        };
        let (motion, is_grounded) = (vec(self.velocity) * delta, self.is_grounded());
        let slide = self.call(|sim, id| {
            let (movement, travel) = sim.move_and_slide(id, motion)?;
            let colliders = movement.touches().iter().map(|it| sim.collider(it.obstacle)).collect();
            Ok(Some(Slide {
                movement,
                colliders,
                origin: sim.state.origin,
                travel,
                delta,
                is_grounded,
            }))
        });
        let Some(slide) = slide else { return false };
        let movement = &slide.movement;
        // Dividing an unchanged motion would let the velocity drift by rounding.
        let kept = |velocity: f32, motion: f32, onward: f32| {
            if onward == motion || delta == 0.0 { velocity } else { onward / delta }
        };
        self.velocity.x = kept(self.velocity.x, motion.x, movement.onward.x);
        self.velocity.y = kept(self.velocity.y, motion.y, movement.onward.y);
        self.slide = Some(slide);
        self.get_slide_collision_count() > 0
    }

    /// Moves straight by `motion`, and stops at the first thing that blocks it. Returns that collision, or null. With `test_only`,
    /// it does not move.
    #[func]
    fn move_and_collide(
        &mut self,
        motion: Vector2,
        #[opt(default = false)] test_only: bool,
    ) -> Option<Gd<KasuriCollision>> {
        let motion = vec(motion);
        self.call(|sim, id| {
            let touch = sim.first_blocker(id, None, motion)?;
            let fraction = touch.map_or(1.0, |touch| touch.time);
            if !test_only {
                sim.move_straight(id, motion, fraction)?;
            }
            let parts = [motion * fraction, motion * (1.0 - fraction)];
            Ok(touch.map(|touch| {
                KasuriCollision::new(touch, sim.collider(touch.obstacle), sim.state.origin, parts)
            }))
        })
    }

    /// Whether anything would block a straight motion from a global transform.
    #[func]
    fn test_move(&mut self, from: Transform2D, motion: Vector2) -> bool {
        self.call(|sim, id| Ok(sim.first_blocker(id, Some(from), vec(motion))?.is_some()))
    }

    /// Whether it would be inside nothing that blocks it, if this were its shape. Ask it before standing up from a crouch, with
    /// the transform of the tall shape's node.
    #[func]
    fn has_room_for(&mut self, shape: Option<Gd<Shape2D>>, transform: Transform2D) -> bool {
        let stretch = split(self.base().get_global_transform()).1;
        self.call(|sim, id| {
            let (actor, shape) = (sim.actor(id)?, single(shape.as_ref(), stretch * transform)?);
            Ok(sim.state.space.has_room_for(actor, shape))
        })
    }

    /// Casts a ray from the actor's position along a global vector, with the actor's mask. The result is that of the space's
    /// `intersect_ray`, but the ray passes through the actor itself and through crowds.
    #[func]
    fn cast_ray(&mut self, vector: Vector2) -> VarDictionary {
        let (from, mask) = (self.base().get_global_position(), self.base().get_collision_mask());
        self.call(|sim, id| {
            let (state, selection) =
                (&sim.state, Selection { mask, exclude: vec![id], sensors: false });
            let from = state.origin.local(from);
            let hit =
                state.select(&selection, |filter| state.space.raycast(from, vec(vector), filter));
            Ok(hit.map(|hit| sim.hit_to_dictionary(hit)).unwrap_or_default())
        })
    }

    /// Lets it fall through the one-way floor that it stands on. Returns false on any other floor.
    #[func]
    fn drop_through(&mut self) -> bool {
        let has_dropped = self.call(Sim::drop_through);
        self.slide.take_if(|_| has_dropped);
        has_dropped
    }

    /// Whether it stands on a floor after the last `move_and_slide`.
    #[func]
    fn is_on_floor(&self) -> bool {
        self.floor().is_some()
    }

    /// Whether a wall or a steep slope has blocked the last `move_and_slide`. While it is floating, everything is a wall.
    #[func]
    fn is_on_wall(&self) -> bool {
        self.wall().is_some()
    }

    /// Whether a ceiling has blocked the last `move_and_slide`.
    #[func]
    fn is_on_ceiling(&self) -> bool {
        self.slide.as_ref().is_some_and(|slide| slide.movement.is_on_ceiling())
    }

    /// Whether it is on a floor, and neither on a wall nor on a ceiling.
    #[func]
    fn is_on_floor_only(&self) -> bool {
        self.is_on_floor() && !self.is_on_wall() && !self.is_on_ceiling()
    }

    /// Whether it is on a wall, and neither on a floor nor on a ceiling.
    #[func]
    fn is_on_wall_only(&self) -> bool {
        self.is_on_wall() && !self.is_on_floor() && !self.is_on_ceiling()
    }

    /// Whether it is on a ceiling, and neither on a floor nor on a wall.
    #[func]
    fn is_on_ceiling_only(&self) -> bool {
        self.is_on_ceiling() && !self.is_on_floor() && !self.is_on_wall()
    }

    /// The unit vector that points out of the floor, or zero.
    #[func]
    fn get_floor_normal(&self) -> Vector2 {
        self.floor().map_or(Vector2::ZERO, |floor| vector(floor.surface_normal()))
    }

    /// The angle between the floor's normal and `up_direction`, in radians.
    #[func]
    fn get_floor_angle(&self) -> f32 {
        self.floor()
            .map_or(0.0, |floor| vector(floor.surface_normal()).angle_to(self.up_direction).abs())
    }

    /// The unit vector that points out of the wall, or zero.
    #[func]
    fn get_wall_normal(&self) -> Vector2 {
        self.wall().map_or(Vector2::ZERO, |wall| vector(wall.surface_normal()))
    }

    /// The velocity of the floor. Add it to `velocity` for a jump that keeps the platform's speed.
    #[func]
    fn get_platform_velocity(&self) -> Vector2 {
        self.per_second(|slide| slide.movement.floor_velocity)
    }

    /// How fast the last `move_and_slide` has really moved it.
    #[func]
    fn get_real_velocity(&self) -> Vector2 {
        self.per_second(|slide| slide.travel)
    }

    /// How far the last `move_and_slide` has moved it.
    #[func]
    fn get_position_delta(&self) -> Vector2 {
        self.slide.as_ref().map_or(Vector2::ZERO, |slide| vector(slide.travel))
    }

    /// The number of things that have blocked the last `move_and_slide`, or were pushed by it.
    #[func]
    fn get_slide_collision_count(&self) -> i32 {
        self.slide.as_ref().map_or(0, |slide| slide.movement.touches().len() as i32)
    }

    /// One collision of the last `move_and_slide`.
    #[func]
    fn get_slide_collision(&self, slide_idx: i32) -> Option<Gd<KasuriCollision>> {
        let found = self.slide.as_ref().and_then(
            |Slide { movement, colliders, origin, travel, .. }| {
                let (&touch, &collider) =
                    movement.touches().iter().zip(colliders).nth(slide_idx.try_into().ok()?)?;
                Some(KasuriCollision::new(touch, collider, *origin, [*travel, movement.left]))
            },
        );
        reported(
            &self.base(),
            found.map(Some).ok_or_else(|| format!("it has no collision {slide_idx}").into()),
        )
    }

    /// The last collision of the last `move_and_slide`, or null.
    #[func]
    fn get_last_slide_collision(&self) -> Option<Gd<KasuriCollision>> {
        let count = self.get_slide_collision_count();
        (count > 0).then(|| self.get_slide_collision(count - 1)).flatten()
    }

    /// The actors and solids on the layers of its mask that it touched in the last step.
    #[func]
    fn get_overlapping_bodies(&self) -> Array<Gd<Node2D>> {
        self.link.edit(&self.base(), |sim| sim.touching(self.base().instance_id(), false))
    }

    /// The default gravity of the project settings. Areas do not change it.
    #[func]
    fn get_gravity(&self) -> Vector2 {
        let setting =
            |name: &str| ProjectSettings::singleton().get_setting(&format!("physics/2d/{name}"));
        let direction: Vector2 = setting("default_gravity_vector").try_to().unwrap_or_default();
        direction * setting("default_gravity").try_to_relaxed::<f32>().unwrap_or_default()
    }

    /// Kasuri has no collision exceptions, so this only reports an error. Use layers instead.
    #[func]
    fn add_collision_exception_with(&self, _body: Option<Gd<Node>>) {
        Problem::from("collision exceptions are not supported, so use layers").report(&self.base());
    }
}

impl KasuriActor {
    /// Runs a call on the simulation, which may read this node.
    fn call<T: Default>(&mut self, call: impl FnOnce(&mut Sim, InstanceId) -> Outcome<T>) -> T {
        let (link, node) = (self.link.clone(), self.base_mut());
        link.call(&node, |sim| call(sim, node.instance_id()))
    }

    fn is_grounded(&self) -> bool {
        self.motion_mode == Self::MOTION_MODE_GROUNDED
    }

    fn floor(&self) -> Option<Touch> {
        self.slide.as_ref()?.movement.floor
    }

    fn wall(&self) -> Option<Touch> {
        let Slide { movement, is_grounded, .. } = self.slide.as_ref()?;
        if *is_grounded { movement.wall } else { movement.touches().last().copied() }
    }

    fn per_second(&self, motion: impl Fn(&Slide) -> Vec2) -> Vector2 {
        let slide = self.slide.as_ref().filter(|slide| slide.delta > 0.0);
        slide.map_or(Vector2::ZERO, |slide| vector(motion(slide)) / slide.delta)
    }

    pub fn settings(&self) -> ActorSettings {
        let platformer = Platformer::new(vec(self.up_direction))
            .max_slope(self.floor_max_angle)
            .snap_distance(self.floor_snap_length)
            .step_height(self.step_height)
            .corner_correction(self.corner_correction);
        ActorSettings {
            platformer: self.is_grounded().then_some(platformer),
            is_pushable: self.pushable,
            pushes: self.pushes,
            is_blocked_by_actors: self.blocked_by_actors,
        }
    }

    pub fn state(&self) -> ActorState {
        let Self { velocity, motion_mode, up_direction, .. } = *self;
        ActorState { velocity, motion_mode, up_direction, slide: self.slide.clone() }
    }

    pub fn set_state(&mut self, state: &ActorState) {
        (self.velocity, self.slide) = (state.velocity, state.slide.clone());
        (self.motion_mode, self.up_direction) = (state.motion_mode, state.up_direction);
    }
}
