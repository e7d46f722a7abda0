//! XML in general, and the dungeon format.

mod cells;
mod comments;
pub(crate) mod escape;
mod extras;
mod parser;
mod read;
mod shapes;
mod tag;
mod words;
mod write;
mod writer;

pub(crate) use parser::{Parser, Piece, has_top_level_element, is_xml, root_name};
pub(crate) use read::read;
pub(crate) use shapes::{shape_from_text, shape_to_text};
pub(crate) use tag::Tag;
pub(crate) use words::joined;
pub(crate) use writer::Writer;

const VERSION: u32 = 1;
