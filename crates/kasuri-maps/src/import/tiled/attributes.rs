//! Reads the scalar attributes of Tiled's elements. They have the same names in TMX and in JSON.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use kasuri::Vec2;

use crate::error::{Quoted, Result};
use crate::files::resolve_relative;
use crate::geometry::Xy;
use crate::import::data::{self, LayerData};
use crate::import::level::{
    EditorLayer, EditorObject, Level, MapSize, TileData, Tileset, TilesetRef, TilesetSource,
};
use crate::import::metadata::Metadata;
use crate::limits;
use crate::model::{Area, Isometric};
use crate::values::{COUNT, INTEGER, NUMBER, integer, parsed};
use crate::xml::Tag;

const ANCHORS: [(&str, Xy); 9] = [
    ("topleft", [0.0, 0.0]),
    ("top", [0.5, 0.0]),
    ("topright", [1.0, 0.0]),
    ("left", [0.0, 0.5]),
    ("center", [0.5, 0.5]),
    ("right", [1.0, 0.5]),
    ("bottomleft", [0.0, 1.0]),
    ("bottom", [0.5, 1.0]),
    ("bottomright", [1.0, 1.0]),
];

/// Reads two numbers that default to 0.
pub(super) fn pair(tag: &mut Tag<'_>, names: [&str; 2]) -> Result<Xy> {
    let [x, y] = names.map(|name| tag.optional(name, NUMBER, parsed));
    Ok([x?, y?].map(Option::unwrap_or_default))
}

pub(super) fn offset(tag: &mut Tag<'_>) -> Result<Xy> {
    pair(tag, ["offsetx", "offsety"])
}

/// Reads a size. Returns `None` unless both sides are positive.
pub(super) fn size(tag: &mut Tag<'_>, names: [&str; 2]) -> Result<Option<Xy>> {
    Ok(Some(pair(tag, names)?).filter(|size| size.iter().all(|&side| side > 0.0)))
}

fn metadata(tag: &mut Tag<'_>, names: &[&str]) -> Metadata {
    let class = names.iter().filter_map(|name| tag.take(name)).find(|class| !class.is_empty());
    Metadata { classes: class.into_iter().collect(), ..Metadata::default() }
}

/// The path of the file that an attribute names, unless the attribute is missing or empty.
fn reference(tag: &mut Tag<'_>, name: &str, path: &Path) -> Option<PathBuf> {
    tag.take(name).filter(|file| !file.is_empty()).map(|file| resolve_relative(path, &file))
}

fn cells(tag: &mut Tag<'_>) -> Result<[u32; 2]> {
    let size: [u64; 2] =
        [tag.required("width", COUNT, integer)?, tag.required("height", COUNT, integer)?];
    limits::check_size(size).map_err(|error| tag.locate(error))?;
    Ok(size.map(|side| side as u32))
}

pub(super) fn map(tag: &mut Tag<'_>) -> Result<Level> {
    let orientation = tag.take("orientation").unwrap_or_else(|| "orthogonal".into());
    if !["orthogonal", "isometric"].contains(&orientation.as_str()) {
        let message = format!(
            "the map is {}, but only orthogonal and isometric maps are supported",
            Quoted(&orientation)
        );
        return Err(tag.error(message));
    }
    let positive = |text: &str| parsed(text).filter(|&side: &f64| side > 0.0);
    let [width, height] =
        ["tilewidth", "tileheight"].map(|name| tag.required(name, "a number above 0", positive));
    let is_infinite =
        tag.take("infinite").is_some_and(|infinite| infinite == "1" || infinite == "true");
    let (tile, rows) =
        ([width?, height?], tag.peek("height").and_then(parsed::<f64>).unwrap_or(0.0));
    let extent = if is_infinite { MapSize::Infinite } else { MapSize::Cells(cells(tag)?) };
    let origin = Vec2::new((0.5 * rows * tile[0]) as f32, 0.0);
    let isometric = (orientation == "isometric")
        .then(|| Isometric::new(tile.map(|side| side as f32).into(), origin));
    // Tiled measures the objects of an isometric map in tile heights, along both axes.
    let grid = if isometric.is_some() { [tile[1]; 2] } else { tile };
    let (comments, tilesets, layers) = Default::default();
    Ok(Level {
        grid,
        extent,
        isometric,
        metadata: metadata(tag, &["class"]),
        object_count: 0,
        comments,
        tilesets,
        layers,
    })
}

/// Adds an empty layer to `level`, and returns its index.
pub(super) fn layer(
    tag: &mut Tag<'_>,
    has_tiles: bool,
    parent: Option<usize>,
    level: &mut Level,
) -> Result<usize> {
    let (local, outer) =
        (offset(tag)?, parent.map_or([0.0; 2], |parent| level.layers[parent].offset));
    // Very old maps give a layer's position in cells. Tiled applies it only to tile layers.
    let cells = if has_tiles { pair(tag, ["x", "y"])? } else { [0.0; 2] };
    let offset = [0, 1].map(|axis| outer[axis] + local[axis] + cells[axis] * level.grid[axis]);
    let (name, metadata) = (tag.take("name").unwrap_or_default(), metadata(tag, &["class"]));
    level.layers.push(EditorLayer { name, metadata, parent, offset, ..EditorLayer::default() });
    Ok(level.layers.len() - 1)
}

/// The area of a tile layer. Its size defaults to that of the map.
pub(super) fn layer_area(tag: &mut Tag<'_>, level: &Level) -> Result<Area> {
    match level.extent {
        MapSize::Cells(size) if !tag.has("width") => Ok(Area::new([0, 0], size)),
        MapSize::Infinite if !tag.has("width") => Ok(Area::default()),
        _ => Ok(Area::new([0, 0], cells(tag)?)),
    }
}

