//! Reading values of one type in place.

use std::marker::PhantomData;

use crate::boundary::{Failure, Outcome};

/// In bytes. The processor does not fetch across the end of a page by itself.
const FETCH_AHEAD: usize = 2048;

/// A field that has been checked.
#[derive(Clone, Copy)]
pub(crate) struct Strided<'a, T> {
    first: *const T,
    stride: usize,
    count: usize,
    items: PhantomData<&'a T>,
}

// SAFETY: it only reads, and by the header's contract nothing changes the values, or what they point to.
unsafe impl<T> Send for Strided<'_, T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Strided<'_, T> {}

impl<'a, T: Copy> Strided<'a, T> {
    const EMPTY: Self =
        Self { first: std::ptr::dangling(), stride: size_of::<T>(), count: 0, items: PhantomData };

    /// # Safety
    /// Unless it is null, `first` leads to `count` values that do not change for `'a`.
    #[inline]
    pub(super) unsafe fn new(
        first: *const T,
        stride: usize,
        count: usize,
        name: &'static str,
    ) -> Outcome<Self> {
        let size = size_of::<T>();
        if first.is_null() {
            return if count == 0 { Ok(Self::EMPTY) } else { Err(Failure::Null(name)) };
        } else if stride != 0 && stride < size {
            return Err(Failure::invalid(format!(
                "`{name}` has a stride of {stride} bytes, but its values take {size}"
            )));
        } else if count > isize::MAX as usize / stride.max(size) {
            return Err(Failure::invalid(format!(
                "`{name}` cannot have {count} items with a stride of {stride} bytes"
            )));
        }
        Ok(Self { first, stride, count, items: PhantomData })
    }

    /// The converted values, which replace the contents of `buffer`. A shared value stays shared.
    pub(super) fn convert<U>(
        self,
        buffer: &mut Vec<U>,
        convert: impl Fn(T) -> U,
    ) -> Strided<'_, U> {
        buffer.clear();
        match (self.shared(), self.as_slice()) {
            (Some(value), _) => buffer.push(convert(value)),
            (_, Some(plain)) => buffer.extend(plain.iter().copied().map(convert)),
            _ => buffer.extend(self.iter().map(convert)),
        }
        let stride = if self.stride == 0 { 0 } else { size_of::<U>() };
        Strided { first: buffer.as_ptr(), stride, count: self.count, items: PhantomData }
    }

    /// # Safety
    /// The index is below the count that the field was checked with.
    #[inline(always)]
    pub(crate) unsafe fn at(self, index: usize) -> T {
        debug_assert!(index < self.count);
        // SAFETY: it has that many values.
        unsafe { self.first.byte_add(index * self.stride).read_unaligned() }
    }

    #[inline(always)]
    pub(crate) fn get(self, index: usize) -> Option<T> {
        // SAFETY: the index is checked.
        (index < self.count).then(|| unsafe { self.at(index) })
    }

    #[inline(always)]
    pub(crate) fn iter(self) -> impl Iterator<Item = T> {
        // SAFETY: the indices are below the count.
        (0..self.count).map(move |index| unsafe { self.at(index) })
    }

    pub(crate) fn as_slice(self) -> Option<&'a [T]> {
        let is_plain = self.stride == size_of::<T>() && self.first.is_aligned();
        // SAFETY: the values are aligned and side by side.
        is_plain.then(|| unsafe { std::slice::from_raw_parts(self.first, self.count) })
    }

    /// These values and the `next` ones as one field, if each item has them side by side.
    pub(crate) fn paired_with(self, next: Self) -> Option<Strided<'a, [T; 2]>> {
        let Self { first, stride, count, .. } = self;
        let are_paired =
            (next.first, next.stride, next.count) == (first.wrapping_add(1), stride, count);
        are_paired.then_some(Strided { first: first.cast(), stride, count, items: PhantomData })
    }

    pub(crate) fn has_stride_of<U>(self, other: Strided<'_, U>) -> bool {
        self.stride == other.stride
    }

    /// The same as [`at`](Self::at). The compiler then keeps one stride for both fields.
    ///
    /// # Safety
    /// As for that, and it [has the other's stride](Self::has_stride_of).
    #[inline(always)]
    pub(crate) unsafe fn at_stride_of<U>(self, other: Strided<'_, U>, index: usize) -> T {
        // SAFETY: the stride is its own.
        unsafe { Self { stride: other.stride, ..self }.at(index) }
    }

    /// Asks for the memory of a later item, so that waiting for it overlaps with the work on these.
    #[inline(always)]
    pub(crate) fn fetch_ahead(self, index: usize) {
        let later = self.first.wrapping_byte_add(index * self.stride + FETCH_AHEAD);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: it is only a hint, which any address will do for.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(later.cast())
        };
        _ = later;
    }

    /// The value that all items share, if they do.
    pub(crate) fn shared(self) -> Option<T> {
        self.get(0).filter(|_| self.stride == 0)
    }
}
