//! The world of plain colliders.

use kasuri_game::{Collider, Events, Filter, Handle, Hit, Mask, Nearest, Pair, Rotation, Shape};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::ids::{self, Id, handle, live};
use crate::input::{Predicate, Record, decode, decodes, matches, points};
use crate::output::{Encode, Reply, encodes, reply};
use crate::shapes::shape;
use crate::state::state;

state!(World(kasuri_game::World), saved);

decodes! {
    Collider: |it| {
        let collider = Collider::new(it.next::<Shape>()?).pose(it.next()?).layer(it.next()?);
        collider.mask(it.mask()).user(it.number() as u64).swept(it.flag())
    };
}

encodes! {
    for Hit: |it| [it.handle, it.time, it.normal, it.point];
    for Nearest: |it| [it.handle, it.distance, it.point];
}

/// Pairs as columns. The user value of a removed collider is NaN.
struct Pairs<'a>(&'a kasuri_game::World, &'a [Pair]);

impl Encode for Pairs<'_> {
    fn encode(&self, record: &mut Vec<f64>) {
        let Self(world, pairs) = self;
        let user = |handle| world.user(handle).map_or(f64::NAN, |user| user as f64);
        pairs.len().encode(record);
        record.extend(pairs.iter().map(|pair| pair.a.to_number()));
        record.extend(pairs.iter().map(|pair| pair.b.to_number()));
        record.extend(pairs.iter().map(|pair| user(pair.a)));
        record.extend(pairs.iter().map(|pair| user(pair.b)));
        record.extend(pairs.iter().map(|pair| f64::from(pair.time)));
    }
}

/// Reads the filter at the start of a query's record.
fn filter<'a>(
    it: &mut Record<'_>,
    predicate: &'a Option<Predicate>,
) -> Filter<impl Fn(Handle) -> bool + Copy + use<'a>> {
    let (layers, except) = (it.mask(), Handle::from_number(it.number()));
    Filter::new(layers).matching(move |other| Some(other) != except && matches(predicate, other))
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(Default::default())
    }

    pub fn insert(&mut self, collider: &[f64]) -> Result<f64> {
        let world = self.edit();
        ids::checked(world.insert(decode::<Collider>(collider)?)?, |new| _ = world.remove(new))
    }

    pub fn remove(&mut self, collider: f64) -> bool {
        Id::from_number(collider).is_some_and(|it| self.edit().remove(it))
    }

    pub fn contains(&self, collider: f64) -> bool {
        Id::from_number(collider).is_some_and(|it| self.0.contains(it))
    }

    pub fn clear(&mut self) {
        self.edit().clear();
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn handles(&self) -> Reply {
        reply(self.0.handles().collect::<Vec<_>>())
    }

    pub fn position(&self, collider: f64) -> Result<Reply> {
        live(collider, |it| self.0.position(it)).map(reply)
    }

    pub fn set_position(&mut self, collider: f64, x: f32, y: f32) -> Result {
        Ok(self.edit().set_position(handle(collider)?, [x, y])?)
    }

    pub fn set_positions(&mut self, colliders: &[f64], x: &[f32], y: &[f32]) -> Result {
        Ok(self.edit().set_positions(&ids::handles(colliders)?, &points(x, y)?)?)
    }

    pub fn teleport(&mut self, collider: f64, x: f32, y: f32) -> Result {
        Ok(self.edit().teleport(handle(collider)?, [x, y])?)
    }

    pub fn set_rotation(&mut self, collider: f64, rotation: &[f64]) -> Result {
        Ok(self.edit().set_rotation(handle(collider)?, decode::<Rotation>(rotation)?)?)
    }

    pub fn shape(&self, collider: f64) -> Result<Reply> {
        live(collider, |it| self.0.shape(it)).map(reply)
    }

    pub fn set_shape(&mut self, collider: f64, local: &[f64]) -> Result {
        Ok(self.edit().set_shape(handle(collider)?, shape(local)?)?)
    }

    pub fn set_layer(&mut self, collider: f64, layer: u32) -> Result {
        Ok(self.edit().set_layer(handle(collider)?, layer.try_into()?)?)
    }

    pub fn set_mask(&mut self, collider: f64, mask: u32) -> Result {
        Ok(self.edit().set_mask(handle(collider)?, Mask::from_bits(mask))?)
    }

    pub fn user(&self, collider: f64) -> Result<f64> {
        live(collider, |it| self.0.user(it)).map(|user| user as f64)
    }

    pub fn set_user(&mut self, collider: f64, user: f64) -> Result {
        Ok(self.edit().set_user(handle(collider)?, user as u64)?)
    }

    pub fn set_enabled(&mut self, collider: f64, is_enabled: bool) -> Result {
        Ok(self.edit().set_enabled(handle(collider)?, is_enabled)?)
    }

    pub fn pairs(&mut self) -> Reply {
        let mut pairs = Vec::new();
        self.edit().pairs(&mut pairs);
        reply(Pairs(&self.0, &pairs))
    }

    pub fn step(&mut self) -> Reply {
        let mut events = Events::default();
        self.edit().step(&mut events);
        let [pairs, began, ended] =
            [&events.pairs, &events.began, &events.ended].map(|list| Pairs(&self.0, list));
        reply((pairs, (began, ended)))
    }

    pub fn contact(&self, a: f64, b: f64) -> Result<Reply> {
        Ok(reply(self.0.contact(handle(a)?, handle(b)?)))
    }

    pub fn overlapping(&self, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        let (it, mut found) = (&mut Record::new(record), Vec::new());
        let filter = filter(it, &predicate);
        self.0.overlapping(&it.next::<Shape>()?, filter, &mut found);
        Ok(reply(found))
    }

    pub fn cast(&self, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        let it = &mut Record::new(record);
        let filter = filter(it, &predicate);
        Ok(reply(self.0.cast(&it.next::<Shape>()?, it.vector(), filter)))
    }

    pub fn cast_all(&self, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        let (it, mut hits) = (&mut Record::new(record), Vec::new());
        let filter = filter(it, &predicate);
        self.0.cast_all(&it.next::<Shape>()?, it.vector(), filter, &mut hits);
        Ok(reply(hits))
    }

    pub fn nearest(&self, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        let it = &mut Record::new(record);
        let filter = filter(it, &predicate);
        Ok(reply(self.0.nearest(&it.next::<Shape>()?, it.float(), filter)))
    }
}
