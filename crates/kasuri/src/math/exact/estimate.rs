use std::ops::{Add, Mul, Sub};

use super::Number;

/// A polynomial gathers fewer than 64 roundings along any term, each of half this epsilon.
/// Fourth powers of `f32` numbers neither overflow nor underflow in `f64`.
const RELATIVE_ERROR: f64 = 32.0 * f64::EPSILON;

/// Plain `f64` arithmetic, beside the value it would have if no terms cancelled.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    value: f64,
    magnitude: f64,
}

impl Estimate {
    /// The value, if its error is below this share of it.
    #[inline]
    pub(super) fn value_within(self, share: f64) -> Option<f64> {
        (self.value.abs() >= self.magnitude * (RELATIVE_ERROR / share)).then_some(self.value)
    }
}

impl Number for Estimate {
    #[inline]
    fn difference(a: f32, b: f32) -> Self {
        let value = f64::from(a) - f64::from(b);
        Self { value, magnitude: value.abs() }
    }
}

impl Add for Estimate {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, magnitude: self.magnitude + other.magnitude }
    }
}

impl Sub for Estimate {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.add(Self { value: -other.value, ..other })
    }
}

impl Mul for Estimate {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self { value: self.value * other.value, magnitude: self.magnitude * other.magnitude }
    }
}
