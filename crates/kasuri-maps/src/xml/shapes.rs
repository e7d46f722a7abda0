//! Reads and writes shapes as XML elements. The round trip is bit-exact.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::f32::consts::PI;

use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Rotation, Sector, Segment, Shape,
};

use super::attributes::{joined, numbers};
use super::parser::Parser;
use super::tag::Tag;
use super::writer::XmlWriter;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Extras, Part};
use crate::values::{NUMBER, PAIR, POINTS, groups, pair, parsed};

/// Reads a shape element. Returns `None` if the element's name is not that of a shape.
pub(super) fn read(tag: &mut Tag<'_>) -> Result<Option<Shape>> {
    let vector = |tag: &mut Tag<'_>, name: &str| tag.required(name, PAIR, pair::<f32>);
    let number = |tag: &mut Tag<'_>, name: &str| tag.required(name, NUMBER, parsed::<f32>);
    let shape: Shape = match tag.name() {
        "point" => Point::new(vector(tag, "at")?).into(),
        "circle" => Circle::new(vector(tag, "center")?, number(tag, "radius")?).into(),
        "aabb" => Aabb::new(vector(tag, "min")?, vector(tag, "max")?).into(),
        "obb" => {
            Obb::new(vector(tag, "center")?, vector(tag, "half-size")?, read_rotation(tag)?).into()
        }
        "segment" => Segment::new(vector(tag, "a")?, vector(tag, "b")?).into(),
        "capsule" => {
            Capsule::new(vector(tag, "a")?, vector(tag, "b")?, number(tag, "radius")?).into()
        }
        "polygon" => {
            let points =
                tag.required("points", POINTS, |text| groups::<f32, 2>(text, Polygon::MAX_POINTS))?;
            Polygon::new(points).map_err(|error| tag.locate(error))?.into()
        }
        "ellipse" => {
            Ellipse::new(vector(tag, "center")?, vector(tag, "radii")?, read_rotation(tag)?).into()
        }
        "sector" => {
            let (center, radius) = (vector(tag, "center")?, number(tag, "radius")?);
            Sector::new(center, radius, read_rotation(tag)?, read_spread(tag)?).into()
        }
        "beam" => {
            let nodes = tag.required("nodes", "triples of x, y and radius", |text| {
                groups::<f32, 3>(text, Beam::MAX_NODES)
            })?;
            let [start, end] = tag.optional("harmless-ends", PAIR, pair)?.unwrap_or_default();
            let beam =
                Beam::new(nodes.into_iter().map(|[x, y, radius]| Circle::new([x, y], radius)));
            beam.map_err(|error| tag.locate(error))?.with_harmless_ends(start, end).into()
        }
        _ => return Ok(None),
    };
    shape.validate().map_err(|error| tag.locate(error))?;
    Ok(Some(shape))
}

fn read_rotation(tag: &mut Tag<'_>) -> Result<Rotation> {
    let direction = |text: &str| {
        let [x, y] = pair(text)?;
        Some(Rotation::from_cos_sin(x, y).unwrap_or_else(|| Rotation::towards([x, y])))
    };
    let degrees = tag.optional("degrees", NUMBER, parsed)?.map(Rotation::from_degrees);
    match (degrees, tag.optional("direction", PAIR, direction)?) {
        (Some(_), Some(_)) => Err(tag.error("give degrees or direction, but not both")),
        (degrees, direction) => Ok(degrees.or(direction).unwrap_or_default()),
    }
}

fn read_spread(tag: &mut Tag<'_>) -> Result<f32> {
    match tag.optional("spread-radians", NUMBER, parsed)? {
        Some(_) if tag.take("spread").is_some() => {
            Err(tag.error("give spread or spread-radians, but not both"))
        }
        Some(radians) => Ok(radians),
        None => tag.required("spread", "a number of degrees", parsed).map(to_radians),
    }
}

fn to_radians(degrees: f32) -> f32 {
    degrees * (PI / 180.0)
}

/// The shortest decimal number of degrees near `radians` for which `round_trips` is true.
fn shortest_degrees(radians: f32, round_trips: impl Fn(f32) -> bool) -> Option<f32> {
    let degrees = f64::from(radians).to_degrees();
    let rounded = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5].map(|scale| (degrees * scale).round() / scale);
    rounded
        .into_iter()
        .flat_map(|near| [near as f32, (near + 360.0) as f32])
        .find(|&near| round_trips(near))
}

fn write_rotation(out: &mut XmlWriter, rotation: Rotation) -> &mut XmlWriter {
    match shortest_degrees(rotation.radians(), |degrees| {
        Rotation::from_degrees(degrees) == rotation
    }) {
        Some(0.0) => out,
        Some(degrees) => out.attribute("degrees", degrees),
        None => out.attribute("direction", numbers(rotation.direction())),
    }
}

