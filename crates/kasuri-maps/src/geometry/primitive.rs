//! Converts editor primitives to shapes under an affine transform.
//!
//! The arithmetic is in `f64`, and only the result is rounded to `f32`. The result is the simplest
//! shape that fits: for example, a rectangle becomes an `Aabb`, an `Obb` or, if sheared, a
//! `Polygon`.

use kasuri::{Aabb, Capsule, Circle, Ellipse, Obb, Point, Polygon, Rotation, Segment, Shape};

/// The relative tolerance for treating lengths as equal and directions as perpendicular.
const TOLERANCE: f64 = 1e-6;

pub(crate) type Xy = [f64; 2];

/// The kind of an editor object. Rectangles, ellipses and capsules fill the object's box. The
/// points of polygons and polylines are relative to the object's position.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Primitive {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Vec<Xy>),
    Polyline(Vec<Xy>),
}

/// A 2D affine transform, stored as the images of the two unit vectors and of the origin.
#[derive(Clone, Copy)]
pub(crate) struct Affine {
    x: Xy,
    y: Xy,
    origin: Xy,
}

pub(super) fn length([x, y]: Xy) -> f64 {
    (x * x + y * y).sqrt()
}

fn is_perpendicular(a: Xy, b: Xy) -> bool {
    (a[0] * b[0] + a[1] * b[1]).abs() <= TOLERANCE * length(a) * length(b)
}

fn nearly_equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= TOLERANCE * a
}

/// Rounds to `f32`. Adding 0 converts -0 to +0.
pub(super) fn to_f32(point: Xy) -> [f32; 2] {
    point.map(|at| at as f32 + 0.0)
}

impl Affine {
    pub(crate) const IDENTITY: Self = Self { x: [1.0, 0.0], y: [0.0, 1.0], origin: [0.0; 2] };
    pub(crate) const SWAP: Self = Self { x: [0.0, 1.0], y: [1.0, 0.0], origin: [0.0; 2] };

    pub(crate) fn translation(origin: Xy) -> Self {
        Self { origin, ..Self::IDENTITY }
    }

    pub(crate) fn scale([x, y]: Xy) -> Self {
        Self { x: [x, 0.0], y: [0.0, y], origin: [0.0; 2] }
    }

    /// The isometric projection: maps a square with side `height` to a diamond of the given size,
    /// whose top corner is the origin.
    pub(crate) fn isometric([width, height]: Xy) -> Self {
        let across = 0.5 * width / height;
        Self { x: [across, 0.5], y: [-across, 0.5], origin: [0.0; 2] }
    }

    /// The inverse of [`isometric`](Self::isometric).
    pub(crate) fn inverse_isometric([width, height]: Xy) -> Self {
        Self { x: [height / width, -height / width], y: [1.0, 1.0], origin: [0.0; 2] }
    }

    /// A rotation about the origin, followed by a translation.
    pub(crate) fn pose(origin: Xy, degrees: f64) -> Self {
        let [cos, sin] =
            Rotation::from_degrees(degrees as f32).direction().to_array().map(f64::from);
        Self { x: [cos, sin], y: [-sin, cos], origin }
    }

    /// The rotation about the origin that maps the direction of `from` to that of `to`.
    pub(super) fn rotation_between(from: Xy, to: Xy) -> Self {
        let (dot, cross) = (from[0] * to[0] + from[1] * to[1], from[0] * to[1] - from[1] * to[0]);
        let [cos, sin] = [dot, cross].map(|part| part / length([dot, cross]));
        Self { x: [cos, sin], y: [-sin, cos], origin: [0.0; 2] }
    }

    /// Whether the transform preserves lengths.
    pub(crate) fn is_rigid(&self) -> bool {
        is_perpendicular(self.x, self.y)
            && nearly_equal(1.0, length(self.x))
            && nearly_equal(1.0, length(self.y))
    }

    /// Whether the transform preserves lengths and directions.
    pub(super) fn is_translation(&self) -> bool {
        [self.x[1], self.y[0]] == [0.0; 2]
            && nearly_equal(1.0, self.x[0])
            && nearly_equal(1.0, self.y[1])
    }

    pub(crate) fn then(self, next: Self) -> Self {
        Self { x: next.vector(self.x), y: next.vector(self.y), origin: next.point(self.origin) }
    }

    pub(crate) fn vector(&self, [x, y]: Xy) -> Xy {
        [0, 1].map(|axis| self.x[axis] * x + self.y[axis] * y)
    }

    pub(crate) fn point(&self, point: Xy) -> Xy {
        [0, 1].map(|axis| self.vector(point)[axis] + self.origin[axis])
    }

    pub(super) fn point_f32(&self, point: Xy) -> [f32; 2] {
        to_f32(self.point(point))
    }

