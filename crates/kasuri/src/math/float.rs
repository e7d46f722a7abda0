//! Directed rounding for conservative bounds, and a fast minimum and maximum.

/// `a + b`, rounded up.
#[inline]
pub(crate) fn sum_up(a: f32, b: f32) -> f32 {
    let sum = a + b;
    // Subtracting the larger term from the sum is exact, so one of these tests sees a sum that is too
    // low.
    if (sum - a < b) | (sum - b < a) { sum.next_up() } else { sum }
}

/// `a + b`, rounded down.
#[inline]
pub(crate) fn sum_down(a: f32, b: f32) -> f32 {
    0.0 - sum_up(-a, -b)
}

/// The number, rounded up to an `f32`.
#[inline]
pub(crate) fn up(number: f64) -> f32 {
    let nearest = number as f32;
    if f64::from(nearest) < number { nearest.next_up() } else { nearest }
}

#[inline(always)]
pub(crate) fn fast_min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn fast_max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
