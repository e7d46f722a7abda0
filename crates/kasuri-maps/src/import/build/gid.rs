//! Resolves a gid (Tiled's global tile id) to its tile, its collision shapes and its transform.

use std::rc::Rc;

use kasuri::Shape;

use super::Builder;
use super::matcher::{Selection, Subject};
use crate::error::{Error, Quoted, Result};
use crate::geometry::{Affine, Primitive, Xy};
use crate::import::data::{FLAGS, FLIPPED_DIAGONALLY, FLIPPED_X, FLIPPED_Y};
use crate::import::level::{EditorLayer, EditorObject, TileData, Tileset, TilesetRef};
use crate::import::metadata::Metadata;
use crate::import::{EditorTile, WallKind};
use crate::model::TileDef;

type ShapesByKind = Vec<(WallKind, Vec<Shape>)>;

#[derive(Clone)]
pub(super) struct ResolvedTile {
    pub(super) tileset: Rc<Tileset>,
    pub(super) id: u32,
    pub(super) gid: u32,
    /// The tile's metadata, with the defaults of its class. The same for the tileset, if there is a project.
    pub(super) metadata: Metadata,
    pub(super) tileset_metadata: Option<Metadata>,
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

    /// The metadata as the tileset stores it.
    pub(super) fn own_metadata(&self) -> Option<&Metadata> {
        self.data().map(|data| &data.metadata)
    }

    /// An animated tile without collision shapes has those of its first frame.
    fn shapes(&self) -> &[EditorObject] {
        let frame =
            self.data().filter(|data| data.shapes.is_empty()).and_then(|data| data.first_frame);
        self.tileset.tiles.get(&frame.unwrap_or(self.id)).map_or(&[], |data| &data.shapes)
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

impl Builder<'_, '_> {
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
        let (tileset, id) = (self.cache.tileset(used)?, number - used.first_gid);
        let mut metadata =
            tileset.tiles.get(&id).map(|data| data.metadata.clone()).unwrap_or_default();
        let mut tileset_metadata = self.types.map(|_| tileset.metadata.clone());
        [&mut metadata]
            .into_iter()
            .chain(&mut tileset_metadata)
            .try_for_each(|it| self.complete(it))?;
        Ok(ResolvedTile { tileset, id, gid, metadata, tileset_metadata })
    }

    /// Adds the defaults of the project's classes, and counts the copy towards the limit.
    pub(super) fn complete(&mut self, metadata: &mut Metadata) -> Result<()> {
        self.types.map_or(Ok(()), |types| types.complete(metadata))?;
        self.report.charge(0, metadata.bytes())
    }

    /// The transform from a tile's pixels to its cell. The image stands on the bottom left corner of the cell's picture.
    pub(super) fn in_cell(&self, tile: &ResolvedTile) -> Affine {
        let (picture, corner) =
            match self.level.isometric.map(|it| it.tile_size.to_array().map(f64::from)) {
                Some(size) => (size, [-0.5 * size[0], size[1]]),
                None => (self.grid, [0.0, self.grid[1]]),
            };
        let image =
            tile.image_transform(if tile.tileset.fits_grid { picture } else { tile.size() });
        image
            .then(Affine::translation(corner))
            .then(self.projection()[1])
            .then(Affine::scale(self.scale))
    }

    /// The definition that the caller's [`Loader::tiles`](crate::Loader::tiles) function gives a
    /// selected tile.
    pub(super) fn mapped(
        &mut self,
        layer: &EditorLayer,
        tile: &ResolvedTile,
    ) -> Result<Option<TileDef>> {
        let Some(mapper) = self.mapper else { return Ok(None) };
        let unflipped = ResolvedTile { gid: tile.gid & !FLAGS, ..tile.clone() };
        let all = Selection { has_all_shapes: true, ..Selection::default() };
        let (shapes, _) = self.selected_shapes(&unflipped, all, self.in_cell(&unflipped))?;
        let shapes: Vec<Shape> = shapes.into_iter().flat_map(|(_, shapes)| shapes).collect();
        let (class, properties) = (tile.metadata.class(), &tile.metadata.properties);
        let (layer, tileset) = (&layer.name[..], &tile.tileset.name[..]);
        Ok(mapper(&EditorTile { layer, tileset, id: tile.id, class, properties, shapes: &shapes }))
    }

    /// The collision shapes that the rules select of a tile, by their kind of wall, and whether its whole cell is a wall too.
    /// `selection` is that of the whole tile.
    pub(super) fn selected_shapes(
        &mut self,
        tile: &ResolvedTile,
        selection: Selection,
        transform: Affine,
    ) -> Result<(ShapesByKind, bool)> {
        let (mut kinds, (projection, origin)) = (ShapesByKind::new(), tile.projection());
        let are_wanted = selection.has_all_shapes || self.matcher.needs_contents();
        let mut is_filled = selection.is_selected;
        for shape in tile.shapes().iter().filter(|_| are_wanted) {
            let mut item = self.with_template(shape)?;
            self.complete(&mut item.metadata)?;
            let own = self.matcher.select(
                self.level,
                Subject {
                    metadata: Some(&item.metadata),
                    name: Some(&item.name),
                    ..Subject::default()
                },
            );
            if !selection.is_filled && (own.is_selected || selection.has_all_shapes) {
                let label = || {
                    format!(
                        "tileset {}: tile {}: shape {}",
                        Quoted(&tile.tileset.name),
                        tile.id,
                        item.id
                    )
                };
                let (kind, shapes) = (
                    selection.kind.then(own.kind),
                    self.shapes_of(&item, projection, origin.then(transform), &label)?,
                );
                // A shape that has a kind of its own does not stand in for the tile.
                is_filled &= shapes.is_empty() || !(own.is_filled || selection.has_all_shapes);
                match kinds.iter_mut().find(|it| it.0 == kind) {
                    Some((_, known)) => known.extend(shapes),
                    None => kinds.push((kind, shapes)),
                }
            }
        }
        kinds.retain(|(_, shapes)| !shapes.is_empty());
        Ok((kinds, is_filled))
    }

    pub(super) fn with_template(&mut self, item: &EditorObject) -> Result<EditorObject> {
        let item = self.cache.with_template(item)?;
        self.report.charge(1, item.name.len())?;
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
