//! Turns a dungeon upside down, for engines in which y points up.

use kasuri::tiles::{Chunk, Corner, Side, Tile};
use kasuri::{Pose, Shape};

use super::{Area, Cells, Dungeon, Form, Legend};
use crate::error::{Error, Result};

fn flip_shape(shape: &Shape) -> Result<Shape> {
    Ok(shape.stretched([1.0, 0.0], [0.0, -1.0])?)
}

fn flip_area(area: Area) -> Result<Area> {
    let y = i32::try_from(-i64::from(area.y) - i64::from(area.height));
    Ok(Area { y: y.map_err(|_| Error::invalid("a room goes past 2^31"))?, ..area })
}

fn flip_side(side: Side) -> Side {
    match side {
        Side::MinY => Side::MaxY,
        Side::MaxY => Side::MinY,
        side => side,
    }
}

fn flip_form(form: &Form, height: f32) -> Result<Form> {
    let in_cell = |shapes: &[Shape]| -> Result<Vec<Shape>> {
        shapes.iter().map(|it| Ok(flip_shape(it)?.placed(Pose::at([0.0, height])))).collect()
    };
    Ok(match form {
        Form::Floor | Form::Full => form.clone(),
        Form::Half(Corner::MinXMinY) => Form::Half(Corner::MinXMaxY),
        Form::Half(Corner::MinXMaxY) => Form::Half(Corner::MinXMinY),
        Form::Half(Corner::MaxXMinY) => Form::Half(Corner::MaxXMaxY),
        Form::Half(Corner::MaxXMaxY) => Form::Half(Corner::MaxXMinY),
        Form::OneWay(side) => Form::OneWay(flip_side(*side)),
        Form::Shapes(shapes) => Form::Shapes(in_cell(shapes)?),
        Form::OneWayShapes(side, shapes) => Form::OneWayShapes(flip_side(*side), in_cell(shapes)?),
    })
}

fn flip_cells(cells: &Cells) -> Result<Cells> {
    let reversed =
        |tiles: &[Tile], width: usize| tiles.rchunks(width).flatten().copied().collect::<Vec<_>>();
    Ok(match cells {
        Cells::Grid(area, tiles) => {
            Cells::Grid(flip_area(*area)?, reversed(tiles, area.width as usize))
        }
        Cells::Chunks(chunks) => {
            let flipped = chunks.iter().map(|(chunk, tiles)| {
                let mut flipped = tiles.clone();
                flipped.copy_from_slice(&reversed(&tiles[..], Chunk::AREA.isqrt()));
                (Chunk { y: !chunk.y, ..*chunk }, flipped)
            });
            Cells::Chunks(flipped.collect())
        }
    })
}

impl Dungeon {
    /// The dungeon with each y negated, so that it looks as it does in its editor when y points up, as in Bevy or Unity. Row 0
    /// becomes row -1. Slopes, one-way tiles, rooms and objects are all flipped, and tiles keep their numbers.
    ///
    /// Properties are text, and stay as they are. So negate y again for an [isometric](Self::isometric) projection.
    ///
    /// # Errors
    /// If an object's shape is not [valid](Shape::validate). This cannot happen for a dungeon that has not been edited.
    #[doc(alias("y_up", "mirrored"))]
    pub fn flipped_y(&self) -> Result<Self> {
        let mut flipped = Self {
            cells: flip_cells(&self.cells)?,
            tiles: self.tiles[..2].to_vec(),
            legend: Legend::new(),
            blank: kasuri::tiles::TileMap::new(self.tile_size())?,
            ..self.clone()
        };
        flipped.legend.insert('.', Self::FLOOR);
        flipped.legend.insert('#', Self::WALL);
        for mut def in self.tiles[2..].iter().cloned() {
            def.form = flip_form(&def.form, self.tile_size().y)?;
            flipped.define(def)?;
        }
        flipped.set_outside(self.outside())?;
        for room in &mut flipped.rooms {
            room.area = flip_area(room.area)?;
        }
        for (index, object) in flipped.objects.iter_mut().enumerate() {
            let shapes = object.shapes.iter().map(flip_shape).collect::<Result<_>>();
            object.shapes = shapes.map_err(|error| error.context(object.label(index)))?;
        }
        Ok(flipped)
    }
}
