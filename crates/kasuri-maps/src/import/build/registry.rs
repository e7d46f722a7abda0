//! Interns the tile definitions of an imported map, and merges tiles that share a cell.

use std::collections::HashMap;

use kasuri::tiles::{Cell, Side, Tile};
use kasuri::{Aabb, Mask, Pose, Shape, Vec2};

use super::{CellBuffer, Report};
use crate::error::Result;
use crate::geometry::{Affine, Xy, geometry_of, is_approximated, transformed};
use crate::model::{CORNERS, Dungeon, Form, Object, Role, SIDES, TileDef};

pub(in crate::import) struct TileRegistry {
    pub(in crate::import) dungeon: Dungeon,
    /// The tiles by their definitions, ignoring the symbol.
    known: HashMap<String, Tile>,
    merged: HashMap<[Tile; 2], Option<Tile>>,
    unused_symbols: Box<dyn Iterator<Item = char>>,
}

/// The number of elements that `shapes` count towards the limit.
pub(super) fn element_count(shapes: &[Shape]) -> usize {
    let points = |shape: &Shape| match shape {
        Shape::Polygon(polygon) => polygon.points().len(),
        Shape::Beam(beam) => beam.nodes().len(),
        _ => 1,
    };
    shapes.iter().map(points).sum()
}

/// The simplest form that equals `shapes`. Full and half tiles are the fastest to query.
pub(super) fn form_of(shapes: Vec<Shape>, size: Vec2) -> Form {
    let corners = Aabb::new(Vec2::ZERO, size).corners();
    let covered = match &shapes[..] {
        [Shape::Aabb(aabb)] => [aabb.corners() == corners; 4],
        [Shape::Polygon(polygon)]
            if polygon.points().all(|point| corners.contains(&point))
                && (1..=2).contains(&polygon.triangles().len()) =>
        {
            corners.map(|corner| polygon.points().any(|point| point == corner))
        }
        _ => return Form::Shapes(shapes),
    };
    let missing: Vec<usize> = (0..4).filter(|&corner| !covered[corner]).collect();
    match missing[..] {
        [] => Form::Full,
        [corner] => Form::Half(CORNERS[(corner + 2) % 4]),
        _ => Form::Shapes(shapes),
    }
}

/// Applies `flips`, which must map the cell onto itself, to a form.
pub(super) fn flipped(form: &Form, flips: Affine, size: Vec2) -> Result<Form> {
    let turned = |face: Side| {
        let outward =
            flips.vector(SIDES.iter().find(|it| it.0 == face).map_or([0.0; 2], |it| it.1));
        let is_along = |normal: Xy| normal[0] * outward[0] + normal[1] * outward[1] > 0.0;
        SIDES.iter().find(|it| is_along(it.1)).map_or(face, |it| it.0)
    };
    Ok(match form {
        Form::Floor | Form::Full => form.clone(),
        Form::OneWay(face) => Form::OneWay(turned(*face)),
        _ => {
            let mut shapes = Vec::new();
            for shape in form.shapes(size) {
                // A diagonal flip stretches a cell that is not square, and a shape with a radius
                // cannot represent that.
                if is_approximated(&shape)
                    && flips.is_rigid()
                    && let Some(exact) = transformed(&shape, flips)
                {
                    shapes.push(exact);
                } else {
                    shapes.extend(geometry_of(&shape).shapes(flips)?);
                }
            }
            match form.one_way() {
                Some(side) => Form::OneWayShapes(turned(side), shapes),
                None => form_of(shapes, size),
            }
        }
    })
}

impl TileRegistry {
    pub(in crate::import) fn new(dungeon: Dungeon) -> Self {
        let letters = ('a'..='z').chain('A'..='Z').chain('0'..='9');
        let unused_symbols =
            Box::new(letters.chain('\u{4e00}'..='\u{9fff}').chain('\u{20000}'..='\u{2ffff}'));
        let known = dungeon
            .tiles()
            .iter()
            .zip(0..)
            .map(|(def, number)| (def.key(), Tile::from_number(number)))
            .collect();
        Self { dungeon, known, merged: HashMap::new(), unused_symbols }
    }

