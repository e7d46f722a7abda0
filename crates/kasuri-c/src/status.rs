//! Versions, statuses and errors.

use std::ffi::c_char;

/// The version of this header. It rises when something is added, and nothing is ever changed or taken
/// away. So any library whose `kasuri_abi_version()` is at least this will do.
pub const KASURI_ABI_VERSION: u32 = 2;

/// How a call went. Later versions may add more.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KasuriStatus {
    /// It is done.
    Ok = 0,
    /// A pointer that it needs is null.
    NullPointer = 1,
    /// A value is wrong: a kind that does not exist, a NaN, a negative size, or a file's contents.
    Invalid = 2,
    /// A handle or an id names nothing, or no longer does.
    Stale = 3,
    /// Nothing has that name or index.
    NotFound = 4,
    /// The results do not fit the buffer. The count says how many there are.
    BufferTooSmall = 5,
    /// Something is past one of the limits.
    TooLarge = 6,
    /// A file cannot be read or written.
    Io = 7,
    /// A file or an option needs a later version of the library.
    NewerVersion = 8,
    /// An editor's map does not say what its walls are. The message lists rules that could.
    NeedsRule = 9,
    /// A sealed map is to be read or written, but there is no key.
    NeedsKey = 10,
    /// The key is not that of the sealed file, or the file has been changed.
    WrongKey = 11,
    /// Kasuri has a bug. Free the objects that the call was given.
    Internal = 12,
}

/// Why a call failed. A call that succeeds does not write it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriError {
    /// What the call returned.
    pub status: KasuriStatus,
    /// The line in a file, from 1, or 0 if there is none.
    pub line: u32,
    /// The character in that line, from 1.
    pub column: u32,
    /// The cause and its place, as one line of UTF-8 that ends in a zero.
    pub message: [c_char; 2036],
}

/// The `KASURI_ABI_VERSION` of the library that is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_abi_version() -> u32 {
    KASURI_ABI_VERSION
}

/// The library's release, such as "0.1.0". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A few words for a `KasuriStatus`, never null. Do not free them. A `KasuriError` says more.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_status_message(status: i32) -> *const c_char {
    let messages = [
        (KasuriStatus::Ok, c"done"),
        (KasuriStatus::NullPointer, c"a pointer is null"),
        (KasuriStatus::Invalid, c"a value is not valid"),
        (KasuriStatus::Stale, c"a handle or an id is stale"),
        (KasuriStatus::NotFound, c"nothing has that name or index"),
        (KasuriStatus::BufferTooSmall, c"the buffer is too small"),
        (KasuriStatus::TooLarge, c"something is past a limit"),
        (KasuriStatus::Io, c"a file cannot be read or written"),
        (KasuriStatus::NewerVersion, c"a later version of Kasuri is needed"),
        (KasuriStatus::NeedsRule, c"the map needs a rule for its walls"),
        (KasuriStatus::NeedsKey, c"the map needs a key"),
        (KasuriStatus::WrongKey, c"the key is wrong, or the file has been changed"),
        (KasuriStatus::Internal, c"Kasuri has a bug"),
    ];
    let found = messages.iter().find(|(known, _)| *known as i32 == status);
    found.map_or(c"an unknown status", |(_, message)| message).as_ptr()
}
