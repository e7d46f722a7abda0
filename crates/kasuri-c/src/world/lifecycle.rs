//! Creating, copying and serializing a world, and its global settings.

use kasuri::{Aabb, Events, Handle, Vec2, World};

use crate::boundary::{
    Buffer, CallResult, Failure, Scratch, SharedScratch, export, from_snapshot, to_snapshot,
};
use crate::{KasuriAabb, KasuriThreads};

/// A set of colliders, with a broad phase that finds all overlapping pairs. It needs no world
/// bounds, cell size or tree depth.
#[derive(Debug, Default)]
pub struct KasuriWorld {
    pub(crate) inner: World,
    /// The events of the last step.
    pub(super) events: Events,
    pub(super) scratch: Scratch,
    pub(crate) shared_scratch: SharedScratch,
    pub(super) threads: Option<KasuriThreads>,
}

/// Identifies a collider in a world and in copies of that world. It is never 0, and it becomes
/// permanently stale when the collider is removed. `kasuri_handle_index` returns a small index for
/// the game's own arrays.
pub type KasuriHandle = u64;

pub(super) const STALE: Failure = Failure::Core(kasuri::Error::StaleHandle);

/// Creates an empty world.
#[export(world)]
fn kasuri_world_new() -> CallResult<Box<KasuriWorld>> {
    Ok(Box::default())
}

/// Frees a world.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_free(world: Option<Box<KasuriWorld>>) {
    drop(world);
}

/// Copies one world into another, for rollback. The copy produces the same results, events and new
/// handles as the source. The event lists of the last step are copied too.
#[export]
fn kasuri_world_copy(target: &mut KasuriWorld, source: &KasuriWorld) -> CallResult {
    target.inner.clone_from(&source.inner);
    // A derived `clone_from` would allocate.
    let (to, from) = (&mut target.events, &source.events);
    to.pairs.clone_from(&from.pairs);
    to.began.clone_from(&from.began);
    to.ended.clone_from(&from.ended);
    to.impacts.clone_from(&from.impacts);
    Ok(())
}

/// Serializes a world to a snapshot, which all later versions can load. If the buffer is too small,
/// no bytes are written.
#[export]
fn kasuri_world_to_bytes(world: &KasuriWorld, bytes: Buffer<u8>) -> CallResult {
    to_snapshot(&world.inner, bytes)
}

/// Creates a world from a snapshot. The restored object gives the same results as the original.
#[export(world)]
fn kasuri_world_from_bytes(bytes: &[u8]) -> CallResult<Box<KasuriWorld>> {
    Ok(Box::new(KasuriWorld { inner: from_snapshot(bytes)?, ..KasuriWorld::default() }))
}

/// Lets a world use a thread pool. Pairs and steps use it for 50,000 or more moving colliders.
/// `kasuri_world_set_positions` uses it for 200,000 or more circles that are given in index order.
/// If `threads` is null, which is the default, all work runs on the calling thread. Copies and
/// snapshots do not include this setting.
#[export]
fn kasuri_world_set_threads(
    world: &mut KasuriWorld,
    threads: Option<&KasuriThreads>,
) -> CallResult {
    world.threads = threads.cloned();
    Ok(())
}

/// Removes all colliders from a world, and keeps the allocated memory.
#[export]
fn kasuri_world_clear(world: &mut KasuriWorld) -> CallResult {
    world.inner.clear();
    Ok(())
}

/// Gets the number of colliders in a world.
#[export(count)]
fn kasuri_world_count(world: &KasuriWorld) -> CallResult<usize> {
    Ok(world.inner.len())
}

/// Lists the handles of all colliders, in ascending order.
#[export]
fn kasuri_world_handles(world: &KasuriWorld, handles: Buffer<KasuriHandle>) -> CallResult {
    handles.fill(world.inner.handles().map(Handle::to_bits))
}

/// Puts to sleep every collider whose AABB touches none of these regions, and wakes the others. A
/// sleeping collider forms no pairs, but queries still find it. `kasuri_active_chunks_update` calls
/// this for a tile map.
#[export]
fn kasuri_world_set_awake_regions(world: &mut KasuriWorld, regions: &[KasuriAabb]) -> CallResult {
    let boxes: &mut Vec<Aabb> = world.scratch.get();
    boxes.clear();
    boxes.extend(regions.iter().copied().map(Aabb::from));
    Ok(world.inner.set_awake_regions(Some(boxes))?)
}

/// Removes the awake regions, so that all colliders are awake.
#[export]
fn kasuri_world_wake_all(world: &mut KasuriWorld) -> CallResult {
    Ok(world.inner.set_awake_regions(None)?)
}

/// Subtracts `origin` from every position in a world, so that it becomes the new (0, 0).
/// `kasuri_shift_origin` shifts a world and a tile map together.
#[export]
fn kasuri_world_shift_origin(world: &mut KasuriWorld, origin: Vec2) -> CallResult {
    Ok(world.inner.shift_origin(origin)?)
}
