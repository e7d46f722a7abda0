//! The tolerances of the support-map methods. Each gives its unit.

/// The error of a separation, as a fraction of the pair's scale. It takes two support points of about
/// ten `f64` operations each, two sums and a dot product, which is below 3e-15.
pub(super) const SEPARATION_ERROR: f64 = 1e-14;

/// An edge is clipped if it is this many times as long as the part of it that can matter.
pub(super) const MIN_CLIP_RATIO: f64 = 1e5;

/// Support points within this angle of a normal, in radians, are on its face. It exceeds the error of a
/// normal.
pub(super) const FLAT: f64 = 1e-6;

/// Two sides make a corner if their unit normals differ by more than this.
pub(super) const MIN_CORNER_ANGLE: f64 = 0.01;

/// The precision of the search before and after its limit of samples, as a fraction of the pair's scale.
pub(super) const FINE_PRECISION: f64 = 2e-15;
pub(super) const COARSE_PRECISION: f64 = 5e-7;

/// An imprecise direction is within this angle of the precise one, in radians.
pub(super) const REFINE_ANGLE: f64 = 0.05;

/// A cast treats a separation as closed below this fraction of the pair's tolerance.
pub(super) const CLOSED_FRACTION: f64 = 1e-5;

/// A cast also closes the last bit of a separation if the cosine between motion and normal is above
/// this.
pub(super) const MIN_CLOSING_COSINE: f64 = 1e-3;

/// A motion is parallel to a wall if the cosine between it and the normal is below this.
pub(super) const MIN_APPROACH_COSINE: f64 = 1e-12;

/// A point counts as inside a polygon if its distance from the outline is this fraction of the closest
/// pieces' lengths.
pub(super) const MIN_BURIED_DEPTH: f64 = 1e-8;

/// Overlaps up to this fraction of the smaller shape's extent count as touches, plus the second fraction
/// of both extents. The second is 100 times the rounding of a gap.
pub(super) const TOUCH_FRACTIONS: [f64; 2] = [1e-9, 1e-12];

/// The relative error of an approximate distance from a curved shape.
pub(super) const CURVE_ERROR: f64 = 0.02;

/// Lengths below this fraction of the frontier's tolerance are rounding noise.
pub(super) const NOISE: f64 = 1e-3;

/// Points whose directions have a greater cosine belong to the same local minimum.
pub(super) const SAME_MINIMUM: f64 = 0.999;

/// A point beside a touch lies this fraction of the way into its piece.
pub(super) const BESIDE: f64 = 1e-4;

/// Among very many nearly equal pushes, two count as equal within this fraction of the larger shape's extent.
pub(super) const SAME_PUSH: f64 = 1e-6;
