//! Fuzzes sequences of calls to a `TileMap` and a `Mover`, and compares them with a simple
//! reference model.
#![no_main]

use std::collections::BTreeMap;

use arbitrary::Result;
use kasuri::tiles::{Cell, Chunk, Corner, Side, Tile, TileKind, TileMap, Wall, WallId};
use kasuri::{
    ActiveChunks, Circle, Mask, Mover, Response, Segment, Shape, Vec2, World, cast, contact,
    overlaps, shift_origin,
};
use kasuri_fuzz::input::FuzzInput;
use kasuri_fuzz::{check_message, round_trip};

/// The maximum number of cells per side that the brute-force reference visits. Larger queries are
/// not compared.
const MAX_CELLS_PER_SIDE: i64 = 70;
/// The maximum distance in cells that a tile's shapes can extend, plus one for touching.
const OVERHANG: i64 = 17;

struct TileMapModel {
    map: TileMap,
    /// All cells of the stored chunks.
    chunks: BTreeMap<Chunk, [Tile; Chunk::AREA]>,
    one_ways: Vec<Tile>,
    has_shapes: bool,
    walls: Vec<WallId>,
    mover: Mover,
    layers: Mask,
}

fn index(input: &mut FuzzInput<'_>) -> Result<i32> {
    Ok(match input.byte()? {
        small @ 0..240 => i32::from(small % 10) - 5,
        240..250 => input.byte()?.cast_signed().into(),
        _ => input.one_of(&[i32::MIN, i32::MAX, (1 << 27) - 1, -1 << 27, 1 << 24, 511, 512])?,
    })
}

fn coordinates(input: &mut FuzzInput<'_>) -> Result<[i32; 2]> {
    Ok([index(input)?, index(input)?])
}

fn tile(input: &mut FuzzInput<'_>) -> Result<Tile> {
    Ok(Tile::from_number(input.one_of(&[1, 0, 1, 2, 3, 4, 5])?))
}

impl TileMapModel {
    fn define(&mut self, input: &mut FuzzInput<'_>) -> Result<()> {
        let corners = [Corner::MinXMinY, Corner::MaxXMinY, Corner::MaxXMaxY, Corner::MinXMaxY];
        let form = input.below(4)?;
        let kind = match form {
            0 => TileKind::full(),
            1 => TileKind::half(input.one_of(&corners)?),
            2 => TileKind::one_way(input.one_of(&[
                Side::MinX,
                Side::MaxX,
                Side::MinY,
                Side::MaxY,
            ])?),
            _ => TileKind::shapes(input.list(3, FuzzInput::shape)?),
        };
        match self.map.define(kind.blocks(input.mask()?)) {
            Ok(tile) if form == 2 => self.one_ways.push(tile),
            Ok(_) => self.has_shapes |= form == 3,
            Err(error) => check_message(error),
        }
        Ok(())
    }

    fn edit(&mut self, input: &mut FuzzInput<'_>) -> Result<()> {
        let (coordinates, tile, blank) =
            (coordinates(input)?, tile(input)?, [self.map.absent(); Chunk::AREA]);
        match input.below(12)? {
            0 => {
                let (every, other) = (1 + input.below(40)?, self::tile(input)?);
                let tiles = std::array::from_fn(|at| if at % every == 0 { tile } else { other });
                if self.map.set_chunk(coordinates, &tiles).is_ok() {
                    self.chunks.insert(coordinates.into(), tiles);
                }
            }
            1 => assert_eq!(
                self.map.remove_chunk(coordinates),
                self.chunks.remove(&coordinates.into())
            ),
            2 => self.map.set_absent(tile).unwrap_or_else(check_message),
            3 => self.walls.extend(self.map.add_wall(input.shape()?, tile).ok()),
            4 if !self.walls.is_empty() => {
                let id = self.walls.swap_remove(input.below(self.walls.len())?);
                assert!(self.map.remove_wall(id) && !self.map.remove_wall(id));
            }
            5 => _ = shift_origin(&mut self.map, None, coordinates),
            6 => self.map = if input.flag()? { round_trip(&self.map) } else { self.map.clone() },
            _ if self.map.set(coordinates, tile).is_ok() => {
                let cell = Cell::from(coordinates);
                self.chunks.entry(cell.chunk()).or_insert(blank)[cell.index_in_chunk()] = tile;
            }
            _ => {}
        }
        self.chunks.retain(|_, tiles| *tiles != [self.map.absent(); Chunk::AREA]);
        assert!(self.map.chunks().iter().eq(self.chunks.keys()));
        assert!(self.chunks.iter().all(|(&chunk, tiles)| self.map.chunk(chunk) == Some(tiles)));
        assert_eq!(self.map.walls().count(), self.walls.len());
        Ok(())
    }

