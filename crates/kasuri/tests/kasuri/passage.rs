//! Whether a body's straight step goes through a wall, by plain queries.

use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Pose, Sector, Segment, Shape, Vec2,
    cast, contact, overlaps,
};

pub fn depth(a: &Shape, b: &Shape) -> f32 {
    if overlaps(a.bounds(), b.bounds()) {
        contact(a, b).map_or(0.0, |touch| touch.depth)
    } else {
        0.0
    }
}

pub fn has_area(shape: &Shape) -> bool {
    !matches!(shape, Shape::Point(_) | Shape::Segment(_))
}

/// The centre of a symmetric shape, or the middle of a sector's or a beam's axis.
pub fn center(shape: &Shape) -> Vec2 {
    match shape {
        Shape::Sector(sector) => {
            sector.center + sector.rotation.direction() * (0.5 * sector.radius)
        }
        Shape::Beam(beam) => beam.nodes().fold(Vec2::ZERO, |sum, node| sum + node.center * 0.5),
        _ => shape.bounds().center(),
    }
}

/// A convex shape scaled about its centre.
fn scaled(shape: &Shape, factor: f32) -> Shape {
    let to = |point: Vec2| center(shape) + (point - center(shape)) * factor;
    let circle = |circle: Circle| Circle::new(to(circle.center), circle.radius * factor);
    match shape {
        Shape::Circle(it) => circle(*it).into(),
        Shape::Aabb(it) => Aabb::new(to(it.min), to(it.max)).into(),
        Shape::Obb(it) => Polygon::new(Obb::corners(it).map(to)).unwrap().into(),
        Shape::Segment(it) => Segment::new(to(it.a), to(it.b)).into(),
        Shape::Capsule(it) => Capsule::new(to(it.a), to(it.b), it.radius * factor).into(),
        Shape::Polygon(it) => Polygon::new(it.points().map(to)).unwrap().into(),
        Shape::Ellipse(it) => Ellipse::new(it.center, it.radii * factor, it.rotation).into(),
        Shape::Sector(it) => {
            Sector::new(to(it.center), it.radius * factor, it.rotation, it.spread).into()
        }
        Shape::Beam(it) => Beam::new(it.nodes().map(circle)).unwrap().into(),
        _ => shape.clone(),
    }
}

/// Whether a point's path crosses a wall, or goes more than `slack` into it.
pub fn point_passes(from: Vec2, to: Vec2, wall: &Shape, slack: f32) -> bool {
    let path = Shape::from(Segment::new(from, to));
    let Shape::Segment(Segment { a, b }) = *wall else { return depth(&path, wall) > slack };
    // However slightly it crosses a thin wall, it is on the other side, unless that is at a tip.
    depth(&path, wall) > 0.0 && ![a, b].iter().any(|&tip| overlaps(&path, Circle::new(tip, slack)))
}

/// A body around its own origin, and the tolerance of the checks on its path.
pub struct Traveller {
    pub shape: Shape,
    /// The body without its outermost half percent, which may rub along walls.
    inner: Shape,
    slack: f32,
}

impl Traveller {
    pub fn new(shape: Shape, slack: f32) -> Self {
        Self { inner: scaled(&shape, 0.995), shape, slack }
    }

    pub fn at(&self, position: Vec2) -> Shape {
        self.shape.placed(Pose::at(position))
    }

    /// The paths of a point, or of a segment's two ends.
    pub fn paths_of_ends(&self, from: Vec2, to: Vec2) -> Vec<[Vec2; 2]> {
        match [from, to].map(|position| self.at(position)) {
            [Shape::Point(start), Shape::Point(end)] => vec![[start.at, end.at]],
            [Shape::Segment(start), Shape::Segment(end)] => {
                vec![[start.a, end.a], [start.b, end.b]]
            }
            _ => Vec::new(),
        }
    }

    /// Whether a step goes through a solid wall.
    pub fn passes(&self, from: Vec2, to: Vec2, wall: &Shape) -> bool {
        let inner = self.inner.placed(Pose::at(from));
        match self.inner {
            Shape::Point(Point { at }) => point_passes(at + from, at + to, wall, self.slack),
            Shape::Segment(Segment { a, b }) => {
                // Rounding could put a point between its ends across a wall that it rests on.
                let is_off = |&at: &Vec2| !overlaps(Circle::new(at, self.slack), wall);
                let middle = |eighths: u8| a + (b - a) * (f32::from(eighths) / 8.0);
                let paths = (1..8).map(middle).map(|at| [at + from, at + to]);
                let paths = paths.filter(|ends| ends.iter().all(is_off));
                { paths.chain(self.paths_of_ends(from, to)) }
                    .any(|[from, to]| point_passes(from, to, wall, self.slack))
            }
            _ => cast(inner, to - from, wall, Vec2::ZERO).is_some(),
        }
    }

    /// Whether a step that starts wholly before a one-way face goes through that.
    pub fn passes_one_way(&self, from: Vec2, to: Vec2, face: &Shape, inward: Vec2) -> bool {
        self.is_before(from, face, inward)
            && !self.is_before(to, face, inward)
            && self.passes(from, to, face)
            // A body that crosses the line beside the face may then enter it sideways.
            && [&self.inner, &self.shape].iter().all(|shape| {
                cast(shape.placed(Pose::at(from)), to - from, face, Vec2::ZERO)
                    .is_some_and(|impact| impact.normal.dot(inward) > 0.15)
            })
    }

    fn is_before(&self, position: Vec2, face: &Shape, inward: Vec2) -> bool {
        let (line, far) = (face.bounds().min, 1e7 * self.slack);
        let beyond = match inward.to_array() {
            [1.0, _] => Aabb::new([line.x, -far], [far, far]),
            [-1.0, _] => Aabb::new([-far, -far], [line.x, far]),
            [_, 1.0] => Aabb::new([-far, line.y], [far, far]),
            _ => Aabb::new([-far, -far], [far, line.y]),
        };
        depth(&self.at(position), &beyond.into()) == 0.0
    }
}
