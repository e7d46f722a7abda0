//! Converts tile layers to dungeon cells.

use std::collections::HashMap;

use kasuri::tiles::{Cell, Side, Tile};
use kasuri::{Pose, Shape, Vec2};

use super::cell_buffer::CellBuffer;
use super::gid::flips;
use super::registry::{element_count, flipped, form_of, shapes_of};
use super::{Builder, exported, label};
use crate::error::{Error, ErrorKind, Result};
use crate::export::names;
use crate::geometry::{Affine, Xy};
use crate::import::data::{FLAGS, FLIPPED_DIAGONALLY};
use crate::import::level::EditorLayer;
use crate::model::{Area, Form, Object, Role, TileDef};

/// The effect of one gid on the dungeon. It is computed once per layer and gid.
enum Stamp {
    Nothing,
    /// A tile to put in an area, relative to the first cell that the gid covers.
    Cells(Area, Tile),
    /// Shapes that extend too far to be a tile, and the tile whose layers they block.
    Free(Vec<Shape>, Tile),
}

/// The mapping from a layer's cells to the dungeon's cells.
#[derive(Clone, Copy)]
struct LayerAlignment {
    /// The number of dungeon cells along one side of a layer cell.
    span: u32,
    /// The layer's offset, rounded to whole cells.
    shift: [i64; 2],
    /// The remainder of the offset, in world units.
    rest: Vec2,
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Builder<'_> {
    fn has_own_tiles(&self, layer: &EditorLayer) -> bool {
        self.is_exported && layer.name.eq_ignore_ascii_case(names::TILES)
    }

    fn needs(&self, layer: &EditorLayer) -> bool {
        self.has_own_tiles(layer)
            || self.matcher.needs_contents()
            || self.matcher.names_layer(self.level, layer)
    }

    /// The greatest common divisor of the cell sizes of the layers that have walls. Returns `None`
    /// unless layers have their own cell sizes, as in LDtk.
    pub(super) fn common_grid(&mut self) -> Result<Option<u32>> {
        let mut common = 0;
        for layer in &self.level.layers {
            let Some((grid, _)) =
                layer.own_grid.as_ref().filter(|_| self.needs(layer) && !layer.blocks.is_empty())
            else {
                continue;
            };
            let mut has_walls = self.matcher.names_layer(self.level, layer);
            for block in &layer.blocks {
                let look = |_, gid: u32| {
                    let resolved =
                        self.resolve_gid(gid, layer.own_grid.as_ref().map(|grid| &grid.1))?;
                    has_walls =
                        has_walls || self.selects(layer, resolved.metadata(), Some(&resolved));
                    Ok(())
                };
                block.visit(look).map_err(|error| error.context(label(layer)))?;
            }
            common = if has_walls { gcd(*grid, common) } else { common };
        }
        Ok((common > 0).then_some(common))
    }

    pub(super) fn paint_cells(&mut self) -> Result<CellBuffer> {
        let layers: Vec<&EditorLayer> =
            self.level.layers.iter().filter(|layer| self.needs(layer)).collect();
        layers
            .iter()
            .flat_map(|layer| &layer.blocks)
            .try_for_each(|block| self.report.charge_cells(block.count()))?;
        let mut buffer = CellBuffer::default();
        for layer in layers {
            self.paint_layer(layer, &mut buffer).map_err(|error| error.context(label(layer)))?;
        }
        Ok(buffer)
    }

