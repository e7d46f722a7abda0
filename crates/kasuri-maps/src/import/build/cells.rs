//! Converts tile layers to dungeon cells.

use std::collections::{HashMap, HashSet};

use kasuri::tiles::{Cell, Side, Tile};
use kasuri::{Mask, Pose, Shape, Vec2};

use super::cell_buffer::CellBuffer;
use super::gid::flips;
use super::matcher::{RuleMatcher, Subject};
use super::registry::{flipped, form_of};
use super::{Builder, exported, label};
use crate::error::{Error, ErrorKind, Result};
use crate::export::names;
use crate::geometry::{Affine, Xy};
use crate::import::WallKind;
use crate::import::data::{FLAGS, FLIPPED_DIAGONALLY};
use crate::import::level::EditorLayer;
use crate::model::{Area, Dungeon, Form, TileDef};

/// An effect of one gid on the dungeon. Those are computed once per layer and gid.
enum Stamp {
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

pub(in crate::import) fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Builder<'_, '_> {
    fn has_own_tiles(&self, layer: &EditorLayer) -> bool {
        self.is_exported && layer.name.eq_ignore_ascii_case(names::TILES)
    }

    fn needs(&self, matcher: &RuleMatcher, layer: &EditorLayer) -> bool {
        let (selection, is_open) = matcher.for_layer(self.level, layer);
        self.has_own_tiles(layer) || selection.is_selected || is_open
    }

    /// The greatest common divisor of the cell sizes of the layers that have walls or floor. Returns `None`
    /// unless layers have their own cell sizes, as in LDtk.
    pub(super) fn common_grid(&mut self) -> Result<Option<u32>> {
        let (mut common, level) = (0, self.level);
        for layer in level.layers.iter().filter(|layer| !layer.blocks.is_empty()) {
            let Some((grid, used)) = &layer.own_grid else { continue };
            let matchers = || [&self.matcher].into_iter().chain(&self.floor);
            let mut is_used = matchers().any(|it| it.for_layer(level, layer).0.is_selected);
            let (is_open, mut seen) =
                (!is_used && matchers().any(|it| self.needs(it, layer)), HashSet::new());
            for block in layer.blocks.iter().filter(|_| is_open) {
                let look = |_, gid: u32| {
                    if !is_used && seen.insert(gid) {
                        let tile = self.resolve_gid(gid, Some(used))?;
                        let mut matchers = [&self.matcher].into_iter().chain(&self.floor);
                        is_used = matchers
                            .any(|it| it.select(level, Subject::of_tile(&tile, layer)).is_selected);
                    }
                    Ok(())
                };
                block.visit(look).map_err(|error| error.context(label(layer)))?;
            }
            common = if is_used { gcd(*grid, common) } else { common };
        }
        Ok((common > 0).then_some(common))
    }

    pub(super) fn paint_cells(&mut self, buffer: &mut CellBuffer) -> Result<()> {
        let layers: Vec<&EditorLayer> =
            self.level.layers.iter().filter(|layer| self.needs(&self.matcher, layer)).collect();
        layers
            .iter()
            .flat_map(|layer| &layer.blocks)
            .try_for_each(|block| self.report.charge_cells(block.count()))?;
        layers.into_iter().try_for_each(|layer| {
            self.paint_layer(layer, buffer).map_err(|error| error.context(label(layer)))
        })
    }

    fn paint_layer(&mut self, layer: &EditorLayer, buffer: &mut CellBuffer) -> Result<()> {
        let offset = self.projection()[1].vector(layer.offset);
        let whole = [0, 1].map(|axis| (offset[axis] / self.grid[axis]).round());
        let rest = [0, 1]
            .map(|axis| ((offset[axis] - whole[axis] * self.grid[axis]) * self.scale[axis]) as f32);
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
                stamps.push(self.stamps(layer, gid, alignment)?);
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
            stamps[index]
                .iter()
                .try_for_each(|stamp| self.apply(stamp, Cell::new(first.0, first.1), buffer))
        };
        layer.blocks.iter().try_for_each(|block| block.visit(&mut paint))
    }

    fn stamps(
        &mut self,
        layer: &EditorLayer,
        gid: u32,
        alignment: LayerAlignment,
    ) -> Result<Vec<Stamp>> {
        let size = self.registry.dungeon.tile_size() * alignment.span as f32;
        self.report.charge(1, 0)?;
        let defs = self.definitions(layer, gid, size)?;
        if !defs.is_empty() && layer.off_grid.contains(&gid) {
            self.report.warn(format!(
                "{}: its tiles that are off the grid were snapped to the nearest cells",
                label(layer)
            ));
        }
        defs.into_iter().map(|def| self.stamp(def, size, alignment)).collect()
    }

