//! Reads Tiled's XML formats by recursive descent over the pull [`Parser`]. Unknown elements are
//! skipped.

use std::path::Path;
use std::rc::Rc;

use super::attributes;
use crate::error::Result;
use crate::geometry::Primitive;
use crate::import::data::{LayerData, TileBlock};
use crate::import::level::{EditorLayer, EditorObject, Level, MapSize, TileData, Tileset};
use crate::import::metadata::{Compound, Metadata};
use crate::limits::MAX_ELEMENTS;
use crate::model::Area;
use crate::values::{POINTS, groups};
use crate::xml::{Parser, Tag, Token};

fn enter<'a>(text: &'a str, name: &str) -> Result<(Parser<'a>, Tag<'a>)> {
    let (parser, root) = Parser::enter(text)?;
    if root.name() != name {
        return Err(root.error(format!("expected <{name}>, but found <{}>", root.name())));
    }
    Ok((parser, root))
}

/// Visits the children of the current element, and returns its text. Whatever `visit` does not read
/// of a child is skipped.
fn inside<'a>(
    parser: &mut Parser<'a>,
    mut visit: impl FnMut(&mut Parser<'a>, &mut Tag<'a>) -> Result<()>,
) -> Result<String> {
    let (depth, mut text) = (parser.depth(), String::new());
    loop {
        match parser.next()? {
            Token::Start(mut tag) => {
                visit(parser, &mut tag)?;
                if parser.depth() > depth {
                    parser.skip(&tag)?;
                }
            }
            Token::Text(piece, _) => text += &piece,
            Token::End => return Ok(text),
        }
    }
}

fn properties(parser: &mut Parser<'_>, metadata: &mut Metadata) -> Result<()> {
    members(parser, "", metadata).map(drop)
}

/// Reads properties, and returns the text of the current element. Members of a class or a list are
/// flattened to names such as `stats.speed`.
fn members(parser: &mut Parser<'_>, prefix: &str, metadata: &mut Metadata) -> Result<String> {
    let mut count = 0;
    inside(parser, |parser, tag| {
        let name = match tag.name() {
            "properties" => return members(parser, prefix, metadata).map(drop),
            "property" => prefix.to_owned() + &tag.take("name").unwrap_or_default(),
            "item" => format!("{prefix}{count}"),
            _ => return Ok(()),
        };
        count += 1;
        let own_prefix = attributes::member_prefix(&name).map_err(|error| tag.locate(error))?;
        let (kind, text) =
            (tag.take("type").unwrap_or_default(), members(parser, &own_prefix, metadata)?);
        let compound = Compound::of(&kind, tag.take("propertytype").unwrap_or_default());
        let is_flattened = compound.as_ref().is_some_and(Compound::is_flattened);
        metadata.compounds.extend(compound.map(|compound| (name.clone(), compound)));
        if !is_flattened {
            let value = tag
                .take("value")
                .or_else(|| tag.take("default"))
                .filter(|value| !value.is_empty() || text.trim().is_empty());
            metadata
                .properties
                .insert(name, attributes::value_or_default(&kind, value.unwrap_or(text)));
        }
        Ok(())
    })
}

pub(in crate::import) fn map(text: &str, path: &Path) -> Result<Level> {
    let (mut parser, mut root) = enter(text, "map")?;
    let mut level = attributes::map(&mut root)?;
    inside(&mut parser, |parser, tag| match tag.name() {
        "properties" => properties(parser, &mut level.metadata),
        "tileset" => attributes::tileset_ref(tag, path, |tag| tileset(parser, tag, path))
            .map(|used| level.tilesets.push(used)),
        _ => layer(parser, tag, None, &mut level, path),
    })?;
    parser.take_comments(text.trim_start_matches('\u{feff}').len(), &mut level.comments);
    Ok(level)
}

fn layer(
    parser: &mut Parser<'_>,
    tag: &mut Tag<'_>,
    parent: Option<usize>,
    level: &mut Level,
    path: &Path,
) -> Result<()> {
    if !["layer", "objectgroup", "group"].contains(&tag.name()) {
        return Ok(());
    }
    let index = attributes::layer(tag, tag.name() == "layer", parent, level)?;
    inside(parser, |parser, child| {
        match child.name() {
            "properties" => properties(parser, &mut level.layers[index].metadata)?,
            "object" => level.add_object(index, read_object(parser, child, path)?)?,
            "data" => {
                let is_infinite = matches!(level.extent, MapSize::Infinite);
                level.layers[index].blocks =
                    blocks(parser, child, attributes::layer_area(tag, level)?, is_infinite)?;
            }
            _ => layer(parser, child, Some(index), level, path)?,
        }
        Ok(())
    })
    .map(drop)
}

