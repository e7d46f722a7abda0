//! Lists and texts in the caller's memory.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::slice;

use super::{Failure, Outcome};

/// Refuses a count that no array can have, such as a negative one that was converted.
fn check_count<T>(items: *const T, count: usize, name: &'static str) -> Outcome {
    if items.is_null() {
        Err(Failure::Null(name))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(Failure::invalid(format!("`{name}` cannot have {count} items")))
    } else {
        Ok(())
    }
}

/// # Safety
/// Unless it is null, `items` points to `count` items that do not change for `'a`.
pub(crate) unsafe fn list<'a, T>(
    items: *const T,
    count: usize,
    name: &'static str,
) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_count(items, count, name)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts(items, count) })
}

/// # Safety
/// Unless it is null, `start` points to bytes that end in a zero and do not change for `'a`.
pub(crate) unsafe fn optional_text<'a>(
    start: *const c_char,
    name: &'static str,
) -> Outcome<Option<&'a str>> {
    if start.is_null() {
        return Ok(None);
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    let text = unsafe { CStr::from_ptr(start) }.to_str();
    text.map(Some).map_err(|error| {
        Failure::invalid(format!("`{name}` is not UTF-8, from byte {} on", error.valid_up_to()))
    })
}

/// # Safety
/// As for [`optional_text`].
pub(crate) unsafe fn text<'a>(start: *const c_char, name: &'static str) -> Outcome<&'a str> {
    // SAFETY: the contract is the same.
    unsafe { optional_text(start, name) }?.ok_or(Failure::Null(name))
}

/// Where a list of results goes.
pub(crate) struct Buffer<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    count: &'a mut MaybeUninit<usize>,
}

impl<'a, T> Buffer<'a, T> {
    /// # Safety
    /// Unless it is null, `items` points to room for `capacity` items that nothing else uses for `'a`.
    pub(crate) unsafe fn new(
        items: *mut T,
        capacity: usize,
        count: Option<&'a mut MaybeUninit<usize>>,
        name: &'static str,
    ) -> Outcome<Self> {
        let count = need!(count);
        if capacity == 0 {
            return Ok(Self { room: &mut [], count });
        }
        check_count(items, capacity, name)?;
        // SAFETY: it is not null, and the caller vouches for the rest.
        Ok(Self { room: unsafe { slice::from_raw_parts_mut(items.cast(), capacity) }, count })
    }

    /// Writes the count, and fails if so many do not fit.
    fn announce(&mut self, needed: usize) -> Outcome {
        self.count.write(needed);
        let capacity = self.room.len();
        if needed > capacity { Err(Failure::TooSmall { needed, capacity }) } else { Ok(()) }
    }

    /// Writes as many as fit.
    #[inline]
    pub(crate) fn fill(mut self, items: impl IntoIterator<Item = impl Into<T>>) -> Outcome {
        let (mut items, mut written) = (items.into_iter(), 0);
        for (place, item) in self.room.iter_mut().zip(&mut items) {
            place.write(item.into());
            written += 1;
        }
        self.announce(written + items.count())
    }

    /// The same, and quicker, for a slice.
    #[inline]
    pub(crate) fn fill_from<'b, U>(mut self, items: &'b [U]) -> Outcome
    where
        T: From<&'b U>,
    {
        self.room.iter_mut().zip(items).for_each(|(place, item)| _ = place.write(item.into()));
        self.announce(items.len())
    }

    /// Writes all or none, for items that own something or are of no use in part.
    pub(crate) fn fill_whole(mut self, items: impl ExactSizeIterator<Item = T>) -> Outcome {
        self.announce(items.len())?;
        self.fill(items)
    }
}

impl Buffer<'_, c_char> {
    /// Writes a text and its final zero, or if that does not fit an empty one.
    pub(crate) fn fill_text(mut self, text: &str) -> Outcome {
        if let Some(first) = self.room.first_mut() {
            first.write(0);
        }
        self.announce(text.len() + 1)?;
        self.fill(text.bytes().chain([0]).map(|byte| byte as c_char))
    }
}
