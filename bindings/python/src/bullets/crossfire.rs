//! Many shots against many targets.

use kasuri_game::bullets::{self as b, Bullets};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::source::{Source, with_list};
use crate::arrays::{Floats, Ints, floats, ids};
use crate::convert::Id;
use crate::error::Result;
use crate::heaps::MAX_PAIRS;
use crate::state::{Guarded, Reduced, detach_for};

pub struct ShotHits(pub Ints, pub Ints, pub Floats);

record!(ShotHits, results.ShotHits, |ShotHits(shots, targets, times)| [shots, targets, times]);

fn search<S: Bullets<Key: Id>, T: Bullets<Key: Id>>(
    crossfire: &mut b::Crossfire,
    (shots, targets): (S, T),
    pierces: bool,
) -> Result<ShotHits> {
    let mut hits = Vec::new();
    if pierces {
        crossfire.all_hits_at_most(shots, targets, MAX_PAIRS, &mut hits)?;
    } else {
        crossfire.first_hits(shots, targets, &mut hits);
    }
    let (shots, targets) =
        (ids(hits.iter().map(|hit| hit.shot)), ids(hits.iter().map(|hit| hit.target)));
    Ok(ShotHits(shots, targets, floats(hits.iter().map(|hit| hit.time))))
}

/// Tests many shots against many targets. Each list is `Bullets`, a `Pool`, a `Crowd` or a list of shapes.
///
/// It holds only scratch memory. Keep one, so that this is reused.
#[pyclass(frozen, module = "kasuri")]
pub struct Crossfire(Guarded<b::Crossfire>);

impl Crossfire {
    fn hits(
        &self,
        py: Python<'_>,
        [shots, targets]: [Source; 2],
        pierces: bool,
    ) -> Result<ShotHits> {
        let (shots, targets, crossfire) = (shots.open()?, targets.open()?, &mut *self.0.write()?);
        detach_for(py, shots.len() + targets.len(), || {
            with_list!(&shots, |shots| with_list!(&targets, |targets| search(
                crossfire,
                (shots, targets),
                pierces
            )))
        })
    }
}

#[pymethods]
impl Crossfire {
    #[new]
    fn new() -> Self {
        Self(Guarded::default())
    }

    /// The first hit of each shot, sorted by shot. Of several at the same time, the lowest target wins.
    fn first_hits(&self, py: Python<'_>, shots: Source, targets: Source) -> Result<ShotHits> {
        self.hits(py, [shots, targets], false)
    }

    /// Every hit, for piercing shots, sorted by shot, then by time, and then by target.
    fn all_hits(&self, py: Python<'_>, shots: Source, targets: Source) -> Result<ShotHits> {
        self.hits(py, [shots, targets], true)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        Reduced(py.get_type::<Self>().into_any(), PyTuple::empty(py))
    }
}
