//! Dungeons from a seed.

use std::mem::MaybeUninit;

use kasuri_maps::{Caves, Endless, Rooms};

use super::{KasuriArea, KasuriDungeon};
use crate::boundary::{Buffer, Options, guard, hand_over};
use crate::tiles::write_tiles;
use crate::{KasuriCell, KasuriChunk, KasuriError, KasuriStatus, KasuriTile, KasuriVec2};

const TILE_SIZE: KasuriVec2 = KasuriVec2 { x: 16.0, y: 16.0 };

/// How rooms and corridors are generated. It is an option struct.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriRooms {
    /// Its `sizeof`, which the `init` function sets.
    pub size: usize,
    /// In world units. The default is 16 by 16.
    pub tile_size: KasuriVec2,
    /// The least width and height of a room's floor, in cells. The default is 4.
    pub min_room_size: u32,
    /// The greatest. The default is 12.
    pub max_room_size: u32,
    /// In cells, up to that of the least room. The default is 1.
    pub corridor_width: u32,
    /// The share of neighbouring rooms that get a second way to each other, from 0 to 1. The default is
    /// 0.25.
    pub loops: f32,
}

/// How caves are generated. It is an option struct.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriCaves {
    /// Its `sizeof`, which the `init` function sets.
    pub size: usize,
    /// In world units. The default is 16 by 16.
    pub tile_size: KasuriVec2,
    /// From 0 for small caverns far apart, to 1 for one wide hall. The default is 0.5.
    pub openness: f32,
    /// The width of tunnels, in cells. The default is 2.
    pub corridor_width: u32,
}

/// Rooms and corridors without end. A chunk is the same whenever it is asked for.
#[derive(Debug)]
pub struct KasuriEndless {
    inner: Endless,
}

// SAFETY: it starts with its size, and has only numbers and raw pointers.
unsafe impl Options for KasuriRooms {
    const NAME: &'static str = "KasuriRooms";
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        tile_size: TILE_SIZE,
        min_room_size: 4,
        max_room_size: 12,
        corridor_width: 1,
        loops: 0.25,
    };
}

// SAFETY: it starts with its size, and has only numbers and raw pointers.
unsafe impl Options for KasuriCaves {
    const NAME: &'static str = "KasuriCaves";
    const DEFAULT: Self =
        Self { size: size_of::<Self>(), tile_size: TILE_SIZE, openness: 0.5, corridor_width: 2 };
}

impl From<KasuriRooms> for Rooms {
    fn from(options: KasuriRooms) -> Self {
        let rooms = Self::new().room_size(options.min_room_size..=options.max_room_size);
        rooms
            .corridor_width(options.corridor_width)
            .loops(options.loops)
            .tile_size(options.tile_size)
    }
}

impl From<KasuriCaves> for Caves {
    fn from(KasuriCaves { tile_size, openness, corridor_width, .. }: KasuriCaves) -> Self {
        Self::new().openness(openness).corridor_width(corridor_width).tile_size(tile_size)
    }
}

/// Sets a `KasuriRooms` to its defaults. `size` is its `sizeof`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_rooms_init(
    rooms: *mut KasuriRooms,
    size: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { KasuriRooms::init(rooms, size, "rooms") }
    })
}

/// Sets a `KasuriCaves` to its defaults. `size` is its `sizeof`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_caves_init(
    caves: *mut KasuriCaves,
    size: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { KasuriCaves::init(caves, size, "caves") }
    })
}

/// Makes the rooms and corridors of a seed, with this size in cells. All floor is connected, and it has
/// the spawn points "start" and "exit". `rooms` may be null, for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_rooms_generate(
    rooms: *const KasuriRooms,
    seed: u64,
    width: u32,
    height: u32,
    dungeon: Option<&mut MaybeUninit<*mut KasuriDungeon>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        hand_over(need!(dungeon), || {
            // SAFETY: the header's contract.
            let rooms = Rooms::from(unsafe { KasuriRooms::read_or_default(rooms) }?);
            Ok(rooms.generate(seed, [width, height])?.into())
        })
    })
}

/// The same for caves. `caves` may be null, for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_caves_generate(
    caves: *const KasuriCaves,
    seed: u64,
    width: u32,
    height: u32,
    dungeon: Option<&mut MaybeUninit<*mut KasuriDungeon>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        hand_over(need!(dungeon), || {
            // SAFETY: the header's contract.
            let caves = Caves::from(unsafe { KasuriCaves::read_or_default(caves) }?);
            Ok(caves.generate(seed, [width, height])?.into())
        })
    })
}

/// Makes the endless dungeon of a seed. `rooms` may be null, for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_endless_new(
    rooms: *const KasuriRooms,
    seed: u64,
    endless: Option<&mut MaybeUninit<*mut KasuriEndless>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        hand_over(need!(endless), || {
            // SAFETY: the header's contract.
            let rooms = Rooms::from(unsafe { KasuriRooms::read_or_default(rooms) }?);
            Ok(KasuriEndless { inner: rooms.endless(seed)? })
        })
    })
}

/// Frees an endless dungeon.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_endless_free(endless: Option<Box<KasuriEndless>>) {
    drop(endless);
}

/// The middle of a room near cell (0, 0).
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_endless_start(
    endless: Option<&KasuriEndless>,
    cell: Option<&mut MaybeUninit<KasuriCell>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(cell).write(need!(endless).inner.start().into());
        Ok(())
    })
}

/// The tiles of a chunk: empty, wall and corridor. The tile map of an empty chunked dungeon takes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_endless_chunk(
    endless: Option<&KasuriEndless>,
    chunk: KasuriChunk,
    tiles: *mut KasuriTile,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { write_tiles(tiles, &need!(endless).inner.chunk(chunk)) }
    })
}

/// The rooms whose middle is in a chunk, so that each is met once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_endless_rooms(
    endless: Option<&KasuriEndless>,
    chunk: KasuriChunk,
    rooms: *mut KasuriArea,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let rooms = unsafe { Buffer::new(rooms, capacity, count, "rooms") }?;
        rooms.fill(need!(endless).inner.rooms(chunk))
    })
}
