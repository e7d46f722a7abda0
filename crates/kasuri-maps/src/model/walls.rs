//! Converts a dungeon to a [`TileMap`].

use kasuri::Shape;
use kasuri::tiles::{Tile, TileMap};

use super::{Dungeon, Role};
use crate::error::Result;

impl Dungeon {
    /// Builds the collision map of the dungeon's tiles and wall objects. Tiles keep their numbers,
    /// and the outside tile becomes the absent tile. The shapes of wall objects get
    /// [ids](kasuri::tiles::WallId::index) in order, from 0.
    ///
    /// # Errors
    /// If a wall object's tile is not defined, or one of its shapes is not
    /// [valid](kasuri::Shape::validate). This cannot happen for a loaded or generated dungeon that
    /// has not been edited.
    #[doc(alias = "colliders", alias = "collision_map")]
    pub fn to_tile_map(&self) -> Result<TileMap> {
        let mut map = self.cell_walls()?;
        self.each_wall_shape(|shape, tile| Ok(map.add_wall(shape, tile).map(drop)?))?;
        Ok(map)
    }

    /// The collision map of the cells, without the wall objects.
    pub(crate) fn cell_walls(&self) -> Result<TileMap> {
        let mut map = self.blank.clone();
        for chunk in self.chunks() {
            self.chunk(chunk).map_or(Ok(()), |tiles| map.set_chunk(chunk, &tiles))?;
        }
        Ok(map)
    }

    /// Visits the shapes of the wall objects. An error names its object.
    pub(crate) fn each_wall_shape<'a>(
        &'a self,
        mut visit: impl FnMut(&'a Shape, Tile) -> Result<()>,
    ) -> Result<()> {
        for (index, object) in self.objects.iter().enumerate() {
            let Role::Wall(tile) = object.role else { continue };
            for shape in &object.shapes {
                visit(shape, tile).map_err(|error| error.context(object.label(index)))?;
            }
        }
        Ok(())
    }
}
