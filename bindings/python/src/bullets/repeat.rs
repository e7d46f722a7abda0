//! Limits on how often a lasting contact counts.

use kasuri_game::{self as k, bullets as b};
use pyo3::prelude::*;

use super::crossfire::ShotHits;
use crate::arrays::{Ints, floats, ints};
use crate::convert::{Column, OneOrEach};
use crate::error::Result;
use crate::state::{Guarded, Reduced, load, reduce, store};

/// A rule for how often a lasting contact counts: the first time, and then after each cooldown of `every` frames.
#[pyclass(frozen, eq, hash, module = "kasuri")]
#[derive(PartialEq, Hash)]
pub struct Repeat(pub b::Repeat);

#[pymethods]
impl Repeat {
    /// The rule by which only the first time counts.
    #[classattr]
    const ONCE: Repeat = Repeat(b::Repeat::ONCE);

    #[new]
    #[pyo3(signature = (every, *, at_most = None))]
    fn new(every: u32, at_most: Option<u32>) -> Self {
        Self(at_most.into_iter().fold(b::Repeat::every(every), b::Repeat::at_most))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        reduce(&py.get_type::<Self>(), &store(&self.0)?)
    }

    #[staticmethod]
    fn _load(bytes: &[u8]) -> Result<Self> {
        load(bytes).map(Self)
    }
}

/// The columns of a `ShotHits`.
struct Hits(Column<i64>, Column<i64>, Column<f32>);

argument!(Hits, results.ShotHits, |object| {
    require!(object, results.ShotHits);
    let hits = Self(field!(object, shots), field!(object, targets), field!(object, times));
    k::Error::check_lengths(hits.0.len(), [hits.1.len(), hits.2.len()])?;
    Ok(hits)
});

/// A `Repeat` rule, with a tally for each bullet and target that have touched, by any ids of the game's.
///
/// `frame` is the game's own counter of frames. Call `forget` when a bullet is gone, to free its memory and its id.
#[pyclass(frozen, module = "kasuri")]
pub struct Ledger(Guarded<b::Ledger<i64, i64>>);

snapshots!(Ledger);

fn each(ids: &OneOrEach<i64>) -> &[i64] {
    match ids {
        OneOrEach::One(id) => std::slice::from_ref(id),
        OneOrEach::Each(ids) => ids,
    }
}

#[pymethods]
impl Ledger {
    #[new]
    fn new(rule: &Repeat) -> Self {
        Self(Guarded::new(b::Ledger::new(rule.0)))
    }

    /// Whether a contact of a bullet with a target counts in this frame. If so, it is recorded.
    fn counts(&self, bullet: i64, target: i64, frame: u64) -> Result<bool> {
        Ok(self.0.write()?.counts(bullet, target, frame as u32))
    }

    /// Keeps the hits of a `Crossfire` that count in this frame, and records them. The ids must last from frame to frame.
    fn count_hits(&self, hits: Hits, frame: u64) -> Result<ShotHits> {
        let (Hits(shots, targets, times), mut ledger) = (hits, self.0.write()?);
        let kept: Vec<_> = (0..shots.len())
            .filter(|&row| ledger.counts(shots[row], targets[row], frame as u32))
            .collect();
        let pick = |column: &[i64]| ints(kept.iter().map(|&row| column[row]));
        Ok(ShotHits(pick(&shots), pick(&targets), floats(kept.iter().map(|&row| times[row]))))
    }

    /// Keeps the bullets whose contact with one target counts in this frame, such as a scan's grazes, and records them.
    fn count_all(&self, bullets: Column<i64>, target: i64, frame: u64) -> Result<Ints> {
        let mut ledger = self.0.write()?;
        Ok(ints(
            bullets.0.into_iter().filter(|&bullet| ledger.counts(bullet, target, frame as u32)),
        ))
    }

    /// The number of times that a bullet has counted against a target.
    fn tally(&self, bullet: i64, target: i64) -> Result<u32> {
        Ok(self.0.read()?.tally(bullet, target).count())
    }

    /// Forgets a bullet, or an array of them.
    fn forget(&self, bullets: OneOrEach<i64>) -> Result {
        self.0.write().map(|mut ledger| each(&bullets).iter().for_each(|&it| ledger.forget(it)))
    }

    /// Forgets a target, or an array of them.
    fn forget_target(&self, targets: OneOrEach<i64>) -> Result {
        self.0
            .write()
            .map(|mut ledger| each(&targets).iter().for_each(|&it| ledger.forget_target(it)))
    }

    /// Forgets everything.
    fn clear(&self) -> Result {
        self.0.write().map(|mut ledger| ledger.clear())
    }

    fn __len__(&self) -> Result<usize> {
        Ok(self.0.read()?.len())
    }
}
