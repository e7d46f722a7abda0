//! What the classes with state share: exclusive access, the release of the GIL, copies and pickles.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{BusyError, Result, invalid};

/// A call on fewer items keeps the GIL. Getting it back from a busy thread takes 5 ms, which is longer than such a call.
const MIN_DETACHED_ITEMS: usize = 10_000;

/// The state of a Python object.
///
/// PyO3's own borrow starts before the arguments are converted, so an argument such as a generator could not read the
/// object. A call never waits for the lock, since its holder may be waiting for the GIL, or be further up the same stack.
#[derive(Default)]
pub struct Guarded<T>(RwLock<T>);

impl<T> Guarded<T> {
    pub fn new(state: T) -> Self {
        Self(RwLock::new(state))
    }

    pub fn read(&self) -> Result<RwLockReadGuard<'_, T>> {
        Self::acquired(self.0.try_read())
    }

    pub fn write(&self) -> Result<RwLockWriteGuard<'_, T>> {
        Self::acquired(self.0.try_write())
    }

    fn acquired<G>(attempt: TryLockResult<G>) -> Result<G> {
        match attempt {
            Ok(guard) => Ok(guard),
            // The panic has been raised, and the game may still want to restore a snapshot.
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => Err(busy(std::any::type_name::<T>()).into()),
        }
    }
}

fn busy(path: &str) -> PyErr {
    let name = path.split('<').next().and_then(|path| path.rsplit(':').next()).unwrap_or(path);
    BusyError::new_err(format!(
        "this {name} is in use by another thread, or by the call that runs this callback"
    ))
}

/// Does some work, and releases the GIL for it if it has many items.
pub fn detach_for<T: Send>(py: Python<'_>, items: usize, work: impl FnOnce() -> T + Send) -> T {
    let (mut work, mut result) = (Some(work), None);
    // Behind `dyn`, the work is compiled once for both branches.
    let run: &mut (dyn FnMut() + Send) = &mut || result = work.take().map(|work| work());
    if items >= MIN_DETACHED_ITEMS {
        py.detach(run)
    } else {
        run()
    }
    result.expect("the work has run")
}

/// The bytes of a pickle. They are the crate's versioned form, so later releases can read them.
pub fn store(state: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_allocvec(state).map_err(invalid)
}

pub fn load<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    match postcard::take_from_bytes(bytes) {
        Ok((state, [])) => Ok(state),
        _ => Err(invalid("the pickle is damaged, or is from a later release of Kasuri")),
    }
}

/// What `__reduce__` returns: a function and its arguments.
pub struct Reduced<'py>(pub Bound<'py, PyAny>, pub Bound<'py, PyTuple>);

output!(Reduced<'py>, hints.Reduced, |py, Reduced(function, arguments)| {
    Ok((function, arguments).into_pyobject(py)?.into_any())
});

/// Pickles name the static method `_load` of their class, so that name is a part of the stored format.
pub fn reduce<'py>(class: &Bound<'py, PyAny>, bytes: &[u8]) -> Result<Reduced<'py>> {
    let py = class.py();
    Ok(Reduced(class.getattr("_load")?, (PyBytes::new(py, bytes),).into_pyobject(py)?))
}

/// Adds copies, `restore` and pickles to a class whose one field is `Guarded`.
macro_rules! snapshots {
    ($class:ident) => {
        snapshots!($class, $crate::state::store, $crate::state::load);
    };
    ($class:ident, $store:expr, $load:expr) => {
        #[pymethods]
        impl $class {
            /// Rolls back in place to a snapshot from `copy.copy`. It reuses memory, so it is also the fastest way to
            /// update an old snapshot.
            fn restore(&self, snapshot: &Self) -> Result {
                if !std::ptr::eq(self, snapshot) {
                    self.0.write()?.clone_from(&*snapshot.0.read()?);
                }
                Ok(())
            }

            fn __copy__(&self) -> Result<Self> {
                Ok(Self(Guarded::new(self.0.read()?.clone()).into()))
            }

            #[pyo3(signature = (_memo, /))]
            fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Result<Self> {
                self.__copy__()
            }

            fn __reduce__<'py>(&self, py: Python<'py>) -> Result<$crate::state::Reduced<'py>> {
                let bytes = $store(&*self.0.read()?)?;
                $crate::state::reduce(&py.get_type::<Self>(), &bytes)
            }

            #[staticmethod]
            fn _load(bytes: &[u8]) -> Result<Self> {
                Ok(Self(Guarded::new($load(bytes)?).into()))
            }
        }
    };
}

/// Makes each copy of an immutable object the object itself.
macro_rules! immutable {
    ($class:ident) => {
        #[pymethods]
        impl $class {
            fn __copy__(this: Py<Self>) -> Py<Self> {
                this
            }

            #[pyo3(signature = (_memo, /))]
            fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
                this
            }
        }
    };
}

/// Adds an item for each index. If one fails, it takes the others out again.
pub fn add_all<S, I>(
    state: &mut S,
    count: usize,
    mut add: impl FnMut(&mut S, usize) -> Result<I, kasuri_game::Error>,
    mut remove: impl FnMut(&mut S, I),
) -> Result<Vec<I>> {
    let mut ids = Vec::with_capacity(count);
    for index in 0..count {
        match add(state, index) {
            Ok(id) => ids.push(id),
            Err(error) => {
                ids.into_iter().rev().for_each(|id| remove(state, id));
                return Err(error.in_list("row", index).into());
            }
        }
    }
    Ok(ids)
}
