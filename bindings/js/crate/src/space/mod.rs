//! A space: its bodies, their motion and their events.

mod properties;
mod queries;
mod walls;

use kasuri_game::tiles::TileMap;
use kasuri_game::{
    Body, BodyPair, Crush, Movement, Platformer, Response, Rotation, Shape, SolidMovement,
    SpaceEvents, Vec2, WallPair,
};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::ids::{self, Id, handle};
use crate::input::{Decode, Record, decode, decodes, points};
use crate::output::{Floats, Reply, encodes, reply};
use crate::state::state;

state!(Space(kasuri_game::Space), saved);

decodes! {
    Platformer: |record| {
        let it = Platformer::new(record.vector());
        let it = it.max_slope(record.next::<Option<f32>>()?.unwrap_or(it.max_slope));
        it.step_height(record.float()).snap_distance(record.float()).corner_correction(record.float())
    };
    Response: |record| [Response::Slide, Response::Stop, Response::Bounce][record.whole() as usize];
}

encodes! {
    for BodyPair: |it| [it.a, it.b, it.user_a, it.user_b];
    for WallPair: |it| [it.body, it.user, it.wall];
    for Crush: |it| [it.body, it.user, it.solid, it.against];
    for SpaceEvents: |it| [it.pairs, it.began, it.ended, it.wall_pairs, it.wall_began, it.wall_ended, it.crushed];
    for SolidMovement: |it| [it.position, it.left, it.crushed];
    for Movement: |it| [
        it.position, it.left, it.onward, it.push, it.is_stuck, it.touches(), it.floor, it.wall, it.ceiling,
        it.floor_velocity
    ];
}

/// Applies a setting only if it is given, since a body refuses those of another role.
fn with<T: Decode>(body: Body, record: &mut Record<'_>, set: fn(Body, T) -> Body) -> Result<Body> {
    Ok(match record.next()? {
        Some(value) => set(body, value),
        None => body,
    })
}

impl Decode for Body {
    fn decode(it: &mut Record<'_>) -> Result<Self> {
        let roles: [fn(Shape) -> Self; 4] =
            [Self::actor, Self::pushable, Self::solid, Self::sensor];
        let body = roles[it.whole() as usize](it.next()?);
        let body = body.position(it.vector()).rotation(it.next::<Rotation>()?).layer(it.next()?);
        let body = body.mask(it.mask()).user(it.number() as u64).enabled(it.flag());
        let body = with::<Vec2>(body, it, Self::one_way_towards)?;
        let body = with::<kasuri_game::Mask>(body, it, Self::blocked_by_actors)?;
        let body = with(body, it, Self::pushes)?;
        let body = with(body, it, Self::response)?;
        let body = with(body, it, Self::nudge)?;
        with(body, it, Self::platformer)
    }
}

#[wasm_bindgen]
impl Space {
    #[wasm_bindgen(constructor)]
    pub fn new(width: f32, height: f32) -> Result<Self> {
        Ok(Self(kasuri_game::Space::new(TileMap::new([width, height])?).into()))
    }

    pub fn insert(&mut self, body: &[f64], parent: Option<f64>) -> Result<f64> {
        let (space, body) = (self.edit(), decode(body)?);
        let new = match parent {
            Some(parent) => space.attach(handle(parent)?, body)?,
            None => space.insert(body)?,
        };
        ids::checked(new, |new| _ = space.remove(new))
    }

    pub fn remove(&mut self, body: f64) -> bool {
        Id::from_number(body).is_some_and(|body| self.edit().remove(body))
    }

    pub fn contains(&self, body: f64) -> bool {
        Id::from_number(body).is_some_and(|body| self.0.contains(body))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn handles(&self) -> Reply {
        reply(self.0.handles().collect::<Vec<_>>())
    }

    pub fn move_and_slide(&mut self, actor: f64, x: f32, y: f32) -> Result<Reply> {
        Ok(reply(self.edit().move_and_slide(handle(actor)?, [x, y])?))
    }

    pub fn move_and_slide_all(
        &mut self,
        actors: &[f64],
        x: &[f32],
        y: &[f32],
        columns: &Floats,
    ) -> Result {
        let mut moves = Vec::new();
        self.edit().move_and_slide_all(&ids::handles(actors)?, &points(x, y)?, &mut moves)?;
        let rows = moves.iter().map(|it| [it.position.x, it.position.y, it.onward.x, it.onward.y]);
        for index in 0..4 {
            let column: Vec<f32> = rows.clone().map(|row| row[index]).collect();
            columns.set(&column, index * moves.len());
        }
        Ok(())
    }

    pub fn test_move(&self, actor: f64, x: f32, y: f32) -> Result<Reply> {
        Ok(reply(self.0.test_move(handle(actor)?, [x, y])?))
    }

    pub fn move_solid(&mut self, solid: f64, x: f32, y: f32) -> Result<Reply> {
        Ok(reply(self.edit().move_solid(handle(solid)?, [x, y])?))
    }

    pub fn move_solid_to(&mut self, solid: f64, x: f32, y: f32) -> Result<Reply> {
        Ok(reply(self.edit().move_solid_to(handle(solid)?, [x, y])?))
    }

    pub fn move_sensor(&mut self, sensor: f64, x: f32, y: f32) -> Result {
        Ok(self.edit().move_sensor(handle(sensor)?, [x, y])?)
    }

    pub fn drop_through(&mut self, actor: f64) -> Result<bool> {
        Ok(self.edit().drop_through(handle(actor)?)?)
    }

    pub fn step(&mut self) -> Reply {
        let mut events = SpaceEvents::default();
        self.edit().step(&mut events);
        reply(events)
    }

    pub fn shift_origin(&mut self, x: f32, y: f32) -> Result<Reply> {
        Ok(reply(self.edit().shift_origin([x, y])?))
    }
}
