//! From a dungeon to the library's tile walls.

use kasuri::Shape;
use kasuri::tiles::{Tile, TileMap};

use super::{Dungeon, Role};
use crate::error::Result;

impl Dungeon {
    /// Its tiles and wall objects as walls. Tiles keep their numbers, and the outside is the absent
    /// tile. The wall objects' shapes get their [ids](kasuri::tiles::WallId::index) in order, from 0.
    ///
    /// # Errors
    /// If a wall object's tile is not defined, or one of its shapes is not
    /// [valid](kasuri::Shape::validate). A dungeon that is as it was loaded or generated has neither.
    pub fn to_tile_map(&self) -> Result<TileMap> {
        let mut map = self.cell_walls()?;
        self.each_wall_shape(|shape, tile| Ok(map.add_wall(shape, tile).map(drop)?))?;
        Ok(map)
    }

    /// Its walls without the wall objects.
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
                visit(shape, tile).map_err(|error| error.about(object.label(index)))?;
            }
        }
        Ok(())
    }
}
