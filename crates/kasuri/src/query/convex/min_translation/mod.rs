//! Minimum translations out of concave shapes, or out of many shapes at once.
//!
//! The translations at which two convex parts overlap form a convex set, their Minkowski
//! [`difference`]. Those at which a point of one shape lies inside a concave polygon are covered by
//! convex pieces of its [`interior`]. A [`frontier`] finds the shortest translation outside all of
//! these. It asks only for the sets that cover its nearest point, so the full Minkowski sum is never
//! built.
//!
//! [`contact`] uses this for two shapes, and the mover for a body among obstacles.

mod contact;
mod difference;
mod frontier;
mod interior;
mod parts;
mod polygon;

pub(super) use contact::minimum_translation;
pub(crate) use difference::{Difference, Separation};
pub(crate) use frontier::Frontier;
pub(super) use interior::any_point_buried;
pub(crate) use parts::ConvexParts;
pub(crate) use polygon::HalfPlane;
