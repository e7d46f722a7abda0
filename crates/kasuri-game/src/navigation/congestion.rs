//! Congestion: where a crowd stood, as a cost for a flow field.
//!
//! All shortest ways around a corner touch that corner, so a crowd that follows them passes in single file. With a cost for
//! the floor that is taken, it fills the corridor instead, as in continuum crowds (Treuille, Cooper and Popović, 2006).

use kasuri::tiles::Chunk;
use kasuri::{Aabb, Circle, Error, Point, Shape, Vec2};

use super::graph::{Graph, UNIT_COST};
use super::lattice::Lattice;
use crate::Crowd;

/// The cost that a cell gains when agents cover all of it, and the most that it can gain.
const COST: f32 = 3.3;
pub(super) const MAX_DELAY: u8 = 3 * UNIT_COST as u8;

/// Where the agents of a crowd stood at one moment. A [flow field](super::FlowField::update_around) that knows this leads
/// them around their own queues, so that they fill wide corridors and use every door.
///
/// It is a part of the game's state: roll it back and save it with the crowd.
#[derive(Debug, Default, PartialEq)]
#[doc(alias("density", "traffic"))]
pub struct Congestion(pub(super) Vec<Circle>);

impl Congestion {
    /// A congestion with no agents.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Records where a crowd stands now. A flow field then searches again, so call this about four times a second.
    pub fn measure<T>(&mut self, crowd: &Crowd<T>) {
        self.0.clear();
        self.0.extend(crowd.iter().map(|(_, agent)| agent.circle()));
    }

    /// Subtracts an offset from every position, as [`Crowd::shift_origin`] does.
    ///
    /// # Errors
    /// Fails if a position would not be finite, or be beyond ±1e9. Nothing is changed in that case.
    pub fn shift_origin(&mut self, offset: impl Into<[f32; 2]>) -> Result<(), Error> {
        let offset = Vec2::of(offset);
        self.0.iter().try_for_each(|it| Shape::from(Point::new(it.center - offset)).validate())?;
        self.0.iter_mut().for_each(|circle| circle.center -= offset);
        Ok(())
    }

    /// Fills `delays` with the cost that each node gains from the agents in a region, or with nothing if there are no agents.
    pub(super) fn spread(
        &self,
        graph: &mut Graph,
        lattice: &Lattice,
        region: Aabb,
        delays: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let per_area =
            COST * UNIT_COST as f32 * std::f32::consts::PI / (lattice.size.x * lattice.size.y);
        delays.clear();
        for circle in self.0.iter().filter(|circle| region.contains(circle.center)) {
            let Some((cell, _)) = lattice.nearest(circle.center) else { continue };
            let node = graph.find(cell).map_or_else(|| graph.find_or_add(cell), Ok)?;
            if delays.len() <= node {
                delays.resize(graph.pages.len() * Chunk::AREA, 0);
            }
            let delay = (per_area * circle.radius * circle.radius + 0.5) as u8;
            delays[node] = delays[node].saturating_add(delay).min(MAX_DELAY);
        }
        Ok(())
    }
}

impl Clone for Congestion {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// The stored format. A change needs a new version, and old versions must still load.
#[cfg(feature = "serde")]
mod stored {
    use std::borrow::Cow;

    use kasuri::{Circle, Shape};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::Congestion;
    use crate::stored::known_version;

    const VERSION: u32 = 1;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Congestion")]
    struct Snapshot<'a> {
        #[serde(deserialize_with = "known_version::<_, VERSION>")]
        version: u32,
        circles: Cow<'a, [Circle]>,
    }

    impl Serialize for Congestion {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Snapshot { version: VERSION, circles: self.0[..].into() }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Congestion {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let circles = Snapshot::deserialize(deserializer)?.circles.into_owned();
            circles
                .iter()
                .try_for_each(|&it| Shape::from(it).validate())
                .map_err(de::Error::custom)?;
            Ok(Self(circles))
        }
    }
}
