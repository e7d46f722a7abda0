//! Resolves a gid (Tiled's global tile id) to its tile, its collision shapes and its transform.

use std::rc::Rc;

use kasuri::Shape;

use super::Builder;
use crate::error::{Error, Quoted, Result};
use crate::geometry::{Affine, Primitive, Xy};
use crate::import::EditorTile;
use crate::import::data::{FLAGS, FLIPPED_DIAGONALLY, FLIPPED_X, FLIPPED_Y};
use crate::import::level::{EditorLayer, EditorObject, Metadata, TileData, Tileset, TilesetRef};
use crate::model::TileDef;

pub(super) struct ResolvedTile {
    pub(super) tileset: Rc<Tileset>,
    pub(super) id: u32,
    pub(super) gid: u32,
}

/// The transform for a gid's flip flags. It maps a box of the given size onto itself, or onto the
/// box with swapped sides for a diagonal flip.
pub(super) fn flips(gid: u32, [width, height]: Xy) -> Affine {
    let (swap, size) = if gid & FLIPPED_DIAGONALLY == 0 {
        (Affine::IDENTITY, [width, height])
    } else {
        (Affine::SWAP, [height, width])
    };
    let is_flipped = [FLIPPED_X, FLIPPED_Y].map(|flag| gid & flag != 0);
    let mirror = Affine::scale(is_flipped.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }));
    swap.then(mirror).then(Affine::translation(
        [0, 1].map(|axis| if is_flipped[axis] { size[axis] } else { 0.0 }),
    ))
}

impl ResolvedTile {
    fn data(&self) -> Option<&TileData> {
        self.tileset.tiles.get(&self.id)
    }

    pub(super) fn metadata(&self) -> Option<&Metadata> {
        self.data().map(|data| &data.metadata)
    }

    pub(super) fn size(&self) -> Xy {
        self.data().and_then(|data| data.size).unwrap_or(self.tileset.tile_size)
    }

    /// The scale factors from the tile's own size to `size`.
    fn stretch(&self, size: Xy) -> Xy {
        let tile_size = self.size();
        [0, 1].map(|axis| if tile_size[axis] > 0.0 { size[axis] / tile_size[axis] } else { 1.0 })
    }

    /// The transform from the tile's pixels to a box of `size` whose bottom left corner is the
    /// origin.
    pub(super) fn image_transform(&self, size: Xy) -> Affine {
        let (tile_size, offset, stretch) = (self.size(), self.tileset.offset, self.stretch(size));
        let scale =
            if self.tileset.keeps_aspect { [stretch[0].min(stretch[1]); 2] } else { stretch };
        let margin = [0, 1].map(|axis| 0.5 * (size[axis] - scale[axis] * tile_size[axis]));
        let height = size[usize::from(self.gid & FLIPPED_DIAGONALLY == 0)];
        let shift = Affine::translation([offset[0] * scale[0], offset[1] * scale[1] - height]);
        Affine::scale(scale)
            .then(Affine::translation(margin))
            .then(flips(self.gid, size))
            .then(shift)
    }

    /// The projection of the tile's collision shapes, and the translation to their origin in the
    /// tile's pixels. Both are the identity unless the tileset is isometric.
    fn projection(&self) -> (Affine, Affine) {
        self.tileset.isometric_grid.map_or((Affine::IDENTITY, Affine::IDENTITY), |grid| {
            (
                Affine::isometric(grid),
                Affine::translation([0.5 * grid[0], self.size()[1] - grid[1]]),
            )
        })
    }

    /// The transform of the box that the tile is drawn in, in the same space as `image_transform`.
    pub(super) fn frame(&self, size: Xy) -> Affine {
        let (offset, stretch) = (self.tileset.offset, self.stretch(size));
        Affine::translation([offset[0] * stretch[0], offset[1] * stretch[1] - size[1]])
    }
}

