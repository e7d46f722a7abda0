//! Overlap queries against the walls that block one layer.

use std::cell::RefCell;

use kasuri::tiles::{Tile, TileMap};
use kasuri::{Layer, Shape, contact, overlaps};

use super::kd_tree::KdTree;
use crate::error::Result;
use crate::model::{Dungeon, Form};

/// Minimum side of a k-d tree node, as a fraction of a tile. This is half the subcell spacing.
const MIN_NODE_SIDE: f32 = 1.0 / 8.0;

pub(super) struct Walls<'a> {
    pub(super) dungeon: &'a Dungeon,
    /// The walls of the cells, without the wall objects.
    pub(super) cells: TileMap,
    pub(super) has_objects: bool,
    objects: RefCell<KdTree<'a>>,
    layer: Layer,
}

impl<'a> Walls<'a> {
    pub(super) fn new(dungeon: &'a Dungeon, layer: Layer) -> Result<Self> {
        let (cells, mut shapes) = (dungeon.cell_walls()?, Vec::new());
        dungeon.each_wall_shape(|shape, tile| {
            let is_solid = dungeon.definition(tile)?.form.one_way().is_none();
            shapes.extend((is_solid && cells.blocks(tile).contains(layer)).then_some(shape));
            Ok(shape.validate()?)
        })?;
        let (has_objects, size) = (!shapes.is_empty(), dungeon.tile_size());
        let objects = KdTree::new(shapes, MIN_NODE_SIDE * size.x.min(size.y)).into();
        Ok(Self { dungeon, cells, has_objects, objects, layer })
    }

    /// A tile's form, if it blocks the layer.
    pub(super) fn form(&self, tile: Tile) -> Option<&Form> {
        self.cells.blocks(tile).contains(self.layer).then(|| &self.dungeon.def(tile).form)
    }

    pub(super) fn overlap(&self, shape: impl Into<Shape>) -> bool {
        let shape = &shape.into();
        self.cells.first_overlapping(shape, self.layer).is_some()
            || self.objects.borrow_mut().any(shape.bounds(), |wall| overlaps(shape, wall))
    }

    /// Whether any wall penetrates `shape` by more than `depth`.
    pub(super) fn penetrate(&self, shape: &Shape, depth: f32) -> bool {
        let is_deep = |wall: &Shape| contact(shape, wall).is_some_and(|touch| touch.depth > depth);
        let mut touched = Vec::new();
        if self.cells.overlapping(shape, self.layer, &mut touched).is_err() {
            return true;
        }
        let mut cells = touched.iter().filter_map(|wall| wall.cell());
        cells.any(|cell| self.cells.cell_shapes(cell).iter().any(is_deep))
            || self.objects.borrow_mut().any(shape.bounds(), is_deep)
    }
}
