use crate::math::bits::ones;
use crate::memory::{copy_into, lengthen};

/// A set of colliders' indices, one bit each.
#[derive(Debug, Default)]
pub(super) struct IdSet {
    words: Vec<u64>,
    len: usize,
}

impl IdSet {
    /// Makes room for the ids below `count`.
    pub(super) fn reserve(&mut self, count: usize) {
        lengthen(&mut self.words, count.div_ceil(64));
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        copy_into(&mut self.words, &source.words);
        self.len = source.len;
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn contains(&self, id: u32) -> bool {
        self.words[id as usize / 64] >> (id % 64) & 1 != 0
    }

    #[inline]
    pub(super) fn insert(&mut self, id: u32) {
        self.len += usize::from(!self.contains(id));
        self.words[id as usize / 64] |= 1 << (id % 64);
    }

    #[inline]
    pub(super) fn remove(&mut self, id: u32) {
        self.len -= usize::from(self.contains(id));
        self.words[id as usize / 64] &= !(1 << (id % 64));
    }

    /// Moves all of `other`, which has none of these ids, into this set.
    pub(super) fn absorb(&mut self, other: &mut Self) {
        for (word, others) in self.words.iter_mut().zip(&mut other.words) {
            *word |= std::mem::take(others);
        }
        self.len += std::mem::take(&mut other.len);
    }

    /// Visits the ids in ascending order.
    #[inline]
    pub(super) fn for_each(&self, mut visit: impl FnMut(u32)) {
        for (&word, first) in self.words.iter().zip((0..).step_by(64)) {
            ones(word).for_each(|place| visit(first + place as u32));
        }
    }
}
