use std::collections::HashMap;

use godot::classes::line_2d::LineCapMode;
use godot::classes::notify::CanvasItemNotification;
use godot::classes::{ILine2D, Line2D};
use godot::prelude::*;
use kasuri_game::bullets::{Body, Laser, Scanned, scan, structs};
use kasuri_game::{AgentId, Beam, Circle, Shape, Touch};

use super::crowd::KasuriCrowd;
use super::member::{Link, emit, lacks_space, living};
use crate::convert::{Origin, agent_number, vec};
use crate::problem::{Complaint, Outcome, warnings};
use crate::shapes::{is_uniform, scales};
use crate::sim::{Selection, Sim};

/// A straight or bending laser. It collides as the `Line2D` is drawn, by its points, width, width curve and caps.
///
/// It hits the actors, sensors and crowds on the layers of `collision_mask`. An actor that crosses it between two steps is hit too.
#[derive(GodotClass)]
#[class(init, tool, base = Line2D)]
pub struct KasuriLaser {
    /// If false, it hits nothing, as a warning line should.
    #[export]
    #[init(val = true)]
    active: bool,
    /// Above 0, the laser goes straight along its +x axis, up to the first wall, solid or pushable actor. Each step then sets its points.
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "px"))]
    length: f32,
    /// The layers that it hits.
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// An actor or a sensor that is this close grazes it. With 0 there are no grazes.
    #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
    graze_margin: f32,
    /// The number of steps until it hits or grazes the same target again.
    #[export(range = (1.0, 60.0, or_greater))]
    #[init(val = 1)]
    interval: u32,
    pub state: LaserState,
    complaint: Complaint,
    link: Link,
    base: Base<Line2D>,
}

/// A node, an agent of it, and whether it only grazes.
type Victim = (InstanceId, Option<AgentId>, bool);

/// The step from which each recent victim counts again.
#[derive(Clone, Default)]
pub struct LaserState(HashMap<Victim, u64>);

impl LaserState {
    pub fn copy_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

#[godot_api]
impl ILine2D for KasuriLaser {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        if matches!(what, CanvasItemNotification::ENTER_TREE | CanvasItemNotification::EXIT_TREE) {
            let node = self.to_gd().upcast();
            self.link.follow_tree(&node, what);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(lacks_space(&self.base()).into_iter().chain(self.nodes(Origin::default()).err()))
    }
}

#[godot_api]
impl KasuriLaser {
    /// It touches an actor or a sensor.
    #[signal]
    fn hit(target: Gd<Node2D>);

    /// An actor or a sensor is within `graze_margin`, but is not hit.
    #[signal]
    fn grazed(target: Gd<Node2D>);

    /// It touches an agent of a crowd.
    #[signal]
    fn agent_hit(crowd: Gd<KasuriCrowd>, agent: i64);

    /// A laser with a `length` ends at a wall, a solid or a pushable actor. It comes in every step, whatever the `interval`.
    /// `wall` is like a result of the space's `intersect_ray`.
    #[signal]
    fn wall_hit(wall: VarDictionary);
}

impl KasuriLaser {
    /// The centre and the radius at each point.
    fn nodes(&self, origin: Origin) -> Outcome<Vec<Circle>> {
        let line = self.base();
        let transform =
            if line.is_inside_tree() { line.get_global_transform() } else { line.get_transform() };
        let (points, curve) = (line.get_points(), line.get_curve());
        let points = points.as_slice();
        // Scaling a straight laser along its length is the usual way to make it grow.
        let is_flat = points.iter().all(|point| point.y == points[0].y);
        let scale = scales(transform).filter(|it| is_flat || is_uniform(*it));
        let radius = 0.5
            * line.get_width()
            * scale.ok_or("a laser that bends needs the same scale along x and y")?.y;
        let steps = || {
            (0..points.len())
                .map(|index| points[index].distance_to(points[index.saturating_sub(1)]))
        };
        let (total, mut along) = (steps().sum::<f32>().max(f32::MIN_POSITIVE), 0.0);
        let node = |(&point, step): (&Vector2, f32)| {
            along += step;
            let factor = curve.as_ref().map_or(1.0, |curve| curve.sample(along / total).max(0.0));
            Circle::new(origin.local(transform * point), radius * factor)
        };
        let closing = points
            .first()
            .filter(|_| line.is_closed() && points.len() > 2)
            .map(|first| (first, 0.0));
        Ok(points.iter().zip(steps()).chain(closing).map(node).collect())
    }

