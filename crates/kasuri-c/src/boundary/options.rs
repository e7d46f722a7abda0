//! Structs that can grow: options, which start with their size, and those with reserved words.

use std::{ptr, slice};

use super::{Failure, Outcome};
use crate::KasuriStatus;

/// Far more than any version will have, so that a size which was never set is not believed.
const MOST_BYTES: usize = 1024;

#[cold]
fn too_new(type_name: &str) -> Failure {
    let message = format!("the {type_name} has an option that this version lacks");
    Failure::Other(KasuriStatus::NewerVersion, message)
}

/// Refuses what a later version has put there, since to ignore it would give a wrong answer.
#[inline]
pub(crate) fn check_reserved<const WORDS: usize>(
    reserved: [u32; WORDS],
    type_name: &str,
) -> Outcome {
    if reserved == [0; WORDS] { Ok(()) } else { Err(too_new(type_name)) }
}

/// # Safety
/// The struct is `repr(C)`, starts with its size as a `usize`, and is valid with any bits.
pub(crate) unsafe trait Options: Copy {
    const NAME: &'static str;
    const DEFAULT: Self;
    /// When a struct first grows, pin this to the size that it had, and put new fields beyond that.
    const FIRST_SIZE: usize = size_of::<Self>();

    fn check_size(size: usize) -> Outcome {
        if (Self::FIRST_SIZE..=MOST_BYTES).contains(&size) {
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
    /// Unless it is null, `options` points to room for `size` bytes.
    unsafe fn init(options: *mut Self, size: usize, name: &'static str) -> Outcome {
        if options.is_null() {
            return Err(Failure::Null(name));
        }
        Self::check_size(size)?;
        let (bytes, default) = (options.cast::<u8>(), Self::DEFAULT);
        // SAFETY: all of it lies within `size` bytes, which start with the size.
        unsafe {
            bytes.write_bytes(0, size);
            bytes
                .copy_from_nonoverlapping((&raw const default).cast(), size.min(size_of::<Self>()));
            options.cast::<usize>().write(size);
        }
        Ok(())
    }

    /// Reads the caller's version. What an earlier one lacks keeps its default, and what a later one
    /// adds must still be zero, as `init` left it.
    ///
    /// # Safety
    /// Unless it is null, `options` points to as many bytes as its size says.
    #[inline]
    unsafe fn read(options: *const Self, name: &'static str) -> Outcome<Self> {
        if options.is_null() {
            return Err(Failure::Null(name));
        }
        // SAFETY: it starts with its size.
        let size = unsafe { options.cast::<usize>().read() };
        Self::check_size(size)?;
        let (mut own, known) = (Self::DEFAULT, size.min(size_of::<Self>()));
        // SAFETY: it has `size` bytes, and any bits are valid.
        let unknown = unsafe {
            ptr::copy_nonoverlapping(options.cast::<u8>(), (&raw mut own).cast(), known);
            slice::from_raw_parts(options.cast::<u8>().add(known), size - known)
        };
        if unknown.iter().any(|&byte| byte != 0) {
            return Err(too_new(Self::NAME));
        }
        Ok(own)
    }

    /// # Safety
    /// As for [`read`](Self::read).
    unsafe fn read_or_default(options: *const Self) -> Outcome<Self> {
        if options.is_null() {
            return Ok(Self::DEFAULT);
        }
        // SAFETY: the contract is the same.
        unsafe { Self::read(options, "options") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each version of a struct has one more number.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Version<const NUMBERS: usize>(usize, [usize; NUMBERS]);

    // SAFETY: it is all numbers.
    unsafe impl Options for Version<2> {
        const NAME: &'static str = "Version";
        const DEFAULT: Self = Self(size_of::<Self>(), [7, 8]);
        const FIRST_SIZE: usize = size_of::<Version<1>>();
    }

    /// What the second version of a library makes of a caller's struct, once its last number is set.
    fn seen<const NUMBERS: usize>(last: usize) -> Result<[usize; 2], String> {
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
            (seen::<1>(3), seen::<2>(3), seen::<3>(0)),
            (Ok([3, 8]), Ok([7, 3]), Ok([7, 8]))
        );
        assert_eq!(seen::<3>(3), Err("the Version has an option that this version lacks".into()));
    }
}
