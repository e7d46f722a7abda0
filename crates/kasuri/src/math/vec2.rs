use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use super::float::{fast_max, fast_min};

/// A 2D vector: a point or a direction.
///
/// Functions accept anything that converts to `[f32; 2]`: arrays, tuples, this type, and the vectors of
/// `glam`, `nalgebra` and `mint`. To convert results and fields, use [`to`](Self::to) and
/// [`of`](Self::of).
///
/// ```
/// use kasuri::Circle;
///
/// let mut ball = Circle::new(glam::vec2(1.0, 2.0), 4.0);
/// let center: glam::Vec2 = ball.center.to();
/// ball.center = kasuri::Vec2::of(center * 2.0);
/// assert_eq!(ball.center.to_array(), [2.0, 4.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "[f32; 2]", into = "[f32; 2]"))]
pub struct Vec2 {
    /// The x coordinate.
    pub x: f32,
    /// The y coordinate. The y axis may point up or down.
    pub y: f32,
}

impl Vec2 {
    /// The zero vector.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The vector `(x, y)`.
    #[inline]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// Converts from any type that converts to `[f32; 2]`.
    #[inline]
    pub fn of(vector: impl Into<[f32; 2]>) -> Self {
        vector.into().into()
    }

    /// Converts to any type that converts from `[f32; 2]`.
    #[inline]
    pub fn to<T: From<[f32; 2]>>(self) -> T {
        self.to_array().into()
    }

    /// The vector as `[x, y]`.
    #[inline]
    pub const fn to_array(self) -> [f32; 2] {
        [self.x, self.y]
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The 2D cross product. It is positive if a positive rotation takes this vector towards `other`.
    #[inline]
    #[doc(alias = "cross")]
    pub fn perp_dot(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    /// The square of the vector's length, which is cheaper than the length.
    #[inline]
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    /// The vector's length.
    #[inline]
    pub fn length(self) -> f32 {
        let (x, y) = (f64::from(self.x), f64::from(self.y));
        (x * x + y * y).sqrt() as f32
    }

    /// The vector scaled to length 1. The result is zero if the length is zero or not finite.
    #[inline]
    #[must_use]
    pub fn normalize_or_zero(self) -> Self {
        let [x, y] = self.to_array().map(f64::from);
        let length = (x * x + y * y).sqrt();
        if length > 0.0 && length.is_finite() {
            Self::new((x / length) as f32, (y / length) as f32)
        } else {
            Self::ZERO
        }
    }

    /// The vector rotated by 90°, from +x towards +y.
    #[inline]
    #[must_use]
    pub const fn perp(self) -> Self {
        Self::new(0.0 - self.y, self.x)
    }

    /// The x (axis 0) or y (axis 1) coordinate.
    #[inline(always)]
    pub(crate) fn on(self, axis: usize) -> f32 {
        if axis == 0 { self.x } else { self.y }
    }

    /// The length in plain `f32`, whose square may overflow or underflow.
    #[inline(always)]
    pub(crate) fn length_inexact(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The vector whose coordinates are both `both`.
    #[inline]
    pub const fn splat(both: f32) -> Self {
        Self::new(both, both)
    }

    /// The minimum of each coordinate. With a NaN, the result is unspecified.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        Self::new(fast_min(self.x, other.x), fast_min(self.y, other.y))
    }

    /// The maximum of each coordinate. With a NaN, the result is unspecified.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self::new(fast_max(self.x, other.x), fast_max(self.y, other.y))
    }

    /// The absolute value of each coordinate.
    #[inline]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }

    #[inline]
    pub(crate) fn sum(self) -> f32 {
        self.x + self.y
    }

    /// The larger of the two coordinates. With a NaN, the result is unspecified.
    #[inline]
    pub(crate) fn max_element(self) -> f32 {
        fast_max(self.x, self.y)
    }

    /// `|x| + |y|`: a cheap upper bound of the length. A NaN propagates.
    #[inline]
    pub(crate) fn l1_norm(self) -> f32 {
        self.abs().sum()
    }

    /// Whether each coordinate is at most that of `other`. It is false with a NaN.
    #[inline]
    pub(crate) fn all_le(self, other: Self) -> bool {
        (self.x <= other.x) & (self.y <= other.y)
    }

    #[inline]
    pub(crate) fn to_bits(self) -> u64 {
        u64::from(self.x.to_bits()) | u64::from(self.y.to_bits()) << 32
    }

    #[inline]
    pub(crate) fn from_bits(bits: u64) -> Self {
        Self::new(f32::from_bits(bits as u32), f32::from_bits((bits >> 32) as u32))
    }

    /// Whether neither coordinate is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() & self.y.is_finite()
    }
}

impl From<[f32; 2]> for Vec2 {
    #[inline]
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for [f32; 2] {
    #[inline]
    fn from(vector: Vec2) -> Self {
        vector.to_array()
    }
}

impl From<(f32, f32)> for Vec2 {
    #[inline]
    fn from((x, y): (f32, f32)) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for (f32, f32) {
    #[inline]
    fn from(vector: Vec2) -> Self {
        (vector.x, vector.y)
    }
}

#[cfg(feature = "mint")]
mod mint_conversions {
    use super::Vec2;

    impl From<mint::Vector2<f32>> for Vec2 {
        fn from(vector: mint::Vector2<f32>) -> Self {
            Self::of(vector)
        }
    }

    impl From<Vec2> for mint::Vector2<f32> {
        fn from(vector: Vec2) -> Self {
            vector.to_array().into()
        }
    }

    impl From<mint::Point2<f32>> for Vec2 {
        fn from(point: mint::Point2<f32>) -> Self {
            Self::of(point)
        }
    }

    impl From<Vec2> for mint::Point2<f32> {
        fn from(point: Vec2) -> Self {
            point.to_array().into()
        }
    }
}

impl Add for Vec2 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Mul<Vec2> for f32 {
    type Output = Vec2;

    #[inline]
    fn mul(self, vector: Vec2) -> Vec2 {
        vector * self
    }
}

impl Div<f32> for Vec2 {
    type Output = Self;

    #[inline]
    fn div(self, divisor: f32) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl Neg for Vec2 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign<f32> for Vec2 {
    #[inline]
    fn mul_assign(&mut self, factor: f32) {
        *self = *self * factor;
    }
}
