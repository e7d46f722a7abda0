//! How the library's buffers grow.

/// Makes room for `len` elements in all. It leaves an eighth to spare where `Vec` would double,
/// since a world's memory is a sum of such buffers.
#[inline]
pub(crate) fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        buffer.reserve_exact(len + len / 8 + 8 - buffer.len());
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
