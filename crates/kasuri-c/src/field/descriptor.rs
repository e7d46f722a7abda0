//! How the game describes an array: its address, its stride and the type of its values.

use std::ffi::c_void;

/// One of the `KASURI_FIELD_TYPE_` numbers: the C type of a field's values.
pub type KasuriFieldType = u32;
/// The type is not stated, so the values must have the default type of the member or the argument.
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
/// This plus a size of up to 8 bytes stands for a type of which the compiler can tell only the size.
/// The values are read as the default type if it has that size, and are refused if not.
pub const KASURI_FIELD_TYPE_OPAQUE: KasuriFieldType = 48;

/// One value of each item in the game's own array. `KASURI_FIELD` makes one for a member of an array of
/// structs, and `KASURI_ARRAY` for a plain array. Both record the type of the values.
///
/// - Coordinates, radii and angles are `float` by default. A `double` or any integer is rounded to the
///   nearest `float`, which takes a pass over the values.
/// - Flags are a byte by default, such as a `bool`. Indices are `uint32_t`. Both may be any integer.
/// - Handles are 64-bit integers, and shapes are `KasuriShape`.
///
/// With any other type, the status is KASURI_STATUS_INVALID.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriField {
    /// The first item's value, or null where the field may be left out. It need not be aligned.
    pub first: *const c_void,
    /// The bytes from one item to the next. With 0, all items share the one value.
    ///
    /// In a field that records its type, the highest byte is 0x80 plus the `KasuriFieldType`, and is no
    /// part of the distance. `kasuri_field_stride` gives the distance alone.
    pub stride: usize,
}

impl KasuriField {
    pub(crate) const ABSENT: Self = Self { first: std::ptr::null(), stride: 0 };

    pub(crate) fn is_present(self) -> bool {
        !self.first.is_null()
    }

    /// Splits `stride` into the type and the distance in bytes.
    ///
    /// A tag has the highest bit set, as no real stride does. So a library of ABI version 1 refuses a
    /// typed field instead of misreading it. Tags end below 0xC0, so a negative stride is not one.
    pub(super) fn type_and_stride(self) -> (KasuriFieldType, usize) {
        match self.stride.to_be_bytes()[0] {
            tag @ 0x80..0xC0 => ((tag - 0x80).into(), self.stride & (usize::MAX >> 8)),
            _ => (KASURI_FIELD_TYPE_DEFAULT, self.stride),
        }
    }
}
