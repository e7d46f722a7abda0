//! rapier's character controller and rays on `Voxels`, set up for top-down play.

use std::f32::consts::PI;
use std::hint::black_box;

use rapier2d::control::KinematicCharacterController;
use rapier2d::parry::query::RayCast;
use rapier2d::parry::shape::Voxels;
use rapier2d::prelude::*;

use super::dungeon::{Dungeon, TILE};
use super::{Body, WIDTH, Walks, walk};
use crate::race::Entrant;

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

pub fn slides(body: Body, dungeon: &Dungeon) -> Vec<Entrant<[Walks; 2]>> {
    let shape = match body {
        Body::Box => SharedShape::cuboid(0.5 * WIDTH, 0.5 * WIDTH),
        Body::Circle => SharedShape::ball(0.5 * WIDTH),
    };
    let controller = KinematicCharacterController {
        snap_to_ground: None,
        max_slope_climb_angle: PI,
        min_slope_slide_angle: 0.0,
        ..Default::default()
    };
    let (world, mut places) = (world_of(dungeon), Vec::new());
    vec![Entrant::new(
        "rapier2d",
        "KinematicCharacterController",
        move |[walks, _]: &[Walks; 2]| {
            let queries = world.query_pipeline();
            places.clear();
            places.extend(walks.iter().map(|&(start, _)| vector(start)));
            walk(walks, &mut places, |place, motion| {
                let pose = Pose::from_translation(*place);
                *place += controller
                    .move_shape(1.0 / 60.0, &queries, &*shape, &pose, vector(motion), |_| {})
                    .translation;
            })
        },
    )]
}

pub fn rays(dungeon: &Dungeon) -> Vec<Entrant<Walks>> {
    fn counting(usage: &str, hits: impl Fn(&Ray) -> bool + 'static) -> Entrant<Walks> {
        Entrant::new("rapier2d", usage, move |rays: &Walks| {
            rays.iter()
                .filter(|(from, motions)| hits(&Ray::new(vector(*from), vector(motions[0]))))
                .count()
        })
    }
    let (world, voxels) = (world_of(dungeon), Voxels::new(Vector::splat(TILE), &cells(dungeon)));
    vec![
        counting("QueryPipeline", move |ray| {
            black_box(&world.query_pipeline().cast_ray_and_get_normal(ray, 1.0, true)).is_some()
        }),
        counting("Voxels", move |ray| {
            black_box(&voxels.cast_local_ray_and_get_normal(ray, 1.0, true)).is_some()
        }),
    ]
}
