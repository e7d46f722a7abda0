//! Finding the touching pairs among any number of shapes, in bounded memory.

use anyhow::{Result, ensure};
use kasuri::{Collider, Filter, Handle, World};

/// This many take 400 MB. 10,000 shapes on one spot stay just below it.
const MOST_PAIRS: usize = 50_000_000;
/// `World::pairs` cannot be stopped, and takes about 450 MB for this many shapes on one spot.
const MOST_SHAPES_AT_ONCE: usize = 5000;

/// Two places in the list, in the order of a [`kasuri::Pair`]. Narrow numbers halve the memory.
pub type Pair = [u32; 2];

/// The pairs that touch, by their lower place and then their higher.
pub fn pairs(colliders: impl Iterator<Item = Collider>) -> Result<Vec<Pair>> {
    let mut world = World::new();
    for collider in colliders {
        world.insert(collider)?;
    }
    if world.len() > MOST_SHAPES_AT_ONCE {
        return shape_by_shape(&world);
    }
    let mut pairs = Vec::new();
    world.pairs(&mut pairs);
    Ok(pairs.iter().map(|pair| places(pair.a, pair.b)).collect())
}

/// Handles count up from 0, and there are fewer than 2^24.
fn places(a: Handle, b: Handle) -> Pair {
    [a, b].map(|handle| handle.index() as u32)
}

/// Gives what `World::pairs` does, but stops at the limit.
fn shape_by_shape(world: &World) -> Result<Vec<Pair>> {
    let (mut pairs, mut touched) = (Vec::new(), Vec::new());
    for handle in world.handles() {
        let (Some(shape), Some(layer), Some(mask)) =
            (world.shape(handle), world.layer(handle), world.mask(handle))
        else {
            continue;
        };
        world.overlapping(shape, Filter::new(mask).except(handle), &mut touched);
        let has_asked =
            |other| other < handle && world.mask(other).is_some_and(|mask| mask.contains(layer));
        touched.retain(|&other| !has_asked(other));
        ensure!(
            pairs.len() + touched.len() <= MOST_PAIRS,
            "more than {MOST_PAIRS} pairs touch, which is the limit"
        );
        pairs.extend(touched.iter().map(|&other| places(handle, other)));
    }
    pairs.sort_unstable_by_key(|&[a, b]| (a.min(b), a.max(b)));
    Ok(pairs)
}
