//! rapier's character controller and raycasts on `Voxels`, configured for a top-down game.

use std::f32::consts::PI;
use std::hint::black_box;

use rapier2d::control::KinematicCharacterController;
use rapier2d::parry::query::RayCast;
use rapier2d::parry::shape::Voxels;
use rapier2d::prelude::*;

use super::dungeon::{Dungeon, TILE};
use super::{MoverShape, WIDTH, Walks, walk};
use crate::harness::Variant;

fn vector(at: kasuri::Vec2) -> Vector {
    at.to_array().into()
}

fn cells(dungeon: &Dungeon) -> Vec<IVector> {
    dungeon.walls().map(Into::into).collect()
}

fn world_of(dungeon: &Dungeon) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::voxels(Vector::splat(TILE), &cells(dungeon)), None);
    world.step();
    world
}

pub fn slides(body: MoverShape, dungeon: &Dungeon) -> Vec<Variant<[Walks; 2]>> {
    let shape = match body {
        MoverShape::Box => SharedShape::cuboid(0.5 * WIDTH, 0.5 * WIDTH),
        MoverShape::Circle => SharedShape::ball(0.5 * WIDTH),
    };
    let controller = KinematicCharacterController {
        snap_to_ground: None,
        max_slope_climb_angle: PI,
        min_slope_slide_angle: 0.0,
        ..Default::default()
    };
    let (world, mut positions) = (world_of(dungeon), Vec::new());
    vec![Variant::new(
        "rapier2d",
        "KinematicCharacterController",
        move |[walks, _]: &[Walks; 2]| {
            let queries = world.query_pipeline();
            positions.clear();
            positions.extend(walks.iter().map(|&(start, _)| vector(start)));
            walk(walks, &mut positions, |position, motion| {
                let pose = Pose::from_translation(*position);
                *position += controller
                    .move_shape(1.0 / 60.0, &queries, &*shape, &pose, vector(motion), |_| {})
                    .translation;
            })
        },
    )]
}

pub fn rays(dungeon: &Dungeon) -> Vec<Variant<Walks>> {
    fn hit_counter(usage: &str, hits: impl Fn(&Ray) -> bool + 'static) -> Variant<Walks> {
        Variant::new("rapier2d", usage, move |rays: &Walks| {
            rays.iter()
                .filter(|(from, motions)| hits(&Ray::new(vector(*from), vector(motions[0]))))
                .count()
        })
    }
    let (world, voxels) = (world_of(dungeon), Voxels::new(Vector::splat(TILE), &cells(dungeon)));
    vec![
        hit_counter("QueryPipeline", move |ray| {
            black_box(&world.query_pipeline().cast_ray_and_get_normal(ray, 1.0, true)).is_some()
        }),
        hit_counter("Voxels", move |ray| {
            black_box(&voxels.cast_local_ray_and_get_normal(ray, 1.0, true)).is_some()
        }),
    ]
}
