//! `KasuriBullets`: its properties and its signals. `access` has the calls for single bullets, and `step` runs them.

mod access;
mod step;

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{INode2D, MultiMesh, Shape2D, Texture2D};
use godot::prelude::*;
use kasuri_game::bullets::{Bullet, BulletId, BulletKind, Facing, Instance, Ledger, Pool, Repeat};
use kasuri_game::{Circle, Pose, Rotation, Shape, Touch, Vec2};

use super::crowd::KasuriCrowd;
use super::member::{Link, lacks_space};
use crate::convert::{Data, Origin, node_of, vec};
use crate::draw::{Look, Rows, Sprite, Sprites, interpolation_fraction};
use crate::problem::{Complaint, Outcome, warnings};
use crate::shapes::single;

/// Any number of bullets with one look, in place of an `Area2D` for each. It moves, tests and draws them natively.
///
/// Bullets are swept, so they never tunnel. They hit the actors, sensors and crowds on the layers of `collision_mask`, and stop at the
/// walls and solids on those layers. Their positions are global, and do not follow this node. A bullet keeps the shape and the motion
/// settings that the node had when it was spawned.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct KasuriBullets {
    /// The picture of a bullet that flies to the right. Without one, the shape is drawn. Tint either with `modulate`.
    #[export]
    texture: Option<Gd<Texture2D>>,
    /// The scale at which the texture is drawn.
    #[export]
    #[init(val = Vector2::ONE)]
    texture_scale: Vector2,
    /// If true, the picture and the shape turn with the velocity.
    #[export]
    #[init(val = true)]
    face_velocity: bool,
    /// If true, the space's step calls `advance`, `stop_at_walls` and `collide`. Otherwise call them yourself.
    #[export]
    #[init(val = true)]
    auto_step: bool,

    /// The radius of a bullet, if there is no `shape`.
    #[export_group(name = "Collision")]
    #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
    #[init(val = 4.0)]
    radius: f32,
    /// The shape of a bullet that flies to the right.
    #[export]
    shape: Option<Gd<Shape2D>>,
    /// Turns the shape, in degrees. With 90, a capsule lies along the flight.
    #[export(range = (-180.0, 180.0, degrees))]
    shape_rotation_degrees: f32,
    /// The layers that the bullets hit.
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// A bullet that comes this close to an actor or a sensor grazes it, once. With 0 there are no grazes.
    #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
    graze_margin: f32,
    /// If true, a bullet flies on after a hit, and hits each target once.
    #[export]
    piercing: bool,
    /// If true, walls and solids let the bullets pass.
    #[export]
    passes_walls: bool,
    /// The number of times that a bullet bounces off walls. With -1 it always does.
    #[export(range = (-1.0, 16.0, or_greater))]
    bounces: i32,
    /// A new bullet neither hits nor grazes in this number of steps.
    #[export(range = (0.0, 60.0, or_greater))]
    harmless_steps: u32,
    /// If true, the bullets survive `cancel`.
    #[export]
    resistant: bool,

    /// A bullet expires after this many seconds. With 0 it never does.
    #[export_group(name = "Motion")]
    #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 30.0)]
    lifetime: f32,
    /// A bullet expires when it is outside this global rectangle, unless that is empty.
    #[export]
    bounds: Rect2,
    /// The change of speed in a second. A bullet that slows down stops, and does not reverse.
    #[export]
    acceleration: f32,
    /// The change of velocity in a second.
    #[export]
    gravity: Vector2,
    /// The angle by which the velocity turns in a second, in radians.
    #[export(range = (-360.0, 360.0, 0.1, or_less, or_greater, radians_as_degrees))]
    turn_rate: f32,
    /// The greatest angle by which a bullet turns to `homing_target` in a second, in radians.
    #[export(range = (0.0, 720.0, 0.1, or_greater, radians_as_degrees))]
    homing_rate: f32,
    /// The node that homing bullets turn to. For a `KasuriCrowd`, each bullet turns to the nearest agent.
    #[export]
    #[var(get, set)]
    homing_target: PhantomVar<Option<Gd<Node2D>>>,
    /// The minimum speed.
    #[export]
    min_speed: f32,
    /// The maximum speed. With 0 there is none.
    #[export]
    max_speed: f32,
    /// Multiplies the time for all bullets, to slow or freeze them.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    speed_scale: f32,

    /// An id cannot dangle when the target is freed.
    homing_id: Option<InstanceId>,
    pub state: BulletsState,
    scratch: step::Scratch,
    instances: Vec<Instance>,
    sprites: Option<Sprites>,
    complaint: Complaint,
    link: Link,
    base: Base<Node2D>,
}

