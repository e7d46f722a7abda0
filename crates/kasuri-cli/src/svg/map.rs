//! Draws a dungeon. Wall geometry comes from its `TileMap`, so it matches what the library collides
//! with.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::io::{self, Write};

use kasuri::tiles::{Cell, Tile, TileMap};
use kasuri::{Aabb, Mask, Shape, Vec2};
use kasuri_maps::{Area, Dungeon, Form, Object, Role, Run, TileDef};

use super::canvas::Canvas;
use super::marks::{MAX_MARKS, draw_labels};
use super::{close, draw_shape, elements, escape, open, truncate};

const ROCK: &str = "#1e2233";
const WALL: &str = "#4d5578";
const FLOOR: &str = "#e3d8bc";
const CORRIDOR: &str = "#b9a57e";
/// Floor tiles that a game defines cycle through these colours, and wall tiles through `WALLS`.
const FLOORS: [&str; 4] = ["#b5cf94", "#e0b98a", "#c9bfe0", "#a9d2cc"];
const WALLS: [&str; 4] = ["#8a5a3c", "#6b4f8a", "#3f7a62", "#8a4558"];
/// The colours of tiles that block only some layers.
const PITS: [&str; 3] = ["#4f94d4", "#e0703c", "#57b8b0"];
const WALL_SHAPE: &str = "#d2453d";
const SPAWN: &str = "#14a35a";
const TRIGGER: &str = "#e39a00";
const TOUCHING: &str = "#e020c8";
const OTHER: &str = "#3d7fe0";

/// The preferred size of a tile. It is adjusted to keep the picture's longer side in `SIDE_RANGE`.
const TILE_PIXELS: f64 = 20.0;
const SIDE_RANGE: [f64; 2] = [640.0, 1600.0];
/// A path is split at this length, because viewers reject very long attributes.
const MAX_PATH_BYTES: usize = 1 << 16;
/// Runs are grouped by tile in batches of this many, since all paths together can take gigabytes.
const BATCH_RUNS: usize = 1 << 18;

pub fn draw_map(
    out: &mut dyn Write,
    dungeon: &Dungeon,
    walls: &TileMap,
    hits: &BTreeSet<usize>,
    heading: &str,
) -> io::Result<()> {
    let canvas = canvas_for(dungeon);
    open(out, &canvas)?;
    draw_cells(out, &canvas, dungeon)?;
    draw_tile_shapes(out, &canvas, dungeon, walls)?;
    draw_objects(out, &canvas, dungeon, hits)?;
    let rooms = dungeon.rooms.iter().map(|room| (dungeon.bounds_of(room.area), room.name.as_str()));
    let objects =
        dungeon.objects.iter().filter_map(|object| Some((object.bounds()?, object.name.as_str())));
    let named = rooms.chain(objects).filter(|(_, name)| !name.is_empty());
    if named.clone().count() <= MAX_MARKS {
        draw_labels(out, &canvas, named)?;
    }
    close(out, heading)
}

fn canvas_for(dungeon: &Dungeon) -> Canvas {
    let all = dungeon
        .objects
        .iter()
        .filter_map(Object::bounds)
        .fold(dungeon.bounds_of(dungeon.area()), Aabb::union);
    let (size, tile) = (all.size(), dungeon.tile_size());
    let tiles = f64::from((size.x / tile.x).max(size.y / tile.y));
    let [min, max] = [all.min, all.max].map(|corner| corner.to_array().map(f64::from));
    Canvas::between(min, max, (tiles * TILE_PIXELS).clamp(SIDE_RANGE[0], SIDE_RANGE[1]))
}

/// The colour of the part of a cell that a tile fills.
fn color(tile: Tile, def: &TileDef) -> &'static str {
    let from = |colors: &[&'static str]| colors[usize::from(tile.number()) % colors.len()];
    match tile {
        Dungeon::WALL => WALL,
        Dungeon::FLOOR => FLOOR,
        Dungeon::CORRIDOR => CORRIDOR,
        _ if !def.is_wall() => from(&FLOORS),
        _ if def.blocks != Mask::ALL => from(&PITS),
        _ if def.form == Form::Full => from(&WALLS),
        _ => WALL,
    }
}

fn is_shaped(def: &TileDef) -> bool {
    def.is_wall() && def.form != Form::Full
}

