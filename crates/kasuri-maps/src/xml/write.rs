//! Writes the dungeon XML format.

use kasuri::{Mask, Point, Shape};

use super::attributes::{self, joined, numbers};
use super::writer::XmlWriter;
use super::{VERSION, cells, escape, shapes};
use crate::error::{Error, Result};
use crate::model::{Dungeon, Extras, Form, Object, Part, Properties, Role, Room, TileDef};

impl Dungeon {
    /// Serialises the dungeon as XML. Equal dungeons with the same [comments](Extras::comments)
    /// give the same text.
    ///
    /// If no centre, size and rotation reproduce a rotated box exactly, it is written as the
    /// polygon of its corners. This can happen to a box that was transformed twice.
    ///
    /// # Errors
    /// If the XML could not be loaded again: an object has a shape that is not
    /// [valid](Shape::validate), no shape or an undefined tile, or the file would exceed the
    /// [limits](crate::limits).
    #[doc(alias = "serialize")]
    pub fn to_xml(&self) -> Result<String> {
        let (mut out, size) = (XmlWriter::new(), self.tile_size());
        let sides = &size.to_array()[..if size.x == size.y { 1 } else { 2 }];
        let is_newest = self.tiles().iter().any(|tile| matches!(tile.form, Form::OneWayShapes(..)));
        out.start("dungeon")
            .attribute("version", if is_newest { VERSION } else { 1 })
            .attribute("tile-size", joined(sides, " "));
        out.end_with(&self.extras, |out| {
            write_properties(out, &self.properties, &self.extras)?;
            self.tiles()[Self::BUILT_IN..].iter().try_for_each(|tile| write_tile(out, tile))?;
            cells::write(out, self)?;
            self.rooms.iter().try_for_each(|room| write_room(out, room))?;
            self.objects.iter().enumerate().try_for_each(|(index, object)| {
                write_object(out, object, self).map_err(|error| error.context(object.label(index)))
            })
        })?;
        out.finish_document()
    }
}

fn write_properties(out: &mut XmlWriter, properties: &Properties, owner: &Extras) -> Result<()> {
    properties.iter().try_for_each(|(name, value)| {
        out.start("property")
            .text_attribute("name", &escape::encode(name))
            .text_attribute("value", &escape::encode(value));
        out.end_with(owner.part(&Part::Property(name.clone())), |_| Ok(()))
    })
}

fn write_contents(
    out: &mut XmlWriter,
    shapes: &[Shape],
    properties: &Properties,
    extras: &Extras,
) -> Result<()> {
    out.end_with(extras, |out| {
        let (of_shapes, none) = (shapes::extras_of(shapes, extras)?, Extras::default());
        for (index, shape) in shapes.iter().enumerate() {
            shapes::start(out, shape)?;
            out.end_with(of_shapes.get(index).map_or(&none, |extras| extras), |_| Ok(()))?;
        }
        write_properties(out, properties, extras)
    })
}

/// The extras of a room or, with `shapes`, an object, as an XML fragment. The fragment has only the
/// shapes and properties that are needed to hold extras.
pub(crate) fn extras_to_text(
    extras: &Extras,
    shapes: Option<&[Shape]>,
    properties: &Properties,
) -> Result<String> {
    let mut out = XmlWriter::fragment();
    out.start(if shapes.is_some() { "object" } else { "room" });
    let shapes = shapes.filter(|_| extras.has_shapes()).unwrap_or_default();
    write_contents(&mut out, shapes, &extras.holders_among(properties), extras)?;
    Ok(out.finish().trim().into())
}

fn write_tile(out: &mut XmlWriter, tile: &TileDef) -> Result<()> {
    let shapes = tile.form.own_shapes().unwrap_or_default();
    out.start("tile").text_attribute("symbol", &tile.symbol.to_string()).label("name", &tile.name);
    if shapes.is_empty() && matches!(tile.form, Form::OneWayShapes(..)) {
        return Err(Error::invalid(format!(
            "tile {:?} is one-way, but has no shapes",
            tile.symbol
        )));
    } else if shapes.is_empty() || tile.form.one_way().is_some() {
        out.attribute("form", attributes::form(&tile.form));
    }
    if tile.blocks != Mask::ALL {
        out.attribute("blocks", attributes::mask(tile.blocks));
    }
    write_contents(out, shapes, &tile.properties, &tile.extras)
}

fn write_room(out: &mut XmlWriter, Room { name, area, properties, extras }: &Room) -> Result<()> {
    out.start("room").label("name", name).attribute("x", area.x).attribute("y", area.y);
    out.attribute("width", area.width).attribute("height", area.height);
    write_contents(out, &[], properties, extras)
}

fn write_object(out: &mut XmlWriter, object: &Object, dungeon: &Dungeon) -> Result<()> {
    object.check_has_shape()?;
    out.start(match object.role {
        Role::Other => "object",
        Role::Spawn => "spawn",
        Role::Trigger => "trigger",
        Role::Wall(_) => "wall",
    });
    out.label("name", &object.name).label("class", &object.class);
    out.label("id", &object.id).label("group", &object.group);
    if let Role::Wall(tile) = object.role {
        if object.extras.attributes().any(|(name, _)| name == "tile") {
            return Err(Error::invalid(
                "it has an attribute \"tile\" of the game's own, so it cannot be a wall",
            ));
        }
        cells::tile_attribute(out, "tile", tile, dungeon)?;
    }
    let is_plain = !object.extras.has_shapes();
    let mut shapes = &object.shapes[..];
    if let [shape @ Shape::Point(Point { at })] = shapes
        && is_plain
    {
        shape.validate()?;
        let cell = dungeon.cell_at(*at);
        match dungeon.center_of(cell) == *at {
            true => out.attribute("cell", joined([cell.x, cell.y], " ")),
            false => out.attribute("at", numbers(*at)),
        };
        shapes = &[];
    }
    write_contents(out, shapes, &object.properties, &object.extras)
}
