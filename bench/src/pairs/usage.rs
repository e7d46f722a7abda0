//! The ways in which a game can get its pairs from an index. The list need not be in order.

use super::bodies::Bodies;
use super::scene::Scene;
use crate::indexes::{Bounds, Index};
use crate::race::Frame;

#[derive(Clone, Copy, Debug)]
pub enum Usage {
    /// Update every box and ask for all pairs.
    AllPairs,
    /// Index boxes grown by this margin, and keep the candidates of those that stay inside theirs.
    KeepCandidates(f32),
    /// Index the resting bodies and find their pairs once. Only the movers' index is updated.
    TwoIndexes,
    /// Index the enemies, and query with each bullet.
    IndexEnemies,
    /// Index the bullets, and query with each enemy.
    IndexBullets,
}

impl Usage {
    pub fn frame<I: Index + 'static>(
        self,
        scene: &Scene,
        new_index: impl Fn() -> I,
    ) -> Frame<Scene> {
        let all = 0..scene.len() as u32;
        let (enemies, bullets) = (0..scene.enemies as u32, scene.enemies as u32..all.end);
        match self {
            Self::AllPairs => Box::new(all_pairs(scene, new_index())),
            Self::KeepCandidates(margin) => Box::new(keep_candidates(scene, new_index(), margin)),
            Self::TwoIndexes => Box::new(two_indexes(scene, new_index(), new_index())),
            Self::IndexEnemies => Box::new(one_against_other(
                scene,
                new_index(),
                enemies.collect(),
                bullets.collect(),
            )),
            Self::IndexBullets => Box::new(one_against_other(
                scene,
                new_index(),
                bullets.collect(),
                enemies.collect(),
            )),
        }
    }
}

/// The list of touching pairs, filled without a branch on the test.
struct Hits {
    bodies: Bodies,
    pairs: Vec<(u32, u32)>,
}

impl Hits {
    fn new(scene: &Scene) -> Self {
        Self { bodies: Bodies::new(scene), pairs: Vec::new() }
    }

    #[inline(always)]
    fn test(&mut self, scene: &Scene, a: u32, b: u32) {
        let len = self.pairs.len() + usize::from(self.bodies.touch(scene, a, b));
        self.pairs.push((a, b));
        self.pairs.truncate(len);
    }
}

/// An index of some of a scene's bodies.
struct Part<I> {
    index: I,
    ids: Vec<u32>,
    places: Vec<u32>,
    boxes: Vec<Bounds>,
}

impl<I: Index> Part<I> {
    fn new(scene: &Scene, mut index: I, ids: Vec<u32>) -> Self {
        let bodies = Bodies::new(scene);
        let boxes: Vec<Bounds> = ids.iter().map(|&id| bodies.bounds(scene, id)).collect();
        index.fill(&boxes);
        Self { index, places: (0..ids.len() as u32).collect(), ids, boxes }
    }

    fn move_all(&mut self, scene: &Scene, bodies: &Bodies) {
        for (bounds, &id) in self.boxes.iter_mut().zip(&self.ids) {
            *bounds = bodies.bounds(scene, id);
        }
        self.index.update(&self.boxes, &self.places, &[]);
    }

    fn own_pairs(&mut self, scene: &Scene, hits: &mut Hits) {
        self.index.pairs(&self.boxes, |a, b| {
            hits.test(scene, self.ids[a as usize], self.ids[b as usize])
        });
    }

    fn pairs_with(
        &mut self,
        scene: &Scene,
        others: impl Iterator<Item = (u32, Bounds)>,
        hits: &mut Hits,
    ) {
        self.index.query_each(others, |other, own| hits.test(scene, other, self.ids[own as usize]));
    }
}

fn all_pairs<I: Index>(scene: &Scene, index: I) -> impl FnMut(&Scene) -> usize + use<I> {
    let Part { mut index, mut boxes, .. } =
        Part::new(scene, index, (0..scene.len() as u32).collect());
    let mut hits = Hits::new(scene);
    move |scene| {
        for &id in scene.moved.iter().chain(&scene.replaced) {
            boxes[id as usize] = hits.bodies.bounds(scene, id);
        }
        index.update(&boxes, &scene.moved, &scene.replaced);
        hits.pairs.clear();
        index.pairs(&boxes, |a, b| hits.test(scene, a, b));
        hits.pairs.len()
    }
}

fn keep_candidates<I: Index>(
    scene: &Scene,
    mut index: I,
    margin: f32,
) -> impl FnMut(&Scene) -> usize + use<I> {
    let mut hits = Hits::new(scene);
    let mut boxes: Vec<Bounds> =
        (0..scene.len() as u32).map(|id| hits.bodies.bounds(scene, id).grown(margin)).collect();
    index.fill(&boxes);
    let mut candidates = Vec::new();
    index.pairs(&boxes, |a, b| candidates.push((a, b)));
    let (mut escaped, mut is_changed) = (Vec::new(), vec![false; boxes.len()]);
    move |scene| {
        escaped.clear();
        for &id in &scene.moved {
            let bounds = hits.bodies.bounds(scene, id);
            if !boxes[id as usize].contains(bounds) {
                boxes[id as usize] = bounds.grown(margin);
                escaped.push(id);
            }
        }
        for &id in &scene.replaced {
            boxes[id as usize] = hits.bodies.bounds(scene, id).grown(margin);
        }
        index.update(&boxes, &escaped, &scene.replaced);

        let changed = escaped.iter().chain(&scene.replaced).copied();
        changed.clone().for_each(|id| is_changed[id as usize] = true);
        candidates.retain(|&(a, b)| !(is_changed[a as usize] | is_changed[b as usize]));
        index.changed_pairs(&boxes, changed.clone(), &is_changed, |a, b| candidates.push((a, b)));
        changed.for_each(|id| is_changed[id as usize] = false);

        hits.pairs.clear();
        candidates.iter().for_each(|&(a, b)| hits.test(scene, a, b));
        hits.pairs.len()
    }
}

fn two_indexes<I: Index>(
    scene: &Scene,
    first: I,
    second: I,
) -> impl FnMut(&Scene) -> usize + use<I> {
    let at_rest = (0..scene.len() as u32).filter(|id| scene.moved.binary_search(id).is_err());
    let mut resting = Part::new(scene, first, at_rest.collect());
    let mut movers = Part::new(scene, second, scene.moved.clone());
    let mut hits = Hits::new(scene);
    resting.own_pairs(scene, &mut hits);
    let kept = hits.pairs.len();
    move |scene| {
        movers.move_all(scene, &hits.bodies);
        hits.pairs.truncate(kept);
        movers.own_pairs(scene, &mut hits);
        resting.pairs_with(
            scene,
            movers.ids.iter().copied().zip(movers.boxes.iter().copied()),
            &mut hits,
        );
        hits.pairs.len()
    }
}

fn one_against_other<I: Index>(
    scene: &Scene,
    index: I,
    indexed: Vec<u32>,
    askers: Vec<u32>,
) -> impl FnMut(&Scene) -> usize + use<I> {
    let mut indexed = Part::new(scene, index, indexed);
    let (bodies, mut hits) = (Bodies::new(scene), Hits::new(scene));
    move |scene| {
        indexed.move_all(scene, &bodies);
        hits.pairs.clear();
        indexed.pairs_with(
            scene,
            askers.iter().map(|&id| (id, bodies.bounds(scene, id))),
            &mut hits,
        );
        hits.pairs.len()
    }
}
