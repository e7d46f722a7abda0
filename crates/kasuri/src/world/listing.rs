//! Writing the caller's list of pairs.

use fearless_simd::{Level, dispatch};

use super::storage::Storage;
use super::{Handle, Pair};
use crate::broad::{IdPair, split_pair};

/// Few runs of kept pairs between two fresh ones are longer, so copying this many saves a wrong guess.
const AT_ONCE: usize = 16;

/// The sorted pairs of resting colliders.
#[derive(Clone, Copy)]
pub(super) struct Kept<'a> {
    pub(super) pairs: &'a [Pair],
    /// Each one's [key](Pair::key).
    pub(super) keys: &'a [IdPair],
}

/// Fills `pairs` with the `fresh` and the `kept` ones, which are both sorted.
pub(super) fn write_pairs(
    level: Level,
    storage: &Storage,
    fresh: &[IdPair],
    kept: Kept<'_>,
    pairs: &mut [Pair],
) {
    #[inline(always)]
    fn write(pairs: &mut [Pair], fresh: &[IdPair], handle: impl Fn(u32) -> Handle) {
        for (pair, &ids) in pairs.iter_mut().zip(fresh) {
            let (lower, higher) = split_pair(ids);
            *pair = Pair { a: handle(lower), b: handle(higher), time: 0.0 };
        }
    }
    let written = &mut pairs[kept.keys.len()..];
    // Where few move, their slots lie far apart and are not in the cache.
    if storage.has_only_circles() && storage.active.len() < storage.len() / 2 {
        write(written, fresh, |id| storage.handle_at_hand(id));
    } else {
        write(written, fresh, |id| storage.handle(id));
    }
    put_askers_first(storage, written);
    dispatch!(level, _ => merge(fresh, kept, pairs));
}

/// For pairs with the lower handle first.
pub(super) fn put_askers_first(storage: &Storage, pairs: &mut [Pair]) {
    if !storage.groups.all_mutual() {
        for pair in pairs {
            let lower_asks =
                storage.interest(pair.a.index).asks_for(storage.interest(pair.b.index));
            (pair.a, pair.b) =
                std::hint::select_unpredictable(lower_asks, (pair.a, pair.b), (pair.b, pair.a));
        }
    }
}

/// `pairs` has room for the kept ones, and then the fresh ones, whose keys are given.
#[inline(always)]
fn merge(fresh: &[IdPair], Kept { pairs: kept, keys }: Kept<'_>, pairs: &mut [Pair]) {
    let (mut old, mut new) = (0, 0);
    while let (Some(&key), Some(next)) = (fresh.get(new), keys[old..].first_chunk::<AT_ONCE>()) {
        pairs[old + new..][..AT_ONCE].copy_from_slice(&kept[old..][..AT_ONCE]);
        // Keys are far below 2^63, so the sign of a difference compares them.
        let earlier = next.iter().map(|own| own.wrapping_sub(key) >> 63).sum::<u64>() as usize;
        old += earlier;
        // After a whole run, the next copy overwrites this.
        pairs[old + new] = pairs[kept.len() + new];
        new += usize::from(earlier < AT_ONCE);
    }
    while let (Some(key), Some(own)) = (fresh.get(new), keys.get(old)) {
        pairs[old + new] = if own < key { kept[old] } else { pairs[kept.len() + new] };
        *if own < key { &mut old } else { &mut new } += 1;
    }
    pairs[old + new..][..kept.len() - old].copy_from_slice(&kept[old..]);
}