    fn stamp(
        &mut self,
        mut def: TileDef,
        size: Vec2,
        LayerAlignment { span, rest, .. }: LayerAlignment,
    ) -> Result<Stamp> {
        let last = span as i32 - 1;
        let area = match def.form {
            Form::OneWay(face) if rest == Vec2::ZERO => {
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
                    let shapes = def.form.shapes(size);
                    def.form = def
                        .form
                        .with_shapes(shapes.iter().map(|it| it.placed(Pose::at(rest))).collect());
                }
                Area::new([0, 0], [1, 1])
            }
        };
        match (self.registry.tile(def.clone()), def.form.own_shapes()) {
            (Err(error), Some(shapes))
                if error.kind() == ErrorKind::Invalid
                    && shapes.iter().all(|shape| shape.validate().is_ok()) =>
            {
                Ok(Stamp::Free(shapes.to_vec(), self.registry.tile(def.for_free_wall())?))
            }
            (tile, _) => Ok(Stamp::Cells(area, tile?)),
        }
    }

    /// The tile definitions for a gid in a cell of `size`. There is one for each kind of wall that the rules make of it.
    fn definitions(&mut self, layer: &EditorLayer, gid: u32, size: Vec2) -> Result<Vec<TileDef>> {
        if self.has_own_tiles(layer) {
            let tile = self.resolve_gid(gid, None)?;
            let def = exported::tile(&tile, layer, &self.registry.dungeon, self.report);
            return def.into_iter().map(|def| self.flip(def, gid, size)).collect();
        }
        let (mut selection, is_open) = self.matcher.for_layer(self.level, layer);
        let (mut forms, mut is_filled) = (Vec::new(), selection.is_selected);
        if is_open || self.mapper.is_some() {
            let tile = self.resolve_gid(gid, layer.own_grid.as_ref().map(|grid| &grid.1))?;
            selection = self.matcher.select(self.level, Subject::of_tile(&tile, layer));
            let shapes;
            (shapes, is_filled) = self.selected_shapes(&tile, selection, self.in_cell(&tile))?;
            forms.extend(shapes.into_iter().map(|(kind, shapes)| (kind, form_of(shapes, size))));
            if (selection.is_selected || !forms.is_empty())
                && let Some(def) = self.mapped(layer, &tile)?
            {
                return Ok(vec![self.flip(def, gid, size)?]);
            }
        }
        forms.extend(is_filled.then_some((selection.kind, Form::Full)));
        let floor = self.registry.dungeon.def(Dungeon::FLOOR);
        Ok(forms
            .into_iter()
            .map(
                |(kind, form)| {
                    if self.is_painting_floor { floor.clone() } else { wall(kind, form, size) }
                },
            )
            .collect())
    }

    /// Flips a definition as the gid flips its tile.
    fn flip(&self, def: TileDef, gid: u32, size: Vec2) -> Result<TileDef> {
        let cell: Xy = size.to_array().map(f64::from);
        let transform = if self.level.isometric.is_some() {
            // The flips are in the picture, in which the cell is a diamond.
            let to_box = Affine::isometric(cell).then(Affine::translation([0.5 * cell[0], 0.0]));
            let from_box =
                Affine::translation([-0.5 * cell[0], 0.0]).then(Affine::inverse_isometric(cell));
            to_box.then(flips(gid, cell)).then(from_box)
        } else if gid & FLIPPED_DIAGONALLY == 0 {
            flips(gid, cell)
        } else {
            // A form is relative to its cell, so it is rescaled to fit a cell that is not square.
            Affine::scale([cell[1] / cell[0], cell[0] / cell[1]])
                .then(flips(gid, [cell[1], cell[0]]))
        };
        Ok(if gid & FLAGS == 0 {
            def
        } else {
            TileDef { form: flipped(&def.form, transform, size)?, ..def }
        })
    }

    fn apply(&mut self, stamp: &Stamp, first: Cell, buffer: &mut CellBuffer) -> Result<()> {
        let (area, tile) = match stamp {
            Stamp::Free(shapes, tile) => {
                return self.registry.add_wall_object(shapes, first, *tile, self.report);
            }
            Stamp::Cells(area, tile) => (area, *tile),
        };
        self.report.charge_cells(area.size().iter().product::<u64>() - 1)?;
        let area =
            Area { x: first.x.saturating_add(area.x), y: first.y.saturating_add(area.y), ..*area };
        // What is not floor stays solid around a tile's shapes.
        if self.floor.is_some()
            && !matches!(
                self.registry.dungeon.def(tile).form,
                Form::Full | Form::OneWay(_) | Form::Floor
            )
        {
            area.cells().try_for_each(|cell| buffer.fill_if_unset(cell, Dungeon::WALL))?;
        }
        area.cells().try_for_each(|cell| self.registry.stack(buffer, cell, tile, self.report))
    }
}

/// The definition of a form in a cell of `size`, as a kind of wall. One that blocks nothing is plain floor.
pub(super) fn wall(kind: WallKind, form: Form, size: Vec2) -> TileDef {
    match (kind.blocks.unwrap_or(Mask::ALL), kind.one_way) {
        (Mask::NONE, _) => TileDef::new('.', Form::Floor),
        (blocks, Some(side)) => TileDef::new(' ', form.only_from(side, size)).blocks(blocks),
        (blocks, None) => TileDef::new(' ', form).blocks(blocks),
    }
}
