//! The peers' trees, with a plain test on each candidate. Their results are not sorted.

use std::hint::black_box;

use super::{Case, Question, Questions};
use crate::indexes::{Bounds, Box2dTree, Box2dUpdate, LiveIndex, ParryBvh, ParryUpdate};
use crate::pairs::scene::{Figure, Scene};
use crate::race::Entrant;

pub fn entrants(case: Case, scene: &Scene) -> Vec<Entrant<Questions>> {
    // A margin spares most small moves a change to the tree.
    let margins: &[f32] = if case == Case::MoveAndAsk { &[0.0, 2.0, 5.0] } else { &[0.0] };
    let mut entrants = Vec::new();
    for &margin in margins {
        for update in [ParryUpdate::Refit, ParryUpdate::Rebuild] {
            entrants.push(entrant(
                "parry2d",
                format!("{update:?}"),
                ParryBvh::new(update),
                margin,
                case,
                scene,
            ));
        }
    }
    for &margin in margins {
        for update in [Box2dUpdate::Move, Box2dUpdate::EnlargeAndRebuild] {
            entrants.push(entrant(
                "box2d",
                format!("{update:?}"),
                Box2dTree::new(update),
                margin,
                case,
                scene,
            ));
        }
    }
    entrants
}

fn entrant(
    contender: &'static str,
    setting: String,
    mut index: impl LiveIndex + 'static,
    margin: f32,
    case: Case,
    scene: &Scene,
) -> Entrant<Questions> {
    let (mut centers, mut found) = (scene.positions.clone(), Vec::new());
    let mut boxes: Vec<Bounds> =
        centers.iter().map(|&center| Bounds::around(center, Figure::RADIUS + margin)).collect();
    index.fill(&boxes);
    Entrant::new(contender, format!("{setting}, margin {margin}"), move |questions: &Questions| {
        let answer = |question: &Question| {
            if case == Case::Ray {
                let hit = index.first_hit(question.from, question.motion, |id| {
                    question.ray_meets(centers[id as usize])
                });
                return usize::from(black_box(&hit).is_some());
            }
            if case == Case::MoveAndAsk {
                let (id, bounds) =
                    (question.mover, Bounds::around(question.moves_to, Figure::RADIUS));
                centers[id] = question.moves_to;
                if margin == 0.0 || !boxes[id].contains(bounds) {
                    boxes[id] = bounds.grown(margin);
                    index.move_one(id as u32, boxes[id]);
                }
            }
            found.clear();
            index.query_each([(0, question.region())].into_iter(), |_, id| {
                if question.region_meets(centers[id as usize]) {
                    found.push(id);
                }
            });
            found.len()
        };
        let results = questions.iter().map(answer).sum();
        if case == Case::MoveAndAsk {
            index.end_frame();
        }
        results
    })
}
