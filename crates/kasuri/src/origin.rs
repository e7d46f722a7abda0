//! The origin that follows the players.

use crate::error::Error;
use crate::math::Vec2;
use crate::tiles::{Chunk, TileMap};
use crate::world::World;

/// Makes the least corner of a chunk the new position (0, 0), for a map and a world together, so that
/// play there is as precise as it was at the start. Pass `None` if there is no world.
///
/// Cells and chunks keep their coordinates. It returns where that corner was: take this from the
/// positions that the game keeps itself, such as those of movers, bullets and the camera.
///
/// # Errors
/// If the chunk's cells have no 32-bit coordinates, or a collider would end up beyond
/// [`MAX_COORDINATE`](crate::MAX_COORDINATE). Nothing has then moved.
///
/// ```
/// use kasuri::tiles::TileMap;
/// use kasuri::{Vec2, World, shift_origin};
///
/// let (mut map, mut world) = (TileMap::new([16.0, 16.0])?, World::new());
/// let mut player = Vec2::new(25_610.0, 8.0);
/// let cell = map.cell_at(player);
/// player -= shift_origin(&mut map, &mut world, cell.chunk())?;
/// assert_eq!((player.x, map.cell_at(player)), (10.0, cell));
/// # Ok::<(), kasuri::Error>(())
/// ```
pub fn shift_origin<'a>(
    map: &mut TileMap,
    world: impl Into<Option<&'a mut World>>,
    chunk: impl Into<Chunk>,
) -> Result<Vec2, Error> {
    let chunk = chunk.into();
    let corner = map.corner_of(chunk)?;
    world.into().map(|world| world.shift_origin(corner)).transpose()?;
    map.set_origin(chunk);
    Ok(corner)
}
