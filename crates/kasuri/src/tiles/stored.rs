//! The stored forms of a map and of occupants. A change to these types, or to the stored form of the
//! types in them, needs a new version, and the old one must still load.

use std::borrow::Cow;
use std::hash::Hash;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::free::{self, FreeWall};
use super::kind::Form;
use super::{Cell, Chunk, Occupants, Tile, TileKind, TileMap};
use crate::error::Error;
use crate::layer::Mask;
use crate::math::Vec2;
use crate::version::Version;

const BUILT_IN_KINDS: usize = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "TileMap")]
struct StoredMap<'a> {
    version: Version<1>,
    tile_size: Vec2,
    origin: Chunk,
    /// Those that the game has defined, with the layers that they block.
    kinds: Vec<(Form, Mask)>,
    absent: Tile,
    chunks: Vec<(Chunk, Cow<'a, [Tile]>)>,
    /// Each slot with its generation.
    walls: Cow<'a, [(u32, Option<FreeWall>)]>,
    /// The empty slots. The last is used first.
    vacant: Cow<'a, [u32]>,
}

impl Serialize for TileMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kind = |kind: &TileKind| (kind.form.clone(), kind.blocks);
        let tiles = |chunk: Chunk| (chunk, self.chunks.block(chunk).tiles()[..].into());
        StoredMap {
            version: Version,
            tile_size: self.tile_size(),
            origin: self.origin(),
            kinds: self.kinds[BUILT_IN_KINDS..].iter().map(kind).collect(),
            absent: self.absent(),
            chunks: self.chunks().into_iter().map(tiles).collect(),
            walls: self.free.slots[..].into(),
            vacant: self.free.vacant[..].into(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TileMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredMap::deserialize(deserializer)?.restore().map_err(de::Error::custom)
    }
}

impl StoredMap<'_> {
    fn restore(self) -> Result<TileMap, Error> {
        let mut map = TileMap::new(self.tile_size)?;
        for (number, (form, blocks)) in (BUILT_IN_KINDS..).zip(self.kinds) {
            map.define(TileKind { form, blocks }).map_err(|error| error.in_list("tile", number))?;
        }
        map.set_absent(self.absent)?;
        for (index, (chunk, tiles)) in self.chunks.iter().enumerate() {
            let unequal = Error::UnequalLengths { expected: Chunk::AREA, found: tiles.len() };
            let outcome =
                tiles.as_array().ok_or(unequal).and_then(|own| map.set_chunk(*chunk, own));
            outcome.map_err(|error| error.in_list("chunk", index))?;
        }

        free::check_count(self.walls.len())?;
        for (index, slot) in self.walls.iter().enumerate() {
            check_slot(&map, slot).map_err(|error| error.in_list("wall", index))?;
        }
        let mut vacant = self.vacant.to_vec();
        vacant.sort_unstable();
        let empty = (0..).zip(&*self.walls).filter(|(_, slot)| slot.1.is_none());
        if !empty.map(|(index, _)| index).eq(vacant) {
            let must_be = "the slots that have no wall, once each";
            return Err(Error::Unsuitable { what: "the vacant slots", must_be });
        }
        (map.free.slots, map.free.vacant) = (self.walls.into_owned(), self.vacant.into_owned());
        map.set_origin(self.origin.checked()?);
        Ok(map)
    }
}

fn check_slot(map: &TileMap, (generation, wall): &(u32, Option<FreeWall>)) -> Result<(), Error> {
    if *generation == 0 {
        return Err(Error::Unsuitable { what: "its generation", must_be: "above 0" });
    }
    let Some(FreeWall { shape, tile, origin, .. }) = wall else { return Ok(()) };
    map.kind(*tile).and(origin.checked()).and(shape.validate())
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Occupants")]
struct StoredOccupants<T> {
    version: Version<1>,
    /// By cell, and then in the order of arriving.
    occupants: Vec<(Cell, T)>,
}

impl<T: Copy + Eq + Hash + Serialize> Serialize for Occupants<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut cells: Vec<Cell> = self.cells().collect();
        cells.sort_unstable();
        let occupants = cells.into_iter().flat_map(|cell| self.at(cell).map(move |id| (cell, id)));
        StoredOccupants { version: Version, occupants: occupants.collect() }.serialize(serializer)
    }
}

impl<'de, T: Copy + Eq + Hash + Deserialize<'de>> Deserialize<'de> for Occupants<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (stored, mut occupants) = (StoredOccupants::deserialize(deserializer)?, Self::new());
        for (index, (cell, id)) in stored.occupants.into_iter().enumerate() {
            if occupants.cell_of(id).is_some() {
                return Err(de::Error::custom(format!("occupant {index} repeats an earlier one")));
            }
            occupants.place(id, cell);
        }
        Ok(occupants)
    }
}
