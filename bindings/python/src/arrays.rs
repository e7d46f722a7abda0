//! The arrays that calls return. Each owns its numbers and never changes, so a view of one is always valid.

#![allow(unsafe_op_in_unsafe_fn, reason = "PyO3 generates such a call for `__getbuffer__`")]

use std::ffi::{CStr, c_int};
use std::ptr;

use kasuri_game::Vec2;
use kasuri_game::tiles::Cell;
use pyo3::exceptions::{PyBufferError, PyIndexError};
use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyMemoryView};
use pyo3::{PyTypeInfo, ffi};

use crate::convert::{Arg, Id, Out};
use crate::error::Result;
use crate::state::{Reduced, load, reduce, store};

/// A read-only sequence that is also a buffer: `numpy.asarray` and `memoryview` read it without a copy.
///
/// It is a snapshot, which later calls do not change.
#[pyclass(frozen, subclass, module = "kasuri")]
pub struct Array {
    shape: [ffi::Py_ssize_t; 2],
    strides: [ffi::Py_ssize_t; 2],
}

immutable!(Array);

#[pymethods]
impl Array {
    // Type checkers know a buffer by this method, which Python itself adds only from 3.12.
    #[pyo3(signature = (_flags, /))]
    fn __buffer__<'py>(
        this: &Bound<'py, Self>,
        _flags: c_int,
    ) -> PyResult<Bound<'py, PyMemoryView>> {
        PyMemoryView::from(this)
    }
}

impl Array {
    fn new<Row, Number>(rows: &[Row]) -> Self {
        let (row, number) = (size_of::<Row>() as isize, size_of::<Number>() as isize);
        Self { shape: [rows.len() as isize, row / number], strides: [row, number] }
    }

    /// The index of a row, which counts from the end if it is negative.
    fn index(&self, index: isize) -> PyResult<usize> {
        let index = if index < 0 { index + self.shape[0] } else { index };
        let is_inside = (0..self.shape[0]).contains(&index);
        is_inside
            .then_some(index as usize)
            .ok_or_else(|| PyIndexError::new_err("the array has no such row"))
    }

    /// Describes the rows, which `owner` holds, to a consumer of the buffer protocol.
    fn view(
        owner: &Bound<'_, Self>,
        rows: *const u8,
        format: &'static CStr,
        flags: c_int,
    ) -> PyResult<ffi::Py_buffer> {
        let Self { shape, strides } = owner.get();
        let asks = |flag| flags & flag == flag;
        let dimensions = if shape[1] > 1 && asks(ffi::PyBUF_ND) { 2 } else { 1 };
        if asks(ffi::PyBUF_WRITABLE) || dimensions == 2 && asks(ffi::PyBUF_F_CONTIGUOUS) {
            return Err(PyBufferError::new_err("the array is read-only, and stored row by row"));
        }
        let optional = |flag, field: &[isize; 2]| {
            if asks(flag) { field.as_ptr() } else { ptr::null() }.cast_mut()
        };
        Ok(ffi::Py_buffer {
            buf: rows.cast_mut().cast(),
            obj: owner.clone().into_ptr(),
            len: shape[0] * strides[0],
            itemsize: strides[1],
            readonly: 1,
            ndim: dimensions,
            format: if asks(ffi::PyBUF_FORMAT) { format.as_ptr() } else { ptr::null() }.cast_mut(),
            shape: optional(ffi::PyBUF_ND, shape),
            strides: optional(ffi::PyBUF_STRIDES, strides),
            ..ffi::Py_buffer::new()
        })
    }
}

