//! Tiled's XML.

use std::path::Path;
use std::rc::Rc;

use super::heads;
use crate::error::Result;
use crate::figures::Figure;
use crate::import::data::{Block, Data};
use crate::import::level::{Extent, Item, Layer, Level, Marks, TileData, Tileset};
use crate::limits::MAX_ELEMENTS;
use crate::model::Area;
use crate::values::{POINTS, groups};
use crate::xml::{Parser, Piece, Tag};

fn enter<'a>(text: &'a str, name: &str) -> Result<(Parser<'a>, Tag<'a>)> {
    let (parser, root) = Parser::enter(text)?;
    if root.name() != name {
        return Err(root.error(format!("expected <{name}>, but found <{}>", root.name())));
    }
    Ok((parser, root))
}

/// Reads the rest of an element, and returns its text. What `visit` leaves of a child is skipped.
fn inside<'a>(
    parser: &mut Parser<'a>,
    mut visit: impl FnMut(&mut Parser<'a>, &mut Tag<'a>) -> Result<()>,
) -> Result<String> {
    let (depth, mut text) = (parser.depth(), String::new());
    loop {
        match parser.next()? {
            Piece::Start(mut tag) => {
                visit(parser, &mut tag)?;
                if parser.depth() > depth {
                    parser.skip(&tag)?;
                }
            }
            Piece::Text(piece, _) => text += &piece,
            Piece::End => return Ok(text),
        }
    }
}

fn properties(parser: &mut Parser<'_>, marks: &mut Marks) -> Result<()> {
    members(parser, "", marks).map(drop)
}

/// A member of a class or a list is named after its owner, as in `stats.speed`. Returns the text
/// that stands beside them.
fn members(parser: &mut Parser<'_>, prefix: &str, marks: &mut Marks) -> Result<String> {
    let mut count = 0;
    inside(parser, |parser, tag| {
        let name = match tag.name() {
            "properties" => return members(parser, prefix, marks).map(drop),
            "property" => prefix.to_owned() + &tag.take("name").unwrap_or_default(),
            "item" => format!("{prefix}{count}"),
            _ => return Ok(()),
        };
        count += 1;
        let own_prefix = heads::member_prefix(&name).map_err(|error| tag.place(error))?;
        let (kind, text) =
            (tag.take("type").unwrap_or_default(), members(parser, &own_prefix, marks)?);
        if heads::is_compound(&kind) {
            marks.compounds.insert(name);
        } else {
            let value =
                tag.take("value").filter(|value| !value.is_empty() || text.trim().is_empty());
            marks.properties.insert(name, heads::value_or_default(&kind, value.unwrap_or(text)));
        }
        Ok(())
    })
}

pub(in crate::import) fn map(text: &str, path: &Path) -> Result<Level> {
    let (mut parser, mut root) = enter(text, "map")?;
    let (mut level, mut marks) = (heads::map(&mut root)?, Marks::default());
    inside(&mut parser, |parser, tag| match tag.name() {
        "properties" => properties(parser, &mut marks),
        "tileset" => heads::tileset_use(tag, path, |tag| tileset(parser, tag, path))
            .map(|used| level.tilesets.push(used)),
        _ => layer(parser, tag, None, &mut level, path),
    })?;
    Ok(Level { properties: marks.properties, ..level })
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
    let own = heads::layer(tag, tag.name() == "layer", parent, level)?;
    inside(parser, |parser, child| {
        match child.name() {
            "properties" => properties(parser, &mut level.layers[own].marks)?,
            "object" => level.layers[own].items.push(item(parser, child, path)?),
            "data" => {
                let is_endless = matches!(level.extent, Extent::Endless);
                level.layers[own].blocks =
                    blocks(parser, child, heads::layer_area(tag, level)?, is_endless)?;
            }
            _ => layer(parser, child, Some(own), level, path)?,
        }
        Ok(())
    })
    .map(drop)
}

