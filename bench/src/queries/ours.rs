//! Kasuri, through its public API.

use std::hint::black_box;

use kasuri::{Aabb, Circle, Collider, Handle, Mask, Quadtree, World};

use super::{Case, Question, Questions};
use crate::pairs::scene::{Figure, Scene};
use crate::race::Entrant;

const VALID: &str = "the scene is within the limits";

fn region(question: &Question) -> Aabb {
    Aabb::new(question.region().min, question.region().max)
}

pub fn world(case: Case, scene: &Scene) -> Entrant<Questions> {
    let mut world = World::new();
    let body = Collider::new(Circle::new([0.0, 0.0], Figure::RADIUS));
    let insert = |&position| world.insert(body.clone().position(position)).expect(VALID);
    let handles: Vec<Handle> = scene.positions.iter().map(insert).collect();
    let mut found = Vec::new();
    Entrant::new("kasuri", "World", move |questions: &Questions| {
        let answer = |question: &Question| {
            if case == Case::Ray {
                return usize::from(
                    black_box(&world.ray(question.from, question.motion, Mask::ALL)).is_some(),
                );
            }
            if case == Case::MoveAndAsk {
                world.set_position(handles[question.mover], question.moves_to).expect(VALID);
            }
            world.overlapping(region(question), Mask::ALL, &mut found);
            found.len()
        };
        questions.iter().map(answer).sum()
    })
}

/// It shows why a world does not keep its colliders in the quadtree, which cannot follow a move.
pub fn quadtree(case: Case, scene: &Scene) -> Option<Entrant<Questions>> {
    let (centers, mut found) = (scene.positions.clone(), Vec::new());
    let mut tree = Quadtree::new(Aabb::new([0.0, 0.0], [scene.side; 2]), 9).expect(VALID);
    tree.fill(centers.iter().map(|&center| Circle::new(center, Figure::RADIUS).bounds()))
        .expect(VALID);
    let frame = move |questions: &Questions| {
        let answer = |question: &Question| {
            tree.overlapping(region(question), &mut found);
            found.iter().filter(|&&id| question.region_meets(centers[id])).count()
        };
        questions.iter().map(answer).sum()
    };
    (case == Case::Region).then(|| Entrant::new("kasuri-quadtree", "Quadtree", frame))
}
