//! `KasuriCrowd`: its properties, its signals and its step. `access` has the calls for single agents.

mod access;

use std::collections::HashSet;

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{INode2D, MultiMesh, Texture2D};
use godot::prelude::*;
use kasuri_game::{AgentId, Circle, Congestion, Crowd, FlowField, Mask, Shape, Vec2};

use super::member::{Link, emit, is_disabled, lacks_space, living};
use crate::convert::{Data, Origin, agent_number, node_of};
use crate::draw::{Look, Sprite, Sprites, interpolation_fraction};
use crate::problem::{Complaint, Outcome, warnings};
use crate::sim::{SENSORS, Sim};

/// Each measurement of the congestion costs a search.
const STEPS_PER_MEASUREMENT: u64 = 15;
/// A flow field takes bodies of up to this radius, in tiles.
const MAX_PATH_RADIUS: f32 = 7.0;
/// An agent must go left by this fraction of its speed to be mirrored, so that it does not flicker in a queue.
const FLIP_FRACTION: f32 = 0.05;

/// Any number of round enemies with one look, in place of a `CharacterBody2D` for each. It steers, moves and draws them natively.
///
/// The agents keep apart, slide along the walls and solids on the layers of `collision_mask`, and give way to the actors on them. They
/// find their way around tiles to `target`. Their positions are global, and do not follow this node.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct KasuriCrowd {
    /// The picture of an agent that faces right. Without one, discs are drawn. Tint either with `modulate`.
    #[export]
    texture: Option<Gd<Texture2D>>,
    /// The scale at which the texture is drawn for an agent whose radius is `radius`.
    #[export]
    #[init(val = Vector2::ONE)]
    texture_scale: Vector2,
    /// How the picture follows the direction in which an agent wants to go.
    #[export(enum = (Fixed = 0, Flip = 1, Rotate = 2))]
    facing: i32,
    /// The radius of a new agent.
    #[export(range = (0.1, 64.0, 0.1, or_greater, suffix = "px"))]
    #[init(val = 6.0)]
    radius: f32,
    /// The speed of a new agent.
    #[export(range = (0.0, 400.0, 0.1, or_greater, suffix = "px/s"))]
    #[init(val = 60.0)]
    speed: f32,
    /// Multiplies the time for all agents, to slow or freeze them.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    speed_scale: f32,

    /// The node that the agents go to. Without one, they stand still.
    #[export_group(name = "Steering")]
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node2D>>>,
    /// A flow field leads around the tiles, but not around solids. For manual steering, call `set_agent_desired_velocity`.
    #[export(enum = (FlowField = 0, Straight = 1, Manual = 2))]
    steering: i32,
    /// The flow field covers the ways up to this length. Agents beyond it, or with no way, go straight.
    #[export(range = (0.0, 4000.0, 1.0, or_greater, suffix = "px"))]
    #[init(val = 2000.0)]
    flow_range: f32,
    /// The ways avoid the gaps that a circle of this radius cannot pass. A negative value stands for `radius`.
    #[export(range = (-1.0, 64.0, 0.1, or_greater, suffix = "px"))]
    #[init(val = -1.0)]
    path_radius: f32,
    /// If true, the agents fill wide corridors and use every door. Floor that they cover then counts four times towards `flow_range`.
    #[export]
    avoid_congestion: bool,

    /// The layers that the agents are on, for bullets, lasers, rays and sensors.
    #[export_group(name = "Collision")]
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    collision_layer: u32,
    /// The layers of the walls, solids and actors that the agents meet.
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    collision_mask: u32,

    /// An id cannot dangle when the target is freed.
    target_id: Option<InstanceId>,
    pub state: CrowdState,
    /// A cache, with the range, the radius and the mask that it is for.
    field: Option<((f32, f32, u32), FlowField)>,
    sprites: Option<Sprites>,
    complaint: Complaint,
    link: Link,
    base: Base<Node2D>,
}

#[derive(Clone, Default)]
pub struct CrowdState {
    crowd: Crowd<Data>,
    congestion: Congestion,
    origin: Origin,
    touching: HashSet<(InstanceId, AgentId)>,
}

impl CrowdState {
    pub fn copy_from(&mut self, source: &Self) {
        let Self { crowd, congestion, origin, touching } = source;
        self.crowd.clone_from(crowd);
        self.congestion.clone_from(congestion);
        self.touching.clone_from(touching);
        self.origin = *origin;
    }
}

