//! Geometry in big rationals, written the plain way. It shares no code with the library.

use kasuri::{Shape, Vec2};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::float::FloatCore;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// Every `f32` is a whole number of 2^-149.
pub fn whole(number: f32) -> BigInt {
    assert!(number.is_finite());
    let (digits, exponent, sign) = number.integer_decode();
    (BigInt::from(digits) * sign) << (exponent + 150) >> 1
}

#[derive(Clone, PartialEq)]
pub struct Exact(pub BigInt, pub BigInt);

impl Exact {
    pub fn of(point: Vec2) -> Self {
        Self(whole(point.x), whole(point.y))
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self(&self.0 + &other.0, &self.1 + &other.1)
    }

    /// Rounded to 2^-149.
    pub fn times(&self, factor: f64) -> Self {
        let factor = BigRational::from_float(factor).unwrap();
        Self((&factor * &self.0).to_integer(), (&factor * &self.1).to_integer())
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self(&self.0 - &other.0, &self.1 - &other.1)
    }

    pub fn dot(&self, other: &Self) -> BigInt {
        &self.0 * &other.0 + &self.1 * &other.1
    }

    pub fn cross(&self, other: &Self) -> BigInt {
        &self.0 * &other.1 - &self.1 * &other.0
    }
}

/// A shape's vertices and radius.
pub fn outline(shape: &Shape) -> (Vec<Vec2>, f32) {
    match shape {
        Shape::Point(point) => (vec![point.at], 0.0),
        Shape::Circle(circle) => (vec![circle.center], circle.radius),
        Shape::Aabb(aabb) => (aabb.corners().to_vec(), 0.0),
        Shape::Obb(obb) => (obb.corners().to_vec(), 0.0),
        Shape::Segment(segment) => (vec![segment.a, segment.b], 0.0),
        Shape::Capsule(capsule) => (vec![capsule.a, capsule.b], capsule.radius),
        Shape::Polygon(polygon) => (polygon.points().collect(), 0.0),
        _ => panic!("no reference for {shape:?}"),
    }
}

pub fn edges(ring: &[Exact]) -> impl Iterator<Item = (&Exact, &Exact)> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1))
}

/// The squared distance from a point to the nearest point of an edge.
pub fn distance_squared(point: &Exact, (start, end): (&Exact, &Exact)) -> BigRational {
    let (along, to_point) = (end.minus(start), point.minus(start));
    let length = along.dot(&along).max(BigInt::one());
    let share = to_point.dot(&along).clamp(BigInt::zero(), length.clone());
    let offset =
        Exact(&to_point.0 * &length - &along.0 * &share, &to_point.1 * &length - &along.1 * &share);
    BigRational::new_raw(offset.dot(&offset), &length * &length)
}

/// Whether the two lines meet strictly inside both edges.
pub fn cross(a: (&Exact, &Exact), b: (&Exact, &Exact)) -> bool {
    let (along_a, along_b, between) = (a.1.minus(a.0), b.1.minus(b.0), b.0.minus(a.0));
    let scale = along_a.cross(&along_b);
    let inside = |share: BigInt| {
        let share = share * scale.signum();
        share.is_positive() && share < scale.abs()
    };
    inside(between.cross(&along_b)) && inside(between.cross(&along_a))
}

/// The winding number, counted along a ray towards +y.
pub fn winding(ring: &[Exact], point: &Exact) -> i32 {
    let crossing = |(start, end): (&Exact, &Exact)| {
        let turn = start.minus(point).cross(&end.minus(point));
        match (start.0 > point.0, end.0 > point.0) {
            (true, false) if turn.is_positive() => 1,
            (false, true) if turn.is_negative() => -1,
            _ => 0,
        }
    };
    edges(ring).map(crossing).sum()
}

/// A ring of points with a radius around it.
#[derive(Clone)]
pub struct Figure {
    ring: Vec<Exact>,
    radius: BigInt,
}

impl Figure {
    pub fn of(shape: &Shape) -> Self {
        let (ring, radius) = outline(shape);
        Self { ring: ring.into_iter().map(Exact::of).collect(), radius: whole(radius) }
    }

    pub fn moved(&self, by: &Exact) -> Self {
        Self { ring: self.ring.iter().map(|point| point.plus(by)).collect(), ..self.clone() }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { radius: self.radius + whole(margin), ..self }
    }

    pub fn touches(&self, other: &Self) -> bool {
        let (a, b) = (&self.ring, &other.ring);
        let reach = (&self.radius + &other.radius).pow(2);
        let is_in_reach = |squared: BigRational| *squared.numer() <= &reach * squared.denom();
        let reaches = |points: &[Exact], ring: &[Exact]| {
            points.iter().any(|point| {
                winding(ring, point) != 0
                    || edges(ring).any(|edge| is_in_reach(distance_squared(point, edge)))
            })
        };
        reaches(a, b)
            || reaches(b, a)
            || edges(a).any(|own| edges(b).any(|other| cross(own, other)))
    }

    /// Whether it touches `other` anywhere on its path: at the start, or where a vertex's path does.
    pub fn touches_moving(&self, motion: &Exact, other: &Self) -> bool {
        let tracks_touch = |mover: &Self, motion: &Exact, still: &Self| {
            mover.ring.iter().any(|point| {
                Self { ring: vec![point.clone(), point.plus(motion)], radius: mover.radius.clone() }
                    .touches(still)
            })
        };
        self.touches(other)
            || tracks_touch(self, motion, other)
            || tracks_touch(other, &motion.times(-1.0), self)
    }

    pub fn distance(&self, other: &Self) -> f64 {
        if self.touches(other) {
            return 0.0;
        }
        let least = |points: &[Exact], ring: &[Exact]| {
            points
                .iter()
                .flat_map(|point| edges(ring).map(|edge| distance_squared(point, edge)))
                .min()
                .unwrap()
        };
        let apart =
            least(&self.ring, &other.ring).min(least(&other.ring, &self.ring)).to_integer().sqrt();
        (apart - &self.radius - &other.radius).to_f64().unwrap() / whole(1.0).to_f64().unwrap()
    }
}

pub fn overlaps(a: &Shape, b: &Shape) -> bool {
    Figure::of(a).touches(&Figure::of(b))
}

/// The longer side of the box around both shapes.
pub fn extent(a: &Shape, b: &Shape) -> f64 {
    let (a, b) = (a.bounds(), b.bounds());
    let side = |axis: usize| {
        let [low_a, low_b, high_a, high_b] =
            [a.min, b.min, a.max, b.max].map(|corner| f64::from(corner.to_array()[axis]));
        high_a.max(high_b) - low_a.min(low_b)
    };
    side(0).max(side(1))
}

/// Whether a reported point is within `slack` of a figure, beyond its own rounding.
pub fn lies_on(point: Vec2, figure: &Figure, slack: f64) -> bool {
    let largest = point.x.abs().max(point.y.abs());
    let step = f64::from(largest.next_up() - largest);
    Figure::of(&kasuri::Point::new(point).into()).distance(figure) <= slack + step
}

pub fn is_convex(shape: &Shape) -> bool {
    let ring: Vec<Exact> = outline(shape).0.into_iter().map(Exact::of).collect();
    let sides: Vec<_> = edges(&ring)
        .flat_map(|(start, end)| {
            ring.iter().map(|point| end.minus(start).cross(&point.minus(start)).sign())
        })
        .collect();
    !(sides.contains(&num_bigint::Sign::Plus) && sides.contains(&num_bigint::Sign::Minus))
}
