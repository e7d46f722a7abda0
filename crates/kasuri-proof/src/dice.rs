//! The script's choices. Half of all numbers are whole, since pixel games touch exactly.

use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Rotation, Sector, Segment, Shape,
    Vec2,
};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::RngCore;

use crate::Outcome;

/// The first so many kinds are convex.
pub const CONVEX_KINDS: usize = 9;
pub const KINDS: usize = 11;

pub struct Dice(Pcg32);

impl Dice {
    pub fn new() -> Self {
        Self(Pcg32::new(1, 1))
    }

    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> u32::BITS) as usize
    }

    pub fn within(&mut self, reach: f32) -> f32 {
        let number = reach * (self.below(1 << 24) as f32 / (1 << 23) as f32 - 1.0);
        if self.below(2) == 0 { number.round() } else { number }
    }

    pub fn point(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.within(reach), self.within(reach))
    }

    pub fn rotation(&mut self) -> Rotation {
        match self.below(3) {
            0 => Rotation::from_degrees(15.0 * self.within(24.0)),
            1 => Rotation::from_radians(self.within(7.0)),
            _ => Rotation::towards(self.point(3.0)),
        }
    }

    /// Around the origin, and up to about `size` from it.
    pub fn shape(&mut self, kind: usize, size: f32) -> Outcome<Shape> {
        let [a, b] = [(); 2].map(|()| self.point(0.7 * size));
        let (half, radius, origin) = (Vec2::new(a.x.abs(), a.y.abs()), b.x.abs(), Vec2::ZERO);
        let ring = |corners: u8, dent: f32| {
            let reach = move |corner: u8| {
                (0.1 * size + radius) * if corner.is_multiple_of(2) { 1.0 } else { dent }
            };
            let way = move |corner: u8| {
                Rotation::from_degrees(f32::from(corner) * 360.0 / f32::from(corners)).direction()
            };
            Polygon::new((0..corners).map(|corner| way(corner) * reach(corner)))
        };
        Ok(match kind {
            0 => Circle::new(origin, radius).into(),
            1 => Aabb::from_center(origin, half).into(),
            2 => Point::new(origin).into(),
            3 => Segment::new(a, -a).into(),
            4 => Capsule::new(a * 0.5, a * -0.5, 0.5 * radius).into(),
            5 => Obb::new(origin, half, self.rotation()).into(),
            6 => ring(3 + self.below(9) as u8, 1.0)?.into(),
            7 => Ellipse::new(origin, half, self.rotation()).into(),
            8 => Sector::new(origin, radius, self.rotation(), self.within(3.0).abs()).into(),
            9 => ring(10, 0.4)?.into(),
            _ => {
                Beam::new([a, origin, b].map(|at| Circle::new(at, self.within(0.3 * size).abs())))?
                    .into()
            }
        })
    }

    pub fn any_shape(&mut self, size: f32) -> Outcome<Shape> {
        let kind = self.below(KINDS);
        self.shape(kind, size)
    }
}