/// What a bullet has hit or grazed: a node, the id of an agent or 0, and whether it is a graze.
type Victim = (InstanceId, u64, bool);

#[derive(Clone)]
pub struct BulletsState {
    pool: Pool<Data>,
    origin: Origin,
    /// The shape and the facing of each kind that the pool has defined.
    kinds: Vec<(Shape, Facing)>,
    counted: Ledger<BulletId, Victim>,
    /// The hits on walls whose signals are due.
    stopped: Vec<(BulletId, Touch)>,
}

impl Default for BulletsState {
    fn default() -> Self {
        let (pool, origin, kinds, stopped) = Default::default();
        Self { pool, origin, kinds, counted: Ledger::new(Repeat::ONCE), stopped }
    }
}

impl BulletsState {
    pub fn copy_from(&mut self, source: &Self) {
        let Self { pool, origin, kinds, counted, stopped } = source;
        self.pool.clone_from(pool);
        self.counted.clone_from(counted);
        (self.origin, self.kinds, self.stopped) = (*origin, kinds.clone(), stopped.clone());
    }

    fn set_origin(&mut self, origin: Origin) {
        let shift = std::mem::replace(&mut self.origin, origin).0 - origin.0;
        if shift != Vec2::ZERO {
            // Only a bullet at the limit of all coordinates is refused.
            _ = self.pool.shift_origin(-shift);
        }
    }

    fn remove(&mut self, id: BulletId) -> Option<Bullet<Data>> {
        self.counted.forget(id);
        self.pool.remove(id)
    }
}

#[godot_api]
impl INode2D for KasuriBullets {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        super::member::on_drawn_notification!(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(lacks_space(&self.base()).into_iter().chain(self.local_shape().err()))
    }
}

#[godot_api]
impl KasuriBullets {
    /// A bullet has hit an actor or a sensor. Unless it is piercing, it is gone. `data` is what it was spawned with.
    #[signal]
    fn hit(id: i64, target: Gd<Node2D>, position: Vector2, data: Variant);

    /// A bullet has come within `graze_margin` of this actor or sensor for the first time. It may still hit it later.
    #[signal]
    fn grazed(id: i64, target: Gd<Node2D>, position: Vector2, data: Variant);

    /// A bullet has hit an agent of a crowd. If the handler removes the agent, the bullets that come too late fly on.
    #[signal]
    fn agent_hit(id: i64, crowd: Gd<KasuriCrowd>, agent: i64, position: Vector2, data: Variant);

    /// A bullet has stopped at a wall, a solid or a pushable actor, or has bounced. `wall` is like a result of the space's `intersect_ray`.
    #[signal]
    fn wall_hit(id: i64, wall: VarDictionary, data: Variant);

    /// A bullet is gone, because its lifetime has ended, it has left `bounds`, or a wall has stopped it.
    #[signal]
    fn expired(id: i64, position: Vector2, data: Variant);

    #[func]
    fn get_homing_target(&self) -> Option<Gd<Node2D>> {
        node_of(self.homing_id?)
    }

    #[func]
    fn set_homing_target(&mut self, target: Option<Gd<Node2D>>) {
        self.homing_id = target.map(|node| node.instance_id());
    }

    /// The `MultiMesh` that draws the bullets, in the order of `get_ids`. It is null until they are first drawn.
    #[func]
    fn get_multimesh(&self) -> Option<Gd<MultiMesh>> {
        self.sprites.as_ref().map(Sprites::multimesh)
    }
}

impl KasuriBullets {
    fn local_shape(&self) -> Outcome<Shape> {
        let turn = Rotation::from_degrees(self.shape_rotation_degrees).direction();
        let turn = Transform2D::from_cols(
            Vector2::new(turn.x, turn.y),
            Vector2::new(-turn.y, turn.x),
            Vector2::ZERO,
        );
        match &self.shape {
            Some(_) => single(self.shape.as_ref(), turn),
            None => Ok(Circle::new(Vec2::ZERO, self.radius).into()),
        }
    }

