//! Interns the tile definitions of an imported map, and merges tiles that share a cell.

use std::collections::HashMap;

use kasuri::tiles::{Corner, Side, Tile};
use kasuri::{Aabb, Mask, Polygon, Segment, Shape, Vec2};

use crate::error::Result;
use crate::geometry::{Affine, Xy, geometry_of, is_approximated, transformed};
use crate::model::{Dungeon, Form, TileDef};

const CORNERS: [Corner; 4] =
    [Corner::MinXMinY, Corner::MaxXMinY, Corner::MaxXMaxY, Corner::MinXMaxY];
const SIDES: [(Side, Xy); 4] = [
    (Side::MinY, [0.0, -1.0]),
    (Side::MaxX, [1.0, 0.0]),
    (Side::MaxY, [0.0, 1.0]),
    (Side::MinX, [-1.0, 0.0]),
];

pub(super) struct TileRegistry {
    pub(super) dungeon: Dungeon,
    /// The tiles by their definitions, ignoring the symbol.
    known: HashMap<String, Tile>,
    merged: HashMap<[Tile; 2], Option<Tile>>,
    unused_symbols: Box<dyn Iterator<Item = char>>,
}

/// The shapes that `form` fills in a cell of `size`. A one-way face becomes a segment.
pub(super) fn shapes_of(form: &Form, size: Vec2) -> Vec<Shape> {
    let cell = Aabb::new(Vec2::ZERO, size);
    let from =
        |first: Option<usize>| cell.corners().into_iter().cycle().skip(first.unwrap_or_default());
    match form {
        Form::Floor => Vec::new(),
        Form::Full => vec![cell.into()],
        Form::Half(solid) => {
            let corners = from(CORNERS.iter().position(|corner| corner == solid)).skip(3).take(3);
            Polygon::new(corners).into_iter().map(Shape::from).collect()
        }
        Form::OneWay(face) => {
            let ends: Vec<Vec2> =
                from(SIDES.iter().position(|(side, _)| side == face)).take(2).collect();
            vec![Segment::new(ends[0], ends[1]).into()]
        }
        Form::Shapes(shapes) => shapes.clone(),
    }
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
                && polygon.triangles().len() == 1 =>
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
    Ok(match form {
        Form::Floor | Form::Full => form.clone(),
        Form::OneWay(face) => {
            let outward = SIDES
                .iter()
                .find(|(side, _)| side == face)
                .map(|&(_, normal)| flips.vector(normal));
            let is_along = |normal: Xy| {
                outward.is_some_and(|outward| normal[0] * outward[0] + normal[1] * outward[1] > 0.0)
            };
            Form::OneWay(
                SIDES
                    .iter()
                    .find(|&&(_, normal)| is_along(normal))
                    .map_or(*face, |&(side, _)| side),
            )
        }
        _ => {
            let mut shapes = Vec::new();
            for shape in shapes_of(form, size) {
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
            form_of(shapes, size)
        }
    })
}

impl TileRegistry {
    pub(super) fn new(dungeon: Dungeon) -> Self {
        let chars_with_quoting = ('a'..='z').chain('A'..='Z').chain('0'..='9');
        let unused_symbols = Box::new(
            chars_with_quoting.chain('\u{4e00}'..='\u{9fff}').chain('\u{20000}'..='\u{2ffff}'),
        );
        let known = dungeon
            .tiles()
            .iter()
            .zip(0..)
            .map(|(def, number)| (key(def), Tile::from_number(number)))
            .collect();
        Self { dungeon, known, merged: HashMap::new(), unused_symbols }
    }

    /// Finds or defines the tile for `def`. Its symbol is kept if it is unused. The symbol `' '`
    /// requests any unused symbol.
    pub(super) fn tile(&mut self, mut def: TileDef) -> Result<Tile> {
        let owner = self.dungeon.legend.get(def.symbol);
        let is_plain = def.name.is_empty() && def.properties.is_empty() && def.blocks == Mask::ALL;
        let is_same = |tile: &Tile| {
            let known = self.dungeon.def(*tile);
            *known == def || (is_plain && (&known.form, known.blocks) == (&def.form, def.blocks))
        };
        if let Some(tile) = owner.or((def.symbol == ' ').then_some(Dungeon::WALL)).filter(is_same) {
            return Ok(tile);
        }
        let key = key(&def);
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

    /// A tile that blocks everything that the two tiles block, if one can exist. `charge` receives
    /// the number of elements that this adds.
    pub(super) fn merged(
        &mut self,
        [below, above]: [Tile; 2],
        charge: impl FnOnce(usize) -> Result<()>,
    ) -> Result<Option<Tile>> {
        let [low, high] = [below, above].map(|tile| self.dungeon.def(tile));
        let covers =
            |a: &TileDef, b: &TileDef| a.form == Form::Full && a.blocks & b.blocks == b.blocks;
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
            [Form::OneWay(_), _] | [_, Form::OneWay(_)] => None,
            forms => {
                let shapes = forms.map(|form| shapes_of(form, self.dungeon.tile_size())).concat();
                charge(element_count(&shapes))?;
                (low.blocks == high.blocks)
                    .then(|| TileDef::new(' ', Form::Shapes(shapes)).blocks(low.blocks))
            }
        };
        let tile = def.map(|def| self.tile(def)).transpose()?;
        self.merged.insert([below, above], tile);
        Ok(tile)
    }
}

/// A hash key for a definition. Floats do not implement `Hash`, but their `Debug` text is unique.
fn key(def: &TileDef) -> String {
    format!("{:?}", (&def.name, &def.form, def.blocks, &def.properties))
}
