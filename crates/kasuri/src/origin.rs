//! Origin shifting (a floating origin), which keeps `f32` precise far from the start.

use crate::error::Error;
use crate::math::Vec2;
use crate::tiles::{Chunk, TileMap};
use crate::world::World;

/// Moves the origin of a map and a world to the minimum corner of a chunk, so that positions there are
/// as precise as they were at the start. Pass `None` if there is no world.
///
/// Returns that corner's old position. Subtract it from every position that the game stores itself,
/// such as those of movers, bullets and the camera. Cells and chunks keep their coordinates.
///
/// # Errors
/// Fails if the chunk's cell coordinates do not fit in 32 bits, or if a collider would end up beyond
/// [`MAX_COORDINATE`](crate::MAX_COORDINATE). Nothing moves in that case.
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
#[doc(alias = "floating_origin")]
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
