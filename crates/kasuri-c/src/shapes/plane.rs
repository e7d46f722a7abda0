//! Vectors, rotations and poses.

use kasuri::{Pose, Rotation, Vec2};

/// A point or a vector.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriVec2 {
    /// Along x.
    pub x: f32,
    /// Along y, which may point up or down.
    pub y: f32,
}

/// A turn, as the direction that +x takes. Any length will do, so a bullet's velocity is its rotation.
/// All zeros are no turn.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriRotation {
    /// The cosine of the angle.
    pub cos: f32,
    /// The sine of the angle.
    pub sin: f32,
}

/// Where a shape is put: turned about the origin, and then moved. All zeros leave it where it is.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriPose {
    /// Where the shape's origin ends up.
    pub position: KasuriVec2,
    /// The turn, which comes first.
    pub rotation: KasuriRotation,
}

/// A turn by an angle in radians, from +x towards +y. Unlike `cosf` and `sinf`, it has the same bits on
/// every platform.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_rotation_from_radians(angle: f32) -> KasuriRotation {
    Rotation::from_radians(angle).into()
}

/// The same in degrees. Multiples of 90 are exact.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_rotation_from_degrees(angle: f32) -> KasuriRotation {
    Rotation::from_degrees(angle).into()
}

/// A turn's angle in radians, from -pi to pi.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_rotation_radians(rotation: KasuriRotation) -> f32 {
    Rotation::from(rotation).radians()
}

/// Where +x points after a turn, as a unit vector.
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
