//! Where things go in the picture.

use kasuri::{Aabb, Shape, Vec2};

use crate::scene::Item;

/// The longer side of the drawing, in pixels.
const SIDE: f64 = 900.0;
const LEAST_WIDTH: f64 = 420.0;
/// One shape in this many is left outside, if showing it would shrink the rest so many times.
const STRAY_SHARE: usize = 100;
const MOST_SHRINKING: f64 = 10.0;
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

/// The least and greatest coordinates of the shapes, without `skipped` of them on each side.
fn frame(items: &[Item], skipped: usize) -> ([f64; 2], [f64; 2]) {
    let least = |coordinate: fn(Aabb) -> f32| {
        let mut all: Vec<f32> =
            items.iter().map(|item| coordinate(drawn_bounds(&item.shape))).collect();
        all.sort_unstable_by(f32::total_cmp);
        all.get(skipped).copied().map_or(0.0, f64::from)
    };
    (
        [least(|bounds| bounds.min.x), least(|bounds| bounds.min.y)],
        [-least(|bounds| -bounds.max.x), -least(|bounds| -bounds.max.y)],
    )
}

impl Canvas {
    pub fn around(items: &[Item]) -> Self {
        let (whole, bulk) = (frame(items, 0), frame(items, items.len() / STRAY_SHARE));
        let side = |(min, max): ([f64; 2], [f64; 2])| (max[0] - min[0]).max(max[1] - min[1]);
        let is_cropped = side(bulk) > 0.0 && side(whole) > MOST_SHRINKING * side(bulk);
        let (min, max) = if is_cropped { bulk } else { whole };
        Self { is_cropped, ..Self::between(min, max, SIDE) }
    }

    /// It shows all between two corners, with so many pixels on the longer side.
    pub fn between(min: [f64; 2], max: [f64; 2], side: f64) -> Self {
        let longer = (max[0] - min[0]).max(max[1] - min[1]);
        let scale = if longer > 0.0 { side / longer } else { 1.0 };
        let [width, height] = [0, 1].map(|axis| (max[axis] - min[axis]) * scale);
        let size = [width.max(LEAST_WIDTH) + 2.0 * MARGIN, height + 2.0 * MARGIN + HEADING];
        Self { min, scale, left: (size[0] - width) / 2.0, size, is_cropped: false }
    }

    pub fn place(&self, point: Vec2) -> [f64; 2] {
        let offset = |at: f32, axis: usize| (f64::from(at) - self.min[axis]) * self.scale;
        [offset(point.x, 0) + self.left, offset(point.y, 1) + MARGIN + HEADING]
    }

    pub fn length(&self, length: f32) -> f64 {
        f64::from(length) * self.scale
    }

    /// Half the longer side of a box.
    pub fn reach(&self, bounds: Aabb) -> f64 {
        let size = bounds.size();
        self.length(size.x.max(size.y)) / 2.0
    }
}

/// A beam's harmless ends are drawn too.
fn drawn_bounds(shape: &Shape) -> Aabb {
    match shape {
        Shape::Beam(beam) => beam.clone().with_harmless_ends(0.0, 0.0).bounds(),
        _ => shape.bounds(),
    }
}
