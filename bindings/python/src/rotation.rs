//! Rotations.

use kasuri_game::{self as k, Vec2};
use pyo3::prelude::*;

use crate::convert::{Arg, xy};
use crate::error::{Result, invalid};
use crate::state::{Reduced, load, reduce, store};

pub const UNROTATED: Arg<k::Rotation> = Arg(k::Rotation::IDENTITY);

/// A rotation from +x towards +y. Whatever takes a rotation also takes an angle in radians.
#[pyclass(frozen, eq, module = "kasuri")]
#[derive(PartialEq)]
pub struct Rotation(pub k::Rotation);

fn finite(angle: f32) -> Result<f32> {
    angle.is_finite().then_some(angle).ok_or_else(|| invalid(format!("an angle cannot be {angle}")))
}

#[pymethods]
impl Rotation {
    #[new]
    fn new(radians: f32) -> Result<Self> {
        Ok(Self(finite(radians)?.into()))
    }

    /// The rotation by an angle in degrees. Multiples of 90 are exact.
    #[staticmethod]
    fn from_degrees(degrees: f32) -> Result<Self> {
        Ok(Self(k::Rotation::from_degrees(finite(degrees)?)))
    }

    /// The rotation that takes +x to a direction. A zero vector gives no rotation.
    #[staticmethod]
    fn towards(direction: Arg<Vec2>) -> Self {
        Self(k::Rotation::towards(direction))
    }

    /// The angle, from -π to π.
    #[getter]
    fn radians(&self) -> f32 {
        self.0.radians()
    }

    /// The direction of +x after the rotation: the cosine and the sine.
    #[getter]
    fn direction(&self) -> (f32, f32) {
        xy(self.0.direction())
    }

    fn __repr__(&self) -> String {
        format!("Rotation({:?})", self.0.radians())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        reduce(&py.get_type::<Self>(), &store(&self.0)?)
    }

    #[staticmethod]
    fn _load(bytes: &[u8]) -> Result<Self> {
        load(bytes).map(Self)
    }
}

argument!(Arg<k::Rotation>, hints.RotationLike, |object| match object.cast::<Rotation>() {
    Ok(rotation) => Ok(Arg(rotation.get().0)),
    Err(_) => Ok(Arg(Rotation::new(object.extract()?)?.0)),
});
