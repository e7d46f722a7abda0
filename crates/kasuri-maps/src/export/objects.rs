//! Exports rooms and objects as object layers, one layer for each role.

use kasuri::{Point, Shape};

use super::names;
use super::properties::{pairs, write_properties};
use crate::error::Result;
use crate::geometry::{Affine, ObjectGeometry, Primitive, Xy, geometry_of};
use crate::model::{Dungeon, Object, Role, Room};
use crate::xml::{self, XmlWriter, joined};

/// The name and colour of each object layer.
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

/// Writes the object layers. Ids increase through the rooms and then the objects, so that the
/// importer can restore their order.
pub(super) fn write(out: &mut XmlWriter, dungeon: &Dungeon, scale: Xy) -> Result<()> {
    for ((name, color), id) in LAYERS.into_iter().zip(2..) {
        out.start("objectgroup")
            .attribute("id", id)
            .attribute("name", name)
            .attribute("color", color);
        for (room, id) in dungeon.rooms.iter().zip(1..).filter(|_| name == names::ROOMS) {
            write_room(out, room, id, dungeon, scale)
                .map_err(|error| error.context(format_args!("room {}", id - 1)))?;
        }
        let mut id = 1 + dungeon.rooms.len();
        for (index, object) in dungeon.objects.iter().enumerate() {
            if layer_of(object.role) == name {
                write_object(out, object, id, dungeon, scale)
                    .map_err(|error| error.context(object.label(index)))?;
            }
            id += parts(object);
        }
        out.end();
    }
    Ok(())
}

/// A shape's geometry in pixels, and also its exact XML if a round trip through Tiled would change
/// it.
fn to_pixels(shape: &Shape, scale: Xy) -> Result<(ObjectGeometry, Option<String>)> {
    let (text, geometry) = (xml::shape_to_text(shape)?, geometry_of(shape).in_pixels(scale));
    let saved = geometry.rounded_as_saved();
    let round_trips = saved
        .shapes(Affine::scale(scale))
        .is_ok_and(|shapes| shapes == std::slice::from_ref(shape));
    Ok(if round_trips { (saved, None) } else { (geometry, Some(text)) })
}

fn write_room(
    out: &mut XmlWriter,
    room: &Room,
    id: usize,
    dungeon: &Dungeon,
    scale: Xy,
) -> Result<()> {
    let (geometry, exact_xml) = to_pixels(&dungeon.bounds_of(room.area).into(), scale)?;
    out.start("object").attribute("id", id).label("name", &room.name);
    let extras = (!room.extras.is_empty())
        .then(|| xml::extras_to_text(&room.extras, None, &room.properties))
        .transpose()?;
    let notes = [(names::SHAPE, &exact_xml), (names::EXTRAS, &extras)];
    let notes = notes.into_iter().filter_map(|(name, xml)| Some((name, xml.as_deref()?)));
    finish_object(out, &geometry, pairs(&room.properties)?.chain(notes))
}

fn write_object(
    out: &mut XmlWriter,
    object: &Object,
    first_id: usize,
    dungeon: &Dungeon,
    scale: Xy,
) -> Result<()> {
    object.check_has_shape()?;
    let symbol = match object.role {
        Role::Wall(tile) if tile != Dungeon::WALL => dungeon.definition(tile)?.symbol.to_string(),
        _ => String::new(),
    };
    let nowhere = || geometry_of(&Point::new([0.0; 2]).into());
    for part in 0..parts(object) {
        let shape = object.shapes.get(part);
        let (geometry, exact_xml) =
            shape.map_or(Ok((nowhere(), Some(String::new()))), |shape| to_pixels(shape, scale))?;
        out.start("object")
            .attribute("id", first_id + part)
            .label("name", &object.name)
            .label("type", &object.class);
        let mut properties: Vec<(&str, &str)> =
            exact_xml.iter().map(|exact_xml| (names::SHAPE, exact_xml.as_str())).collect();
        let number = if parts(object) > 1 { part.to_string() } else { String::new() };
        let extras = match part == 0 && !object.extras.is_empty() {
            true => xml::extras_to_text(&object.extras, Some(&object.shapes), &object.properties)?,
            false => String::new(),
        };
        let notes = [
            (names::SYMBOL, symbol.as_str()),
            (names::ID, &object.id),
            (names::GROUP, &object.group),
            (names::PART, &number),
            (names::EXTRAS, &extras),
        ];
        properties.extend(notes.into_iter().filter(|(_, value)| !value.is_empty()));
        properties.extend(pairs(&object.properties)?);
        finish_object(out, &geometry, properties.into_iter())?;
    }
    Ok(())
}

fn finish_object<'a>(
    out: &mut XmlWriter,
    geometry: &ObjectGeometry,
    properties: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<()> {
    let ObjectGeometry { primitive, position: [x, y], size: [width, height], degrees } = geometry;
    out.attribute("x", x).attribute("y", y);
    for (name, value) in [("width", width), ("height", height), ("rotation", degrees)] {
        if *value != 0.0 {
            out.attribute(name, value);
        }
    }
    write_properties(out, properties)?;
    // The loader counts the shape and each of its points towards the element limit.
    out.count_elements(1 + primitive.points().len());
    let points = joined(primitive.points().iter().map(|point| joined(point, ",")), " ");
    match primitive {
        Primitive::Rectangle => {}
        Primitive::Ellipse => out.start("ellipse").end(),
        Primitive::Capsule => out.start("capsule").end(),
        Primitive::Point => out.start("point").end(),
        Primitive::Polygon(_) => out.start("polygon").attribute("points", points).end(),
        Primitive::Polyline(_) => out.start("polyline").attribute("points", points).end(),
    }
    out.end();
    out.check()
}
