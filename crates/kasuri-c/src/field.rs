//! Reading the game's own arrays in place.

use std::ffi::c_void;
use std::marker::PhantomData;

use crate::boundary::{Failure, Outcome};

/// In bytes. The processor does not fetch across the end of a page by itself.
const FETCH_AHEAD: usize = 2048;

/// One value of each item in the game's own array, which is read in place. `KASURI_FIELD` makes one
/// for a member of an array of structs, and `KASURI_ARRAY` for a plain array.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriField {
    /// The first item's value, or null where the field may be left out. It need not be aligned.
    pub first: *const c_void,
    /// The bytes from one item to the next. With 0, all items share the one value.
    pub stride: usize,
}

impl KasuriField {
    pub(crate) const ABSENT: Self = Self { first: std::ptr::null(), stride: 0 };

    /// # Safety
    /// Unless it is null, it has `count` values of type `T` that do not change for `'a`.
    pub(crate) unsafe fn optional<'a, T: Copy>(
        self,
        count: usize,
        name: &'static str,
    ) -> Outcome<Option<Strided<'a, T>>> {
        let Self { first, stride } = self;
        if first.is_null() {
            return Ok(None);
        } else if stride != 0 && stride < size_of::<T>() {
            let size = size_of::<T>();
            return Err(Failure::invalid(format!(
                "`{name}` has a stride of {stride} bytes, but its values take {size}"
            )));
        } else if count > isize::MAX as usize / stride.max(size_of::<T>()) {
            return Err(Failure::invalid(format!("`{name}` cannot have {count} items")));
        }
        Ok(Some(Strided { first: first.cast(), stride, count, items: PhantomData }))
    }

    /// # Safety
    /// As for [`optional`](Self::optional).
    pub(crate) unsafe fn required<'a, T: Copy>(
        self,
        count: usize,
        name: &'static str,
    ) -> Outcome<Strided<'a, T>> {
        // SAFETY: the contract is the same.
        match unsafe { self.optional(count, name) }? {
            Some(values) => Ok(values),
            None if count == 0 => Ok(Strided::EMPTY),
            None => Err(Failure::Null(name)),
        }
    }
}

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
