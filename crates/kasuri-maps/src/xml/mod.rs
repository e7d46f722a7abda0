//! The XML parser and writer, and the dungeon format that is built on them.

mod attributes;
mod cells;
mod comments;
pub(crate) mod escape;
mod extras;
mod parser;
mod read;
mod shapes;
mod tag;
mod write;
mod writer;

pub(crate) use attributes::{joined, mask as mask_text, read_mask};
pub(crate) use parser::{Parser, Token, has_top_level_element, is_xml, root_name};
pub(crate) use read::{extras_from_text, read};
pub(crate) use shapes::{shape_from_text, shape_to_text};
pub(crate) use tag::Tag;
pub(crate) use write::extras_to_text;
pub(crate) use writer::XmlWriter;

/// Version 2 adds tiles with one-way shapes. A dungeon without them is written as version 1.
const VERSION: u32 = 2;
