//! Seeded random values and shapes. Half of the numbers are integers, because exact contact is
//! common in pixel-aligned games.

use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Rotation, Sector, Segment, Shape,
    Vec2,
};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::RngCore;

use crate::Fallible;

/// The number of convex shape kinds. They come first in the numbering of [`Rng::shape`].
pub const CONVEX_KINDS: usize = 9;
pub const KINDS: usize = 11;

pub struct Rng(Pcg32);

impl Rng {
    pub fn new() -> Self {
        Self(Pcg32::new(1, 1))
    }

    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> u32::BITS) as usize
    }

    /// Returns a number from `-limit` to `limit`. Half of the time, it is rounded to an integer.
    pub fn signed(&mut self, limit: f32) -> f32 {
        let number = limit * (self.below(1 << 24) as f32 / (1 << 23) as f32 - 1.0);
        if self.below(2) == 0 { number.round() } else { number }
    }

    pub fn point(&mut self, limit: f32) -> Vec2 {
        Vec2::new(self.signed(limit), self.signed(limit))
    }

    pub fn rotation(&mut self) -> Rotation {
        match self.below(3) {
            0 => Rotation::from_degrees(15.0 * self.signed(24.0)),
            1 => Rotation::from_radians(self.signed(7.0)),
            _ => Rotation::towards(self.point(3.0)),
        }
    }

    /// Returns a shape that is centred on the origin and extends up to about `size` from it.
    pub fn shape(&mut self, kind: usize, size: f32) -> Fallible<Shape> {
        let [a, b] = [(); 2].map(|()| self.point(0.7 * size));
        let (half, radius, origin) = (Vec2::new(a.x.abs(), a.y.abs()), b.x.abs(), Vec2::ZERO);
        let radial_polygon = |corners: u8, inner_ratio: f32| {
            let distance = move |corner: u8| {
                (0.1 * size + radius) * if corner.is_multiple_of(2) { 1.0 } else { inner_ratio }
            };
            let direction = move |corner: u8| {
                Rotation::from_degrees(f32::from(corner) * 360.0 / f32::from(corners)).direction()
            };
            Polygon::new((0..corners).map(|corner| direction(corner) * distance(corner)))
        };
        Ok(match kind {
            0 => Circle::new(origin, radius).into(),
            1 => Aabb::from_center(origin, half).into(),
            2 => Point::new(origin).into(),
            3 => Segment::new(a, -a).into(),
            4 => Capsule::new(a * 0.5, a * -0.5, 0.5 * radius).into(),
            5 => Obb::new(origin, half, self.rotation()).into(),
            6 => radial_polygon(3 + self.below(9) as u8, 1.0)?.into(),
            7 => Ellipse::new(origin, half, self.rotation()).into(),
            8 => Sector::new(origin, radius, self.rotation(), self.signed(3.0).abs()).into(),
            9 => radial_polygon(10, 0.4)?.into(),
            _ => {
                Beam::new([a, origin, b].map(|at| Circle::new(at, self.signed(0.3 * size).abs())))?
                    .into()
            }
        })
    }

    pub fn any_shape(&mut self, size: f32) -> Fallible<Shape> {
        let kind = self.below(KINDS);
        self.shape(kind, size)
    }
}
