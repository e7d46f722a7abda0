use std::ops::{Add, Mul, Sub};

use super::Number;

/// `f64` arithmetic that turns into NaN as soon as it would round.
///
/// Games on a pixel grid touch exactly all the time, and their numbers are short enough for this.
#[derive(Clone, Copy)]
pub(super) struct Lossless(f64);

impl Lossless {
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

impl Number for Lossless {
    #[inline]
    fn difference(a: f32, b: f32) -> Self {
        Self(a.into()) - Self(b.into())
    }
}

impl Add for Lossless {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let sum = self.0 + other.0;
        // Taking the larger term from the sum is exact, so one of these sees any rounding.
        let exact = (sum - self.0 == other.0) & (sum - other.0 == self.0);
        Self(if exact { sum } else { f64::NAN })
    }
}

impl Sub for Lossless {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.add(Self(-other.0))
    }
}

impl Mul for Lossless {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let exact = self.significant_bits() + other.significant_bits() <= f64::MANTISSA_DIGITS;
        Self(if exact { self.0 * other.0 } else { f64::NAN })
    }
}
