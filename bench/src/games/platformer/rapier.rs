//! rapier's character controller, configured for a platformer.
//!
//! The characters are not colliders, since they do not block each other. rapier has no one-way colliders, so a filter
//! leaves out those that are above a character's feet.

use rapier2d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier2d::prelude::*;

use super::{
    Block, HALF_SIZE, Level, PLATFORM_HALF_SIZE, Runner, STEP_HEIGHT, TILE, averaged, platform_at,
};
use crate::harness::Variant;

/// The user data of a one-way floor.
const ONE_WAY: u128 = 1;
const OFFSET: f32 = 0.05;

fn vector(at: kasuri::Vec2) -> Vector {
    at.to_array().into()
}

fn walls(level: &Level) -> PhysicsWorld {
    let full = level.blocks.iter().filter(|it| it.1 == Block::Full);
    let cells: Vec<IVector> = full.map(|it| it.0.into()).collect();
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::voxels(Vector::splat(TILE), &cells), None);
    for &([x, y], block) in &level.blocks {
        let at = |right: f32, down: f32| Vector::new(x as f32 + right, y as f32 + down) * TILE;
        let collider = match block {
            Block::Full => continue,
            Block::Rising => ColliderBuilder::triangle(at(0.0, 1.0), at(1.0, 0.0), at(1.0, 1.0)),
            Block::Falling => ColliderBuilder::triangle(at(0.0, 1.0), at(0.0, 0.0), at(1.0, 1.0)),
            Block::Step => ColliderBuilder::cuboid(0.5 * TILE, 0.5 * STEP_HEIGHT)
                .translation(at(0.5, 1.0 - 0.5 * STEP_HEIGHT / TILE)),
            Block::OneWay => ColliderBuilder::segment(Vector::ZERO, Vector::new(TILE, 0.0))
                .translation(at(0.0, 0.0))
                .user_data(ONE_WAY),
        };
        world.insert_collider(collider, None);
    }
    world
}

pub fn controller(level: &Level) -> Variant<u32> {
    let (mut world, paths) = (walls(level), level.platforms.clone());
    let platform = |&path| {
        let body =
            RigidBodyBuilder::kinematic_position_based().translation(vector(platform_at(path, 0)));
        world.insert(body, ColliderBuilder::cuboid(PLATFORM_HALF_SIZE.x, PLATFORM_HALF_SIZE.y)).0
    };
    let platforms: Vec<_> = paths.iter().map(platform).collect();
    let controller = KinematicCharacterController {
        up: Vector::NEG_Y,
        offset: CharacterLength::Absolute(OFFSET),
        autostep: Some(CharacterAutostep {
            max_height: CharacterLength::Absolute(STEP_HEIGHT + 2.0 * OFFSET),
            min_width: CharacterLength::Absolute(1.0),
            include_dynamic_bodies: false,
        }),
        max_slope_climb_angle: 46.0_f32.to_radians(),
        min_slope_slide_angle: 46.0_f32.to_radians(),
        snap_to_ground: Some(CharacterLength::Absolute(STEP_HEIGHT + 2.0 * OFFSET)),
        ..Default::default()
    };
    let shapes = [
        SharedShape::cuboid(HALF_SIZE.x, HALF_SIZE.y),
        SharedShape::capsule_y(HALF_SIZE.y - HALF_SIZE.x, HALF_SIZE.x),
    ];
    let mut positions: Vec<_> = level.starts.iter().copied().map(vector).collect();
    let (mut runners, mut average) = (vec![Runner::default(); positions.len()], 0.0);
    let frame = move |&frame: &u32| {
        for (&platform, &path) in platforms.iter().zip(&paths) {
            world.bodies[platform].set_next_kinematic_translation(vector(platform_at(path, frame)));
        }
        world.step();
        for (index, (position, runner)) in positions.iter_mut().zip(&mut runners).enumerate() {
            let (motion, feet) = (vector(runner.motion(index, frame)), position.y + HALF_SIZE.y);
            let blocks = |_, it: &Collider| it.user_data != ONE_WAY || feet <= it.translation().y;
            let queries = world.query_pipeline_with_filter(QueryFilter::new().predicate(&blocks));
            let (shape, pose) = (&*shapes[index % 2], Pose::from_translation(*position));
            let moved = controller.move_shape(1.0 / 60.0, &queries, shape, &pose, motion, |_| {});
            *position += moved.translation;
            runner.is_on_floor = moved.grounded && motion.y >= 0.0;
        }
        averaged(&mut average, &runners)
    };
    Variant { tolerance: 0.1, ..Variant::new("rapier2d", "KinematicCharacterController", frame) }
}
