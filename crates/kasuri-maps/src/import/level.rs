//! The model that Tiled and LDtk files are parsed into. It uses Tiled's terms, in pixels with y
//! down.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::data::TileBlock;
use super::metadata::Metadata;
use crate::error::Result;
use crate::geometry::{Primitive, Xy};
use crate::limits;
use crate::model::{CommentList, Isometric};

pub(super) struct Level {
    /// The cell size of layers that do not have their own.
    pub(super) grid: Xy,
    pub(super) extent: MapSize,
    pub(super) isometric: Option<Isometric>,
    pub(super) metadata: Metadata,
    /// The number of objects that its layers have so far.
    pub(super) object_count: usize,
    /// The XML comments of a TMX file.
    pub(super) comments: CommentList,
    /// The tilesets, sorted by first gid.
    pub(super) tilesets: Vec<TilesetRef>,
    /// All layers and groups. A group comes before its children.
    pub(super) layers: Vec<EditorLayer>,
}

#[derive(Clone, Copy)]
pub(super) enum MapSize {
    Cells([u32; 2]),
    Pixels([u32; 2]),
    Infinite,
}

#[derive(Default)]
pub(super) struct EditorLayer {
    pub(super) name: String,
    pub(super) metadata: Metadata,
    /// The index of the group that contains the layer.
    pub(super) parent: Option<usize>,
    /// The layer's offset, including the offsets of its groups.
    pub(super) offset: Xy,
    pub(super) blocks: Vec<TileBlock>,
    pub(super) objects: Vec<EditorObject>,
    /// The layer's own cell size and tileset. Only LDtk layers have these.
    pub(super) own_grid: Option<(u32, TilesetRef)>,
    /// The gids that an LDtk rule has put off the grid somewhere.
    pub(super) off_grid: BTreeSet<u32>,
}

impl Level {
    pub(super) fn is_tiled(&self) -> bool {
        !matches!(self.extent, MapSize::Pixels(_))
    }

    pub(super) fn add_object(&mut self, layer: usize, object: EditorObject) -> Result<()> {
        self.object_count += 1;
        limits::check_objects(self.object_count).map(|()| self.layers[layer].objects.push(object))
    }

    /// Iterates over `layer` and then its enclosing groups.
    pub(super) fn ancestors<'a>(
        &'a self,
        layer: &'a EditorLayer,
    ) -> impl Iterator<Item = &'a EditorLayer> + Clone {
        std::iter::successors(Some(layer), |layer| layer.parent.map(|parent| &self.layers[parent]))
    }
}

#[derive(Clone)]
pub(super) struct TilesetRef {
    pub(super) first_gid: u32,
    pub(super) source: TilesetSource,
}

#[derive(Clone)]
pub(super) enum TilesetSource {
    Embedded(Rc<Tileset>),
    File(PathBuf),
}

#[derive(Default)]
pub(super) struct Tileset {
    pub(super) name: String,
    pub(super) metadata: Metadata,
    pub(super) tile_size: Xy,
    pub(super) offset: Xy,
    /// The position of a tile object within its box, as fractions of the box's size. The default depends on the map.
    pub(super) anchor: Option<Xy>,
    /// Whether layers scale the tiles to the cell size.
    pub(super) fits_grid: bool,
    /// Whether scaled tiles keep their aspect ratio.
    pub(super) keeps_aspect: bool,
    /// The size of the isometric cell that the collision shapes are drawn in, if the tileset is
    /// isometric.
    pub(super) isometric_grid: Option<Xy>,
    /// The tiles that have any data, by id.
    pub(super) tiles: BTreeMap<u32, TileData>,
}

#[derive(Default)]
pub(super) struct TileData {
    pub(super) metadata: Metadata,
    /// The size of the tile's own image, if it has one.
    pub(super) size: Option<Xy>,
    pub(super) shapes: Vec<EditorObject>,
    /// The id of the first frame, if the tile is animated.
    pub(super) first_frame: Option<u32>,
}

/// An object in a layer or on a tile. Missing values may come from its template.
#[derive(Clone, Default)]
pub(super) struct EditorObject {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) metadata: Metadata,
    pub(super) position: Xy,
    pub(super) size: Xy,
    pub(super) degrees: Option<f64>,
    pub(super) primitive: Option<Rc<Primitive>>,
    pub(super) gid: Option<u32>,
    /// The tileset for a gid that comes from a template. Templates number their gids separately.
    pub(super) tileset: Option<TilesetRef>,
    pub(super) template: Option<PathBuf>,
}

impl EditorObject {
    pub(super) fn inherit(&mut self, template: &Self) {
        if self.name.is_empty() {
            self.name.clone_from(&template.name);
        }
        if self.gid.is_none() {
            (self.gid, self.tileset) = (template.gid, template.tileset.clone());
        }
        self.metadata.inherit(&template.metadata);
        if !self.size.iter().all(|&side| side > 0.0) {
            self.size = template.size;
        }
        self.degrees = self.degrees.or(template.degrees);
        self.primitive = self.primitive.take().or_else(|| template.primitive.clone());
    }
}
