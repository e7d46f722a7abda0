//! How often the same bullet counts against the same target.

/// A rule for grazes, or for the hits of a piercing shot, that go on for many frames.
///
/// It keeps no state. The game keeps a [`Tally`] with each bullet, one for each target; or a
/// [`Ledger`](super::Ledger) keeps them by id.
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

/// What a [`Repeat`] has counted of one bullet against one target. A new bullet starts with the
/// default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tally {
    count: u32,
    /// The frame that was counted last, if any was.
    frame: u32,
}

impl Tally {
    /// How many times it has counted.
    #[inline]
    pub const fn count(self) -> u32 {
        self.count
    }
}

impl Repeat {
    /// Only the first time counts.
    pub const ONCE: Self = Self::every(0).at_most(1);

    /// The first time counts, and then each that comes at least `frames` after the last that did.
    #[inline]
    pub const fn every(frames: u32) -> Self {
        Self { every: frames, at_most: None }
    }

    /// The same rule, up to `count` times. With 0, nothing counts.
    #[inline]
    #[must_use]
    pub const fn at_most(self, count: u32) -> Self {
        Self { at_most: Some(count), ..self }
    }

    /// Whether a graze or a hit in this frame counts. If so, it is noted in the tally.
    ///
    /// `frame` is the game's own frame counter, which may wrap.
    #[inline]
    pub fn counts(self, tally: &mut Tally, frame: u32) -> bool {
        let is_due = tally.count == 0 || frame.wrapping_sub(tally.frame) >= self.every;
        let counts = is_due && self.at_most.is_none_or(|most| tally.count < most);
        if counts {
            *tally = Tally { count: tally.count.saturating_add(1), frame };
        }
        counts
    }
}
