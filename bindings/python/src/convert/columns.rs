//! Reads the game's arrays: any buffer of numbers, or any iterable.
//!
//! An array is copied while the GIL is held. So no Rust code borrows memory that a callback or another thread could
//! resize or change, and two arguments may alias.

use std::ops::Deref;

use kasuri_game::{self as k, Vec2};
use pyo3::buffer::{ElementType, PyUntypedBuffer};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyMapping};

use super::Id;
use super::values::pair;
use crate::error::{Result, invalid, wrong_type};

/// As many as a world holds. It ends an endless iterator, or a broadcast array, before the memory runs out.
pub const MAX_ROWS: usize = 1 << 24;

fn too_long() -> k::Error {
    k::Error::too_many("rows in an array", MAX_ROWS)
}

/// Converts each item of an iterable.
pub fn collect<'py, T>(
    object: &Bound<'py, PyAny>,
    mut convert: impl FnMut(&Bound<'py, PyAny>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    for item in object.try_iter()? {
        if items.len() == MAX_ROWS {
            return Err(too_long().into());
        }
        items.push(convert(&item?)?);
    }
    Ok(items)
}

/// Converts each key and value of a mapping.
pub fn collect_items<'py, Item: FromPyObjectOwned<'py>>(
    object: &Bound<'py, PyAny>,
) -> Result<Vec<Item>> {
    let items = object.cast::<PyMapping>().map_err(PyErr::from)?.items()?;
    collect(&items, |item| Ok(item.extract::<Item>().map_err(Into::<PyErr>::into)?))
}

/// Whether an argument is a collection, and not one number. Unlike a failed `iter`, this raises nothing.
pub fn is_collection(object: &Bound<'_, PyAny>) -> Result<bool> {
    let is_number = object.is_instance_of::<PyInt>() || object.is_instance_of::<PyFloat>();
    Ok(!is_number
        && (object.hasattr(pyo3::intern!(object.py(), "__iter__"))? || object.len().is_ok()))
}

/// What an array is converted to.
pub trait Number: Copy + for<'py> FromPyObjectOwned<'py> {
    const TAKES_FLOATS: bool;

    fn of_float(value: f64) -> Self;
    fn of_int(value: i64) -> Self;
}

macro_rules! numbers {
    ($($number:ty: $takes_floats:literal),*) => {$(
        impl Number for $number {
            const TAKES_FLOATS: bool = $takes_floats;

            fn of_float(value: f64) -> Self {
                value as Self
            }

            fn of_int(value: i64) -> Self {
                value as Self
            }
        }
    )*};
}

numbers!(f32: true, i64: false);

/// One column of a buffer whose items are in this machine's byte order.
struct Strided<'a> {
    buffer: &'a PyUntypedBuffer,
    offset: isize,
}

impl Strided<'_> {
    /// Returns `None` for a type of item that only Python can convert, such as an object or a 16-bit float.
    fn read<T: Number>(&self) -> Result<Option<Vec<T>>> {
        let format = self.buffer.format();
        let foreign: &[u8] = if cfg!(target_endian = "little") { b">!" } else { b"<" };
        if format.to_bytes().iter().any(|byte| foreign.contains(byte)) {
            return Ok(None);
        }
        let float = |value: f64| T::of_float(value);
        Ok(Some(match (ElementType::from_format(format), self.buffer.item_size()) {
            (ElementType::Float { .. }, _) if !T::TAKES_FLOATS => {
                let error = pyo3::exceptions::PyTypeError::new_err;
                return Err(error("expected an array of integers, not of floats").into());
            }
            (ElementType::Float { .. }, 4) => self.map(|it| float(f32::from_ne_bytes(it).into())),
            (ElementType::Float { .. }, 8) => self.map(|it| float(f64::from_ne_bytes(it))),
            (ElementType::SignedInteger { .. }, 1) => self.ints(i8::from_ne_bytes),
            (ElementType::SignedInteger { .. }, 2) => self.ints(i16::from_ne_bytes),
            (ElementType::SignedInteger { .. }, 4) => self.ints(i32::from_ne_bytes),
            (ElementType::SignedInteger { .. }, 8) => self.ints(i64::from_ne_bytes),
            (ElementType::UnsignedInteger { .. } | ElementType::Bool, 1) => {
                self.ints(u8::from_ne_bytes)
            }
            (ElementType::UnsignedInteger { .. }, 2) => self.ints(u16::from_ne_bytes),
            (ElementType::UnsignedInteger { .. }, 4) => self.ints(u32::from_ne_bytes),
            _ => return Ok(None),
        }))
    }

    fn ints<T: Number, I: Into<i64>, const SIZE: usize>(
        &self,
        decode: impl Fn([u8; SIZE]) -> I,
    ) -> Vec<T> {
        self.map(|bytes| T::of_int(decode(bytes).into()))
    }

    fn map<T, const SIZE: usize>(&self, decode: impl Fn([u8; SIZE]) -> T) -> Vec<T> {
        assert_eq!(SIZE, self.buffer.item_size());
        let first = self.buffer.buf_ptr().cast::<[u8; SIZE]>().wrapping_byte_offset(self.offset);
        let rows = 0..self.buffer.shape()[0] as isize;
        // SAFETY: the exporter guarantees an item of this size at each row and column within its shape, for as long as the
        // buffer is held. The offset is that of such a column. Bytes need no alignment, and have no invalid value.
        let item = |offset| decode(unsafe { first.wrapping_byte_offset(offset).read() });
        // With a constant stride, the loop uses SIMD.
        match self.buffer.strides()[0] {
            stride if stride == SIZE as isize => {
                rows.map(|row| item(row * SIZE as isize)).collect()
            }
            stride if stride == 2 * SIZE as isize => {
                rows.map(|row| item(row * 2 * SIZE as isize)).collect()
            }
            stride => rows.map(|row| item(row * stride)).collect(),
        }
    }
}

