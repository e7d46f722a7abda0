//! Keys, and sealing bytes.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use kasuri_maps::Key;

use crate::boundary::{Buffer, guard, list, text};
use crate::{KasuriError, KasuriStatus};

/// A game's secret, which seals and unseals its maps. One that ships in a game stops only casual
/// looking.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KasuriKey {
    /// Its bytes.
    pub bytes: [u8; 32],
}

impl std::fmt::Debug for KasuriKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(f)
    }
}

impl KasuriKey {
    pub(super) fn get(&self) -> Key {
        Key::from_bytes(self.bytes)
    }
}

/// A new key from the system's randomness.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_key_generate(
    key: Option<&mut MaybeUninit<KasuriKey>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(key).write(KasuriKey { bytes: Key::generate()?.to_bytes() });
        Ok(())
    })
}

/// The key in a text of 64 hexadecimal digits, as a key file has them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_key_parse(
    digits: *const c_char,
    key: Option<&mut MaybeUninit<KasuriKey>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let digits = unsafe { text(digits, "digits") }?;
        need!(key).write(KasuriKey { bytes: digits.parse::<Key>()?.to_bytes() });
        Ok(())
    })
}

/// Reads a key file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_key_load(
    path: *const c_char,
    key: Option<&mut MaybeUninit<KasuriKey>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let path = unsafe { text(path, "path") }?;
        need!(key).write(KasuriKey { bytes: Key::load(path)?.to_bytes() });
        Ok(())
    })
}

/// Writes a key file. It fails if the file exists, since the maps under the old key would be lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_key_save_new(
    key: Option<&KasuriKey>,
    path: *const c_char,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let path = unsafe { text(path, "path") }?;
        Ok(need!(key).get().save_new(path)?)
    })
}

/// Seals the bytes of a file. They come out differently each time, but equally long. Nothing is written
/// unless all of it fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_key_seal(
    key: Option<&KasuriKey>,
    contents: *const u8,
    content_count: usize,
    sealed: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let sealed = unsafe { Buffer::new(sealed, capacity, count, "sealed") }?;
        // SAFETY: the header's contract.
        let contents = unsafe { list(contents, content_count, "contents") }?;
        sealed.fill_whole(need!(key).get().seal(contents)?.into_iter())
    })
}

/// The bytes that were sealed. Room for `sealed_count` is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_key_unseal(
    key: Option<&KasuriKey>,
    sealed: *const u8,
    sealed_count: usize,
    contents: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let contents = unsafe { Buffer::new(contents, capacity, count, "contents") }?;
        // SAFETY: the header's contract.
        let sealed = unsafe { list(sealed, sealed_count, "sealed") }?;
        contents.fill_whole(need!(key).get().unseal(sealed)?.into_iter())
    })
}