#[godot_api]
impl INode2D for KasuriCrowd {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        super::member::on_drawn_notification!(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(lacks_space(&self.base()))
    }
}

#[godot_api]
impl KasuriCrowd {
    /// The value of `facing` for a picture that never turns.
    #[constant]
    const FACING_FIXED: i32 = 0;
    /// The value of `facing` for a picture that is mirrored while the agent goes left.
    #[constant]
    const FACING_FLIP: i32 = 1;
    /// The value of `facing` for a picture that turns.
    #[constant]
    const FACING_ROTATE: i32 = 2;
    /// The value of `steering` for going around the tiles.
    #[constant]
    const STEERING_FLOW_FIELD: i32 = 0;
    /// The value of `steering` for going straight to the target.
    #[constant]
    const STEERING_STRAIGHT: i32 = 1;
    /// The value of `steering` for velocities from a script.
    #[constant]
    const STEERING_MANUAL: i32 = 2;

    /// An agent has started to touch an actor, or a sensor whose mask has a layer of this crowd.
    #[signal]
    fn touched(agent: i64, body: Gd<Node2D>, data: Variant);

    /// An agent is in a wall or a solid with no way out. This repeats in each step until you move or remove it.
    #[signal]
    fn crushed(agent: i64, data: Variant);

    #[func]
    fn get_target(&self) -> Option<Gd<Node2D>> {
        node_of(self.target_id?)
    }

    #[func]
    fn set_target(&mut self, target: Option<Gd<Node2D>>) {
        self.target_id = target.map(|node| node.instance_id());
    }

    /// The `MultiMesh` that draws the agents, in the order of `get_ids`. It is null until they are first drawn.
    #[func]
    fn get_multimesh(&self) -> Option<Gd<MultiMesh>> {
        self.sprites.as_ref().map(Sprites::multimesh)
    }
}

impl KasuriCrowd {
    /// The crowds of a space that are on the layers of a mask.
    pub fn on_layers(sim: &Sim, mask: u32) -> impl Iterator<Item = Gd<Self>> {
        let crowds = sim.members.iter().map_while(|member| member.clone().try_cast::<Self>().ok());
        crowds.filter(move |crowd| {
            crowd.bind().collision_layer & mask != 0 && !is_disabled(crowd.clone().upcast())
        })
    }

    /// The agents, in the coordinates of an origin.
    pub fn agents(&mut self, origin: Origin) -> &Crowd<Data> {
        let CrowdState { crowd, origin: own, .. } = &mut self.state;
        if *own != origin && crowd.shift_origin(origin.0 - own.0).is_ok() {
            *own = origin;
        }
        crowd
    }

    pub fn contains(&self, agent: AgentId) -> bool {
        self.state.crowd.contains(agent)
    }

    pub fn shapes(&mut self, origin: Origin) -> Vec<Shape> {
        self.agents(origin).iter().map(|(_, agent)| agent.circle().into()).collect()
    }

    pub fn step(mut this: Gd<Self>, delta: f32) {
        let (node, link) = (this.clone().upcast::<Node>(), this.bind().link.clone());
        let events =
            link.shared().and_then(|shared| this.bind_mut().advance(&*shared.current()?, delta));
        this.bind_mut().complaint.update(&node, events.as_ref().err());
        for (agent, body) in events.unwrap_or_default() {
            let data = this
                .is_instance_valid()
                .then(|| Some(this.bind().state.crowd.get(agent)?.user.get()));
            let (Some(data), agent) = (data.flatten(), agent_number(agent).to_variant()) else {
                continue;
            };
            match body.map(living) {
                None => emit(&this, "crushed", &[agent, data]),
                Some(Some(body)) => emit(&this, "touched", &[agent, body.to_variant(), data]),
                Some(None) => {}
            }
        }
    }

