//! The stored format of a [`Mover`]. A change needs a new version, and old versions must still load.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Mover, Response, Settings};
use crate::error::Error;
use crate::layer::Mask;
use crate::math::{Pose, Vec2};
use crate::shape::{Shape, validate};
use crate::util::version::Version;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Mover")]
struct StoredMover {
    version: Version<1>,
    shape: Shape,
    pose: Pose,
    last_blocked: Vec2,
    layers: Mask,
    response: Response,
    nudge: f32,
    max_push: Option<f32>,
}

impl Serialize for Mover {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Settings { layers, response, nudge, max_push } = self.settings;
        let (shape, pose) =
            (self.local.shape.clone(), Pose::new(self.state.position, self.local.rotation));
        StoredMover {
            version: Version(1),
            shape,
            pose,
            last_blocked: self.state.last_blocked,
            layers,
            response,
            nudge,
            max_push,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Mover {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredMover::deserialize(deserializer)?.restore().map_err(de::Error::custom)
    }
}

impl StoredMover {
    fn restore(self) -> Result<Mover, Error> {
        // A move may have taken the body out of the range that `set_position` accepts.
        let position = self.pose.position;
        position.to_array().into_iter().try_for_each(|at| validate::finite("position", at))?;
        let mut mover = Mover::new(self.shape, Vec2::ZERO)?;
        mover.state.position = position;
        mover.set_last_blocked(self.last_blocked)?;
        mover.set_rotation(self.pose.rotation)?;
        mover.set_layers(self.layers);
        mover.set_response(self.response);
        mover.set_nudge(self.nudge)?;
        self.max_push.map(|distance| mover.set_max_push(distance)).transpose()?;
        Ok(mover)
    }
}
