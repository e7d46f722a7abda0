//! The plain values of each element, which have the same names in XML and in JSON.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::error::{Quoted, Result};
use crate::figures::Xy;
use crate::files::beside;
use crate::import::data::{self, Data};
use crate::import::level::{
    Extent, Item, Layer, Level, Marks, TileData, Tileset, TilesetSource, TilesetUse,
};
use crate::limits;
use crate::model::Area;
use crate::values::{COUNT, NUMBER, WHOLE, parsed, whole};
use crate::xml::Tag;

const ANCHORS: [(&str, Xy); 10] = [
    ("unspecified", [0.0, 1.0]),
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

/// Two numbers that are 0 if they are left out.
pub(super) fn pair(tag: &mut Tag<'_>, names: [&str; 2]) -> Result<Xy> {
    let [x, y] = names.map(|name| tag.optional(name, NUMBER, parsed));
    Ok([x?, y?].map(Option::unwrap_or_default))
}

pub(super) fn offset(tag: &mut Tag<'_>) -> Result<Xy> {
    pair(tag, ["offsetx", "offsety"])
}

/// A size, if it is given.
pub(super) fn size(tag: &mut Tag<'_>, names: [&str; 2]) -> Result<Option<Xy>> {
    Ok(Some(pair(tag, names)?).filter(|size| size.iter().all(|&side| side > 0.0)))
}

fn marks(tag: &mut Tag<'_>, names: &[&str]) -> Marks {
    let class = names.iter().filter_map(|name| tag.take(name)).find(|class| !class.is_empty());
    Marks { classes: class.into_iter().collect(), ..Marks::default() }
}

/// The file that an attribute names, unless that is empty.
fn reference(tag: &mut Tag<'_>, name: &str, path: &Path) -> Option<PathBuf> {
    tag.take(name).filter(|file| !file.is_empty()).map(|file| beside(path, &file))
}

fn cells(tag: &mut Tag<'_>) -> Result<[u32; 2]> {
    let size: [u64; 2] =
        [tag.required("width", COUNT, whole)?, tag.required("height", COUNT, whole)?];
    limits::check_size(size).map_err(|error| tag.place(error))?;
    Ok(size.map(|side| side as u32))
}

pub(super) fn map(tag: &mut Tag<'_>) -> Result<Level> {
    if let Some(other) = tag.take("orientation").filter(|orientation| orientation != "orthogonal") {
        let message =
            format!("the map is {}, but only orthogonal maps are supported", Quoted(&other));
        return Err(tag.error(message));
    }
    let positive = |text: &str| parsed(text).filter(|&side: &f64| side > 0.0);
    let [width, height] =
        ["tilewidth", "tileheight"].map(|name| tag.required(name, "a number above 0", positive));
    let is_endless =
        tag.take("infinite").is_some_and(|infinite| infinite == "1" || infinite == "true");
    let extent = if is_endless { Extent::Endless } else { Extent::Cells(cells(tag)?) };
    let (properties, tilesets, layers) = Default::default();
    Ok(Level { grid: [width?, height?], extent, properties, tilesets, layers })
}

/// Adds a layer with nothing in it yet, and returns its place.
pub(super) fn layer(
    tag: &mut Tag<'_>,
    has_tiles: bool,
    parent: Option<usize>,
    level: &mut Level,
) -> Result<usize> {
    let (own, outer) =
        (offset(tag)?, parent.map_or([0.0; 2], |parent| level.layers[parent].offset));
    // Very old maps place a layer in cells. Tiled heeds that only for tiles.
    let cells = if has_tiles { pair(tag, ["x", "y"])? } else { [0.0; 2] };
    let offset = [0, 1].map(|axis| outer[axis] + own[axis] + cells[axis] * level.grid[axis]);
    let (name, marks) = (tag.take("name").unwrap_or_default(), marks(tag, &["class"]));
    level.layers.push(Layer { name, marks, parent, offset, ..Layer::default() });
    Ok(level.layers.len() - 1)
}

/// A tile layer without a size has that of the map.
pub(super) fn layer_area(tag: &mut Tag<'_>, level: &Level) -> Result<Area> {
    match level.extent {
        Extent::Cells(size) if !tag.has("width") => Ok(Area::new([0, 0], size)),
        Extent::Endless if !tag.has("width") => Ok(Area::default()),
        _ => Ok(Area::new([0, 0], cells(tag)?)),
    }
}

pub(super) fn chunk_area(tag: &mut Tag<'_>) -> Result<Area> {
    let area = Area::new(
        [tag.required("x", WHOLE, whole)?, tag.required("y", WHOLE, whole)?],
        cells(tag)?,
    );
    area.last().map(|_| area).ok_or_else(|| tag.error("this chunk is empty, or goes past 2^31"))
}

/// Makes data of the text that a layer or one of its chunks holds.
pub(super) fn decoder(tag: &mut Tag<'_>) -> Result<impl Fn(String) -> Data + use<>> {
    let is_base64 = |name: &str| ["base64", "csv", ""].contains(&name).then(|| name == "base64");
    let is_base64 = tag.optional("encoding", "base64 or csv", is_base64)?.unwrap_or_default();
    let compression = tag.take("compression").unwrap_or_default();
    Ok(move |mut text: String| {
        if is_base64 {
            text.retain(|letter| !letter.is_ascii_whitespace());
            Data::Base64 { text, compression: compression.clone() }
        } else {
            Data::Csv(text)
        }
    })
}

pub(super) fn gid(tag: &mut Tag<'_>) -> Result<Option<u32>> {
    Ok(tag
        .optional("gid", "the number of a tile", |text| data::gid(text).ok())?
        .filter(|gid| gid & !data::FLAGS != 0))
}

pub(super) fn item(tag: &mut Tag<'_>, path: &Path) -> Result<Item> {
    Ok(Item {
        id: tag.take("id").unwrap_or_default(),
        name: tag.take("name").unwrap_or_default(),
        marks: marks(tag, &["class", "type"]),
        position: pair(tag, ["x", "y"])?,
        size: pair(tag, ["width", "height"])?,
        degrees: tag.optional("rotation", NUMBER, parsed)?,
        gid: gid(tag)?,
        template: reference(tag, "template", path),
        ..Item::default()
    })
}

/// `embedded` reads the tileset itself, unless it is in a file of its own.
pub(super) fn tileset_use(
    tag: &mut Tag<'_>,
    path: &Path,
    embedded: impl FnOnce(&mut Tag<'_>) -> Result<Tileset>,
) -> Result<TilesetUse> {
    let first_gid = tag.optional("firstgid", COUNT, whole)?.unwrap_or(1);
    let (file, own) = (reference(tag, "source", path), embedded(tag)?);
    let source = file.map_or_else(|| TilesetSource::Embedded(Rc::new(own)), TilesetSource::File);
    Ok(TilesetUse { first_gid, source })
}

pub(super) fn tileset(tag: &mut Tag<'_>) -> Result<Tileset> {
    let anchor =
        |name: &str| ANCHORS.into_iter().find(|&(own, _)| own == name).map(|(_, anchor)| anchor);
    Ok(Tileset {
        name: tag.take("name").unwrap_or_default(),
        marks: marks(tag, &["class"]),
        tile_size: pair(tag, ["tilewidth", "tileheight"])?,
        anchor: tag
            .optional("objectalignment", "a place such as topleft", anchor)?
            .unwrap_or(ANCHORS[0].1),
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

/// A tile's size is that of the part of its image that it uses, if that is given.
pub(super) fn tile(tag: &mut Tag<'_>) -> Result<TileData> {
    Ok(TileData {
        marks: marks(tag, &["class", "type"]),
        size: size(tag, ["width", "height"])?,
        shapes: Vec::new(),
    })
}

pub(super) fn tile_id(tag: &mut Tag<'_>) -> Result<u32> {
    tag.required("id", COUNT, whole)
}

/// The shapes on a tile lie in an object layer of their own, whose properties count as the tile's.
pub(super) fn add_shapes(tile: &mut TileData, layer: Layer) {
    let shifted = |item: Item| Item {
        position: [0, 1].map(|axis| item.position[axis] + layer.offset[axis]),
        ..item
    };
    tile.shapes.extend(layer.items.into_iter().map(shifted));
    tile.marks.inherit(&layer.marks);
}

pub(super) fn is_compound(kind: &str) -> bool {
    matches!(kind, "class" | "list")
}

/// An empty flag or number must not count as true in a rule, as empty text does.
pub(super) fn value_or_default(kind: &str, value: String) -> String {
    match kind {
        "bool" if value.trim().is_empty() => "false".into(),
        "int" | "float" | "object" if value.trim().is_empty() => "0".into(),
        _ => value,
    }
}

/// What the names of a property's members start with. It is copied for each, so it must be short.
pub(super) fn member_prefix(name: &str) -> Result<String> {
    limits::check_property_name(name).map(|()| format!("{name}."))
}
