//! An editor's map as its file has it: in Tiled's terms, with y down and in pixels.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::data::Block;
use crate::figures::{Figure, Xy};
use crate::model::Properties;

pub(super) struct Level {
    /// The size of a cell, in the layers that have none of their own.
    pub(super) grid: Xy,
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
    /// The properties that are a class or a list, and so are there only as their members.
    pub(super) compounds: BTreeSet<String>,
}

impl Marks {
    pub(super) fn class(&self) -> &str {
        self.classes.first().map_or("", String::as_str)
    }

    /// Takes on what it does not have itself. A class or a list of its own replaces the whole of one.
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

    /// About how much memory a copy takes.
    pub(super) fn bytes(&self) -> usize {
        let texts =
            self.properties.iter().flat_map(|(name, value)| [name, value]).chain(&self.classes);
        texts.chain(&self.compounds).map(|text| size_of::<String>() + text.len()).sum()
    }
}

#[derive(Default)]
pub(super) struct Layer {
    pub(super) name: String,
    pub(super) marks: Marks,
    /// The group that it is in, by its place in the list.
    pub(super) parent: Option<usize>,
    /// With those of its groups.
    pub(super) offset: Xy,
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
    pub(super) tile_size: Xy,
    pub(super) offset: Xy,
    /// Where in its box a tile object's position lies, as shares of its size.
    pub(super) anchor: Xy,
    /// Whether a layer draws its tiles at the size of a cell, and whether they then keep their form.
    pub(super) fits_grid: bool,
    pub(super) keeps_aspect: bool,
    /// The size of the isometric cell in which the shapes on its tiles are drawn, if they are.
    pub(super) isometric_grid: Option<Xy>,
    /// Only those with anything of their own.
    pub(super) tiles: BTreeMap<u32, TileData>,
}

#[derive(Default)]
pub(super) struct TileData {
    pub(super) marks: Marks,
    /// That of its own image.
    pub(super) size: Option<Xy>,
    pub(super) shapes: Vec<Item>,
}

/// An object. What it leaves out may come from its template.
#[derive(Clone, Default)]
pub(super) struct Item {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) marks: Marks,
    pub(super) position: Xy,
    pub(super) size: Xy,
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
        if !self.size.iter().all(|&side| side > 0.0) {
            self.size = template.size;
        }
        self.degrees = self.degrees.or(template.degrees);
        self.figure = self.figure.take().or_else(|| template.figure.clone());
    }
}
