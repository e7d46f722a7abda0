//! Scales, mirrors and skews a shape.

use super::{Aabb, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Sector, Segment, Shape};
use crate::error::Error;
use crate::math::{Rotation, Vec2};

/// An engine's matrices carry rounding errors. A relative skew, or difference of scales, below this is taken for those.
const TOLERANCE: f32 = 1.0 / 16_384.0;
/// The sides of a half circle that becomes a polygon. They are within 0.5% of its radius.
const ARC_SIDES: u8 = 16;

/// A linear map, as the images of the two unit vectors.
#[derive(Clone, Copy)]
struct Basis([Vec2; 2]);

impl Basis {
    /// Adding 0 converts -0 to +0.
    fn apply(self, point: Vec2) -> Vec2 {
        self.0[0] * point.x + self.0[1] * point.y + Vec2::ZERO
    }

    /// This map after a scale and a rotation.
    fn after(self, scale: Vec2, rotation: Rotation) -> Self {
        let x = rotation.direction();
        Self([self.apply(x * scale.x), self.apply(Vec2::new(-x.y, x.x) * scale.y)])
    }

    /// The scale along each axis, if the axes are perpendicular.
    fn scales(self) -> Option<Vec2> {
        let (Self([x, y]), scales) = (self, Vec2::of(self.0.map(Vec2::length)));
        (x.dot(y).abs() <= TOLERANCE * scales.x * scales.y).then_some(scales)
    }

    fn uniform_scale(self) -> Option<f32> {
        self.scales().filter(|it| (it.x - it.y).abs() <= TOLERANCE * it.x).map(|it| it.x)
    }

    /// The rotation of perpendicular axes, either of which may be zero.
    fn rotation(self) -> Rotation {
        let Self([x, y]) = self;
        Rotation::towards(if x == Vec2::ZERO { Vec2::new(y.y, -y.x) } else { x })
    }

    /// The image of a unit circle. Its principal axes are the eigenvectors of the matrix times its transpose.
    fn ellipse(self, center: Vec2) -> Ellipse {
        if let Some(radii) = self.scales() {
            return Ellipse::new(center, radii, self.rotation());
        }
        let [[ux, uy], [vx, vy]] = self.0.map(|axis| axis.to_array().map(f64::from));
        let (xx, xy, yy) = (ux * ux + vx * vx, ux * uy + vx * vy, uy * uy + vy * vy);
        let half = 0.5 * (xx - yy);
        let root = (half * half + xy * xy).sqrt();
        let major = (0.5 * (xx + yy) + root).sqrt();
        let axis = if half >= 0.0 { [half + root, xy] } else { [xy, root - half] };
        let radii = [major, (ux * vy - uy * vx).abs() / major].map(|it| it as f32);
        Ellipse::new(center, radii, Rotation::towards(axis.map(|it| (it / root) as f32)))
    }

    fn polygon(self, points: impl IntoIterator<Item = Vec2>) -> Result<Shape, Error> {
        Polygon::new(points.into_iter().map(|point| self.apply(point))).map(Shape::from)
    }

    fn obb(self, obb: &Obb) -> Result<Shape, Error> {
        let (own, center) = (self.after(obb.half_size(), obb.rotation()), self.apply(obb.center()));
        if let Some(half_size) = own.scales() {
            return Ok(Obb::new(center, half_size, own.rotation()).into());
        }
        let corners = Aabb::new([-1.0; 2], [1.0; 2]).corners();
        Polygon::new(corners.map(|corner| center + own.apply(corner))).map(Shape::from)
    }
}

/// The points of an arc that is centred on a direction.
fn arc(center: Vec2, radius: f32, middle: Rotation, degrees: f32) -> impl Iterator<Item = Vec2> {
    let sides = (degrees / 180.0 * f32::from(ARC_SIDES)).ceil().max(1.0);
    (0..=sides as u8).map(move |index| {
        let turn = Rotation::from_degrees(degrees * (f32::from(index) / sides - 0.5));
        center + turn.then(middle).direction() * radius
    })
}