    fn paint_layer(&mut self, layer: &EditorLayer, buffer: &mut CellBuffer) -> Result<()> {
        let whole = [0, 1].map(|axis| (layer.offset[axis] / self.grid[axis]).round());
        let rest = [0, 1].map(|axis| {
            ((layer.offset[axis] - whole[axis] * self.grid[axis]) * self.scale[axis]) as f32
        });
        let span =
            layer.own_grid.as_ref().map_or(1, |(grid, _)| (grid / self.grid[0] as u32).max(1));
        let alignment =
            LayerAlignment { span, shift: whole.map(|cells| cells as i64), rest: rest.into() };
        let (mut stamps, mut indices, mut last) = (Vec::new(), HashMap::new(), None);
        let mut paint = |cell: Cell, gid: u32| {
            // Neighbouring cells usually have the same gid, and the hash lookup is the main cost.
            let index = match last {
                Some((last_gid, index)) if last_gid == gid => index,
                _ => *indices.entry(gid).or_insert(stamps.len()),
            };
            if index == stamps.len() {
                stamps.push(self.stamp(layer, gid, alignment)?);
            }
            last = Some((gid, index));
            let first = |at: i32, axis: usize| {
                i32::try_from(
                    (i64::from(at) * i64::from(span)).saturating_add(alignment.shift[axis]),
                )
                .ok()
            };
            let first = first(cell.x, 0)
                .zip(first(cell.y, 1))
                .ok_or_else(|| Error::invalid("its cells lie beyond 2^31"))?;
            self.apply(&stamps[index], Cell::new(first.0, first.1), buffer)
        };
        layer.blocks.iter().try_for_each(|block| block.visit(&mut paint))
    }

    fn stamp(
        &mut self,
        layer: &EditorLayer,
        gid: u32,
        LayerAlignment { span, rest, .. }: LayerAlignment,
    ) -> Result<Stamp> {
        let size = self.registry.dungeon.tile_size() * span as f32;
        self.report.charge(1, 0)?;
        let Some(mut def) = self.definition(layer, gid, size)? else { return Ok(Stamp::Nothing) };
        let last = span as i32 - 1;
        let area = match def.form {
            Form::OneWay(face) => {
                if rest != Vec2::ZERO {
                    self.report.warn(format!(
                        "{}: its one-way faces were moved onto the grid",
                        label(layer)
                    ));
                }
                let min = [
                    if face == Side::MaxX { last } else { 0 },
                    if face == Side::MaxY { last } else { 0 },
                ];
                Area::new(
                    min,
                    if matches!(face, Side::MinX | Side::MaxX) { [1, span] } else { [span, 1] },
                )
            }
            Form::Floor => Area::new([0, 0], [span; 2]),
            Form::Full if rest == Vec2::ZERO => Area::new([0, 0], [span; 2]),
            _ => {
                if rest != Vec2::ZERO || span > 1 {
                    def.form = Form::Shapes(
                        shapes_of(&def.form, size)
                            .iter()
                            .map(|shape| shape.placed(Pose::at(rest)))
                            .collect(),
                    );
                }
                Area::new([0, 0], [1, 1])
            }
        };
        match (self.registry.tile(def.clone()), &def.form) {
            (Err(error), Form::Shapes(shapes))
                if error.kind() == ErrorKind::Invalid
                    && shapes.iter().all(|shape| shape.validate().is_ok()) =>
            {
                Ok(Stamp::Free(
                    shapes.clone(),
                    self.registry.tile(TileDef { form: Form::Full, ..def })?,
                ))
            }
            (tile, _) => Ok(Stamp::Cells(area, tile?)),
        }
    }

