//! Temporary lists that the core library fills before the results are copied to the caller. They
//! are reused, so a frame does not allocate once they have grown.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A map from types to values, each created on first use.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Vec<Box<dyn Any + Send>>);

impl Scratch {
    pub(crate) fn get<T: Any + Default + Send>(&mut self) -> &mut T {
        let index = self.0.iter().position(|value| value.is::<T>()).unwrap_or_else(|| {
            self.0.push(Box::new(T::default()));
            self.0.len() - 1
        });
        self.0[index].downcast_mut().expect("it was found by its type")
    }
}

/// A pool of [`Scratch`] values for an object that many threads may query at once. Each call
/// borrows its own.
#[derive(Debug, Default)]
pub(crate) struct SharedScratch(Mutex<Vec<Scratch>>);

impl SharedScratch {
    pub(crate) fn with<T: Any + Default + Send, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut scratch = self.idle().pop().unwrap_or_default();
        let result = work(scratch.get());
        self.idle().push(scratch);
        result
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Scratch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
