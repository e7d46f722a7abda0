use super::{DVec2, Vec2};

/// A rotation about the origin, stored as its cosine and sine. A positive angle rotates +x towards +y.
///
/// Every function that takes a rotation also takes an angle in radians. If you use one angle many
/// times, make a `Rotation` once to save the trigonometry.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "stored::Direction", into = "stored::Direction"))]
pub struct Rotation {
    cos: f32,
    sin: f32,
}

impl Rotation {
    /// No rotation.
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    /// The rotation by an angle in radians. The result has the same bits on every platform.
    #[inline]
    pub fn from_radians(angle: f32) -> Self {
        let (sin, cos) = super::trig::sin_cos(angle);
        Self { cos, sin }
    }

    /// The rotation by an angle in degrees. Multiples of 90° are exact, which is not possible in
    /// radians.
    pub fn from_degrees(angle: f32) -> Self {
        let (rest, quarters) = libm::remquo(f64::from(angle), 90.0);
        let (sin, cos) = libm::sincos(rest.to_radians());
        let (sin, cos) = (sin as f32, cos as f32);
        match quarters.rem_euclid(4) {
            0 => Self { cos, sin },
            1 => Self { cos: 0.0 - sin, sin: cos },
            2 => Self { cos: -cos, sin: 0.0 - sin },
            _ => Self { cos: sin, sin: -cos },
        }
    }

    /// The rotation that takes +x to `direction`, such as a bullet's velocity. A zero vector gives no
    /// rotation.
    #[inline]
    pub fn towards(direction: impl Into<[f32; 2]>) -> Self {
        let [x, y] = direction.into().map(f64::from);
        let length = (x * x + y * y).sqrt();
        if length == 0.0 {
            return Self::IDENTITY;
        }
        Self { cos: (x / length) as f32, sin: (y / length) as f32 }
    }

    /// The rotation with exactly this [`direction`](Self::direction), for restoring one that was saved.
    /// Returns `None` unless the vector's length is 1 to within rounding.
    pub fn from_cos_sin(cos: f32, sin: f32) -> Option<Self> {
        // The error bounds of the floating-point filters assume this.
        ((Vec2::new(cos, sin).length() - 1.0).abs() <= f32::EPSILON).then_some(Self { cos, sin })
    }

    /// The angle in radians, from -π to π.
    pub fn radians(self) -> f32 {
        libm::atan2f(self.sin, self.cos)
    }

    /// The direction of +x after the rotation: `(cos, sin)`.
    #[inline]
    pub const fn direction(self) -> Vec2 {
        Vec2::new(self.cos, self.sin)
    }

    /// The [`direction`](Self::direction), normalized to `f64` precision.
    #[inline]
    pub(crate) fn axis(self) -> DVec2 {
        let direction = DVec2::from(self.direction());
        direction * direction.length().recip()
    }

    /// This rotation followed by another. If one is the identity, the result is exactly the other.
    #[inline]
    #[must_use]
    pub fn then(self, other: Self) -> Self {
        match (self, other) {
            (only, Self::IDENTITY) | (Self::IDENTITY, only) => only,
            _ => Self::towards(Pose::new(Vec2::ZERO, other).apply(self.direction())),
        }
    }

    /// Rotates a vector in plain `f32`, for code that bounds its own error.
    #[inline]
    pub(crate) fn rotate_inexact(self, vector: Vec2) -> Vec2 {
        self.direction() * vector.x + Vec2::new(-self.sin, self.cos) * vector.y
    }

    /// The rotation that undoes this one.
    #[inline]
    pub fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<f32> for Rotation {
    /// The rotation by an angle in radians.
    #[inline]
    fn from(angle: f32) -> Self {
        Self::from_radians(angle)
    }
}

/// A position and a rotation (a rigid transform). A shape is first rotated about the origin, and then
/// translated by `position`.
///
/// ```
/// use kasuri::{Pose, Rotation, Vec2};
///
/// let ship = Pose::new([100.0, 50.0], Rotation::towards([0.0, 3.0]));
/// assert_eq!(ship.apply([8.0, 0.0]), Vec2::new(100.0, 58.0)); // its muzzle
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias("Transform", "Isometry"))]
pub struct Pose {
    /// The translation: where the shape's origin ends up.
    pub position: Vec2,
    /// The rotation, which is applied first.
    pub rotation: Rotation,
}

impl Pose {
    /// The pose that leaves a shape where it is.
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, rotation: Rotation::IDENTITY };

    /// A pose from a position and a [`Rotation`] or an angle in radians.
    #[inline]
    pub fn new(position: impl Into<[f32; 2]>, rotation: impl Into<Rotation>) -> Self {
        Self { position: Vec2::of(position), rotation: rotation.into() }
    }

    /// A pose with a position and no rotation.
    #[inline]
    pub fn at(position: impl Into<[f32; 2]>) -> Self {
        Self::new(position, Rotation::IDENTITY)
    }

    /// The pose that undoes this one, to within rounding. It takes world space to this pose's local space.
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.inverse();
        Self { position: Self::new(Vec2::ZERO, rotation).apply(-self.position), rotation }
    }

    /// Compares bits, which is faster than comparing floats.
    #[inline]
    pub(crate) fn is_identity(self) -> bool {
        self.to_bits() == Self::IDENTITY.to_bits()
    }

    #[inline]
    pub(crate) fn to_bits(self) -> [u64; 2] {
        [self.position.to_bits(), self.rotation.direction().to_bits()]
    }

    /// Transforms a point. The result is computed in `f64` and rounded once to `f32`.
    #[inline]
    #[doc(alias = "transform_point")]
    pub fn apply(self, point: impl Into<[f32; 2]>) -> Vec2 {
        let [x, y] = point.into().map(f64::from);
        let (cos, sin) = (f64::from(self.rotation.cos), f64::from(self.rotation.sin));
        Vec2::new(
            (cos * x - sin * y + f64::from(self.position.x)) as f32,
            (cos * y + sin * x + f64::from(self.position.y)) as f32,
        )
    }
}

#[cfg(feature = "serde")]
mod stored {
    use super::{Rotation, Vec2};

    /// A rotation, stored as `[cos, sin]`.
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(transparent)]
    pub(super) struct Direction(Vec2);

    impl From<Rotation> for Direction {
        fn from(rotation: Rotation) -> Self {
            Self(rotation.direction())
        }
    }

    impl TryFrom<Direction> for Rotation {
        type Error = String;

        fn try_from(Direction(Vec2 { x: cos, y: sin }): Direction) -> Result<Self, String> {
            Self::from_cos_sin(cos, sin)
                .ok_or_else(|| format!("[{cos}, {sin}] is not the cosine and sine of an angle"))
        }
    }
}
