//! From an editor's figures to shapes, through flips, turns and scaling. Only the result is rounded.

use kasuri::{Aabb, Capsule, Circle, Ellipse, Obb, Point, Polygon, Rotation, Segment, Shape};

/// Two lengths count as equal, and two directions as square, within this share.
const EVEN: f64 = 1e-6;

pub(crate) type Xy = [f64; 2];

/// The first three fill an object's box. Points are measured from its position.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Figure {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Vec<Xy>),
    Polyline(Vec<Xy>),
}

/// Where the unit vectors and the origin go.
#[derive(Clone, Copy)]
pub(crate) struct Affine {
    x: Xy,
    y: Xy,
    origin: Xy,
}

pub(super) fn length([x, y]: Xy) -> f64 {
    (x * x + y * y).sqrt()
}

fn is_square(a: Xy, b: Xy) -> bool {
    (a[0] * b[0] + a[1] * b[1]).abs() <= EVEN * length(a) * length(b)
}

fn is_even(a: f64, b: f64) -> bool {
    (a - b).abs() <= EVEN * a
}

pub(super) fn rounded(point: Xy) -> [f32; 2] {
    point.map(|at| at as f32 + 0.0)
}

impl Affine {
    pub(crate) const IDENTITY: Self = Self { x: [1.0, 0.0], y: [0.0, 1.0], origin: [0.0; 2] };
    pub(crate) const SWAP: Self = Self { x: [0.0, 1.0], y: [1.0, 0.0], origin: [0.0; 2] };

    pub(crate) fn shift(origin: Xy) -> Self {
        Self { origin, ..Self::IDENTITY }
    }

    pub(crate) fn scale([x, y]: Xy) -> Self {
        Self { x: [x, 0.0], y: [0.0, y], origin: [0.0; 2] }
    }

    /// Makes a diamond of this size, which hangs from the origin, of a square of its height.
    pub(crate) fn isometric([width, height]: Xy) -> Self {
        let across = 0.5 * width / height;
        Self { x: [across, 0.5], y: [-across, 0.5], origin: [0.0; 2] }
    }

    /// Turns about the origin, and then moves.
    pub(crate) fn pose(origin: Xy, degrees: f64) -> Self {
        let [cos, sin] =
            Rotation::from_degrees(degrees as f32).direction().to_array().map(f64::from);
        Self { x: [cos, sin], y: [-sin, cos], origin }
    }

    /// The rotation about the origin that turns the direction of `from` into that of `to`.
    pub(super) fn rotation_between(from: Xy, to: Xy) -> Self {
        let (dot, cross) = (from[0] * to[0] + from[1] * to[1], from[0] * to[1] - from[1] * to[0]);
        let [cos, sin] = [dot, cross].map(|part| part / length([dot, cross]));
        Self { x: [cos, sin], y: [-sin, cos], origin: [0.0; 2] }
    }

    /// Whether it keeps all lengths.
    pub(crate) fn is_rigid(&self) -> bool {
        is_square(self.x, self.y) && is_even(1.0, length(self.x)) && is_even(1.0, length(self.y))
    }

    /// Whether it keeps all lengths and directions.
    pub(super) fn is_translation(&self) -> bool {
        [self.x[1], self.y[0]] == [0.0; 2] && is_even(1.0, self.x[0]) && is_even(1.0, self.y[1])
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

    pub(super) fn place(&self, point: Xy) -> [f32; 2] {
        rounded(self.point(point))
    }

    fn rectangle(&self, center: Xy, [w, h]: Xy) -> Result<Shape, kasuri::Error> {
        let corners = [[-w, -h], [w, -h], [w, h], [-w, h]]
            .map(|[x, y]| self.place([center[0] + x, center[1] + y]));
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
        } else if is_square(across, down) {
            Obb::new(
                self.place(center),
                rounded([across, down].map(length)),
                Rotation::towards(rounded(across)),
            )
            .into()
        } else {
            Polygon::new(corners)?.into()
        })
    }

    fn ellipse(&self, center: Xy, [w, h]: Xy) -> Shape {
        let (center, a, b) = (self.place(center), self.vector([w, 0.0]), self.vector([0.0, h]));
        let (radii, direction) = if is_square(a, b) {
            ([a, b].map(length), a)
        } else {
            // Its axes are the eigenvectors of this symmetric matrix.
            let [xx, xy, yy] = [(0, 0), (0, 1), (1, 1)].map(|(i, j)| a[i] * a[j] + b[i] * b[j]);
            let (mean, spread) = (f64::midpoint(xx, yy), length([0.5 * (xx - yy), xy]));
            let direction =
                if xx >= yy { [mean + spread - yy, xy] } else { [xy, mean + spread - xx] };
            ([mean + spread, (mean - spread).max(0.0)].map(f64::sqrt), direction)
        };
        if is_even(radii[0], radii[1]) {
            return Circle::new(center, radii[0] as f32).into();
        }
        Ellipse::new(center, rounded(radii), Rotation::towards(rounded(direction))).into()
    }

    fn capsule(&self, center: Xy, half: Xy) -> Result<Vec<Shape>, kasuri::Error> {
        let radius = half[0].min(half[1]);
        let reach = half.map(|half| half - radius);
        let ends = [-1.0, 1.0].map(|way| [0, 1].map(|axis| center[axis] + way * reach[axis]));
        Ok(if reach == [0.0; 2] {
            vec![self.ellipse(center, half)]
        } else if is_square(self.x, self.y) && is_even(length(self.x), length(self.y)) {
            vec![
                Capsule::new(
                    self.place(ends[0]),
                    self.place(ends[1]),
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

impl Figure {
    pub(crate) fn points(&self) -> &[Xy] {
        match self {
            Self::Polygon(points) | Self::Polyline(points) => points,
            _ => &[],
        }
    }

    /// Its valid shapes, in a box of this size from the origin.
    pub(crate) fn shapes(&self, size: Xy, place: Affine) -> Result<Vec<Shape>, kasuri::Error> {
        let (center, half) = (size.map(|side| 0.5 * side), size.map(|side| 0.5 * side.abs()));
        let shapes = match self {
            Self::Ellipse if half[0] * half[1] > 0.0 => vec![place.ellipse(center, half)],
            Self::Capsule if half[0] * half[1] > 0.0 => place.capsule(center, half)?,
            Self::Rectangle | Self::Ellipse | Self::Capsule => vec![place.rectangle(center, half)?],
            Self::Point => vec![Point::new(place.place([0.0; 2])).into()],
            Self::Polyline(points) if points.len() > 1 => points
                .windows(2)
                .map(|ends| Segment::new(place.place(ends[0]), place.place(ends[1])).into())
                .collect(),
            Self::Polygon(points) | Self::Polyline(points) => {
                vec![Polygon::new(points.iter().map(|&point| place.place(point)))?.into()]
            }
        };
        shapes.iter().try_for_each(Shape::validate)?;
        Ok(shapes)
    }
}
