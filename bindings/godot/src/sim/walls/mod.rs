//! The walls of a space: a dungeon, and the tile map layers under it.
//!
//! The space has one tile grid, which is that of the dungeon or else of the first layer with walls. A tile that does not
//! fit into it, or whose cell is taken, becomes free-standing walls.

mod cells;
mod live;
mod tiles;

use std::rc::Rc;

use cells::{Cells, Coords, TileId};
use godot::classes::TileMapLayer;
use godot::prelude::*;
use kasuri_game::Vec2;
use kasuri_game::tiles::{Tile, TileMap, Wall};
use kasuri_maps::Dungeon;
pub(super) use live::LiveLayers;
use live::{LayerSettings, LiveLayer};

use super::{Key, Shared, Sim, State, empty_map};
use crate::convert::{Origin, node_of};
use crate::problem::Outcome;

/// The key of the dungeon's walls, whose node is the space.
const DUNGEON: Key = 0;

#[derive(Clone, Default)]
pub(super) struct Walls {
    dungeon: Option<(Rc<Dungeon>, Origin)>,
    layers: Vec<Layer>,
    /// The dungeon or the layer whose grid the space has.
    grid_source: Option<Key>,
}

/// A tile map layer as it was last read.
#[derive(Clone)]
struct Layer {
    key: Key,
    node: InstanceId,
    settings: LayerSettings,
    /// The cell of the space at the layer's cell (0, 0), if their grids line up.
    shift: Option<Coords>,
    cells: Rc<Cells>,
}

impl Walls {
    /// The key of a wall's source, and its cell there.
    pub(super) fn source_of(&self, wall: Wall) -> (Key, Option<Vector2i>) {
        let own =
            |layer: &Layer| Some((layer.key, Some(layer.cells.coords_of(wall, layer.shift)?)));
        let (key, coords) = self
            .layers
            .iter()
            .find_map(own)
            .unwrap_or((DUNGEON, wall.cell().map(|it| [it.x, it.y])));
        (key, coords.map(Vector2i::from_array))
    }

    pub(super) fn node_of(&self, key: Key, space: InstanceId) -> Option<InstanceId> {
        let layer = self.layers.iter().find(|layer| layer.key == key);
        layer.map(|layer| layer.node).or((key == DUNGEON).then_some(space))
    }

    fn has_any(&self) -> bool {
        self.dungeon.is_some() || self.layers.iter().any(|layer| layer.cells.has_walls())
    }
}

impl State {
    pub fn has_walls(&self) -> bool {
        self.walls.has_any()
    }

    /// Starts again from the dungeon alone.
    fn reset_walls(&mut self) -> Outcome {
        let (map, origin) = match &self.walls.dungeon {
            Some((dungeon, origin)) => (dungeon.to_tile_map()?, *origin),
            None => (empty_map(), self.origin),
        };
        *self.space.walls_mut() = map;
        self.walls.grid_source = self.walls.dungeon.as_ref().map(|_| DUNGEON);
        for layer in &mut self.walls.layers {
            (layer.settings, layer.cells) = Default::default();
        }
        self.set_origin(origin)
    }

    /// Takes out the walls of a layer, and forgets its cells.
    fn clear_layer(&mut self, index: usize) {
        let layer = &mut self.walls.layers[index];
        let mut cells = Rc::unwrap_or_clone(std::mem::take(&mut layer.cells));
        if cells.has_walls() {
            cells
                .used()
                .into_iter()
                .for_each(|coords| cells.lift(coords, layer.shift, self.space.walls_mut()));
        }
    }

    fn read_layer(&mut self, index: usize, live: &mut LiveLayer) -> Outcome {
        let (settings, mut changed) = (live.settings(), live.take_changed_cells());
        let layer = &mut self.walls.layers[index];
        let old = std::mem::replace(&mut layer.settings, settings);
        // A layer without walls may scroll in every frame at no cost.
        if !old.has_same_tiles(&settings) || old != settings && layer.cells.has_walls() {
            self.clear_layer(index);
            changed = live.used_cells();
        }
        self.line_up(index);
        let mut outcome = Ok(());
        for coords in changed.into_iter().filter(|_| settings.is_active()) {
            let id = TileId::at(&live.node, coords);
            if self.walls.layers[index].cells.id(coords) != id {
                let placed = self.set_cell(index, live, coords, id);
                outcome = outcome
                    .and(placed.map_err(|it| format!("in cell {coords:?}, {}", it.0).into()));
            }
        }
        outcome
    }

    fn line_up(&mut self, index: usize) {
        let (size, layer) = (self.space.walls().tile_size(), &mut self.walls.layers[index]);
        layer.shift =
            layer.settings.grid().filter(|grid| grid.1 == size).and_then(|(corner, _)| {
                let offset = corner - self.origin.0;
                let cell = Vec2::new(offset.x / size.x, offset.y / size.y).to_array();
                cell.iter().all(|it| it.fract() == 0.0).then(|| cell.map(|it| it as i32))
            });
    }

