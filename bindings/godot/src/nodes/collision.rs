use godot::prelude::*;
use kasuri_game::{Touch, Vec2};

use crate::convert::{Origin, node_of, vector};
use crate::sim::Collider;

/// What has blocked a `KasuriActor`, in place of a `KinematicCollision2D`.
#[derive(GodotClass)]
#[class(no_init)]
pub struct KasuriCollision {
    position: Vector2,
    normal: Vector2,
    travel: Vector2,
    remainder: Vector2,
    collider: Option<InstanceId>,
    cell: Vector2i,
}

impl KasuriCollision {
    pub fn new(
        touch: Touch,
        collider: Collider,
        origin: Origin,
        [travel, remainder]: [Vec2; 2],
    ) -> Gd<Self> {
        Gd::from_object(Self {
            position: origin.global(touch.point),
            normal: vector(touch.surface_normal()),
            travel: vector(travel),
            remainder: vector(remainder),
            collider: collider.node,
            cell: collider.cell.unwrap_or_default(),
        })
    }
}

#[godot_api]
impl KasuriCollision {
    /// The point of contact, in global coordinates.
    #[func]
    fn get_position(&self) -> Vector2 {
        self.position
    }

    /// The unit vector that points out of the collider.
    #[func]
    fn get_normal(&self) -> Vector2 {
        self.normal
    }

    /// The angle between the normal and an up direction, in radians.
    #[func]
    fn get_angle(&self, #[opt(default = Vector2::UP)] up_direction: Vector2) -> f32 {
        self.normal.angle_to(up_direction).abs()
    }

    /// The actor, solid or `TileMapLayer`, or the space for a wall of its dungeon. It is null once that node is freed.
    #[func]
    fn get_collider(&self) -> Option<Gd<Node2D>> {
        node_of(self.collider?)
    }

    /// The cell of the tile, if the collider is a `TileMapLayer` or a dungeon's space.
    #[func]
    fn get_cell(&self) -> Vector2i {
        self.cell
    }

    /// How far the actor has moved.
    #[func]
    fn get_travel(&self) -> Vector2 {
        self.travel
    }

    /// The part of the motion that was blocked.
    #[func]
    fn get_remainder(&self) -> Vector2 {
        self.remainder
    }
}
