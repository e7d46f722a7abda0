//! A gid's tile: what it is, what the rules make of it, and where Tiled draws it.

use std::rc::Rc;

use kasuri::Shape;

use super::Builder;
use crate::error::{Error, Quoted, Result};
use crate::figures::{Affine, Figure, Xy};
use crate::import::EditorTile;
use crate::import::data::{FLAGS, FLIPPED_X, FLIPPED_Y, SWAPPED};
use crate::import::level::{Item, Layer, Marks, TileData, Tileset, TilesetUse};
use crate::model::TileDef;

pub(super) struct Sprite {
    pub(super) tileset: Rc<Tileset>,
    pub(super) id: u32,
    pub(super) gid: u32,
}

/// Flips a box of this size within itself, or into the box with its sides swapped.
pub(super) fn flips(gid: u32, [width, height]: Xy) -> Affine {
    let (swap, size) = if gid & SWAPPED == 0 {
        (Affine::IDENTITY, [width, height])
    } else {
        (Affine::SWAP, [height, width])
    };
    let is_flipped = [FLIPPED_X, FLIPPED_Y].map(|flag| gid & flag != 0);
    let mirror = Affine::scale(is_flipped.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }));
    swap.then(mirror)
        .then(Affine::shift([0, 1].map(|axis| if is_flipped[axis] { size[axis] } else { 0.0 })))
}

impl Sprite {
    fn data(&self) -> Option<&TileData> {
        self.tileset.tiles.get(&self.id)
    }

    pub(super) fn marks(&self) -> Option<&Marks> {
        self.data().map(|data| &data.marks)
    }

    pub(super) fn size(&self) -> Xy {
        self.data().and_then(|data| data.size).unwrap_or(self.tileset.tile_size)
    }

    /// How many times its own size a box is.
    fn stretch(&self, size: Xy) -> Xy {
        let own = self.size();
        [0, 1].map(|axis| if own[axis] > 0.0 { size[axis] / own[axis] } else { 1.0 })
    }

    /// From the tile's own pixels to a box of this size, whose bottom left corner is the origin.
    pub(super) fn drawing(&self, size: Xy) -> Affine {
        let (own, offset, stretch) = (self.size(), self.tileset.offset, self.stretch(size));
        let scale =
            if self.tileset.keeps_aspect { [stretch[0].min(stretch[1]); 2] } else { stretch };
        let margin = [0, 1].map(|axis| 0.5 * (size[axis] - scale[axis] * own[axis]));
        let height = size[usize::from(self.gid & SWAPPED == 0)];
        let shift = Affine::shift([offset[0] * scale[0], offset[1] * scale[1] - height]);
        Affine::scale(scale).then(Affine::shift(margin)).then(flips(self.gid, size)).then(shift)
    }

    /// How the shapes on it are slanted, and where their origin then lies in its own pixels.
    fn projection(&self) -> (Affine, Affine) {
        self.tileset.isometric_grid.map_or((Affine::IDENTITY, Affine::IDENTITY), |grid| {
            (Affine::isometric(grid), Affine::shift([0.5 * grid[0], self.size()[1] - grid[1]]))
        })
    }

    /// The box that it is drawn in, in the same terms.
    pub(super) fn frame(&self, size: Xy) -> Affine {
        let (offset, stretch) = (self.tileset.offset, self.stretch(size));
        Affine::shift([offset[0] * stretch[0], offset[1] * stretch[1] - size[1]])
    }
}

impl Builder<'_> {
    /// A gid belongs to the last tileset that does not start after it.
    pub(super) fn sprite(&mut self, gid: u32, own: Option<&TilesetUse>) -> Result<Sprite> {
        let (number, tilesets) =
            (gid & !FLAGS, own.map_or(&self.level.tilesets[..], std::slice::from_ref));
        let used = tilesets[..tilesets.partition_point(|used| used.first_gid <= number)].last();
        let used = used.ok_or_else(|| Error::invalid(format!("no tileset has tile {number}")))?;
        Ok(Sprite { tileset: self.library.tileset(used)?, id: number - used.first_gid, gid })
    }

    /// Whether the rules choose a tile whole. An object that shows it stands for its marks.
    pub(super) fn chooses(
        &self,
        layer: &Layer,
        own: Option<&Marks>,
        sprite: Option<&Sprite>,
    ) -> bool {
        let around = self.level.lineage(layer).map(|layer| &layer.marks);
        let marks = own.into_iter().chain(sprite.map(|sprite| &sprite.tileset.marks)).chain(around);
        self.chooser.chooses(marks, false) || self.chooser.names(self.level, layer)
    }

    /// What the caller makes of a tile that was chosen.
    pub(super) fn mapped(&self, layer: &Layer, sprite: &Sprite) -> Option<TileDef> {
        let (none, id) = (Marks::default(), sprite.id);
        let marks = sprite.marks().unwrap_or(&none);
        let (layer, tileset, class, properties) =
            (&layer.name[..], &sprite.tileset.name[..], marks.class(), &marks.properties);
        self.mapper?(&EditorTile { layer, tileset, id, class, properties })
    }

    /// The shapes on a tile that the rules choose.
    pub(super) fn tile_shapes(&mut self, sprite: &Sprite, place: Affine) -> Result<Vec<Shape>> {
        let (mut shapes, (slant, origin)) = (Vec::new(), sprite.projection());
        for own in sprite
            .data()
            .filter(|_| self.chooser.looks_inside())
            .into_iter()
            .flat_map(|data| &data.shapes)
        {
            let item = self.completed(own)?;
            if self.chooser.chooses([&item.marks].into_iter(), true) {
                let label = || {
                    format!(
                        "tileset {}: tile {}: shape {}",
                        Quoted(&sprite.tileset.name),
                        sprite.id,
                        item.id
                    )
                };
                shapes.extend(self.shapes_of(&item, slant, origin.then(place), &label)?);
            }
        }
        Ok(shapes)
    }

    pub(super) fn completed(&mut self, item: &Item) -> Result<Item> {
        let item = self.library.completed(item)?;
        self.report.spend(1, item.marks.bytes() + item.name.len())?;
        Ok(item)
    }

    /// An object's own figure, which is slanted before it is turned. One that cannot be used is
    /// reported, and has no shapes.
    pub(super) fn shapes_of(
        &mut self,
        item: &Item,
        slant: Affine,
        place: Affine,
        label: &dyn Fn() -> String,
    ) -> Result<Vec<Shape>> {
        let figure = item.figure.as_deref().unwrap_or(&Figure::Rectangle);
        let pose = Affine::pose(slant.point(item.position), item.degrees.unwrap_or_default());
        self.report.spend(figure.points().len(), 0)?;
        self.usable(figure, item.size, slant.then(pose).then(place), label)
    }

    pub(super) fn usable(
        &mut self,
        figure: &Figure,
        size: Xy,
        place: Affine,
        label: &dyn Fn() -> String,
    ) -> Result<Vec<Shape>> {
        match figure.shapes(size, place) {
            Ok(shapes) => Ok(shapes),
            Err(error @ (kasuri::Error::EdgesCross { .. } | kasuri::Error::TooMany { .. })) => {
                self.report.warn(format!("{}: {error}; only its outline is used", label()));
                let ring = figure.points().iter().chain(figure.points().first()).copied().collect();
                self.usable(&Figure::Polyline(ring), size, place, label)
            }
            Err(error) => {
                self.report.warn(format!("{}: {error}; it has no shape", label()));
                Ok(Vec::new())
            }
        }
    }
}
