//! Making, copying and storing a world.

use std::mem::MaybeUninit;

use kasuri::{Aabb, Events, Handle, World};

use crate::boundary::{
    Buffer, Failure, Outcome, Scratch, SharedScratch, copy, guard, hand_over, list, load, save,
};
use crate::{KasuriAabb, KasuriError, KasuriStatus, KasuriThreads, KasuriVec2};

/// A set of colliders that finds every touching pair among them. It needs no bounds, cell size or depth.
#[derive(Debug, Default)]
pub struct KasuriWorld {
    pub(crate) inner: World,
    /// Those of the last step.
    pub(super) events: Events,
    pub(super) scratch: Scratch,
    pub(super) shared: SharedScratch,
    pub(super) threads: Option<KasuriThreads>,
}

/// Below these counts, the library would keep the work on one thread.
pub(super) const LEAST_FOR_PAIRS: usize = 16_000;
pub(super) const LEAST_FOR_MOVES: usize = 40_000;

/// Names a collider in a world and its copies. It is never 0, and is stale for good once the collider
/// is removed. `kasuri_handle_index` gives a small number for the game's own arrays.
pub type KasuriHandle = u64;

pub(super) const STALE: Failure = Failure::Core(kasuri::Error::StaleHandle);

#[inline]
pub(super) fn handle_of(bits: KasuriHandle) -> Outcome<Handle> {
    match Handle::from_bits(bits) {
        Some(handle) => Ok(handle),
        None => Err(Failure::Stale("the handle is not one that a world has given")),
    }
}

/// Makes an empty world.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_new(
    world: Option<&mut MaybeUninit<*mut KasuriWorld>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || hand_over(need!(world), || Ok(KasuriWorld::default())))
}

/// Frees a world.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_free(world: Option<Box<KasuriWorld>>) {
    drop(world);
}

/// Makes one world a copy of another, for rollback. It goes on with the same results, events and new
/// handles. The lists of the last step are not copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_copy(
    target: *mut KasuriWorld,
    source: *const KasuriWorld,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { copy(target, source, |target, source| target.inner.clone_from(&source.inner)) }
    })
}

/// Writes a snapshot of a world, which every later version can load. Nothing is written unless all of
/// it fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_to_bytes(
    world: Option<&KasuriWorld>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe { save(|| Ok(&need!(world).inner), bytes, capacity, count) })
}

/// Makes a world from its snapshot. It goes on with the same results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_from_bytes(
    bytes: *const u8,
    count: usize,
    world: Option<&mut MaybeUninit<*mut KasuriWorld>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe {
        load(bytes, count, need!(world), |inner| KasuriWorld { inner, ..KasuriWorld::default() })
    })
}

/// Lets a world use threads: for pairs and steps from 16,000 moving colliders, and for
/// `kasuri_world_set_positions` from 40,000 circles in the order of their indices. With null, which is the
/// default, it stays on the calling thread. Copies and snapshots leave this out.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_threads(
    world: Option<&mut KasuriWorld>,
    threads: Option<&KasuriThreads>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(world).threads = threads.cloned();
        Ok(())
    })
}

/// Removes every collider, and keeps the memory.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_clear(
    world: Option<&mut KasuriWorld>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(world).inner.clear();
        Ok(())
    })
}

/// The number of colliders.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_count(
    world: Option<&KasuriWorld>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(count).write(need!(world).inner.len());
        Ok(())
    })
}

/// The handles of all colliders, in ascending order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_handles(
    world: Option<&KasuriWorld>,
    handles: *mut KasuriHandle,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let handles = unsafe { Buffer::new(handles, capacity, count, "handles") }?;
        handles.fill(need!(world).inner.handles().map(Handle::to_bits))
    })
}

/// Keeps only the colliders whose bounds touch one of these boxes awake. A sleeper is in no pair, but
/// questions still find it. `kasuri_active_chunks_update` calls this for a tile map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_set_awake_regions(
    world: Option<&mut KasuriWorld>,
    regions: *const KasuriAabb,
    count: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let KasuriWorld { inner, scratch, .. } = need!(world);
        let boxes: &mut Vec<Aabb> = scratch.get();
        boxes.clear();
        // SAFETY: the header's contract.
        boxes.extend(unsafe { list(regions, count, "regions") }?.iter().copied().map(Aabb::from));
        Ok(inner.set_awake_regions(Some(boxes))?)
    })
}

/// Drops the awake regions, so that no collider sleeps.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_wake_all(
    world: Option<&mut KasuriWorld>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(world).inner.set_awake_regions(None)?))
}

/// Makes a point the new (0, 0): it is taken from every position. `kasuri_shift_origin` does this
/// together with a tile map.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_shift_origin(
    world: Option<&mut KasuriWorld>,
    origin: KasuriVec2,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(world).inner.shift_origin(origin)?))
}
