//! Repeat rules, which limit how often one bullet counts against one target.

use std::mem::MaybeUninit;

use kasuri::bullets::{Ledger, Repeat, Tally};

use crate::boundary::{copy_object, create_object, guard, load_snapshot, save_snapshot};
use crate::{KasuriError, KasuriStatus};

/// Limits how often a graze, or the hit of a piercing shot, counts when it lasts for many frames.
/// `{0, 1}` counts only the first one.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriRepeat {
    /// The minimum number of frames between two counted contacts. The first contact always counts.
    pub every: u32,
    /// The maximum number of contacts that count, or 0 for no limit.
    pub limit: u32,
}

/// The state of a repeat rule for one bullet and one target. Use all zeros for a new bullet.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriTally {
    /// The number of contacts that have counted.
    pub count: u32,
    /// The frame of the last contact that counted.
    pub frame: u32,
}

/// A repeat rule together with a table of tallies: one for each bullet and target that have been in
/// contact. The keys are the game's own ids.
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

/// Decides whether a graze or a hit in this frame counts, and if so updates the tally. `frame` is
/// the game's frame counter, which may wrap around.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_repeat_counts(
    rule: KasuriRepeat,
    tally: Option<&mut KasuriTally>,
    frame: u32,
    counts: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (tally, counts) = (require!(tally), require!(counts));
        let mut updated = Tally::from(*tally);
        counts.write(Repeat::from(rule).counts(&mut updated, frame));
        *tally = updated.into();
        Ok(())
    })
}

/// Creates an empty ledger.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_new(
    rule: KasuriRepeat,
    ledger: Option<&mut MaybeUninit<*mut KasuriLedger>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        create_object(require!(ledger), || Ok(KasuriLedger { inner: Ledger::new(rule.into()) }))
    })
}

/// Frees a ledger.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_free(ledger: Option<Box<KasuriLedger>>) {
    drop(ledger);
}

/// Copies one ledger into another, for rollback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_ledger_copy(
    target: *mut KasuriLedger,
    source: *const KasuriLedger,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        unsafe {
            copy_object(target, source, |target, source| target.inner.clone_from(&source.inner))
        }
    })
}

/// Serializes a ledger to a snapshot, which all later versions can load. If the buffer is too
/// small, no bytes are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_ledger_to_bytes(
    ledger: Option<&KasuriLedger>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the caller follows the header's pointer rules.
    guard(error, || unsafe {
        save_snapshot(|| Ok(&require!(ledger).inner), bytes, capacity, count)
    })
}

/// Creates a ledger from a snapshot. The restored object gives the same results as the original.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_ledger_from_bytes(
    bytes: *const u8,
    count: usize,
    ledger: Option<&mut MaybeUninit<*mut KasuriLedger>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the caller follows the header's pointer rules.
    guard(error, || unsafe {
        load_snapshot(bytes, count, require!(ledger), |inner| KasuriLedger { inner })
    })
}

/// Applies the ledger's rule to a bullet and a target, as `kasuri_repeat_counts` does. If the
/// contact counts, this updates their tally.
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
        let counts = require!(counts);
        counts.write(require!(ledger).inner.counts(bullet, target, frame));
        Ok(())
    })
}

/// Gets the tally of a bullet and a target.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_tally(
    ledger: Option<&KasuriLedger>,
    bullet: u64,
    target: u64,
    tally: Option<&mut MaybeUninit<KasuriTally>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(tally).write(require!(ledger).inner.tally(bullet, target).into());
        Ok(())
    })
}

/// Removes all tallies of a bullet. Call this when the bullet is destroyed, to free memory and to
/// allow its id to be reused.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_forget(
    ledger: Option<&mut KasuriLedger>,
    bullet: u64,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(ledger).inner.forget(bullet);
        Ok(())
    })
}

/// Removes all tallies of a target, so that its id can be reused. This visits every tally in the
/// ledger.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_forget_target(
    ledger: Option<&mut KasuriLedger>,
    target: u64,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(ledger).inner.forget_target(target);
        Ok(())
    })
}

/// Removes all tallies from a ledger.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_clear(
    ledger: Option<&mut KasuriLedger>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(ledger).inner.clear();
        Ok(())
    })
}

/// Gets the number of tallies in a ledger.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_ledger_count(
    ledger: Option<&KasuriLedger>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(count).write(require!(ledger).inner.len());
        Ok(())
    })
}
