use crate::math::bits::ones;
use crate::memory::{copy_into, lengthen};

/// A set of ids as bits. A few among a million are walked in a time that goes with the few.
#[derive(Debug, Default)]
pub(super) struct IdSet {
    words: Vec<u64>,
    /// A bit for each word that is not zero.
    summary: Vec<u64>,
    len: usize,
}

impl IdSet {
    /// Makes room for the ids below `count`.
    pub(super) fn reserve(&mut self, count: usize) {
        lengthen(&mut self.words, count.div_ceil(64));
        lengthen(&mut self.summary, count.div_ceil(64 * 64));
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        copy_into(&mut self.words, &source.words);
        copy_into(&mut self.summary, &source.summary);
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
        let word = id as usize / 64;
        self.len += usize::from(!self.contains(id));
        self.words[word] |= 1 << (id % 64);
        self.summary[word / 64] |= 1 << (word % 64);
    }

    #[inline]
    pub(super) fn remove(&mut self, id: u32) {
        let word = id as usize / 64;
        self.len -= usize::from(self.contains(id));
        self.words[word] &= !(1 << (id % 64));
        self.summary[word / 64] &= !(u64::from(self.words[word] == 0) << (word % 64));
    }

    #[cfg(feature = "parallel")]
    pub(super) fn clear(&mut self) {
        for (group, summary) in self.summary.iter_mut().enumerate() {
            ones(std::mem::take(summary)).for_each(|place| self.words[64 * group + place] = 0);
        }
        self.len = 0;
    }

    /// Moves all ids over from a set that shares none with this one.
    pub(super) fn absorb(&mut self, other: &mut Self) {
        for (group, (summary, others)) in
            self.summary.iter_mut().zip(&mut other.summary).enumerate()
        {
            *summary |= *others;
            for word in ones(std::mem::take(others)).map(|place| 64 * group + place) {
                self.words[word] |= std::mem::take(&mut other.words[word]);
            }
        }
        self.len += std::mem::take(&mut other.len);
    }

    /// Visits the ids in ascending order.
    #[inline]
    pub(super) fn for_each(&self, mut visit: impl FnMut(u32)) {
        for (group, &summary) in self.summary.iter().enumerate() {
            for word in ones(summary).map(|place| 64 * group + place) {
                ones(self.words[word]).for_each(|place| visit((64 * word + place) as u32));
            }
        }
    }
}
