//! From tile layers to cells.

use std::collections::HashMap;

use kasuri::tiles::{Cell, Side, Tile};
use kasuri::{Pose, Shape, Vec2};

use super::kinds::{flipped, form_of, shapes_of, weight};
use super::paint::Painting;
use super::sprite::flips;
use super::{Builder, exported, label};
use crate::error::{Error, ErrorKind, Result};
use crate::export::names;
use crate::figures::{Affine, Xy};
use crate::import::data::{FLAGS, SWAPPED};
use crate::import::level::Layer;
use crate::model::{Area, Form, Object, Role, TileDef};

/// What a gid leaves in the dungeon.
enum Stamp {
    Nothing,
    /// In these cells, counted from the first that it covers.
    Cells(Area, Tile),
    /// Shapes that reach too far to be a tile's, and the tile whose layers they block.
    Free(Vec<Shape>, Tile),
}

/// How a layer's cells lie on the dungeon's.
#[derive(Clone, Copy)]
struct Fit {
    /// A cell of the layer is so many of the dungeon's across.
    span: u32,
    shift: [i64; 2],
    /// What is left of the offset, in world units.
    rest: Vec2,
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

impl Builder<'_> {
    fn has_own_tiles(&self, layer: &Layer) -> bool {
        self.is_exported && layer.name.eq_ignore_ascii_case(names::TILES)
    }

    fn needs(&self, layer: &Layer) -> bool {
        self.has_own_tiles(layer)
            || self.chooser.looks_inside()
            || self.chooser.names(self.level, layer)
    }

    /// The largest cell that fits into those of all the layers with walls, if they have their own.
    pub(super) fn common_grid(&mut self) -> Result<Option<u32>> {
        let mut common = 0;
        for layer in &self.level.layers {
            let Some((grid, _)) =
                layer.own.as_ref().filter(|_| self.needs(layer) && !layer.blocks.is_empty())
            else {
                continue;
            };
            let mut has_walls = self.chooser.names(self.level, layer);
            for block in &layer.blocks {
                let look = |_, gid: u32| {
                    let sprite = self.sprite(gid, layer.own.as_ref().map(|own| &own.1))?;
                    has_walls = has_walls || self.chooses(layer, sprite.marks(), Some(&sprite));
                    Ok(())
                };
                block.visit(look).map_err(|error| error.about(label(layer)))?;
            }
            common = if has_walls { common_divisor(*grid, common) } else { common };
        }
        Ok((common > 0).then_some(common))
    }

    pub(super) fn paint_cells(&mut self) -> Result<Painting> {
        let layers: Vec<&Layer> =
            self.level.layers.iter().filter(|layer| self.needs(layer)).collect();
        layers
            .iter()
            .flat_map(|layer| &layer.blocks)
            .try_for_each(|block| self.report.spend_cells(block.count()))?;
        let mut painting = Painting::default();
        for layer in layers {
            self.paint_layer(layer, &mut painting).map_err(|error| error.about(label(layer)))?;
        }
        Ok(painting)
    }

    fn paint_layer(&mut self, layer: &Layer, painting: &mut Painting) -> Result<()> {
        let whole = [0, 1].map(|axis| (layer.offset[axis] / self.grid[axis]).round());
        let rest = [0, 1].map(|axis| {
            ((layer.offset[axis] - whole[axis] * self.grid[axis]) * self.scale[axis]) as f32
        });
        let span = layer.own.as_ref().map_or(1, |(grid, _)| (grid / self.grid[0] as u32).max(1));
        let fit = Fit { span, shift: whole.map(|cells| cells as i64), rest: rest.into() };
        let (mut stamps, mut places, mut last) = (Vec::new(), HashMap::new(), None);
        let mut paint = |cell: Cell, gid: u32| {
            // Neighbours are mostly alike, and hashing costs more than the rest.
            let place = match last {
                Some((last_gid, place)) if last_gid == gid => place,
                _ => *places.entry(gid).or_insert(stamps.len()),
            };
            if place == stamps.len() {
                stamps.push(self.stamp(layer, gid, fit)?);
            }
            last = Some((gid, place));
            let first = |at: i32, axis: usize| {
                i32::try_from((i64::from(at) * i64::from(span)).saturating_add(fit.shift[axis]))
                    .ok()
            };
            let first = first(cell.x, 0)
                .zip(first(cell.y, 1))
                .ok_or_else(|| Error::invalid("its cells lie beyond 2^31"))?;
            self.apply(&stamps[place], Cell::new(first.0, first.1), painting)
        };
        layer.blocks.iter().try_for_each(|block| block.visit(&mut paint))
    }

