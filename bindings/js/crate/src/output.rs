//! Writes the records that `results.ts` reads. An optional value follows a flag, and a list follows its length.

use std::cell::RefCell;

use kasuri_game::bullets::BulletId;
use kasuri_game::tiles::{Cell, Chunk, Tile, Wall, WallId};
use kasuri_game::{AgentId, Contact, Handle, Impact, Layer, Mask, Obstacle, Rotation, Touch, Vec2};
use wasm_bindgen::prelude::*;

use crate::ids::Id;

#[wasm_bindgen]
extern "C" {
    /// An array of the caller. Filling it leaves no view of this module's memory in JavaScript.
    #[wasm_bindgen(typescript_type = "Float32Array")]
    pub type Floats;

    #[wasm_bindgen(method)]
    pub fn set(this: &Floats, values: &[f32], offset: usize);

    #[wasm_bindgen(typescript_type = "Float64Array")]
    pub type Doubles;

    #[wasm_bindgen(method)]
    pub fn set(this: &Doubles, values: &[f64], offset: usize);
}

/// The longest list that `reader.ts` turns into objects.
pub const MAX_RESULTS: usize = 1 << 22;

/// The address of a record, which stays valid until the next call.
pub type Reply = *const f64;

pub trait Encode {
    fn encode(&self, record: &mut Vec<f64>);
}

pub fn reply(value: impl Encode) -> Reply {
    #[inline(never)]
    fn write(value: &dyn Encode) -> Reply {
        thread_local!(static RECORD: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) });
        RECORD.with_borrow_mut(|record| {
            record.clear();
            value.encode(record);
            record.as_ptr()
        })
    }
    write(&value)
}

impl Encode for f64 {
    #[inline(never)]
    fn encode(&self, record: &mut Vec<f64>) {
        record.push(*self);
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    fn encode(&self, record: &mut Vec<f64>) {
        (**self).encode(record);
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, record: &mut Vec<f64>) {
        self.is_some().encode(record);
        self.iter().for_each(|value| value.encode(record));
    }
}

impl<T: Encode> Encode for [T] {
    fn encode(&self, record: &mut Vec<f64>) {
        self.len().encode(record);
        self.iter().for_each(|value| value.encode(record));
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, record: &mut Vec<f64>) {
        self[..].encode(record);
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    fn encode(&self, record: &mut Vec<f64>) {
        self.0.encode(record);
        self.1.encode(record);
    }
}

/// Encodes each type as a row of other values.
macro_rules! encodes {
    ($($(<$($key:ident),*>)? for $type:ty: |$it:ident| [$($field:expr),*];)*) => {$(
        impl$(<$($key: $crate::output::Encode),*>)? $crate::output::Encode for $type {
            fn encode(&self, record: &mut Vec<f64>) {
                let $it = self;
                $($field.encode(record);)*
            }
        }
    )*};
}
pub(crate) use encodes;

encodes! {
    for f32: |it| [f64::from(*it)];
    for bool: |it| [f64::from(*it)];
    for i32: |it| [f64::from(*it)];
    for u32: |it| [f64::from(*it)];
    for u64: |it| [(*it as f64)];
    for usize: |it| [it.to_number()];
    for Handle: |it| [it.to_number()];
    for AgentId: |it| [it.to_number()];
    for BulletId: |it| [it.to_number()];
    for WallId: |it| [it.to_number()];
    for Vec2: |it| [it.x, it.y];
    for Cell: |it| [it.x, it.y];
    for Chunk: |it| [it.x, it.y];
    for Rotation: |it| [it.direction()];
    for Layer: |it| [it.number()];
    for Mask: |it| [it.to_bits()];
    for Tile: |it| [u32::from(it.number())];
    for Wall: |it| [it.tile(), it.cell(), if let Wall::Shape(id, _) = it { Some(id) } else { None }];
    for Obstacle: |it| [it.handle(), it.wall()];
    for Contact: |it| [it.depth, it.normal, it.point];
    for Impact: |it| [it.time, it.normal, it.point];
    for Touch: |it| [it.obstacle, it.time, it.normal, it.point];
}
