//! Extensible structs: option structs, which start with their size, and structs with reserved
//! words.

use std::{ptr, slice};

use super::{CallResult, Failure};
use crate::KasuriStatus;

/// An upper limit far above any real struct size, which catches an uninitialized `size`.
const MAX_STRUCT_SIZE: usize = 1024;

#[cold]
fn unknown_option(type_name: &str) -> Failure {
    let message = format!("the {type_name} has an option that this version lacks");
    Failure::Other(KasuriStatus::NewerVersion, message)
}

/// Rejects reserved words that are not zero. They hold a newer version's option, and ignoring it
/// would give a wrong result.
#[inline]
pub(crate) fn check_reserved<const WORDS: usize>(
    reserved: [u32; WORDS],
    type_name: &str,
) -> CallResult {
    if reserved == [0; WORDS] { Ok(()) } else { Err(unknown_option(type_name)) }
}

/// # Safety
/// The struct is `repr(C)`, starts with its size as a `usize`, and is valid with any bits.
pub(crate) unsafe trait Options: Copy {
    const NAME: &'static str;
    const DEFAULT: Self;
    /// The size of the struct's first version. When the struct first grows, set this to its old
    /// size and add the new fields after it.
    const MIN_SIZE: usize = size_of::<Self>();

    fn check_size(size: usize) -> CallResult {
        if (Self::MIN_SIZE..=MAX_STRUCT_SIZE).contains(&size) {
            return Ok(());
        }
        Err(Failure::invalid(format!(
            "{size} is not the size of a {}: set it up with its `init` function",
            Self::NAME
        )))
    }

    /// Writes the defaults into the caller's version of the struct.
    ///
    /// # Safety
    /// Unless it is null, `options` points to writable memory for `size` bytes.
    unsafe fn init(options: *mut Self, size: usize, name: &'static str) -> CallResult {
        if options.is_null() {
            return Err(Failure::Null(name));
        }
        Self::check_size(size)?;
        let (bytes, default) = (options.cast::<u8>(), Self::DEFAULT);
        // SAFETY: every write is within the `size` bytes of the struct.
        unsafe {
            bytes.write_bytes(0, size);
            bytes
                .copy_from_nonoverlapping((&raw const default).cast(), size.min(size_of::<Self>()));
            options.cast::<usize>().write(size);
        }
        Ok(())
    }

    /// Reads the caller's version of the struct. Fields that an older version lacks keep their
    /// defaults. Fields that a newer version adds must still be zero, as `init` left them.
    #[inline]
    unsafe fn read(options: *const Self, name: &'static str) -> CallResult<Self> {
        if options.is_null() {
            return Err(Failure::Null(name));
        }
        // SAFETY: the struct starts with its size.
        let size = unsafe { options.cast::<usize>().read() };
        Self::check_size(size)?;
        let (mut result, known) = (Self::DEFAULT, size.min(size_of::<Self>()));
        // SAFETY: the struct has `size` bytes, and any bits are valid.
        let unknown = unsafe {
            ptr::copy_nonoverlapping(options.cast::<u8>(), (&raw mut result).cast(), known);
            slice::from_raw_parts(options.cast::<u8>().add(known), size - known)
        };
        if unknown.iter().any(|&byte| byte != 0) {
            return Err(unknown_option(Self::NAME));
        }
        Ok(result)
    }

    /// # Safety
    /// The same as for [`read`](Self::read).
    unsafe fn read_or_default(options: *const Self) -> CallResult<Self> {
        if options.is_null() {
            return Ok(Self::DEFAULT);
        }
        // SAFETY: the caller guarantees the same conditions.
        unsafe { Self::read(options, "options") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A test struct. Each version has one more number than the previous one.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Version<const NUMBERS: usize>(usize, [usize; NUMBERS]);

    // SAFETY: it is all numbers.
    unsafe impl Options for Version<2> {
        const NAME: &'static str = "Version";
        const DEFAULT: Self = Self(size_of::<Self>(), [7, 8]);
        const MIN_SIZE: usize = size_of::<Version<1>>();
    }

    /// Returns what version 2 of the library reads from a caller's struct whose last number is
    /// `last`.
    fn read_by_version_2<const NUMBERS: usize>(last: usize) -> Result<[usize; 2], String> {
        let mut guarded = (Version(0, [9; NUMBERS]), 9);
        let options = (&raw mut guarded.0).cast::<Version<2>>();
        // SAFETY: the size is that of the struct.
        let read = unsafe {
            Version::<2>::init(options, size_of::<Version<NUMBERS>>(), "it").unwrap();
            options.cast::<usize>().add(NUMBERS).write(last);
            Version::<2>::read(options, "it")
        };
        assert_eq!(guarded.1, 9);
        read.map(|version| version.1).map_err(|failure| failure.to_string())
    }

    #[test]
    fn earlier_and_later_versions_are_read() {
        assert_eq!(
            (read_by_version_2::<1>(3), read_by_version_2::<2>(3), read_by_version_2::<3>(0)),
            (Ok([3, 8]), Ok([7, 3]), Ok([7, 8]))
        );
        assert_eq!(
            read_by_version_2::<3>(3),
            Err("the Version has an option that this version lacks".into())
        );
    }
}
