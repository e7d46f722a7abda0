//! The sine and cosine of an `f32` angle, with the same bits on every platform.
//!
//! The method is the usual one: a reduction to an eighth of a turn (Cody and Waite's, or Payne and Hanek's for
//! a huge angle), and then two minimax polynomials in `f64`. The coefficients are those of FreeBSD's `sinf` and
//! `cosf`, so the results equal `libm`'s, except for the last bit at two angles above 1e10.
//!
//! `libm::sincosf` itself has side effects, so the compiler must call it even if the result is not used. This
//! version has none. So the cull of a scan, which needs only a bullet's centre and size, does no trigonometry.

use std::f32::consts::{PI, TAU};
use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};
use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

const SINE: [f64; 4] =
    [-0.16666666641626524, 0.008333329385889463, -0.00019839334836096632, 2.718311493989822e-6];
const COSINE: [f64; 4] =
    [-0.499999997251031, 0.04166662332373906, -0.001388676377460993, 2.439044879627741e-5];

/// A quarter turn in two parts. The first has 25 bits, so that its multiples are exact.
const QUARTER_TURN: [f64; 2] = [1.5707963109016418, 1.5893254773528196e-8];
/// Up to the first angle, a quarter turn in one part is precise enough. Below the second, the two parts are.
const REDUCTION_LIMITS: [f32; 2] = [f32::from_bits(0x40e2_31d5), f32::from_bits(0x4dc9_0fdb)];

#[inline(always)]
pub(super) fn sin_cos(angle: f32) -> (f32, f32) {
    if angle == 0.0 { (angle, 1.0) } else { nonzero_sin_cos(angle) }
}

/// `inline` lets the caller's compiler see that this has no side effects. `cold` keeps it a call all the same, so
/// that a closure which makes an ellipse stays small enough to be inlined into a cull.
#[inline]
#[cold]
fn nonzero_sin_cos(angle: f32) -> (f32, f32) {
    /// Adding this rounds a number to an integer, which is then in the low bits of the sum.
    const ROUNDER: f64 = 1.5 / f64::EPSILON;
    let (quarters, x) = if angle.abs() < REDUCTION_LIMITS[1] {
        let size = f64::from(angle.abs());
        let rounded = size * FRAC_2_PI + ROUNDER;
        let (count, is_small) = (rounded - ROUNDER, angle.abs() <= REDUCTION_LIMITS[0]);
        let [high, low] = if is_small { [FRAC_PI_2, 0.0] } else { QUARTER_TURN };
        (rounded.to_bits() as u32, size - count * high - count * low)
    } else {
        reduce_huge(angle.abs())
    };
    let square = x * x;
    let (cube, fourth) = (square * x, square * square);
    let sin =
        x + cube * (SINE[0] + square * SINE[1]) + cube * fourth * (SINE[2] + square * SINE[3]);
    let cos = 1.0
        + square * COSINE[0]
        + fourth * COSINE[1]
        + fourth * square * (COSINE[2] + square * COSINE[3]);
    let [sin, cos] = [(sin as f32).to_bits(), (cos as f32).to_bits()];
    let (sin, cos) = select_unpredictable(quarters & 1 == 0, (sin, cos), (cos, sin));
    let [sin_sign, cos_sign] = [quarters << 30 ^ angle.to_bits(), quarters.wrapping_add(1) << 30];
    (f32::from_bits(sin ^ sin_sign & 1 << 31), f32::from_bits(cos ^ cos_sign & 1 << 31))
}

/// The nearest number of quarter turns modulo four, and the rest of the angle.
#[inline]
#[cold]
fn reduce_huge(angle: f32) -> (u32, f64) {
    /// The first 256 bits of 2/π.
    const QUARTERS_PER_RADIAN: [u128; 2] =
        [0xa2f9836e_4e441529_fc2757d1_f534ddc0, 0xdb629599_3c439041_fe5163ab_debbc561];
    if !angle.is_finite() {
        return (0, f64::NAN);
    }
    // The angle is an integer times 2^(skipped + 2), so the skipped bits only add whole turns.
    let (integer, skipped) =
        (angle.to_bits() & 0x7f_ffff | 1 << 23, (angle.to_bits() >> 23).wrapping_sub(152));
    let [high, low] = QUARTERS_PER_RADIAN;
    let window = high.wrapping_shl(skipped) | low.wrapping_shr(128_u32.wrapping_sub(skipped));
    let turns = window.wrapping_mul(integer.into());
    let rest = (turns << 2) as i128 as f64 * (FRAC_PI_2 / u128::MAX as f64);
    ((turns.wrapping_add(1 << 125) >> 126) as u32, rest)
}

/// The cosine and sine in each SIMD lane, to within 1e-6 plus 2e-7 of the angle. They come from the Taylor series of half the angle.
#[inline(always)]
pub(crate) fn cos_sin<S: Simd>(angle: S::f32s) -> [S::f32s; 2] {
    /// Adding this rounds a number to an integer.
    const ROUNDER: f32 = 1.5 / f32::EPSILON;
    const SINE: [f32; 5] =
        [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0];
    const COSINE: [f32; 5] = [-1.0 / 3_628_800.0, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5];
    let turns = angle * TAU.recip() + ROUNDER - ROUNDER;
    let half = (angle - turns * TAU).max(-PI).min(PI) * 0.5;
    let square = half * half;
    let (mut sin, mut cos) = (square * SINE[0], square * COSINE[0]);
    for term in 1..5 {
        (sin, cos) = ((sin + SINE[term]) * square, (cos + COSINE[term]) * square);
    }
    let (sin, cos) = (sin * half + half, cos + 1.0);
    [cos * cos - sin * sin, sin * cos * 2.0]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_results_are_those_of_libm() {
        let eighths =
            (0..40_u8).map(|count| (f32::from(count) * std::f32::consts::FRAC_PI_4).to_bits());
        let near_eighths = eighths.flat_map(|bits| bits.saturating_sub(9)..bits + 9);
        for bits in (0..f32::INFINITY.to_bits()).step_by(20_011).chain(near_eighths) {
            for angle in [f32::from_bits(bits), -f32::from_bits(bits)] {
                let [own, other] = [super::sin_cos(angle), libm::sincosf(angle)]
                    .map(|(sin, cos)| [sin.to_bits(), cos.to_bits()]);
                assert_eq!(own, other, "{angle}");
            }
        }
        assert!(
            [f32::NAN, f32::INFINITY]
                .map(super::sin_cos)
                .iter()
                .all(|it| it.0.is_nan() && it.1.is_nan())
        );
    }
}
