//! The shapes.

use kasuri_game::{self as k, Pose, Vec2};
use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::{PyClass, PyTypeInfo};

use crate::arrays::{Floats, Vectors, floats, points};
use crate::convert::{Arg, OneOrEach, Out, Points, collect, four, xy};
use crate::error::{Result, wrong_type};
use crate::rotation::{Rotation, UNROTATED};
use crate::state::{Reduced, load, reduce, store};

/// A closed, solid shape, which never changes. Touching is a hit.
///
/// Whatever takes a shape also takes `(x, y)` as a point, and `(x, y, width, height)` or pygame's rects as a box.
#[pyclass(frozen, subclass, eq, module = "kasuri")]
#[derive(PartialEq)]
pub struct Shape(k::Shape);

immutable!(Shape);

#[pymethods]
impl Shape {
    /// The smallest axis-aligned box that contains the shape.
    #[getter]
    fn bounds(&self) -> Out<k::Aabb> {
        Out(self.0.bounds())
    }

    /// The shape rotated about `(0, 0)`, and then moved by `position`. A rotated `Aabb` is an `Obb`.
    #[pyo3(signature = (position, rotation = UNROTATED))]
    fn placed(&self, position: Arg<Vec2>, rotation: Arg<k::Rotation>) -> Result<Out<k::Shape>> {
        valid(self.0.placed(Pose::new(position, rotation.0))).map(Out)
    }

