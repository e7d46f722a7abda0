//! Conversions between Python's values and the crates' types.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple};

use crate::error::{Result, invalid};

/// Implements an argument type. Its hint is an alias or a class in a module of the package.
macro_rules! argument {
    ($type:ty, $module:ident.$hint:ident, |$object:ident| $body:expr) => {
        impl<'a, 'py> FromPyObject<'a, 'py> for $type {
            type Error = PyErr;
            const INPUT_TYPE: pyo3::inspect::PyStaticExpr = hint!($module.$hint);

            fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
                let convert = |$object: &Bound<'py, PyAny>| -> Result<Self> { $body };
                Ok(convert(&object)?)
            }
        }
    };
}

/// Implements a result type.
macro_rules! output {
    ($type:ty, $module:ident.$hint:ident, |$py:ident, $it:pat_param| $body:expr) => {
        impl<'py> IntoPyObject<'py> for $type {
            type Target = PyAny;
            type Output = Bound<'py, PyAny>;
            type Error = PyErr;
            const OUTPUT_TYPE: pyo3::inspect::PyStaticExpr = hint!($module.$hint);

            fn into_pyobject(self, $py: Python<'py>) -> PyResult<Self::Output> {
                let $it = self;
                $body
            }
        }
    };
}

/// Implements a result type that is a dataclass, from the values of its fields in their order.
macro_rules! record {
    ($type:ty, $module:ident.$class:ident, |$it:pat_param| [$($field:expr),* $(,)?]) => {
        output!($type, $module.$class, |py, $it| {
            let fields = [$(pyo3::IntoPyObjectExt::into_bound_py_any($field, py)?),*];
            $crate::convert::construct(class!(py, $module.$class)?, &fields)
        });
    };
}

macro_rules! hint {
    ($module:ident.$name:ident) => {
        pyo3::type_hint_identifier!(concat!("kasuri.", stringify!($module)), stringify!($name))
    };
}

/// A class of the package, which is imported once.
macro_rules! class {
    ($py:expr, $module:ident.$class:ident) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        CLASS.import($py, concat!("kasuri.", stringify!($module)), stringify!($class))
    }};
}

/// Reads and converts an attribute. An error names it.
macro_rules! field {
    ($object:expr, $name:ident) => {
        $crate::convert::read_field($object, pyo3::intern!($object.py(), stringify!($name)))?
    };
    ($object:expr, $name:ident as $type:ty) => {{
        let Arg::<$type>(value) = field!($object, $name);
        value
    }};
    ($object:expr, $name:ident as optional $type:ty) => {{
        let value: Option<Arg<$type>> = field!($object, $name);
        value.map(|value| value.0)
    }};
}

/// Fails unless an object is an instance of a class of the package.
macro_rules! require {
    ($object:expr, $module:ident.$class:ident) => {
        if !$object.is_instance(class!($object.py(), $module.$class)?)? {
            return Err($crate::error::wrong_type(concat!("kasuri.", stringify!($class)), $object));
        }
    };
}

mod callbacks;
mod columns;
mod results;
mod values;

pub use callbacks::Predicate;
pub use columns::{Column, MAX_ROWS, OneOrEach, Points, collect, collect_items, is_collection};
pub use results::{Touches, xy};
pub use values::{Id, four};

/// An argument of one of the crates' types.
#[derive(Clone, Copy)]
pub struct Arg<T>(pub T);

/// A result of one of the crates' types.
pub struct Out<T>(pub T);

pub fn outs<T>(items: impl IntoIterator<Item = T>) -> Vec<Out<T>> {
    items.into_iter().map(Out).collect()
}

pub fn construct<'py>(
    class: &Bound<'py, PyAny>,
    fields: &[Bound<'py, PyAny>],
) -> PyResult<Bound<'py, PyAny>> {
    class.call1(PyTuple::new(class.py(), fields)?)
}

pub fn read_field<'py, T: FromPyObjectOwned<'py>>(
    object: &Bound<'py, PyAny>,
    name: &Bound<'py, PyString>,
) -> PyResult<T> {
    fn named(error: PyErr, name: &Bound<'_, PyString>) -> PyErr {
        _ = error.add_note(name.py(), format!("while processing '{name}'"));
        error
    }
    object.getattr(name)?.extract::<T>().map_err(|error| named(error.into(), name))
}

/// The value that a string names in a table.
pub fn choice<T: Clone>(table: &[(&str, T)], object: &Bound<'_, PyAny>) -> Result<T> {
    let name: &str = object.extract()?;
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1.clone()).ok_or_else(|| {
        let names: Vec<_> = table.iter().map(|entry| entry.0).collect();
        invalid(format!("{name:?} is not one of {names:?}"))
    })
}

/// The name of a value in a table.
pub fn name_of<T: PartialEq>(table: &[(&'static str, T)], value: &T) -> Option<&'static str> {
    table.iter().find(|entry| entry.1 == *value).map(|entry| entry.0)
}

/// A copy of a dataclass, with some fields changed.
pub fn replace<'py>(
    record: Bound<'py, PyAny>,
    changes: Option<&Bound<'py, pyo3::types::PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    static REPLACE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    REPLACE.import(record.py(), "dataclasses", "replace")?.call((record,), changes)
}
