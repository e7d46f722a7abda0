use std::ops::{Add, Mul, Sub};

use super::Number;

/// A quartic in `f32` inputs has bits from 2^-596 to below 2^576, which takes 19 limbs. One more holds
/// the carry.
const LIMBS: usize = 20;

/// Stage 3: a binary floating-point number that is wide enough never to round. It lives on the stack,
/// so that no query allocates.
#[derive(Clone, Copy)]
pub(super) struct BigFloat {
    /// The magnitude, least significant limb first, with no zero limb at either end.
    limbs: [u64; LIMBS],
    len: usize,
    /// The first limb is in units of 2^(64 × `lowest`).
    lowest: i32,
    negative: bool,
}

impl BigFloat {
    const ZERO: Self = Self { limbs: [0; LIMBS], len: 0, lowest: 0, negative: false };

    /// The value, to `f64` precision.
    pub(super) fn value(self) -> f64 {
        let top = u128::from(self.limb_at(self.end() - 1)) << 64
            | u128::from(self.limb_at(self.end() - 2));
        let magnitude = libm::scalbn(top as f64, 64 * (self.end() - 2));
        if self.negative { -magnitude } else { magnitude }
    }

    fn of(number: f32) -> Self {
        let bits = number.to_bits();
        let (biased, fraction) = ((bits >> 23 & 0xff) as i32, bits & 0x7f_ffff);
        let (mantissa, exponent) =
            if biased == 0 { (fraction, -149) } else { (fraction | 1 << 23, biased - 150) };
        let shifted = u128::from(mantissa) << exponent.rem_euclid(64);
        let mut wide =
            Self { len: 2, lowest: exponent.div_euclid(64), negative: number < 0.0, ..Self::ZERO };
        wide.limbs[..2].copy_from_slice(&[shifted as u64, (shifted >> 64) as u64]);
        wide.trimmed()
    }

    fn trimmed(mut self) -> Self {
        let used = &self.limbs[..self.len];
        let Some(first) = used.iter().position(|&limb| limb != 0) else { return Self::ZERO };
        let end = used.iter().rposition(|&limb| limb != 0).map_or(first, |last| last + 1);
        if first > 0 {
            self.limbs.copy_within(first..end, 0);
        }
        self.len = end - first;
        self.lowest += first as i32;
        self
    }

    fn end(&self) -> i32 {
        self.lowest + self.len as i32
    }

    fn limb_at(&self, index: i32) -> u64 {
        if (self.lowest..self.end()).contains(&index) {
            self.limbs[(index - self.lowest) as usize]
        } else {
            0
        }
    }
}

impl Number for BigFloat {
    fn difference(a: f32, b: f32) -> Self {
        Self::of(a) - Self::of(b)
    }
}

impl Add for BigFloat {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let indices = self.lowest.min(other.lowest)..self.end().max(other.end());
        let descending = |wide: Self| indices.clone().rev().map(move |index| wide.limb_at(index));
        let (larger, smaller) =
            if descending(self).ge(descending(other)) { (self, other) } else { (other, self) };
        let direction = if self.negative == other.negative { 1 } else { -1 };

        let (len, lowest) = (indices.len() + 1, indices.start);
        let mut sum = Self { len, lowest, negative: larger.negative, ..Self::ZERO };
        let mut carry = 0_i128;
        for (limb, index) in sum.limbs[..len].iter_mut().zip(lowest..) {
            carry +=
                i128::from(larger.limb_at(index)) + direction * i128::from(smaller.limb_at(index));
            *limb = carry as u64;
            carry >>= 64;
        }
        sum.trimmed()
    }
}

impl Sub for BigFloat {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self { negative: !other.negative, ..other })
    }
}

impl Mul for BigFloat {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let mut product = Self {
            len: self.len + other.len,
            lowest: self.lowest + other.lowest,
            negative: self.negative != other.negative,
            ..Self::ZERO
        };
        for (i, &factor) in self.limbs[..self.len].iter().enumerate() {
            let mut carry = 0;
            for (j, &limb) in other.limbs[..other.len].iter().enumerate() {
                (product.limbs[i + j], carry) =
                    factor.carrying_mul_add(limb, carry, product.limbs[i + j]);
            }
            product.limbs[i + other.len] = carry;
        }
        product.trimmed()
    }
}
