use std::mem::MaybeUninit;

use kasuri::tiles::{Cell, Occupants};

use super::KasuriCell;
use crate::boundary::{Buffer, Failure, SharedScratch, answer, copy, guard, hand_over, load, save};
use crate::{KasuriError, KasuriStatus};

/// Who is in which cell, by the game's own ids, for games that move cell by cell.
#[derive(Debug, Default)]
pub struct KasuriOccupants {
    inner: Occupants<u64>,
    shared: SharedScratch,
}

/// Makes a set in which nobody is anywhere.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_new(
    occupants: Option<&mut MaybeUninit<*mut KasuriOccupants>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || hand_over(need!(occupants), || Ok(KasuriOccupants::default())))
}

/// Frees a set of occupants.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_free(occupants: Option<Box<KasuriOccupants>>) {
    drop(occupants);
}

/// Makes one set a copy of another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_occupants_copy(
    target: *mut KasuriOccupants,
    source: *const KasuriOccupants,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { copy(target, source, |target, source| target.inner.clone_from(&source.inner)) }
    })
}

/// Writes a snapshot of a set of occupants, which every later version can load. Nothing is written
/// unless all of it fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_occupants_to_bytes(
    occupants: Option<&KasuriOccupants>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe { save(|| Ok(&need!(occupants).inner), bytes, capacity, count) })
}

/// Makes a set of occupants from its snapshot. It goes on with the same results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_occupants_from_bytes(
    bytes: *const u8,
    count: usize,
    occupants: Option<&mut MaybeUninit<*mut KasuriOccupants>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe {
        load(bytes, count, need!(occupants), |inner| KasuriOccupants {
            inner,
            shared: SharedScratch::default(),
        })
    })
}

/// Puts an occupant in a cell, and takes it out of the one that it was in.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_place(
    occupants: Option<&mut KasuriOccupants>,
    id: u64,
    cell: KasuriCell,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(occupants).inner.place(id, cell);
        Ok(())
    })
}

/// Takes an occupant out. If it is in no cell, the status is `KASURI_STATUS_STALE`.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_remove(
    occupants: Option<&mut KasuriOccupants>,
    id: u64,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(occupants)
            .inner
            .remove(id)
            .map(drop)
            .ok_or(Failure::Stale("the occupant is in no cell"))
    })
}

/// The cell that an occupant is in, if it is in one.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_cell_of(
    occupants: Option<&KasuriOccupants>,
    id: u64,
    found: Option<&mut MaybeUninit<bool>>,
    cell: Option<&mut MaybeUninit<KasuriCell>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || answer(need!(occupants).inner.cell_of(id), need!(found), need!(cell)))
}

/// The occupants of a cell, in the order in which they arrived.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_occupants_at(
    occupants: Option<&KasuriOccupants>,
    cell: KasuriCell,
    ids: *mut u64,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let ids = unsafe { Buffer::new(ids, capacity, count, "ids") }?;
        ids.fill(need!(occupants).inner.at(cell))
    })
}

/// The cells that have two or more occupants, by y and then x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_occupants_shared(
    occupants: Option<&KasuriOccupants>,
    cells: *mut KasuriCell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let cells = unsafe { Buffer::new(cells, capacity, count, "cells") }?;
        let occupants = need!(occupants);
        occupants.shared.with(|found: &mut Vec<Cell>| {
            occupants.inner.shared(found);
            cells.fill(found.iter().copied())
        })
    })
}

/// The number of occupants.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_count(
    occupants: Option<&KasuriOccupants>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(count).write(need!(occupants).inner.len());
        Ok(())
    })
}

/// Takes everybody out.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_clear(
    occupants: Option<&mut KasuriOccupants>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(occupants).inner.clear();
        Ok(())
    })
}