    /// The tile definition for a gid in a cell of `size`, or `None` if no rule selects the gid.
    fn definition(&mut self, layer: &EditorLayer, gid: u32, size: Vec2) -> Result<Option<TileDef>> {
        let (full, cell): (_, Xy) = (TileDef::new(' ', Form::Full), size.to_array().map(f64::from));
        let apply_flips = |def: TileDef| -> Result<Option<TileDef>> {
            // A form is relative to its cell. After a diagonal flip, rescale it to fit a cell that
            // is not square.
            let squeeze = Affine::scale(if gid & FLIPPED_DIAGONALLY == 0 {
                [1.0; 2]
            } else {
                [cell[1] / cell[0], cell[0] / cell[1]]
            });
            let source_size = if gid & FLIPPED_DIAGONALLY == 0 { cell } else { [cell[1], cell[0]] };
            let form = if gid & FLAGS == 0 {
                def.form
            } else {
                flipped(&def.form, squeeze.then(flips(gid, source_size)), size)?
            };
            Ok(Some(TileDef { form, ..def }))
        };
        if self.has_own_tiles(layer) {
            let resolved = self.resolve_gid(gid, None)?;
            return exported::tile(&resolved, layer, &self.registry.dungeon, &mut self.report)
                .map_or(Ok(None), apply_flips);
        } else if self.matcher.names_layer(self.level, layer) && self.mapper.is_none() {
            return Ok(Some(full));
        }
        let resolved = self.resolve_gid(gid, layer.own_grid.as_ref().map(|grid| &grid.1))?;
        let def = if self.selects(layer, resolved.metadata(), Some(&resolved)) {
            full
        } else {
            let image_transform = resolved.image_transform(if resolved.tileset.fits_grid {
                self.grid
            } else {
                resolved.size()
            });
            let index = image_transform
                .then(Affine::translation([0.0, self.grid[1]]))
                .then(Affine::scale(self.scale));
            let shapes = self.tile_shapes(&resolved, index)?;
            if shapes.is_empty() {
                return Ok(None);
            }
            TileDef::new(' ', form_of(shapes, size))
        };
        self.mapped(layer, &resolved).map_or(Ok(Some(def)), apply_flips)
    }

    fn apply(&mut self, stamp: &Stamp, first: Cell, buffer: &mut CellBuffer) -> Result<()> {
        let (area, tile) = match stamp {
            Stamp::Nothing => return Ok(()),
            Stamp::Free(shapes, tile) => return self.add_wall_object(shapes, first, *tile),
            Stamp::Cells(area, tile) => (area, *tile),
        };
        self.report.charge_cells(area.size().iter().product::<u64>() - 1)?;
        for cell in
            (Area { x: first.x.saturating_add(area.x), y: first.y.saturating_add(area.y), ..*area })
                .cells()
        {
            let Some(below) = buffer.replace(cell, tile)? else { continue };
            let both = match self
                .registry
                .merged([below, tile], |shapes| self.report.charge(shapes, 0))?
            {
                Some(both) => both,
                None => self.split_off_object([below, tile], cell)?,
            };
            buffer.replace(cell, both)?;
        }
        Ok(())
    }

    /// Resolves two tiles that cannot be merged: one becomes a wall object, and the other is
    /// returned.
    fn split_off_object(&mut self, mut tiles: [Tile; 2], cell: Cell) -> Result<Tile> {
        let is_one_way =
            |tile: &Tile| matches!(self.registry.dungeon.def(*tile).form, Form::OneWay(_));
        tiles.sort_by_key(|tile| !is_one_way(tile));
        if is_one_way(&tiles[1]) {
            self.report.warn(format!(
                "cell ({}, {}) has two one-way faces; only the first is used",
                cell.x, cell.y
            ));
        } else {
            let dungeon = &self.registry.dungeon;
            self.add_wall_object(
                &shapes_of(&dungeon.def(tiles[1]).form, dungeon.tile_size()),
                cell,
                tiles[1],
            )?;
        }
        Ok(tiles[0])
    }

    fn add_wall_object(&mut self, shapes: &[Shape], cell: Cell, tile: Tile) -> Result<()> {
        self.report.charge(1 + element_count(shapes), 0)?;
        let corner = Pose::at(self.registry.dungeon.blank.cell_bounds(cell).min);
        let shapes: Vec<Shape> = shapes.iter().map(|shape| shape.placed(corner)).collect();
        shapes.iter().try_for_each(Shape::validate)?;
        self.registry
            .dungeon
            .objects
            .push(Object { shapes, ..Object::bare(Role::Wall(tile), String::new()) });
        Ok(())
    }
}
