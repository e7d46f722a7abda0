//! The mover's tolerances. Each gives its unit.
//!
//! Most are in *epsilons*. A body's epsilon bounds how far rounding to `f32` can move it, so it grows
//! with the body's distance from the origin. None of these is a skin: they decide what counts as
//! rounding, and a body still ends flush.

/// A body's epsilon, as a fraction of its largest coordinate. Rounding its position and then its points
/// moves them by at most half of this.
pub(super) const RELATIVE_EPSILON: f32 = 2.0 * f32::EPSILON;

/// The minimum epsilon in world units, which keeps steps away from underflow.
pub(super) const MIN_EPSILON: f32 = 1e-30;

/// A zero-area body counts as at least this fraction of a tile from the origin. Closer in, its ULPs
/// would be finer than the rounding of its distance to a wall.
pub(super) const MIN_TILE_FRACTION: f32 = 1.0 / 16.0;

/// The maximum depth to which rounding can put a body into a wall, in epsilons.
pub(super) const ROUNDING_DEPTH: f64 = 8.0;

/// An overlap of up to this depth may come from rounding alone, in epsilons.
pub(super) const ROUNDING_OVERLAP: f64 = 3.0;

/// Walls within this distance block even a shorter motion, in epsilons.
pub(super) const CONTACT_DISTANCE: f64 = 4.0;

/// A substep is idle if it is shorter than this, in epsilons.
pub(super) const IDLE_DISTANCE: f64 = 64.0;

/// A substep is stalled if it takes the body less than this beyond where it has been, in epsilons.
pub(super) const MIN_GAIN: f64 = 1.0 / 256.0;

/// A bounce is a rattle if it is shorter than the first fraction of the body's size. Up to the second, it is one if
/// it is also shorter than [`RATTLE_MOTION_FRACTION`] of the motion.
pub(super) const RATTLE_FRACTIONS: [f64; 2] = [1.0 / 32.0, 1.0 / 4.0];
pub(super) const RATTLE_MOTION_FRACTION: f64 = 1.0 / 512.0;

/// A coordinate below this becomes zero, in epsilons. `f64` could not tell on which side of a wall at
/// zero it is.
pub(super) const ZERO_NOISE: f64 = 1e-6;

/// A bounce runs exactly along an axis if it is off that axis by less than this fraction of itself.
pub(super) const AXIS_NOISE: f64 = 1e-12;

/// Faces are hit at the same time if they are within this distance along the motion, in epsilons.
pub(super) const SIMULTANEOUS: f64 = 1e-3;

/// A body may be sliding along a face if the cosine between its motion and the normal is below this.
pub(super) const GLANCING_COSINE: f64 = 0.01;

/// A motion runs along a face if the cosine between it and the normal is below this.
pub(super) const PARALLEL_COSINE: f64 = 1e-9;

/// A curve counts as flat over this fraction of its radius. Unit normals that differ by less count as
/// the same.
pub(super) const FLAT_FRACTION: f64 = 1e-3;

/// Around a curve, the body moves straight while the normal turns by this angle, in radians.
pub(super) const CURVE_STEP: f64 = 0.125;

/// A body only grazes a curve if it enters by less than this fraction of the squared radius.
pub(super) const GRAZE_FRACTION: f64 = 1e-12;

/// Near zero, a step is as long as a ULP is at this distance from zero, in epsilons. That is about
/// 1/128 epsilon.
pub(super) const MIN_STEP_DISTANCE: f32 = 65_536.0;

/// A body has come from outside a one-way face if it is inside by at most this fraction of a tile.
pub(super) const ONE_WAY_TOLERANCE: f32 = 5e-5;

/// A face is hit almost head-on if the motion into it is this many times the motion along it.
pub(super) const HEAD_ON_RATIO: f64 = 2.0;

/// If the motion along a slanted face is below this fraction, it comes only from the rounding of the
/// face's corners.
pub(super) const MIN_TANGENT_FRACTION: f64 = 1e-5;

/// The length of a hop, in epsilons.
pub(super) const HOP_DISTANCE: f64 = 16.0;

/// The maximum length of a hop, as a fraction of a tile.
pub(super) const MAX_HOP_FRACTION: f64 = 0.125;

/// After a sidestep, the path ahead must be free for this distance, in epsilons.
pub(super) const LOOKAHEAD: f64 = 16.0;

/// The distance around a move that the general routine may look at, in epsilons.
pub(super) const FAST_MARGIN: f32 = 16.0;

/// The gap that each successive search keeps to all obstacles, in epsilons.
pub(super) const CLEARANCES: [f64; 3] = [0.0, 2.0, 16.0];

/// A contact is on the end of a one-way face if its normal differs from the face's by more than this.
pub(super) const MIN_END_TILT: f64 = 1e-6;

/// A thicker body cannot be rounded across an edge, so a polygon's edges can stand for it, in epsilons.
pub(super) const MIN_SPLIT_THICKNESS: f64 = 64.0;

/// A hit's point is off its surface by at most this fraction of the ray's length, plus the wall's size.
pub(super) const SURFACE_ERROR: f32 = 4e-6;

/// A long sweep first looks this far, in tiles.
pub(super) const NEAR_HORIZON: f32 = 2.0;

/// The error of a height above a line, as a fraction of the lengths in it. It takes six `f64` roundings.
pub(super) const LINE_ERROR: f64 = 1e-15;
