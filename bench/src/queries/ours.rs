//! Kasuri, through its public API.

use std::hint::black_box;

use kasuri::{Aabb, Circle, Collider, Handle, Mask, Quadtree, World};

use super::{Queries, Query, QueryCase};
use crate::harness::Variant;
use crate::pairs::scene::{BodyShape, Scene};

const VALID: &str = "the scene is within the limits";

fn region(query: &Query) -> Aabb {
    Aabb::new(query.region().min, query.region().max)
}

/// Returns a world of the scene's bodies, and their handles.
pub fn filled(scene: &Scene) -> (World, Vec<Handle>) {
    let mut world = World::new();
    let body = Collider::new(Circle::new([0.0, 0.0], BodyShape::RADIUS));
    let insert = |&position| world.insert(body.clone().position(position)).expect(VALID);
    let handles = scene.positions.iter().map(insert).collect();
    (world, handles)
}

pub fn world(case: QueryCase, scene: &Scene) -> Variant<Queries> {
    let (mut world, handles) = filled(scene);
    let mut found = Vec::new();
    Variant::new("kasuri", "World", move |queries: &Queries| {
        let run_query = |query: &Query| {
            if case == QueryCase::Ray {
                return usize::from(
                    black_box(&world.ray(query.ray.from, query.ray.motion, Mask::ALL)).is_some(),
                );
            }
            if case == QueryCase::MoveAndQuery {
                world.set_position(handles[query.body], query.new_position).expect(VALID);
            }
            world.overlapping(region(query), Mask::ALL, &mut found);
            found.len()
        };
        queries.iter().map(run_query).sum()
    })
}

/// Returns the public quadtree as a variant of the region case. It shows why a world does not use
/// that quadtree, which cannot be updated after a move.
pub fn quadtree(case: QueryCase, scene: &Scene) -> Option<Variant<Queries>> {
    let (centers, mut found) = (scene.positions.clone(), Vec::new());
    let mut tree = Quadtree::new(Aabb::new([0.0, 0.0], [scene.side; 2]), 9).expect(VALID);
    tree.fill(centers.iter().map(|&center| Circle::new(center, BodyShape::RADIUS).bounds()))
        .expect(VALID);
    let frame = move |queries: &Queries| {
        let run_query = |query: &Query| {
            tree.overlapping(region(query), &mut found);
            found.iter().filter(|&&id| query.region_overlaps(centers[id])).count()
        };
        queries.iter().map(run_query).sum()
    };
    (case == QueryCase::Region).then(|| Variant::new("kasuri-quadtree", "Quadtree", frame))
}
