use std::mem::MaybeUninit;

use kasuri::tiles::{Cell, Occupants};

use super::KasuriCell;
use crate::boundary::{
    Buffer, Failure, SharedScratch, copy_object, create_object, guard, load_snapshot,
    save_snapshot, write_found,
};
use crate::{KasuriError, KasuriStatus};

/// Tracks which entities are in which cell, for games with grid-based movement. An entity is
/// identified by the game's own id.
#[derive(Debug, Default)]
pub struct KasuriOccupants {
    inner: Occupants<u64>,
    shared_scratch: SharedScratch,
}

/// Creates an empty set of occupants.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_new(
    occupants: Option<&mut MaybeUninit<*mut KasuriOccupants>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || create_object(require!(occupants), || Ok(KasuriOccupants::default())))
}

/// Frees a set of occupants.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_free(occupants: Option<Box<KasuriOccupants>>) {
    drop(occupants);
}

/// Copies one set of occupants into another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_occupants_copy(
    target: *mut KasuriOccupants,
    source: *const KasuriOccupants,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        unsafe {
            copy_object(target, source, |target, source| target.inner.clone_from(&source.inner))
        }
    })
}

/// Serializes a set of occupants to a snapshot, which all later versions can load. If the buffer is
/// too small, no bytes are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_occupants_to_bytes(
    occupants: Option<&KasuriOccupants>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the caller follows the header's pointer rules.
    guard(error, || unsafe {
        save_snapshot(|| Ok(&require!(occupants).inner), bytes, capacity, count)
    })
}

/// Creates a set of occupants from a snapshot. The restored object gives the same results as the
/// original.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_occupants_from_bytes(
    bytes: *const u8,
    count: usize,
    occupants: Option<&mut MaybeUninit<*mut KasuriOccupants>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the caller follows the header's pointer rules.
    guard(error, || unsafe {
        load_snapshot(bytes, count, require!(occupants), |inner| KasuriOccupants {
            inner,
            shared_scratch: SharedScratch::default(),
        })
    })
}

/// Puts an occupant in a cell, and removes it from its previous cell.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_place(
    occupants: Option<&mut KasuriOccupants>,
    id: u64,
    cell: KasuriCell,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(occupants).inner.place(id, cell);
        Ok(())
    })
}

/// Removes an occupant. Returns `KASURI_STATUS_STALE` if the occupant is not in any cell.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_remove(
    occupants: Option<&mut KasuriOccupants>,
    id: u64,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(occupants)
            .inner
            .remove(id)
            .map(drop)
            .ok_or(Failure::Stale("the occupant is in no cell"))
    })
}

/// Gets the cell of an occupant. `found` is false if the occupant is not in any cell.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_cell_of(
    occupants: Option<&KasuriOccupants>,
    id: u64,
    found: Option<&mut MaybeUninit<bool>>,
    cell: Option<&mut MaybeUninit<KasuriCell>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        write_found(require!(occupants).inner.cell_of(id), require!(found), require!(cell))
    })
}

/// Lists the occupants of a cell, in the order in which they arrived.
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
        // SAFETY: the caller follows the header's pointer rules.
        let ids = unsafe { Buffer::new(ids, capacity, count, "ids") }?;
        ids.fill(require!(occupants).inner.at(cell))
    })
}

/// Lists the cells that have two or more occupants, in row-major order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_occupants_shared(
    occupants: Option<&KasuriOccupants>,
    cells: *mut KasuriCell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let cells = unsafe { Buffer::new(cells, capacity, count, "cells") }?;
        let occupants = require!(occupants);
        occupants.shared_scratch.with(|found: &mut Vec<Cell>| {
            occupants.inner.shared(found);
            cells.fill(found.iter().copied())
        })
    })
}

/// Gets the number of occupants.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_count(
    occupants: Option<&KasuriOccupants>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(count).write(require!(occupants).inner.len());
        Ok(())
    })
}

/// Removes all occupants.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_occupants_clear(
    occupants: Option<&mut KasuriOccupants>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(occupants).inner.clear();
        Ok(())
    })
}