    fn __repr__(&self) -> String {
        let (point, angle) = (|it: Vec2| format!("{:?}", xy(it)), k::Rotation::radians);
        match &self.0 {
            k::Shape::Point(it) => format!("Point({})", point(it.at)),
            k::Shape::Circle(it) => format!("Circle({}, {:?})", point(it.center), it.radius),
            k::Shape::Aabb(it) => format!("Aabb({}, {})", point(it.min), point(it.max)),
            k::Shape::Obb(it) => {
                format!("Obb{:?}", (xy(it.center()), xy(it.half_size()), angle(it.rotation())))
            }
            k::Shape::Segment(it) => format!("Segment({}, {})", point(it.a), point(it.b)),
            k::Shape::Capsule(it) => format!("Capsule{:?}", (xy(it.a), xy(it.b), it.radius)),
            k::Shape::Polygon(it) => {
                format!("Polygon({:?})", it.points().map(xy).collect::<Vec<_>>())
            }
            k::Shape::Ellipse(it) => {
                format!("Ellipse{:?}", (xy(it.center), xy(it.radii), angle(it.rotation)))
            }
            k::Shape::Sector(it) => {
                format!("Sector{:?}", (xy(it.center), it.radius, angle(it.rotation), it.spread))
            }
            k::Shape::Beam(it) => {
                let (centers, radii): (Vec<_>, Vec<_>) =
                    it.nodes().map(|node| (xy(node.center), node.radius)).unzip();
                format!(
                    "Beam({centers:?}, {radii:?}, harmless_ends={})",
                    point(Vec2::of(it.harmless_ends()))
                )
            }
            other => format!("{other:?}"),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        reduce(&py.get_type::<Self>(), &store(&self.0)?)
    }

    #[staticmethod]
    fn _load(bytes: &[u8]) -> Result<Out<k::Shape>> {
        load(bytes).map(Out)
    }
}

fn valid(shape: impl Into<k::Shape>) -> Result<k::Shape> {
    let shape = shape.into();
    shape.validate()?;
    Ok(shape)
}

/// Checks a new shape, and makes its Python object.
fn init<S: Clone + Into<k::Shape>, C: PyClass<BaseType = Shape>>(
    shape: S,
    class: fn(S) -> C,
) -> Result<PyClassInitializer<C>> {
    Ok(PyClassInitializer::from(Shape(valid(shape.clone())?)).add_subclass(class(shape)))
}

argument!(Arg<k::Shape>, hints.ShapeLike, |object| {
    if let Ok(shape) = object.cast::<Shape>() {
        return Ok(Arg(shape.get().0.clone()));
    }
    match object.len() {
        Ok(2) => valid(k::Point::new(object.extract::<Arg<Vec2>>()?)).map(Arg),
        Ok(4) => Ok(Arg(object.extract::<Arg<k::Aabb>>()?.0.into())),
        _ => Err(wrong_type("a shape, a rect or a point", object)),
    }
});

argument!(Arg<Vec<k::Shape>>, hints.Shapes, |object| {
    collect(object, |shape| Ok(shape.extract::<Arg<k::Shape>>()?.0)).map(Arg)
});

argument!(Arg<k::Aabb>, hints.BoxLike, |object| {
    if let Ok(aabb) = object.cast::<Aabb>() {
        return Ok(Arg(aabb.get().0));
    }
    // As in pygame, a negative size extends the other way.
    let [x, y, width, height] = four::<f64>(object)?;
    let span = |start: f64, size: f64| {
        if size < 0.0 { [start + size, start] } else { [start, start + size] }
    };
    let ([left, right], [top, bottom]) = (span(x, width), span(y, height));
    let aabb = k::Aabb::new([left as f32, top as f32], [right as f32, bottom as f32]);
    valid(aabb).map(|_| Arg(aabb))
});

argument!(Arg<Vec<k::Aabb>>, hints.Boxes, |object| {
    collect(object, |aabb| Ok(aabb.extract::<Arg<k::Aabb>>()?.0)).map(Arg)
});

/// Makes each kind of shape, and any shape, a result.
macro_rules! kinds {
    ($($kind:ident),*) => {
        impl<'py> IntoPyObject<'py> for Out<k::Shape> {
            type Target = Shape;
            type Output = Bound<'py, Shape>;
            type Error = PyErr;
            const OUTPUT_TYPE: PyStaticExpr = <Shape as PyTypeInfo>::TYPE_HINT;

            fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
                match self.0 {
                    $(k::Shape::$kind(shape) => Ok(Out(shape).into_pyobject(py)?.into_super()),)*
                    other => Bound::new(py, Shape(other)),
                }
            }
        }

        $(impl<'py> IntoPyObject<'py> for Out<k::$kind> {
            type Target = $kind;
            type Output = Bound<'py, $kind>;
            type Error = PyErr;
            const OUTPUT_TYPE: PyStaticExpr = <$kind as PyTypeInfo>::TYPE_HINT;

            fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
                let base = PyClassInitializer::from(Shape(Clone::clone(&self.0).into()));
                Bound::new(py, base.add_subclass($kind(self.0)))
            }
        })*
    };
}

kinds!(Point, Circle, Aabb, Obb, Segment, Capsule, Polygon, Ellipse, Sector, Beam);

/// A single point.
#[pyclass(frozen, extends = Shape, module = "kasuri")]
pub struct Point(k::Point);

#[pymethods]
impl Point {
    #[new]
    fn new(at: Arg<Vec2>) -> Result<PyClassInitializer<Self>> {
        init(k::Point::new(at), Self)
    }

    #[getter]
    fn at(&self) -> (f32, f32) {
        xy(self.0.at)
    }
}

/// All points within a radius of a centre.
#[pyclass(frozen, extends = Shape, module = "kasuri")]
pub struct Circle(k::Circle);

#[pymethods]
impl Circle {
    #[new]
    fn new(center: Arg<Vec2>, radius: f32) -> Result<PyClassInitializer<Self>> {
        init(k::Circle::new(center, radius), Self)
    }

    #[getter]
    fn center(&self) -> (f32, f32) {
        xy(self.0.center)
    }

    #[getter]
    fn radius(&self) -> f32 {
        self.0.radius
    }
}

/// An axis-aligned box, including its edges.
#[pyclass(frozen, extends = Shape, module = "kasuri")]
pub struct Aabb(k::Aabb);