/// Defines a class of array. Rust's rows become its instances by `Out`.
macro_rules! array {
    ($(#[$doc:meta])* $class:ident: $row:ty, $number:ty, $format:literal, $item:ty) => {
        $(#[$doc])*
        #[pyclass(frozen, extends = Array, sequence, eq, module = "kasuri")]
        #[derive(PartialEq)]
        pub struct $class(Vec<$row>);

        impl<'py> IntoPyObject<'py> for Out<Vec<$row>> {
            type Target = $class;
            type Output = Bound<'py, $class>;
            type Error = PyErr;
            const OUTPUT_TYPE: PyStaticExpr = <$class as PyTypeInfo>::TYPE_HINT;

            fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
                let base = PyClassInitializer::from(Array::new::<$row, $number>(&self.0));
                Bound::new(py, base.add_subclass($class(self.0)))
            }
        }

        #[pymethods]
        impl $class {
            /// The rows as a list.
            fn tolist(&self) -> Vec<$item> {
                self.0.iter().map(|&row| <$item>::from(row)).collect()
            }

            fn __len__(&self) -> usize {
                self.0.len()
            }

            fn __getitem__(this: &Bound<'_, Self>, index: isize) -> PyResult<$item> {
                Ok(<$item>::from(this.get().0[this.as_super().get().index(index)?]))
            }

            fn __iter__(&self) -> Rows<$item> {
                Rows(self.tolist())
            }

            fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
                const SHOWN: usize = 20;
                let first = PyList::new(py, self.0.iter().take(SHOWN).map(|&row| <$item>::from(row)))?;
                let more = self.0.len().saturating_sub(SHOWN);
                let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
                Ok(format!("{}({first}{rest})", stringify!($class)))
            }

            fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
                reduce(&py.get_type::<Self>(), &store(&self.0)?)
            }

            #[staticmethod]
            fn _load(bytes: &[u8]) -> Result<Out<Vec<$row>>> {
                load(bytes).map(Out)
            }

            unsafe fn __getbuffer__(this: Bound<'_, Self>, view: *mut ffi::Py_buffer, flags: c_int) -> PyResult<()> {
                let filled = Array::view(this.as_super(), this.get().0.as_ptr().cast(), $format, flags);
                let (filled, result) = match filled {
                    Ok(filled) => (filled, Ok(())),
                    Err(error) => (ffi::Py_buffer::new(), Err(error)),
                };
                // SAFETY: Python passes a view to fill. Its pointers lead into a frozen object, which the view keeps alive.
                unsafe { view.write(filled) };
                result
            }
        }
    };
}

/// An iterator over a copy of the rows.
pub struct Rows<T>(Vec<T>);

impl<'py, T: IntoPyObject<'py>> IntoPyObject<'py> for Rows<T> {
    type Target = pyo3::types::PyIterator;
    type Output = Bound<'py, Self::Target>;
    type Error = PyErr;
    const OUTPUT_TYPE: PyStaticExpr = pyo3::type_hint_subscript!(
        pyo3::type_hint_identifier!("collections.abc", "Iterator"),
        T::OUTPUT_TYPE
    );

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        self.0.into_pyobject(py)?.try_iter()
    }
}

array! {
    /// An array of `int64`, such as ids or indices.
    IntArray: i64, i64, c"q", i64
}
array! {
    /// An array of `float32`.
    FloatArray: f32, f32, c"f", f32
}
array! {
    /// An array of vectors: `float32`, in the shape `(n, 2)`.
    PointArray: [f32; 2], f32, c"f", (f32, f32)
}
array! {
    /// An array of pairs of ids: `int64`, in the shape `(n, 2)`.
    PairArray: [i64; 2], i64, c"q", (i64, i64)
}
array! {
    /// An array of cells or chunks, sorted by y and then x: `int32`, in the shape `(n, 2)`.
    CellArray: [i32; 2], i32, c"i", (i32, i32)
}

#[pymethods]
impl CellArray {
    fn __contains__(&self, cell: Arg<Cell>) -> bool {
        self.0.binary_search_by_key(&cell.0, |&row| Cell::of(row)).is_ok()
    }
}

pub type Ints = Out<Vec<i64>>;
pub type Floats = Out<Vec<f32>>;
pub type Vectors = Out<Vec<[f32; 2]>>;
pub type Pairs = Out<Vec<[i64; 2]>>;
pub type Cells = Out<Vec<[i32; 2]>>;

pub fn ints(values: impl IntoIterator<Item = i64>) -> Ints {
    Out(values.into_iter().collect())
}

pub fn ids(ids: impl IntoIterator<Item = impl Id>) -> Ints {
    ints(ids.into_iter().map(Id::to_int))
}

pub fn floats(values: impl IntoIterator<Item = f32>) -> Floats {
    Out(values.into_iter().collect())
}

pub fn points(points: impl IntoIterator<Item = Vec2>) -> Vectors {
    Out(points.into_iter().map(Vec2::to_array).collect())
}
