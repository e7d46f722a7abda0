//! Finding the pairs of boxes that may overlap, among many. It knows nothing of shapes or layers.
//!
//! Objects of like size are sorted into a hashed [`grid`], whose cell is chosen from a sample
//! ([`cell`]). Larger ones look themselves up in it, and then get a grid of their own ([`join`]).
//! A few objects need no grid ([`scan`]), and those at rest keep theirs ([`settled`]).

mod cell;
mod entry;
mod extent;
mod grid;
mod id_pair;
mod join;
mod lookup;
mod reader;
mod scan;
mod search;
mod settled;
mod sort;

pub(crate) use entry::MAX_IDS;
pub(crate) use extent::{Block, Extent};
pub(crate) use id_pair::{IdPair, pair_of, split_pair};
pub(crate) use join::Joiner;
pub(crate) use search::{BATCH_ROOM, Search};
pub(crate) use settled::Settled;