/// Draws the cells as runs in integer cell coordinates, on a background of the outside tile.
fn draw_cells(out: &mut dyn Write, canvas: &Canvas, dungeon: &Dungeon) -> io::Result<()> {
    let (area, outside) = (dungeon.area(), dungeon.outside());
    let def = |tile: Tile| &dungeon.tiles()[usize::from(tile.number())];
    let fill = |tile: Tile| if is_shaped(def(tile)) { FLOOR } else { color(tile, def(tile)) };
    let ([x, y], Vec2 { x: tile_width, y: tile_height }) =
        (canvas.to_pixels(dungeon.bounds_of(area).min), dungeon.tile_size());
    let (tile_width, tile_height, Area { width, height, .. }) =
        (canvas.length(tile_width), canvas.length(tile_height), area);
    // `crispEdges` would drop whole rows of tiles that are smaller than a pixel.
    let edges = if tile_width.min(tile_height) >= 2.0 { "crispEdges" } else { "auto" };
    writeln!(
        out,
        r#"<g transform="translate({x} {y}) scale({tile_width} {tile_height})" shape-rendering="{edges}">"#
    )?;
    let (is_in_rock, whole) =
        (outside == Dungeon::WALL, format!(r#"width="{width}" height="{height}""#));
    writeln!(out, r#"<rect {whole} fill="{}"/>"#, if is_in_rock { ROCK } else { fill(outside) })?;
    if is_in_rock {
        // A stroke that extends one cell outwards highlights the walls next to the floor.
        writeln!(out, r#"<clipPath id="area"><rect {whole}/></clipPath>"#)?;
        writeln!(
            out,
            r##"<use xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="#cells" stroke="{WALL}" stroke-width="2" stroke-linejoin="miter" clip-path="url(#area)"/>"##
        )?;
    }
    writeln!(out, r#"<g id="cells">"#)?;
    let mut runs = dungeon.runs().filter(|run| run.tile != outside).peekable();
    while runs.peek().is_some() {
        for (tile, pieces) in paths_of(runs.by_ref().take(BATCH_RUNS), area) {
            let title = escape(&title(def(tile)));
            writeln!(out, r#"<g fill="{}"><title>{title}</title>"#, fill(tile))?;
            pieces.iter().try_for_each(|path| writeln!(out, r#"<path d="{path}"/>"#))?;
            writeln!(out, "</g>")?;
        }
    }
    writeln!(out, "</g></g>")
}

/// The path data of `runs` for each tile, relative to the first cell of `area`.
fn paths_of(runs: impl Iterator<Item = Run>, area: Area) -> BTreeMap<Tile, Vec<String>> {
    let mut paths = BTreeMap::<Tile, Vec<String>>::new();
    for run in runs {
        let pieces = paths.entry(run.tile).or_default();
        if pieces.last().is_none_or(|path| path.len() > MAX_PATH_BYTES) {
            pieces.push(String::new());
        }
        let (x, y, length) =
            (run.start.x.abs_diff(area.x), run.start.y.abs_diff(area.y), run.length);
        pieces.last_mut().map(|path| write!(path, "M{x} {y}h{length}v1h-{length}z"));
    }
    paths
}

fn title(def: &TileDef) -> String {
    format!("{} {}", def.symbol, truncate(&def.name))
}

fn draw_tile_shapes(
    out: &mut dyn Write,
    canvas: &Canvas,
    dungeon: &Dungeon,
    walls: &TileMap,
) -> io::Result<()> {
    writeln!(out, r#"<g id="tile-shapes">"#)?;
    for run in dungeon.runs() {
        let def = &dungeon.tiles()[usize::from(run.tile.number())];
        let cells =
            (run.start.x..=i32::MAX).take(if is_shaped(def) { run.length as usize } else { 0 });
        for shape in cells.flat_map(|x| walls.cell_shapes(Cell { x, ..run.start })) {
            draw_solid(out, canvas, &shape, color(run.tile, def), &title(def))?;
        }
    }
    writeln!(out, "</g>")
}

/// Draws a shape. A segment has no area, so it gets a thicker stroke.
fn draw_solid(
    out: &mut dyn Write,
    canvas: &Canvas,
    shape: &Shape,
    color: &str,
    name: &str,
) -> io::Result<()> {
    if !matches!(shape, Shape::Segment(_)) {
        return draw_shape(out, canvas, shape, color, name);
    }
    writeln!(out, r#"<g stroke-width="3">"#)?;
    draw_shape(out, canvas, shape, color, name)?;
    writeln!(out, "</g>")
}

fn draw_objects(
    out: &mut dyn Write,
    canvas: &Canvas,
    dungeon: &Dungeon,
    hits: &BTreeSet<usize>,
) -> io::Result<()> {
    let dot =
        (0.3 * canvas.length(dungeon.tile_size().x.min(dungeon.tile_size().y))).clamp(4.0, 8.0);
    let color_of = |index: usize, object: &Object| match object.role {
        _ if hits.contains(&index) => TOUCHING,
        Role::Wall(_) => WALL_SHAPE,
        Role::Spawn => SPAWN,
        Role::Trigger => TRIGGER,
        _ => OTHER,
    };
    for (id, color, style) in [
        ("objects", OTHER, r#"fill-opacity="0.12""#),
        ("triggers", TRIGGER, r#"fill-opacity="0.3" stroke-dasharray="4 3" stroke-width="1.5""#),
        ("wall-shapes", WALL_SHAPE, r#"fill-opacity="0.65""#),
        ("spawns", SPAWN, r#"fill-opacity="0.4""#),
        ("hits", TOUCHING, r#"fill-opacity="0.4" stroke-width="1.6""#),
    ] {
        writeln!(out, r#"<g id="{id}" {style}>"#)?;
        for (_, object) in dungeon
            .objects
            .iter()
            .enumerate()
            .filter(|&(index, object)| color_of(index, object) == color)
        {
            let name = format!("{} {}", object.name, object.class);
            for shape in &object.shapes {
                let Shape::Point(point) = shape else {
                    draw_solid(out, canvas, shape, color, name.trim())?;
                    continue;
                };
                let (attributes, name) = (
                    elements::circle(canvas.to_pixels(point.at), dot).1,
                    escape(truncate(name.trim())),
                );
                writeln!(
                    out,
                    r##"<circle {attributes} fill="{color}" fill-opacity="1" stroke="#fff"><title>{name}</title></circle>"##
                )?;
            }
        }
        writeln!(out, "</g>")?;
    }
    Ok(())
}
