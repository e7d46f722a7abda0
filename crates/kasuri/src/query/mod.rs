//! Questions about two shapes.

mod exact;
mod filter;
mod lanes;
mod overlaps;

pub(crate) use filter::circles as circle_filter;
pub use overlaps::overlaps;
pub(crate) use overlaps::views_overlap;
