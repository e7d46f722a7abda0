//! Numbers rounded in a chosen direction, for bounds.

/// The least `f32` that is not below `a + b`.
#[inline]
pub(crate) fn sum_up(a: f32, b: f32) -> f32 {
    let sum = a + b;
    // Taking the larger term from the sum is exact, so one of these sees any shortfall.
    if (sum - a < b) | (sum - b < a) { sum.next_up() } else { sum }
}

/// The greatest `f32` that is not above `a + b`.
#[inline]
pub(crate) fn sum_down(a: f32, b: f32) -> f32 {
    0.0 - sum_up(-a, -b)
}

/// The least `f32` that is not below `number`.
#[inline]
pub(crate) fn up(number: f64) -> f32 {
    let nearest = number as f32;
    if f64::from(nearest) < number { nearest.next_up() } else { nearest }
}
