//! Reads the records that `records.ts` writes. An optional value follows a flag, and a list follows its length.

use kasuri_game::bullets::Repeat;
use kasuri_game::tiles::Tile;
use kasuri_game::{Error, Handle, Layer, Mask, Rotation, Vec2};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::ids::{self, Id};

#[wasm_bindgen]
extern "C" {
    /// A function of the game that selects ids. TypeScript wraps it, so that it never throws.
    #[wasm_bindgen(typescript_type = "{ test(id: number): boolean }")]
    pub type Predicate;

    #[wasm_bindgen(method)]
    fn test(this: &Predicate, id: f64) -> bool;
}

pub fn matches(predicate: &Option<Predicate>, id: impl Id) -> bool {
    predicate.as_ref().is_none_or(|predicate| predicate.test(id.to_number()))
}

pub struct Record<'a>(&'a [f64]);

pub trait Decode: Sized {
    fn decode(record: &mut Record<'_>) -> Result<Self>;
}

impl<'a> Record<'a> {
    pub fn new(numbers: &'a [f64]) -> Self {
        Self(numbers)
    }

    #[inline(never)]
    pub fn number(&mut self) -> f64 {
        self.0.split_off_first().copied().unwrap_or(f64::NAN)
    }

    pub fn float(&mut self) -> f32 {
        self.number() as f32
    }

    pub fn whole(&mut self) -> u32 {
        self.number() as u32
    }

    pub fn flag(&mut self) -> bool {
        self.number() == 1.0
    }

    pub fn vector(&mut self) -> Vec2 {
        Vec2::new(self.float(), self.float())
    }

    pub fn mask(&mut self) -> Mask {
        Mask::from_bits(self.whole())
    }

    pub fn next<T: Decode>(&mut self) -> Result<T> {
        T::decode(self)
    }
}

pub fn decode<T: Decode>(numbers: &[f64]) -> Result<T> {
    Record(numbers).next()
}

/// Joins two columns to points.
pub fn points(x: &[f32], y: &[f32]) -> Result<Vec<[f32; 2]>> {
    Error::check_lengths(x.len(), [y.len()])?;
    Ok(x.iter().zip(y).map(|(&x, &y)| [x, y]).collect())
}

impl<T: Decode> Decode for Option<T> {
    fn decode(record: &mut Record<'_>) -> Result<Self> {
        record.flag().then(|| record.next()).transpose()
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(record: &mut Record<'_>) -> Result<Self> {
        let mut list = Self::new();
        for _ in 0..record.whole() {
            list.push(record.next()?);
        }
        Ok(list)
    }
}

macro_rules! decodes {
    ($($type:ty: |$record:ident| $value:expr;)*) => {$(
        impl $crate::input::Decode for $type {
            fn decode($record: &mut $crate::input::Record<'_>) -> $crate::error::Result<Self> {
                Ok($value)
            }
        }
    )*};
}
pub(crate) use decodes;

decodes! {
    f32: |record| record.float();
    bool: |record| record.flag();
    Vec2: |record| record.vector();
    Mask: |record| record.mask();
    Layer: |record| record.whole().try_into()?;
    Tile: |record| Tile::from_number(record.whole() as u16);
    Handle: |record| ids::handle(record.number())?;
    Repeat: |record| Repeat::every(record.whole()).at_most(record.whole());
    // A direction that Kasuri has returned is a cosine and a sine, and must keep its bits.
    Rotation: |record| match record.next::<Option<Vec2>>()? {
        Some(to) => Rotation::from_cos_sin(to.x, to.y).unwrap_or_else(|| Rotation::towards(to)),
        None => Rotation::from_radians(record.float()),
    };
}
