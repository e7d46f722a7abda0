//! Finding, among many boxes, those that may matter. It knows nothing of the shapes in them.
//!
//! Objects of like size are sorted into a hashed [`grid`], whose cell is chosen from a sample
//! ([`cell`]). Larger ones look themselves up in it, and then get a grid of their own ([`join`]).
//! A few objects need no grid ([`scan`]), and those at rest keep theirs ([`settled`]).
//! Questions about one place go to a [`tree`].

mod cell;
mod entry;
mod extent;
mod grid;
mod id_pair;
mod join;
mod kernels;
mod lookup;
mod reader;
mod ruler;
mod scan;
mod search;
mod settled;
mod sort;
mod tree;

pub(crate) use entry::MAX_IDS;
pub(crate) use extent::{Block, Extent, Extents};
pub(crate) use id_pair::{IdPair, pair_of, split_pair};
pub(crate) use join::Joiner;
pub(crate) use kernels::unrolled;
pub(crate) use ruler::Ruler;
pub(crate) use search::{BATCH_ROOM, Search};
pub(crate) use settled::Settled;
pub(crate) use tree::{Found, Item, Question, Tools, Tree, VisitOrder, scan_items};
