//! The peers' trees, with a hand-written narrow phase test on each candidate. Their results are not
//! sorted.

use std::hint::black_box;

use super::{Queries, Query, QueryCase};
use crate::harness::Variant;
use crate::indexes::{Bounds, Box2dTree, Box2dUpdate, DynamicIndex, ParryBvh, ParryUpdate};
use crate::pairs::scene::{BodyShape, Scene};

pub fn variants(case: QueryCase, scene: &Scene) -> Vec<Variant<Queries>> {
    // With fat AABBs, most small moves do not change the tree.
    let margins: &[f32] = if case == QueryCase::MoveAndQuery { &[0.0, 2.0, 5.0] } else { &[0.0] };
    let mut variants = Vec::new();
    for &margin in margins {
        for update in [ParryUpdate::Refit, ParryUpdate::Rebuild] {
            variants.push(variant(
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
            variants.push(variant(
                "box2d",
                format!("{update:?}"),
                Box2dTree::new(update),
                margin,
                case,
                scene,
            ));
        }
    }
    variants
}

fn variant(
    contender: &'static str,
    setting: String,
    mut index: impl DynamicIndex + 'static,
    margin: f32,
    case: QueryCase,
    scene: &Scene,
) -> Variant<Queries> {
    let (mut centers, mut found) = (scene.positions.clone(), Vec::new());
    let mut boxes: Vec<Bounds> =
        centers.iter().map(|&center| Bounds::around(center, BodyShape::RADIUS + margin)).collect();
    index.fill(&boxes);
    Variant::new(contender, format!("{setting}, margin {margin}"), move |queries: &Queries| {
        let run_query = |query: &Query| {
            if case == QueryCase::Ray {
                let hit = index.first_hit(query.ray.from, query.ray.motion, |id| {
                    query.ray.hit_time(centers[id as usize], BodyShape::RADIUS)
                });
                return usize::from(black_box(&hit).is_some());
            }
            if case == QueryCase::MoveAndQuery {
                let (id, bounds) =
                    (query.body, Bounds::around(query.new_position, BodyShape::RADIUS));
                centers[id] = query.new_position;
                if margin == 0.0 || !boxes[id].contains(bounds) {
                    boxes[id] = bounds.expanded(margin);
                    index.move_one(id as u32, boxes[id]);
                }
            }
            found.clear();
            index.query_each([(0, query.region())].into_iter(), |_, id| {
                if query.region_overlaps(centers[id as usize]) {
                    found.push(id);
                }
            });
            found.len()
        };
        let results = queries.iter().map(run_query).sum();
        if case == QueryCase::MoveAndQuery {
            index.end_frame();
        }
        results
    })
}
