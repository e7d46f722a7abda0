//! Large worlds: active chunks and the floating origin.

use kasuri::ActiveChunks;

use super::{KasuriChunk, KasuriTileMap};
use crate::boundary::{Buffer, CallResult, Failure, export, from_snapshot, to_snapshot};
use crate::{KasuriVec2, KasuriWorld};

/// Tracks the chunks that are near any player, so that a game can load, save and simulate only
/// those. Such a chunk is awake, and all others are asleep.
#[derive(Debug)]
pub struct KasuriActiveChunks {
    pub(crate) inner: ActiveChunks,
}

/// Selects a list of chunks: one of the `KASURI_CHUNKS_` constants.
pub type KasuriChunkList = u32;
/// All chunks that are awake.
pub const KASURI_CHUNKS_AWAKE: KasuriChunkList = 0;
/// The chunks that woke in the last update. Load or generate them.
pub const KASURI_CHUNKS_WOKE: KasuriChunkList = 1;
/// The chunks that fell asleep in the last update. Save or unload them.
pub const KASURI_CHUNKS_SLEPT: KasuriChunkList = 2;

/// Creates a set with no awake chunks. A chunk wakes when it is within `range` of any player on
/// both axes. It falls asleep when it is beyond `range + slack` of every player, so `slack` adds
/// hysteresis. Both are in world units.
#[export(active)]
fn kasuri_active_chunks_new(range: f32, slack: f32) -> CallResult<Box<KasuriActiveChunks>> {
    Ok(Box::new(KasuriActiveChunks { inner: ActiveChunks::new(range, slack)? }))
}

/// Frees a set of active chunks.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_active_chunks_free(active: Option<Box<KasuriActiveChunks>>) {
    drop(active);
}

/// Copies one set of active chunks into another.
#[export]
fn kasuri_active_chunks_copy(
    target: &mut KasuriActiveChunks,
    source: &KasuriActiveChunks,
) -> CallResult {
    target.inner.clone_from(&source.inner);
    Ok(())
}

/// Serializes a set of active chunks to a snapshot, which all later versions can load. If the
/// buffer is too small, no bytes are written.
#[export]
fn kasuri_active_chunks_to_bytes(active: &KasuriActiveChunks, bytes: Buffer<u8>) -> CallResult {
    to_snapshot(&active.inner, bytes)
}

/// Creates a set of active chunks from a snapshot. The restored object gives the same results as
/// the original.
#[export(active)]
fn kasuri_active_chunks_from_bytes(bytes: &[u8]) -> CallResult<Box<KasuriActiveChunks>> {
    Ok(Box::new(KasuriActiveChunks { inner: from_snapshot(bytes)? }))
}

/// Updates which chunks are awake from the players' positions. If `world` is not null, this also
/// puts to sleep each of its colliders that touches no awake chunk.
#[export]
fn kasuri_active_chunks_update(
    active: &mut KasuriActiveChunks,
    map: &KasuriTileMap,
    world: Option<&mut KasuriWorld>,
    players: &[KasuriVec2],
) -> CallResult {
    let world = world.map(|world| &mut world.inner);
    Ok(active.inner.update(&map.inner, world, players.iter().copied())?)
}

/// Lists the chunks that `which` selects, in row-major order.
#[export]
fn kasuri_active_chunks_list(
    active: &KasuriActiveChunks,
    which: KasuriChunkList,
    chunks: Buffer<KasuriChunk>,
) -> CallResult {
    let active = &active.inner;
    let selected = match which {
        KASURI_CHUNKS_AWAKE => active.awake(),
        KASURI_CHUNKS_WOKE => active.woke(),
        KASURI_CHUNKS_SLEPT => active.slept(),
        _ => return Err(Failure::unknown("KasuriChunkList", which)),
    };
    chunks.fill(selected.iter().copied())
}

/// Reports whether a chunk is awake.
#[export(awake)]
fn kasuri_active_chunks_is_awake(
    active: &KasuriActiveChunks,
    chunk: KasuriChunk,
) -> CallResult<bool> {
    Ok(active.inner.is_awake(chunk))
}

/// Moves the origin of a map and a world to a chunk's minimum corner, so that `float` positions
/// near that chunk are precise (a floating origin). `world` may be null. Cell coordinates do not
/// change. Subtract `shift` from all other positions, such as those of movers and bullets.
#[export(shift)]
fn kasuri_shift_origin(
    map: &mut KasuriTileMap,
    world: Option<&mut KasuriWorld>,
    chunk: KasuriChunk,
) -> CallResult<KasuriVec2> {
    if matches!(map.inner, crate::tiles::Walls::OfSpace(_)) {
        return Err(kasuri::Error::unsuitable(
            "the walls of a space",
            "shifted by that space, with its bodies",
        )
        .into());
    }
    let world = world.map(|world| &mut world.inner);
    Ok(kasuri::shift_origin(&mut map.inner, world, chunk)?.into())
}
