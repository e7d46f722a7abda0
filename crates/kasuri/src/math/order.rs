//! The lesser and the greater of two floats.
//!
//! Unlike [`f32::min`] and [`f32::max`], each is one instruction. With a NaN, the result is `b`.

#[inline(always)]
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