/// Starts a shape's element.
pub(super) fn start(out: &mut XmlWriter, shape: &Shape) -> Result<()> {
    shape.validate()?;
    match shape {
        Shape::Point(Point { at }) => out.start("point").attribute("at", numbers(*at)),
        Shape::Circle(Circle { center, radius }) => {
            out.start("circle").attribute("center", numbers(*center)).attribute("radius", radius)
        }
        Shape::Aabb(Aabb { min, max }) => {
            out.start("aabb").attribute("min", numbers(*min)).attribute("max", numbers(*max))
        }
        Shape::Obb(obb) if Obb::new(obb.center(), obb.half_size(), obb.rotation()) == *obb => {
            out.start("obb").attribute("center", numbers(obb.center()));
            write_rotation(out.attribute("half-size", numbers(obb.half_size())), obb.rotation())
        }
        Shape::Obb(obb) => return start(out, &Polygon::new(obb.corners())?.into()),
        Shape::Segment(Segment { a, b }) => {
            out.start("segment").attribute("a", numbers(*a)).attribute("b", numbers(*b))
        }
        Shape::Capsule(Capsule { a, b, radius }) => {
            out.start("capsule").attribute("a", numbers(*a)).attribute("b", numbers(*b));
            out.attribute("radius", radius)
        }
        Shape::Polygon(polygon) => {
            // Rounding in a transform may have made two edges cross, and such a polygon would not
            // load.
            Polygon::new(polygon.points())?;
            out.start("polygon").attribute("points", joined(polygon.points().map(numbers), ", "))
        }
        Shape::Ellipse(ellipse) => {
            out.start("ellipse").attribute("center", numbers(ellipse.center));
            write_rotation(out.attribute("radii", numbers(ellipse.radii)), ellipse.rotation)
        }
        Shape::Sector(Sector { center, radius, rotation, spread, .. }) => {
            out.start("sector").attribute("center", numbers(*center)).attribute("radius", radius);
            match shortest_degrees(*spread, |degrees| to_radians(degrees) == *spread) {
                Some(degrees) => write_rotation(out, *rotation).attribute("spread", degrees),
                None => write_rotation(out, *rotation).attribute("spread-radians", spread),
            }
        }
        Shape::Beam(beam) => {
            let nodes =
                beam.nodes().map(|node| numbers([node.center.x, node.center.y, node.radius]));
            out.start("beam").attribute("nodes", joined(nodes, ", "));
            match beam.harmless_ends() {
                [0.0, 0.0] => out,
                ends => out.attribute("harmless-ends", numbers(ends)),
            }
        }
        _ => return Err(Error::invalid("the format has no such kind of shape")),
    };
    Ok(())
}

/// Formats one shape as an XML fragment.
pub(crate) fn shape_to_text(shape: &Shape) -> Result<String> {
    let mut out = XmlWriter::fragment();
    start(&mut out, shape)?;
    out.end();
    Ok(out.finish().trim().into())
}

/// Parses an XML fragment as a shape. Invalid text gives `None`; only an exceeded limit is an
/// error.
pub(crate) fn shape_from_text(text: &str) -> Result<Option<Shape>> {
    match Parser::enter(text).and_then(|(_, mut tag)| read(&mut tag)) {
        Err(error) if error.kind() == ErrorKind::TooLarge => Err(error.without_position()),
        outcome => Ok(outcome.unwrap_or_default()),
    }
}

/// Generates the [`Part`] key of each shape of an element, in order.
#[derive(Default)]
pub(super) struct ShapeParts(HashMap<String, usize>);

impl ShapeParts {
    pub(super) fn next(&mut self, shape: &Shape) -> Result<Part> {
        let text = shape_to_text(shape)?;
        let count = self.0.entry(text.clone()).or_default();
        *count += 1;
        Ok(Part::Shape(text, *count - 1))
    }
}

/// The extras to write with each of an owner's shapes. The list is empty if none has any.
///
/// Extras are keyed by a shape's value, so they follow it when the list is reordered. A shape that
/// was edited loses its extras, but its comments are recovered by its index.
pub(super) fn extras_of<'a>(shapes: &[Shape], owner: &'a Extras) -> Result<Vec<Cow<'a, Extras>>> {
    if !owner.has_shapes() {
        return Ok(Vec::new());
    }
    let mut names = ShapeParts::default();
    let parts = shapes.iter().map(|shape| names.next(shape)).collect::<Result<Vec<_>>>()?;
    let mut all: Vec<_> = parts.iter().map(|part| Cow::Borrowed(owner.part(part))).collect();
    let present: BTreeSet<&Part> = parts.iter().collect();
    let gone = owner.parts().filter(|(part, _)| !present.contains(part));
    for comments in gone.filter_map(|(_, extras)| extras.comments.as_ref()) {
        // In a list that has become shorter, the shape was more likely removed than edited.
        if let Some((index, count)) = comments.shape_position
            && count <= all.len()
            && all[index].comments.is_none()
        {
            all[index].to_mut().comments = Some(comments.clone());
        }
    }
    Ok(all)
}
