use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;

use crate::broad_phase::{IdPair, pair_of};

/// The id of a collider in a [`World`](crate::World).
///
/// Once the collider is removed, its handle is *stale* for ever. A stale handle finds nothing and
/// changes nothing, even after another collider reuses its index. Handles are ordered by
/// [`index`](Self::index).
///
/// A handle belongs to one world and its clones. In another world, it may refer to any collider.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Handle {
    pub(super) index: u32,
    pub(super) generation: NonZeroU32,
}

impl Handle {
    /// A small number that is unique among the world's live colliders, for indexing the game's own
    /// arrays. Indices count up from 0. Those of removed colliders are reused, the most recent first.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// The handle as one number, which is never 0.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.index as u64) << 32 | self.generation.get() as u64
    }

    /// The handle from which [`to_bits`](Self::to_bits) made this number, or `None` if there is none.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { index: (bits >> 32) as u32, generation: NonZeroU32::new(bits as u32)? })
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle({}v{})", self.index, self.generation)
    }
}

/// Two colliders that touch.
///
/// Two pairs of the same colliders are equal, whatever their order and time.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pair {
    /// The collider whose mask contains the other's layer. If both masks do, it is the lower handle.
    pub a: Handle,
    /// The other collider.
    pub b: Handle,
    /// If a collider is [swept](crate::Collider::swept), the time of impact: a fraction from 0 to 1 of
    /// the motion since the last step. Otherwise 0.
    pub time: f32,
}

impl Pair {
    /// The other collider of the pair, if `handle` is one of the two.
    #[inline]
    pub fn other(self, handle: Handle) -> Option<Handle> {
        (self.a == handle).then_some(self.b).or((self.b == handle).then_some(self.a))
    }

    /// A placeholder that is overwritten.
    pub(super) const BLANK: Self = {
        let handle = Handle { index: 0, generation: NonZeroU32::MIN };
        Self { a: handle, b: handle, time: 0.0 }
    };

    /// The sort key of a pair.
    #[inline]
    pub(super) fn key(self) -> IdPair {
        pair_of(self.a.index, self.b.index).min(pair_of(self.b.index, self.a.index))
    }
}

impl PartialEq for Pair {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        // Without branches, since the outcome is unpredictable in a merge.
        let [a, b, c, d] =
            [self.a, self.b, other.a, other.b].map(|handle| handle.to_bits().rotate_left(32));
        ((a ^ c) | (b ^ d)).min((a ^ d) | (b ^ c)) == 0
    }
}

impl Eq for Pair {}

impl Hash for Pair {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
