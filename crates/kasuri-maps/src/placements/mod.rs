//! Adds dungeons to a tile map or a space, and takes them out again.

#[cfg(feature = "serde")]
mod stored;

use std::collections::{BTreeMap, HashMap, HashSet};

use kasuri::tiles::{Chunk, Tile, TileMap, WallId};
use kasuri::{Handle, Pose, Shape, Vec2};
use kasuri_game::{Body, Space};

use crate::error::{Error, Result};
use crate::limits;
use crate::model::{Dungeon, Piece, Role, TileDef};

/// The limits of a tile map.
const KINDS: usize = 1 << u16::BITS;
const MAX_WALLS: usize = kasuri::World::MAX_COLLIDERS;
/// Only a damaged snapshot comes near this count of ids.
const MAX_COUNT: u64 = u64::MAX / 2;

/// The id of a dungeon that [`Placements`] has added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PlacementId(u64);

impl PlacementId {
    /// The id as a number. [`Placements`] never gives 0.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The inverse of [`to_bits`](Self::to_bits).
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// The dungeons that have been added to one [`TileMap`] or [`Space`], such as the levels around the hero. It matches their
/// kinds of tile up with the map's, and remembers what each has covered.
///
/// ```
/// use kasuri::tiles::{Tile, TileMap};
/// use kasuri_maps::{Dungeon, Placements};
///
/// let (mut map, mut placements) = (TileMap::new([16.0, 16.0])?, Placements::new());
/// let cellar = placements.add(&mut map, &Dungeon::from_bytes("#.#")?, [160.0, 0.0])?;
/// assert_eq!(map.get([12, 0]), Tile::WALL);
/// placements.remove(&mut map, cellar);
/// assert_eq!(map.get([12, 0]), Tile::EMPTY);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// For rollback, clone it along with the map. The `serde` feature stores it, without the [extras](TileDef::extras) of its tiles.
#[derive(Clone, Debug, Default)]
#[doc(alias("streaming", "stitch", "paste", "merge"))]
pub struct Placements {
    /// The map's kinds of tile that are known, by the keys of their definitions.
    tiles: HashMap<String, Tile>,
    definitions: BTreeMap<Tile, TileDef>,
    /// Later ones lie on top.
    placed: BTreeMap<PlacementId, Placed>,
    count: u64,
}

#[derive(Clone, Debug, Default)]
struct Placed {
    /// What was in each cell that the dungeon covers.
    below: HashMap<Chunk, Box<[Option<Tile>; Chunk::AREA]>>,
    walls: Vec<WallId>,
    sensors: Vec<Handle>,
}

impl Placements {
    /// Nothing has been added.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a map or a space that was made from a dungeon, so that its kinds of tile are used again.
    pub fn upon(dungeon: &Dungeon) -> Self {
        let mut placements = Self::new();
        for (number, def) in (0..=u16::MAX).zip(dungeon.tiles()) {
            placements.record(def.clone(), Tile::from_number(number));
        }
        placements
    }

    fn record(&mut self, def: TileDef, tile: Tile) {
        self.tiles.insert(def.key(), tile);
        self.definitions.insert(tile, def);
    }

    /// The map's number for the first kind of tile with this name.
    pub fn find_tile(&self, name: &str) -> Option<Tile> {
        self.definitions.iter().find(|(_, def)| def.name == name).map(|(&tile, _)| tile)
    }

    /// The definition of one of the map's tiles, if a dungeon has brought it.
    pub fn definition(&self, tile: Tile) -> Option<&TileDef> {
        self.definitions.get(&tile)
    }

    fn known_tile(&self, map: &TileMap, def: &TileDef, own: Tile) -> Option<Tile> {
        let known = if own <= Tile::WALL { Some(own) } else { self.tiles.get(&def.key()).copied() };
        // The map may have been rolled back to before the kind was defined.
        known.filter(|&tile| map.kind_of(tile) == Some(&def.kind()))
    }

