//! Getting a dungeon back from a map that Kasuri exported, and that may have been changed since.

use kasuri::tiles::Tile;
use kasuri::{Aabb, Shape};

use super::label;
use super::report::Report;
use super::sprite::Sprite;
use crate::error::Result;
use crate::export::names;
use crate::figures::{Drawn, Figure, Xy, follow_edit, is_approximated};
use crate::import::level::{Item, Layer, Level};
use crate::limits;
use crate::model::{Area, Dungeon, Object, Properties, Role, Room, TileDef};
use crate::xml::{self, escape};

/// The dungeon's tiles and settings, if the map has them.
pub(super) fn skeleton(level: &Level) -> Result<Option<Dungeon>> {
    let read = |text: &String| {
        limits::check_inner_xml(text).and_then(|()| xml::read(&escape::restore(text.clone())))
    };
    let outcome = level.properties.get(names::SKELETON).map(read).transpose();
    outcome.map_err(|error| {
        error.unplaced().about(format_args!("the map's property {}", names::SKELETON))
    })
}

/// What a gid stands for, if it is of Kasuri's own tileset.
pub(super) fn tile(
    sprite: &Sprite,
    layer: &Layer,
    dungeon: &Dungeon,
    report: &mut Report,
) -> Option<TileDef> {
    let symbol = sprite.marks().and_then(|marks| marks.properties.get(names::SYMBOL)?.parse().ok());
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

/// Tiled keeps only a few digits, and has fewer kinds of shape. So an object can have its exact shape
/// as a property, which follows the object for as long as nobody reshapes that.
pub(super) fn take_exact_shapes(
    item: &mut Item,
    layer: &Layer,
    scale: Xy,
    warn: impl FnOnce(&str),
) -> Result<Option<Vec<Shape>>> {
    let Some(text) = item.marks.properties.remove(names::SHAPE) else { return Ok(None) };
    let exact = limits::check_inner_xml(&text)
        .and_then(|()| xml::shape_from_text(&text))
        .map_err(|error| error.about(format_args!("its property {}", names::SHAPE)))?;
    let now = Drawn {
        figure: item.figure.as_deref().cloned().unwrap_or(Figure::Rectangle),
        position: [0, 1].map(|axis| item.position[axis] + layer.offset[axis]),
        size: item.size,
        degrees: item.degrees.unwrap_or_default(),
    };
    Ok(match exact {
        Some(exact) => {
            let moved = follow_edit(&exact, &now, scale);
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
        .map(|(name, value)| (escape::restore(name), escape::restore(value)))
        .collect()
}

/// Sorts the objects back into rooms and roles, and joins the parts that still agree.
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
            match object.bounds().map(|bounds| Room::new(cells_under(bounds, dungeon))) {
                Some(room) => dungeon.rooms.push(Room {
                    name: escape::restore(object.name),
                    properties: restored(object.properties),
                    ..room
                }),
                None => report.warn(format!("room {} has no shape, and is left out", object.id)),
            }
            continue;
        }
        let mut object = with_own_role(object, dungeon);
        match dungeon.objects.last_mut().filter(|whole| follows && agree(whole, &object)) {
            Some(whole) => whole.shapes.append(&mut object.shapes),
            None => dungeon.objects.push(object),
        }
    }
}

fn agree(a: &Object, b: &Object) -> bool {
    (a.role, &a.name, &a.class, &a.id, &a.group, &a.properties)
        == (b.role, &b.name, &b.class, &b.id, &b.group, &b.properties)
}

fn with_own_role(mut object: Object, dungeon: &Dungeon) -> Object {
    let [tile, id, group] = [names::SYMBOL, names::ID, names::GROUP]
        .map(|name| object.properties.remove(name).map(escape::restore));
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
        name: escape::restore(object.name),
        class: escape::restore(object.class),
        group: group.unwrap_or(own_group),
        properties: restored(object.properties),
        ..object
    }
}

fn cells_under(Aabb { min, max }: Aabb, dungeon: &Dungeon) -> Area {
    let size = dungeon.tile_size().to_array();
    let [first, end] = [min, max].map(|at| {
        [0, 1].map(|axis| (f64::from(at.to_array()[axis]) / f64::from(size[axis])).round() as i32)
    });
    Area::new(first, [0, 1].map(|axis| end[axis].abs_diff(first[axis])))
}
