//! The stored formats of a [`TileMap`] and of [`Occupants`]. A change to these types, or to the formats
//! of the types in them, needs a new version. Old versions must still load.

use std::borrow::Cow;
use std::hash::Hash;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::free_walls::FreeWall;
use super::kind::TileForm;
use super::{Cell, Chunk, Corner, Occupants, Side, Tile, TileKind, TileMap, free_walls};
use crate::error::Error;
use crate::layer::Mask;
use crate::math::{Pose, Vec2};
use crate::shape::Shape;
use crate::util::version::Version;

const BUILT_IN_KINDS: usize = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "TileMap")]
struct StoredMap<'a> {
    /// Version 2 adds the directed forms. A map without them is stored as version 1.
    version: Version<2>,
    tile_size: Vec2,
    origin: Chunk,
    /// The kinds that the game has defined, with the layers that they block.
    kinds: Vec<(StoredForm, Mask)>,
    absent: Tile,
    chunks: Vec<(Chunk, Cow<'a, [Tile]>)>,
    /// Each slot with its generation.
    walls: Vec<(u32, Option<StoredWall>)>,
    /// The free list. The last slot is reused first.
    vacant: Cow<'a, [u32]>,
}

// Binary formats store a form by its index in this list, so new forms go at the end.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredForm {
    Full,
    Half(Corner),
    OneWay(Side),
    Shapes(Box<[Shape]>),
    DirectedFull(Vec2),
    DirectedHalf(Corner, Vec2),
    DirectedShapes(Box<[Shape]>, Vec2),
}

#[derive(Serialize, Deserialize)]
struct StoredWall {
    shape: Shape,
    tile: Tile,
    /// The map's origin when the shape was added.
    origin: Chunk,
}

impl StoredForm {
    fn of(form: &TileForm) -> Self {
        match *form {
            TileForm::Full => Self::Full,
            TileForm::Half(corner) => Self::Half(corner),
            TileForm::OneWay(side) => Self::OneWay(side),
            TileForm::Shapes(ref shapes) => Self::Shapes(shapes.clone()),
            TileForm::Directed(ref form, direction) => match Self::of(form) {
                Self::Half(corner) => Self::DirectedHalf(corner, direction),
                Self::Shapes(shapes) => Self::DirectedShapes(shapes, direction),
                _ => Self::DirectedFull(direction),
            },
        }
    }

    fn restore(self) -> TileKind {
        match self {
            Self::Full => TileKind::full(),
            Self::Half(corner) => TileKind::half(corner),
            Self::OneWay(side) => TileKind::one_way(side),
            Self::Shapes(shapes) => TileKind::shapes(shapes),
            Self::DirectedFull(direction) => TileKind::full().one_way_towards(direction),
            Self::DirectedHalf(corner, to) => TileKind::half(corner).one_way_towards(to),
            Self::DirectedShapes(shapes, to) => TileKind::shapes(shapes).one_way_towards(to),
        }
    }
}

impl Serialize for TileMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kind = |kind: &TileKind| (StoredForm::of(&kind.form), kind.blocks);
        let wall = |FreeWall { shape, tile, origin, .. }| StoredWall { shape, tile, origin };
        let tiles = |chunk: Chunk| (chunk, self.chunks.block(chunk).tiles()[..].into());
        let is_directed = |kind: &TileKind| matches!(kind.form, TileForm::Directed(..));
        StoredMap {
            version: Version(1 + u32::from(self.kinds.iter().any(is_directed))),
            tile_size: self.tile_size(),
            origin: self.origin(),
            kinds: self.kinds[BUILT_IN_KINDS..].iter().map(kind).collect(),
            absent: self.absent(),
            chunks: self.chunks().into_iter().map(tiles).collect(),
            walls: self
                .free
                .slots
                .iter()
                .map(|(own, slot)| (*own, slot.clone().map(wall)))
                .collect(),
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
            map.define(form.restore().blocks(blocks))
                .map_err(|error| error.in_list("tile", number))?;
        }
        map.set_absent(self.absent)?;
        Chunk::check_in_order(self.chunks.iter().map(|own| own.0))?;
        for (index, (chunk, tiles)) in self.chunks.iter().enumerate() {
            let unequal = Error::UnequalLengths { expected: Chunk::AREA, found: tiles.len() };
            let outcome =
                tiles.as_array().ok_or(unequal).and_then(|own| map.set_chunk(*chunk, own));
            outcome.map_err(|error| error.in_list("chunk", index))?;
        }

        free_walls::check_count(self.walls.len())?;
        for (index, slot) in self.walls.iter().enumerate() {
            check_slot(&map, slot).map_err(|error| error.in_list("wall", index))?;
        }
        let mut vacant = self.vacant.to_vec();
        vacant.sort_unstable();
        let empty = (0..).zip(&self.walls).filter(|(_, slot)| slot.1.is_none());
        if !empty.map(|(index, _)| index).eq(vacant) {
            let must_be = "the slots that have no wall, once each";
            return Err(Error::Unsuitable { what: "the vacant slots", must_be });
        }
        // Setting the origin computes their poses.
        let wall = |StoredWall { shape, tile, origin }| FreeWall {
            shape,
            tile,
            origin,
            pose: Pose::IDENTITY,
        };
        map.free.slots = self.walls.into_iter().map(|(own, slot)| (own, slot.map(wall))).collect();
        map.free.vacant = self.vacant.into_owned();
        map.set_origin(self.origin.checked()?);
        Ok(map)
    }
}

fn check_slot(map: &TileMap, (generation, wall): &(u32, Option<StoredWall>)) -> Result<(), Error> {
    if *generation == 0 {
        return Err(Error::Unsuitable { what: "its generation", must_be: "above 0" });
    }
    let Some(StoredWall { shape, tile, origin }) = wall else { return Ok(()) };
    map.kind(*tile).and(origin.checked()).and(shape.validate())
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Occupants")]
struct StoredOccupants<T> {
    version: Version<1>,
    /// Sorted by cell, and then by order of arrival.
    occupants: Vec<(Cell, T)>,
}

impl<T: Copy + Eq + Hash + Serialize> Serialize for Occupants<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut cells: Vec<Cell> = self.cells().collect();
        cells.sort_unstable();
        let occupants = cells.into_iter().flat_map(|cell| self.at(cell).map(move |id| (cell, id)));
        StoredOccupants { version: Version(1), occupants: occupants.collect() }
            .serialize(serializer)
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
