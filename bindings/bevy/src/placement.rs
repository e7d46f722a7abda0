//! A `Transform` in the xy plane, split into the pose of a body and the stretch of its shape.
//!
//! The two are composed separately down a hierarchy. So a body that only moves or turns keeps the very same shape.

use bevy_math::{Mat2, Mat3, Quat, Vec2};
use bevy_transform::components::Transform;
use kasuri_game::{Error, Pose, Rotation, Shape};

/// A quaternion for a multiple of 90° leaves a sine or a cosine below this in place of 0.
const RESIDUE: f32 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub(crate) pose: Pose,
    /// The scale, mirroring and skew that come before the pose.
    pub(crate) stretch: Mat2,
}

/// A unit vector without the residue of a quarter turn.
fn clean(axis: Vec2) -> Vec2 {
    axis.map(|part| if (part - part.round()).abs() < RESIDUE { part.round() } else { part })
}

fn matrix(rotation: Rotation) -> Mat2 {
    let x: Vec2 = rotation.direction().to();
    Mat2::from_cols(x, x.perp())
}

impl Placement {
    pub(crate) const IDENTITY: Self = Self { pose: Pose::IDENTITY, stretch: Mat2::IDENTITY };

    #[inline]
    pub(crate) fn of(&Transform { translation, rotation, scale }: &Transform) -> Self {
        let (position, stretch) = (translation.truncate(), Mat2::from_diagonal(scale.truncate()));
        if rotation == Quat::IDENTITY {
            return Self { pose: Pose::at(position), stretch };
        }
        let [x, y, z, w] = rotation.to_array();
        if [x, y] == [0.0; 2] {
            let residue = |part: f32| if part.abs() < RESIDUE { 0.0 } else { part };
            let direction = Vec2::new(w * w - z * z, 2.0 * w * z).map(residue);
            return Self { pose: Pose::new(position, Rotation::towards(direction)), stretch };
        }
        // A turn out of the plane, as for a sprite that faces the other way, is projected into it.
        let Mat3 { x_axis, y_axis, .. } = Mat3::from_quat(rotation);
        let projected = Mat2::from_cols(clean(x_axis.truncate()), clean(y_axis.truncate()));
        Self { pose: Pose::at(position), stretch: projected * stretch }
    }

    /// The placement of a child.
    #[inline]
    pub(crate) fn then(&self, child: &Self) -> Self {
        let position = self.pose.apply(self.stretch * child.position());
        let ([xx, xy, yx, yy], turn) = (self.stretch.to_cols_array(), child.pose.rotation);
        let (rotation, stretch) = if turn == Rotation::IDENTITY {
            (self.pose.rotation, self.stretch)
        } else if [xy, yx] == [0.0; 2] && xx.abs() == yy.abs() {
            // A uniform scale commutes with a turn, and a mirror reverses it.
            (if xx == yy { turn } else { turn.inverse() }.then(self.pose.rotation), self.stretch)
        } else {
            (self.pose.rotation, self.stretch * matrix(turn))
        };
        Self { pose: Pose::new(position, rotation), stretch: stretch * child.stretch }
    }

    #[inline]
    pub(crate) fn position(&self) -> Vec2 {
        self.pose.position.to()
    }

    /// The frame of a body's shapes and hit boxes.
    pub(crate) fn without_pose(&self) -> Self {
        Self { pose: Pose::IDENTITY, ..*self }
    }

    /// The translation that puts a child at a position. It is not finite if a scale is 0.
    pub(crate) fn to_local(self, position: Vec2) -> Vec2 {
        let offset = matrix(self.pose.rotation).transpose() * (position - self.position());
        self.stretch.inverse() * offset
    }

    pub(crate) fn apply(&self, shape: &Shape) -> Result<Shape, Error> {
        let shape = shape.stretched(self.stretch.x_axis, self.stretch.y_axis)?;
        Ok(if self.pose == Pose::IDENTITY { shape } else { shape.placed(self.pose) })
    }
}