    /// Finds or defines the tile for `def`. Its symbol is kept if it is unused. The symbol `' '`
    /// requests any unused symbol.
    pub(in crate::import) fn tile(&mut self, mut def: TileDef) -> Result<Tile> {
        let owner = self.dungeon.legend.get(def.symbol);
        let is_plain = def.name.is_empty() && def.properties.is_empty() && def.blocks == Mask::ALL;
        let is_same = |tile: &Tile| {
            let known = self.dungeon.def(*tile);
            *known == def || (is_plain && (&known.form, known.blocks) == (&def.form, def.blocks))
        };
        if let Some(tile) = owner.or((def.symbol == ' ').then_some(Dungeon::WALL)).filter(is_same) {
            return Ok(tile);
        }
        let key = def.key();
        if let Some(&tile) = self.known.get(&key).filter(|_| owner.is_some() || def.symbol == ' ') {
            return Ok(tile);
        } else if owner.is_some() || def.symbol == ' ' {
            let legend = &self.dungeon.legend;
            def.symbol =
                self.unused_symbols.find(|&symbol| legend.get(symbol).is_none()).unwrap_or(' ');
        }
        let tile = self.dungeon.define(def)?;
        self.known.insert(key, tile);
        Ok(tile)
    }

    /// Puts a tile into a cell, on top of what is there. If the two cannot be one tile, one becomes a wall object.
    #[inline]
    pub(in crate::import) fn stack(
        &mut self,
        buffer: &mut CellBuffer,
        cell: Cell,
        tile: Tile,
        report: &mut Report,
    ) -> Result<()> {
        let Some(below) = buffer.replace(cell, tile)? else { return Ok(()) };
        let kept = match self.merged([below, tile], |shapes| report.charge(shapes, 0))? {
            Some(both) => both,
            None => {
                let is_one_way = |tile: Tile| self.dungeon.def(tile).form.one_way().is_some();
                let is_full = |tile: Tile| self.dungeon.def(tile).form == Form::Full;
                let [kept, loose] = if (is_one_way(tile) || is_full(tile)) && !is_one_way(below) {
                    [tile, below]
                } else {
                    [below, tile]
                };
                let shapes = self.dungeon.def(loose).form.shapes(self.dungeon.tile_size());
                self.add_wall_object(&shapes, cell, loose, report).map(|()| kept)?
            }
        };
        buffer.replace(cell, kept).map(drop)
    }

    pub(super) fn add_wall_object(
        &mut self,
        shapes: &[Shape],
        cell: Cell,
        tile: Tile,
        report: &mut Report,
    ) -> Result<()> {
        report.charge_object(shapes)?;
        let corner = Pose::at(self.dungeon.blank.cell_bounds(cell).min);
        let shapes: Vec<Shape> = shapes.iter().map(|shape| shape.placed(corner)).collect();
        shapes.iter().try_for_each(Shape::validate)?;
        self.dungeon
            .objects
            .push(Object { shapes, ..Object::bare(Role::Wall(tile), String::new()) });
        Ok(())
    }

    /// A tile that blocks everything that the two tiles block, if one can exist. `charge` receives
    /// the number of elements that this adds.
    fn merged(
        &mut self,
        [below, above]: [Tile; 2],
        charge: impl FnOnce(usize) -> Result<()>,
    ) -> Result<Option<Tile>> {
        let [low, high] = [below, above].map(|tile| self.dungeon.def(tile));
        let cell = self.dungeon.blank.cell_bounds([0, 0]);
        let overhangs = |def: &TileDef| {
            def.form
                .own_shapes()
                .unwrap_or_default()
                .iter()
                .any(|it| cell.union(it.bounds()) != cell)
        };
        let covers = |a: &TileDef, b: &TileDef| {
            a.form == Form::Full && a.blocks & b.blocks == b.blocks && !overhangs(b)
        };
        if below == above || !low.is_wall() || covers(high, low) {
            return Ok(Some(above));
        } else if !high.is_wall() || covers(low, high) {
            return Ok(Some(below));
        } else if let Some(&known) = self.merged.get(&[below, above]) {
            return Ok(known);
        }
        let def = match [&low.form, &high.form] {
            [Form::Full, Form::Full] => {
                Some(TileDef::new(' ', Form::Full).blocks(low.blocks | high.blocks))
            }
            // A full cell stays one, so that its faces have no seams.
            [Form::Full, _] | [_, Form::Full] => None,
            [low, high] if low.one_way() != high.one_way() => None,
            forms => {
                let shapes = forms.map(|form| form.shapes(self.dungeon.tile_size())).concat();
                charge(element_count(&shapes))?;
                (low.blocks == high.blocks)
                    .then(|| TileDef::new(' ', low.form.with_shapes(shapes)).blocks(low.blocks))
            }
        };
        let tile = def.map(|def| self.tile(def)).transpose()?;
        self.merged.insert([below, above], tile);
        Ok(tile)
    }
}
