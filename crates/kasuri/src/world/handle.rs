use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;

use crate::broad::{IdPair, pair_of};

/// Names a collider in a [`World`](crate::World).
///
/// Once the collider is removed its handle is *stale* for good: it finds nothing and changes
/// nothing, even when another collider takes its place. Handles are ordered by
/// [`index`](Self::index).
///
/// A handle belongs to one world and its clones. In another, it may name any collider.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Handle {
    pub(super) index: u32,
    pub(super) generation: NonZeroU32,
}

impl Handle {
    /// A small number that no other live collider of the world has, for indexing the game's own
    /// arrays. Indices count up from 0; those of removed colliders are used again, latest first.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// The handle as one number, which is never 0.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.index as u64) << 32 | self.generation.get() as u64
    }

    /// The handle that [`to_bits`](Self::to_bits) gave, or `None` if no handle gives that number.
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
/// Pairs of the same two colliders are equal, whatever their order and time.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pair {
    /// The collider whose mask asked for the other. If both did, the lower handle.
    pub a: Handle,
    /// The other collider.
    pub b: Handle,
    /// If one of them is [swept](crate::Collider::swept), the share of the way since the last step
    /// at which they first touched, from 0 to 1. Otherwise 0.
    pub time: f32,
}

impl Pair {
    /// The collider that `handle` touches, if it is one of the two.
    #[inline]
    pub fn other(self, handle: Handle) -> Option<Handle> {
        (self.a == handle).then_some(self.b).or((self.b == handle).then_some(self.a))
    }

    /// It holds a place until that is written.
    pub(super) const BLANK: Self = {
        let handle = Handle { index: 0, generation: NonZeroU32::MIN };
        Self { a: handle, b: handle, time: 0.0 }
    };

    /// What pairs are ordered by.
    #[inline]
    pub(super) fn key(self) -> IdPair {
        pair_of(self.a.index, self.b.index).min(pair_of(self.b.index, self.a.index))
    }
}

impl PartialEq for Pair {
    fn eq(&self, other: &Self) -> bool {
        (self.a, self.b) == (other.a, other.b) || (self.a, self.b) == (other.b, other.a)
    }
}

impl Eq for Pair {}

impl Hash for Pair {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
