//! rapier's character controller and raycasts, configured for a top-down game.

use std::f32::consts::PI;
use std::hint::black_box;

use kasuri::Shape;
use rapier2d::control::KinematicCharacterController;
use rapier2d::parry::query::RayCast;
use rapier2d::parry::shape::Voxels;
use rapier2d::prelude::*;

use super::scene::{Scene, cell_bounds};
use super::{WIDTH, Walks, walk};
use crate::dungeon::{Dungeon, TILE};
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

/// The scene's walls. With `joined`, all lines make one polyline, and the terrain is a height field.
fn walls_of(scene: &Scene, joined: bool) -> PhysicsWorld {
    let cuboid = |aabb: &kasuri::Aabb| {
        ColliderBuilder::cuboid(0.5 * aabb.size().x, 0.5 * aabb.size().y)
            .translation(vector(aabb.center()))
    };
    let mut walls: Vec<ColliderBuilder> = scene.boxes.iter().map(cuboid).collect();
    if !scene.tiles.is_empty() {
        let cells: Vec<IVector> = scene.tiles.iter().map(|&cell| cell.into()).collect();
        walls.push(ColliderBuilder::voxels(Vector::splat(TILE), &cells));
    }
    walls.extend(scene.halves.iter().map(|&(cell, corner)| {
        let [a, b, c] =
            [3, 0, 1].map(|step| cell_bounds(cell).corners()[(corner as usize + step) % 4]);
        ColliderBuilder::triangle(vector(a), vector(b), vector(c))
    }));
    walls.extend(scene.colliders.iter().map(|shape| match shape {
        Shape::Circle(circle) => {
            ColliderBuilder::ball(circle.radius).translation(vector(circle.center))
        }
        _ => cuboid(&shape.bounds()),
    }));
    if joined && !scene.lines.is_empty() {
        let ends = scene.lines.iter().flat_map(|line| [vector(line.a), vector(line.b)]).collect();
        let indices = (0..scene.lines.len() as u32).map(|line| [2 * line, 2 * line + 1]).collect();
        walls.push(ColliderBuilder::polyline(ends, Some(indices)));
    } else {
        walls.extend(
            scene.lines.iter().map(|line| ColliderBuilder::segment(vector(line.a), vector(line.b))),
        );
    }
    if let [ground @ .., right, _] = &scene.terrain[..] {
        let (heights, middle) =
            (ground.iter().map(|point| point.y), Vector::new(0.5 * right.x, 0.0));
        walls.push(match joined {
            true => ColliderBuilder::heightfield(heights.collect(), Vector::new(right.x, 1.0))
                .translation(middle),
            false => ColliderBuilder::polyline(ground.iter().copied().map(vector).collect(), None),
        });
    }
    let mut world = PhysicsWorld::new();
    walls.into_iter().for_each(|wall| _ = world.insert_collider(wall, None));
    world.step();
    world
}

pub fn slides(scene: &Scene) -> Vec<Variant<Vec<Walks>>> {
    let has_choice = !(scene.lines.is_empty() && scene.terrain.is_empty());
    [false, true]
        .into_iter()
        .take(1 + usize::from(has_choice))
        .map(|joined| slide(scene, joined))
        .collect()
}

fn slide(scene: &Scene, joined: bool) -> Variant<Vec<Walks>> {
    let shape = match &scene.body {
        Shape::Circle(circle) => SharedShape::ball(circle.radius),
        Shape::Capsule(capsule) => {
            SharedShape::capsule(vector(capsule.a), vector(capsule.b), capsule.radius)
        }
        Shape::Polygon(polygon) => {
            SharedShape::convex_polyline(polygon.points().map(vector).collect())
                .expect("it is convex")
        }
        _ => SharedShape::cuboid(0.5 * WIDTH, 0.5 * WIDTH),
    };
    let controller = KinematicCharacterController {
        snap_to_ground: None,
        max_slope_climb_angle: PI,
        min_slope_slide_angle: 0.0,
        ..Default::default()
    };
    let (world, mut positions) = (walls_of(scene, joined), Vec::new());
    Variant::new(
        "rapier2d",
        ["KinematicCharacterController", "KinematicCharacterController, joined walls"]
            [usize::from(joined)],
        move |walks: &Vec<Walks>| {
            let (walks, queries) = (&walks[0], world.query_pipeline());
            positions.clear();
            positions.extend(walks.iter().map(|&(start, _)| vector(start)));
            walk(walks, &mut positions, |position, motion| {
                let pose = Pose::from_translation(*position);
                *position += controller
                    .move_shape(1.0 / 60.0, &queries, &*shape, &pose, vector(motion), |_| {})
                    .translation;
            })
        },
    )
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
