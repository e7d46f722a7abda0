//! Getting a dungeon back from a map that Kasuri exported, and that may have been changed since.

use std::collections::HashMap;

use kasuri::tiles::Tile;
use kasuri::{Aabb, Shape};

use super::label;
use super::report::Report;
use super::sprite::Sprite;
use crate::error::Result;
use crate::export::{Drawn, figure_of, names};
use crate::import::level::{Item, Layer, Level};
use crate::import::outline::{Figure, Xy};
use crate::model::{Area, Dungeon, Object, Properties, Role, Room, TileDef};
use crate::xml::{self, escape};

/// The dungeon's tiles and settings, if the map has them.
pub(super) fn skeleton(level: &Level) -> Result<Option<Dungeon>> {
    let read = |text: &String| xml::read(&escape::restore(text.clone()));
    let outcome = level.properties.get(names::SKELETON).map(read).transpose();
    outcome.map_err(|error| {
        error.unplaced().about(format_args!("the map's property {}", names::SKELETON))
    })
}

/// What a gid stands for, if it is of Kasuri's own tileset.
pub(super) fn tile(
    sprite: Option<&Sprite>,
    layer: &Layer,
    dungeon: &Dungeon,
    report: &mut Report,
) -> Option<TileDef> {
    let symbol =
        sprite.and_then(|sprite| sprite.marks()?.properties.get(names::SYMBOL)?.parse().ok());
    let def =
        symbol.and_then(|symbol| dungeon.legend.get(symbol)).map(|tile| dungeon.def(tile).clone());
    if def.is_none() && layer.name == names::TILES {
        report.warn(format!(
            "{}: tiles of other tilesets count as empty there; put art in a layer of its own",
            label(layer)
        ));
    }
    def
}

/// Tiled keeps only a few digits, and has fewer kinds of shape. So an object can have its exact shape
/// as a property, which holds for as long as nobody changes the object.
pub(super) fn take_exact_shapes(item: &mut Item, layer: &Layer, scale: Xy) -> Option<Vec<Shape>> {
    let text = item.marks.properties.remove(names::SHAPE)?;
    let now = Drawn {
        figure: item.figure.as_deref().cloned().unwrap_or(Figure::Rectangle),
        position: [0, 1].map(|axis| item.position[axis] + layer.offset[axis]),
        size: item.size,
        degrees: item.degrees.unwrap_or_default(),
    };
    match xml::shape_from_text(&text) {
        Some(exact) => figure_of(&exact).in_pixels(scale).resembles(&now).then(|| vec![exact]),
        None => (text.is_empty() && now.position == [0.0; 2]).then(Vec::new),
    }
}

fn restored(properties: Properties) -> Properties {
    properties
        .into_iter()
        .map(|(name, value)| (escape::restore(name), escape::restore(value)))
        .collect()
}

/// Sorts the objects back into rooms and roles, and joins those that have several shapes.
pub(super) fn restore(dungeon: &mut Dungeon, report: &mut Report) {
    dungeon.properties.remove(names::SKELETON);
    dungeon.properties = restored(std::mem::take(&mut dungeon.properties));
    let (mut objects, mut places) =
        (std::mem::take(&mut dungeon.objects), HashMap::<String, usize>::new());
    objects.sort_by_key(|object| object.id.parse().unwrap_or(u64::MAX));
    for mut object in objects {
        let mut take = |name: &str| object.properties.remove(name).map(escape::restore);
        let [owner, tile, id, group] =
            [names::PART_OF, names::SYMBOL, names::ID, names::GROUP].map(&mut take);
        if let Some(&place) = owner.and_then(|owner| places.get(&owner)) {
            dungeon.objects[place].shapes.append(&mut object.shapes);
            continue;
        }
        let (name, properties) = (escape::restore(object.name), restored(object.properties));
        if object.group == names::ROOMS {
            match object.shapes.first() {
                Some(shape) => dungeon.rooms.push(Room {
                    name,
                    properties,
                    ..Room::new(cells_under(shape.bounds(), dungeon))
                }),
                None => report.warn(format!("room {} has no shape, and is left out", object.id)),
            }
            continue;
        }
        let tile: Option<Tile> = tile.and_then(|symbol| dungeon.legend.get(symbol.parse().ok()?));
        let (role, own_group) = match object.group.as_str() {
            names::WALLS => (Role::Wall(tile.unwrap_or(Dungeon::WALL)), String::new()),
            names::SPAWNS => (Role::Spawn, String::new()),
            names::TRIGGERS => (Role::Trigger, String::new()),
            names::OTHERS => (Role::Other, String::new()),
            _ => (object.role, object.group),
        };
        places.insert(object.id, dungeon.objects.len());
        dungeon.objects.push(Object {
            role: if object.shapes.is_empty() { Role::Other } else { role },
            id: id.unwrap_or_default(),
            name,
            class: escape::restore(object.class),
            group: group.unwrap_or(own_group),
            properties,
            ..object
        });
    }
}

fn cells_under(Aabb { min, max }: Aabb, dungeon: &Dungeon) -> Area {
    let size = dungeon.tile_size().to_array();
    let [first, end] = [min, max].map(|at| {
        [0, 1].map(|axis| (f64::from(at.to_array()[axis]) / f64::from(size[axis])).round() as i32)
    });
    Area::new(first, [0, 1].map(|axis| end[axis].abs_diff(first[axis])))
}
