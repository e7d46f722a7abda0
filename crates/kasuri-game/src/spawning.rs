//! The search for the nearest free position of a shape.
//!
//! It samples rings of growing radius. The mover pushes each sample out of the obstacles near it, which finds even a
//! place that only just fits. The sample then slides towards the target, into a local minimum of the distance.

use std::f32::consts::TAU;

use kasuri::{Error, Mask, Mover, Point, Rotation, Shape, Vec2};

use crate::{QueryFilter, Space};

/// Far out, the samples are this fraction of their ring's radius apart, which bounds the work.
const MIN_RELATIVE_SPACING: f32 = 1.0 / 32.0;
/// The search ends at this number of the finest spacings, where `f32` positions become too coarse for the shape.
const MAX_SAMPLES: f32 = 65_536.0;
/// A slide is straight, so it takes several to follow a corner or a curve.
const MAX_SLIDES: u32 = 8;

impl Space {
    /// The position nearest to `near` at which a convex shape [fits](Self::is_free), if there is one within `range`. The
    /// shape is in local space, as a body's is. The position may be beyond a wall.
    ///
    /// Within 16 times the shape's width, the search tries every place. Further away it may overlook a tight one, and it
    /// ends at 32,768 widths.
    ///
    /// # Errors
    /// Fails if the shape is not valid or not convex, if `near` is not a valid position, or if the range is negative or
    /// NaN.
    #[doc(alias("spawn_point", "unstick", "find_free"))]
    pub fn nearest_free_position<'a>(
        &self,
        shape: impl Into<Shape>,
        near: impl Into<[f32; 2]>,
        range: f32,
        filter: impl Into<QueryFilter<'a>>,
    ) -> Result<Option<Vec2>, Error> {
        let (near, filter) = (Vec2::of(near), filter.into());
        let (mut mover, obstacles) =
            (Mover::new(shape, near)?, filter.obstacles(&self.bodies, |_| true));
        if range.is_nan() || range < 0.0 {
            return Err(Error::unsuitable("a range", "0 or more"));
        }
        mover.set_layers(Mask::ALL);
        let (bounds, tile) = (mover.local_shape().bounds(), self.walls().tile_size());
        let size = bounds.size();
        let min_spacing = 0.5 * size.x.min(size.y).max(tile.x.min(tile.y) / 8.0);
        let (mut best, mut limit, mut radius) =
            (None, range.min(MAX_SAMPLES * min_spacing), 0.0_f32);
        loop {
            let spacing = min_spacing.max(radius * MIN_RELATIVE_SPACING);
            if radius > limit + spacing || limit == 0.0 && best.is_some() {
                return Ok(best);
            }
            mover.set_max_push(spacing.min(2.0 * min_spacing))?;
            let count = (TAU * radius / spacing).ceil().max(1.0) as u16;
            for index in 0..count {
                let direction = Rotation::from_radians(TAU * f32::from(index) / f32::from(count));
                let sample = near + direction.direction() * radius;
                // A push out of solid rock is slow to fail, and a nearer sample would serve.
                if obstacles.first_penetrated(Point::new(sample + bounds.center())).is_some()
                    || mover.set_position(sample).is_err()
                    || mover.slide_in(&obstacles, Vec2::ZERO).crushed
                {
                    continue;
                }
                for _ in 0..MAX_SLIDES {
                    let from = mover.position();
                    let (to, length) =
                        (mover.slide_in(&obstacles, near - from).position, (near - from).length());
                    if length < limit || length == limit && best.is_none() {
                        (best, limit) = (Some(from), length);
                    }
                    if to == from {
                        break;
                    }
                }
            }
            radius += spacing;
        }
    }
}
