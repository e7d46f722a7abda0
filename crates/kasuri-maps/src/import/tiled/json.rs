//! Reads Tiled's JSON format, including the layout from before Tiled 1.2.

use std::path::Path;
use std::rc::Rc;

use super::attributes;
use crate::error::{Quoted, Result};
use crate::geometry::{Primitive, Xy};
use crate::import::data::{LayerData, TileBlock};
use crate::import::json::{JsonObject, JsonValue};
use crate::import::level::{EditorLayer, EditorObject, Level, TileData, Tileset, TilesetRef};
use crate::import::metadata::{Compound, Metadata};
use crate::limits;
use crate::model::Area;
use crate::values::{INTEGER, integer};

fn properties(owner: &JsonObject<'_>, metadata: &mut Metadata) -> Result<()> {
    owner.get("properties").map_or(Ok(()), |all| properties_in("", all, metadata))
}

/// Reads properties from an object keyed by name, or from an array. An array entry with no name is
/// named by its index.
pub(super) fn properties_in(
    prefix: &str,
    all: JsonValue<'_>,
    metadata: &mut Metadata,
) -> Result<()> {
    if all.is_object() {
        return all.members()?.all().try_for_each(|(name, value)| {
            property(format!("{prefix}{name}"), ("", String::new()), Some(value), metadata)
                .map_err(|error| value.locate(error))
        });
    }
    let mut count = 0;
    all.each(|written| {
        // The old layout lists bare values.
        if !written.is_object()
            || !written.members()?.has("value") && !written.members()?.has("name")
        {
            count += 1;
            limits::check_elements(metadata.properties.len())?;
            return property(
                format!("{prefix}{}", count - 1),
                ("", String::new()),
                Some(written),
                metadata,
            )
            .map_err(|error| written.locate(error));
        }
        let entry = written.members()?;
        let name = entry.get("name").map_or_else(|| count.to_string(), JsonValue::text);
        count += 1;
        // A project spells this key with a capital.
        let custom = entry.text("propertytype") + &entry.text("propertyType");
        property(
            format!("{prefix}{name}"),
            (&entry.text("type"), custom),
            entry.get("value"),
            metadata,
        )
        .map_err(|error| written.locate(error))
    })
}

/// Adds a property. Members of a class or a list are flattened to names such as `stats.speed`.
fn property(
    name: String,
    (kind, custom): (&str, String),
    value: Option<JsonValue<'_>>,
    metadata: &mut Metadata,
) -> Result<()> {
    let prefix = attributes::member_prefix(&name)?;
    let inner = value.filter(|value| value.is_object() || value.inside_array().is_some());
    let compound = Compound::of(
        inner.map_or(kind, |it| if it.is_object() { "class" } else { "list" }),
        custom,
    );
    let is_flattened = compound.as_ref().is_some_and(Compound::is_flattened);
    metadata.compounds.extend(compound.map(|compound| (name.clone(), compound)));
    if !is_flattened {
        let text = value.map(JsonValue::text).unwrap_or_default();
        metadata.properties.insert(name, attributes::value_or_default(kind, text));
    }
    inner.map_or(Ok(()), |inner| properties_in(&prefix, inner, metadata))
}

pub(in crate::import) fn map(root: &JsonObject<'_>, path: &Path) -> Result<Level> {
    let mut level = attributes::map(&mut root.tag("map"))?;
    properties(root, &mut level.metadata)?;
    level.tilesets = root.list("tilesets", |used| tileset_ref(&used, path))?;
    root.each("layers", |child| layer(&child, None, &mut level, path))?;
    Ok(level)
}

fn layer(
    members: &JsonObject<'_>,
    parent: Option<usize>,
    level: &mut Level,
    path: &Path,
) -> Result<()> {
    if members.text("type") == "imagelayer" {
        return Ok(());
    }
    let (mut tag, has_tiles) = (members.tag("layer"), members.has("data") || members.has("chunks"));
    let (index, decoder) =
        (attributes::layer(&mut tag, has_tiles, parent, level)?, attributes::decoder(&mut tag)?);
    let block = |data: JsonValue<'_>, area: Area| TileBlock {
        area,
        data: data
            .inside_array()
            .map_or_else(|| decoder(data.text()), |gids| LayerData::Csv(gids.into())),
    };
    let mut blocks = members.list("chunks", |chunk| {
        Ok(block(chunk.required("data")?, attributes::chunk_area(&mut chunk.tag("chunk"))?))
    })?;
    if let Some(data) = members.get("data") {
        // An infinite map may store its tiles in one block instead of in chunks.
        let [x, y] = ["startx", "starty"].map(|name| tag.optional(name, INTEGER, integer));
        let [x, y] = [x?, y?].map(Option::unwrap_or_default);
        blocks.push(block(data, Area { x, y, ..attributes::layer_area(&mut tag, level)? }));
    }
    let current = &mut level.layers[index];
    current.blocks = blocks;
    properties(members, &mut current.metadata)?;
    members.each("objects", |object| level.add_object(index, read_object(&object, path)?))?;
    members.each("layers", |inner| layer(&inner, Some(index), level, path))
}