pub(super) fn chunk_area(tag: &mut Tag<'_>) -> Result<Area> {
    let area = Area::new(
        [tag.required("x", INTEGER, integer)?, tag.required("y", INTEGER, integer)?],
        cells(tag)?,
    );
    area.last().map(|_| area).ok_or_else(|| tag.error("this chunk is empty, or goes past 2^31"))
}

/// Returns a function that wraps the text of a layer or chunk with the layer's encoding.
pub(super) fn decoder(tag: &mut Tag<'_>) -> Result<impl Fn(String) -> LayerData + use<>> {
    let is_base64 = |name: &str| ["base64", "csv", ""].contains(&name).then(|| name == "base64");
    let is_base64 = tag.optional("encoding", "base64 or csv", is_base64)?.unwrap_or_default();
    let compression = tag.take("compression").unwrap_or_default();
    Ok(move |mut text: String| {
        if is_base64 {
            text.retain(|ch| !ch.is_ascii_whitespace());
            LayerData::Base64 { text, compression: compression.clone() }
        } else {
            LayerData::Csv(text)
        }
    })
}

pub(super) fn gid(tag: &mut Tag<'_>) -> Result<Option<u32>> {
    Ok(tag
        .optional("gid", "the number of a tile", |text| data::gid(text).ok())?
        .filter(|gid| gid & !data::FLAGS != 0))
}

pub(super) fn read_object(tag: &mut Tag<'_>, path: &Path) -> Result<EditorObject> {
    Ok(EditorObject {
        id: tag.take("id").unwrap_or_default(),
        name: tag.take("name").unwrap_or_default(),
        metadata: metadata(tag, &["class", "type"]),
        position: pair(tag, ["x", "y"])?,
        size: pair(tag, ["width", "height"])?,
        degrees: tag.optional("rotation", NUMBER, parsed)?,
        gid: gid(tag)?,
        template: reference(tag, "template", path),
        ..EditorObject::default()
    })
}

/// Reads a tileset element of a map. `embedded` reads its contents, which are used unless the
/// element names a file.
pub(super) fn tileset_ref(
    tag: &mut Tag<'_>,
    path: &Path,
    embedded: impl FnOnce(&mut Tag<'_>) -> Result<Tileset>,
) -> Result<TilesetRef> {
    let first_gid = tag.optional("firstgid", COUNT, integer)?.unwrap_or(1);
    let (file, inline) = (reference(tag, "source", path), embedded(tag)?);
    let source = file.map_or_else(|| TilesetSource::Embedded(Rc::new(inline)), TilesetSource::File);
    Ok(TilesetRef { first_gid, source })
}

pub(super) fn tileset(tag: &mut Tag<'_>) -> Result<Tileset> {
    let anchor = |name: &str| match ANCHORS.into_iter().find(|&(key, _)| key == name) {
        Some((_, anchor)) => Some(Some(anchor)),
        None => (name == "unspecified").then_some(None),
    };
    Ok(Tileset {
        name: tag.take("name").unwrap_or_default(),
        metadata: metadata(tag, &["class"]),
        tile_size: pair(tag, ["tilewidth", "tileheight"])?,
        anchor: tag.optional("objectalignment", "an alignment such as topleft", anchor)?.flatten(),
        fits_grid: tag.take("tilerendersize").is_some_and(|size| size == "grid"),
        keeps_aspect: tag.take("fillmode").is_some_and(|mode| mode == "preserve-aspect-fit"),
        ..Tileset::default()
    })
}

/// The size of a tileset's grid, if that is isometric.
pub(super) fn isometric_grid(tag: &mut Tag<'_>, tileset: &Tileset) -> Result<Option<Xy>> {
    let is_isometric = tag.take("orientation").is_some_and(|name| name == "isometric");
    let size = size(tag, ["width", "height"])?.unwrap_or(tileset.tile_size);
    Ok(is_isometric.then_some(size))
}

/// Reads a tile. Its size is that of its sub-rectangle of the image, if one is given.
pub(super) fn tile(tag: &mut Tag<'_>) -> Result<TileData> {
    Ok(TileData {
        metadata: metadata(tag, &["class", "type"]),
        size: size(tag, ["width", "height"])?,
        ..TileData::default()
    })
}

pub(super) fn frame(tag: &mut Tag<'_>) -> Result<Option<u32>> {
    tag.optional("tileid", COUNT, integer)
}

pub(super) fn tile_id(tag: &mut Tag<'_>) -> Result<u32> {
    tag.required("id", COUNT, integer)
}

/// Adds the collision shapes from a tile's object layer. The tile inherits that layer's properties.
pub(super) fn add_shapes(tile: &mut TileData, layer: EditorLayer) {
    let shifted = |item: EditorObject| EditorObject {
        position: [0, 1].map(|axis| item.position[axis] + layer.offset[axis]),
        ..item
    };
    tile.shapes.extend(layer.objects.into_iter().map(shifted));
    tile.metadata.inherit(&layer.metadata);
}

/// Replaces an empty boolean or number with its default. A rule would treat empty text as true.
pub(super) fn value_or_default(kind: &str, value: String) -> String {
    match kind {
        "bool" if value.trim().is_empty() => "false".into(),
        "int" | "float" | "object" if value.trim().is_empty() => "0".into(),
        _ => value,
    }
}

/// The prefix for the names of a property's members. Its length is limited, because each member
/// copies it.
pub(super) fn member_prefix(name: &str) -> Result<String> {
    limits::check_property_name(name).map(|()| format!("{name}."))
}
