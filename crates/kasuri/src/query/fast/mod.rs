//! Fast paths of the narrow phase: floating-point filters and closed forms.
//!
//! **Invariant:** a fast path answers only if rounding cannot have changed hit or miss. Otherwise it
//! returns `None`, and an exact routine decides. So the fast paths change the speed, but never a hit.
//!
//! Their error bounds follow. In them, `u` is half of `f32::EPSILON`: the maximum relative error of one
//! `f32` operation.

mod capsule_cast;
pub(super) mod circle_batch;
pub(super) mod closed_cast;
pub(super) mod closed_contact;
pub(super) mod filters;
pub(super) mod gap_bounds;
pub(super) mod lanes;
pub(super) mod obb_proxy;
pub(super) mod simd_sat;
pub(super) mod swept_circles;

/// The error of a squared distance and a squared radius sum together, in ULPs.
///
/// The distance has one rounding in the difference, which counts twice when squared, and one each in
/// the product and the sum: `4u`. The radius sum has `3u`. A relative error of `u` is at most one ULP,
/// and each of the three products loses at most half a ULP to underflow. That is under 9 in all. The
/// bits of non-negative floats count ULPs, so the test is an integer subtraction.
pub(crate) const SQUARE_ERROR_ULPS: u32 = 16;

/// The error of a distance to an edge, as a fraction of the pair's span plus the magnitude of its
/// transform.
///
/// The two differences add `2u`. The projection adds `9u`: `4u` for each dot product, and `u` for the
/// division. The product, the subtraction, and the final dot product and root add `4u`. That is `15u`
/// of the span. Transforming a vertex in `f32` adds at most `6u` of its magnitude. The constant is
/// `32u`.
const DISTANCE_ERROR: f32 = 16.0 * f32::EPSILON;

/// The error of a bound on a distance, as a fraction of the lengths that go into it. The longest formula has about
/// 40 roundings of `u` each, and a curved shape's tolerance is 2e-6, so the sum is below 5e-6.
pub(crate) const GAP_ERROR: f32 = 1e-5;
/// The error of such a bound from underflow in a squared length.
pub(crate) const MIN_GAP_ERROR: f32 = 1e-17;

/// Lengths below this underflow when squared, so it is added to every error bound.
const MIN_FILTER_LENGTH: f32 = 1e-18;

/// Lengths above this may overflow when multiplied, so the filters give up on them.
pub(crate) const MAX_FILTER_LENGTH: f32 = 1e18;

/// The error of a separation, as a fraction of the pair's span, at any time at which the shapes can
/// touch.
///
/// Each of the two dot products is off by `4u` of the span, including its inputs, and their difference
/// by `2u`. Dividing by the edge's length adds `4u` of a result of up to two spans. That is `18u`. A
/// closing speed times a time is off by `8u` of a travel of up to two spans, which makes `34u`. The
/// constant is `40u`.
const SAT_ERROR: f32 = 20.0 * f32::EPSILON;

/// The sine of the minimum exterior angle at a vertex. At a blunter or sharper vertex, the closest edge
/// is uncertain.
const MIN_CORNER_SINE: f32 = 1.0 / 64.0;

/// The minimum cosine between a motion and the normal that it hits. A more glancing hit gives an
/// imprecise time.
const MIN_IMPACT_COSINE: f32 = 1.0 / 8.0;

/// The lead that the best axis needs over the others, in error bounds. Two are for the errors of the
/// two separations, and the rest is for the error of the time.
const MIN_AXIS_LEAD: f32 = 2.0 + 1.0 / MIN_IMPACT_COSINE;

/// Unit normals that differ by less than this belong to parallel edges.
const SAME_NORMAL: f32 = 4.0 * f32::EPSILON;

/// SAT accepts lengths from this value to [`MAX_SAT_LENGTH`], so that their squares and products are
/// normal numbers.
const MIN_SAT_LENGTH: f32 = 1e-15;
const MAX_SAT_LENGTH: f32 = 1e15;

/// The error of a proxy's position, as a fraction of the pose's `|x| + |y|`. Transforming the shape and
/// transforming its proxy each round by `u` on each axis. A polygon's inner circle needs twice their
/// sum, or `4u`. The constant is `8u`.
const PROXY_POSITION_ERROR: f32 = 4.0 * f32::EPSILON;

/// The error of a separation between proxies, as a fraction of the lengths in it. A transformed axis is
/// off by less than `10u`, and a separation uses two axes and a dozen roundings, which makes `32u`. The
/// constant is `64u`.
const PROXY_LENGTH_ERROR: f32 = 32.0 * f32::EPSILON;

/// The smallest difference of squares that a closed-form cast trusts, as a fraction of the squares. The
/// motion is off by 1e-13, so such a difference has the right sign, and its root is off by less than
/// 1e-13 / sqrt(1e-9), or 1e-8, of the lengths.
const MIN_CAST_DIFFERENCE: f64 = 1e-9;

/// The smallest length that a closed-form contact trusts, as a fraction of the lengths from which it is
/// computed. A few `f64` roundings add less than 1e-15 of those, which is 1e-8 of such a length.
const MIN_CONTACT_LENGTH: f64 = 1e-7;
