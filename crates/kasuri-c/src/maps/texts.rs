//! The names and properties of a dungeon's parts.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use kasuri_maps::{Dungeon, Properties};

use super::{
    KASURI_PART_DUNGEON, KASURI_PART_OBJECT, KASURI_PART_ROOM, KASURI_PART_TILE,
    KASURI_PART_WARNING, KasuriDungeon, KasuriPart, checked, tally,
};
use crate::boundary::{Buffer, Failure, Outcome, guard, optional_text, text};
use crate::{KasuriError, KasuriStatus};

/// One of the `KASURI_LABEL_` numbers. Any label may be empty.
pub type KasuriLabel = u32;
/// The name of a tile, a room or an object, or the line of a warning.
pub const KASURI_LABEL_NAME: KasuriLabel = 0;
/// What sort of thing an object is to the game, such as "goblin".
pub const KASURI_LABEL_CLASS: KasuriLabel = 1;
/// What other objects' properties call an object, such as its id in Tiled.
pub const KASURI_LABEL_ID: KasuriLabel = 2;
/// What an object belongs to, such as its layer in an editor.
pub const KASURI_LABEL_GROUP: KasuriLabel = 3;

fn no_label(label: KasuriLabel, why: &str) -> Failure {
    if label > KASURI_LABEL_GROUP {
        Failure::unknown("KasuriLabel", label)
    } else {
        Failure::invalid(why)
    }
}

/// For an index that has been checked.
fn label_of(
    dungeon: &Dungeon,
    part: KasuriPart,
    index: usize,
    label: KasuriLabel,
) -> Outcome<&str> {
    Ok(match (part, label) {
        (KASURI_PART_TILE, KASURI_LABEL_NAME) => &dungeon.tiles()[index].name,
        (KASURI_PART_ROOM, KASURI_LABEL_NAME) => &dungeon.rooms[index].name,
        (KASURI_PART_WARNING, KASURI_LABEL_NAME) => &dungeon.warnings()[index],
        (KASURI_PART_OBJECT, KASURI_LABEL_NAME) => &dungeon.objects[index].name,
        (KASURI_PART_OBJECT, KASURI_LABEL_CLASS) => &dungeon.objects[index].class,
        (KASURI_PART_OBJECT, KASURI_LABEL_ID) => &dungeon.objects[index].id,
        (KASURI_PART_OBJECT, KASURI_LABEL_GROUP) => &dungeon.objects[index].group,
        _ => return Err(no_label(label, "that part has no such label")),
    })
}

fn properties(dungeon: &Dungeon, part: KasuriPart, index: usize) -> Outcome<&Properties> {
    Ok(match (part, checked(dungeon, part, index)?) {
        (KASURI_PART_DUNGEON, _) => &dungeon.properties,
        (KASURI_PART_TILE, index) => &dungeon.tiles()[index].properties,
        (KASURI_PART_ROOM, index) => &dungeon.rooms[index].properties,
        (KASURI_PART_OBJECT, index) => &dungeon.objects[index].properties,
        _ => return Err(Failure::invalid("a warning has no properties")),
    })
}

/// A label of a part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_label(
    dungeon: Option<&KasuriDungeon>,
    part: KasuriPart,
    index: usize,
    label: KasuriLabel,
    text: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let text = unsafe { Buffer::new(text, capacity, count, "text") }?;
        let dungeon = &need!(dungeon).inner;
        text.fill_text(label_of(dungeon, part, checked(dungeon, part, index)?, label)?)
    })
}

/// Changes a label of a room or an object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_set_label(
    dungeon: Option<&mut KasuriDungeon>,
    part: KasuriPart,
    index: usize,
    label: KasuriLabel,
    value: *const c_char,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let dungeon = &mut need!(dungeon).inner;
        // SAFETY: the header's contract.
        let value = unsafe { text(value, "value") }?;
        let place = match (part, checked(dungeon, part, index)?, label) {
            (KASURI_PART_ROOM, index, KASURI_LABEL_NAME) => &mut dungeon.rooms[index].name,
            (KASURI_PART_OBJECT, index, KASURI_LABEL_NAME) => &mut dungeon.objects[index].name,
            (KASURI_PART_OBJECT, index, KASURI_LABEL_CLASS) => &mut dungeon.objects[index].class,
            (KASURI_PART_OBJECT, index, KASURI_LABEL_ID) => &mut dungeon.objects[index].id,
            (KASURI_PART_OBJECT, index, KASURI_LABEL_GROUP) => &mut dungeon.objects[index].group,
            _ => return Err(no_label(label, "that part has no such label that can be changed")),
        };
        value.clone_into(place);
        Ok(())
    })
}

/// The index of the first tile, room or object with this name. If there is none, the status is
/// `KASURI_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_find(
    dungeon: Option<&KasuriDungeon>,
    part: KasuriPart,
    name: *const c_char,
    index: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (dungeon, index) = (&need!(dungeon).inner, need!(index));
        // SAFETY: the header's contract.
        let name = unsafe { text(name, "name") }?;
        let (count, what) = tally(dungeon, part)?;
        let is_it = |&index: &usize| {
            label_of(dungeon, part, index, KASURI_LABEL_NAME).is_ok_and(|own| own == name)
        };
        index.write(
            (0..count)
                .find(is_it)
                .ok_or_else(|| Failure::not_found(format!("no {what} is called {name:?}")))?,
        );
        Ok(())
    })
}

/// The value of a part's property. If it has none of that name, the status is
/// `KASURI_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_property(
    dungeon: Option<&KasuriDungeon>,
    part: KasuriPart,
    index: usize,
    name: *const c_char,
    value: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let value = unsafe { Buffer::new(value, capacity, count, "value") }?;
        // SAFETY: the header's contract.
        let name = unsafe { text(name, "name") }?;
        let own = properties(&need!(dungeon).inner, part, index)?.get(name);
        value.fill_text(
            own.ok_or_else(|| Failure::not_found(format!("there is no property {name:?}")))?,
        )
    })
}

/// Sets a property of the dungeon, a room or an object. A null `value` removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_set_property(
    dungeon: Option<&mut KasuriDungeon>,
    part: KasuriPart,
    index: usize,
    name: *const c_char,
    value: *const c_char,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let dungeon = &mut need!(dungeon).inner;
        // SAFETY: the header's contract.
        let (name, value) = unsafe { (text(name, "name")?, optional_text(value, "value")?) };
        let own = match (part, checked(dungeon, part, index)?) {
            (KASURI_PART_DUNGEON, _) => &mut dungeon.properties,
            (KASURI_PART_ROOM, index) => &mut dungeon.rooms[index].properties,
            (KASURI_PART_OBJECT, index) => &mut dungeon.objects[index].properties,
            _ => return Err(Failure::invalid("that part has no properties that can be changed")),
        };
        match value {
            Some(value) => own.insert(name.into(), value.into()),
            None => own.remove(name),
        };
        Ok(())
    })
}

/// The names of a part's properties, in order. Each ends in a zero, so `count` is 0 if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_property_names(
    dungeon: Option<&KasuriDungeon>,
    part: KasuriPart,
    index: usize,
    names: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let names = unsafe { Buffer::new(names, capacity, count, "names") }?;
        let own = properties(&need!(dungeon).inner, part, index)?.keys();
        // A zero within a name would make it two.
        let own = own.filter(|name| !name.contains('\0'));
        let bytes: Vec<u8> = own.flat_map(|name| name.bytes().chain([0])).collect();
        names.fill_whole(bytes.into_iter().map(|byte| byte as c_char))
    })
}
