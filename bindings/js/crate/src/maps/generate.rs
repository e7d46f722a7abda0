//! The generators.

use kasuri_game::tiles::Tile;
use kasuri_maps::{Caves, Rooms};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::dungeon::{Dungeon, area};
use crate::error::Result;
use crate::input::{Record, decode, decodes};
use crate::output::{Reply, reply};

/// Applies a setting if the record gives it, so that the defaults stay those of Rust.
fn with<T>(it: &mut Record<'_>, settings: T, set: impl Fn(T, &mut Record<'_>) -> T) -> T {
    if it.flag() { set(settings, it) } else { settings }
}

decodes! {
    Rooms: |it| {
        let rooms = with(it, Rooms::new(), |rooms, it| rooms.tile_size(it.vector()));
        let rooms = with(it, rooms, |rooms, it| rooms.corridor_width(it.whole()));
        let rooms = with(it, rooms, |rooms, it| rooms.room_size(it.whole()..=it.whole()));
        with(it, rooms, |rooms, it| rooms.loops(it.float()))
    };
    Caves: |it| {
        let caves = with(it, Caves::new(), |caves, it| caves.tile_size(it.vector()));
        let caves = with(it, caves, |caves, it| caves.corridor_width(it.whole()));
        with(it, caves, |caves, it| caves.openness(it.float()))
    };
}

#[wasm_bindgen]
pub fn generate_rooms(settings: &[f64], seed: u64, width: u32, height: u32) -> Result<Dungeon> {
    Ok(Dungeon(decode::<Rooms>(settings)?.generate(seed, [width, height])?))
}

#[wasm_bindgen]
pub fn generate_caves(settings: &[f64], seed: u64, width: u32, height: u32) -> Result<Dungeon> {
    Ok(Dungeon(decode::<Caves>(settings)?.generate(seed, [width, height])?))
}

#[wasm_bindgen]
pub struct Endless(kasuri_maps::Endless);

#[wasm_bindgen]
impl Endless {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &[f64], seed: u64) -> Result<Self> {
        Ok(Self(decode::<Rooms>(settings)?.endless(seed)?))
    }

    pub fn start(&self) -> Reply {
        reply(self.0.start())
    }

    pub fn chunk(&self, x: i32, y: i32) -> Vec<u16> {
        self.0.chunk([x, y]).map(Tile::number).into()
    }

    pub fn rooms(&self, x: i32, y: i32) -> String {
        Value::from_iter(self.0.rooms([x, y]).into_iter().map(area)).to_string()
    }
}