    /// A bullet with the node's settings.
    fn template(
        &mut self,
        position: Vector2,
        velocity: Vector2,
        data: Variant,
    ) -> Outcome<Bullet<Data>> {
        let (shape, state) = (self.local_shape()?, &mut self.state);
        let mut bullet = Bullet::new(state.origin.local(position), 0.0).velocity(vec(velocity));
        if let Shape::Circle(circle) = shape {
            bullet.radius = circle.radius;
        } else {
            let kind = (
                shape,
                if self.face_velocity {
                    Facing::Velocity
                } else {
                    Facing::Fixed(Rotation::IDENTITY)
                },
            );
            bullet.kind = match state.kinds.iter().rposition(|known| *known == kind) {
                Some(index) => BulletKind::from_number(index as u16 + 1),
                None => state
                    .pool
                    .define(&kind.0, kind.1)
                    .inspect(|_| state.kinds.push(kind.clone()))?,
            };
        }
        bullet.lifetime = (self.lifetime != 0.0).then_some(self.lifetime);
        let max_speed = if self.max_speed == 0.0 { f32::INFINITY } else { self.max_speed };
        Ok(bullet
            .acceleration(self.acceleration)
            .gravity(vec(self.gravity))
            .turn_rate(self.turn_rate)
            .homing_rate(self.homing_rate)
            .speed_limits(self.min_speed, max_speed)
            .bounces(self.bounces.try_into().unwrap_or(u32::MAX))
            .passes_walls(self.passes_walls)
            .resistant(self.resistant)
            // The first advance comes before the first test.
            .harmless_frames(self.harmless_steps.saturating_add(u32::from(self.harmless_steps > 0)))
            .user(Data::new(data)))
    }

    pub fn shapes(&mut self, origin: Origin) -> Vec<Shape> {
        self.state.set_origin(origin);
        self.state.pool.instances(&mut self.instances);
        let shape = |it: &Instance| match self.state.kinds.get((it.kind as usize).wrapping_sub(1)) {
            Some((shape, _)) => {
                shape.placed(Pose::new(it.position, Rotation::towards(it.direction)))
            }
            None => Circle::new(it.position, it.radius).into(),
        };
        self.instances.iter().map(shape).collect()
    }

    fn draw_sprites(&mut self) {
        let Ok(shape) = self.local_shape() else { return };
        let is_scaled = self.texture.is_none() && matches!(shape, Shape::Circle(_));
        let look = match &self.texture {
            Some(texture) => Look::of_texture(texture, self.texture_scale),
            None if is_scaled => Look::Shape(Circle::new(Vec2::ZERO, 1.0).into()),
            None => Look::Shape(shape),
        };
        let (mut node, pool, turns) = (self.to_gd().upcast(), &self.state.pool, self.face_velocity);
        let sprite = |it: &Instance, [cos, sin]: [f32; 2]| Sprite {
            position: it.position,
            x: [cos, sin],
            y: [-sin, cos],
        };
        // Each case gets a loop without branches.
        let add = |rows: &mut Rows<'_>, batch: &[Instance]| match (is_scaled, turns) {
            (true, true) => {
                rows.extend(batch.iter().map(|it| sprite(it, it.direction.map(|x| x * it.radius))))
            }
            (true, false) => rows.extend(batch.iter().map(|it| sprite(it, [it.radius, 0.0]))),
            (false, true) => rows.extend(batch.iter().map(|it| sprite(it, it.direction))),
            _ => rows.extend(batch.iter().map(|it| sprite(it, [1.0, 0.0]))),
        };
        let (fraction, instances) = (interpolation_fraction(&node), &mut self.instances);
        self.sprites.get_or_insert_default().draw(
            &mut node,
            look,
            self.state.origin,
            pool.len(),
            |mut rows| {
                let Some(fraction) = fraction else {
                    return pool.instance_batches(&mut |batch| add(&mut rows, batch));
                };
                pool.instances(instances);
                for (instance, (_, it)) in instances.iter_mut().zip(pool.iter()) {
                    instance.position =
                        (it.previous + (it.position - it.previous) * fraction).to_array();
                }
                add(&mut rows, instances);
            },
        );
    }
}