    fn rectangle(&self, center: Xy, [w, h]: Xy) -> Result<Shape, kasuri::Error> {
        let corners = [[-w, -h], [w, -h], [w, h], [-w, h]]
            .map(|[x, y]| self.point_f32([center[0] + x, center[1] + y]));
        let ([first, _, opposite, _], across, down) =
            (corners, self.vector([w, 0.0]), self.vector([0.0, h]));
        Ok(if first == opposite {
            Point::new(first).into()
        } else if w * h == 0.0 {
            Segment::new(first, opposite).into()
        } else if across[0] * across[1] == 0.0 && down[0] * down[1] == 0.0 {
            let [min, max] = [f32::min, f32::max]
                .map(|pick| [0, 1].map(|axis| pick(first[axis], opposite[axis])));
            Aabb::new(min, max).into()
        } else if is_perpendicular(across, down) {
            Obb::new(
                self.point_f32(center),
                to_f32([across, down].map(length)),
                Rotation::towards(to_f32(across)),
            )
            .into()
        } else {
            Polygon::new(corners)?.into()
        })
    }

    fn ellipse(&self, center: Xy, [w, h]: Xy) -> Shape {
        let (center, a, b) = (self.point_f32(center), self.vector([w, 0.0]), self.vector([0.0, h]));
        let (radii, direction) = if is_perpendicular(a, b) {
            ([a, b].map(length), a)
        } else {
            // The axes of the sheared ellipse are the eigenvectors of this symmetric matrix.
            let [xx, xy, yy] = [(0, 0), (0, 1), (1, 1)].map(|(i, j)| a[i] * a[j] + b[i] * b[j]);
            let (mean, spread) = (f64::midpoint(xx, yy), length([0.5 * (xx - yy), xy]));
            let direction =
                if xx >= yy { [mean + spread - yy, xy] } else { [xy, mean + spread - xx] };
            ([mean + spread, (mean - spread).max(0.0)].map(f64::sqrt), direction)
        };
        if nearly_equal(radii[0], radii[1]) {
            return Circle::new(center, radii[0] as f32).into();
        }
        Ellipse::new(center, to_f32(radii), Rotation::towards(to_f32(direction))).into()
    }

    fn capsule(&self, center: Xy, half: Xy) -> Result<Vec<Shape>, kasuri::Error> {
        let radius = half[0].min(half[1]);
        let reach = half.map(|half| half - radius);
        let ends = [-1.0, 1.0].map(|sign| [0, 1].map(|axis| center[axis] + sign * reach[axis]));
        Ok(if reach == [0.0; 2] {
            vec![self.ellipse(center, half)]
        } else if is_perpendicular(self.x, self.y) && nearly_equal(length(self.x), length(self.y)) {
            vec![
                Capsule::new(
                    self.point_f32(ends[0]),
                    self.point_f32(ends[1]),
                    (radius * length(self.x)) as f32,
                )
                .into(),
            ]
        } else {
            let middle = self
                .rectangle(center, reach.map(|reach| if reach > 0.0 { reach } else { radius }))?;
            ends.map(|end| self.ellipse(end, [radius; 2])).into_iter().chain([middle]).collect()
        })
    }
}

impl Primitive {
    pub(crate) fn points(&self) -> &[Xy] {
        match self {
            Self::Polygon(points) | Self::Polyline(points) => points,
            _ => &[],
        }
    }

    /// The validated shapes of this primitive, for a box of `size` at the origin, after
    /// `transform`.
    pub(crate) fn shapes(&self, size: Xy, transform: Affine) -> Result<Vec<Shape>, kasuri::Error> {
        let (center, half) = (size.map(|side| 0.5 * side), size.map(|side| 0.5 * side.abs()));
        let shapes = match self {
            Self::Ellipse if half[0] * half[1] > 0.0 => vec![transform.ellipse(center, half)],
            Self::Capsule if half[0] * half[1] > 0.0 => transform.capsule(center, half)?,
            Self::Rectangle | Self::Ellipse | Self::Capsule => {
                vec![transform.rectangle(center, half)?]
            }
            Self::Point => vec![Point::new(transform.point_f32([0.0; 2])).into()],
            Self::Polyline(points) if points.len() > 1 => points
                .windows(2)
                .map(|ends| {
                    Segment::new(transform.point_f32(ends[0]), transform.point_f32(ends[1])).into()
                })
                .collect(),
            Self::Polygon(points) | Self::Polyline(points) => {
                vec![Polygon::new(points.iter().map(|&point| transform.point_f32(point)))?.into()]
            }
        };
        shapes.iter().try_for_each(Shape::validate)?;
        Ok(shapes)
    }
}
