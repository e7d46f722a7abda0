//! Tiled's JSON, also as it was before Tiled 1.2.

use std::path::Path;
use std::rc::Rc;

use super::heads;
use crate::error::{Quoted, Result};
use crate::figures::{Figure, Xy};
use crate::import::data::{Block, Data};
use crate::import::json::{Json, Members};
use crate::import::level::{Item, Layer, Level, Marks, TileData, Tileset, TilesetUse};
use crate::model::Area;
use crate::values::{WHOLE, whole};

fn properties(owner: &Members<'_>, marks: &mut Marks) -> Result<()> {
    owner.get("properties").map_or(Ok(()), |all| properties_in("", all, marks))
}

/// Reads an object of values by name, or an array of entries that have a name or else a number.
fn properties_in(prefix: &str, all: Json<'_>, marks: &mut Marks) -> Result<()> {
    if all.is_object() {
        return all.members()?.all().try_for_each(|(name, value)| {
            property(format!("{prefix}{name}"), "", Some(value), marks)
                .map_err(|error| value.place(error))
        });
    }
    let mut count = 0;
    all.each(|written| {
        let entry = written.members()?;
        let name = entry.get("name").map_or_else(|| count.to_string(), Json::text);
        count += 1;
        property(format!("{prefix}{name}"), &entry.text("type"), entry.get("value"), marks)
            .map_err(|error| written.place(error))
    })
}

/// A member of a class or a list is named after its owner, as in `stats.speed`.
fn property(name: String, kind: &str, value: Option<Json<'_>>, marks: &mut Marks) -> Result<()> {
    let prefix = heads::member_prefix(&name)?;
    let inner = value.filter(|value| value.is_object() || value.inside_array().is_some());
    if inner.is_some() || heads::is_compound(kind) {
        marks.compounds.insert(name);
    } else {
        let text = value.map(Json::text).unwrap_or_default();
        marks.properties.insert(name, heads::value_or_default(kind, text));
    }
    inner.map_or(Ok(()), |inner| properties_in(&prefix, inner, marks))
}

pub(in crate::import) fn map(root: &Members<'_>, path: &Path) -> Result<Level> {
    let (mut level, mut marks) = (heads::map(&mut root.tag("map"))?, Marks::default());
    properties(root, &mut marks)?;
    level.properties = marks.properties;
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
    let (mut tag, has_tiles) = (members.tag("layer"), members.has("data") || members.has("chunks"));
    let (own, decoder) =
        (heads::layer(&mut tag, has_tiles, parent, level)?, heads::decoder(&mut tag)?);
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
        // An infinite map may have its tiles in one piece.
        let [x, y] = ["startx", "starty"].map(|name| tag.optional(name, WHOLE, whole));
        let [x, y] = [x?, y?].map(Option::unwrap_or_default);
        blocks.push(block(data, Area { x, y, ..heads::layer_area(&mut tag, level)? }));
    }
    let layer_itself = &mut level.layers[own];
    layer_itself.blocks = blocks;
    properties(members, &mut layer_itself.marks)?;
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
    properties(members, &mut item.marks)?;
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
    properties(members, &mut tileset.marks)?;
    if let Some(offset) = members.get("tileoffset") {
        tileset.offset = heads::pair(&mut offset.members()?.tag("tile offset"), ["x", "y"])?;
    }
    if let Some(grid) = members.get("grid") {
        tileset.isometric_grid = heads::isometric_grid(&mut grid.members()?.tag("grid"), &tileset)?;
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
            properties_in("", own, &mut tileset.tiles.entry(number(id, own)?).or_default().marks)?;
        }
    }
    Ok(tileset)
}

fn tile(members: &Members<'_>, path: &Path) -> Result<TileData> {
    let mut tag = members.tag("tile");
    let mut tile = heads::tile(&mut tag)?;
    tile.size = tile.size.or(heads::size(&mut tag, ["imagewidth", "imageheight"])?);
    properties(members, &mut tile.marks)?;
    if let Some(group) = members.get("objectgroup").map(Json::members).transpose()? {
        let offset = heads::offset(&mut group.tag("object layer"))?;
        let items = group.list("objects", |shape| item(&shape, path))?;
        let mut layer = Layer { offset, items, ..Layer::default() };
        properties(&group, &mut layer.marks)?;
        heads::add_shapes(&mut tile, layer);
    }
    Ok(tile)
}

pub(super) fn template(root: &Members<'_>, path: &Path) -> Result<Item> {
    let tileset =
        root.get("tileset").map(|used| tileset_use(&used.members()?, path)).transpose()?;
    Ok(Item { tileset, ..item(&root.required("object")?.members()?, path)? })
}
