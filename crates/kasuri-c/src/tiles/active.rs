//! Large worlds: the chunks that are awake, and the origin.

use std::mem::MaybeUninit;

use kasuri::ActiveChunks;

use super::{KasuriChunk, KasuriTileMap};
use crate::boundary::{Buffer, Failure, copy, guard, hand_over, list, load, save};
use crate::{KasuriError, KasuriStatus, KasuriVec2, KasuriWorld};

/// The chunks that are near some player, so that a game can load, save and simulate only those.
#[derive(Debug)]
pub struct KasuriActiveChunks {
    inner: ActiveChunks,
}

/// One of the `KASURI_CHUNKS_` numbers.
pub type KasuriChunkList = u32;
/// All chunks that are awake.
pub const KASURI_CHUNKS_AWAKE: KasuriChunkList = 0;
/// Those that woke in the last update: load or generate them.
pub const KASURI_CHUNKS_WOKE: KasuriChunkList = 1;
/// Those that fell asleep in the last update: save or drop them.
pub const KASURI_CHUNKS_SLEPT: KasuriChunkList = 2;

/// Makes a set with nothing awake. A chunk wakes within `range` of a player on both axes, and sleeps
/// beyond `range + slack` of all. Both are in world units.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_active_chunks_new(
    range: f32,
    slack: f32,
    active: Option<&mut MaybeUninit<*mut KasuriActiveChunks>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        hand_over(need!(active), || {
            Ok(KasuriActiveChunks { inner: ActiveChunks::new(range, slack)? })
        })
    })
}

/// Frees a set of active chunks.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_active_chunks_free(active: Option<Box<KasuriActiveChunks>>) {
    drop(active);
}

/// Makes one set a copy of another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_active_chunks_copy(
    target: *mut KasuriActiveChunks,
    source: *const KasuriActiveChunks,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { copy(target, source, |target, source| target.inner.clone_from(&source.inner)) }
    })
}

/// Writes a snapshot of a set of active chunks, which every later version can load. Nothing is written
/// unless all of it fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_active_chunks_to_bytes(
    active: Option<&KasuriActiveChunks>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe { save(|| Ok(&need!(active).inner), bytes, capacity, count) })
}

/// Makes a set of active chunks from its snapshot. It goes on with the same results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_active_chunks_from_bytes(
    bytes: *const u8,
    count: usize,
    active: Option<&mut MaybeUninit<*mut KasuriActiveChunks>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe {
        load(bytes, count, need!(active), |inner| KasuriActiveChunks { inner })
    })
}

/// Finds the chunks that wake and fall asleep for these players' positions. In `world`, which may be
/// null, it puts to sleep each collider that touches no awake chunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_active_chunks_update(
    active: Option<&mut KasuriActiveChunks>,
    map: Option<&KasuriTileMap>,
    world: Option<&mut KasuriWorld>,
    players: *const KasuriVec2,
    count: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let players = unsafe { list(players, count, "players") }?.iter().copied();
        Ok(need!(active).inner.update(
            &need!(map).inner,
            world.map(|world| &mut world.inner),
            players,
        )?)
    })
}

/// One of its lists, by y and then x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_active_chunks_list(
    active: Option<&KasuriActiveChunks>,
    which: KasuriChunkList,
    chunks: *mut KasuriChunk,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let chunks = unsafe { Buffer::new(chunks, capacity, count, "chunks") }?;
        let active = &need!(active).inner;
        let own = match which {
            KASURI_CHUNKS_AWAKE => active.awake(),
            KASURI_CHUNKS_WOKE => active.woke(),
            KASURI_CHUNKS_SLEPT => active.slept(),
            _ => return Err(Failure::unknown("KasuriChunkList", which)),
        };
        chunks.fill(own.iter().copied())
    })
}

/// Whether a chunk is awake.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_active_chunks_is_awake(
    active: Option<&KasuriActiveChunks>,
    chunk: KasuriChunk,
    awake: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(awake).write(need!(active).inner.is_awake(chunk));
        Ok(())
    })
}

/// Makes a chunk's least corner the new position (0, 0), for a map and a world together, so that play
/// there is precise. `world` may be null. Cells keep their coordinates. Take `shift` from the positions
/// that the game keeps itself, such as those of movers and bullets.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_shift_origin(
    map: Option<&mut KasuriTileMap>,
    world: Option<&mut KasuriWorld>,
    chunk: KasuriChunk,
    shift: Option<&mut MaybeUninit<KasuriVec2>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (shift, world) = (need!(shift), world.map(|world| &mut world.inner));
        shift.write(kasuri::shift_origin(&mut need!(map).inner, world, chunk)?.into());
        Ok(())
    })
}
