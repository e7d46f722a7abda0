//! An editor's map as its file has it: in Tiled's terms, with y down and in pixels.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::data::Block;
use crate::figures::Figure;
use crate::model::Properties;

pub(super) struct Level {
    /// The size of a cell, in the layers that have none of their own.
    pub(super) grid: [f64; 2],
    pub(super) extent: Extent,
    pub(super) properties: Properties,
    /// By their first gids.
    pub(super) tilesets: Vec<TilesetUse>,
    /// A group comes before what is in it.
    pub(super) layers: Vec<Layer>,
}

#[derive(Clone, Copy)]
pub(super) enum Extent {
    Cells([u32; 2]),
    Pixels([u32; 2]),
    Endless,
}

/// What a rule can look at.
#[derive(Clone, Default)]
pub(super) struct Marks {
    /// The class, and then any tags.
    pub(super) classes: Vec<String>,
    pub(super) properties: Properties,
}

impl Marks {
    pub(super) fn class(&self) -> &str {
        self.classes.first().map_or("", String::as_str)
    }

    /// Takes on what it does not have itself.
    pub(super) fn inherit(&mut self, base: &Self) {
        if self.classes.is_empty() {
            self.classes.clone_from(&base.classes);
        }
        for (name, value) in &base.properties {
            self.properties.entry(name.clone()).or_insert_with(|| value.clone());
        }
    }

    /// About how much memory a copy takes.
    pub(super) fn bytes(&self) -> usize {
        let texts =
            self.properties.iter().flat_map(|(name, value)| [name, value]).chain(&self.classes);
        texts.map(|text| size_of::<String>() + text.len()).sum()
    }
}

#[derive(Default)]
pub(super) struct Layer {
    pub(super) name: String,
    pub(super) marks: Marks,
    /// The group that it is in, by its place in the list.
    pub(super) parent: Option<usize>,
    /// With those of its groups.
    pub(super) offset: [f64; 2],
    pub(super) blocks: Vec<Block>,
    pub(super) items: Vec<Item>,
    /// An LDtk layer has a cell size and a tileset of its own.
    pub(super) own: Option<(u32, TilesetUse)>,
}

impl Level {
    /// A layer, and then the groups around it.
    pub(super) fn lineage<'a>(
        &'a self,
        layer: &'a Layer,
    ) -> impl Iterator<Item = &'a Layer> + Clone {
        std::iter::successors(Some(layer), |layer| layer.parent.map(|parent| &self.layers[parent]))
    }
}

#[derive(Clone)]
pub(super) struct TilesetUse {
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
    pub(super) marks: Marks,
    pub(super) tile_size: [f64; 2],
    pub(super) offset: [f64; 2],
    /// Where in its box a tile object's position lies, as shares of its size.
    pub(super) anchor: [f64; 2],
    /// Whether a layer draws its tiles at the size of a cell, and whether they then keep their form.
    pub(super) fits_grid: bool,
    pub(super) keeps_aspect: bool,
    /// Only those with anything of their own.
    pub(super) tiles: BTreeMap<u32, TileData>,
}

#[derive(Default)]
pub(super) struct TileData {
    pub(super) marks: Marks,
    /// That of its own image.
    pub(super) size: Option<[f64; 2]>,
    pub(super) shapes: Vec<Item>,
}

/// An object. What it leaves out may come from its template.
#[derive(Clone, Default)]
pub(super) struct Item {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) marks: Marks,
    pub(super) position: [f64; 2],
    pub(super) size: [f64; 2],
    pub(super) degrees: Option<f64>,
    pub(super) figure: Option<Rc<Figure>>,
    pub(super) gid: Option<u32>,
    /// A template's gid counts from a tileset of its own.
    pub(super) tileset: Option<TilesetUse>,
    pub(super) template: Option<PathBuf>,
}

impl Item {
    pub(super) fn inherit(&mut self, template: &Self) {
        if self.name.is_empty() {
            self.name.clone_from(&template.name);
        }
        if self.gid.is_none() {
            (self.gid, self.tileset) = (template.gid, template.tileset.clone());
        }
        self.marks.inherit(&template.marks);
        self.size = [0, 1]
            .map(|axis| if self.size[axis] == 0.0 { template.size[axis] } else { self.size[axis] });
        self.degrees = self.degrees.or(template.degrees);
        self.figure = self.figure.take().or_else(|| template.figure.clone());
    }
}