/// The buffer of an object, if it has one. Its shape must be `(n,)`, or `(n, 2)` for points.
fn buffer_of(object: &Bound<'_, PyAny>, row_shape: &[usize]) -> Result<Option<PyUntypedBuffer>> {
    let Some(buffer) = PyUntypedBuffer::get(object).ok().filter(|it| it.suboffsets().is_none())
    else {
        return Ok(None);
    };
    match buffer.shape() {
        [0] => Ok(None),
        [rows, ..] if *rows > MAX_ROWS => Err(too_long().into()),
        [_, rest @ ..] if rest == row_shape => Ok(Some(buffer)),
        shape => {
            let expected = if row_shape.is_empty() { "[n]" } else { "[n, 2]" };
            Err(invalid(format!("the array must have the shape {expected}, but has {shape:?}")))
        }
    }
}

/// An array of numbers.
pub struct Column<T>(pub Vec<T>);

impl<T: Number> Column<T> {
    fn read(object: &Bound<'_, PyAny>) -> Result<Self> {
        if let Some(buffer) = &buffer_of(object, &[])?
            && let Some(values) = (Strided { buffer, offset: 0 }).read()?
        {
            return Ok(Self(values));
        }
        collect(object, |item| Ok(item.extract::<T>().map_err(Into::<PyErr>::into)?)).map(Self)
    }
}

impl Column<i64> {
    pub fn ids<I: Id>(&self) -> Result<Vec<I>> {
        self.iter().map(|&int| I::checked(int)).collect()
    }

    /// Skips the 0 that stands for a wall.
    pub fn possible_ids<I: Id>(&self) -> Result<Vec<I>> {
        let refuse =
            |int| invalid(format!("{int} is no id of this kind; an array of ids needs 64 bits"));
        let ints = self.iter().filter(|&&int| int != 0);
        ints.map(|&int| I::from_int(int).ok_or_else(|| refuse(int))).collect()
    }
}

impl<T> Deref for Column<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

argument!(Column<f32>, hints.Floats, |object| Self::read(object));
argument!(Column<i64>, hints.Ints, |object| Self::read(object));

/// One number for all rows, or an array with one for each.
pub enum OneOrEach<T> {
    One(T),
    Each(Vec<T>),
}

impl<T: Number> OneOrEach<T> {
    fn read(object: &Bound<'_, PyAny>) -> Result<Self> {
        if is_collection(object)? {
            Ok(Self::Each(Column::read(object)?.0))
        } else {
            Ok(Self::One(object.extract::<T>().map_err(Into::<PyErr>::into)?))
        }
    }

    pub fn check(&self, rows: usize) -> Result {
        match self {
            Self::One(_) => Ok(()),
            Self::Each(values) => Ok(k::Error::check_lengths(rows, [values.len()])?),
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> T {
        match self {
            Self::One(value) => *value,
            Self::Each(values) => values[row],
        }
    }
}

argument!(OneOrEach<f32>, hints.FloatOrFloats, |object| Self::read(object));
argument!(OneOrEach<i64>, hints.IntOrInts, |object| Self::read(object));

/// An array of vectors, as two columns of the same length.
#[derive(Default)]
pub struct Points {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
}

impl Points {
    pub fn len(&self) -> usize {
        self.x.len()
    }

    #[inline]
    pub fn get(&self, row: usize) -> Vec2 {
        Vec2::new(self.x[row], self.y[row])
    }

    pub fn iter(&self) -> impl Iterator<Item = Vec2> + Clone {
        self.x.iter().zip(&self.y).map(|(&x, &y)| Vec2::new(x, y))
    }

    pub fn check(&self, rows: usize) -> Result {
        Ok(k::Error::check_lengths(rows, [self.len()])?)
    }

    /// Also checks the range of each vector, so that a batch fails before its first change.
    pub fn validate(&self, rows: usize) -> Result {
        for (row, point) in self.iter().enumerate() {
            k::Shape::from(k::Point::new(point)).validate().map_err(|it| it.in_list("row", row))?;
        }
        self.check(rows)
    }

    /// Also checks that each row's id is live.
    pub fn validate_for<I: Id>(&self, ids: &[I], is_live: impl Fn(I) -> bool) -> Result {
        match ids.iter().position(|&id| !is_live(id)) {
            Some(row) => Err(I::STALE.in_list("row", row).into()),
            None => self.validate(ids.len()),
        }
    }
}

argument!(Points, hints.Points, |object| {
    if let Some(buffer) = &buffer_of(object, &[2])? {
        let column = |offset| Strided { buffer, offset }.read();
        if let (Some(x), Some(y)) = (column(0)?, column(buffer.strides()[1])?) {
            return Ok(Self { x, y });
        }
    }
    if object.is_instance(class!(object.py(), definitions.Columns)?)? {
        let (Column(x), Column(y)) = (field!(object, x), field!(object, y));
        k::Error::check_lengths(Vec::len(&x), [Vec::len(&y)])?;
        return Ok(Self { x, y });
    }
    if object.try_iter().is_err() {
        return Err(wrong_type("an array of shape [n, 2], or an iterable of (x, y)", object));
    }
    let (x, y) = collect(object, pair)?.into_iter().map(|[x, y]| (x, y)).unzip();
    Ok(Self { x, y })
});