    fn stamp(&mut self, layer: &Layer, gid: u32, Fit { span, rest, .. }: Fit) -> Result<Stamp> {
        let size = self.kinds.dungeon.tile_size() * span as f32;
        self.report.spend(1, 0)?;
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
                let least = [
                    if face == Side::MaxX { last } else { 0 },
                    if face == Side::MaxY { last } else { 0 },
                ];
                Area::new(
                    least,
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
        match (self.kinds.tile(def.clone()), &def.form) {
            (Err(error), Form::Shapes(shapes))
                if error.kind() == ErrorKind::Invalid
                    && shapes.iter().all(|shape| shape.validate().is_ok()) =>
            {
                Ok(Stamp::Free(
                    shapes.clone(),
                    self.kinds.tile(TileDef { form: Form::Full, ..def })?,
                ))
            }
            (tile, _) => Ok(Stamp::Cells(area, tile?)),
        }
    }

    /// The tile that a gid stands for, in a cell of this size, if it is chosen.
    fn definition(&mut self, layer: &Layer, gid: u32, size: Vec2) -> Result<Option<TileDef>> {
        let (full, cell): (_, Xy) = (TileDef::new(' ', Form::Full), size.to_array().map(f64::from));
        let turned = |def: TileDef| -> Result<Option<TileDef>> {
            // A form is of the cell, so it stays in a cell that is not square.
            let squeeze = Affine::scale(if gid & SWAPPED == 0 {
                [1.0; 2]
            } else {
                [cell[1] / cell[0], cell[0] / cell[1]]
            });
            let own = if gid & SWAPPED == 0 { cell } else { [cell[1], cell[0]] };
            let form = if gid & FLAGS == 0 {
                def.form
            } else {
                flipped(&def.form, squeeze.then(flips(gid, own)), size)?
            };
            Ok(Some(TileDef { form, ..def }))
        };
        if self.has_own_tiles(layer) {
            let sprite = self.sprite(gid, None)?;
            return exported::tile(&sprite, layer, &self.kinds.dungeon, &mut self.report)
                .map_or(Ok(None), turned);
        } else if self.chooser.names(self.level, layer) && self.mapper.is_none() {
            return Ok(Some(full));
        }
        let sprite = self.sprite(gid, layer.own.as_ref().map(|own| &own.1))?;
        let def = if self.chooses(layer, sprite.marks(), Some(&sprite)) {
            full
        } else {
            let drawing =
                sprite.drawing(if sprite.tileset.fits_grid { self.grid } else { sprite.size() });
            let place =
                drawing.then(Affine::shift([0.0, self.grid[1]])).then(Affine::scale(self.scale));
            let shapes = self.tile_shapes(&sprite, place)?;
            if shapes.is_empty() {
                return Ok(None);
            }
            TileDef::new(' ', form_of(shapes, size))
        };
        self.mapped(layer, &sprite).map_or(Ok(Some(def)), turned)
    }

    fn apply(&mut self, stamp: &Stamp, first: Cell, painting: &mut Painting) -> Result<()> {
        let (area, tile) = match stamp {
            Stamp::Nothing => return Ok(()),
            Stamp::Free(shapes, tile) => return self.add_free(shapes, first, *tile),
            Stamp::Cells(area, tile) => (area, *tile),
        };
        self.report.spend_cells(area.size().iter().product::<u64>() - 1)?;
        for cell in
            (Area { x: first.x.saturating_add(area.x), y: first.y.saturating_add(area.y), ..*area })
                .cells()
        {
            let Some(below) = painting.replace(cell, tile)? else { continue };
            let both =
                match self.kinds.merged([below, tile], |shapes| self.report.spend(shapes, 0))? {
                    Some(both) => both,
                    None => self.set_one_free([below, tile], cell)?,
                };
            painting.replace(cell, both)?;
        }
        Ok(())
    }

    /// Makes an object of one of two tiles that cannot share a cell, and returns the other.
    fn set_one_free(&mut self, mut tiles: [Tile; 2], cell: Cell) -> Result<Tile> {
        let is_one_way =
            |tile: &Tile| matches!(self.kinds.dungeon.def(*tile).form, Form::OneWay(_));
        tiles.sort_by_key(|tile| !is_one_way(tile));
        if is_one_way(&tiles[1]) {
            self.report.warn(format!(
                "cell ({}, {}) has two one-way faces; only the first is used",
                cell.x, cell.y
            ));
        } else {
            let dungeon = &self.kinds.dungeon;
            self.add_free(
                &shapes_of(&dungeon.def(tiles[1]).form, dungeon.tile_size()),
                cell,
                tiles[1],
            )?;
        }
        Ok(tiles[0])
    }

    fn add_free(&mut self, shapes: &[Shape], cell: Cell, tile: Tile) -> Result<()> {
        self.report.spend(1 + weight(shapes), 0)?;
        let corner = Pose::at(self.kinds.dungeon.blank.cell_bounds(cell).min);
        let shapes: Vec<Shape> = shapes.iter().map(|shape| shape.placed(corner)).collect();
        shapes.iter().try_for_each(Shape::validate)?;
        self.kinds
            .dungeon
            .objects
            .push(Object { shapes, ..Object::bare(Role::Wall(tile), String::new()) });
        Ok(())
    }
}
