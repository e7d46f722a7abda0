//! The model that Tiled and LDtk files are parsed into. It uses Tiled's terms, in pixels with y
//! down.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::data::TileBlock;
use crate::geometry::{Primitive, Xy};
use crate::model::{CommentList, Properties};

pub(super) struct Level {
    /// The cell size of layers that do not have their own.
    pub(super) grid: Xy,
    pub(super) extent: MapSize,
    pub(super) properties: Properties,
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

/// The classes and properties that rules can match.
#[derive(Clone, Default)]
pub(super) struct Metadata {
    /// The class, and then any tags.
    pub(super) classes: Vec<String>,
    pub(super) properties: Properties,
    /// The names of class and list properties. `properties` holds only their flattened members.
    pub(super) compounds: BTreeSet<String>,
}

impl Metadata {
    pub(super) fn class(&self) -> &str {
        self.classes.first().map_or("", String::as_str)
    }

    /// Inherits missing values from `base`. An overridden class or list property inherits no
    /// members.
    pub(super) fn inherit(&mut self, base: &Self) {
        if self.classes.is_empty() {
            self.classes.clone_from(&base.classes);
        }
        for (name, value) in &base.properties {
            let mut owners = name.match_indices('.').map(|(dot, _)| &name[..dot]);
            if !owners.any(|owner| self.compounds.contains(owner)) {
                self.properties.entry(name.clone()).or_insert_with(|| value.clone());
            }
        }
        self.compounds.extend(base.compounds.iter().cloned());
    }

    /// The approximate memory that a clone takes.
    pub(super) fn bytes(&self) -> usize {
        let texts =
            self.properties.iter().flat_map(|(name, value)| [name, value]).chain(&self.classes);
        texts.chain(&self.compounds).map(|text| size_of::<String>() + text.len()).sum()
    }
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
}

impl Level {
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
    /// The position of a tile object within its box, as fractions of the box's size.
    pub(super) anchor: Xy,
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