    pub fn shapes(&self, origin: Origin) -> Vec<Shape> {
        let beam =
            self.nodes(origin).ok().filter(|_| self.active).and_then(|nodes| Beam::new(nodes).ok());
        beam.map(Shape::from).into_iter().collect()
    }

    pub fn step(mut this: Gd<Self>) {
        let (node, link) = (this.clone().upcast::<Node>(), this.bind().link.clone());
        let mut wall = None;
        let victims = link.shared().and_then(|shared| {
            let (mut own, sim) = (this.bind_mut(), shared.current()?);
            if own.length > 0.0 {
                wall = own.aim(&sim).filter(|_| own.active).map(|it| sim.hit_to_dictionary(it));
            }
            own.find_victims(&sim)
        });
        this.bind_mut().complaint.update(&node, victims.as_ref().err());
        for (target, agent, is_graze) in victims.unwrap_or_default() {
            match (living(target), agent) {
                (Some(crowd), Some(agent))
                    if crowd.clone().cast::<KasuriCrowd>().bind().contains(agent) =>
                {
                    emit(
                        &this,
                        "agent_hit",
                        &[crowd.to_variant(), agent_number(agent).to_variant()],
                    );
                }
                (Some(target), None) => {
                    emit(&this, if is_graze { "grazed" } else { "hit" }, &[target.to_variant()])
                }
                _ => {}
            }
        }
        wall.inspect(|wall| emit(&this, "wall_hit", &[wall.to_variant()]));
    }

    /// Sets the points of a straight laser, and returns what stops it.
    fn aim(&mut self, Sim { state, .. }: &Sim) -> Option<Touch> {
        let transform = self.base().get_global_transform();
        let (from, motion) = (state.origin.local(transform.origin), vec(transform.a * self.length));
        let wall = state.select(&Selection::of_mask(self.collision_mask), |filter| {
            state.space.raycast(from, motion, filter.actors(false))
        });
        let end = Vector2::new(self.length * wall.map_or(1.0, |wall| wall.time), 0.0);
        // A width curve is drawn only at the points.
        let count = if self.base().get_curve().is_some() { 16 } else { 1 };
        let points = (0..=count).map(|index| end * (index as f32 / count as f32)).collect();
        if self.base().get_points() != points {
            self.base_mut().set_points(&points);
        }
        wall
    }

    fn find_victims(&mut self, sim: &Sim) -> Outcome<Vec<Victim>> {
        let nodes = self.nodes(sim.state.origin)?;
        let nodes = if self.active && nodes.len() > 1 { &nodes[..] } else { &[] };
        let caps = [self.base().get_begin_cap_mode(), self.base().get_end_cap_mode()];
        let mut victims = self.victims_of(sim, || {
            let laser = Laser::new(nodes, |node| *node);
            if caps == [LineCapMode::NONE; 2] { laser.flat_ends() } else { laser }
        });
        let (now, recent) = (sim.state.steps, &mut self.state.0);
        recent.retain(|_, next| *next > now);
        victims.retain(|&victim| {
            !recent.contains_key(&victim)
                && recent.insert(victim, now + u64::from(self.interval)).is_none()
        });
        Ok(victims)
    }

    fn victims_of<B: Body>(&self, sim: &Sim, laser: impl Fn() -> B) -> Vec<Victim> {
        let (targets, mut scanned, mut agents) =
            (sim.state.targets(self.collision_mask), Scanned::default(), Scanned::default());
        scan(
            laser(),
            self.graze_margin,
            structs(&targets, |target| target.body.clone()),
            &mut scanned,
        );
        let mut victims: Vec<Victim> =
            scanned.hits.iter().map(|hit| (targets[hit.bullet].node, None, false)).collect();
        for node in scanned.grazes.iter().map(|&index| targets[index].node) {
            if !victims.contains(&(node, None, false)) {
                victims.push((node, None, true));
            }
        }
        for mut crowd in KasuriCrowd::on_layers(sim, self.collision_mask) {
            scan(laser(), 0.0, crowd.bind_mut().agents(sim.state.origin).circles(), &mut agents);
            victims.extend(
                agents.hits.iter().map(|hit| (crowd.instance_id(), Some(hit.bullet), false)),
            );
        }
        victims
    }
}
