//! Making, copying and storing the objects behind opaque pointers.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Buffer, Failure, Outcome};

/// Gives the caller a new object, or null if it cannot be made.
pub(crate) fn hand_over<T>(place: &mut *mut T, make: impl FnOnce() -> Outcome<T>) -> Outcome {
    *place = std::ptr::null_mut();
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
pub(crate) fn save(object: &impl Serialize, bytes: Buffer<'_, u8>) -> Outcome {
    bytes.fill_whole(serde_json::to_vec(object).map_err(Failure::invalid)?.into_iter())
}

pub(crate) fn load<T: DeserializeOwned>(bytes: &[u8]) -> Outcome<T> {
    serde_json::from_slice(bytes)
        .map_err(|error| Failure::invalid(format!("the snapshot cannot be loaded: {error}")))
}
