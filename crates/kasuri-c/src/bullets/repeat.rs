//! How often the same bullet counts against the same target.

use std::mem::MaybeUninit;

use kasuri::bullets::{Ledger, Repeat, Tally};

use crate::boundary::{copy, guard, hand_over, load, save};
use crate::{KasuriError, KasuriStatus};

/// A rule for grazes, or for the hits of a piercing shot, that go on for many frames. `{0, 1}` counts
/// only the first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriRepeat {
    /// The first time counts, and then each that is at least so many frames after the last that did.
    pub every: u32,
    /// How many times can count in all, or 0 for no limit.
    pub limit: u32,
}

/// What a rule has counted of one bullet against one target. A new bullet starts with all zeros.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriTally {
    /// How many times it has counted.
    pub count: u32,
    /// The frame that counted last.
    pub frame: u32,
}

/// A rule with a tally for each bullet and target that have met, by the game's own ids.
#[derive(Debug)]
pub struct KasuriLedger {
    inner: Ledger<u64, u64>,
}

impl From<KasuriRepeat> for Repeat {
    fn from(KasuriRepeat { every, limit }: KasuriRepeat) -> Self {
        if limit == 0 { Self::every(every) } else { Self::every(every).at_most(limit) }
    }
}

impl From<KasuriTally> for Tally {
    fn from(tally: KasuriTally) -> Self {
        // SAFETY: both are `repr(C)` and two plain numbers.
        unsafe { std::mem::transmute(tally) }
    }
}

impl From<Tally> for KasuriTally {
    fn from(tally: Tally) -> Self {
        // SAFETY: both are `repr(C)` and two plain numbers.
        unsafe { std::mem::transmute(tally) }
    }
}

/// Whether a graze or a hit in this frame counts. If so, it is noted in the tally. `frame` is the
/// game's own counter, which may wrap.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_repeat_counts(
    rule: KasuriRepeat,
    tally: Option<&mut KasuriTally>,
    frame: u32,
    counts: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (tally, counts) = (need!(tally), need!(counts));
        let mut own = Tally::from(*tally);
        counts.write(Repeat::from(rule).counts(&mut own, frame));
        *tally = own.into();
        Ok(())
    })
}

/// Makes a ledger in which nothing has counted yet.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_new(
    rule: KasuriRepeat,
    ledger: Option<&mut MaybeUninit<*mut KasuriLedger>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        hand_over(need!(ledger), || Ok(KasuriLedger { inner: Ledger::new(rule.into()) }))
    })
}

/// Frees a ledger.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_free(ledger: Option<Box<KasuriLedger>>) {
    drop(ledger);
}

/// Makes one ledger a copy of another, for rollback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_ledger_copy(
    target: *mut KasuriLedger,
    source: *const KasuriLedger,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { copy(target, source, |target, source| target.inner.clone_from(&source.inner)) }
    })
}

/// Writes a snapshot of a ledger, which every later version can load. Nothing is written unless all of
/// it fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_ledger_to_bytes(
    ledger: Option<&KasuriLedger>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe { save(|| Ok(&need!(ledger).inner), bytes, capacity, count) })
}

/// Makes a ledger from its snapshot. It goes on with the same results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_ledger_from_bytes(
    bytes: *const u8,
    count: usize,
    ledger: Option<&mut MaybeUninit<*mut KasuriLedger>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe { load(bytes, count, need!(ledger), |inner| KasuriLedger { inner }) })
}

/// Whether a graze or a hit of this bullet on this target counts, as `kasuri_repeat_counts` says.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_counts(
    ledger: Option<&mut KasuriLedger>,
    bullet: u64,
    target: u64,
    frame: u32,
    counts: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let counts = need!(counts);
        counts.write(need!(ledger).inner.counts(bullet, target, frame));
        Ok(())
    })
}

/// What has counted so far of a bullet against a target.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_tally(
    ledger: Option<&KasuriLedger>,
    bullet: u64,
    target: u64,
    tally: Option<&mut MaybeUninit<KasuriTally>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(tally).write(need!(ledger).inner.tally(bullet, target).into());
        Ok(())
    })
}

/// Forgets a bullet that is gone, which frees its memory and its id.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_forget(
    ledger: Option<&mut KasuriLedger>,
    bullet: u64,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(ledger).inner.forget(bullet);
        Ok(())
    })
}

/// Forgets a target, so that its id can be used again. This looks at every tally.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_forget_target(
    ledger: Option<&mut KasuriLedger>,
    target: u64,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(ledger).inner.forget_target(target);
        Ok(())
    })
}

/// Forgets everything.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_clear(
    ledger: Option<&mut KasuriLedger>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(ledger).inner.clear();
        Ok(())
    })
}

/// How many tallies it holds.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_count(
    ledger: Option<&KasuriLedger>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(count).write(need!(ledger).inner.len());
        Ok(())
    })
}
