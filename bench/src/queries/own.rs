//! Cases in which one call of Kasuri is measured against another that does similar work.

use std::hint::black_box;

use kasuri::{Capsule, Mask, Segment, Vec2};

use super::ours::filled;
use super::{Queries, Query};
use crate::harness::Variant;
use crate::pairs::scene::Scene;

/// The number of queries of a frame that a diagonal case runs.
pub const DIAGONALS: usize = 100;
const DIAGONAL: Vec2 = Vec2::new(1000.0, 1000.0);

/// `overlapping` and `nearest` for long diagonal shapes, against `ray_all` on the same line.
pub fn diagonal(scene: &Scene) -> Vec<Variant<Queries>> {
    let starts = |queries: &Queries| {
        queries[..DIAGONALS]
            .iter()
            .map(|query: &Query| Vec2::from(query.ray.from))
            .collect::<Vec<_>>()
    };
    let [first, second, third] = [(); 3].map(|()| filled(scene).0);
    let (mut found, mut hits) = (Vec::new(), Vec::new());
    vec![
        Variant::new("kasuri", "overlapping", move |queries: &Queries| {
            let count = |from: Vec2| {
                first.overlapping(Segment::new(from, from + DIAGONAL), Mask::ALL, &mut found);
                found.len()
            };
            starts(queries).into_iter().map(count).sum()
        }),
        Variant::without_results("kasuri-nearest", "nearest", move |queries: &Queries| {
            for from in starts(queries) {
                black_box(second.nearest(
                    Capsule::new(from, from + DIAGONAL, 0.5),
                    50.0,
                    Mask::ALL,
                ));
            }
        }),
        Variant::new("baseline-ray-all", "ray_all", move |queries: &Queries| {
            let count = |from: Vec2| {
                third.ray_all(from, DIAGONAL, Mask::ALL, &mut hits);
                hits.len()
            };
            starts(queries).into_iter().map(count).sum()
        }),
    ]
}

/// `contacts` for all pairs, against a loop over `contact`. Also returns the number of pairs.
pub fn contacts(scene: &Scene) -> (Vec<Variant<Queries>>, usize) {
    let (mut world, mut pairs) = (filled(scene).0, Vec::new());
    world.pairs(&mut pairs);
    let (count, twin) = (pairs.len(), (world.clone(), pairs.clone()));
    let (mut batched, mut looped) = (Vec::new(), Vec::new());
    let variants = vec![
        Variant::new("kasuri", "contacts", move |_: &Queries| {
            world.contacts(&pairs, &mut batched);
            batched.len()
        }),
        Variant::new("baseline-loop", "contact", move |_: &Queries| {
            let (world, pairs) = &twin;
            looped.clear();
            looped.extend(
                pairs.iter().filter_map(|&pair| Some((pair, world.contact(pair.a, pair.b)?))),
            );
            looped.len()
        }),
    ];
    (variants, count)
}