    /// Returns the shapes of the walls that may overlap a box, in order, or `None` if there are too
    /// many cells.
    fn walls_within(&self, min: Vec2, max: Vec2, layers: Mask) -> Option<Vec<(Wall, Shape)>> {
        let mut cells = Vec::new();
        if self.map.blocks(self.map.absent()) & layers == Mask::NONE {
            cells.extend(
                self.chunks
                    .keys()
                    .flat_map(|chunk| (0..Chunk::AREA).map(|index| chunk.cell(index))),
            );
            cells.sort();
        } else {
            // Far from the origin, many cells round to one `f32`, so widen the box by one ULP.
            let outward =
                |at: Vec2, step: fn(f32) -> f32| self.map.cell_at(at.to_array().map(step));
            let (first, last) = (outward(min, f32::next_down), outward(max, f32::next_up));
            let margin = if self.has_shapes { OVERHANG } else { 1 };
            let span = |first: i32, last: i32| {
                let span = i64::from(first) - margin..=i64::from(last) + margin;
                let is_short = (0..MAX_CELLS_PER_SIDE).contains(&(span.end() - span.start()));
                is_short.then(|| span.filter_map(|at| i32::try_from(at).ok()))
            };
            let (columns, rows) = (span(first.x, last.x)?, span(first.y, last.y)?);
            cells.extend(rows.flat_map(|y| columns.clone().map(move |x| Cell::new(x, y))));
        }
        let shapes = |cell: Cell| {
            let wall = Wall::Cell(cell, self.map.get(cell));
            self.map.cell_shapes(cell).into_iter().map(move |shape| (wall, shape))
        };
        let free = self.map.walls().map(|id| {
            let (shape, tile) = self.map.wall(id).unwrap();
            (Wall::Shape(id, tile), shape)
        });
        let all = cells.into_iter().flat_map(shapes).chain(free);
        Some(all.filter(|(wall, _)| self.map.blocks(wall.tile()) & layers != Mask::NONE).collect())
    }

    fn is_one_way(&self, wall: Wall) -> bool {
        wall.cell().is_some() && self.one_ways.contains(&wall.tile())
    }

    /// Returns the walls that a shape overlaps, by brute force, or `None` if there are too many
    /// cells.
    fn touching(&self, shape: &Shape, layers: Mask) -> Option<Vec<(Wall, Shape)>> {
        let mut walls = self.walls_within(shape.bounds().min, shape.bounds().max, layers)?;
        walls.retain(|(wall, wall_shape)| !self.is_one_way(*wall) && overlaps(shape, wall_shape));
        Some(walls)
    }

    fn check_queries(&self, input: &mut FuzzInput<'_>) -> Result<()> {
        let (probe, [from, to], layers) =
            (input.shape()?, [input.point()?, input.point()?], input.mask()?);
        let (case, mut found) = (format!("{probe:?}, {from:?}, {to:?}"), Vec::new());
        let first = self.map.first_overlapping(&probe, layers);
        if let Some(walls) = self.touching(&probe, layers) {
            let mut walls = Vec::from_iter(walls.iter().map(|entry| entry.0));
            walls.dedup();
            self.map.overlapping(&probe, layers, &mut found).unwrap();
            assert_eq!((first, &found), (walls.first().copied(), &walls), "{case}");
        }

        let (line, is_visible) =
            (Shape::from(Segment::new(from, to)), self.map.line_of_sight(from, to, layers));
        assert_eq!(is_visible, self.map.line_of_sight(to, from, layers), "{case}");
        if let (Ok(()), Some(walls)) = (line.validate(), self.touching(&line, layers)) {
            let is_exact = |wall_shape: &Shape| {
                !matches!(wall_shape, Shape::Ellipse(_) | Shape::Sector(_) | Shape::Beam(_))
            };
            assert!(!is_visible || !walls.iter().any(|(_, shape)| is_exact(shape)), "{case}");
            assert!(
                is_visible || !walls.is_empty() || self.has_shapes || !self.walls.is_empty(),
                "{case}"
            );
        }

        let (bounds, hit) = (probe.bounds(), self.map.cast(&probe, to, layers));
        let extent = Vec2::new(to.x.abs(), to.y.abs());
        if let Some(mut walls) = self.walls_within(bounds.min - extent, bounds.max + extent, layers)
        {
            walls.retain(|(_, wall_shape)| cast(&probe, to, wall_shape, Vec2::ZERO).is_some());
            assert!(
                hit.is_none_or(|hit| walls.iter().any(|entry| entry.0 == hit.wall)),
                "{case}: {hit:?}"
            );
            assert!(
                hit.is_some() || walls.iter().all(|(wall, _)| self.is_one_way(*wall)),
                "{case}"
            );
        }
        Ok(())
    }

