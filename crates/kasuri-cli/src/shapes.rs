//! Parses shapes from JSON.

use anyhow::{Result, bail};
use kasuri::{Aabb, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Sector, Segment, Shape};
use kasuri_maps::internal::excerpt;

use crate::json::{JsonObject, Value};

macro_rules! help {
    () => {
        r#"Shapes:
  {"shape":"point","at":[x,y]}
  {"shape":"circle","center":[x,y],"radius":r}
  {"shape":"aabb","min":[x,y],"max":[x,y]}
  {"shape":"obb","center":[x,y],"half_size":[w,h],"angle":radians}
  {"shape":"segment","a":[x,y],"b":[x,y]}
  {"shape":"capsule","a":[x,y],"b":[x,y],"radius":r}
  {"shape":"polygon","points":[[x,y],...]}
  {"shape":"ellipse","center":[x,y],"radii":[w,h],"angle":radians}
  {"shape":"sector","center":[x,y],"radius":r,"angle":radians,"spread":radians}
  {"shape":"beam","nodes":[[x,y,r],...]}, optionally with "harmless_ends":[start,end]"#
    };
}
pub(crate) use help;

/// The keys of all kinds of shape.
pub const KEYS: &[&str] = &[
    "shape",
    "at",
    "center",
    "radius",
    "min",
    "max",
    "half_size",
    "angle",
    "a",
    "b",
    "points",
    "radii",
    "spread",
    "nodes",
    "harmless_ends",
];

/// Reads and validates a shape.
pub fn read(object: &JsonObject<'_>) -> Result<Shape> {
    let vector = |key: &str| object.required(key, Value::vector);
    let number = |key: &str| object.required(key, Value::number);
    let shape: Shape = match object.required("shape", Value::text)?.as_str() {
        "point" => Point::new(vector("at")?).into(),
        "circle" => Circle::new(vector("center")?, number("radius")?).into(),
        "aabb" => Aabb::new(vector("min")?, vector("max")?).into(),
        "obb" => Obb::new(vector("center")?, vector("half_size")?, number("angle")?).into(),
        "segment" => Segment::new(vector("a")?, vector("b")?).into(),
        "capsule" => Capsule::new(vector("a")?, vector("b")?, number("radius")?).into(),
        "polygon" => Polygon::new(object.required("points", read_points)?)?.into(),
        "ellipse" => Ellipse::new(vector("center")?, vector("radii")?, number("angle")?).into(),
        "sector" => {
            Sector::new(vector("center")?, number("radius")?, number("angle")?, number("spread")?)
                .into()
        }
        "beam" => read_beam(object)?.into(),
        other => bail!(
            "there is no shape {:?}: use point, circle, aabb, obb, segment, capsule, polygon, \
             ellipse, sector or beam",
            excerpt(other)
        ),
    };
    shape.validate()?;
    Ok(shape)
}

/// The number of points of a polygon, or of nodes of a beam. Errors are left to [`read`].
pub fn count_points(object: &JsonObject<'_>) -> usize {
    let key = match object.required("shape", Value::text).as_deref() {
        Ok("polygon") => "points",
        Ok("beam") => "nodes",
        _ => return 0,
    };
    object.required(key, Value::count).unwrap_or(0)
}

fn read_points(points: Value<'_>) -> Result<Vec<[f32; 2]>> {
    points.bounded_list(Polygon::MAX_POINTS, Value::vector)
}

fn read_beam(object: &JsonObject<'_>) -> Result<Beam> {
    let node = |node: Value<'_>| {
        node.numbers("[x, y, radius]").map(|[x, y, radius]| Circle::new([x, y], radius))
    };
    let nodes = object.required("nodes", |list| list.bounded_list(Beam::MAX_NODES, node))?;
    let beam = Beam::new(nodes)?;
    let [start, end] =
        object.optional("harmless_ends", |ends| ends.numbers("[start, end]"))?.unwrap_or_default();
    Ok(beam.with_harmless_ends(start, end))
}
