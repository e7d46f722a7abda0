//! Adds dungeons to a space, and takes them out again.

use kasuri_game::tiles::Tile;
use kasuri_maps::PlacementId;
use wasm_bindgen::prelude::*;

use super::dungeon::Dungeon;
use crate::error::Result;
use crate::output::{Reply, reply};
use crate::space::Space;
use crate::state::state;

state!(Placements(kasuri_maps::Placements), saved);

#[wasm_bindgen]
impl Placements {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(Default::default())
    }

    pub fn upon(dungeon: &Dungeon) -> Self {
        Self(kasuri_maps::Placements::upon(&dungeon.0).into())
    }

    pub fn add(&mut self, space: &mut Space, dungeon: &Dungeon, x: f32, y: f32) -> Result<f64> {
        Ok(self.edit().add_to_space(space.edit(), &dungeon.0, [x, y])?.to_bits() as f64)
    }

    pub fn remove(&mut self, space: &mut Space, id: f64) -> bool {
        self.edit().remove_from_space(space.edit(), PlacementId::from_bits(id as u64))
    }

    pub fn sensors(&self, id: f64) -> Reply {
        reply(self.0.sensors(PlacementId::from_bits(id as u64)))
    }

    pub fn find_tile(&self, name: &str) -> Option<u16> {
        self.0.find_tile(name).map(Tile::number)
    }
}
