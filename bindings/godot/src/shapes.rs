//! Turns `Shape2D` resources and collision nodes into Kasuri's shapes.

use godot::classes::collision_polygon_2d::BuildMode;
use godot::classes::{
    CapsuleShape2D, CircleShape2D, CollisionPolygon2D, CollisionShape2D, ConcavePolygonShape2D,
    ConvexPolygonShape2D, RectangleShape2D, SegmentShape2D, Shape2D, WorldBoundaryShape2D,
};
use godot::prelude::*;
use kasuri_game::{Aabb, Capsule, Circle, Polygon, Pose, Rotation, Segment, Shape, Vec2};

use crate::convert::{node_of, vec};
use crate::problem::{Outcome, Problem};

/// How far a world boundary reaches along its line, and behind it.
const BOUNDARY_REACH: f32 = 131_072.0;
/// Godot's rotations leave a relative error of about 1e-7 in a basis. A scale or a skew below this is taken for that.
const BASIS_TOLERANCE: f32 = 1.0 / 65_536.0;

/// Splits a basis into a rotation, and the scale, mirroring and skew that come before it.
pub fn split(Transform2D { a, b, .. }: Transform2D) -> (Rotation, Transform2D) {
    if a.y == 0.0 && b.x == 0.0 {
        return (Rotation::IDENTITY, Transform2D::from_cols(a, b, Vector2::ZERO));
    }
    let rotation = Rotation::towards(vec(clean(a, a.length())));
    let x = rotation.direction();
    // Without rounding, a body that turns would get a new shape in every frame.
    let round = |value: f32| (value / BASIS_TOLERANCE).round() * BASIS_TOLERANCE;
    let unturn =
        |axis: Vector2| Vector2::new(round(x.dot(vec(axis))), round(x.perp_dot(vec(axis))));
    (rotation, Transform2D::from_cols(unturn(a), unturn(b), Vector2::ZERO))
}

/// An axis without the residue of a turn by a multiple of 90°.
fn clean(axis: Vector2, length: f32) -> Vector2 {
    let keep = |value: f32| if value.abs() < 1e-6 * length { 0.0 } else { value };
    Vector2::new(keep(axis.x), keep(axis.y))
}

/// A transform whose quarter turns are exact.
pub fn cleaned(transform: Transform2D) -> Transform2D {
    let [a, b] = [transform.a, transform.b].map(|axis| clean(axis, axis.length()));
    Transform2D { a, b, ..transform }
}

/// The scale along both axes, if they are perpendicular.
pub fn scales(Transform2D { a, b, .. }: Transform2D) -> Option<Vec2> {
    let scales = Vec2::new(a.length(), b.length());
    (a.dot(b).abs() <= 4.0 * BASIS_TOLERANCE * scales.x * scales.y).then_some(scales)
}

pub fn is_uniform(scales: Vec2) -> bool {
    (scales.x - scales.y).abs() <= 4.0 * BASIS_TOLERANCE * scales.x
}

/// A polygon, which becomes a box if it is one, since boxes are faster.
pub fn polygon(points: &[Vector2], transform: Transform2D) -> Outcome<Shape> {
    if points.len() < 3 {
        return Err("a polygon needs at least three points".into());
    }
    let polygon = Polygon::new(points.iter().map(|&point| vec(transform * point)))?;
    let (bounds, points) = (polygon.bounds(), polygon.points());
    let is_box = points.len() == 4
        && bounds.corners().iter().all(|&corner| points.clone().any(|point| point == corner));
    Ok(if is_box { bounds.into() } else { polygon.clone().into() })
}

fn transformed(
    shape: impl Into<Shape>,
    Transform2D { a, b, origin }: Transform2D,
) -> Outcome<Shape> {
    Ok(shape.into().stretched(vec(a), vec(b))?.placed(Pose::new(vec(origin), Rotation::IDENTITY)))
}

fn segments(ends: impl Iterator<Item = [Vector2; 2]>, transform: Transform2D) -> Vec<Shape> {
    ends.map(|[a, b]| Segment::new(vec(transform * a), vec(transform * b)).into()).collect()
}

/// The shapes of a resource. Only a `ConcavePolygonShape2D` has more than one.
pub fn of_resource(resource: &Gd<Shape2D>, transform: Transform2D) -> Outcome<Vec<Shape>> {
    let transform = cleaned(transform);
    let shape: Shape = match_class! { resource.clone(),
        it @ CircleShape2D => transformed(Circle::new(Vec2::ZERO, it.get_radius()), transform)?,
        it @ RectangleShape2D => transformed(Aabb::from_center(Vec2::ZERO, vec(it.get_size()) * 0.5), transform)?,
        it @ CapsuleShape2D => {
            let end = Vec2::new(0.0, it.get_height() / 2.0 - it.get_radius());
            transformed(Capsule::new(-end, end, it.get_radius()), transform)?
        },
        it @ ConvexPolygonShape2D => polygon(it.get_points().as_slice(), transform)?,
        it @ SegmentShape2D => return Ok(segments([[it.get_a(), it.get_b()]].into_iter(), transform)),
        it @ ConcavePolygonShape2D => {
            let ends = it.get_segments();
            return Ok(segments(ends.as_slice().as_chunks::<2>().0.iter().copied(), transform));
        },
        boundary @ WorldBoundaryShape2D => {
            let down = -boundary.get_normal().normalized_or_zero();
            let frame = Transform2D::from_cols(down.orthogonal(), down, -down * boundary.get_distance());
            let behind = Aabb::new([-BOUNDARY_REACH, 0.0], [BOUNDARY_REACH; 2]);
            transformed(behind, cleaned(transform * frame))?
        },
        other => return Err(format!("{} is not supported", other.get_class()).into()),
    };
    shape.validate()?;
    Ok(vec![shape])
}