fn blocks(
    parser: &mut Parser<'_>,
    tag: &mut Tag<'_>,
    area: Area,
    is_endless: bool,
) -> Result<Vec<Block>> {
    let (decoder, mut chunks, mut gids) = (heads::decoder(tag)?, Vec::new(), Vec::new());
    let data = |text: String, gids: Vec<u32>| {
        if gids.is_empty() { decoder(text) } else { Data::List(gids) }
    };
    let tile = |tag: &mut Tag<'_>, gids: &mut Vec<u32>| {
        gids.extend(if tag.name() == "tile" {
            Some(heads::gid(tag)?.unwrap_or_default())
        } else {
            None
        });
        Ok(())
    };
    let text = inside(parser, |parser, child| {
        if child.name() == "chunk" {
            let (area, mut gids) = (heads::chunk_area(child)?, Vec::new());
            let text = inside(parser, |_, child| tile(child, &mut gids))?;
            chunks.push(Block { area, data: data(text, gids) });
        }
        tile(child, &mut gids)
    })?;
    let is_whole = chunks.is_empty() && !(is_endless && gids.is_empty() && text.trim().is_empty());
    Ok(if is_whole { vec![Block { area, data: data(text, gids) }] } else { chunks })
}

fn item(parser: &mut Parser<'_>, tag: &mut Tag<'_>, path: &Path) -> Result<Item> {
    let mut item = heads::item(tag, path)?;
    inside(parser, |parser, child| {
        let points = |child: &mut Tag<'_>| {
            child
                .optional("points", POINTS, |text| groups(text, MAX_ELEMENTS))
                .map(Option::unwrap_or_default)
        };
        let figure = match child.name() {
            "properties" => return properties(parser, &mut item.marks),
            "ellipse" => Figure::Ellipse,
            "capsule" => Figure::Capsule,
            "point" => Figure::Point,
            "polygon" => Figure::Polygon(points(child)?),
            "polyline" => Figure::Polyline(points(child)?),
            "text" => {
                item.marks
                    .properties
                    .entry("text".into())
                    .or_insert(inside(parser, |_, _| Ok(()))?);
                Figure::Rectangle
            }
            _ => return Ok(()),
        };
        item.figure = Some(Rc::new(figure));
        Ok(())
    })?;
    Ok(item)
}

pub(super) fn tileset_file(text: &str, path: &Path) -> Result<Tileset> {
    let (mut parser, mut root) = enter(text, "tileset")?;
    tileset(&mut parser, &mut root, path)
}

fn tileset(parser: &mut Parser<'_>, tag: &mut Tag<'_>, path: &Path) -> Result<Tileset> {
    let mut tileset = heads::tileset(tag)?;
    inside(parser, |parser, child| {
        match child.name() {
            "properties" => properties(parser, &mut tileset.marks)?,
            "grid" => tileset.isometric_grid = heads::isometric_grid(child, &tileset)?,
            "tileoffset" => tileset.offset = heads::pair(child, ["x", "y"])?,
            "tile" => _ = tileset.tiles.insert(heads::tile_id(child)?, tile(parser, child, path)?),
            _ => {}
        }
        Ok(())
    })?;
    Ok(tileset)
}

fn tile(parser: &mut Parser<'_>, tag: &mut Tag<'_>, path: &Path) -> Result<TileData> {
    let mut tile = heads::tile(tag)?;
    inside(parser, |parser, child| {
        match child.name() {
            "properties" => properties(parser, &mut tile.marks)?,
            "image" => tile.size = tile.size.or(heads::size(child, ["width", "height"])?),
            "objectgroup" => heads::add_shapes(&mut tile, shape_layer(parser, child, path)?),
            _ => {}
        }
        Ok(())
    })?;
    Ok(tile)
}

fn shape_layer(parser: &mut Parser<'_>, tag: &mut Tag<'_>, path: &Path) -> Result<Layer> {
    let mut layer = Layer { offset: heads::offset(tag)?, ..Layer::default() };
    inside(parser, |parser, child| match child.name() {
        "properties" => properties(parser, &mut layer.marks),
        "object" => item(parser, child, path).map(|shape| layer.items.push(shape)),
        _ => Ok(()),
    })?;
    Ok(layer)
}

pub(super) fn template(text: &str, path: &Path) -> Result<Item> {
    let ((mut parser, root), mut used, mut object) = (enter(text, "template")?, None, None);
    inside(&mut parser, |parser, child| {
        match child.name() {
            "tileset" => {
                used = Some(heads::tileset_use(child, path, |tag| tileset(parser, tag, path))?)
            }
            "object" => object = Some(item(parser, child, path)?),
            _ => {}
        }
        Ok(())
    })?;
    Ok(Item { tileset: used, ..object.ok_or_else(|| root.error("the template has no <object>"))? })
}
