//! Buffer growth and cache prefetching.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::{Deref, DerefMut};

pub(crate) const CACHE_LINE: usize = 64;

/// Leaves 1/16 spare where `Vec` would double, because a world's memory is the sum of many buffers.
#[inline]
fn capacity_for(len: usize) -> usize {
    len + len / 16 + 8
}

/// Reserves capacity for a total of `len` elements.
#[inline]
pub(crate) fn reserve_total<T>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        buffer.reserve_exact(capacity_for(len) - buffer.len());
    }
}

/// Grows a scratch buffer, whose contents do not matter, to at least `len` elements.
#[inline]
pub(crate) fn grow_scratch<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.capacity() == 0 && len > 0 {
        // The allocator returns zeroed pages without touching them, so unused parts take no memory.
        *buffer = vec![T::default(); capacity_for(len)];
        buffer.truncate(len);
    } else if len > buffer.len() {
        reserve_total(buffer, len);
        buffer.resize(len, T::default());
    }
}

#[inline]
pub(crate) fn push<T>(buffer: &mut Vec<T>, element: T) {
    reserve_total(buffer, buffer.len() + 1);
    buffer.push(element);
}

/// Loads values only to bring them into the cache. This short loop keeps many cache misses in flight,
/// while the code that needs the values would wait for each in turn.
#[inline(always)]
pub(crate) fn prefetch(values: impl Iterator<Item = u64>) {
    std::hint::black_box(values.fold(0, |all, value| all ^ value));
}

/// Brings a slice into the cache sequentially, which is much faster than random access.
#[inline]
pub(crate) fn prefetch_slice<T: Copy + Into<u64>>(values: &[T]) {
    prefetch(values.iter().step_by(CACHE_LINE / size_of::<T>()).map(|&value| value.into()));
}

/// Replaces a buffer's contents without freeing its memory.
pub(crate) fn copy_into<T: Clone>(buffer: &mut Vec<T>, source: &[T]) {
    buffer.clear();
    reserve_total(buffer, source.len());
    buffer.extend_from_slice(source);
}

/// A hash map that allocates only at a new peak of entries. It stays at most half full, because a
/// fuller map would reallocate to clear out removed entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct PresizedMap<T> {
    table: T,
    reserved: usize,
}

impl<K: Eq + Hash, V> PresizedMap<HashMap<K, V>> {
    #[inline]
    pub(crate) fn reserve_total(&mut self, len: usize) {
        if len > self.reserved {
            self.reserved = 2 * len + 2;
            self.table.reserve(2 * self.reserved - self.table.len());
        }
    }
}

impl<T> Deref for PresizedMap<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.table
    }
}

impl<T> DerefMut for PresizedMap<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.table
    }
}
