//! Generates values from the fuzzer's bytes. Most numbers are on a small lattice or one ULP away
//! from it, so that exact contact is common. The rest can be any `f32`.

use arbitrary::{Result, Unstructured};
use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Layer, Mask, Obb, Point, Polygon, Pose, Rotation, Sector,
    Segment, Shape, Vec2,
};

const EXTREMES: [f32; 10] =
    [0.0, 1e-45, 1e-38, 1e-6, 0.1, 1e6, 16_777_216.0, 1e9, f32::MAX, f32::INFINITY];

pub struct FuzzInput<'a>(pub Unstructured<'a>);

impl<'a> FuzzInput<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Unstructured::new(bytes))
    }

    /// Returns the next byte. It fails at the end of the input, which ends the sequence of
    /// operations.
    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.0.bytes(1)?[0])
    }

    pub fn below(&mut self, count: usize) -> Result<usize> {
        Ok(usize::from(self.byte()?) % count)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.below(2)? == 1)
    }

    pub fn one_of<T: Clone>(&mut self, choices: &[T]) -> Result<T> {
        Ok(choices[self.below(choices.len())?].clone())
    }

    pub fn list<T>(
        &mut self,
        max_len: usize,
        item: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..self.below(max_len + 1)?).map(|_| item(self)).collect()
    }

    pub fn number(&mut self) -> Result<f32> {
        let first = self.byte()?;
        let mut lattice = || self.byte().map(|byte| f32::from(byte.cast_signed()));
        Ok(match first {
            0..200 => f32::from(first % 50) - 24.0,
            200..220 => lattice()? * 0.1,
            220..230 => lattice()? * 16.0,
            230..236 => lattice()?.next_up(),
            236..242 => lattice()?.next_down(),
            242..248 => lattice()?.signum() * self.one_of(&EXTREMES)?,
            _ => self.0.arbitrary()?,
        })
    }

    /// Returns a size. It is occasionally negative, to test validation.
    pub fn size(&mut self) -> Result<f32> {
        self.number().map(|number| if number == -24.0 { number } else { number.abs() })
    }

    pub fn point(&mut self) -> Result<Vec2> {
        Ok(Vec2::new(self.number()?, self.number()?))
    }

    pub fn sizes(&mut self) -> Result<Vec2> {
        Ok(Vec2::new(self.size()?, self.size()?))
    }

    pub fn rotation(&mut self) -> Result<Rotation> {
        Ok(match self.below(4)? {
            0 | 1 => Rotation::IDENTITY,
            2 => Rotation::from_degrees(15.0 * self.number()?),
            _ => self.number()?.into(),
        })
    }

    pub fn pose(&mut self) -> Result<Pose> {
        Ok(Pose::new(self.point()?, self.rotation()?))
    }

    pub fn layer(&mut self) -> Result<Layer> {
        Ok(Layer::try_from(self.one_of(&[0, 0, 0, 1, 2, 3, 31])?).unwrap())
    }

    pub fn mask(&mut self) -> Result<Mask> {
        Ok(Mask::from_bits(self.one_of(&[1, u32::MAX, 1, 0, 2, 3, 6, 12, 1 << 31])?))
    }

    pub fn circle(&mut self) -> Result<Circle> {
        Ok(Circle::new(self.point()?, self.size()?))
    }

    /// Returns a shape of any kind, which may be invalid.
    pub fn shape(&mut self) -> Result<Shape> {
        let (kind, at) = (self.below(13)?, self.point()?);
        let point = Shape::from(Point::new(at));
        Ok(match kind {
            0 => Circle::new(Vec2::ZERO, self.size()?).into(),
            1 => Circle::new(at, self.size()?).into(),
            2 => Aabb::from_center(Vec2::ZERO, self.sizes()?).into(),
            3 => Aabb::new(at, at + self.sizes()?).into(),
            4 => Obb::new(at, self.sizes()?, self.rotation()?).into(),
            5 => Segment::new(at, self.point()?).into(),
            6 => Capsule::new(at, self.point()?, self.size()?).into(),
            7 => Polygon::new(self.list(12, Self::point)?).map_or(point, Shape::from),
            8 => Ellipse::new(at, self.sizes()?, self.rotation()?).into(),
            9 => Sector::new(at, self.size()?, self.rotation()?, self.size()? / 3.0).into(),
            10 => {
                let ends = if self.flag()? { self.sizes()? } else { Vec2::ZERO };
                let beam = Beam::new(self.list(5, Self::circle)?);
                beam.map_or(point, |beam| beam.with_harmless_ends(ends.x, ends.y).into())
            }
            11 => self.shape()?.placed(Pose::new(at, self.rotation()?)),
            _ => point,
        })
    }
}
