//! Reads the dungeon XML format by recursive descent. Anything unknown is kept in [`Extras`].

use kasuri::{Mask, Point, Shape};

use super::extras::{read_children, read_text};
use super::parser::Parser;
use super::tag::Tag;
use super::{VERSION, attributes, cells, escape, shapes};
use crate::error::{Error, Quoted, Result};
use crate::model::{
    Area, DEFAULT_TILE_SIZE, Dungeon, Extras, Form, Object, Part, Properties, Role, Room, TileDef,
};
use crate::values::{COUNT, INTEGER, PAIR, POSITIVE_COUNT, pair, parsed};

pub(crate) fn read(text: &str) -> Result<Dungeon> {
    let (mut parser, mut root) = Parser::enter(text)?;
    if root.name() != "dungeon" {
        return Err(root.error(format!(
            "<{}> is not a map: a dungeon starts with <dungeon>, and a Tiled map with <map>",
            root.name()
        )));
    }
    let number =
        |text: &str| Some((parsed::<f64>(text).filter(|&number| number >= 1.0)?, text.to_owned()));
    let (version, written) = root.required("version", POSITIVE_COUNT, number)?;
    if version > VERSION.into() {
        return Err(root.locate(Error::newer(
            "the dungeon format",
            &written[..written.len().min(20)],
            VERSION,
        )));
    }
    let size = |text: &str| parsed(text).map(|side| [side; 2]).or_else(|| pair(text));
    let size = root.optional("tile-size", "one number or two", size)?;
    let mut dungeon = Dungeon::chunked(size.unwrap_or([DEFAULT_TILE_SIZE; 2]))
        .map_err(|error| root.locate(error))?;

    // Tiles may be declared after they are used, so a first pass reads only the tiles.
    let mut ahead = parser.clone();
    ahead.comments_from = ahead.offset();
    while let Some(mut tag) = ahead.child()? {
        if tag.name() == "tile" {
            dungeon.define(read_tile(&mut ahead, &mut tag)?).map_err(|error| tag.locate(error))?;
        } else {
            ahead.skip_commented(&tag)?;
        }
    }
    parser.warnings = ahead.warnings;
    let mut has_cells = false;
    let unknown = read_children(&mut parser, &mut root, |parser, tag, _| {
        match tag.name() {
            "tile" => _ = parser.skip_commented(tag)?,
            "grid" | "chunks" if std::mem::replace(&mut has_cells, true) => {
                return Err(tag.error("a dungeon has only one <grid> or <chunks>"));
            }
            "grid" | "chunks" => cells::read(parser, tag, &mut dungeon)?,
            "row" | "chunk" => {
                return Err(tag.error("rows belong in a <grid>, and chunks in <chunks>"));
            }
            "property" => read_property(parser, tag, &mut dungeon.properties, &mut dungeon.extras)?,
            "room" => dungeon.rooms.push(read_room(parser, tag)?),
            "spawn" | "trigger" | "wall" | "object" => {
                dungeon.objects.push(read_object(parser, tag, &dungeon)?)
            }
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    (dungeon.extras.attributes, dungeon.extras.elements) = (unknown.attributes, unknown.elements);
    dungeon.extras.comments = unknown.comments;
    dungeon.warnings = parser.warnings;
    has_cells.then_some(dungeon).ok_or_else(|| root.error("a dungeon needs a <grid> or <chunks>"))
}

/// The inverse of [`extras_to_text`](super::extras_to_text).
pub(crate) fn extras_from_text(text: &str) -> Result<Extras> {
    let (mut parser, mut tag) = Parser::enter(text)?;
    let mut shapes = (tag.name() == "object").then(Vec::new);
    read_contents(&mut parser, &mut tag, shapes.as_mut()).map(|(_, extras)| extras)
}

/// Reads an element's properties, and also its shapes if `shapes` is given.
fn read_contents(
    parser: &mut Parser<'_>,
    tag: &mut Tag<'_>,
    mut shapes: Option<&mut Vec<Shape>>,
) -> Result<(Properties, Extras)> {
    let (mut properties, mut parts) = (Properties::new(), shapes::ShapeParts::default());
    let mut of_shapes = Vec::new();
    let mut extras = read_children(parser, tag, |parser, child, extras| {
        if child.name() == "property" {
            return read_property(parser, child, &mut properties, extras).map(|()| true);
        }
        let Some(shapes) = &mut shapes else { return Ok(false) };
        let Some(shape) = shapes::read(child)? else { return Ok(false) };
        let shape_extras = read_children(parser, child, |_, _, _| Ok(false))?;
        if !shape_extras.is_empty() {
            of_shapes.push((shapes.len(), parts.next(&shape)?, shape_extras));
        }
        shapes.push(shape);
        Ok(true)
    })?;
    let count = shapes.map_or(0, |shapes| shapes.len());
    for (index, part, mut shape_extras) in of_shapes {
        if let Some(comments) = &mut shape_extras.comments {
            comments.shape_position = Some((index, count));
        }
        extras.set_part(part, shape_extras);
    }
    Ok((properties, extras))
}

fn read_property(
    parser: &mut Parser<'_>,
    tag: &mut Tag<'_>,
    properties: &mut Properties,
    owner: &mut Extras,
) -> Result<()> {
    let name = tag.take("name").ok_or_else(|| tag.error("<property> needs the attribute name"))?;
    let (name, value, mut text) = (escape::decode(name), tag.take("value"), String::new());
    let extras = read_text(parser, tag, |piece, _| {
        text += piece;
        Ok(())
    })?;
    if value.is_some() && !text.trim().is_empty() {
        return Err(tag.error(format!("the property {} has both a value and text", Quoted(&name))));
    } else if properties.insert(name.clone(), escape::decode(value.unwrap_or(text))).is_some() {
        return Err(tag.error(format!("the property {} is given twice", Quoted(&name))));
    }
    owner.set_part(Part::Property(name), extras);
    Ok(())
}

fn read_tile(parser: &mut Parser<'_>, tag: &mut Tag<'_>) -> Result<TileDef> {
    let symbol = tag.required("symbol", "one character", parsed)?;
    let (name, form) =
        (tag.text("name"), tag.optional("form", attributes::FORM_HELP, attributes::read_form)?);
    let blocks =
        tag.optional("blocks", attributes::MASK_HELP, attributes::read_mask)?.unwrap_or(Mask::ALL);
    let mut shapes = Vec::new();
    let (properties, extras) = read_contents(parser, tag, Some(&mut shapes))?;
    let form = match (form, shapes.is_empty()) {
        (None, true) => {
            return Err(tag.error(format!(
                "<tile> needs shapes, or the attribute form: {}",
                attributes::FORM_HELP
            )));
        }
        (None | Some(Form::Shapes(_)), _) => Form::Shapes(shapes),
        (Some(form), true) => form,
        (Some(Form::OneWay(side)), false) => Form::OneWayShapes(side, shapes),
        (Some(_), false) => {
            return Err(tag.error("a tile with shapes can have no other form, except one-way"));
        }
    };
    Ok(TileDef { symbol, name, form, blocks, properties, extras })
}

fn read_room(parser: &mut Parser<'_>, tag: &mut Tag<'_>) -> Result<Room> {
    let min = [tag.required("x", INTEGER, parsed)?, tag.required("y", INTEGER, parsed)?];
    let size = [tag.required("width", COUNT, parsed)?, tag.required("height", COUNT, parsed)?];
    let (name, (properties, extras)) = (tag.text("name"), read_contents(parser, tag, None)?);
    Ok(Room { name, area: Area::new(min, size), properties, extras })
}

fn read_object(parser: &mut Parser<'_>, tag: &mut Tag<'_>, dungeon: &Dungeon) -> Result<Object> {
    let role = match tag.name() {
        "spawn" => Role::Spawn,
        "trigger" => Role::Trigger,
        "wall" => Role::Wall(cells::take_tile(tag, "tile", dungeon)?),
        _ => Role::Other,
    };
    let [name, class, id, group] = ["name", "class", "id", "group"].map(|key| tag.text(key));
    let cell = tag.optional("cell", "two whole numbers", pair::<i32>)?;
    let mut shapes: Vec<Shape> = match (cell, tag.optional("at", PAIR, pair::<f32>)?) {
        (Some(_), Some(_)) => return Err(tag.error("give cell or at, but not both")),
        (cell, at) => {
            let at = at.or(cell.map(|cell| dungeon.center_of(cell).into()));
            at.map(|at| Point::new(at).into()).into_iter().collect()
        }
    };
    shapes.iter().try_for_each(Shape::validate).map_err(|error| tag.locate(error))?;
    let has_point = !shapes.is_empty();
    let (properties, extras) = read_contents(parser, tag, Some(&mut shapes))?;
    if has_point && shapes.len() > 1 {
        return Err(tag.error("give cell, at or shapes, but only one of them: shapes lie in the world, not in the cell"));
    } else if shapes.is_empty() && role != Role::Other {
        return Err(tag.error(format!("<{}> needs a position: cell, at or a shape", tag.name())));
    }
    Ok(Object { role, name, class, id, group, shapes, properties, extras })
}