    /// Fails unless the map can take all new kinds of tile, since none can be taken back.
    fn check_kinds<'a>(
        &self,
        map: &TileMap,
        defs: impl Iterator<Item = (&'a TileDef, Tile)>,
    ) -> Result<()> {
        let (mut trial, mut new) = (TileMap::new(map.tile_size())?, HashSet::new());
        for (def, own) in defs {
            if self.known_tile(map, def, own).is_none() && new.insert(def.key()) {
                trial.define(def.kind())?;
            }
        }
        let first_taken = u16::try_from(KINDS - new.len()).ok();
        match first_taken.and_then(|number| map.kind_of(Tile::from_number(number))) {
            Some(_) => Err(kasuri::Error::too_many("kinds of tile", KINDS).into()),
            None => Ok(()),
        }
    }

    /// Adds a dungeon's cells and wall objects, with its position (0, 0) at `offset`. Its cells replace the map's, floor
    /// included. Its outside tile is not used. Kinds of tile that are equal but for their symbol get one number.
    ///
    /// If the dungeon's cells do not line up with the map's, its walls become free-standing ones.
    ///
    /// # Errors
    /// If the offset or a placed shape is not valid, or if a limit is exceeded. Also if the cells do not line up, and the map's
    /// absent tile is a wall. Nothing is changed in that case.
    pub fn add(
        &mut self,
        map: &mut TileMap,
        dungeon: &Dungeon,
        offset: impl Into<[f32; 2]>,
    ) -> Result<PlacementId> {
        if self.count == MAX_COUNT {
            return Err(kasuri::Error::unsuitable("the count of placements", "below 2^63").into());
        }
        let (offset, mut cells) = (Vec2::of(offset), 0);
        let (mut areas, mut free, mut used) = (Vec::new(), Vec::new(), BTreeMap::new());
        dungeon.lay_out(map, offset, |piece| match piece {
            Piece::Cells(area, tile) => {
                cells += area.size().iter().product::<u64>();
                used.insert((false, tile), Tile::EMPTY);
                areas.push((area, tile));
                limits::check_cells(cells)
            }
            Piece::Shapes(shapes, tile) => {
                free.extend(shapes.into_iter().map(|shape| (shape, tile)));
                limits::check_elements(free.len())
            }
        })?;
        dungeon.each_wall_shape(|shape, tile| {
            let shape = shape.placed(Pose::at(offset));
            dungeon
                .definition(tile)
                .and(shape.validate().map_err(Error::from))
                .map(|()| free.push((shape, tile)))
        })?;
        used.extend(free.iter().map(|&(_, tile)| ((true, tile), Tile::EMPTY)));
        let def_of = |&(is_free, own): &(bool, Tile)| {
            (if is_free { dungeon.def(own).for_free_wall() } else { dungeon.def(own).clone() }, own)
        };
        let defs: Vec<_> = used.keys().map(def_of).collect();
        self.check_kinds(map, defs.iter().map(|(def, own)| (def, *own)))?;
        if map.walls().count() + free.len() > MAX_WALLS {
            return Err(kasuri::Error::too_many("free-standing walls", MAX_WALLS).into());
        }
        for ((def, own), tile) in defs.into_iter().zip(used.values_mut()) {
            *tile = self.known_tile(map, &def, own).map_or_else(|| map.define(def.kind()), Ok)?;
            self.record(def, *tile);
        }
        let mut placed = Placed::default();
        for (shape, tile) in free {
            placed.walls.push(map.add_wall(shape, used[&(true, tile)])?);
        }
        for (area, own) in areas {
            let tile = used[&(false, own)];
            // As a `for` loop, this is optimized to a test of an empty `Option`'s payload, which Valgrind reports.
            area.cells().try_for_each(|cell| {
                let below = placed.below.entry(cell.chunk()).or_insert_with(|| Box::new([None; _]));
                below[cell.index_in_chunk()] = Some(map.get(cell));
                map.set(cell, tile)
            })?;
        }
        self.count += 1;
        self.placed.insert(PlacementId(self.count), placed);
        Ok(PlacementId(self.count))
    }

