use std::ops::RangeInclusive;

use kasuri::tiles::Cell;

use super::bsp::{Layout, MAX_LEAVES, Params};
use super::leaf::Rect;
use super::rng::Rng;
use super::{
    Endless, MAX_WIDTH, add_start_and_exit, blank, check_corridor_width, check_size, require,
};
use crate::error::Result;
use crate::limits;
use crate::model::{DEFAULT_TILE_SIZE, Dungeon, Room};

/// Generates rooms that are joined by corridors, using binary space partitioning.
///
/// All floor is connected without diagonal steps, and wide enough for a body as wide as a corridor.
///
/// ```
/// use kasuri_maps::Rooms;
///
/// let dungeon = Rooms::new().room_size(5..=9).corridor_width(2).generate(42, [80, 50])?;
/// assert!(dungeon.rooms.len() > 10 && dungeon.check()?.is_empty());
/// # Ok::<(), kasuri_maps::Error>(())
/// ```
#[doc(alias = "bsp", alias = "procgen", alias = "roguelike")]
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Rooms {
    room_size: RangeInclusive<u32>,
    corridor_width: u32,
    loops: f32,
    tile_size: [f32; 2],
}

impl Rooms {
    /// Creates a generator with the default settings.
    pub fn new() -> Self {
        Self {
            room_size: 4..=12,
            corridor_width: 1,
            loops: 0.25,
            tile_size: [DEFAULT_TILE_SIZE; 2],
        }
    }

    /// Sets the width and height of a room's floor, in cells. The default is `4..=12`.
    pub fn room_size(self, room_size: RangeInclusive<u32>) -> Self {
        Self { room_size, ..self }
    }

    /// Sets the width of corridors in cells, up to the minimum room size. The default is 1.
    pub fn corridor_width(self, corridor_width: u32) -> Self {
        Self { corridor_width, ..self }
    }

    /// Sets the fraction of redundant corridors that are kept, from 0 to 1. A corridor is redundant
    /// if its two rooms are already connected. The default is 0.25.
    pub fn loops(self, loops: f32) -> Self {
        Self { loops, ..self }
    }

    /// Sets a tile's width and height in world units. The default is 16.
    pub fn tile_size(self, tile_size: impl Into<[f32; 2]>) -> Self {
        Self { tile_size: tile_size.into(), ..self }
    }

    /// Generates the dungeon for `seed`. `size` is the width and height in cells, including a
    /// border of walls. The dungeon lists its rooms, and has the spawn points "start" and "exit" in
    /// the rooms at two opposite corners.
    ///
    /// # Errors
    /// If the settings or the size are impossible, or exceed the [limits](crate::limits). Also if
    /// there would be more than 2,097,152 rooms and junctions.
    pub fn generate(&self, seed: u64, size: impl Into<[u32; 2]>) -> Result<Dungeon> {
        let size = size.into();
        let (params, mut dungeon) = (self.params()?, blank(self.tile_size)?);
        check_size(size, "a minimum room size", *self.room_size.start())?;
        let bounds = Rect::new([0, 0], size.map(i64::from));
        let layout = Layout::new(bounds, params, &mut Rng::new([seed]));
        if layout.leaves.len() > MAX_LEAVES {
            return Err(limits::too_large(format!(
                "there would be more rooms and junctions than the limit of {MAX_LEAVES}; \
                 choose larger rooms or a smaller map"
            )));
        }
        let mut tiles = vec![Dungeon::WALL; size[0] as usize * size[1] as usize];
        layout.carve(bounds, &mut tiles);
        dungeon.set_grid(bounds.area(), tiles)?;
        dungeon.rooms = layout.rooms().map(|room| Room::new(room.area())).collect();
        dungeon.rooms.shrink_to_fit();
        let ends = match &dungeon.rooms[..] {
            [Room { area, .. }] => [Cell::new(area.x, area.y), area.last().unwrap_or_default()],
            rooms => [0, rooms.len() - 1].map(|end| rooms[end].area.center()),
        };
        add_start_and_exit(&mut dungeon, ends);
        Ok(dungeon)
    }

    /// Creates the infinite dungeon for `seed`, which is generated chunk by chunk.
    ///
    /// # Errors
    /// If the settings are impossible.
    pub fn endless(&self, seed: u64) -> Result<Endless> {
        Ok(Endless::new(seed, self.params()?))
    }

    fn params(&self) -> Result<Params> {
        let (min, max) = self.room_size.clone().into_inner();
        let Self { corridor_width, loops, .. } = *self;
        require(1 <= min && min <= max && max <= MAX_WIDTH, || {
            format!(
                "the room size is {min} to {max}, but must rise from at least 1 to at most {MAX_WIDTH}"
            )
        })?;
        check_corridor_width(corridor_width)?;
        require(corridor_width <= min, || {
            format!(
                "the corridor width is {corridor_width}, which is more than the minimum room size of {min}"
            )
        })?;
        require((0.0..=1.0).contains(&loops), || {
            format!("the fraction of loops is {loops}, but must be from 0 to 1")
        })?;
        let [min_room, max_room, corridor] = [min, max, corridor_width].map(i64::from);
        Ok(Params { min_room, max_room, corridor, loops: (loops * 1000.0).ceil() as usize })
    }
}

impl Default for Rooms {
    fn default() -> Self {
        Self::new()
    }
}