impl Builder<'_> {
    /// Resolves a gid. It belongs to the last tileset whose first gid is not greater.
    pub(super) fn resolve_gid(
        &mut self,
        gid: u32,
        layer_tileset: Option<&TilesetRef>,
    ) -> Result<ResolvedTile> {
        let (number, tilesets) =
            (gid & !FLAGS, layer_tileset.map_or(&self.level.tilesets[..], std::slice::from_ref));
        let used = tilesets[..tilesets.partition_point(|used| used.first_gid <= number)].last();
        let used = used.ok_or_else(|| Error::invalid(format!("no tileset has tile {number}")))?;
        Ok(ResolvedTile { tileset: self.cache.tileset(used)?, id: number - used.first_gid, gid })
    }

    /// Whether the rules select a whole tile or object. For a tile object, `item_metadata` is the object's
    /// metadata.
    pub(super) fn selects(
        &self,
        layer: &EditorLayer,
        item_metadata: Option<&Metadata>,
        resolved: Option<&ResolvedTile>,
    ) -> bool {
        let around = self.level.ancestors(layer).map(|layer| &layer.metadata);
        let metadata = item_metadata
            .into_iter()
            .chain(resolved.map(|resolved| &resolved.tileset.metadata))
            .chain(around);
        self.matcher.selects(metadata, false) || self.matcher.names_layer(self.level, layer)
    }

    /// The definition that the caller's [`Loader::tiles`](crate::Loader::tiles) function gives a
    /// selected tile.
    pub(super) fn mapped(&self, layer: &EditorLayer, resolved: &ResolvedTile) -> Option<TileDef> {
        let (none, id) = (Metadata::default(), resolved.id);
        let metadata = resolved.metadata().unwrap_or(&none);
        let (layer, tileset, class, properties) =
            (&layer.name[..], &resolved.tileset.name[..], metadata.class(), &metadata.properties);
        self.mapper?(&EditorTile { layer, tileset, id, class, properties })
    }

    /// The collision shapes of a tile that the rules select.
    pub(super) fn tile_shapes(
        &mut self,
        resolved: &ResolvedTile,
        transform: Affine,
    ) -> Result<Vec<Shape>> {
        let (mut shapes, (projection, origin)) = (Vec::new(), resolved.projection());
        for shape in resolved
            .data()
            .filter(|_| self.matcher.needs_contents())
            .into_iter()
            .flat_map(|data| &data.shapes)
        {
            let item = self.with_template(shape)?;
            if self.matcher.selects([&item.metadata].into_iter(), true) {
                let label = || {
                    format!(
                        "tileset {}: tile {}: shape {}",
                        Quoted(&resolved.tileset.name),
                        resolved.id,
                        item.id
                    )
                };
                shapes.extend(self.shapes_of(&item, projection, origin.then(transform), &label)?);
            }
        }
        Ok(shapes)
    }

    pub(super) fn with_template(&mut self, item: &EditorObject) -> Result<EditorObject> {
        let item = self.cache.with_template(item)?;
        self.report.charge(1, item.metadata.bytes() + item.name.len())?;
        Ok(item)
    }

    /// The shapes of an object. `projection` applies before the object's rotation.
    pub(super) fn shapes_of(
        &mut self,
        item: &EditorObject,
        projection: Affine,
        transform: Affine,
        label: &dyn Fn() -> String,
    ) -> Result<Vec<Shape>> {
        let primitive = item.primitive.as_deref().unwrap_or(&Primitive::Rectangle);
        let pose = Affine::pose(projection.point(item.position), item.degrees.unwrap_or_default());
        self.report.charge(primitive.points().len(), 0)?;
        self.shapes_or_warning(primitive, item.size, projection.then(pose).then(transform), label)
    }

    /// Converts a primitive to shapes. An invalid polygon falls back to its outline, and any other
    /// invalid primitive gives no shapes. Both cases add a warning.
    pub(super) fn shapes_or_warning(
        &mut self,
        primitive: &Primitive,
        size: Xy,
        transform: Affine,
        label: &dyn Fn() -> String,
    ) -> Result<Vec<Shape>> {
        match primitive.shapes(size, transform) {
            Ok(shapes) => Ok(shapes),
            Err(error @ (kasuri::Error::EdgesCross { .. } | kasuri::Error::TooMany { .. })) => {
                self.report.warn(format!("{}: {error}; only its outline is used", label()));
                let ring =
                    primitive.points().iter().chain(primitive.points().first()).copied().collect();
                self.shapes_or_warning(&Primitive::Polyline(ring), size, transform, label)
            }
            Err(error) => {
                self.report.warn(format!("{}: {error}; it has no shape", label()));
                Ok(Vec::new())
            }
        }
    }
}
