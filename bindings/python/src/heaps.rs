//! Refuses a search for pairs that would exhaust the memory, since a failed allocation aborts the interpreter.
//!
//! The usual cause is a heap: 100,000 colliders that are still at their default position make five billion pairs. The
//! search cannot stop early, so the pairs are estimated from a small sample first.

use kasuri_game::{self as k, Handle, Layer, Mask, Shape};

use crate::error::{Result, invalid};

/// The maximum number of pairs or hits in one result. A search for as many takes about 2 GB.
pub const MAX_PAIRS: usize = 20_000_000;
/// Fewer members cannot make too many pairs.
const MIN_HEAP: usize = 6000;
/// The sample has one of this many members. It is a prime, so that it does not follow a pattern of kinds.
const STRIDE: usize = 499;
/// A refusal needs this many members of the sample, so that a few huge colliders cannot cause one.
const MIN_WITNESSES: usize = 8;

/// A collider or a body that is enabled and awake.
pub struct Member {
    handle: Handle,
    shape: Shape,
}

/// A world or a space.
pub trait Members {
    /// Whether a pair needs both masks to match.
    const IS_MUTUAL: bool;

    fn count(&self) -> usize;
    fn sample(&self, first: usize) -> Vec<Member>;
    fn layers(&self, handle: Handle) -> Option<(Layer, Mask)>;
    fn touching(&self, shape: &Shape) -> Vec<Handle>;
}

macro_rules! shared_methods {
    () => {
        fn count(&self) -> usize {
            self.len()
        }

        fn sample(&self, first: usize) -> Vec<Member> {
            let is_active = |&it: &Handle| {
                self.is_enabled(it) == Some(true) && self.is_asleep(it) == Some(false)
            };
            let member = |handle| Some(Member { handle, shape: self.shape(handle)? });
            self.handles()
                .skip(first)
                .step_by(STRIDE)
                .filter(is_active)
                .filter_map(member)
                .collect()
        }

        fn layers(&self, handle: Handle) -> Option<(Layer, Mask)> {
            self.layer(handle).zip(self.mask(handle))
        }
    };
}

impl Members for k::World {
    const IS_MUTUAL: bool = false;

    shared_methods!();

    fn touching(&self, shape: &Shape) -> Vec<Handle> {
        let mut found = Vec::new();
        self.overlapping(shape, Mask::ALL, &mut found);
        found
    }
}

impl Members for k::Space {
    const IS_MUTUAL: bool = true;

    shared_methods!();

    fn touching(&self, shape: &Shape) -> Vec<Handle> {
        let mut found = Vec::new();
        // Only walls can be too many to list.
        _ = self.overlapping(shape, k::QueryFilter::bodies(Mask::ALL).sensors(true), &mut found);
        found.iter().filter_map(|it| it.handle()).collect()
    }
}

fn can_pair<M: Members>(members: &M, a: Handle, b: Handle) -> bool {
    members.layers(a).zip(members.layers(b)).is_some_and(
        |((layer_a, mask_a), (layer_b, mask_b))| {
            let (a_accepts, b_accepts) = (mask_a.contains(layer_b), mask_b.contains(layer_a));
            a != b && if M::IS_MUTUAL { a_accepts && b_accepts } else { a_accepts || b_accepts }
        },
    )
}

pub fn check(members: &impl Members) -> Result {
    // A second sample confirms the first.
    if members.count() > MIN_HEAP && is_heap(members, 0) && is_heap(members, STRIDE / 2) {
        return Err(invalid(format!(
            "over about {MAX_PAIRS} pairs touch: are many members on one spot?"
        )));
    }
    Ok(())
}

fn is_heap(members: &impl Members, first: usize) -> bool {
    let (sample, mut ends) = (members.sample(first), 0);
    let limit = 2 * MAX_PAIRS / STRIDE;
    for Member { handle, shape } in &sample {
        // A query would build the BVH, so it is only for a member that pairs with much of the sample itself.
        let pairs = |other: &&Member| {
            k::overlaps(shape, &other.shape) && can_pair(members, *handle, other.handle)
        };
        if sample.iter().filter(pairs).nth(MIN_WITNESSES / 2).is_none() {
            continue;
        }
        let partners =
            members.touching(shape).into_iter().filter(|&other| can_pair(members, *handle, other));
        ends += partners.take(limit / MIN_WITNESSES).count();
        if ends > limit {
            return true;
        }
    }
    false
}
