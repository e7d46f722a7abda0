//! Flow fields, field of view, and the chunks around the players.

use std::rc::Rc;

use kasuri_game::{FieldOfView, Flow, Mask, Vec2};
use wasm_bindgen::prelude::*;

use crate::crowd::Crowd;
use crate::error::Result;
use crate::input::{Record, decode, points};
use crate::output::{Floats, Reply, reply};
use crate::space::Space;
use crate::state::state;

state!(Congestion(kasuri_game::Congestion), saved);
state!(ActiveChunks(kasuri_game::ActiveChunks), saved);

#[wasm_bindgen]
impl Congestion {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(Default::default())
    }

    pub fn measure(&mut self, crowd: &Crowd) {
        self.edit().measure(&crowd.0);
    }

    pub fn shift_origin(&mut self, x: f32, y: f32) -> Result {
        Ok(self.edit().shift_origin([x, y])?)
    }
}

#[wasm_bindgen]
impl ActiveChunks {
    #[wasm_bindgen(constructor)]
    pub fn new(range: f32, slack: f32) -> Result<Self> {
        Ok(Self(kasuri_game::ActiveChunks::new(range, slack)?.into()))
    }

    pub fn update(&mut self, space: &mut Space, players: &[f64]) -> Result<Reply> {
        space.edit().update_active_chunks(self.edit(), decode::<Vec<Vec2>>(players)?)?;
        Ok(reply((self.0.woke(), self.0.slept())))
    }

    pub fn awake(&self) -> Reply {
        reply(self.0.awake())
    }
}

/// A `Flow` borrows the walls, so each query asks for it again. That searches only if something has changed.
#[wasm_bindgen]
pub struct FlowField {
    field: kasuri_game::FlowField,
    goals: Vec<Vec2>,
    congestion: Option<Rc<kasuri_game::Congestion>>,
}

impl FlowField {
    fn flow<'a>(&'a mut self, space: &'a Space) -> Result<Flow<'a>> {
        let (walls, goals) = (space.0.walls(), self.goals.iter().copied());
        Ok(match &self.congestion {
            Some(congestion) => self.field.update_around(walls, goals, congestion)?,
            None => self.field.update(walls, goals)?,
        })
    }
}

#[wasm_bindgen]
impl FlowField {
    #[wasm_bindgen(constructor)]
    pub fn new(record: &[f64]) -> Result<Self> {
        let it = &mut Record::new(record);
        let mut field = kasuri_game::FlowField::new(it.float()).radius(it.float());
        field = field.layers(it.mask()).diagonals(it.flag());
        for _ in 0..it.whole() {
            field = field.cost(it.next()?, it.float());
        }
        Ok(Self { field, goals: Vec::new(), congestion: None })
    }

    pub fn update(&mut self, space: &Space, goals: &[f64]) -> Result {
        (self.goals, self.congestion) = (decode(goals)?, None);
        self.flow(space).map(drop)
    }

    pub fn update_around(&mut self, space: &Space, goals: &[f64], around: &Congestion) -> Result {
        (self.goals, self.congestion) = (decode(goals)?, Some(around.0.clone()));
        self.flow(space).map(drop)
    }

    pub fn distance(&mut self, space: &Space, x: f32, y: f32) -> Result<Reply> {
        Ok(reply(self.flow(space)?.distance([x, y])))
    }

    pub fn direction(&mut self, space: &Space, x: f32, y: f32) -> Result<Reply> {
        Ok(reply(self.flow(space)?.direction([x, y])))
    }

    pub fn directions(&mut self, space: &Space, x: &[f32], y: &[f32], columns: &Floats) -> Result {
        let flow = self.flow(space)?;
        let directions = points(x, y)?.into_iter().map(|at| flow.direction(at));
        let (x, y): (Vec<f32>, Vec<f32>) = directions.map(|it| (it.x, it.y)).unzip();
        columns.set(&x, 0);
        columns.set(&y, x.len());
        Ok(())
    }

    pub fn path(&mut self, space: &Space, x: f32, y: f32) -> Result<Reply> {
        let mut path = Vec::new();
        Ok(reply(self.flow(space)?.path([x, y], &mut path).then_some(path)))
    }

    pub fn steer(&mut self, space: &Space, crowd: &mut Crowd) -> Result {
        self.flow(space).map(|flow| flow.steer(crowd.edit()))
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct View(FieldOfView);

#[wasm_bindgen]
impl View {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn update(&mut self, space: &Space, x: i32, y: i32, radius: u32, layers: u32) -> Result {
        Ok(self.0.update(space.0.walls(), [x, y], radius, Mask::from_bits(layers))?)
    }

    pub fn contains(&self, x: i32, y: i32) -> bool {
        self.0.contains([x, y])
    }

    pub fn cells(&self) -> Reply {
        reply(self.0.cells().collect::<Vec<_>>())
    }
}