fn read_object(members: &JsonObject<'_>, path: &Path) -> Result<EditorObject> {
    let mut item = attributes::read_object(&mut members.tag("object"), path)?;
    let points = |key: &str| -> Result<Vec<Xy>> {
        members.list(key, |point| attributes::pair(&mut point.tag("point"), ["x", "y"]))
    };
    let flagged = [
        ("ellipse", Primitive::Ellipse),
        ("capsule", Primitive::Capsule),
        ("point", Primitive::Point),
    ];
    properties(members, &mut item.metadata)?;
    let primitive = if members.get("polygon").is_some() {
        Some(Primitive::Polygon(points("polygon")?))
    } else if members.get("polyline").is_some() {
        Some(Primitive::Polyline(points("polyline")?))
    } else if let Some(text) = members.get("text") {
        item.metadata.properties.entry("text".into()).or_insert(text.members()?.text("text"));
        Some(Primitive::Rectangle)
    } else {
        flagged
            .into_iter()
            .find(|(key, _)| members.text(key) == "true")
            .map(|(_, primitive)| primitive)
    };
    Ok(EditorObject { primitive: primitive.map(Rc::new), ..item })
}

fn tileset_ref(members: &JsonObject<'_>, path: &Path) -> Result<TilesetRef> {
    attributes::tileset_ref(&mut members.tag("tileset"), path, |_| tileset(members, path))
}

pub(super) fn tileset(members: &JsonObject<'_>, path: &Path) -> Result<Tileset> {
    let mut tag = members.tag("tileset");
    if let Some(other) = tag.take("type").filter(|kind| kind != "tileset") {
        return Err(tag.error(format!("expected a tileset, but found {}", Quoted(&other))));
    }
    let mut tileset = attributes::tileset(&mut tag)?;
    properties(members, &mut tileset.metadata)?;
    if let Some(offset) = members.get("tileoffset") {
        tileset.offset = attributes::pair(&mut offset.members()?.tag("tile offset"), ["x", "y"])?;
    }
    if let Some(grid) = members.get("grid") {
        tileset.isometric_grid =
            attributes::isometric_grid(&mut grid.members()?.tag("grid"), &tileset)?;
    }
    let number = |id: &str, value: JsonValue<'_>| {
        id.parse::<u32>().map_err(|_| value.error("this tile's key is not its number"))
    };
    match members.get("tiles").filter(|tiles| tiles.is_object()) {
        Some(by_id) => {
            for (id, entry) in by_id.members()?.all() {
                tileset.tiles.insert(number(id, entry)?, tile(&entry.members()?, path)?);
            }
        }
        None => tileset.tiles.extend(members.list("tiles", |entry| {
            Ok((attributes::tile_id(&mut entry.tag("tile"))?, tile(&entry, path)?))
        })?),
    }
    if let Some(by_id) = members.get("tileproperties") {
        for (id, entry) in by_id.members()?.all() {
            properties_in(
                "",
                entry,
                &mut tileset.tiles.entry(number(id, entry)?).or_default().metadata,
            )?;
        }
    }
    Ok(tileset)
}

fn tile(members: &JsonObject<'_>, path: &Path) -> Result<TileData> {
    let mut tag = members.tag("tile");
    let mut tile = attributes::tile(&mut tag)?;
    tile.size = tile.size.or(attributes::size(&mut tag, ["imagewidth", "imageheight"])?);
    properties(members, &mut tile.metadata)?;
    members.each("animation", |frame| {
        attributes::frame(&mut frame.tag("frame"))
            .map(|id| tile.first_frame = tile.first_frame.or(id))
    })?;
    if let Some(group) = members.get("objectgroup").map(JsonValue::members).transpose()? {
        let offset = attributes::offset(&mut group.tag("object layer"))?;
        let objects = group.list("objects", |shape| read_object(&shape, path))?;
        let mut layer = EditorLayer { offset, objects, ..EditorLayer::default() };
        properties(&group, &mut layer.metadata)?;
        attributes::add_shapes(&mut tile, layer);
    }
    Ok(tile)
}

pub(super) fn template(root: &JsonObject<'_>, path: &Path) -> Result<EditorObject> {
    let tileset =
        root.get("tileset").map(|used| tileset_ref(&used.members()?, path)).transpose()?;
    Ok(EditorObject { tileset, ..read_object(&root.required("object")?.members()?, path)? })
}

/// Each class of an old project's file of object types, with its defaults.
pub(super) fn object_types(text: &str) -> Result<Vec<(String, Metadata)>> {
    JsonObject::parse(&format!("{{\"types\":{text}}}"))?.list("types", |class| {
        let mut defaults = Metadata::default();
        properties(&class, &mut defaults).map(|()| (class.text("name"), defaults))
    })
}
