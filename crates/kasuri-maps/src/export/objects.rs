//! Rooms and objects as object layers, one for each role.

use kasuri::{Point, Shape};

use super::names;
use super::properties::{pairs, write_properties};
use crate::error::Result;
use crate::figures::{Affine, Drawn, Figure, Xy, figure_of};
use crate::model::{Dungeon, Object, Role, Room};
use crate::xml::{self, Writer, joined};

/// Their names and colours.
pub(super) const LAYERS: [(&str, &str); 5] = [
    (names::ROOMS, "#8a8f9e"),
    (names::OTHERS, "#3d7fe0"),
    (names::TRIGGERS, "#e39a00"),
    (names::WALLS, "#d2453d"),
    (names::SPAWNS, "#14a35a"),
];

fn parts(object: &Object) -> usize {
    object.shapes.len().max(1)
}

pub(super) fn count(dungeon: &Dungeon) -> usize {
    dungeon.rooms.len() + dungeon.objects.iter().map(parts).sum::<usize>()
}

fn layer_of(role: Role) -> &'static str {
    match role {
        Role::Spawn => names::SPAWNS,
        Role::Trigger => names::TRIGGERS,
        Role::Wall(_) => names::WALLS,
        Role::Other => names::OTHERS,
    }
}

/// Ids count up through the rooms and then the objects, which keeps their order.
pub(super) fn write(out: &mut Writer, dungeon: &Dungeon, scale: Xy) -> Result<()> {
    for ((name, color), id) in LAYERS.into_iter().zip(2..) {
        out.start("objectgroup")
            .attribute("id", id)
            .attribute("name", name)
            .attribute("color", color);
        for (room, id) in dungeon.rooms.iter().zip(1..).filter(|_| name == names::ROOMS) {
            write_room(out, room, id, dungeon, scale)
                .map_err(|error| error.about(format_args!("room {}", id - 1)))?;
        }
        let mut id = 1 + dungeon.rooms.len();
        for (index, object) in dungeon.objects.iter().enumerate() {
            if layer_of(object.role) == name {
                write_object(out, object, id, dungeon, scale)
                    .map_err(|error| error.about(object.label(index)))?;
            }
            id += parts(object);
        }
        out.end();
    }
    Ok(())
}

/// A shape in pixels, and its own XML unless it comes back from Tiled as it is.
fn drawn(shape: &Shape, scale: Xy) -> Result<(Drawn, Option<String>)> {
    let (text, drawn) = (xml::shape_to_text(shape)?, figure_of(shape).in_pixels(scale));
    let saved = drawn.shortened();
    let comes_back = saved
        .shapes(Affine::scale(scale))
        .is_ok_and(|shapes| shapes == std::slice::from_ref(shape));
    Ok(if comes_back { (saved, None) } else { (drawn, Some(text)) })
}

fn write_room(
    out: &mut Writer,
    room: &Room,
    id: usize,
    dungeon: &Dungeon,
    scale: Xy,
) -> Result<()> {
    let (drawn, hint) = drawn(&dungeon.bounds_of(room.area).into(), scale)?;
    out.start("object").attribute("id", id).label("name", &room.name);
    let own = pairs(&room.properties)?;
    finish_object(out, &drawn, own.chain(hint.as_deref().map(|hint| (names::SHAPE, hint))))
}

fn write_object(
    out: &mut Writer,
    object: &Object,
    first_id: usize,
    dungeon: &Dungeon,
    scale: Xy,
) -> Result<()> {
    object.check_place()?;
    let symbol = match object.role {
        Role::Wall(tile) if tile != Dungeon::WALL => dungeon.definition(tile)?.symbol.to_string(),
        _ => String::new(),
    };
    let nowhere = || figure_of(&Point::new([0.0; 2]).into());
    for part in 0..parts(object) {
        let shape = object.shapes.get(part);
        let (drawn, hint) =
            shape.map_or(Ok((nowhere(), Some(String::new()))), |shape| drawn(shape, scale))?;
        out.start("object")
            .attribute("id", first_id + part)
            .label("name", &object.name)
            .label("type", &object.class);
        let mut properties: Vec<(&str, &str)> =
            hint.iter().map(|hint| (names::SHAPE, hint.as_str())).collect();
        let number = if parts(object) > 1 { part.to_string() } else { String::new() };
        let notes = [
            (names::SYMBOL, symbol.as_str()),
            (names::ID, &object.id),
            (names::GROUP, &object.group),
            (names::PART, &number),
        ];
        properties.extend(notes.into_iter().filter(|(_, value)| !value.is_empty()));
        properties.extend(pairs(&object.properties)?);
        finish_object(out, &drawn, properties.into_iter())?;
    }
    Ok(())
}

fn finish_object<'a>(
    out: &mut Writer,
    drawn: &Drawn,
    properties: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<()> {
    let Drawn { figure, position: [x, y], size: [width, height], degrees } = drawn;
    out.attribute("x", x).attribute("y", y);
    for (name, value) in [("width", width), ("height", height), ("rotation", degrees)] {
        if *value != 0.0 {
            out.attribute(name, value);
        }
    }
    write_properties(out, properties)?;
    // Loading counts the shape and each of its points as elements.
    out.count_elements(1 + figure.points().len());
    let points = joined(figure.points().iter().map(|point| joined(point, ",")), " ");
    match figure {
        Figure::Rectangle => {}
        Figure::Ellipse => out.start("ellipse").end(),
        Figure::Capsule => out.start("capsule").end(),
        Figure::Point => out.start("point").end(),
        Figure::Polygon(_) => out.start("polygon").attribute("points", points).end(),
        Figure::Polyline(_) => out.start("polyline").attribute("points", points).end(),
    }
    out.end();
    out.check()
}