#[pymethods]
impl Aabb {
    #[new]
    fn new(min: Arg<Vec2>, max: Arg<Vec2>) -> Result<PyClassInitializer<Self>> {
        init(k::Aabb::new(min, max), Self)
    }

    /// The box that extends `half_size` from `center` on each side.
    #[staticmethod]
    fn from_center(center: Arg<Vec2>, half_size: Arg<Vec2>) -> Result<Out<k::Aabb>> {
        let aabb = k::Aabb::from_center(center, half_size);
        valid(aabb).map(|_| Out(aabb))
    }

    #[getter]
    fn min(&self) -> (f32, f32) {
        xy(self.0.min)
    }

    #[getter]
    fn max(&self) -> (f32, f32) {
        xy(self.0.max)
    }

    #[getter]
    fn center(&self) -> (f32, f32) {
        xy(self.0.center())
    }

    #[getter]
    fn size(&self) -> (f32, f32) {
        xy(self.0.size())
    }

    /// The box as `(x, y, width, height)`. Because of this attribute, pygame takes the box itself as a rect.
    #[getter]
    fn rect(&self) -> (f32, f32, f32, f32) {
        (self.0.min.x, self.0.min.y, self.0.size().x, self.0.size().y)
    }
}

/// A box that extends `half_size` from its centre on each side, and is rotated about that centre.
#[pyclass(frozen, extends = Shape, module = "kasuri")]
pub struct Obb(k::Obb);

#[pymethods]
impl Obb {
    #[new]
    #[pyo3(signature = (center, half_size, rotation = UNROTATED))]
    fn new(
        center: Arg<Vec2>,
        half_size: Arg<Vec2>,
        rotation: Arg<k::Rotation>,
    ) -> Result<PyClassInitializer<Self>> {
        init(k::Obb::new(center, half_size, rotation.0), Self)
    }

    #[getter]
    fn center(&self) -> (f32, f32) {
        xy(self.0.center())
    }

    #[getter]
    fn half_size(&self) -> (f32, f32) {
        xy(self.0.half_size())
    }

    #[getter]
    fn rotation(&self) -> Rotation {
        Rotation(self.0.rotation())
    }

    /// The four corners, turning from +x towards +y.
    #[getter]
    fn corners(&self) -> Vectors {
        points(self.0.corners())
    }
}

/// The line between two points, including both.
#[pyclass(frozen, extends = Shape, module = "kasuri")]
pub struct Segment(k::Segment);

#[pymethods]
impl Segment {
    #[new]
    fn new(a: Arg<Vec2>, b: Arg<Vec2>) -> Result<PyClassInitializer<Self>> {
        init(k::Segment::new(a, b), Self)
    }

    #[getter]
    fn a(&self) -> (f32, f32) {
        xy(self.0.a)
    }

    #[getter]
    fn b(&self) -> (f32, f32) {
        xy(self.0.b)
    }
}

/// All points within a radius of a segment.
#[pyclass(frozen, extends = Shape, module = "kasuri")]
pub struct Capsule(k::Capsule);

#[pymethods]
impl Capsule {
    #[new]
    fn new(a: Arg<Vec2>, b: Arg<Vec2>, radius: f32) -> Result<PyClassInitializer<Self>> {
        init(k::Capsule::new(a, b, radius), Self)
    }

    #[getter]
    fn a(&self) -> (f32, f32) {
        xy(self.0.a)
    }

    #[getter]
    fn b(&self) -> (f32, f32) {
        xy(self.0.b)
    }

    #[getter]
    fn radius(&self) -> f32 {
        self.0.radius
    }
}

/// A convex or concave polygon, whose edges must not cross. The last point is joined to the first.
#[pyclass(frozen, extends = Shape, module = "kasuri")]
pub struct Polygon(k::Polygon);

#[pymethods]
impl Polygon {
    #[new]
    fn new(points: Points) -> Result<PyClassInitializer<Self>> {
        init(k::Polygon::new(points.iter())?, Self)
    }

    #[getter]
    fn points(&self) -> Vectors {
        points(self.0.points())
    }