    /// The same as [`add`](Self::add), and each shape of a trigger becomes a sensor. Its user value is the index of its object in
    /// [`Dungeon::objects`], and its position is `offset`.
    ///
    /// # Errors
    /// The same as for `add`, and if a sensor cannot be inserted.
    pub fn add_to_space(
        &mut self,
        space: &mut Space,
        dungeon: &Dungeon,
        offset: impl Into<[f32; 2]>,
    ) -> Result<PlacementId> {
        let offset = Vec2::of(offset);
        let id = self.add(space.walls_mut(), dungeon, offset)?;
        let sensors = &mut self.placed.entry(id).or_default().sensors;
        let outcome = dungeon.add_sensors(space, offset, sensors);
        outcome.map(|()| id).inspect_err(|_| _ = self.remove_from_space(space, id))
    }

    /// Whether a dungeon has been added, and not yet removed.
    pub fn contains(&self, id: PlacementId) -> bool {
        self.placed.contains_key(&id)
    }

    /// The sensors that were added with a dungeon.
    pub fn sensors(&self, id: PlacementId) -> &[Handle] {
        self.placed.get(&id).map_or(&[], |placed| &placed.sensors)
    }

    /// Takes a dungeon out. Its cells get back what was there before, unless a later dungeon covers them. Returns false if it
    /// was not there.
    pub fn remove(&mut self, map: &mut TileMap, id: PlacementId) -> bool {
        let Some(placed) = self.placed.remove(&id) else { return false };
        placed.walls.iter().for_each(|&wall| _ = map.remove_wall(wall));
        for (chunk, mut below) in placed.below {
            for above in
                self.placed.range_mut(id..).filter_map(|(_, later)| later.below.get_mut(&chunk))
            {
                for (own, theirs) in
                    below.iter_mut().zip(above.iter_mut()).filter(|(_, theirs)| theirs.is_some())
                {
                    *theirs = own.take().or(*theirs);
                }
            }
            for (index, tile) in below.iter().enumerate() {
                // Only another map could lack the tile.
                tile.iter().for_each(|&tile| _ = map.set(chunk.cell(index), tile));
            }
        }
        true
    }

    /// The same as [`remove`](Self::remove), along with the dungeon's sensors.
    pub fn remove_from_space(&mut self, space: &mut Space, id: PlacementId) -> bool {
        self.sensors(id).iter().for_each(|&sensor| _ = space.remove(sensor));
        self.contains(id) && self.remove(space.walls_mut(), id)
    }
}

impl Dungeon {
    /// Builds a space with [the dungeon's walls](Self::to_tile_map). Each shape of a trigger becomes a sensor at position (0, 0),
    /// whose user value is the index of its object in [`objects`](Self::objects).
    ///
    /// # Errors
    /// The same as for `to_tile_map`, and if a trigger's shape is not valid.
    pub fn to_space(&self) -> Result<Space> {
        let mut space = Space::new(self.to_tile_map()?);
        self.add_sensors(&mut space, Vec2::ZERO, &mut Vec::new()).map(|()| space)
    }

    fn add_sensors(
        &self,
        space: &mut Space,
        offset: Vec2,
        sensors: &mut Vec<Handle>,
    ) -> Result<()> {
        for (index, object) in
            self.objects.iter().enumerate().filter(|(_, it)| it.role == Role::Trigger)
        {
            let insert = |shape: &Shape| {
                space
                    .insert(Body::sensor(shape).position(offset).user(index as u64))
                    .map(|it| sensors.push(it))
            };
            object
                .shapes
                .iter()
                .try_for_each(insert)
                .map_err(|error| Error::from(error).context(object.label(index)))?;
        }
        Ok(())
    }
}
