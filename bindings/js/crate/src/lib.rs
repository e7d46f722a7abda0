//! The WebAssembly module behind the TypeScript API in `../src`, which is its only caller.
//!
//! TypeScript checks the types of all arguments. A composite argument arrives as a record of numbers ([`input`]), and a
//! composite result leaves as one ([`output`]). So no call reads or makes JavaScript objects, which is slow.

mod bullets;
mod crowd;
mod error;
mod ids;
mod input;
#[cfg(feature = "full")]
mod maps;
mod navigation;
mod output;
mod shapes;
mod space;
mod state;
mod world;
