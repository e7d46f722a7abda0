//! Creating, copying and serializing a space, and its walls.

use std::ptr::NonNull;

use kasuri::tiles::TileMap;
use kasuri::{Handle, Vec2};
use kasuri_game::{Space, SpaceEvents};

use crate::boundary::{
    Buffer, CallResult, Scratch, SharedScratch, export, from_snapshot, to_snapshot,
};
use crate::tiles::Walls;
use crate::{KasuriActiveChunks, KasuriHandle, KasuriTileMap, KasuriVec2};

/// All that can collide in a game: the walls of a tile map, and bodies that are actors, solids, pushable or
/// sensors. In each frame, move the solids, move the actors, and then call `kasuri_space_step` for the events.
#[derive(Debug)]
pub struct KasuriSpace {
    /// An owned box that holds the space. It is a raw pointer because `kasuri_space_walls` gives it out.
    walls: NonNull<KasuriTileMap>,
    pub(super) events: SpaceEvents,
    pub(super) scratch: Scratch,
}

impl KasuriSpace {
    fn holder(&self) -> &KasuriTileMap {
        // SAFETY: the box is alive, and a call that changes the walls has exclusive access to their space.
        unsafe { self.walls.as_ref() }
    }

    #[inline]
    pub(crate) fn get(&self) -> &Space {
        let Walls::OfSpace(space) = &self.holder().inner else {
            unreachable!("a space keeps its walls")
        };
        space
    }

    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut Space {
        self.parts().0
    }

    #[inline]
    pub(super) fn parts(&mut self) -> (&mut Space, &mut SpaceEvents, &mut Scratch) {
        // SAFETY: the box is alive, and exclusive access to a space includes its walls.
        let holder = unsafe { self.walls.as_mut() };
        let Walls::OfSpace(space) = &mut holder.inner else {
            unreachable!("a space keeps its walls")
        };
        (space, &mut self.events, &mut self.scratch)
    }

    pub(crate) fn shared_scratch(&self) -> &SharedScratch {
        &self.holder().shared_scratch
    }
}

impl From<Space> for KasuriSpace {
    fn from(space: Space) -> Self {
        let holder = KasuriTileMap {
            inner: Walls::OfSpace(space.into()),
            shared_scratch: SharedScratch::default(),
        };
        let walls = NonNull::from(Box::leak(Box::new(holder)));
        Self { walls, events: SpaceEvents::default(), scratch: Scratch::default() }
    }
}

impl Drop for KasuriSpace {
    fn drop(&mut self) {
        // SAFETY: the box was leaked in `from`, and nothing else frees it.
        drop(unsafe { Box::from_raw(self.walls.as_ptr()) });
    }
}

/// Creates a space with a copy of these walls, and no bodies. For a game without tiles, pass an empty map whose
/// tiles are about as large as an actor.
#[export(space)]
fn kasuri_space_new(walls: &KasuriTileMap) -> CallResult<Box<KasuriSpace>> {
    Ok(Box::new(Space::new(TileMap::clone(&walls.inner)).into()))
}

/// Frees a space and its walls.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_space_free(space: Option<Box<KasuriSpace>>) {
    drop(space);
}

/// Copies one space into another, for rollback. The two share the memory of their walls until either changes
/// them. The event lists of the last step are copied too.
#[export]
fn kasuri_space_copy(target: &mut KasuriSpace, source: &KasuriSpace) -> CallResult {
    target.get_mut().clone_from(source.get());
    target.events.clone_from(&source.events);
    Ok(())
}

/// Serializes a space and its walls to a snapshot, which all later versions can load. If the buffer is too
/// small, no bytes are written.
#[export]
fn kasuri_space_to_bytes(space: &KasuriSpace, bytes: Buffer<u8>) -> CallResult {
    to_snapshot(space.get(), bytes)
}

/// Creates a space from a snapshot. The restored object gives the same results as the original. The event lists
/// of the last step are not in a snapshot, so handle them before you save.
#[export(space)]
fn kasuri_space_from_bytes(bytes: &[u8]) -> CallResult<Box<KasuriSpace>> {
    Ok(Box::new(from_snapshot::<Space>(bytes)?.into()))
}

/// Gets the walls of a space, for use with any function of a tile map. The pointer stays the same until the space
/// is freed, also across copies into it. A call that changes the walls needs exclusive access to the space. To
/// move their origin, use `kasuri_space_shift_origin`.
#[export(walls)]
fn kasuri_space_walls(space: &KasuriSpace) -> CallResult<*mut KasuriTileMap> {
    Ok(space.walls.as_ptr())
}

/// Gets the number of bodies, including the attached and the disabled ones.
#[export(count)]
fn kasuri_space_count(space: &KasuriSpace) -> CallResult<usize> {
    Ok(space.get().len())
}

/// Lists the handles of all bodies, in ascending order.
#[export]
fn kasuri_space_handles(space: &KasuriSpace, handles: Buffer<KasuriHandle>) -> CallResult {
    handles.fill(space.get().handles().map(Handle::to_bits))
}

/// Updates which chunks are awake from the players' positions, as `kasuri_active_chunks_update` does. A body
/// that touches no awake chunk is asleep. It is in no pair, but it still blocks, and queries find it.
#[export]
fn kasuri_space_update_active_chunks(
    space: &mut KasuriSpace,
    active: &mut KasuriActiveChunks,
    players: &[KasuriVec2],
) -> CallResult {
    Ok(space.get_mut().update_active_chunks(&mut active.inner, players.iter().copied())?)
}

/// Moves the origin to the minimum corner of the chunk at a position, so that positions there are precise (a
/// floating origin). The walls and all bodies move. Subtract `shift` from the positions that the game stores.
#[export(shift)]
fn kasuri_space_shift_origin(space: &mut KasuriSpace, position: Vec2) -> CallResult<KasuriVec2> {
    Ok(space.get_mut().shift_origin(position)?.into())
}
