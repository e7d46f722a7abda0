//! The `slide` query: moves a shape through a grid of walls.

use anyhow::{Context, Result, anyhow, bail, ensure};
use kasuri::tiles::{Tile, TileMap};
use kasuri::{Mover, Point, Shape, Vec2};

use crate::json::{JsonObject, Value};

const MAX_FRAMES: i32 = 1_000_000;

/// The displacement of the shape after all frames.
pub fn offset(query: &JsonObject<'_>, shape: Shape) -> Result<Vec2> {
    let size = query.required("tile_size", |size| match size.0.get().starts_with('[') {
        true => size.vector(),
        false => size.number().map(|side| [side; 2]),
    })?;
    let origin = query.optional("origin", read_cell)?.unwrap_or_default();
    let mut map = TileMap::new(size)?;
    map.set_absent(Tile::WALL)?;
    query.required("map", |rows| carve(&mut map, &rows.list(Value::text)?, origin))?;

    let motion = query.required("motion", read_motion)?;
    let frames = query.optional("frames", |frames| frames.integer(0..=MAX_FRAMES))?.unwrap_or(1);
    let mut mover = Mover::new(shape, Vec2::ZERO).context("\"a\"")?;
    mover.set_nudge(query.optional("nudge", Value::number)?.unwrap_or(0.0))?;
    for _ in 0..frames {
        let before = mover.clone();
        mover.slide(&map, motion);
        // The mover has reached a fixed point, so later frames would change nothing.
        if mover == before {
            break;
        }
    }
    Ok(mover.position())
}

/// Reads and validates a motion. A mover would silently ignore a motion far beyond the limit.
fn read_motion(motion: Value<'_>) -> Result<[f32; 2]> {
    let motion = motion.vector()?;
    Shape::from(Point::new(motion)).validate()?;
    Ok(motion)
}

fn read_cell(cell: Value<'_>) -> Result<[i32; 2]> {
    cell.list(|at| at.integer(i32::MIN..=i32::MAX))?
        .try_into()
        .map_err(|_| cell.unexpected("[x, y]"))
}

/// Sets the floor cells of `rows` in a map that is otherwise all wall.
fn carve(map: &mut TileMap, rows: &[String], [left, top]: [i32; 2]) -> Result<()> {
    let width = rows.first().map_or(0, |row| row.chars().count());
    for (y, row) in rows.iter().enumerate() {
        let length = row.chars().count();
        ensure!(length == width, "row {y} has {length} cells, but row 0 has {width}");
        for (x, symbol) in row.chars().enumerate() {
            let cell = left.checked_add_unsigned(x as u32).zip(top.checked_add_unsigned(y as u32));
            let cell = cell
                .ok_or_else(|| anyhow!("row {y}, column {x}: its cell is beyond {}", i32::MAX))?;
            match symbol {
                '#' => {}
                '.' | '+' => map.set(cell, Tile::EMPTY)?,
                _ => {
                    bail!("row {y}, column {x}: {symbol:?} is not '#' for a wall or '.' for floor")
                }
            }
        }
    }
    Ok(())
}
