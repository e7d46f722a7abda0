//! The tile map layers in the tree, and which of their cells have changed.
//!
//! Godot has no signal for a changed cell. It only calls `_update_cells` in the layer's script. So a layer without a script
//! gets one that reports the cells, and the data of any other layer is compared in each step.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use godot::classes::tile_set::TileShape;
use godot::classes::{GDScript, TileMapLayer};
use godot::prelude::*;
use kasuri_game::Vec2;

use super::cells::{Coords, TileId};
use super::tiles::{Group, groups_of};
use crate::convert::vec;
use crate::problem::Outcome;
use crate::shapes::cleaned;
use crate::watch::Watch;

const REPORT: &str = "cells_changed";

#[derive(Clone, Copy, Default, PartialEq)]
pub struct LayerSettings {
    pub transform: Transform2D,
    /// The revision of its tile set, if the layer can have walls.
    tiles: Option<u64>,
    /// The size of a tile in the layer's own space, if its tiles are rectangles.
    tile_size: Option<Vector2>,
}

impl LayerSettings {
    pub fn is_active(&self) -> bool {
        self.tiles.is_some()
    }

    pub fn has_same_tiles(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }

    /// The global corner and size of cell (0, 0), unless the grid is turned, mirrored or not rectangular.
    pub fn grid(&self) -> Option<(Vec2, Vec2)> {
        let Transform2D { a, b, origin } = self.transform;
        let size = self.tile_size.filter(|_| a.y == 0.0 && b.x == 0.0 && a.x > 0.0 && b.y > 0.0)?;
        Some((vec(origin), Vec2::new(size.x * a.x, size.y * b.y)))
    }
}

pub struct LiveLayer {
    pub node: Gd<TileMapLayer>,
    changed: Rc<RefCell<BTreeSet<Coords>>>,
    note_changes: Callable,
    /// The layer's data when it was last read, if it does not report its cells.
    compared: Option<PackedByteArray>,
    tile_set: Option<InstanceId>,
    watch: Watch,
    outlines: (u64, HashMap<TileId, Rc<[Group]>>),
}

#[derive(Default)]
pub struct LiveLayers {
    layers: Vec<LiveLayer>,
    is_stale: Rc<Cell<bool>>,
    reporter: Option<Gd<GDScript>>,
}

impl LiveLayers {
    pub fn add(&mut self, mut node: Gd<TileMapLayer>) {
        if node.get_script().is_none() {
            node.set_script(&*self.reporter.get_or_insert_with(|| {
                let mut script = GDScript::new_gd();
                script.set_source_code(include_str!("cell_reporter.gd"));
                script.reload();
                script
            }));
        }
        let changed = Rc::new(RefCell::new(BTreeSet::new()));
        let (cells, is_stale) = (Rc::clone(&changed), Rc::clone(&self.is_stale));
        let note_changes = Callable::from_fn("note_changes", move |arguments| {
            let coords = arguments.first().and_then(|it| it.try_to::<Array<Vector2i>>().ok());
            cells
                .borrow_mut()
                .extend(coords.unwrap_or_default().iter_shared().map(|it| it.to_array()));
            is_stale.set(is_stale.get() || !cells.borrow().is_empty());
        });
        let (compared, tile_set, watch, outlines) = Default::default();
        self.layers.push(LiveLayer {
            node,
            changed,
            note_changes,
            compared,
            tile_set,
            watch,
            outlines,
        });
        self.mark_stale();
    }

    pub fn remove(&mut self, id: InstanceId) {
        for mut live in self.layers.extract_if(.., |live| live.node.instance_id() == id) {
            if live.is_reporting() {
                live.node.disconnect(REPORT, &live.note_changes);
            }
            self.is_stale.set(true);
        }
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale.get()
    }

    pub fn mark_stale(&self) {
        self.is_stale.set(true);
    }

    pub fn start_reading(&self) {
        self.is_stale.set(false);
    }

    pub fn contains(&self, id: InstanceId) -> bool {
        self.layers.iter().any(|live| live.node.instance_id() == id)
    }

