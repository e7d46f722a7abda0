//! The stored format of [`Placements`]. A change needs a new version, and old versions must still load.

use kasuri::tiles::{Chunk, Corner, Side, Tile, WallId};
use kasuri::{Handle, Mask, Shape};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{MAX_COUNT, Placed, PlacementId, Placements};
use crate::model::{Form, Properties, TileDef};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Placements")]
struct Snapshot {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    tiles: Vec<StoredTile>,
    placed: Vec<StoredPlaced>,
    count: u64,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        found => Err(de::Error::custom(format!("this release cannot read version {found}"))),
    }
}

#[derive(Serialize, Deserialize)]
struct StoredTile {
    tile: Tile,
    /// Whether an equal definition gets this number. A dungeon may define the same kind twice.
    is_reused: bool,
    symbol: char,
    name: String,
    #[serde(with = "StoredForm")]
    form: Form,
    blocks: Mask,
    properties: Properties,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Form", rename_all = "snake_case")]
enum StoredForm {
    Floor,
    Full,
    Half(Corner),
    OneWay(Side),
    Shapes(Vec<Shape>),
    OneWayShapes(Side, Vec<Shape>),
}

#[derive(Serialize, Deserialize)]
struct StoredPlaced {
    id: PlacementId,
    /// For each chunk, the index and the earlier tile of each covered cell.
    below: Vec<(Chunk, Vec<(u8, Tile)>)>,
    walls: Vec<WallId>,
    sensors: Vec<Handle>,
}

impl Serialize for Placements {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let tiles = self.definitions.iter().map(|(&tile, def)| {
            let is_reused = self.tiles.get(&def.key()) == Some(&tile);
            let TileDef { symbol, name, form, blocks, properties, .. } = def.clone();
            StoredTile { tile, is_reused, symbol, name, form, blocks, properties }
        });
        let placed = self.placed.iter().map(|(&id, placed)| {
            let covered = |tiles: &[Option<Tile>]| {
                (0..=u8::MAX).zip(tiles).filter_map(|(index, &tile)| Some((index, tile?))).collect()
            };
            let mut below: Vec<_> =
                placed.below.iter().map(|(&chunk, tiles)| (chunk, covered(&tiles[..]))).collect();
            below.sort_unstable_by_key(|&(chunk, _)| chunk);
            StoredPlaced { id, below, walls: placed.walls.clone(), sensors: placed.sensors.clone() }
        });
        let (tiles, placed) = (tiles.collect(), placed.collect());
        Snapshot { version: VERSION, tiles, placed, count: self.count }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Placements {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Snapshot { tiles, placed, count, .. } = Snapshot::deserialize(deserializer)?;
        if count > MAX_COUNT || placed.iter().any(|it| it.id.0 > count) {
            return Err(de::Error::custom("the count of placements is not valid"));
        }
        let mut placements = Self { count, ..Self::new() };
        for StoredTile { tile, is_reused, symbol, name, form, blocks, properties } in tiles {
            let def = TileDef { name, blocks, properties, ..TileDef::new(symbol, form) };
            if is_reused {
                placements.tiles.insert(def.key(), tile);
            }
            placements.definitions.insert(tile, def);
        }
        for StoredPlaced { id, below, walls, sensors } in placed {
            let mut placed = Placed { walls, sensors, ..Placed::default() };
            for (chunk, covered) in below {
                if !chunk.is_in_range() {
                    return Err(de::Error::custom("a covered chunk is out of range"));
                }
                let tiles = placed.below.entry(chunk).or_insert_with(|| Box::new([None; _]));
                covered
                    .into_iter()
                    .for_each(|(index, tile)| tiles[usize::from(index)] = Some(tile));
            }
            placements.placed.insert(id, placed);
        }
        Ok(placements)
    }
}
