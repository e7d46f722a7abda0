//! Checking a field's type against its use, and converting its values.

use super::*;
use crate::boundary::{CallResult, Failure};
use crate::{KasuriHandle, KasuriShape, KasuriStatus};

/// A validated field of any integer type.
#[derive(Clone, Copy)]
pub(crate) enum Integers<'a> {
    I8(Strided<'a, i8>),
    I16(Strided<'a, i16>),
    I32(Strided<'a, i32>),
    I64(Strided<'a, i64>),
    U8(Strided<'a, u8>),
    U16(Strided<'a, u16>),
    U32(Strided<'a, u32>),
    U64(Strided<'a, u64>),
}

/// Compiles `$body` for each integer type, so that a loop in it does not branch on the type.
macro_rules! with_integers {
    ($integers:expr, |$values:ident| $body:expr) => {
        match $integers {
            Integers::I8($values) => $body,
            Integers::I16($values) => $body,
            Integers::I32($values) => $body,
            Integers::I64($values) => $body,
            Integers::U8($values) => $body,
            Integers::U16($values) => $body,
            Integers::U32($values) => $body,
            Integers::U64($values) => $body,
        }
    };
}

impl Integers<'_> {
    /// Returns the value at an index. A value that does not fit in `usize` becomes `usize::MAX`,
    /// which is outside any table.
    #[inline(always)]
    pub(crate) fn get_usize(&self, index: usize) -> Option<usize> {
        // The default type, and the type that C# passes, avoid the jump table.
        if let Self::U32(values) = self {
            return values.get(index).map(|value| value as usize);
        }
        if let Self::I32(values) = self {
            return values.get(index).map(|value| usize::try_from(value).unwrap_or(usize::MAX));
        }
        self.get(index).map(|value| usize::try_from(value).unwrap_or(usize::MAX))
    }

    /// Returns the exact value at an index.
    #[inline(never)]
    pub(crate) fn get(&self, index: usize) -> Option<i128> {
        with_integers!(self, |values| values.get(index).map(i128::from))
    }
}

/// A field with its type resolved. Every method that reads it has this safety contract: unless the
/// field is null, it has `count` values of that type, which do not change for `'a`.
#[derive(Clone, Copy)]
struct TypedField {
    first: *const std::ffi::c_void,
    stride: usize,
    value_type: KasuriFieldType,
    count: usize,
    name: &'static str,
}

impl TypedField {
    #[inline(always)]
    fn new(field: KasuriField, default: KasuriFieldType, count: usize, name: &'static str) -> Self {
        let (stated, stride) = field.type_and_stride();
        let is_default = stated == KASURI_FIELD_TYPE_DEFAULT
            || (stated, default) == (KASURI_FIELD_TYPE_BYTE, KASURI_FIELD_TYPE_UINT8)
            || !field.is_present();
        let value_type = if is_default { default } else { stated };
        Self { first: field.first, stride, value_type, count, name }
    }

    /// # Safety
    /// The contract of [`TypedField`], and `T` has the layout of the field's type.
    #[inline(always)]
    unsafe fn values<'a, T: Copy>(self) -> CallResult<Strided<'a, T>> {
        // SAFETY: the caller guarantees the same conditions.
        unsafe { Strided::new(self.first.cast(), self.stride, self.count, self.name) }
    }

    /// `expected` names the allowed types, for the error message.
    ///
    /// # Safety
    /// The contract of [`TypedField`].
    unsafe fn integers<'a>(self, expected: &str) -> CallResult<Integers<'a>> {
        // SAFETY: each variant holds the type that its constant names.
        unsafe {
            match self.value_type {
                KASURI_FIELD_TYPE_INT8 => self.values().map(Integers::I8),
                KASURI_FIELD_TYPE_INT16 => self.values().map(Integers::I16),
                KASURI_FIELD_TYPE_INT32 => self.values().map(Integers::I32),
                KASURI_FIELD_TYPE_INT64 => self.values().map(Integers::I64),
                KASURI_FIELD_TYPE_UINT8 => self.values().map(Integers::U8),
                KASURI_FIELD_TYPE_UINT16 => self.values().map(Integers::U16),
                KASURI_FIELD_TYPE_UINT32 => self.values().map(Integers::U32),
                KASURI_FIELD_TYPE_UINT64 => self.values().map(Integers::U64),
                _ => Err(self.wrong_type(expected)),
            }
        }
    }

    /// # Safety
    /// The contract of [`TypedField`].
    #[inline(never)]
    unsafe fn convert_to_floats(self, buffer: &mut Vec<f32>) -> CallResult<Strided<'_, f32>> {
        if self.value_type == KASURI_FIELD_TYPE_DOUBLE {
            // SAFETY: the type has been checked.
            return Ok(unsafe { self.values::<f64>() }?.convert(buffer, |value| value as f32));
        }
        // SAFETY: the caller guarantees the same conditions.
        let integers = unsafe { self.integers("numbers") }?;
        Ok(with_integers!(integers, |values| values.convert(buffer, |value| value as f32)))
    }

    #[cold]
    fn wrong_type(self, expected: &str) -> Failure {
        let Self { name, value_type, .. } = self;
        let found = match value_type {
            KASURI_FIELD_TYPE_FLOAT => "float",
            KASURI_FIELD_TYPE_DOUBLE => "double",
            KASURI_FIELD_TYPE_INT8 => "int8_t",
            KASURI_FIELD_TYPE_INT16 => "int16_t",
            KASURI_FIELD_TYPE_INT32 => "int32_t",
            KASURI_FIELD_TYPE_INT64 => "int64_t",
            KASURI_FIELD_TYPE_UINT8 => "uint8_t",
            KASURI_FIELD_TYPE_UINT16 => "uint16_t",
            KASURI_FIELD_TYPE_UINT32 => "uint32_t",
            KASURI_FIELD_TYPE_UINT64 => "uint64_t",
            KASURI_FIELD_TYPE_SHAPE => "KasuriShape",
            KASURI_FIELD_TYPE_BYTE | KASURI_FIELD_TYPE_UNKNOWN => {
                return Failure::invalid(format!(
                    "the compiler could not tell the type of `{name}`: compile as C11 or later"
                ));
            }
            _ => {
                let message = format!("`{name}` has type {value_type}, which this version lacks");
                return Failure::Other(KasuriStatus::NewerVersion, message);
            }
        };
        Failure::invalid(format!("`{name}` must hold {expected}, but its type is {found}"))
    }
}

/// One method for each use of a field. A null field is an error unless `count` is 0.
///
/// # Safety
/// Unless it is null, the field has `count` values that do not change for `'a`. They have the type that
/// it states, or else the method's default type.
impl KasuriField {
    /// Reads `f32` values. Other types are first converted into `buffer`, so that later loops
    /// handle only `f32`.
    #[inline]
    pub(crate) unsafe fn floats<'a>(
        self,
        count: usize,
        name: &'static str,
        buffer: &'a mut Vec<f32>,
    ) -> CallResult<Strided<'a, f32>> {
        let field = TypedField::new(self, KASURI_FIELD_TYPE_FLOAT, count, name);
        // SAFETY: the caller guarantees valid values, whose type is checked here.
        unsafe {
            match field.value_type {
                KASURI_FIELD_TYPE_FLOAT => field.values(),
                _ => field.convert_to_floats(buffer),
            }
        }
    }

    /// Reads flags as bytes, where 0 is false. Wider types are converted into `buffer`.
    pub(crate) unsafe fn flags<'a>(
        self,
        count: usize,
        name: &'static str,
        buffer: &'a mut Vec<u8>,
    ) -> CallResult<Strided<'a, u8>> {
        let field = TypedField::new(self, KASURI_FIELD_TYPE_UINT8, count, name);
        if let KASURI_FIELD_TYPE_UINT8 | KASURI_FIELD_TYPE_INT8 = field.value_type {
            // SAFETY: the caller guarantees valid values, and both types are bytes.
            return unsafe { field.values() };
        }
        // SAFETY: the caller guarantees valid values.
        let integers = unsafe { field.integers("bools or integers") }?;
        Ok(with_integers!(integers, |values| values.convert(buffer, |value| u8::from(value != 0))))
    }

    /// Reads indices. They are not converted in advance, because a scan may read only a few of
    /// them.
    pub(crate) unsafe fn indices<'a>(
        self,
        count: usize,
        name: &'static str,
    ) -> CallResult<Integers<'a>> {
        let field = TypedField::new(self, KASURI_FIELD_TYPE_UINT32, count, name);
        // SAFETY: the caller guarantees valid values.
        unsafe { field.integers("integers") }
    }

    /// Reads handles. A type narrower than 64 bits is rejected, because it has lost part of the
    /// handle.
    pub(crate) unsafe fn handles<'a>(
        self,
        count: usize,
        name: &'static str,
    ) -> CallResult<Strided<'a, KasuriHandle>> {
        let field = TypedField::new(self, KASURI_FIELD_TYPE_UINT64, count, name);
        match field.value_type {
            // SAFETY: the caller guarantees valid values, and both types have a handle's layout.
            KASURI_FIELD_TYPE_UINT64 | KASURI_FIELD_TYPE_INT64 => unsafe { field.values() },
            _ => Err(field.wrong_type("64-bit handles")),
        }
    }

    /// Reads shapes. `KasuriShape` is the only allowed type.
    pub(crate) unsafe fn shapes<'a>(
        self,
        count: usize,
        name: &'static str,
    ) -> CallResult<Strided<'a, KasuriShape>> {
        let field = TypedField::new(self, KASURI_FIELD_TYPE_SHAPE, count, name);
        match field.value_type {
            // SAFETY: the caller guarantees valid values, whose type is checked here.
            KASURI_FIELD_TYPE_SHAPE => unsafe { field.values() },
            _ => Err(field.wrong_type("shapes")),
        }
    }
}
