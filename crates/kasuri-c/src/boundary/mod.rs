//! What all functions share: failures, the panic guard, and the caller's memory.

mod failure;
mod lists;
mod objects;
mod options;
mod scratch;

use std::mem::MaybeUninit;

pub(crate) use failure::{Failure, Outcome, guard};
pub(crate) use lists::{Buffer, list, optional_text, text};
pub(crate) use objects::{copy, hand_over, load, save};
pub(crate) use options::{Options, check_reserved};
pub(crate) use scratch::{Scratch, SharedScratch};

/// Writes whether there is an answer, and the answer if there is.
pub(crate) fn answer<T>(
    value: Option<impl Into<T>>,
    found: &mut MaybeUninit<bool>,
    place: &mut MaybeUninit<T>,
) -> Outcome {
    found.write(value.is_some());
    if let Some(value) = value {
        place.write(value.into());
    }
    Ok(())
}

/// Writes a result, unless the caller does not want it.
pub(crate) fn offer<T>(place: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(place) = place {
        place.write(value);
    }
}
