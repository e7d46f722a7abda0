//! Questions about two shapes.

mod exact;
mod filter;
mod lanes;
mod overlaps;

pub(crate) use filter::SQUARE_STEPS;
pub use overlaps::overlaps;
pub(crate) use overlaps::views_overlap;
