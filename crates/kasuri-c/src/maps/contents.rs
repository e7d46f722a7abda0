//! A dungeon's kinds of tile, rooms and objects.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use kasuri::tiles::Tile;
use kasuri_maps::{Dungeon, Object, Role, Room};

use super::{KasuriArea, KasuriDungeon};
use crate::boundary::{Buffer, Failure, Outcome, guard, offer, optional_text};
use crate::tiles::number_of;
use crate::{
    KasuriAabb, KasuriError, KasuriMask, KasuriShape, KasuriStatus, KasuriTile, KasuriTileForm,
    KasuriTileKind, KasuriVec2,
};

/// One of the `KASURI_PART_` numbers. With an index from 0, it names a part of a dungeon.
pub type KasuriPart = u32;
/// The dungeon itself, whose index is 0.
pub const KASURI_PART_DUNGEON: KasuriPart = 0;
/// A kind of tile, whose index is its number.
pub const KASURI_PART_TILE: KasuriPart = 1;
/// A named rectangle of cells.
pub const KASURI_PART_ROOM: KasuriPart = 2;
/// A spawn point, a trigger, a wall shape or anything else that has a place.
pub const KASURI_PART_OBJECT: KasuriPart = 3;
/// Something that could not be used of the file that was loaded. Its name is a line to log.
pub const KASURI_PART_WARNING: KasuriPart = 4;

/// One of the `KASURI_ROLE_` numbers: what an object is for.
pub type KasuriRole = u32;
/// Anything else.
pub const KASURI_ROLE_OTHER: KasuriRole = 0;
/// Where a player, an enemy or an item appears.
pub const KASURI_ROLE_SPAWN: KasuriRole = 1;
/// A place that the game watches.
pub const KASURI_ROLE_TRIGGER: KasuriRole = 2;
/// A wall that stands free of the grid.
pub const KASURI_ROLE_WALL: KasuriRole = 3;

/// A dungeon's kind of tile.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriTileDef {
    /// The Unicode character that stands for it in a row.
    pub symbol: u32,
    /// What part of its cell it fills.
    pub form: KasuriTileForm,
    /// The layers that this part blocks.
    pub blocks: KasuriMask,
    /// For later versions. It is written as zeros.
    pub reserved: [u32; 5],
}

/// A dungeon's object.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriObjectInfo {
    /// The middle of its bounds.
    pub position: KasuriVec2,
    /// The box around its shapes.
    pub bounds: KasuriAabb,
    /// What it is for.
    pub role: KasuriRole,
    /// For a wall, the tile whose layers it blocks.
    pub tile: KasuriTile,
    /// For later versions. It is written as zeros.
    pub reserved: [u32; 8],
}

/// How many there are of a part, and what one is called.
pub(super) fn tally(dungeon: &Dungeon, part: KasuriPart) -> Outcome<(usize, &'static str)> {
    Ok(match part {
        KASURI_PART_DUNGEON => (1, "dungeon"),
        KASURI_PART_TILE => (dungeon.tiles().len(), "tile"),
        KASURI_PART_ROOM => (dungeon.rooms.len(), "room"),
        KASURI_PART_OBJECT => (dungeon.objects.len(), "object"),
        KASURI_PART_WARNING => (dungeon.warnings().len(), "warning"),
        _ => return Err(Failure::unknown("KasuriPart", part)),
    })
}

/// The index, if the dungeon has that part.
pub(super) fn checked(dungeon: &Dungeon, part: KasuriPart, index: usize) -> Outcome<usize> {
    match tally(dungeon, part)? {
        (count, _) if index < count => Ok(index),
        (count, name) => {
            Err(Failure::not_found(format!("there is no {name} {index}, of {count} in all")))
        }
    }
}

/// How many there are of a part.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_count(
    dungeon: Option<&KasuriDungeon>,
    part: KasuriPart,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(count).write(tally(&need!(dungeon).inner, part)?.0);
        Ok(())
    })
}

/// One of its kinds of tile.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_tile(
    dungeon: Option<&KasuriDungeon>,
    tile: KasuriTile,
    def: Option<&mut MaybeUninit<KasuriTileDef>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let dungeon = &need!(dungeon).inner;
        let own = &dungeon.tiles()[checked(dungeon, KASURI_PART_TILE, tile.into())?];
        need!(def).write(KasuriTileDef {
            symbol: own.symbol.into(),
            form: number_of(&own.form),
            blocks: own.blocks.to_bits(),
            reserved: [0; _],
        });
        Ok(())
    })
}

