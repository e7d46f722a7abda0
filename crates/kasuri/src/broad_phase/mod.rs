//! The broad phase: finds the boxes that may overlap. It knows nothing of the shapes inside them.
//!
//! | Module | Job |
//! |---|---|
//! | [`grid`] | all candidate pairs, with spatial hash grids |
//! | [`brute_force`] | the same for a few objects |
//! | [`bvh`] | region queries, casts and nearest neighbours |
//! | [`occupancy`] | a coarse bit grid that filters small queries |
//! | [`packed_aabb`] | the 16-byte box on which all of these work |
//! | [`candidates`] | the batches in which pairs go to the narrow phase |
//! | [`sort`] | a radix sort that puts pairs in their final order |

mod brute_force;
mod bvh;
mod candidates;
mod grid;
mod kernels;
mod occupancy;
mod packed_aabb;
mod sort;

pub(crate) use bvh::metric::BvhMetric;
pub(crate) use bvh::{BuildContext, Bvh, BvhItem, BvhQuery, Found, VisitOrder};
pub(crate) use candidates::PairSearch;
pub(crate) use grid::GridPairFinder;
pub(crate) use grid::entry::MAX_IDS;
pub(crate) use grid::static_grids::StaticGrids;
pub(crate) use kernels::{pick, unrolled};
pub(crate) use occupancy::OccupancyGrid;
pub(crate) use packed_aabb::{AabbBatch, AabbLanes, PackedAabb};
pub(crate) use sort::merge_few;

/// Two ids in one number. The first is in the high half, so that the numbers sort like pairs.
pub(crate) type IdPair = u64;

#[inline(always)]
pub(crate) fn pair_of(first: u32, second: u32) -> IdPair {
    u64::from(first) << 32 | u64::from(second)
}

/// The pair with its lower id first.
#[inline(always)]
pub(crate) fn ordered(pair: IdPair) -> IdPair {
    // Ids are far below 2^31, and AVX2 compares only signed numbers.
    pair.cast_signed().min(pair.rotate_left(32).cast_signed()).cast_unsigned()
}

#[inline(always)]
pub(crate) fn split_pair(pair: IdPair) -> (u32, u32) {
    ((pair >> 32) as u32, pair as u32)
}
