//! Finds the overlapping pairs among any number of shapes, in bounded memory.

use anyhow::{Result, ensure};
use kasuri::{Collider, Filter, Handle, World};

use crate::scene::MAX_SHAPES;

/// Maximum number of pairs, which take 400 MB. 10,000 coincident shapes stay slightly below it.
const MAX_PAIRS: usize = 50_000_000;
/// Maximum number of shapes for `World::pairs`. That call cannot stop early, and it takes about 450
/// MB for 5,000 coincident shapes.
const MAX_BATCH_SHAPES: usize = 5000;

/// Two shape indices, in the order of a [`kasuri::Pair`]. `u32` takes half the memory of `usize`.
pub type IndexPair = [u32; 2];

/// The overlapping pairs, sorted by the lower index and then by the higher index.
pub fn pairs(colliders: impl ExactSizeIterator<Item = Collider>) -> Result<Vec<IndexPair>> {
    ensure!(colliders.len() <= MAX_SHAPES, "more shapes than the limit of {MAX_SHAPES}");
    let mut world = World::new();
    for collider in colliders {
        world.insert(collider)?;
    }
    if world.len() > MAX_BATCH_SHAPES {
        return pairs_by_query(&world);
    }
    let mut pairs = Vec::new();
    world.pairs(&mut pairs);
    Ok(pairs.iter().map(|pair| indices(pair.a, pair.b)).collect())
}

/// Converts handles to shape indices. Handles are allocated from 0, and there are fewer than 2^24.
fn indices(a: Handle, b: Handle) -> IndexPair {
    [a, b].map(|handle| handle.index() as u32)
}

/// Finds the same pairs as `World::pairs` with one overlap query per shape, so that the search can
/// stop at [`MAX_PAIRS`].
fn pairs_by_query(world: &World) -> Result<Vec<IndexPair>> {
    let (mut pairs, mut touched) = (Vec::new(), Vec::new());
    for handle in world.handles() {
        let (Some(shape), Some(layer), Some(mask)) =
            (world.shape(handle), world.layer(handle), world.mask(handle))
        else {
            continue;
        };
        world.overlapping(shape, Filter::new(mask).except(handle), &mut touched);
        let is_already_listed =
            |other| other < handle && world.mask(other).is_some_and(|mask| mask.contains(layer));
        touched.retain(|&other| !is_already_listed(other));
        ensure!(
            pairs.len() + touched.len() <= MAX_PAIRS,
            "more than {MAX_PAIRS} pairs touch, which is the limit"
        );
        if pairs.len() + touched.len() > pairs.capacity() {
            // Plain doubling could reserve almost twice the limit.
            pairs.reserve_exact(pairs.len().max(touched.len()).min(MAX_PAIRS - pairs.len()));
        }
        pairs.extend(touched.iter().map(|&other| indices(handle, other)));
    }
    pairs.sort_unstable_by_key(|&[a, b]| (a.min(b), a.max(b)));
    Ok(pairs)
}
