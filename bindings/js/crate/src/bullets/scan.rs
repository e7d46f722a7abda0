//! Hit and graze, and shots against targets.

use std::cell::Cell;

use kasuri_game::Shape;
use kasuri_game::bullets::{
    self, Approach, BulletHit, Bullets, Crossfire, Scanned, ShotHit, Swept,
};
use wasm_bindgen::prelude::*;

use super::{List, with_list};
use crate::error::Result;
use crate::input::decode;
use crate::output::{MAX_RESULTS, Reply, encodes, reply};

encodes! {
    <K> for BulletHit<K>: |it| [it.bullet, it.time];
    <K> for Approach<K>: |it| [it.bullet, it.distance, it.time, it.point, it.target_point];
    <K> for Scanned<K>: |it| [it.hits, it.grazes, it.approaches];
    <S, T> for ShotHit<S, T>: |it| [it.shot, it.target, it.time];
}

pub fn scanned<B: Bullets>(
    target: &[f64],
    margin: f32,
    bullets: B,
    has_approaches: bool,
) -> Result<Scanned<B::Key>> {
    let mut scanned = if has_approaches { Scanned::with_approaches() } else { Scanned::default() };
    bullets::scan(decode::<Swept<Shape>>(target)?, margin, bullets, &mut scanned);
    Ok(scanned)
}

#[wasm_bindgen]
pub fn scan(target: &[f64], margin: f32, list: List, has_approaches: bool) -> Result<Reply> {
    with_list!(&list, |bullets| scanned(target, margin, bullets, has_approaches).map(reply))
}

#[wasm_bindgen]
pub fn crossfire(shots: List, targets: List, finds_all: bool) -> Result<Reply> {
    // It is taken out, since a predicate may start another search.
    thread_local!(static SCRATCH: Cell<Crossfire> = Cell::default());
    let mut crossfire = SCRATCH.take();
    let hits = with_list!(&shots, |shots| with_list!(&targets, |targets| {
        let mut hits = Vec::new();
        if finds_all {
            crossfire.all_hits_at_most(shots, targets, MAX_RESULTS, &mut hits)?;
        } else {
            crossfire.first_hits(shots, targets, &mut hits);
        }
        reply(hits)
    }));
    SCRATCH.set(crossfire);
    Ok(hits)
}
