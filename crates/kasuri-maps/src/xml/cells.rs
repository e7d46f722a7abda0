//! The elements that hold a dungeon's cells: `<grid>` and `<chunks>`.

use kasuri::tiles::{Cell, Chunk, Tile};

use super::extras::{read_children, read_text};
use super::parser::Parser;
use super::tag::Tag;
use super::writer::XmlWriter;
use crate::error::Result;
use crate::limits;
use crate::model::{Area, CHUNK_SIDE, Cells, Dungeon, Extras, Part};
use crate::rows::RowParser;
use crate::values::{INTEGER, parsed};

/// Reads an attribute that holds a tile's symbol. The default is the wall tile.
pub(super) fn take_tile(tag: &mut Tag<'_>, name: &str, dungeon: &Dungeon) -> Result<Tile> {
    let tile = |text: &str| dungeon.legend.get(parsed(text)?);
    Ok(tag.optional(name, "the symbol of a tile", tile)?.unwrap_or(Dungeon::WALL))
}

/// Writes a tile's symbol as an attribute, unless it is the default wall tile.
pub(super) fn tile_attribute(
    out: &mut XmlWriter,
    name: &str,
    tile: Tile,
    dungeon: &Dungeon,
) -> Result<()> {
    if tile != Dungeon::WALL {
        out.text_attribute(name, &dungeon.definition(tile)?.symbol.to_string());
    }
    Ok(())
}

pub(super) fn read(
    parser: &mut Parser<'_>,
    tag: &mut Tag<'_>,
    dungeon: &mut Dungeon,
) -> Result<()> {
    let outside = take_tile(tag, "outside", dungeon)?;
    dungeon.set_outside(outside).map_err(|error| tag.locate(error))?;
    let extras = if tag.name() == "grid" {
        let min = [tag.optional("x", INTEGER, parsed)?, tag.optional("y", INTEGER, parsed)?];
        let (area, tiles, extras) =
            read_rows(parser, tag, dungeon, min.map(Option::unwrap_or_default), None)?;
        dungeon.set_grid(area, tiles).map_err(|error| tag.locate(error))?;
        extras
    } else {
        let cells = count(parser, "chunk")? as u64 * Chunk::AREA as u64;
        limits::check_cells(cells).map_err(|error| tag.locate(error))?;
        read_children(parser, tag, |parser, child, _| match child.name() {
            "chunk" => read_chunk(parser, child, dungeon).map(|()| true),
            "row" => Err(child.error("in <chunks>, a <row> belongs in a <chunk>")),
            _ => Ok(false),
        })?
    };
    dungeon.extras.set_part(Part::Cells, extras);
    Ok(())
}

/// Counts the children named `name` in the current element, without advancing the parser.
fn count(parser: &Parser<'_>, name: &str) -> Result<usize> {
    let (mut ahead, mut count) = (parser.clone(), 0);
    while let Some(child) = ahead.child()? {
        count += usize::from(child.name() == name);
        ahead.skip(&child)?;
    }
    Ok(count)
}

fn read_chunk(parser: &mut Parser<'_>, tag: &mut Tag<'_>, dungeon: &mut Dungeon) -> Result<()> {
    let chunk =
        Chunk::new(tag.required("x", INTEGER, parsed)?, tag.required("y", INTEGER, parsed)?);
    if dungeon.chunk(chunk).is_some() {
        return Err(tag.error(format!("chunk ({}, {}) is given twice", chunk.x, chunk.y)));
    }
    let (area, tiles, extras) =
        read_rows(parser, tag, dungeon, chunk.cell(0).into(), Some(CHUNK_SIDE))?;
    let problem =
        |_| tag.error(format!("this chunk has {} rows, but must have {CHUNK_SIDE}", area.height));
    let tiles: [Tile; Chunk::AREA] = tiles.try_into().map_err(problem)?;
    dungeon.extras.set_part(Part::Chunk(chunk), extras);
    dungeon.set_chunk(chunk, &tiles).map_err(|error| tag.locate(error))
}

fn read_rows(
    parser: &mut Parser<'_>,
    tag: &mut Tag<'_>,
    dungeon: &mut Dungeon,
    min: [i32; 2],
    width: Option<usize>,
) -> Result<(Area, Vec<Tile>, Extras)> {
    let (mut rows, mut start) = match width {
        Some(width) => (
            RowParser::new(parser.source, &dungeon.legend, width)
                .with_width(width, "a chunk's have"),
            min,
        ),
        None => (RowParser::new(parser.source, &dungeon.legend, count(parser, "row")?), min),
    };
    let extras = read_children(parser, tag, |parser, child, _| {
        if child.name() != "row" {
            return Ok(false);
        }
        let extras = read_text(parser, child, |text, offset| rows.push(text, offset))?;
        rows.end_row(child.offset)?;
        dungeon.extras.set_part(Part::Row(start.into()), extras);
        start[1] = start[1].wrapping_add(1);
        Ok(true)
    })?;
    let (area, tiles) = rows.finish(min);
    Ok((area, tiles, extras))
}

pub(super) fn write(out: &mut XmlWriter, dungeon: &Dungeon) -> Result<()> {
    let symbols: Vec<char> = dungeon.tiles().iter().map(|tile| tile.symbol).collect();
    let write_rows = |out: &mut XmlWriter, min: Cell, tiles: &[Tile], width: usize| {
        tiles.chunks(width).zip(min.y..=i32::MAX).try_for_each(|(row, y)| {
            let extras = dungeon.extras.part(&Part::Row(Cell { y, ..min }));
            out.start("row").end_with(extras, |out| {
                out.row_text(row.iter().map(|tile| symbols[usize::from(tile.number())]), extras);
                Ok(())
            })
        })
    };
    match &dungeon.cells {
        Cells::Grid(Area { x: 0, y: 0, .. }, _) => out.start("grid"),
        Cells::Grid(area, _) => out.start("grid").attribute("x", area.x).attribute("y", area.y),
        Cells::Chunks(_) => out.start("chunks"),
    };
    tile_attribute(out, "outside", dungeon.outside(), dungeon)?;
    out.end_with(dungeon.extras.part(&Part::Cells), |out| match &dungeon.cells {
        Cells::Grid(area, tiles) => {
            write_rows(out, Cell::new(area.x, area.y), tiles, area.width as usize)
        }
        Cells::Chunks(chunks) => chunks.iter().try_for_each(|(&chunk, tiles)| {
            out.start("chunk").attribute("x", chunk.x).attribute("y", chunk.y);
            let extras = dungeon.extras.part(&Part::Chunk(chunk));
            out.end_with(extras, |out| write_rows(out, chunk.cell(0), &tiles[..], CHUNK_SIDE))
        }),
    })
}