    fn set_cell(
        &mut self,
        index: usize,
        live: &mut LiveLayer,
        coords: Coords,
        id: TileId,
    ) -> Outcome {
        let (outline, outcome) = live.outline(id, coords);
        if !outline.is_empty()
            && self.walls.grid_source.is_none()
            && !self.has_walls()
            && let Some((corner, size)) = self.walls.layers[index].settings.grid()
        {
            *self.space.walls_mut() = TileMap::new(size)?;
            self.walls.grid_source = Some(self.walls.layers[index].key);
            self.set_origin(Origin(Vec2::new(
                corner.x.rem_euclid(size.x),
                corner.y.rem_euclid(size.y),
            )))?;
            (0..self.walls.layers.len()).for_each(|index| self.line_up(index));
        }
        let Layer { settings, shift, cells, .. } = &mut self.walls.layers[index];
        let cells = Rc::make_mut(cells);
        if cells.has_walls_at(coords) {
            cells.lift(coords, *shift, self.space.walls_mut());
        }
        cells.set_id(coords, id);
        if !outline.is_empty() {
            let center = live.node.map_to_local(Vector2i::from_array(coords));
            let transform = self.origin.transform(settings.transform).translated_local(center);
            cells.put(coords, *shift, (&outline, transform), self.space.walls_mut())?;
        }
        outcome
    }
}

impl Sim {
    /// Brings the walls up to date with the layers.
    pub(super) fn read_walls(&mut self) {
        let Self { state, layer_nodes, .. } = self;
        layer_nodes.start_reading();
        let is_gone = |layer: &Layer| !layer_nodes.contains(layer.node);
        let has_lost_grid = state.walls.layers.iter().any(|layer| {
            // Until the game runs, scripts may still be placing the level.
            let has_moved =
                || state.steps == 0 && layer_nodes.has_moved(layer.node, &layer.settings);
            state.walls.grid_source == Some(layer.key) && (is_gone(layer) || has_moved())
        });
        while let Some(index) = state.walls.layers.iter().position(is_gone) {
            state.clear_layer(index);
            state.walls.layers.remove(index);
        }
        if has_lost_grid {
            // Without a dungeon, this cannot fail.
            _ = state.reset_walls();
        }
        for live in layer_nodes.iter_mut() {
            let node = live.node.instance_id();
            let index =
                state.walls.layers.iter().position(|layer| layer.node == node).unwrap_or_else(
                    || {
                        let (key, (settings, shift, cells)) = (state.new_key(), Default::default());
                        state.walls.layers.push(Layer { key, node, settings, shift, cells });
                        state.walls.layers.len() - 1
                    },
                );
            if let Err(problem) = state.read_layer(index, live) {
                problem.report(&live.node);
            }
        }
    }

    /// Gives the layers the cells of a saved state. The walls must be up to date.
    pub(super) fn restore_cells(&mut self, saved: &Walls) {
        for then in saved.layers.iter().filter(|it| it.settings.is_active()) {
            let Some(mut node) = node_of::<TileMapLayer>(then.node) else { continue };
            let known = self
                .state
                .walls
                .layers
                .iter()
                .find(|it| it.node == then.node && it.settings.is_active());
            // The cells of a layer that is switched off or out of the tree are not followed.
            let now = known.map_or_else(|| Rc::new(Cells::of(&node)), |it| Rc::clone(&it.cells));
            now.differences(&then.cells).for_each(|(coords, id)| id.write(&mut node, coords));
        }
        self.layer_nodes.mark_stale();
    }

    pub fn add_layer(&mut self, layer: Gd<TileMapLayer>) {
        self.layer_nodes.add(layer);
    }

    /// Returns the signals that the sensors owe for it.
    pub fn remove_layer(&mut self, id: InstanceId) -> Vec<super::Notice> {
        self.layer_nodes.remove(id);
        let key =
            self.state.walls.layers.iter().find(|layer| layer.node == id).map(|layer| layer.key);
        key.map_or_else(Vec::new, |key| self.end_contacts(key))
    }

    /// Has the layers read again at the next use.
    pub fn doubt_walls(&self) {
        self.layer_nodes.mark_stale();
    }

    pub fn set_dungeon(&mut self, dungeon: Option<Rc<Dungeon>>, origin: Origin) -> Outcome {
        let old = std::mem::replace(&mut self.state.walls.dungeon, dungeon.map(|it| (it, origin)));
        self.doubt_walls();
        self.state.reset_walls().inspect_err(|_| self.state.walls.dungeon = old)
    }

    pub fn dungeon(&self) -> Option<Rc<Dungeon>> {
        self.state.walls.dungeon.as_ref().map(|it| Rc::clone(&it.0))
    }

    pub fn set_dungeon_wall(&mut self, cell: Coords, is_wall: bool) -> Outcome {
        let (dungeon, _) = self.state.walls.dungeon.as_mut().ok_or("it has no dungeon")?;
        let tile = if is_wall { Tile::WALL } else { Tile::EMPTY };
        Rc::make_mut(dungeon).set(cell, tile)?;
        let wall = Wall::Cell(cell.into(), tile);
        if self.state.walls.source_of(wall).0 == DUNGEON {
            return Ok(self.state.space.walls_mut().set(cell, tile)?);
        }
        // A layer has a wall in that cell too.
        self.doubt_walls();
        self.state.reset_walls()
    }
}

impl Shared {
    /// Reads all changes of the layers, including those that Godot would report only at the end of the frame.
    pub fn update_walls(&self) -> Outcome {
        // This may run scripts and add the nodes of scene tiles, so the simulation must be free.
        let layers = self.borrow()?.layer_nodes.with_reports();
        layers
            .into_iter()
            .filter(Gd::is_instance_valid)
            .for_each(|mut layer| layer.update_internals());
        self.borrow()?.read_walls();
        Ok(())
    }
}
