//! The stored formats of the shapes that have private fields. They keep every bit on which a result can
//! depend.

use serde::{Deserialize, Serialize};

use super::{Aabb, Beam, Circle, FramedBox, Obb, ObbForm, Polygon};
use crate::error::Error;
use crate::math::{Pose, Vec2};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Obb", rename_all = "snake_case")]
pub(super) enum StoredObb {
    Framed {
        #[serde(rename = "upright")]
        local: Aabb,
        pose: Pose,
    },
    Corners {
        corners: [Vec2; 4],
        half_size: Vec2,
    },
}

impl From<Obb> for StoredObb {
    fn from(obb: Obb) -> Self {
        match obb.form {
            ObbForm::Framed(FramedBox { local, pose }) => Self::Framed { local, pose },
            ObbForm::Corners { corners, half_size } => Self::Corners { corners, half_size },
        }
    }
}

impl From<StoredObb> for Obb {
    fn from(stored: StoredObb) -> Self {
        match stored {
            StoredObb::Framed { local, pose } => Self::framed(local, pose),
            StoredObb::Corners { corners, half_size } => {
                Self { form: ObbForm::Corners { corners, half_size } }
            }
        }
    }
}

/// A stored polygon includes its triangles. Rounding in a transform may have made its edges cross, so
/// it cannot be triangulated again.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Polygon")]
pub(super) struct StoredPolygon {
    points: Vec<Vec2>,
    triangles: Vec<[u32; 3]>,
}

impl From<Polygon> for StoredPolygon {
    fn from(polygon: Polygon) -> Self {
        Self { points: polygon.points().collect(), triangles: polygon.triangles().to_vec() }
    }
}

impl TryFrom<StoredPolygon> for Polygon {
    type Error = String;

    fn try_from(StoredPolygon { points, triangles }: StoredPolygon) -> Result<Self, String> {
        Self::check_points(&points).map_err(|error| error.to_string())?;
        match triangles.as_flattened().iter().find(|&&corner| corner as usize >= points.len()) {
            Some(corner) => {
                Err(format!("a triangle has point {corner} of a polygon with {}", points.len()))
            }
            None => Ok(Self::unplaced(points.into(), triangles.into())),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Beam")]
pub(super) struct StoredBeam {
    nodes: Vec<Circle>,
    harmless_ends: [f32; 2],
}

impl From<Beam> for StoredBeam {
    fn from(beam: Beam) -> Self {
        Self { nodes: beam.nodes().collect(), harmless_ends: beam.borrowed().harmless }
    }
}

impl TryFrom<StoredBeam> for Beam {
    type Error = Error;

    fn try_from(
        StoredBeam { nodes, harmless_ends: [start, end] }: StoredBeam,
    ) -> Result<Self, Error> {
        Ok(Self::new(nodes)?.with_harmless_ends(start, end))
    }
}
