use std::ops::{Add, Mul, Sub};

use super::Number;
use crate::util::use_filters;

/// The error of a polynomial, relative to its `magnitude`.
///
/// With `u = EPSILON / 2`, each operation multiplies a term by some `1 + d`, where `|d| <= u`. A term
/// that has passed through `n` operations is off by at most `(1 + u)^n - 1` of its size, which is about
/// `n u`. So the sum is off by at most that fraction of the sum of the terms' sizes. In the polynomials
/// here, no term passes through as many as 60 operations, so `64 u` also covers the rounding of
/// `magnitude` itself.
///
/// Nonzero differences of `f32` numbers lie between 2^-149 and 2^130, so their fourth powers neither
/// overflow nor underflow in `f64`.
const RELATIVE_ERROR: f64 = 32.0 * f64::EPSILON;

/// Stage 1, a floating-point filter: plain `f64` arithmetic, together with the value that the
/// expression would have if no terms cancelled.
#[derive(Clone, Copy)]
pub(super) struct Filtered {
    value: f64,
    magnitude: f64,
}

impl Filtered {
    /// The value, if its error is certainly below this fraction of it.
    #[inline]
    pub(super) fn value_within(self, fraction: f64) -> Option<f64> {
        (use_filters() && self.value.abs() >= self.magnitude * (RELATIVE_ERROR / fraction))
            .then_some(self.value)
    }
}

impl Number for Filtered {
    #[inline]
    fn difference(a: f32, b: f32) -> Self {
        let value = f64::from(a) - f64::from(b);
        Self { value, magnitude: value.abs() }
    }
}

impl Add for Filtered {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, magnitude: self.magnitude + other.magnitude }
    }
}

impl Sub for Filtered {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.add(Self { value: -other.value, ..other })
    }
}

impl Mul for Filtered {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self { value: self.value * other.value, magnitude: self.magnitude * other.magnitude }
    }
}

/// Stage 2: `f64` arithmetic that becomes NaN as soon as an operation would round.
///
/// Shapes on a pixel grid often touch exactly, which stage 1 cannot decide. Their coordinates have few
/// significant bits, so this stage decides them without big numbers.
#[derive(Clone, Copy)]
pub(super) struct ExactF64(f64);

impl ExactF64 {
    #[inline]
    pub(super) fn value(self) -> Option<f64> {
        Some(self.0).filter(|value| !value.is_nan())
    }

    #[inline]
    fn significant_bits(self) -> u32 {
        let leading_one = 1 << (f64::MANTISSA_DIGITS - 1);
        f64::MANTISSA_DIGITS - (self.0.to_bits() | leading_one).trailing_zeros()
    }
}

impl Number for ExactF64 {
    #[inline]
    fn difference(a: f32, b: f32) -> Self {
        Self(a.into()) - Self(b.into())
    }
}

impl Add for ExactF64 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let sum = self.0 + other.0;
        // Subtracting the larger term from the sum is exact (Fast2Sum), so one of these tests sees any
        // rounding.
        let exact = (sum - self.0 == other.0) & (sum - other.0 == self.0);
        Self(if exact { sum } else { f64::NAN })
    }
}

impl Sub for ExactF64 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.add(Self(-other.0))
    }
}

impl Mul for ExactF64 {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let exact = self.significant_bits() + other.significant_bits() <= f64::MANTISSA_DIGITS;
        Self(if exact { self.0 * other.0 } else { f64::NAN })
    }
}
