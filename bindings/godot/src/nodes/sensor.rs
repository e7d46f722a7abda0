use godot::classes::notify::CanvasItemNotification;
use godot::classes::{IStaticBody2D, StaticBody2D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use kasuri_game::Role;

use super::body;
use super::member::Link;
use crate::convert::vec;
use crate::sim::BodyNode;

/// A trigger, a coin or a hit box, in place of an `Area2D`.
///
/// It senses the bodies, sensors and walls on the layers of its `collision_mask`, in the step of the same frame. It also senses
/// a body that has dashed through it. Under a `KasuriActor`, it follows that actor's whole path, and never senses the actor or its
/// other sensors.
#[derive(GodotClass)]
#[class(init, tool, base = StaticBody2D)]
pub struct KasuriSensor {
    /// If false, it senses nothing, but others still sense it.
    #[export]
    #[init(val = true)]
    monitoring: bool,
    /// If false, no other sensor senses it, and no bullet or laser hits it.
    #[export]
    #[init(val = true)]
    monitorable: bool,
    link: Link,
    base: Base<StaticBody2D>,
}

#[godot_api]
impl IStaticBody2D for KasuriSensor {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        body::on_notification!(self, what, BodyNode::Sensor(self.to_gd()));
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        body::hide_unused(property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        body::configuration_warnings(&self.base(), Role::Sensor)
    }
}

#[godot_api]
impl KasuriSensor {
    /// An actor or a solid has started to touch this sensor. If the sensor has entered a wall, `body` is that wall's
    /// `TileMapLayer`, or the space for a dungeon.
    #[signal]
    fn body_entered(body: Gd<Node2D>);

    /// A body has stopped touching this sensor, or one of the two is leaving the tree. In that case, add or free nodes only by
    /// deferred calls.
    #[signal]
    fn body_exited(body: Gd<Node2D>);

    /// Another sensor has started to touch this one.
    #[signal]
    fn sensor_entered(sensor: Gd<KasuriSensor>);

    /// Another sensor has stopped touching this one, or one of the two is leaving the tree, as for `body_exited`.
    #[signal]
    fn sensor_exited(sensor: Gd<KasuriSensor>);

    /// The bodies that it touched in the last step.
    #[func]
    fn get_overlapping_bodies(&self) -> Array<Gd<Node2D>> {
        self.link.edit(&self.base(), |sim| sim.touching(self.base().instance_id(), false))
    }

    /// The sensors that it touched in the last step.
    #[func]
    fn get_overlapping_sensors(&self) -> Array<Gd<Node2D>> {
        self.link.edit(&self.base(), |sim| sim.touching(self.base().instance_id(), true))
    }

    /// Whether it touched any body in the last step.
    #[func]
    fn has_overlapping_bodies(&self) -> bool {
        !self.get_overlapping_bodies().is_empty()
    }

    /// Whether it touched this body in the last step.
    #[func]
    fn overlaps_body(&self, body: Option<Gd<Node2D>>) -> bool {
        body.is_some_and(|body| self.get_overlapping_bodies().contains(&body))
    }

    /// Moves the sensor, which then also senses the bodies and sensors on its way. Setting its position does not.
    #[func]
    fn sweep(&mut self, motion: Vector2) {
        let (link, node) = (self.link.clone(), self.base_mut());
        link.call(&node, |sim| sim.sweep_sensor(node.instance_id(), vec(motion)));
    }
}

impl KasuriSensor {
    /// Whether it is sensed, and whether it senses.
    pub fn switches(&self) -> [bool; 2] {
        [self.monitorable, self.monitoring]
    }

    pub fn set_switches(&mut self, switches: [bool; 2]) {
        [self.monitorable, self.monitoring] = switches;
    }
}