impl Shape {
    /// The shape scaled, mirrored or skewed about the origin, by the matrix with the columns `x_axis` and `y_axis`.
    ///
    /// It keeps its kind where that is possible. Otherwise a circle becomes an ellipse, and a box a polygon. A capsule or a
    /// sector becomes a polygon that is within 0.5% of its radius. A skew, or a difference of the two scales, of under
    /// 1/16,384 is taken for a rounding error.
    ///
    /// ```
    /// use kasuri::{Aabb, Shape};
    ///
    /// let fist = Shape::from(Aabb::new([4.0, 0.0], [9.0, 2.0]));
    /// assert_eq!(fist.stretched([-1.0, 0.0], [0.0, 2.0])?, Aabb::new([-9.0, 0.0], [-4.0, 4.0]).into());
    /// # Ok::<(), kasuri::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if the shape or the result is not [valid](Self::validate), or if a beam with a width would not stay round.
    #[doc(alias("scaled", "mirrored", "flipped"))]
    pub fn stretched(
        &self,
        x_axis: impl Into<[f32; 2]>,
        y_axis: impl Into<[f32; 2]>,
    ) -> Result<Self, Error> {
        self.validate()?;
        let stretched = match [x_axis.into(), y_axis.into()] {
            [[1.0, 0.0], [0.0, 1.0]] => self.clone(),
            axes => self.mapped(Basis(axes.map(Vec2::of)))?,
        };
        stretched.validate().map(|()| stretched)
    }

    fn mapped(&self, basis: Basis) -> Result<Self, Error> {
        let (Basis([x, y]), at) = (basis, |point| basis.apply(point));
        Ok(match (self, basis.uniform_scale()) {
            (Self::Point(it), _) => Point::new(at(it.at)).into(),
            (Self::Segment(it), _) => Segment::new(at(it.a), at(it.b)).into(),
            (Self::Polygon(it), _) => basis.polygon(it.points())?,
            (Self::Aabb(it), _) if [x.y, y.x] == [0.0; 2] || [x.x, y.y] == [0.0; 2] => {
                Aabb::new(at(it.min).min(at(it.max)), at(it.min).max(at(it.max))).into()
            }
            (Self::Aabb(it), _) => basis.obb(&Obb::new(it.center(), it.size() * 0.5, 0.0))?,
            (Self::Obb(it), _) => basis.obb(it)?,
            (Self::Circle(it), Some(scale)) => Circle::new(at(it.center), it.radius * scale).into(),
            (Self::Circle(it), None) => {
                Basis([x * it.radius, y * it.radius]).ellipse(at(it.center)).into()
            }
            (Self::Ellipse(it), _) => {
                basis.after(it.radii, it.rotation).ellipse(at(it.center)).into()
            }
            (Self::Capsule(it), Some(scale)) => {
                Capsule::new(at(it.a), at(it.b), it.radius * scale).into()
            }
            (&Self::Capsule(Capsule { a, b, radius }), None) if a == b => {
                Self::from(Circle::new(a, radius)).mapped(basis)?
            }
            (&Self::Capsule(Capsule { a, b, radius }), None) => {
                let end = |own, other| arc(own, radius, Rotation::towards(own - other), 180.0);
                basis.polygon(end(a, b).chain(end(b, a)))?
            }
            (Self::Sector(it), Some(scale)) => {
                let rotation = Rotation::towards(at(it.rotation.direction()));
                Sector::new(at(it.center), it.radius * scale, rotation, it.spread).into()
            }
            (Self::Sector(it), None) if it.spread >= std::f32::consts::TAU => {
                Self::from(Circle::new(it.center, it.radius)).mapped(basis)?
            }
            (Self::Sector(it), None) => {
                let rim = arc(it.center, it.radius, it.rotation, it.spread.to_degrees());
                basis.polygon(rim.chain([it.center]))?
            }
            (Self::Beam(it), Some(scale)) => {
                let nodes =
                    it.nodes().map(|node| Circle::new(at(node.center), node.radius * scale));
                let [start, end] = it.harmless_ends();
                Beam::new(nodes)?.with_harmless_ends(start * scale, end * scale).into()
            }
            (Self::Beam(it), None) if it.nodes().all(|node| node.radius <= 0.0) => {
                Beam::new(it.harmful_nodes().map(|node| Circle::new(at(node.center), 0.0)))?.into()
            }
            (Self::Beam(_), None) => {
                return Err(Error::unsuitable("the scale of a beam", "the same on both axes"));
            }
        })
    }
}
