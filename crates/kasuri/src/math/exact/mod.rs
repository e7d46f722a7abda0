//! The exact sign of a polynomial in `f32` numbers, and its value however much cancels.
//!
//! A polynomial is written once, over [`Number`], and evaluated in up to three kinds of number.
//! Each is slower than the one before and answers in more cases; the last always does.

mod estimate;
mod lossless;
mod wide;

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

use estimate::Estimate;
use lossless::Lossless;
use wide::Wide;

/// Arithmetic that knows whether it can vouch for its sign.
pub(crate) trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    /// `a - b`, for finite numbers. Starting from differences keeps the error bounds relative to
    /// the shapes' size, wherever in the world they lie.
    fn difference(a: f32, b: f32) -> Self;
}

/// A polynomial of degree 4 at most, with a few dozen operations at most.
pub(crate) trait Polynomial: Copy {
    fn evaluate<N: Number>(self) -> N;

    /// How the true value compares with zero.
    #[inline]
    fn sign(self) -> Ordering {
        let value =
            self.evaluate::<Estimate>().value_within(1.0).unwrap_or_else(|| near_zero(self));
        value.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
    }

    /// The value, with the exact sign and an error below 1e-8 of itself.
    #[inline]
    fn value(self) -> f64 {
        self.evaluate::<Estimate>().value_within(1e-8).unwrap_or_else(|| near_zero(self))
    }

    /// The value to the precision of `f64`, at many times the cost.
    fn precise_value(self) -> f64 {
        near_zero(self)
    }
}

#[inline(never)]
fn near_zero(polynomial: impl Polynomial) -> f64 {
    polynomial.evaluate::<Lossless>().value().unwrap_or_else(|| in_full(polynomial))
}

#[cold]
#[inline(never)]
fn in_full(polynomial: impl Polynomial) -> f64 {
    polynomial.evaluate::<Wide>().value()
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
                // Equal halves cancel; one step in one number leaves the least possible rest.
                terms.copy_within(..8, 8);
                if round % 3 == 1 {
                    terms[9].1 = terms[9].1.next_up().min(f32::MAX);
                }
            }
            let rational = |x: f32| BigRational::from_float(x).unwrap();
            let truth = quartic(terms.map(|(a, b)| rational(a) - rational(b))).to_f64().unwrap();
            let is_within = |value: f64, error: f64| (value - truth).abs() <= error * value.abs();

            let wide = quartic(terms.map(|(a, b)| Wide::difference(a, b))).value();
            assert!(is_within(wide, 1e-15), "{terms:?}");
            let estimate = quartic(terms.map(|(a, b)| Estimate::difference(a, b)));
            for error in [1e-8, 1.0] {
                assert!(
                    estimate.value_within(error).is_none_or(|value| is_within(value, 0.99 * error)),
                    "{terms:?}"
                );
            }
            let lossless = quartic(terms.map(|(a, b)| Lossless::difference(a, b))).value();
            assert_eq!(lossless.unwrap_or(truth), truth, "{terms:?}");
            answered_by_lossless +=
                usize::from(estimate.value_within(1.0).is_none() && lossless.is_some());
        }
        assert!(answered_by_lossless > 300, "whole numbers must not need the slowest stage");
    }
}