    fn change_mover(&mut self, input: &mut FuzzInput<'_>) -> Result<()> {
        let responses = [Response::Slide, Response::Stop, Response::Bounce];
        match input.below(8)? {
            0 | 1 => self.mover.set_shape(input.shape()?).unwrap_or_else(check_message),
            2 => self.mover.set_position(input.point()?).unwrap_or_else(check_message),
            3 => self.mover.set_rotation(input.rotation()?).unwrap_or_else(check_message),
            4 => self.mover.set_nudge(input.size()?).unwrap_or_else(check_message),
            5 => self.mover.set_max_push(input.size()?).unwrap_or_else(check_message),
            6 => self.mover.set_response(input.one_of(&responses)?),
            _ => {
                self.layers = input.mask()?;
                self.mover.set_layers(self.layers);
            }
        }
        Ok(())
    }

    fn slide(&mut self, input: &mut FuzzInput<'_>) -> Result<()> {
        let (before, motion) = (self.mover.clone(), input.point()?);
        let moved = match input.flag()? {
            true => self.mover.slide_among(&self.map, &World::new(), motion, Mask::ALL),
            false => self.mover.slide(&self.map, motion),
        };
        let case = || format!("{before:?} by {motion:?} on {:?}: {moved:?}", self.map);
        let numbers = [moved.position, moved.left, moved.onward, moved.push].map(Vec2::to_array);
        assert!(numbers.as_flattened().iter().all(|number| number.is_finite()), "{}", case());
        assert!(!moved.crushed || moved.position == before.position(), "{}", case());
        let body = self.mover.shape();
        for (wall, shape) in self.touching(&body, self.layers).into_iter().flatten() {
            let depth = contact(&body, &shape).unwrap().depth;
            assert!(moved.crushed || depth == 0.0, "{depth} in {wall:?}, {shape:?}: {}", case());
        }
        Ok(())
    }
}

fn run(input: &mut FuzzInput<'_>) -> Result<()> {
    let common_sizes = [[16.0; 2], [8.0; 2], [4.0, 3.0], [0.1; 2]].map(Vec2::from);
    let size = if input.below(4)? == 3 { input.sizes()? } else { input.one_of(&common_sizes)? };
    let Ok(map) = TileMap::new(size) else { return Ok(()) };
    let mover = Mover::new(Circle::new(Vec2::ZERO, 3.0), Vec2::ZERO).unwrap();
    let (chunks, one_ways, has_shapes, walls) = Default::default();
    let layers = Mask::from_bits(1);
    let mut model = TileMapModel { map, chunks, one_ways, has_shapes, walls, mover, layers };
    let mut active = ActiveChunks::new(size.x * 20.0, size.y * 5.0).unwrap();
    loop {
        match input.below(12)? {
            0 => model.define(input)?,
            1..5 => model.edit(input)?,
            5 | 6 => model.check_queries(input)?,
            7 => model.change_mover(input)?,
            8 if size.x == size.y => {
                let player = input.point()?;
                let result = active.update(&model.map, None, [player]);
                assert!(result.is_err() || active.is_awake(model.map.cell_at(player).chunk()));
            }
            _ => model.slide(input)?,
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _end_of_bytes = run(&mut FuzzInput::new(bytes));
});
