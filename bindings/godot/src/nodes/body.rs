//! What actors, solids and sensors share.
//!
//! They extend `StaticBody2D`, because a collision shape warns under any parent but a `CollisionObject2D`, and the editor
//! knows its layers. They leave Godot's own physics space, so they cost nothing there.

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{PhysicsServer2D, StaticBody2D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use kasuri_game::Role;

use super::member::{Link, is_disabled, is_in_editor, lacks_space};
use crate::problem::warnings;
use crate::shapes::{ShapeNode, split};
use crate::sim::{BodyNode, Notice, parts_of};

/// The inherited properties that only Godot's physics reads.
const UNUSED_PROPERTIES: [&str; 6] = [
    "physics_material_override",
    "constant_linear_velocity",
    "constant_angular_velocity",
    "collision_priority",
    "disable_mode",
    "input_pickable",
];

pub fn hide_unused(property: &mut PropertyInfo) {
    if UNUSED_PROPERTIES.iter().any(|name| property.property_name == *name) {
        property.usage = PropertyUsageFlags::NONE;
    }
}

pub fn configuration_warnings(node: &StaticBody2D, role: Role) -> PackedStringArray {
    let shapes: Vec<_> = ShapeNode::children_of(node).iter().map(ShapeNode::settings).collect();
    let transform =
        if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() };
    warnings(lacks_space(node).into_iter().chain(parts_of(role, &shapes, split(transform).1).1))
}

/// Handles a notification, and returns the signals that it causes.
pub fn notify(
    link: &mut Link,
    mut node: Gd<StaticBody2D>,
    kind: BodyNode,
    what: CanvasItemNotification,
) -> Vec<Notice> {
    use CanvasItemNotification as Event;
    let id = node.instance_id();
    if is_in_editor() {
        keep_warnings_current(node, what);
        return Vec::new();
    }
    if matches!(what, Event::ENTER_TREE | Event::WORLD_2D_CHANGED | Event::ENABLED) {
        PhysicsServer2D::singleton().body_set_space(node.get_rid(), Rid::Invalid);
    }
    match what {
        Event::ENTER_TREE => {
            node.set_notify_transform(matches!(kind, BodyNode::Solid));
            *link = Link::find(&node);
            link.edit(&node, |sim| {
                sim.add_body(node.clone(), kind, is_disabled(node.clone().upcast()))
            });
        }
        Event::EXIT_TREE => return std::mem::take(link).edit(&node, |sim| sim.remove_body(id)),
        Event::CHILD_ORDER_CHANGED => link.edit(&node, |sim| sim.forget_children(id)),
        Event::DISABLED | Event::ENABLED => {
            link.edit(&node, |sim| sim.set_body_disabled(id, what == Event::DISABLED));
        }
        _ => {}
    }
    Vec::new()
}

/// Whether [`notify`] has anything to do. Others also come while the node is being made or freed.
pub fn is_wanted(what: CanvasItemNotification) -> bool {
    use CanvasItemNotification as Event;
    matches!(
        what,
        Event::ENTER_TREE
            | Event::EXIT_TREE
            | Event::WORLD_2D_CHANGED
            | Event::CHILD_ORDER_CHANGED
            | Event::DISABLED
            | Event::ENABLED
            | Event::TRANSFORM_CHANGED
    )
}

fn keep_warnings_current(mut node: Gd<StaticBody2D>, what: CanvasItemNotification) {
    if what == CanvasItemNotification::EXIT_TREE || !node.is_inside_tree() {
        return;
    }
    // A shape node draws itself again whenever it changes.
    let update = node.callable("update_configuration_warnings");
    for mut child in node.get_children().iter_shared() {
        if child.has_signal("draw") && !child.is_connected("draw", &update) {
            child.connect("draw", &update);
        }
    }
    node.call_deferred("update_configuration_warnings", &[]);
}

/// The body of `on_notification` for a class with the fields `link` and `base`.
macro_rules! on_notification {
    ($own:ident, $what:ident, $kind:expr) => {
        if super::body::is_wanted($what) {
            let (node, kind) = ($own.to_gd().upcast(), $kind);
            let notices = super::body::notify(&mut $own.link, node, kind, $what);
            // The handlers may use this node.
            let _unbound = $own.base_mut();
            notices.iter().for_each(crate::sim::Notice::emit);
        }
    };
}
pub(super) use on_notification;
