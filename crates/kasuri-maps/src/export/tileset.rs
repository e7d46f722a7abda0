//! Exports a tileset with an embedded image for each kind of tile, so that the map needs no other
//! file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use kasuri::tiles::{Tile, TileMap};
use kasuri::{Aabb, Mask, overlaps};

use super::names;
use super::properties::write_properties;
use crate::error::{Error, Result};
use crate::model::{Dungeon, Form, TileDef};
use crate::xml::XmlWriter;

type Color = [u8; 3];

const FLOOR: Color = [0xe3, 0xd8, 0xbc];
const BUILT_IN: [Color; Dungeon::BUILT_IN] = [FLOOR, [0x4d, 0x55, 0x78], [0xb9, 0xa5, 0x7e]];

pub(super) fn write(
    out: &mut XmlWriter,
    dungeon: &Dungeon,
    [width, height]: [u32; 2],
) -> Result<()> {
    out.start("tileset")
        .attribute("firstgid", 1)
        .attribute("name", "kasuri")
        .attribute("tilewidth", width);
    out.attribute("tileheight", height)
        .attribute("tilecount", dungeon.tiles().len())
        .attribute("columns", 0);
    let mut walls = dungeon.blank.clone();
    for (def, number) in dungeon.tiles().iter().zip(0..=u16::MAX) {
        walls.set([0, 0], Tile::from_number(number))?;
        let image = image(&walls, def, color(def, number), [width, height]).map_err(|error| {
            Error::invalid(format!("tile {:?} cannot be drawn: {error}", def.symbol))
        })?;
        out.start("tile").attribute("id", number).label("type", &def.name);
        let notes = [
            ("collides", if def.is_wall() { "true" } else { "false" }),
            (names::SYMBOL, &def.symbol.to_string()),
        ];
        write_properties(out, notes.into_iter())?;
        out.start("image")
            .attribute("format", "png")
            .attribute("width", width)
            .attribute("height", height);
        out.start("data").attribute("encoding", "base64").text(&BASE64.encode(image)).end();
        out.end();
        out.end();
    }
    out.end();
    out.check()
}

/// The colour of a tile. Walls are dark and floors are light, and consecutive tiles differ in hue.
fn color(def: &TileDef, number: u16) -> Color {
    let generated = || {
        let base_level = if !def.is_wall() {
            160
        } else if def.blocks == Mask::ALL {
            40
        } else {
            100
        };
        [37_u16, 59, 23].map(|step| base_level + (number.wrapping_mul(step) % 90) as u8)
    };
    let is_part_of_a_wall = def.is_wall() && def.blocks == Mask::ALL && def.form != Form::Full;
    BUILT_IN
        .get(usize::from(if is_part_of_a_wall { Tile::WALL.number() } else { number }))
        .copied()
        .unwrap_or_else(generated)
}

/// Rasterises the tile in cell (0, 0) of `walls`, and encodes it as PNG.
fn image(
    walls: &TileMap,
    def: &TileDef,
    color: Color,
    [width, height]: [u32; 2],
) -> Result<Vec<u8>, png::EncodingError> {
    let (shapes, size) = (walls.cell_shapes([0, 0]), walls.tile_size());
    let pixel = [size.x / width as f32, size.y / height as f32];
    // A one-way face has no area, so larger sample boxes are used to make it visible.
    let reach = if def.form.one_way().is_some() { 2.0 } else { 0.25 };
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| [x, y])).flat_map(|at| {
        let middle = Aabb::from_center(
            [0, 1].map(|axis| (at[axis] as f32 + 0.5) * pixel[axis]),
            pixel.map(|side| reach * side),
        );
        if !def.is_wall() || shapes.iter().any(|shape| overlaps(shape, middle)) {
            color
        } else {
            FLOOR
        }
    });
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.collect::<Vec<u8>>())?;
    writer.finish()?;
    Ok(bytes)
}
