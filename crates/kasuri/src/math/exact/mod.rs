//! Adaptive exact arithmetic: the exact sign of a polynomial in `f32` inputs, and its value despite
//! cancellation.
//!
//! A polynomial is written once, generic over [`Number`], and is evaluated in up to three stages:
//!
//! 1. [`Filtered`]: `f64` with a running error bound. It decides almost all cases.
//! 2. [`ExactF64`]: `f64` that detects rounding. It decides exact touches on a grid.
//! 3. [`BigFloat`]: a fixed-size big number. It always decides.
//!
//! Robust predicates usually use floating-point expansions, which are derived by hand for each
//! predicate. A generic number type needs no such derivation, and `f32` inputs keep the big numbers
//! small enough for the stack.

mod big_float;
mod filters;

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

use big_float::BigFloat;
use filters::{ExactF64, Filtered};

/// A number type in which a [`Polynomial`] can be evaluated.
pub(crate) trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    /// `a - b`, for finite numbers. Polynomials start from differences, so their error bounds scale
    /// with the shapes' size and not with their distance from the origin.
    fn difference(a: f32, b: f32) -> Self;
}

/// A polynomial of degree at most 4, with at most a few dozen operations.
pub(crate) trait Polynomial: Copy {
    fn evaluate<N: Number>(self) -> N;

    /// The exact sign of the value.
    #[inline]
    fn sign(self) -> Ordering {
        let value =
            self.evaluate::<Filtered>().value_within(1.0).unwrap_or_else(|| near_zero(self));
        value.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
    }

    /// The value, with the exact sign and a relative error below 1e-8.
    #[inline]
    fn value(self) -> f64 {
        self.evaluate::<Filtered>().value_within(1e-8).unwrap_or_else(|| near_zero(self))
    }

    /// The value to full `f64` precision. This costs many times as much as [`value`](Self::value).
    fn precise_value(self) -> f64 {
        near_zero(self)
    }
}

#[inline(never)]
fn near_zero(polynomial: impl Polynomial) -> f64 {
    polynomial.evaluate::<ExactF64>().value().unwrap_or_else(|| in_full(polynomial))
}

#[cold]
#[inline(never)]
fn in_full(polynomial: impl Polynomial) -> f64 {
    polynomial.evaluate::<BigFloat>().value()
}

#[cfg(test)]
mod tests {
    use crate::seed::seeded;
    use num_rational::BigRational;
    use num_traits::ToPrimitive;
    use rand::Rng;
    use rand_pcg::Pcg64;

    use super::*;

    /// `(ab - cd)(ef + gh) - (ij - kl)(mn + op)`, where each letter is a difference.
    fn quartic<N: Clone + Add<Output = N> + Sub<Output = N> + Mul<Output = N>>(
        terms: [N; 16],
    ) -> N {
        let product = |i: usize| terms[i].clone() * terms[i + 1].clone();
        let half = |i: usize| (product(i) - product(i + 2)) * (product(i + 4) + product(i + 6));
        half(0) - half(8)
    }

    fn any_float(rng: &mut Pcg64, style: u32) -> f32 {
        match style {
            0 => rng.random_range(-3..=3) as f32,
            1 => rng.random_range(-100.0..100.0),
            2 => [f32::MAX, f32::MIN, f32::from_bits(1), -f32::from_bits(1), 0.0]
                [rng.random_range(0..5)],
            _ => Some(f32::from_bits(rng.random())).filter(|x| x.is_finite()).unwrap_or(0.0),
        }
    }

    #[test]
    fn every_stage_that_answers_agrees_with_rationals() {
        let mut rng = seeded(1);
        let mut answered_by_lossless = 0;
        for round in 0..4000 {
            let mut draw = || any_float(&mut rng, round % 4);
            let mut terms: [(f32, f32); 16] = std::array::from_fn(|_| (draw(), draw()));
            if round % 3 != 0 {
                // Equal halves cancel. Changing one number by one ULP leaves the smallest possible
                // remainder.
                terms.copy_within(..8, 8);
                if round % 3 == 1 {
                    terms[9].1 = terms[9].1.next_up().min(f32::MAX);
                }
            }
            let rational = |x: f32| BigRational::from_float(x).unwrap();
            let truth = quartic(terms.map(|(a, b)| rational(a) - rational(b))).to_f64().unwrap();
            let is_within = |value: f64, error: f64| (value - truth).abs() <= error * value.abs();

            let wide = quartic(terms.map(|(a, b)| BigFloat::difference(a, b))).value();
            assert!(is_within(wide, 1e-15), "{terms:?}");
            let estimate = quartic(terms.map(|(a, b)| Filtered::difference(a, b)));
            for error in [1e-8, 1.0] {
                assert!(
                    estimate.value_within(error).is_none_or(|value| is_within(value, 0.99 * error)),
                    "{terms:?}"
                );
            }
            let lossless = quartic(terms.map(|(a, b)| ExactF64::difference(a, b))).value();
            assert_eq!(lossless.unwrap_or(truth), truth, "{terms:?}");
            answered_by_lossless +=
                usize::from(estimate.value_within(1.0).is_none() && lossless.is_some());
        }
        assert!(answered_by_lossless > 300, "whole numbers must not need the slowest stage");
    }
}
