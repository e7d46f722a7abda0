//! How the library's buffers grow, and how they are brought into the cache.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::{Deref, DerefMut};

pub(crate) const CACHE_LINE: usize = 64;

/// It leaves a sixteenth to spare where `Vec` would double, since a world's memory is a sum of buffers.
#[inline]
fn capacity_for(len: usize) -> usize {
    len + len / 16 + 8
}

/// Makes room for `len` elements in all.
#[inline]
pub(crate) fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        buffer.reserve_exact(capacity_for(len) - buffer.len());
    }
}

/// Lengthens a scratch buffer, whose contents do not matter, to at least `len`.
#[inline]
pub(crate) fn lengthen<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.capacity() == 0 && len > 0 {
        // The system hands out zeros without touching them, so what is never used takes no memory.
        *buffer = vec![T::default(); capacity_for(len)];
        buffer.truncate(len);
    } else if len > buffer.len() {
        make_room(buffer, len);
        buffer.resize(len, T::default());
    }
}

#[inline]
pub(crate) fn push<T>(buffer: &mut Vec<T>, element: T) {
    make_room(buffer, buffer.len() + 1);
    buffer.push(element);
}

/// Reads values only to have their memory in the cache. A loop this short keeps many misses in
/// flight, where the code that needs the values would wait for each in turn.
#[inline(always)]
pub(crate) fn fetch(values: impl Iterator<Item = u64>) {
    std::hint::black_box(values.fold(0, |all, value| all ^ value));
}

/// Brings a slice into the cache in order, which the processor does far quicker than at random.
#[inline]
pub(crate) fn fetch_all<T: Copy + Into<u64>>(values: &[T]) {
    fetch(values.iter().step_by(CACHE_LINE / size_of::<T>()).map(|&value| value.into()));
}

/// Replaces a buffer's contents, and keeps its memory.
pub(crate) fn copy_into<T: Clone>(buffer: &mut Vec<T>, source: &[T]) {
    buffer.clear();
    make_room(buffer, source.len());
    buffer.extend_from_slice(source);
}

/// A hash table that grows only when it is told of more entries than ever before. One that is over
/// half full would also grow to be rid of removed entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roomy<T> {
    table: T,
    room: usize,
}

impl<K: Eq + Hash, V> Roomy<HashMap<K, V>> {
    #[inline]
    pub(crate) fn make_room(&mut self, len: usize) {
        if len > self.room {
            self.room = 2 * len + 2;
            self.table.reserve(2 * self.room - self.table.len());
        }
    }
}

impl<T> Deref for Roomy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.table
    }
}

impl<T> DerefMut for Roomy<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.table
    }
}
