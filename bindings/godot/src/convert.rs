//! Conversions between Godot's values and Kasuri's.

use std::rc::Rc;

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use kasuri_game::{Aabb, AgentId, Vec2};

pub fn vec(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

pub fn vector(vec: Vec2) -> Vector2 {
    Vector2::new(vec.x, vec.y)
}

pub fn agent_number(id: AgentId) -> i64 {
    id.to_bits() as i64
}

pub fn rect(bounds: Aabb) -> Rect2 {
    Rect2::new(vector(bounds.min), vector(bounds.size()))
}

/// The global position of a space's (0, 0). It is not zero if the tile grid does not start there.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Origin(pub Vec2);

impl Origin {
    pub fn local(self, global: Vector2) -> Vec2 {
        vec(global) - self.0
    }

    pub fn global(self, local: Vec2) -> Vector2 {
        vector(local + self.0)
    }

    pub fn transform(self, global: Transform2D) -> Transform2D {
        Transform2D { origin: vector(self.local(global.origin)), ..global }
    }

    pub fn bounds(self, global: Rect2) -> Aabb {
        Aabb::new(self.local(global.abs().position), self.local(global.abs().end()))
    }
}

/// A script's value for a bullet or an agent. Unlike a `Variant`, it is copied and dropped without a call to the engine.
#[derive(Clone, Default)]
pub struct Data(Option<Rc<Variant>>);

impl Data {
    pub fn new(value: Variant) -> Self {
        Self((!value.is_nil()).then(|| Rc::new(value)))
    }

    pub fn get(&self) -> Variant {
        self.0.as_deref().cloned().unwrap_or_default()
    }
}

/// A node, unless it has been freed.
pub fn node_of<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

/// An argument of any type, which is null if it is left out. The `godot` crate allows no default for a bare `Variant`.
#[derive(Clone, Debug, Default)]
pub struct Optional(pub Variant);

impl GodotConvert for Optional {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for Optional {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for Optional {
    fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
        Ok(Self(value))
    }
}

// SAFETY: only default values are shared between calls, and the only one is null, which cannot be changed.
unsafe impl GodotImmutable for Optional {}
