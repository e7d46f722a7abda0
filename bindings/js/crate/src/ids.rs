//! Ids as JavaScript numbers, which compare with `===` and need no `BigInt`.

use kasuri_game::bullets::BulletId;
use kasuri_game::tiles::WallId;
use kasuri_game::{AgentId, Error, Handle};

use crate::error::Result;

/// A number has the generation, the index, and a lowest bit that is always set. So an id that a `Float32Array` has rounded
/// is stale, and never that of another object.
const INDEX_BITS: u32 = 24;
const GENERATION_BITS: u32 = f64::MANTISSA_DIGITS - INDEX_BITS - 1;

pub trait Id: Copy {
    fn to_number(self) -> f64;
    fn from_number(number: f64) -> Option<Self>;
}

macro_rules! generational {
    ($($id:ty),*) => {$(
        impl Id for $id {
            fn to_number(self) -> f64 {
                let bits = self.to_bits();
                ((u64::from(bits as u32) << INDEX_BITS | bits >> 32) << 1 | 1) as i64 as f64
            }

            fn from_number(number: f64) -> Option<Self> {
                let bits = number as i64 as u64 >> 1;
                let is_exact = bits >> INDEX_BITS >> GENERATION_BITS == 0 && (bits << 1 | 1) as i64 as f64 == number;
                Self::from_bits((bits % (1 << INDEX_BITS)) << 32 | bits >> INDEX_BITS).filter(|_| is_exact)
            }
        }
    )*};
}
generational!(Handle, AgentId, WallId);

impl Id for BulletId {
    fn to_number(self) -> f64 {
        self.to_bits() as f64
    }

    fn from_number(number: f64) -> Option<Self> {
        Self::from_bits(number as u64)
    }
}

impl Id for usize {
    fn to_number(self) -> f64 {
        self as f64
    }

    fn from_number(number: f64) -> Option<Self> {
        Some(number as Self)
    }
}

pub fn handle(number: f64) -> Result<Handle> {
    Ok(Handle::from_number(number).ok_or(Error::StaleHandle)?)
}

pub fn handles(numbers: &[f64]) -> Result<Vec<Handle>> {
    let mut handles = Vec::with_capacity(numbers.len());
    for (index, &number) in numbers.iter().enumerate() {
        let stale = || Error::StaleHandle.in_list("handle", index);
        handles.push(Handle::from_number(number).ok_or_else(stale)?);
    }
    Ok(handles)
}

/// Calls a getter of a body or a collider. JavaScript throws where Rust returns `None`.
pub fn live<T>(number: f64, get: impl FnOnce(Handle) -> Option<T>) -> Result<T> {
    Ok(Handle::from_number(number).and_then(get).ok_or(Error::StaleHandle)?)
}

/// The number of a new id. If no number can hold it, its object is removed again.
pub fn checked<I: Id + PartialEq>(id: I, remove: impl FnOnce(I)) -> Result<f64> {
    if I::from_number(id.to_number()) == Some(id) {
        return Ok(id.to_number());
    }
    remove(id);
    Err(Error::too_many("reuses of one id's slot", 1 << GENERATION_BITS).into())
}
