//! Python's functions as the predicates of queries.

use pyo3::prelude::*;

use super::Id;
use crate::error::{Deferred, Result, wrong_type};

/// An optional function of an id. Call `finish` after the query, to raise what the function has raised.
#[derive(Default)]
pub struct Predicate {
    function: Option<Py<PyAny>>,
    failure: Deferred,
}

impl Predicate {
    pub fn accepts(&self, id: impl Id) -> bool {
        self.function.as_ref().is_none_or(|function| {
            let call = |py: Python<'_>| Ok(function.bind(py).call1((id.to_int(),))?.is_truthy()?);
            self.failure.run(|| Python::attach(call)).unwrap_or(false)
        })
    }

    pub fn is_given(&self) -> bool {
        self.function.is_some()
    }

    pub fn finish<T>(&self, result: T) -> Result<T> {
        self.failure.raise().map(|()| result)
    }
}

argument!(Predicate, hints.Predicate, |object| match object {
    _ if object.is_none() => Ok(Self::default()),
    _ if object.is_callable() =>
        Ok(Self { function: Some(object.clone().unbind()), ..Self::default() }),
    _ => Err(wrong_type("a function", object)),
});