/// The shape of a resource that a query or a bullet uses.
pub fn single(resource: Option<&Gd<Shape2D>>, transform: Transform2D) -> Outcome<Shape> {
    let shapes = of_resource(resource.ok_or("the shape is null")?, transform)?;
    let [shape] = shapes.try_into().map_err(|_| "only bodies take a ConcavePolygonShape2D")?;
    Ok(shape)
}

/// A child that gives a body a shape.
pub enum ShapeNode {
    Shape(Gd<CollisionShape2D>),
    Polygon(Gd<CollisionPolygon2D>),
}

/// The properties of a [`ShapeNode`]. It has no signal for them, so they are compared in each step.
#[derive(PartialEq)]
pub struct ShapeSettings {
    node: InstanceId,
    pub is_disabled: bool,
    is_one_way: bool,
    transform: Transform2D,
    outline: Outline,
}

#[derive(PartialEq)]
enum Outline {
    Resource(Option<Gd<Shape2D>>),
    Points(PackedVector2Array, BuildMode),
}

/// One shape of a body, and the direction in which it blocks if it is one-way.
pub type Part = (Shape, Option<Vec2>);

impl ShapeNode {
    pub fn children_of(body: &Node) -> Vec<Self> {
        let convert = |child: Gd<Node>| match child.try_cast() {
            Ok(shape) => Some(Self::Shape(shape)),
            Err(child) => child.try_cast().ok().map(Self::Polygon),
        };
        body.get_children().iter_shared().filter_map(convert).collect()
    }

    /// Its id, and whether it is disabled.
    pub fn switch(&self) -> (InstanceId, bool) {
        match self {
            Self::Shape(it) => (it.instance_id(), it.is_disabled()),
            Self::Polygon(it) => (it.instance_id(), it.is_disabled()),
        }
    }

    pub fn restore_switch((node, is_disabled): (InstanceId, bool)) {
        if let Some(mut shape) = node_of::<CollisionShape2D>(node) {
            // Setting it draws the shape again.
            if shape.is_disabled() != is_disabled {
                shape.set_disabled(is_disabled);
            }
        } else if let Some(mut polygon) = node_of::<CollisionPolygon2D>(node) {
            polygon.set_disabled(is_disabled);
        }
    }

    pub fn settings(&self) -> ShapeSettings {
        macro_rules! read {
            ($node:ident, $outline:expr) => {
                ShapeSettings {
                    node: $node.instance_id_unchecked(),
                    is_disabled: $node.is_disabled(),
                    is_one_way: $node.is_one_way_collision_enabled(),
                    transform: $node.get_transform(),
                    outline: $outline,
                }
            };
        }
        match self {
            Self::Shape(it) => read!(it, Outline::Resource(it.get_shape())),
            Self::Polygon(it) => read!(it, Outline::Points(it.get_polygon(), it.get_build_mode())),
        }
    }
}

impl ShapeSettings {
    pub fn resource(&self) -> Option<Gd<Resource>> {
        if let Outline::Resource(Some(it)) = &self.outline {
            Some(it.clone().upcast())
        } else {
            None
        }
    }

    /// Its parts in the body's local space, whether or not it is disabled. `stretch` is the body's basis without its
    /// rotation.
    pub fn parts(&self, stretch: Transform2D) -> Outcome<Vec<Part>> {
        let transform = cleaned(stretch * self.transform);
        let shapes = match &self.outline {
            Outline::Resource(None) => Ok(Vec::new()),
            Outline::Resource(Some(resource)) => of_resource(resource, transform),
            Outline::Points(points, _) if points.is_empty() => Ok(Vec::new()),
            Outline::Points(points, BuildMode::SEGMENTS) => {
                let points = points.as_slice();
                let ends = points.iter().zip(points.iter().cycle().skip(1));
                Ok(segments(ends.map(|(&a, &b)| [a, b]), transform))
            }
            Outline::Points(points, _) => polygon(points.as_slice(), transform).map(|it| vec![it]),
        };
        let one_way = Some(vec(transform.b)).filter(|it| self.is_one_way && *it != Vec2::ZERO);
        let name = || Gd::<Node>::from_instance_id(self.node).get_name();
        let shapes = shapes.map_err(|it| Problem(format!("in \"{}\", {}", name(), it.0)))?;
        Ok(shapes.into_iter().map(|shape| (shape, one_way)).collect())
    }
}