/// Adds a kind of tile. `symbol` is the Unicode character that stands for it in a row. `name` may be
/// null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_define(
    dungeon: Option<&mut KasuriDungeon>,
    symbol: u32,
    kind: *const KasuriTileKind,
    name: *const c_char,
    tile: Option<&mut MaybeUninit<KasuriTile>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (dungeon, tile) = (&mut need!(dungeon).inner, need!(tile));
        let symbol =
            char::from_u32(symbol).ok_or_else(|| Failure::unknown("Unicode character", symbol))?;
        // SAFETY: the header's contract.
        let own = unsafe {
            KasuriTileKind::get(kind, symbol)?
                .name(optional_text(name, "name")?.unwrap_or_default())
        };
        tile.write(dungeon.define(own)?.number());
        Ok(())
    })
}

/// A room's cells.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_room(
    dungeon: Option<&KasuriDungeon>,
    index: usize,
    area: Option<&mut MaybeUninit<KasuriArea>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let dungeon = &need!(dungeon).inner;
        need!(area).write(dungeon.rooms[checked(dungeon, KASURI_PART_ROOM, index)?].area.into());
        Ok(())
    })
}

/// Adds a room with no name. It only describes its cells: the tiles say where the walls are. `index`
/// may be null.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_add_room(
    dungeon: Option<&mut KasuriDungeon>,
    area: KasuriArea,
    index: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let rooms = &mut need!(dungeon).inner.rooms;
        offer(index, rooms.len());
        rooms.push(Room::new(area.into()));
        Ok(())
    })
}

/// What an object is for, and where.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_object(
    dungeon: Option<&KasuriDungeon>,
    index: usize,
    info: Option<&mut MaybeUninit<KasuriObjectInfo>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let dungeon = &need!(dungeon).inner;
        let object = &dungeon.objects[checked(dungeon, KASURI_PART_OBJECT, index)?];
        let (role, tile) = match object.role {
            Role::Spawn => (KASURI_ROLE_SPAWN, 0),
            Role::Trigger => (KASURI_ROLE_TRIGGER, 0),
            Role::Wall(tile) => (KASURI_ROLE_WALL, tile.number()),
            _ => (KASURI_ROLE_OTHER, 0),
        };
        let bounds = object.bounds().map(KasuriAabb::from).unwrap_or_default();
        need!(info).write(KasuriObjectInfo {
            position: object.position().into(),
            bounds,
            role,
            tile,
            reserved: [0; _],
        });
        Ok(())
    })
}

/// An object's shapes, in world units. Free each with `kasuri_shape_free`. None is written unless all
/// fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_object_shapes(
    dungeon: Option<&KasuriDungeon>,
    index: usize,
    shapes: *mut KasuriShape,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let shapes = unsafe { Buffer::new(shapes, capacity, count, "shapes") }?;
        let dungeon = &need!(dungeon).inner;
        let object = &dungeon.objects[checked(dungeon, KASURI_PART_OBJECT, index)?];
        shapes.fill_whole(object.shapes.iter().map(KasuriShape::owning))
    })
}

/// Adds an object of one or more shapes, with no name. `tile` counts only for a wall. `index` may be
/// null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_add_object(
    dungeon: Option<&mut KasuriDungeon>,
    role: KasuriRole,
    tile: KasuriTile,
    shapes: *const KasuriShape,
    count: usize,
    index: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let (dungeon, shapes) =
            (&mut need!(dungeon).inner, unsafe { KasuriShape::get_all(shapes, count) }?);
        let role = match role {
            KASURI_ROLE_OTHER => Role::Other,
            KASURI_ROLE_SPAWN => Role::Spawn,
            KASURI_ROLE_TRIGGER => Role::Trigger,
            KASURI_ROLE_WALL => checked(dungeon, KASURI_PART_TILE, tile.into())
                .map(|_| Role::Wall(Tile::from_number(tile)))?,
            _ => return Err(Failure::unknown("KasuriRole", role)),
        };
        shapes.iter().try_for_each(kasuri::Shape::validate)?;
        let first = shapes.first().ok_or_else(|| Failure::invalid("an object needs a shape"))?;
        let mut object = Object::new(role, "", first);
        object.shapes = shapes;
        offer(index, dungeon.objects.len());
        dungeon.objects.push(object);
        Ok(())
    })
}

/// Removes a room or an object. The later ones move down by one.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_dungeon_remove(
    dungeon: Option<&mut KasuriDungeon>,
    part: KasuriPart,
    index: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let dungeon = &mut need!(dungeon).inner;
        match (part, checked(dungeon, part, index)?) {
            (KASURI_PART_ROOM, index) => _ = dungeon.rooms.remove(index),
            (KASURI_PART_OBJECT, index) => _ = dungeon.objects.remove(index),
            _ => return Err(Failure::invalid("only rooms and objects can be removed")),
        }
        Ok(())
    })
}