    /// A triangulation, as indices into `points`.
    #[getter]
    fn triangles(&self) -> Vec<(u32, u32, u32)> {
        self.0.triangles().iter().map(|&corners| corners.into()).collect()
    }
}

/// An ellipse, rotated about its centre. A near miss within 1e-5 of its longer radius may count as a hit.
#[pyclass(frozen, extends = Shape, module = "kasuri")]
pub struct Ellipse(k::Ellipse);

#[pymethods]
impl Ellipse {
    #[new]
    #[pyo3(signature = (center, radii, rotation = UNROTATED))]
    fn new(
        center: Arg<Vec2>,
        radii: Arg<Vec2>,
        rotation: Arg<k::Rotation>,
    ) -> Result<PyClassInitializer<Self>> {
        init(k::Ellipse::new(center, radii, rotation.0), Self)
    }

    #[getter]
    fn center(&self) -> (f32, f32) {
        xy(self.0.center)
    }

    #[getter]
    fn radii(&self) -> (f32, f32) {
        xy(self.0.radii)
    }

    #[getter]
    fn rotation(&self) -> Rotation {
        Rotation(self.0.rotation)
    }
}

/// A slice of a circle, such as a sword's arc. It faces along `rotation`, and `spread` is its whole angle in radians.
#[pyclass(frozen, extends = Shape, module = "kasuri")]
pub struct Sector(k::Sector);

#[pymethods]
impl Sector {
    #[new]
    fn new(
        center: Arg<Vec2>,
        radius: f32,
        rotation: Arg<k::Rotation>,
        spread: f32,
    ) -> Result<PyClassInitializer<Self>> {
        init(k::Sector::new(center, radius, rotation.0, spread), Self)
    }

    #[getter]
    fn center(&self) -> (f32, f32) {
        xy(self.0.center)
    }

    #[getter]
    fn radius(&self) -> f32 {
        self.0.radius
    }

    #[getter]
    fn rotation(&self) -> Rotation {
        Rotation(self.0.rotation)
    }

    #[getter]
    fn spread(&self) -> f32 {
        self.0.spread
    }
}

/// A straight or curved laser through some points, with one radius for all or one for each.
///
/// `harmless_ends` are the lengths at its start and its end that hit nothing.
#[pyclass(frozen, extends = Shape, module = "kasuri")]
pub struct Beam(k::Beam);

#[pymethods]
impl Beam {
    #[new]
    #[pyo3(signature = (points, radii, *, harmless_ends = Arg(Vec2::ZERO)))]
    fn new(
        points: Points,
        radii: OneOrEach<f32>,
        harmless_ends: Arg<Vec2>,
    ) -> Result<PyClassInitializer<Self>> {
        radii.check(points.len())?;
        let nodes =
            points.iter().enumerate().map(|(row, center)| k::Circle::new(center, radii.get(row)));
        init(k::Beam::new(nodes)?.with_harmless_ends(harmless_ends.0.x, harmless_ends.0.y), Self)
    }

    #[getter]
    fn points(&self) -> Vectors {
        points(self.0.nodes().map(|node| node.center))
    }

    #[getter]
    fn radii(&self) -> Floats {
        floats(self.0.nodes().map(|node| node.radius))
    }

    #[getter]
    fn harmless_ends(&self) -> (f32, f32) {
        self.0.harmless_ends().into()
    }

    /// The first place at which the beam touches a shape. A laser that the shape blocks ends there.
    fn first_hit(&self, shape: Arg<k::Shape>) -> Option<Out<k::BeamPlace>> {
        self.0.first_hit(shape.0).map(Out)
    }

    /// The place on the harmful part whose centre is closest to a point.
    fn nearest(&self, point: Arg<Vec2>) -> Option<Out<k::BeamPlace>> {
        self.0.nearest(point).map(Out)
    }
}

record!(Out<k::BeamPlace>, results.BeamPlace, |Out(it)| [it.along, it.link, Out(it.node)]);