    pub fn has_moved(&self, id: InstanceId, known: &LayerSettings) -> bool {
        let mut nodes = self.layers.iter().map(|live| &live.node);
        nodes.any(|node| {
            node.instance_id() == id && cleaned(node.get_global_transform()) != known.transform
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut LiveLayer> {
        self.layers.iter_mut()
    }

    /// The layers with walls that report their cells.
    pub fn with_reports(&self) -> Vec<Gd<TileMapLayer>> {
        let reports = |live: &&LiveLayer| live.tile_set.is_some() && live.compared.is_none();
        self.layers.iter().filter(reports).map(|live| live.node.clone()).collect()
    }
}

impl LiveLayer {
    pub fn settings(&mut self) -> LayerSettings {
        let is_on = self.node.is_enabled() && self.node.is_collision_enabled();
        let tile_set =
            self.node.get_tile_set().filter(|it| is_on && it.get_physics_layers_count() > 0);
        let id = tile_set.as_ref().map(Gd::instance_id);
        if std::mem::replace(&mut self.tile_set, id) != id {
            self.watch.set_resources(tile_set.clone().map(Gd::upcast));
        }
        let square = tile_set.filter(|it| it.get_tile_shape() == TileShape::SQUARE);
        LayerSettings {
            transform: cleaned(self.node.get_global_transform()),
            tiles: id.map(|_| self.watch.revision()),
            tile_size: square.map(|it| it.get_tile_size().to_vector2()),
        }
    }

    pub fn used_cells(&self) -> BTreeSet<Coords> {
        let cells = if self.tile_set.is_some() { self.node.get_used_cells() } else { Array::new() };
        cells.iter_shared().map(|cell| cell.to_array()).collect()
    }

    fn is_reporting(&self) -> bool {
        self.node.has_signal(REPORT) && self.node.is_connected(REPORT, &self.note_changes)
    }

    /// The cells that may have changed since the last call.
    pub fn take_changed_cells(&mut self) -> BTreeSet<Coords> {
        let mut changed = self.changed.take();
        if self.tile_set.is_none() || self.compared.is_none() && self.is_reporting() {
            return changed;
        }
        let data = self.node.get_tile_map_data_as_array();
        let old = self.compared.take().unwrap_or_default();
        if old.as_slice() != data.as_slice() {
            changed.extend(differing_cells(old.as_slice(), data.as_slice()));
        }
        if self.node.has_signal(REPORT) {
            self.node.connect(REPORT, &self.note_changes);
        } else {
            self.compared = Some(data);
        }
        changed
    }

    /// The polygons of the tile in a cell. An error is returned only once for each tile.
    pub fn outline(&mut self, id: TileId, coords: Coords) -> (Rc<[Group]>, Outcome) {
        if self.outlines.0 != self.watch.revision() {
            self.outlines = (self.watch.revision(), HashMap::new());
        }
        let mut outcome = Ok(());
        let outline = self.outlines.1.entry(id).or_insert_with(|| {
            let data = self.node.get_cell_tile_data(Vector2i::from_array(coords));
            let Some((tile_set, data)) = self.node.get_tile_set().zip(data) else {
                return Rc::default();
            };
            let groups;
            (groups, outcome) = groups_of(&tile_set, &data, id.alternative());
            groups.into()
        });
        (Rc::clone(outline), outcome)
    }
}

/// Compares two values of `tile_map_data`. After a version, each cell has six 16-bit numbers, which start with its x and y.
fn differing_cells(old: &[u8], new: &[u8]) -> Vec<Coords> {
    let [old, new] = [old, new].map(|data| data.get(2..).unwrap_or_default().as_chunks::<12>().0);
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail =
        old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [old, new] =
        [old, new].map(|cells| cells[head..cells.len() - tail].iter().collect::<HashSet<_>>());
    let coords =
        |cell: &&[u8; 12]| [0, 2].map(|at| i16::from_le_bytes([cell[at], cell[at + 1]]).into());
    old.symmetric_difference(&new).map(coords).collect()
}
