//! Making, copying and storing the objects behind opaque pointers.

use std::mem::MaybeUninit;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Buffer, Failure, Outcome, list};

/// Gives the caller a new object, or null if it cannot be made.
pub(crate) fn hand_over<T>(
    place: &mut MaybeUninit<*mut T>,
    make: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    let place = place.write(std::ptr::null_mut());
    *place = Box::into_raw(Box::new(make()?));
    Ok(())
}

/// # Safety
/// Each pointer is null or a live object. They may be the same.
pub(crate) unsafe fn copy<T>(
    target: *mut T,
    source: *const T,
    assign: impl FnOnce(&mut T, &T),
) -> Outcome {
    if target.is_null() || !std::ptr::eq(target, source) {
        // SAFETY: they are two objects, or null.
        let (target, source) = unsafe { (target.as_mut(), source.as_ref()) };
        assign(need!(target), need!(source));
    }
    Ok(())
}

/// A snapshot is the JSON of the library's stored form.
///
/// # Safety
/// As for [`Buffer::new`].
pub(crate) unsafe fn save<'a, T: Serialize + 'a>(
    object: impl FnOnce() -> Outcome<&'a T>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Outcome {
    // SAFETY: the contract is the same.
    let bytes = unsafe { Buffer::new(bytes, capacity, count, "bytes") }?;
    bytes.fill_whole(serde_json::to_vec(object()?).map_err(Failure::invalid)?.into_iter())
}

/// Gives the caller the object that `wrap` makes of a snapshot.
///
/// # Safety
/// As for [`list`].
pub(crate) unsafe fn load<T: DeserializeOwned, U>(
    bytes: *const u8,
    count: usize,
    place: &mut MaybeUninit<*mut U>,
    wrap: impl FnOnce(T) -> U,
) -> Outcome {
    hand_over(place, || {
        // SAFETY: the contract is the same.
        let inner = serde_json::from_slice(unsafe { list(bytes, count, "bytes") }?);
        inner
            .map(wrap)
            .map_err(|error| Failure::invalid(format!("the snapshot cannot be loaded: {error}")))
    })
}
