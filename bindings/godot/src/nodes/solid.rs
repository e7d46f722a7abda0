use godot::classes::notify::CanvasItemNotification;
use godot::classes::{IStaticBody2D, StaticBody2D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use kasuri_game::Role;

use super::body;
use super::member::{Link, space_of};
use crate::sim::BodyNode;

/// A wall, a door or a moving platform, in place of a `StaticBody2D` or an `AnimatableBody2D`.
///
/// Give it `CollisionShape2D` or `CollisionPolygon2D` children, which may be concave or one-way. Move it by its position, from
/// a script, a tween or an animation. At any speed, it pushes the actors in its way and carries those that stand on it. It
/// stops at an actor that it would crush, and goes on to its position once the way is clear.
#[derive(GodotClass)]
#[class(init, tool, base = StaticBody2D)]
pub struct KasuriSolid {
    link: Link,
    base: Base<StaticBody2D>,
}

#[godot_api]
impl IStaticBody2D for KasuriSolid {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        body::on_notification!(self, what, BodyNode::Solid);
        if what == CanvasItemNotification::TRANSFORM_CHANGED && self.link.is_set() {
            self.follow_animation();
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        body::hide_unused(property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        body::configuration_warnings(&self.base(), Role::Solid)
    }
}

#[godot_api]
impl KasuriSolid {
    /// Moves the solid at once, instead of at the next step. Returns false if it has stopped short, to not crush an actor. It then
    /// stays there.
    #[func]
    fn move_and_push(&mut self, motion: Vector2) -> bool {
        let (link, mut node) = (self.link.clone(), self.base_mut());
        let end = node.get_global_position() + motion;
        link.call(&node.clone(), |sim| {
            node.set_global_position(end);
            sim.push_solid(node.instance_id())
        })
    }

    /// Puts the solid at a global position, without pushing or carrying anything on the way.
    #[func]
    fn teleport(&mut self, global_position: Vector2) {
        let (link, node) = (self.link.clone(), self.base_mut());
        link.call(&node, |sim| sim.teleport(node.instance_id(), global_position));
    }
}

impl KasuriSolid {
    /// Tweens and animations run after the step. Without this, a rider would be drawn a frame behind its platform.
    fn follow_animation(&mut self) {
        let (link, node) = (self.link.clone(), self.base_mut());
        let is_free =
            link.shared().is_ok_and(|shared| shared.borrow().is_ok_and(|sim| !sim.is_stepping));
        if is_free && space_of(&node).is_some_and(|space| space.bind().auto_step) {
            link.call(&node, |sim| {
                sim.follow_node(node.instance_id(), node.get_global_transform())
            });
        }
    }
}
