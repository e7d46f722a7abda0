//! The ledger, whose ids are the game's own numbers.

use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::input::decode;
use crate::state::state;

state!(Ledger(kasuri_game::bullets::Ledger<u64, u64>), saved);

#[wasm_bindgen]
impl Ledger {
    #[wasm_bindgen(constructor)]
    pub fn new(rule: &[f64]) -> Result<Self> {
        Ok(Self(kasuri_game::bullets::Ledger::new(decode(rule)?).into()))
    }

    pub fn counts(&mut self, bullet: f64, target: f64, frame: u32) -> bool {
        self.edit().counts(bullet as u64, target as u64, frame)
    }

    pub fn forget(&mut self, bullet: f64) {
        self.edit().forget(bullet as u64);
    }

    pub fn forget_target(&mut self, target: f64) {
        self.edit().forget_target(target as u64);
    }

    pub fn clear(&mut self) {
        self.edit().clear();
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }
}
