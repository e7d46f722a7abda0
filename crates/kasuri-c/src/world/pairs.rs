//! Pairs and events.

use std::mem::MaybeUninit;

use kasuri::Pair;

use super::{KasuriHandle, KasuriWorld, LEAST_FOR_PAIRS};
use crate::boundary::{Buffer, Failure, guard};
use crate::{KasuriError, KasuriImpact, KasuriStatus, KasuriThreads};

/// Two colliders that touch.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriPair {
    /// The one whose mask asked for the other. If both did, the lower handle.
    pub a: KasuriHandle,
    /// The other.
    pub b: KasuriHandle,
    /// If one is swept, the share of the way since the last step at which they first touched. Otherwise
    /// 0.
    pub time: f32,
}

/// A pair with a swept collider, and how they first touched.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriPairImpact {
    /// The colliders.
    pub pair: KasuriPair,
    /// When and where, with the normal from `a` towards `b`.
    pub impact: KasuriImpact,
}

/// One of the `KASURI_EVENTS_` numbers.
pub type KasuriEventList = u32;
/// All pairs that touch in the frame.
pub const KASURI_EVENTS_PAIRS: KasuriEventList = 0;
/// Those that did not touch in the frame before.
pub const KASURI_EVENTS_BEGAN: KasuriEventList = 1;
/// Those of the frame before that touch no more. A removed collider's handle is stale.
pub const KASURI_EVENTS_ENDED: KasuriEventList = 2;

impl From<&Pair> for KasuriPair {
    #[inline]
    fn from(pair: &Pair) -> Self {
        Self { a: pair.a.to_bits(), b: pair.b.to_bits(), time: pair.time }
    }
}

/// Every pair of colliders that touch, and of which one's mask holds the other's layer. Each comes
/// once, ordered by its lower and then its higher handle. The call changes no collider, and can be
/// repeated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_pairs(
    world: Option<&mut KasuriWorld>,
    pairs: *mut KasuriPair,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let pairs = unsafe { Buffer::new(pairs, capacity, count, "pairs") }?;
        let KasuriWorld { inner, scratch, threads, .. } = need!(world);
        let found: &mut Vec<Pair> = scratch.get();
        match KasuriThreads::pool_for(threads.as_ref(), inner.len(), LEAST_FOR_PAIRS) {
            Some(pool) => pool.install(|| inner.par_pairs(found)),
            None => inner.pairs(found),
        }
        pairs.fill_from(found)
    })
}

/// Closes a frame: finds the pairs and those that began and ended, and starts new sweeps. The world
/// keeps these lists until the next step.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_step(
    world: Option<&mut KasuriWorld>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let KasuriWorld { inner, events, threads, .. } = need!(world);
        match KasuriThreads::pool_for(threads.as_ref(), inner.len(), LEAST_FOR_PAIRS) {
            Some(pool) => pool.install(|| inner.par_step(events)),
            None => inner.step(events),
        }
        Ok(())
    })
}

/// One of the lists of the last step, in the order of `kasuri_world_pairs`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_events(
    world: Option<&KasuriWorld>,
    which: KasuriEventList,
    pairs: *mut KasuriPair,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let pairs = unsafe { Buffer::new(pairs, capacity, count, "pairs") }?;
        let events = &need!(world).events;
        pairs.fill_from(match which {
            KASURI_EVENTS_PAIRS => &events.pairs,
            KASURI_EVENTS_BEGAN => &events.began,
            KASURI_EVENTS_ENDED => &events.ended,
            _ => return Err(Failure::unknown("KasuriEventList", which)),
        })
    })
}

/// The pairs of the last step that have a swept collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_impacts(
    world: Option<&KasuriWorld>,
    impacts: *mut KasuriPairImpact,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let impacts = unsafe { Buffer::new(impacts, capacity, count, "impacts") }?;
        impacts.fill(
            need!(world).events.impacts.iter().map(|(pair, impact)| KasuriPairImpact {
                pair: pair.into(),
                impact: (*impact).into(),
            }),
        )
    })
}