fn blocks(
    parser: &mut Parser<'_>,
    tag: &mut Tag<'_>,
    area: Area,
    is_infinite: bool,
) -> Result<Vec<TileBlock>> {
    let (decoder, mut chunks, mut gids) = (attributes::decoder(tag)?, Vec::new(), Vec::new());
    let data = |text: String, gids: Vec<u32>| {
        if gids.is_empty() { decoder(text) } else { LayerData::List(gids) }
    };
    let tile = |tag: &mut Tag<'_>, gids: &mut Vec<u32>| {
        gids.extend(if tag.name() == "tile" {
            Some(attributes::gid(tag)?.unwrap_or_default())
        } else {
            None
        });
        Ok(())
    };
    let text = inside(parser, |parser, child| {
        if child.name() == "chunk" {
            let (area, mut gids) = (attributes::chunk_area(child)?, Vec::new());
            let text = inside(parser, |_, child| tile(child, &mut gids))?;
            chunks.push(TileBlock { area, data: data(text, gids) });
        }
        tile(child, &mut gids)
    })?;
    let is_whole = chunks.is_empty() && !(is_infinite && gids.is_empty() && text.trim().is_empty());
    Ok(if is_whole { vec![TileBlock { area, data: data(text, gids) }] } else { chunks })
}

fn read_object(parser: &mut Parser<'_>, tag: &mut Tag<'_>, path: &Path) -> Result<EditorObject> {
    let mut item = attributes::read_object(tag, path)?;
    inside(parser, |parser, child| {
        let points = |child: &mut Tag<'_>| {
            child
                .optional("points", POINTS, |text| groups(text, MAX_ELEMENTS))
                .map(Option::unwrap_or_default)
        };
        let primitive = match child.name() {
            "properties" => return properties(parser, &mut item.metadata),
            "ellipse" => Primitive::Ellipse,
            "capsule" => Primitive::Capsule,
            "point" => Primitive::Point,
            "polygon" => Primitive::Polygon(points(child)?),
            "polyline" => Primitive::Polyline(points(child)?),
            "text" => {
                item.metadata
                    .properties
                    .entry("text".into())
                    .or_insert(inside(parser, |_, _| Ok(()))?);
                Primitive::Rectangle
            }
            _ => return Ok(()),
        };
        item.primitive = Some(Rc::new(primitive));
        Ok(())
    })?;
    Ok(item)
}

pub(super) fn tileset_file(text: &str, path: &Path) -> Result<Tileset> {
    let (mut parser, mut root) = enter(text, "tileset")?;
    tileset(&mut parser, &mut root, path)
}

fn tileset(parser: &mut Parser<'_>, tag: &mut Tag<'_>, path: &Path) -> Result<Tileset> {
    let mut tileset = attributes::tileset(tag)?;
    inside(parser, |parser, child| {
        match child.name() {
            "properties" => properties(parser, &mut tileset.metadata)?,
            "grid" => tileset.isometric_grid = attributes::isometric_grid(child, &tileset)?,
            "tileoffset" => tileset.offset = attributes::pair(child, ["x", "y"])?,
            "tile" => {
                _ = tileset.tiles.insert(attributes::tile_id(child)?, tile(parser, child, path)?)
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(tileset)
}

fn tile(parser: &mut Parser<'_>, tag: &mut Tag<'_>, path: &Path) -> Result<TileData> {
    let mut tile = attributes::tile(tag)?;
    inside(parser, |parser, child| {
        match child.name() {
            "properties" => properties(parser, &mut tile.metadata)?,
            "animation" => {
                inside(parser, |_, frame| {
                    attributes::frame(frame).map(|id| tile.first_frame = tile.first_frame.or(id))
                })?;
            }
            "image" => tile.size = tile.size.or(attributes::size(child, ["width", "height"])?),
            "objectgroup" => attributes::add_shapes(&mut tile, shape_layer(parser, child, path)?),
            _ => {}
        }
        Ok(())
    })?;
    Ok(tile)
}

fn shape_layer(parser: &mut Parser<'_>, tag: &mut Tag<'_>, path: &Path) -> Result<EditorLayer> {
    let mut layer = EditorLayer { offset: attributes::offset(tag)?, ..EditorLayer::default() };
    inside(parser, |parser, child| match child.name() {
        "properties" => properties(parser, &mut layer.metadata),
        "object" => read_object(parser, child, path).map(|shape| layer.objects.push(shape)),
        _ => Ok(()),
    })?;
    Ok(layer)
}

pub(super) fn template(text: &str, path: &Path) -> Result<EditorObject> {
    let ((mut parser, root), mut used, mut object) = (enter(text, "template")?, None, None);
    inside(&mut parser, |parser, child| {
        match child.name() {
            "tileset" => {
                used = Some(attributes::tileset_ref(child, path, |tag| tileset(parser, tag, path))?)
            }
            "object" => object = Some(read_object(parser, child, path)?),
            _ => {}
        }
        Ok(())
    })?;
    Ok(EditorObject {
        tileset: used,
        ..object.ok_or_else(|| root.error("the template has no <object>"))?
    })
}

/// Each class of an old project's file of object types, with its defaults.
pub(super) fn object_types(text: &str) -> Result<Vec<(String, Metadata)>> {
    let ((mut parser, _), mut classes) = (enter(text, "objecttypes")?, Vec::new());
    inside(&mut parser, |parser, tag| {
        let mut defaults = Metadata::default();
        properties(parser, &mut defaults)
            .map(|()| classes.push((tag.take("name").unwrap_or_default(), defaults)))
    })?;
    Ok(classes)
}
