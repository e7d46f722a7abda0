//! The narrow strip of the plane in which a long, diagonal shape lies. Its bounding box is mostly empty.

use super::{Aabb, Circle, ShapeRef, validate};
use crate::math::float::up;
use crate::math::{DVec2, Vec2};

/// A longer outline would take more time to measure than its slab saves.
const MAX_POINTS: usize = 256;

/// The points whose dot product with a unit `normal` is from `min` to `max`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slab {
    pub(crate) normal: Vec2,
    pub(crate) min: f32,
    pub(crate) max: f32,
}

impl Slab {
    /// A slab that contains a valid shape, if it leaves out more than half of the shape's `bounds`. Neither part of its
    /// normal is zero. It does not include a curved shape's tolerance.
    #[inline]
    pub(crate) fn around(shape: ShapeRef<'_>, bounds: Aabb) -> Option<Self> {
        match shape {
            ShapeRef::Point(_) | ShapeRef::Circle(_) | ShapeRef::Aabb(_) | ShapeRef::Sector(_) => {
                None
            }
            _ => Self::around_long(shape, bounds),
        }
    }

    fn around_long(shape: ShapeRef<'_>, bounds: Aabb) -> Option<Self> {
        let disc = |center: Vec2, radius: f32| Circle { center, radius };
        let mut discs = [disc(Vec2::ZERO, 0.0); 4];
        let few = match shape {
            _ if !(validate::in_range(bounds.min) && validate::in_range(bounds.max)) => {
                return None;
            }
            ShapeRef::Polygon(polygon) if polygon.len() <= MAX_POINTS => {
                return Self::around_discs(polygon.points().map(|point| disc(point, 0.0)), bounds);
            }
            ShapeRef::Beam(beam) if beam.nodes().len() <= MAX_POINTS => {
                return Self::around_discs(beam.nodes(), bounds);
            }
            ShapeRef::Segment(line) => &[disc(line.a, 0.0), disc(line.b, 0.0)][..],
            ShapeRef::Capsule(line) => &[disc(line.a, line.radius), disc(line.b, line.radius)],
            ShapeRef::Obb(obb) => {
                discs = obb.corners().map(|corner| disc(corner, 0.0));
                &discs
            }
            ShapeRef::Ellipse(ellipse) => {
                let (axis, radii) = (ellipse.rotation.direction(), ellipse.radii);
                let arm = if radii.x < radii.y { axis.perp() * radii.y } else { axis * radii.x };
                // The ends are rounded.
                let radius = radii.x.min(radii.y)
                    + 4.0 * f32::EPSILON * (ellipse.center.l1_norm() + radii.sum());
                discs[..2].copy_from_slice(&[
                    disc(ellipse.center - arm, radius),
                    disc(ellipse.center + arm, radius),
                ]);
                &discs[..2]
            }
            _ => return None,
        };
        Self::around_discs(few.iter().copied(), bounds)
    }

    /// The slab along two discs that are far apart.
    fn around_discs(discs: impl Iterator<Item = Circle> + Clone, bounds: Aabb) -> Option<Self> {
        let furthest = |from: Vec2| {
            let distance = |center: &Vec2| (*center - from).dot(*center - from);
            discs.clone().map(|disc| disc.center).max_by(|p, q| distance(p).total_cmp(&distance(q)))
        };
        let start = furthest(discs.clone().next()?.center)?;
        let along = DVec2::between(start, furthest(start)?);
        let normal = along.perp().unit()?.rounded();
        let (min, max) = discs.fold(
            (f64::INFINITY, f64::NEG_INFINITY),
            |(min, max), Circle { center, radius }| {
                let at = DVec2::from(center).dot(normal.into());
                (min.min(at - f64::from(radius)), max.max(at + f64::from(radius)))
            },
        );
        let size = DVec2::between(bounds.min, bounds.max);
        let is_narrow = 2.0 * (max - min) * size.length() < size.x * size.y;
        (is_narrow && normal.x * normal.y != 0.0).then(|| Self {
            normal,
            min: -up(-min),
            max: up(max),
        })
    }
}
