//! The read-only map commands: `info`, `show`, `check` and `render`.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use kasuri::Layer;
use kasuri_maps::{Dungeon, Format, Role};
use serde::Serialize;

use crate::output::Output;
use crate::plural::counted;
use crate::{progress, svg, terminal};

#[derive(Serialize)]
struct Counts {
    width: u32,
    height: u32,
    wall_cells: u64,
    shapes: usize,
    origin: [i32; 2],
    tile_size: [f32; 2],
    rooms: usize,
    objects: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<Level>,
}

/// The LDtk level that was counted.
#[derive(Serialize)]
struct Level {
    name: String,
    index: usize,
    count: usize,
}

impl Counts {
    fn of(dungeon: &Dungeon) -> Self {
        let is_wall: Vec<bool> = dungeon.tiles().iter().map(|tile| tile.is_wall()).collect();
        let walls = dungeon.runs().filter(|run| is_wall[usize::from(run.tile.number())]);
        let shapes =
            dungeon.objects.iter().filter(|object| matches!(object.role, Role::Wall(_))).count();
        let area = dungeon.area();
        Self {
            width: area.width,
            height: area.height,
            wall_cells: walls.map(|run| u64::from(run.length)).sum(),
            shapes,
            origin: [area.x, area.y],
            tile_size: dungeon.tile_size().into(),
            rooms: dungeon.rooms.len(),
            objects: dungeon.objects.len() - shapes,
            level: dungeon.source_level().map(|level| Level {
                name: level.name.clone(),
                index: level.index,
                count: level.count,
            }),
        }
    }
}

pub fn info(dungeon: &Dungeon, json: bool) -> Result<()> {
    let counts = Counts::of(dungeon);
    terminal::print(|out| {
        if json {
            return writeln!(out, "{}", serde_json::to_string(&counts)?);
        }
        let Counts { width, height, origin: [x, y], tile_size: [across, down], .. } = counts;
        let from = if [x, y] == [0, 0] { String::new() } else { format!(", from cell ({x}, {y})") };
        let chunks = dungeon
            .is_chunked()
            .then(|| format!(", in {}", counted(dungeon.chunks().len(), "chunk")));
        writeln!(out, "format      {}", dungeon.format().unwrap_or(Format::Xml))?;
        if let Some(level) = dungeon.source_level() {
            writeln!(out, "level       {level}, of {}", counted(level.count, "level"))?;
        }
        writeln!(
            out,
            "size        {width}×{height} cells of {across}×{down}{from}{}",
            chunks.unwrap_or_default()
        )?;
        writeln!(out, "wall cells  {}", counts.wall_cells)?;
        writeln!(out, "wall shapes {}", counts.shapes)?;
        writeln!(out, "rooms       {}", counts.rooms)?;
        writeln!(out, "objects     {}", counts.objects)
    })
}

pub fn show(dungeon: &Dungeon, symbols: bool, name: &str) -> Result<()> {
    let rows = if symbols { dungeon.to_symbols() } else { dungeon.to_rows() };
    let rows = rows.with_context(|| name.to_owned())?;
    terminal::print(|out| out.write_all(rows.as_bytes()))
}

pub fn check(dungeon: &Dungeon, layer: Layer, name: &str) -> Result<()> {
    let problems = progress::during(format!("checking {name}"), || dungeon.check_for(layer))?;
    terminal::print(|out| match problems.is_empty() {
        true => writeln!(out, "all floor can be reached, and no object is inside a wall"),
        false => problems.iter().try_for_each(|problem| writeln!(out, "{problem}")),
    })?;
    ensure!(problems.is_empty(), "{name} has {}", counted(problems.len(), "problem"));
    Ok(())
}

pub fn render(dungeon: &Dungeon, picture: &Output<'_>) -> Result<()> {
    progress::while_saving(picture.path, || {
        let (walls, counts) = (dungeon.to_tile_map()?, Counts::of(dungeon));
        let title =
            dungeon.properties.get("name").map(|name| format!("{name}: ")).unwrap_or_default();
        let mut heading = format!("{title}{}×{} cells", counts.width, counts.height);
        for (count, noun) in
            [(counts.rooms, "room"), (counts.shapes, "wall shape"), (counts.objects, "object")]
        {
            if count > 0 {
                heading += &format!(", {}", counted(count, noun));
            }
        }
        picture.save(|out| svg::draw_map(out, dungeon, &walls, &BTreeSet::new(), &heading))
    })
}
