//! Vectors, rotations and poses.

use kasuri::{Pose, Rotation, Vec2};

/// A point or a vector.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriVec2 {
    /// The x coordinate.
    pub x: f32,
    /// The y coordinate. The y axis may point up or down.
    pub y: f32,
}

/// A rotation, stored as the direction of the rotated +x axis. The vector does not have to be
/// normalized, so a bullet's velocity can be used as its rotation. All zeros mean no rotation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriRotation {
    /// The cosine of the angle.
    pub cos: f32,
    /// The sine of the angle.
    pub sin: f32,
}

/// A rigid transform: a rotation about the origin, followed by a translation. All zeros mean the
/// identity.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriPose {
    /// The translation, which is where the shape's local origin moves to.
    pub position: KasuriVec2,
    /// The rotation, which is applied before the translation.
    pub rotation: KasuriRotation,
}

/// Returns the rotation by an angle in radians, from +x towards +y. Unlike `cosf` and `sinf`, this
/// gives bit-identical results on every platform.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_rotation_from_radians(angle: f32) -> KasuriRotation {
    Rotation::from_radians(angle).into()
}

/// Returns the rotation by an angle in degrees. Multiples of 90 are exact.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_rotation_from_degrees(angle: f32) -> KasuriRotation {
    Rotation::from_degrees(angle).into()
}

/// Returns the angle of a rotation in radians, from -pi to pi.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_rotation_radians(rotation: KasuriRotation) -> f32 {
    Rotation::from(rotation).radians()
}

/// Returns the direction of the rotated +x axis, as a unit vector.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_rotation_direction(rotation: KasuriRotation) -> KasuriVec2 {
    Rotation::from(rotation).direction().into()
}

impl From<KasuriVec2> for [f32; 2] {
    #[inline]
    fn from(KasuriVec2 { x, y }: KasuriVec2) -> Self {
        [x, y]
    }
}

impl From<KasuriVec2> for Vec2 {
    #[inline]
    fn from(KasuriVec2 { x, y }: KasuriVec2) -> Self {
        Self::new(x, y)
    }
}

impl From<Vec2> for KasuriVec2 {
    #[inline]
    fn from(vector: Vec2) -> Self {
        Self { x: vector.x, y: vector.y }
    }
}

impl From<KasuriRotation> for Rotation {
    #[inline]
    fn from(KasuriRotation { cos, sin }: KasuriRotation) -> Self {
        if sin == 0.0 && (cos == 0.0 || cos == 1.0) {
            return Self::IDENTITY;
        }
        Self::from_cos_sin(cos, sin).unwrap_or_else(|| Self::towards([cos, sin]))
    }
}

impl From<Rotation> for KasuriRotation {
    fn from(rotation: Rotation) -> Self {
        Self { cos: rotation.direction().x, sin: rotation.direction().y }
    }
}

impl From<KasuriPose> for Pose {
    #[inline]
    fn from(pose: KasuriPose) -> Self {
        Self::new(pose.position, pose.rotation)
    }
}

impl From<Pose> for KasuriPose {
    fn from(pose: Pose) -> Self {
        Self { position: pose.position.into(), rotation: pose.rotation.into() }
    }
}
