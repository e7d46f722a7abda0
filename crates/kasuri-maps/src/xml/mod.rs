//! XML in general, and the dungeon format.

mod cells;
mod escape;
mod parser;
mod read;
mod shapes;
mod tag;
mod words;
mod write;
mod writer;

pub(crate) use read::read;

const VERSION: u32 = 1;
