//! Limits on how often the same bullet counts against the same target.

/// A rule for how often a lasting contact counts, such as a graze or the hit of a piercing shot.
///
/// A rule has no state. Store a [`Tally`] with each bullet, one for each target, or let a
/// [`Ledger`](super::Ledger) store them by id.
///
/// ```
/// use kasuri::bullets::{Repeat, Tally};
///
/// let (rule, mut tally) = (Repeat::every(10).at_most(3), Tally::default());
/// let counted: Vec<u32> = (5..100).filter(|&frame| rule.counts(&mut tally, frame)).collect();
/// assert_eq!(counted, [5, 15, 25]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Repeat {
    every: u32,
    at_most: Option<u32>,
}

/// The state of a [`Repeat`] for one bullet and one target. A new bullet starts with the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tally {
    count: u32,
    /// The last frame that counted, if there was one.
    frame: u32,
}

impl Tally {
    /// The number of times that the contact has counted.
    #[inline]
    pub const fn count(self) -> u32 {
        self.count
    }
}

impl Repeat {
    /// The rule by which only the first time counts.
    pub const ONCE: Self = Self::every(0).at_most(1);

    /// The rule by which the first time counts, and then each that is at least `frames` after the last
    /// that counted.
    #[inline]
    pub const fn every(frames: u32) -> Self {
        Self { every: frames, at_most: None }
    }

    /// This rule, limited to `count` times. With 0, nothing counts.
    #[inline]
    #[must_use]
    pub const fn at_most(self, count: u32) -> Self {
        Self { at_most: Some(count), ..self }
    }

    /// Whether a graze or a hit in this frame counts. If so, it is recorded in the tally.
    ///
    /// `frame` is the game's own frame counter, which may wrap.
    #[inline]
    pub fn counts(self, tally: &mut Tally, frame: u32) -> bool {
        let is_due = tally.count == 0 || frame.wrapping_sub(tally.frame) >= self.every;
        let counts = is_due && self.at_most.is_none_or(|limit| tally.count < limit);
        if counts {
            *tally = Tally { count: tally.count.saturating_add(1), frame };
        }
        counts
    }
}
