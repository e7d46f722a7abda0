//! Keys and encryption.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use kasuri_maps::Key;

use crate::boundary::{Buffer, guard, slice_arg, str_arg};
use crate::{KasuriError, KasuriStatus};

/// A secret key that seals (encrypts) and unseals a game's maps. A key that ships with the game can
/// be extracted, so it prevents only casual inspection.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KasuriKey {
    /// The bytes of the key.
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

/// Generates a key with the operating system's random number generator.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_key_generate(
    key: Option<&mut MaybeUninit<KasuriKey>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(key).write(KasuriKey { bytes: Key::generate()?.to_bytes() });
        Ok(())
    })
}

/// Parses a key from 64 hexadecimal digits, which is the format of a key file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_key_parse(
    digits: *const c_char,
    key: Option<&mut MaybeUninit<KasuriKey>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let digits = unsafe { str_arg(digits, "digits") }?;
        require!(key).write(KasuriKey { bytes: digits.parse::<Key>()?.to_bytes() });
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
        // SAFETY: the caller follows the header's pointer rules.
        let path = unsafe { str_arg(path, "path") }?;
        require!(key).write(KasuriKey { bytes: Key::load(path)?.to_bytes() });
        Ok(())
    })
}

/// Writes a key file. This fails if the file exists, because the maps that were sealed with the old
/// key would become unreadable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_key_save_new(
    key: Option<&KasuriKey>,
    path: *const c_char,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let path = unsafe { str_arg(path, "path") }?;
        Ok(require!(key).get().save_new(path)?)
    })
}

/// Seals (encrypts) the contents of a file. The output is different on each call, but has the same
/// length. If the buffer is too small, no bytes are written.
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
        // SAFETY: the caller follows the header's pointer rules.
        let sealed = unsafe { Buffer::new(sealed, capacity, count, "sealed") }?;
        // SAFETY: the caller follows the header's pointer rules.
        let contents = unsafe { slice_arg(contents, content_count, "contents") }?;
        sealed.fill_all_or_none(require!(key).get().seal(contents)?.into_iter())
    })
}

/// Unseals (decrypts) sealed bytes. A capacity of `sealed_count` is always enough.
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
        // SAFETY: the caller follows the header's pointer rules.
        let contents = unsafe { Buffer::new(contents, capacity, count, "contents") }?;
        // SAFETY: the caller follows the header's pointer rules.
        let sealed = unsafe { slice_arg(sealed, sealed_count, "sealed") }?;
        contents.fill_all_or_none(require!(key).get().unseal(sealed)?.into_iter())
    })
}
