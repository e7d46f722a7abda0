//! The descriptor of one of the game's arrays: its address, stride and value type.

use std::ffi::c_void;

/// The C type of a field's values: one of the `KASURI_FIELD_TYPE_` constants.
pub type KasuriFieldType = u32;
/// No type is recorded, so the values must have the default type of the member or parameter.
pub const KASURI_FIELD_TYPE_DEFAULT: KasuriFieldType = 0;
/// `float`
pub const KASURI_FIELD_TYPE_FLOAT: KasuriFieldType = 1;
/// `double`
pub const KASURI_FIELD_TYPE_DOUBLE: KasuriFieldType = 2;
/// `int8_t`
pub const KASURI_FIELD_TYPE_INT8: KasuriFieldType = 3;
/// `int16_t`
pub const KASURI_FIELD_TYPE_INT16: KasuriFieldType = 4;
/// `int32_t`
pub const KASURI_FIELD_TYPE_INT32: KasuriFieldType = 5;
/// `int64_t`
pub const KASURI_FIELD_TYPE_INT64: KasuriFieldType = 6;
/// `uint8_t` or `bool`
pub const KASURI_FIELD_TYPE_UINT8: KasuriFieldType = 7;
/// `uint16_t`
pub const KASURI_FIELD_TYPE_UINT16: KasuriFieldType = 8;
/// `uint32_t`
pub const KASURI_FIELD_TYPE_UINT32: KasuriFieldType = 9;
/// `uint64_t` or `KasuriHandle`
pub const KASURI_FIELD_TYPE_UINT64: KasuriFieldType = 10;
/// `KasuriShape`
pub const KASURI_FIELD_TYPE_SHAPE: KasuriFieldType = 11;
/// A one-byte integer whose sign the compiler cannot tell. It is accepted only as a flag.
pub const KASURI_FIELD_TYPE_BYTE: KasuriFieldType = 12;
/// A type that the compiler cannot tell. It is always rejected.
pub const KASURI_FIELD_TYPE_UNKNOWN: KasuriFieldType = 13;
/// Added to a type by `KASURI_POINTED`. `first` is then an array of pointers, and `stride` holds the offset of the
/// value in each item.
pub const KASURI_FIELD_TYPE_POINTED: KasuriFieldType = 0x20;

/// A strided view of one value per item in the game's own array. Create it with `KASURI_FIELD` for
/// a member of an array of structs, or with `KASURI_ARRAY` for a plain array. For an array of pointers, use
/// `KASURI_POINTED`. The macros record the value type.
///
/// - Coordinates, radii and angles are `float` by default. A `double` or an integer is rounded to
///   the nearest `float`.
/// - Flags are one byte by default, such as a `bool`, and indices are `uint32_t`. Both may be any
///   integer type.
/// - Handles are 64-bit integers, and shapes are `KasuriShape`.
///
/// Any other type gives `KASURI_STATUS_INVALID`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriField {
    /// The address of the first item's value, or null to leave an optional field unset. The address
    /// does not have to be aligned.
    pub first: *const c_void,
    /// The distance in bytes from one item to the next. If it is 0, all items share one value.
    ///
    /// In a typed field, the highest byte holds 0x80 plus the `KasuriFieldType` and is not part of
    /// the distance. `kasuri_field_stride` returns the distance without that byte.
    pub stride: usize,
}

impl KasuriField {
    pub(crate) const ABSENT: Self = Self { first: std::ptr::null(), stride: 0 };

    pub(crate) fn is_present(self) -> bool {
        !self.first.is_null()
    }

    /// Splits `stride` into the type and the distance in bytes.
    ///
    /// A tag has the highest bit set, as no real stride does. So a library of ABI version 1 rejects a
    /// typed field instead of misreading it. Tags end below 0xC0, so a negative stride is not one.
    pub(super) fn type_and_stride(self) -> (KasuriFieldType, usize) {
        match self.stride.to_be_bytes()[0] {
            tag @ 0x80..0xC0 => ((tag - 0x80).into(), self.stride & (usize::MAX >> 8)),
            _ => (KASURI_FIELD_TYPE_DEFAULT, self.stride),
        }
    }
}
