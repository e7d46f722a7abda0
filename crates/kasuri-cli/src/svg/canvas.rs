//! The transform from world coordinates to picture coordinates.

use kasuri::{Aabb, Shape, Vec2};

use crate::scene::SceneShape;

/// The longer side of the drawing, in pixels.
const SIDE: f64 = 900.0;
const MIN_WIDTH: f64 = 420.0;
/// On each side, one shape in `OUTLIER_DIVISOR` counts as an outlier.
const OUTLIER_DIVISOR: usize = 100;
/// Outliers are cropped if including them would shrink the other shapes by more than this factor.
const MAX_SHRINK_FACTOR: f64 = 10.0;
pub const MARGIN: f64 = 30.0;
pub const HEADING: f64 = 30.0;

/// Maps the scene to pixels in `f64`, since viewers lose small shapes that lie far from the origin.
pub struct Canvas {
    min: [f64; 2],
    scale: f64,
    left: f64,
    pub size: [f64; 2],
    pub is_cropped: bool,
}

/// The minimum and maximum corner of the shapes' bounds, ignoring `skipped` shapes on each side.
fn trimmed_bounds(items: &[SceneShape], skipped: usize) -> ([f64; 2], [f64; 2]) {
    let lowest = |coordinate: fn(Aabb) -> f32| {
        let mut all: Vec<f32> =
            items.iter().map(|item| coordinate(drawn_bounds(&item.shape))).collect();
        all.sort_unstable_by(f32::total_cmp);
        all.get(skipped).copied().map_or(0.0, f64::from)
    };
    (
        [lowest(|bounds| bounds.min.x), lowest(|bounds| bounds.min.y)],
        [-lowest(|bounds| -bounds.max.x), -lowest(|bounds| -bounds.max.y)],
    )
}

impl Canvas {
    pub fn around(items: &[SceneShape]) -> Self {
        let (whole, trimmed) =
            (trimmed_bounds(items, 0), trimmed_bounds(items, items.len() / OUTLIER_DIVISOR));
        let side = |(min, max): ([f64; 2], [f64; 2])| (max[0] - min[0]).max(max[1] - min[1]);
        let is_cropped = side(trimmed) > 0.0 && side(whole) > MAX_SHRINK_FACTOR * side(trimmed);
        let (min, max) = if is_cropped { trimmed } else { whole };
        Self { is_cropped, ..Self::between(min, max, SIDE) }
    }

    /// A canvas for the box from `min` to `max`, with `side` pixels on its longer side.
    pub fn between(min: [f64; 2], max: [f64; 2], side: f64) -> Self {
        let longer = (max[0] - min[0]).max(max[1] - min[1]);
        let scale = if longer > 0.0 { side / longer } else { 1.0 };
        let [width, height] = [0, 1].map(|axis| (max[axis] - min[axis]) * scale);
        let size = [width.max(MIN_WIDTH) + 2.0 * MARGIN, height + 2.0 * MARGIN + HEADING];
        Self { min, scale, left: (size[0] - width) / 2.0, size, is_cropped: false }
    }

    pub fn to_pixels(&self, point: Vec2) -> [f64; 2] {
        let offset = |at: f32, axis: usize| (f64::from(at) - self.min[axis]) * self.scale;
        [offset(point.x, 0) + self.left, offset(point.y, 1) + MARGIN + HEADING]
    }

    pub fn length(&self, length: f32) -> f64 {
        f64::from(length) * self.scale
    }

    /// Half the longer side of `bounds`, in pixels.
    pub fn half_extent(&self, bounds: Aabb) -> f64 {
        let size = bounds.size();
        self.length(size.x.max(size.y)) / 2.0
    }
}

/// The bounds of what is drawn. Unlike `Shape::bounds`, they include a beam's harmless ends.
fn drawn_bounds(shape: &Shape) -> Aabb {
    match shape {
        Shape::Beam(beam) => beam.clone().with_harmless_ends(0.0, 0.0).bounds(),
        _ => shape.bounds(),
    }
}
