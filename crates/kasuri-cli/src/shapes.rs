//! Shapes as they are written in JSON.

use anyhow::{Result, bail};
use kasuri::{Aabb, Capsule, Circle, Obb, Point, Polygon, Segment, Shape};

use crate::json::{Object, Value};

macro_rules! help {
    () => {
        r#"Shapes:
  {"shape":"point","at":[x,y]}
  {"shape":"circle","center":[x,y],"radius":r}
  {"shape":"aabb","min":[x,y],"max":[x,y]}
  {"shape":"obb","center":[x,y],"half_size":[w,h],"angle":radians}
  {"shape":"segment","a":[x,y],"b":[x,y]}
  {"shape":"capsule","a":[x,y],"b":[x,y],"radius":r}
  {"shape":"polygon","points":[[x,y],...]}"#
    };
}
pub(crate) use help;

/// Reads a shape that a world would accept.
pub fn read(object: &Object<'_>) -> Result<Shape> {
    let vector = |key: &str| object.required(key, Value::vector);
    let number = |key: &str| object.required(key, Value::number);
    let shape: Shape = match object.required("shape", Value::text)?.as_str() {
        "point" => Point::new(vector("at")?).into(),
        "circle" => Circle::new(vector("center")?, number("radius")?).into(),
        "aabb" => Aabb::new(vector("min")?, vector("max")?).into(),
        "obb" => Obb::new(vector("center")?, vector("half_size")?, number("angle")?).into(),
        "segment" => Segment::new(vector("a")?, vector("b")?).into(),
        "capsule" => Capsule::new(vector("a")?, vector("b")?, number("radius")?).into(),
        "polygon" => {
            Polygon::new(object.required("points", |points| points.list(Value::vector))?)?.into()
        }
        other => bail!(
            "there is no shape {other:?}: use point, circle, aabb, obb, segment, capsule or polygon"
        ),
    };
    shape.validate()?;
    Ok(shape)
}
