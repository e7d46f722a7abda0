//! Restores a dungeon from a map that Kasuri exported, and that may have been edited in Tiled.

use kasuri::Shape;
use kasuri::tiles::Tile;

use super::gid::ResolvedTile;
use super::label;
use super::report::Report;
use crate::error::{Error, Result};
use crate::export::names;
use crate::geometry::{ObjectGeometry, Primitive, Xy, apply_edit, is_approximated};
use crate::import::level::{EditorLayer, EditorObject, Level};
use crate::limits;
use crate::model::{Cells, Dungeon, Extras, Object, Properties, Role, Room, TileDef};
use crate::xml::{self, escape};

/// The dungeon's tiles and settings, if Kasuri exported the map.
pub(super) fn skeleton(level: &Level) -> Result<Option<Dungeon>> {
    let mut skeleton = inner_xml(level.metadata.properties.get(names::SKELETON), xml::read)
        .map_err(|error| error.context(format_args!("the map's property {}", names::SKELETON)))?;
    // The skeleton's cells only hold extras. The tile layer has the real ones.
    if let Some(Dungeon { cells: Cells::Chunks(chunks), .. }) = &mut skeleton {
        chunks.clear();
    }
    Ok(skeleton)
}

/// Removes an object's unknown XML and comments from its properties.
pub(super) fn take_extras(item: &mut EditorObject) -> Result<Extras> {
    inner_xml(item.metadata.properties.remove(names::EXTRAS).as_ref(), xml::extras_from_text)
        .map(Option::unwrap_or_default)
        .map_err(|error| error.context(format_args!("its property {}", names::EXTRAS)))
}

fn inner_xml<T>(text: Option<&String>, read: fn(&str) -> Result<T>) -> Result<Option<T>> {
    let read = |text: &String| {
        limits::check_inner_xml(text).and_then(|()| read(&escape::decode(text.clone())))
    };
    text.map(read).transpose().map_err(Error::without_position)
}

/// The definition of a tile from Kasuri's exported tileset. Any other tile gives a warning.
pub(super) fn tile(
    resolved: &ResolvedTile,
    layer: &EditorLayer,
    dungeon: &Dungeon,
    report: &mut Report,
) -> Option<TileDef> {
    let symbol = resolved
        .own_metadata()
        .and_then(|metadata| metadata.properties.get(names::SYMBOL)?.parse().ok());
    let def =
        symbol.and_then(|symbol| dungeon.legend.get(symbol)).map(|tile| dungeon.def(tile).clone());
    if def.is_none() {
        report.warn(format!(
            "{}: tiles of other tilesets count as empty there; put art in a layer of its own",
            label(layer)
        ));
    }
    def
}

/// Removes an object's exact shape from its properties, and applies the edits made in Tiled.
///
/// The export stores that property because Tiled keeps only six digits and has fewer kinds of
/// shape. Returns `None` if there is no such property, or if the object was reshaped.
pub(super) fn take_exact_shapes(
    item: &mut EditorObject,
    layer: &EditorLayer,
    scale: Xy,
    warn: impl FnOnce(&str),
) -> Result<Option<Vec<Shape>>> {
    let Some(text) = item.metadata.properties.remove(names::SHAPE) else { return Ok(None) };
    let exact = limits::check_inner_xml(&text)
        .and_then(|()| xml::shape_from_text(&text))
        .map_err(|error| error.context(format_args!("its property {}", names::SHAPE)))?;
    let now = ObjectGeometry {
        primitive: item.primitive.as_deref().cloned().unwrap_or(Primitive::Rectangle),
        position: [0, 1].map(|axis| item.position[axis] + layer.offset[axis]),
        size: item.size,
        degrees: item.degrees.unwrap_or_default(),
    };
    Ok(match exact {
        Some(exact) => {
            let moved = apply_edit(&exact, &now, scale);
            if moved.is_none() && is_approximated(&exact) {
                warn(
                    "it was reshaped, so it is read as Tiled draws it, and is no longer a capsule, sector or beam",
                );
            }
            moved.map(|shape| vec![shape])
        }
        None => (text.is_empty() && now.position == [0.0; 2]).then(Vec::new),
    })
}

fn restored(properties: Properties) -> Properties {
    properties
        .into_iter()
        .map(|(name, value)| (escape::decode(name), escape::decode(value)))
        .collect()
}

/// Converts imported objects back to rooms and roles. The parts of an object with several shapes
/// are merged again if their attributes are still equal.
pub(super) fn restore(level: &Level, dungeon: &mut Dungeon, report: &mut Report) {
    for name in [names::TILES, names::ROOMS, names::WALLS, names::SPAWNS, names::TRIGGERS] {
        if !level.layers.iter().any(|layer| layer.name.eq_ignore_ascii_case(name)) {
            report.warn(format!(
                "the layer \"{name}\" is gone; under another name, it is not read as that"
            ));
        }
    }
    dungeon.properties.remove(names::SKELETON);
    dungeon.properties = restored(std::mem::take(&mut dungeon.properties));
    let (mut objects, mut last_part) = (std::mem::take(&mut dungeon.objects), usize::MAX);
    objects.sort_by_key(|object| object.id.parse().unwrap_or(u64::MAX));
    for mut object in objects {
        let part = object.properties.remove(names::PART).and_then(|part| part.parse().ok());
        let follows = part.is_some_and(|part| part > last_part);
        last_part = part.unwrap_or(usize::MAX);
        if object.group.eq_ignore_ascii_case(names::ROOMS) {
            match object.bounds().map(|bounds| Room::new(dungeon.cells_under(bounds))) {
                Some(room) => dungeon.rooms.push(Room {
                    name: escape::decode(object.name),
                    properties: restored(object.properties),
                    extras: object.extras,
                    ..room
                }),
                None => report.warn(format!("room {} has no shape, and is left out", object.id)),
            }
            continue;
        }
        let mut object = with_own_role(object, dungeon);
        match dungeon.objects.last_mut().filter(|whole| follows && same_attributes(whole, &object))
        {
            Some(whole) => whole.shapes.append(&mut object.shapes),
            None => dungeon.objects.push(object),
        }
    }
}

fn same_attributes(a: &Object, b: &Object) -> bool {
    (a.role, &a.name, &a.class, &a.id, &a.group, &a.properties)
        == (b.role, &b.name, &b.class, &b.id, &b.group, &b.properties)
}

fn with_own_role(mut object: Object, dungeon: &Dungeon) -> Object {
    let [tile, id, group] = [names::SYMBOL, names::ID, names::GROUP]
        .map(|name| object.properties.remove(name).map(escape::decode));
    let tile: Option<Tile> = tile.and_then(|symbol| dungeon.legend.get(symbol.parse().ok()?));
    let (role, own_group) = match (object.group.to_ascii_lowercase().as_str(), object.role) {
        (names::WALLS, _) => (Role::Wall(tile.unwrap_or(Dungeon::WALL)), String::new()),
        (names::SPAWNS | names::TRIGGERS | names::OTHERS, chosen @ Role::Wall(_)) => {
            (chosen, String::new())
        }
        (names::SPAWNS, _) => (Role::Spawn, String::new()),
        (names::TRIGGERS, _) => (Role::Trigger, String::new()),
        (names::OTHERS, _) => (Role::Other, String::new()),
        _ => (object.role, object.group),
    };
    Object {
        role: if object.shapes.is_empty() { Role::Other } else { role },
        id: id.unwrap_or_default(),
        name: escape::decode(object.name),
        class: escape::decode(object.class),
        group: group.unwrap_or(own_group),
        properties: restored(object.properties),
        ..object
    }
}
