//! A state, and a twin that is restored between calls. Every call must give the same on both.

use std::fmt::Debug;

use arbitrary::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::input::FuzzInput;
use crate::{check_message, round_trip, serialized};

pub struct Twins<T> {
    pub own: T,
    twin: T,
    saved: T,
}

impl<T: Clone + Serialize + DeserializeOwned> Twins<T> {
    pub fn new(own: T) -> Self {
        Self { twin: own.clone(), saved: own.clone(), own }
    }

    pub fn call<R: Debug>(&mut self, call: impl Fn(&mut T) -> R) -> R {
        let (result, other) = (call(&mut self.own), call(&mut self.twin));
        assert_eq!(format!("{result:?}"), format!("{other:?}"));
        result
    }

    /// Also checks that an error changes nothing.
    pub fn try_call<R: Debug>(
        &mut self,
        call: impl Fn(&mut T) -> Result<R, kasuri::Error>,
    ) -> Option<R> {
        let before = self.own.clone();
        let unchanged = |own: &T, error| {
            assert!(serialized(own) == serialized(&before), "{error} has changed the state");
            check_message(error);
        };
        self.call(call).map_err(|error| unchanged(&self.own, error)).ok()
    }

    /// Restores the twin, saves, or rolls both back. Returns true after a rollback.
    pub fn restore(&mut self, input: &mut FuzzInput<'_>) -> Result<bool> {
        assert!(serialized(&self.own) == serialized(&self.twin), "the twins have drifted apart");
        match input.below(6)? {
            0 => self.saved.clone_from(&self.own),
            1 => {
                self.own.clone_from(&self.saved);
                self.twin = round_trip(&self.saved);
                return Ok(true);
            }
            2 => self.twin = self.twin.clone(),
            _ => self.twin = round_trip(&self.twin),
        }
        Ok(false)
    }
}
