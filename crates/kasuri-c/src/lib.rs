//! Kasuri's C interface. `include/kasuri.h` is generated from this crate, including its comments, so
//! the public items are documented for C programmers. Only the C interface is stable.
//!
//! # Safety
//!
//! All functions share the pointer rules at the top of the header: a pointer is null, or points to as
//! many items as its count says, and nothing that a call writes is in use elsewhere. A single item
//! arrives as an `Option` of a reference, and an output as one to a `MaybeUninit`, since C need not
//! initialize it. So a function is `unsafe` only if it follows a raw pointer: an argument, or one
//! inside a struct such as `KasuriShape`.

#![allow(unsafe_code, reason = "this is the C boundary")]
#![allow(clippy::missing_safety_doc, reason = "one contract covers all")]
#![allow(clippy::too_many_arguments, reason = "a list of results takes three")]

/// Unwraps a pointer argument, or returns a null-pointer failure that names it.
macro_rules! require {
    ($argument:ident) => {
        match $argument {
            Some(reference) => reference,
            None => return Err($crate::boundary::Failure::Null(stringify!($argument))),
        }
    };
}

mod boundary;

// The modules are in the order of the header's sections.
mod status;

mod field;

mod threads;

mod shapes;

mod query;

mod world;

mod bullets;

mod tiles;

mod mover;

mod maps;

pub use bullets::*;
pub use field::*;
pub use maps::*;
pub use mover::*;
pub use query::*;
pub use shapes::*;
pub use status::*;
pub use threads::*;
pub use tiles::*;
pub use world::*;
