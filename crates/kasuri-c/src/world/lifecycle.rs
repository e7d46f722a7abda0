//! Creating, copying and serializing a world, and its global settings.

use std::mem::MaybeUninit;

use kasuri::{Aabb, Events, Handle, World};

use crate::boundary::{
    Buffer, CallResult, Failure, Scratch, SharedScratch, copy_object, create_object, guard,
    load_snapshot, save_snapshot, slice_arg,
};
use crate::{KasuriAabb, KasuriError, KasuriStatus, KasuriThreads, KasuriVec2};

/// A set of colliders, with a broad phase that finds all overlapping pairs. It needs no world
/// bounds, cell size or tree depth.
#[derive(Debug, Default)]
pub struct KasuriWorld {
    pub(crate) inner: World,
    /// The events of the last step.
    pub(super) events: Events,
    pub(super) scratch: Scratch,
    pub(super) shared_scratch: SharedScratch,
    pub(super) threads: Option<KasuriThreads>,
}

/// Identifies a collider in a world and in copies of that world. It is never 0, and it becomes
/// permanently stale when the collider is removed. `kasuri_handle_index` returns a small index for
/// the game's own arrays.
pub type KasuriHandle = u64;

pub(super) const STALE: Failure = Failure::Core(kasuri::Error::StaleHandle);

#[inline]
pub(super) fn decode_handle(bits: KasuriHandle) -> CallResult<Handle> {
    match Handle::from_bits(bits) {
        Some(handle) => Ok(handle),
        None => Err(Failure::Stale("the handle is not one that a world has given")),
    }
}

/// Creates an empty world.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_new(
    world: Option<&mut MaybeUninit<*mut KasuriWorld>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || create_object(require!(world), || Ok(KasuriWorld::default())))
}

/// Frees a world.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_free(world: Option<Box<KasuriWorld>>) {
    drop(world);
}

/// Copies one world into another, for rollback. The copy produces the same results, events and new
/// handles as the source. The event lists of the last step are not copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_copy(
    target: *mut KasuriWorld,
    source: *const KasuriWorld,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        unsafe {
            copy_object(target, source, |target, source| target.inner.clone_from(&source.inner))
        }
    })
}

/// Serializes a world to a snapshot, which all later versions can load. If the buffer is too small,
/// no bytes are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_to_bytes(
    world: Option<&KasuriWorld>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the caller follows the header's pointer rules.
    guard(error, || unsafe { save_snapshot(|| Ok(&require!(world).inner), bytes, capacity, count) })
}

/// Creates a world from a snapshot. The restored object gives the same results as the original.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_from_bytes(
    bytes: *const u8,
    count: usize,
    world: Option<&mut MaybeUninit<*mut KasuriWorld>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the caller follows the header's pointer rules.
    guard(error, || unsafe {
        load_snapshot(bytes, count, require!(world), |inner| KasuriWorld {
            inner,
            ..KasuriWorld::default()
        })
    })
}

/// Lets a world use a thread pool. Pairs and steps use it for 50,000 or more moving colliders.
/// `kasuri_world_set_positions` uses it for 200,000 or more circles that are given in index order.
/// If `threads` is null, which is the default, all work runs on the calling thread. Copies and
/// snapshots do not include this setting.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_threads(
    world: Option<&mut KasuriWorld>,
    threads: Option<&KasuriThreads>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(world).threads = threads.cloned();
        Ok(())
    })
}

/// Removes all colliders from a world, and keeps the allocated memory.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_clear(
    world: Option<&mut KasuriWorld>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(world).inner.clear();
        Ok(())
    })
}

/// Gets the number of colliders in a world.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_count(
    world: Option<&KasuriWorld>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(count).write(require!(world).inner.len());
        Ok(())
    })
}

/// Lists the handles of all colliders, in ascending order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_handles(
    world: Option<&KasuriWorld>,
    handles: *mut KasuriHandle,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let handles = unsafe { Buffer::new(handles, capacity, count, "handles") }?;
        handles.fill(require!(world).inner.handles().map(Handle::to_bits))
    })
}

/// Puts to sleep every collider whose AABB touches none of these regions, and wakes the others. A
/// sleeping collider forms no pairs, but queries still find it. `kasuri_active_chunks_update` calls
/// this for a tile map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_set_awake_regions(
    world: Option<&mut KasuriWorld>,
    regions: *const KasuriAabb,
    count: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let KasuriWorld { inner, scratch, .. } = require!(world);
        let boxes: &mut Vec<Aabb> = scratch.get();
        boxes.clear();
        // SAFETY: the caller follows the header's pointer rules.
        boxes.extend(
            unsafe { slice_arg(regions, count, "regions") }?.iter().copied().map(Aabb::from),
        );
        Ok(inner.set_awake_regions(Some(boxes))?)
    })
}

/// Removes the awake regions, so that all colliders are awake.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_wake_all(
    world: Option<&mut KasuriWorld>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(require!(world).inner.set_awake_regions(None)?))
}

/// Subtracts `origin` from every position in a world, so that it becomes the new (0, 0).
/// `kasuri_shift_origin` shifts a world and a tile map together.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_shift_origin(
    world: Option<&mut KasuriWorld>,
    origin: KasuriVec2,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(require!(world).inner.shift_origin(origin)?))
}