    /// Moves the agents. Returns those that are crushed, and those that have started to touch a body.
    fn advance(&mut self, sim: &Sim, delta: f32) -> Outcome<Vec<(AgentId, Option<InstanceId>)>> {
        if self.agents(sim.state.origin).is_empty() {
            return Ok(Vec::new());
        }
        self.steer(sim)?;
        let is_heard = self.base().has_connections("touched");
        let CrowdState { crowd, touching, .. } = &mut self.state;
        crowd.set_layer(SENSORS);
        crowd.set_mask(sim.state.body_layers(self.collision_mask));
        crowd.set_blocked_by_walls(Mask::from_bits(self.collision_mask));
        crowd.step(&sim.state.space, delta * self.speed_scale)?;

        let mut events: Vec<_> = crowd.crushed().iter().map(|&agent| (agent, None)).collect();
        let (before, mut found) = (std::mem::take(touching), Vec::new());
        for (body, shape) in sim
            .state
            .shapes_meeting(self.collision_layer, self.collision_mask)
            .take_while(|_| is_heard)
        {
            crowd.overlapping(shape, &mut found);
            let is_new = |agent: &&AgentId| {
                touching.insert((body, **agent)) && !before.contains(&(body, **agent))
            };
            events.extend(found.iter().filter(is_new).map(|&agent| (agent, Some(body))));
        }
        Ok(events)
    }

    fn steer(&mut self, Sim { state, .. }: &Sim) -> Outcome {
        let CrowdState { crowd, congestion, .. } = &mut self.state;
        let goal =
            self.target_id.and_then(living).map(|it| state.origin.local(it.get_global_position()));
        match goal {
            _ if self.steering == Self::STEERING_MANUAL => {}
            None => crowd.steer(|_, _| Vec2::ZERO),
            Some(goal) if self.steering == Self::STEERING_STRAIGHT || !state.has_walls() => {
                crowd.seek(goal)
            }
            Some(goal) => {
                let map = state.space.walls();
                let radius = if self.path_radius < 0.0 { self.radius } else { self.path_radius };
                let radius = radius.min(MAX_PATH_RADIUS * map.tile_size().x.min(map.tile_size().y));
                let settings = (self.flow_range, radius, self.collision_mask);
                self.field.take_if(|(known, _)| *known != settings);
                let (_, field) = self.field.get_or_insert_with(|| {
                    (
                        settings,
                        FlowField::new(settings.0)
                            .radius(radius)
                            .layers(Mask::from_bits(settings.2)),
                    )
                });
                if self.avoid_congestion && state.steps.is_multiple_of(STEPS_PER_MEASUREMENT) {
                    congestion.measure(crowd);
                }
                let flow = match self.avoid_congestion {
                    true => field.update_around(map, [goal], congestion)?,
                    false => field.update(map, [goal])?,
                };
                flow.steer(crowd);
                crowd.steer(|_, agent| match agent.desired_velocity {
                    Vec2::ZERO if flow.distance(agent.position).is_none() => {
                        (goal - agent.position).normalize_or_zero() * agent.speed
                    }
                    velocity => velocity,
                });
            }
        }
        Ok(())
    }

    fn draw_sprites(&mut self) {
        let look = match &self.texture {
            Some(texture) => Look::of_texture(texture, self.texture_scale / self.radius),
            None => Look::Shape(Circle::new(Vec2::ZERO, 1.0).into()),
        };
        let (mut node, crowd) = (self.to_gd().upcast(), &self.state.crowd);
        let lag = interpolation_fraction(&node).map(|fraction| {
            (1.0 - fraction) * self.speed_scale * self.link.edit(&node, |sim| sim.delta)
        });
        let sprites = crowd.iter().map(|(id, agent)| {
            let behind = lag.and_then(|lag| Some(crowd.velocity(id)? * lag)).unwrap_or_default();
            let (position, size, heading) =
                ((agent.position - behind).to_array(), agent.radius, agent.desired_velocity);
            let (x, y) = match self.facing {
                Self::FACING_FLIP if heading.x < -FLIP_FRACTION * agent.speed => {
                    ([-size, 0.0], [0.0, size])
                }
                Self::FACING_ROTATE if heading != Vec2::ZERO => {
                    let x = heading.normalize_or_zero() * size;
                    (x.to_array(), [-x.y, x.x])
                }
                _ => ([size, 0.0], [0.0, size]),
            };
            Sprite { position, x, y }
        });
        self.sprites.get_or_insert_default().draw(
            &mut node,
            look,
            self.state.origin,
            crowd.len(),
            |mut rows| rows.extend(sprites),
        );
    }
}
