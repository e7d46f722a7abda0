//! How the library's buffers grow, and how they are brought into the cache.

pub(crate) const CACHE_LINE: usize = 64;

/// Makes room for `len` elements in all. It leaves a sixteenth to spare where `Vec` would double,
/// since a world's memory is a sum of such buffers.
#[inline]
pub(crate) fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        buffer.reserve_exact(len + len / 16 + 8 - buffer.len());
    }
}

/// Lengthens a scratch buffer, whose contents do not matter, to at least `len`.
#[inline]
pub(crate) fn lengthen<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.len() {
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
