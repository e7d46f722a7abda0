//! Joins the levels of a world into one dungeon.

use std::collections::HashMap;

use kasuri::tiles::Cell;
use kasuri::{Pose, Vec2};

use super::build::{CellBuffer, Report, TileRegistry, UNMATCHED, blank, gcd};
use super::levels::{LevelInfo, label};
use crate::error::{Error, Result};
use crate::model::{Area, Dungeon, Isometric, Object, Piece, Role, Room};

/// The cells may shrink by this factor, so that the levels' positions lie on them.
const MAX_REFINEMENT: u32 = 4;

pub(super) fn dungeon(parts: Vec<(&LevelInfo, Dungeon)>) -> Result<Dungeon> {
    let isometric =
        |dungeon: &Dungeon| dungeon.isometric().map(|it| Isometric::new(it.tile_size, Vec2::ZERO));
    let projection = isometric(&parts[0].1);
    if let Some((level, _)) = parts.iter().find(|(_, dungeon)| isometric(dungeon) != projection) {
        return Err(Error::invalid(
            "its projection differs from that of the first, so they share no plane",
        )
        .context(label(level)));
    }
    let offset_of = |(level, dungeon): &(&LevelInfo, Dungeon)| {
        let screen = level.position + dungeon.isometric().map_or(Vec2::ZERO, |it| it.origin);
        projection.map_or(screen, |it| it.to_world(screen))
    };
    let offsets: Vec<Vec2> = parts.iter().map(offset_of).collect();
    let mut base = blank([0, 1].map(|axis| common_side(&parts, &offsets, axis)))?;
    if parts.iter().all(|(_, dungeon)| dungeon.outside() == Dungeon::WALL) {
        base.set_outside(Dungeon::WALL)?;
    }
    projection.into_iter().for_each(|it| it.store(&mut base.properties));
    let mut world = WorldBuilder {
        registry: TileRegistry::new(base),
        buffer: CellBuffer::default(),
        report: warnings(&parts),
    };
    for ((level, dungeon), offset) in parts.into_iter().zip(offsets) {
        world.add(level, dungeon, offset).map_err(|error| error.context(label(level)))?;
    }
    let mut dungeon = world.registry.dungeon;
    world.buffer.finish(&mut dungeon, None, true)?;
    Ok(Dungeon { warnings: world.report.take_warnings(), ..dungeon })
}

/// The largest side that divides those of the levels' cells, and their offsets too if that costs little.
fn common_side(parts: &[(&LevelInfo, Dungeon)], offsets: &[Vec2], axis: usize) -> f64 {
    let whole = |vector: Vec2| {
        Some(vector.to_array()[axis].abs()).filter(|it| it.fract() == 0.0).map(|it| it as u32)
    };
    let first = parts[0].1.tile_size();
    let Some(side) = whole(first) else { return first.to_array()[axis].into() };
    let lengths =
        parts.iter().map(|(_, dungeon)| dungeon.tile_size()).chain(offsets.iter().copied());
    let refined = |own: u32, length: u32| {
        Some(gcd(own, length)).filter(|it| it * MAX_REFINEMENT >= side).unwrap_or(own)
    };
    lengths.filter_map(whole).fold(side, refined).into()
}

/// A warning that all levels give needs no level's name. A rule has to match in only one of them.
fn warnings(parts: &[(&LevelInfo, Dungeon)]) -> Report {
    let (mut counts, mut report) = (HashMap::<&str, usize>::new(), Report::default());
    let all = || {
        parts
            .iter()
            .flat_map(|(level, dungeon)| dungeon.warnings().iter().map(move |it| (level, it)))
    };
    all().for_each(|(_, warning)| *counts.entry(warning).or_default() += 1);
    for (level, warning) in all() {
        if counts[warning.as_str()] >= parts.len() {
            report.warn(warning.clone());
        } else if !warning.starts_with(UNMATCHED) {
            report.warn(format!("{}: {warning}", label(level)));
        }
    }
    report
}

struct WorldBuilder {
    registry: TileRegistry,
    buffer: CellBuffer,
    report: Report,
}

impl WorldBuilder {
    fn add(&mut self, level: &LevelInfo, mut dungeon: Dungeon, offset: Vec2) -> Result<()> {
        let Self { registry, buffer, report } = self;
        let (grid, mut tiles) = (registry.dungeon.blank.clone(), HashMap::new());
        let mut tile_for =
            |registry: &mut TileRegistry, tile, is_free: bool| match tiles.get(&(tile, is_free)) {
                Some(&known) => Ok(known),
                None => {
                    let def = if is_free {
                        dungeon.def(tile).for_free_wall()
                    } else {
                        dungeon.def(tile).clone()
                    };
                    registry.tile(def).inspect(|&own| _ = tiles.insert((tile, is_free), own))
                }
            };
        dungeon.lay_out(&grid, offset, |piece| match piece {
            Piece::Cells(area, tile) => {
                let tile = tile_for(registry, tile, false)?;
                report.charge_cells(area.size().iter().product())?;
                area.cells().try_for_each(|cell: Cell| registry.stack(buffer, cell, tile, report))
            }
            Piece::Shapes(shapes, tile) => {
                let role = Role::Wall(tile_for(registry, tile, true)?);
                report.charge_object(&shapes)?;
                registry
                    .dungeon
                    .objects
                    .push(Object { shapes, ..Object::bare(role, String::new()) });
                Ok(())
            }
        })?;
        let roles: Result<Vec<Role>> = dungeon
            .objects
            .iter()
            .map(|object| match object.role {
                Role::Wall(tile) => tile_for(registry, tile, true).map(Role::Wall),
                role => Ok(role),
            })
            .collect();
        let cells_of = |area: Area| {
            let bounds = dungeon.bounds_of(area);
            registry
                .dungeon
                .cells_under(kasuri::Aabb::new(bounds.min + offset, bounds.max + offset))
        };
        let whole = Room {
            name: level.name.clone(),
            properties: dungeon.properties.clone(),
            ..Room::new(cells_of(dungeon.area()))
        };
        let rooms: Vec<Room> = dungeon
            .rooms
            .iter()
            .map(|room| Room { area: cells_of(room.area), ..room.clone() })
            .collect();
        registry.dungeon.rooms.extend([whole].into_iter().chain(rooms));
        for (mut object, role) in dungeon.objects.drain(..).zip(roles?) {
            object.shapes.iter_mut().for_each(|shape| *shape = shape.placed(Pose::at(offset)));
            object.shapes.iter().try_for_each(kasuri::Shape::validate)?;
            report.charge_object(&object.shapes).and(report.charge(0, level.name.len()))?;
            object.properties.entry("level".into()).or_insert_with(|| level.name.clone());
            registry.dungeon.objects.push(Object { role, ..object });
        }
        Ok(())
    }
}
