//! Tiled's JSON, also as it was before Tiled 1.2.

use std::path::Path;
use std::rc::Rc;

use super::heads;
use crate::error::{Quoted, Result};
use crate::figures::{Figure, Xy};
use crate::import::data::{Block, Data};
use crate::import::json::{Json, Members};
use crate::import::level::{Item, Level, TileData, Tileset, TilesetUse};
use crate::model::{Area, Properties};
use crate::xml::Tag;

fn properties(owner: &Members<'_>) -> Result<Properties> {
    properties_in(owner.get("properties"), &owner.tag("properties"))
}

fn properties_in(list: Option<Json<'_>>, owner: &Tag<'_>) -> Result<Properties> {
    let mut all = Properties::new();
    match list {
        Some(old) if old.is_object() => {
            old.members()?
                .all()
                .try_for_each(|(name, value)| property(name.into(), value, owner, &mut all))?;
        }
        Some(list) => list.each(|entry| {
            let entry = entry.members()?;
            entry
                .get("value")
                .map_or(Ok(()), |value| property(entry.text("name"), value, owner, &mut all))
        })?,
        None => {}
    }
    Ok(all)
}

/// A member of a class or a list is named after its owner, as in `stats.speed`.
fn property(name: String, value: Json<'_>, owner: &Tag<'_>, all: &mut Properties) -> Result<()> {
    let (prefix, mut count) = (heads::member_prefix(&name, owner)?, 0);
    if value.is_object() {
        value
            .members()?
            .all()
            .try_for_each(|(member, value)| property(prefix.clone() + member, value, owner, all))
    } else if value.inside_array().is_some() {
        value.each(|item| {
            count += 1;
            property(
                format!("{prefix}{}", count - 1),
                item.members()?.required("value")?,
                owner,
                all,
            )
        })
    } else {
        all.insert(name, value.text());
        Ok(())
    }
}

pub(in crate::import) fn map(root: &Members<'_>, path: &Path) -> Result<Level> {
    let mut level = heads::map(&mut root.tag("map"))?;
    level.properties = properties(root)?;
    level.tilesets = root.list("tilesets", |used| tileset_use(&used, path))?;
    root.each("layers", |own| layer(&own, None, &mut level, path))?;
    Ok(level)
}

fn layer(
    members: &Members<'_>,
    parent: Option<usize>,
    level: &mut Level,
    path: &Path,
) -> Result<()> {
    if members.text("type") == "imagelayer" {
        return Ok(());
    }
    let mut tag = members.tag("layer");
    let (own, decoder) = (heads::layer(&mut tag, parent, level)?, heads::decoder(&mut tag)?);
    let block = |data: Json<'_>, area: Area| Block {
        area,
        data: data
            .inside_array()
            .map_or_else(|| decoder(data.text()), |gids| Data::Csv(gids.into())),
    };
    let mut blocks = members.list("chunks", |chunk| {
        Ok(block(chunk.required("data")?, heads::chunk_area(&mut chunk.tag("chunk"))?))
    })?;
    if let Some(data) = members.get("data") {
        blocks.push(block(data, heads::layer_area(&mut tag, level)?));
    }
    let layer_itself = &mut level.layers[own];
    (layer_itself.blocks, layer_itself.marks.properties) = (blocks, properties(members)?);
    layer_itself.items = members.list("objects", |object| item(&object, path))?;
    members.each("layers", |inner| layer(&inner, Some(own), level, path))
}

fn item(members: &Members<'_>, path: &Path) -> Result<Item> {
    let mut item = heads::item(&mut members.tag("object"), path)?;
    let points = |key: &str| -> Result<Vec<Xy>> {
        members.list(key, |point| heads::pair(&mut point.tag("point"), ["x", "y"]))
    };
    let flagged =
        [("ellipse", Figure::Ellipse), ("capsule", Figure::Capsule), ("point", Figure::Point)];
    item.marks.properties = properties(members)?;
    let figure = if members.get("polygon").is_some() {
        Some(Figure::Polygon(points("polygon")?))
    } else if members.get("polyline").is_some() {
        Some(Figure::Polyline(points("polyline")?))
    } else if let Some(text) = members.get("text") {
        item.marks.properties.entry("text".into()).or_insert(text.members()?.text("text"));
        Some(Figure::Rectangle)
    } else {
        flagged.into_iter().find(|(key, _)| members.text(key) == "true").map(|(_, figure)| figure)
    };
    Ok(Item { figure: figure.map(Rc::new), ..item })
}

fn tileset_use(members: &Members<'_>, path: &Path) -> Result<TilesetUse> {
    heads::tileset_use(&mut members.tag("tileset"), path, |_| tileset(members, path))
}

pub(super) fn tileset(members: &Members<'_>, path: &Path) -> Result<Tileset> {
    let mut tag = members.tag("tileset");
    if let Some(other) = tag.take("type").filter(|kind| kind != "tileset") {
        return Err(tag.error(format!("expected a tileset, but found {}", Quoted(&other))));
    }
    let mut tileset = heads::tileset(&mut tag)?;
    tileset.marks.properties = properties(members)?;
    if let Some(offset) = members.get("tileoffset") {
        tileset.offset = heads::pair(&mut offset.members()?.tag("tile offset"), ["x", "y"])?;
    }
    let number = |id: &str, value: Json<'_>| {
        id.parse::<u32>().map_err(|_| value.error("this tile's key is not its number"))
    };
    match members.get("tiles").filter(|tiles| tiles.is_object()) {
        Some(by_id) => {
            for (id, own) in by_id.members()?.all() {
                tileset.tiles.insert(number(id, own)?, tile(&own.members()?, path)?);
            }
        }
        None => {
            tileset.tiles.extend(members.list("tiles", |own| {
                Ok((heads::tile_id(&mut own.tag("tile"))?, tile(&own, path)?))
            })?)
        }
    }
    if let Some(by_id) = members.get("tileproperties") {
        for (id, own) in by_id.members()?.all() {
            tileset.tiles.entry(number(id, own)?).or_default().marks.properties =
                properties_in(Some(own), &tag)?;
        }
    }
    Ok(tileset)
}

fn tile(members: &Members<'_>, path: &Path) -> Result<TileData> {
    let mut tag = members.tag("tile");
    let mut tile = heads::tile(&mut tag)?;
    tile.size = tile.size.or(heads::size(&mut tag, ["imagewidth", "imageheight"])?);
    tile.marks.properties = properties(members)?;
    if let Some(group) = members.get("objectgroup").map(Json::members).transpose()? {
        tile.shapes = group.list("objects", |shape| item(&shape, path))?;
        heads::shift(
            &mut tile.shapes,
            heads::pair(&mut group.tag("object layer"), ["offsetx", "offsety"])?,
        );
    }
    Ok(tile)
}

pub(super) fn template(root: &Members<'_>, path: &Path) -> Result<Item> {
    let tileset =
        root.get("tileset").map(|used| tileset_use(&used.members()?, path)).transpose()?;
    Ok(Item { tileset, ..item(&root.required("object")?.members()?, path)? })
}
