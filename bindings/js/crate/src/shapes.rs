//! Shapes as records, and the queries on two of them.

use kasuri_game::{
    Aabb, Beam, BeamPlace, Capsule, Circle, Ellipse, Error, Gap, Obb, Point, Polygon, Pose,
    Rotation, Sector, Segment, Shape, Vec2,
};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::input::{Decode, Record, decode, decodes};
use crate::output::{Encode, Reply, encodes, reply};

decodes! {
    Circle: |record| Circle::new(record.vector(), record.float());
    Aabb: |record| Aabb::new(record.vector(), record.vector());
    Pose: |record| Pose::new(record.vector(), record.next::<Rotation>()?);
}

encodes! {
    for Circle: |it| [it.center, it.radius];
    for Aabb: |it| [it.min, it.max];
    for Segment: |it| [it.a, it.b];
    for Gap: |it| [it.distance, it.point_a, it.point_b];
    for BeamPlace: |it| [it.along, it.link, it.node];
}

/// The first number is the index in `shapeTypes`.
impl Decode for Shape {
    fn decode(it: &mut Record<'_>) -> Result<Self> {
        let shape: Self = match it.whole() {
            0 => Point::new(it.vector()).into(),
            1 => it.next::<Circle>()?.into(),
            2 => it.next::<Aabb>()?.into(),
            3 => Obb::new(it.vector(), it.vector(), it.next::<Rotation>()?).into(),
            4 => Segment::new(it.vector(), it.vector()).into(),
            5 => Capsule::new(it.vector(), it.vector(), it.float()).into(),
            6 => Polygon::new(it.next::<Vec<Vec2>>()?)?.into(),
            7 => Ellipse::new(it.vector(), it.vector(), it.next::<Rotation>()?).into(),
            8 => Sector::new(it.vector(), it.float(), it.next::<Rotation>()?, it.float()).into(),
            _ => Beam::new(it.next::<Vec<_>>()?)?.with_harmless_ends(it.float(), it.float()).into(),
        };
        shape.validate()?;
        Ok(shape)
    }
}

impl Encode for Shape {
    fn encode(&self, record: &mut Vec<f64>) {
        let mut row = |kind: u32, fields: &[&dyn Encode]| {
            kind.encode(record);
            fields.iter().for_each(|field| field.encode(record));
        };
        match self {
            Self::Point(it) => row(0, &[&it.at]),
            Self::Circle(it) => row(1, &[it]),
            Self::Aabb(it) => row(2, &[it]),
            Self::Obb(it) => row(3, &[&it.center(), &it.half_size(), &it.rotation()]),
            Self::Segment(it) => row(4, &[it]),
            Self::Capsule(it) => row(5, &[&it.a, &it.b, &it.radius]),
            Self::Polygon(it) => row(6, &[&it.points().collect::<Vec<_>>()]),
            Self::Ellipse(it) => row(7, &[&it.center, &it.radii, &it.rotation]),
            Self::Sector(it) => row(8, &[&it.center, &it.radius, &it.rotation, &it.spread]),
            Self::Beam(it) => {
                row(9, &[&it.nodes().collect::<Vec<_>>(), &Vec2::of(it.harmless_ends())]);
            }
            _ => unreachable!("the package has a type for each kind of shape"),
        }
    }
}

pub fn shape(record: &[f64]) -> Result<Shape> {
    decode(record)
}

fn beam(record: &[f64]) -> Result<Beam> {
    match shape(record)? {
        Shape::Beam(beam) => Ok(beam),
        _ => Err(Error::unsuitable("the first shape", "a beam").into()),
    }
}

#[wasm_bindgen]
pub fn overlaps(a: &[f64], b: &[f64]) -> Result<bool> {
    Ok(kasuri_game::overlaps(&shape(a)?, &shape(b)?))
}

#[wasm_bindgen]
pub fn penetrates(a: &[f64], b: &[f64]) -> Result<bool> {
    Ok(kasuri_game::penetrates(&shape(a)?, &shape(b)?))
}

#[wasm_bindgen]
pub fn distance(a: &[f64], b: &[f64]) -> Result<Reply> {
    Ok(reply(kasuri_game::distance(&shape(a)?, &shape(b)?)))
}

#[wasm_bindgen]
pub fn contact(a: &[f64], b: &[f64]) -> Result<Reply> {
    Ok(reply(kasuri_game::contact(&shape(a)?, &shape(b)?)))
}

#[wasm_bindgen]
pub fn cast(a: &[f64], ax: f32, ay: f32, b: &[f64], bx: f32, by: f32) -> Result<Reply> {
    Ok(reply(kasuri_game::cast(&shape(a)?, [ax, ay], &shape(b)?, [bx, by])))
}

#[wasm_bindgen]
pub fn bounds(of: &[f64]) -> Result<Reply> {
    Ok(reply(Shape::from(shape(of)?.bounds())))
}

#[wasm_bindgen]
pub fn placed(local: &[f64], pose: &[f64]) -> Result<Reply> {
    Ok(reply(shape(local)?.placed(decode(pose)?)))
}

#[wasm_bindgen]
pub fn degrees(angle: f32) -> Reply {
    reply(Rotation::from_degrees(angle))
}

#[wasm_bindgen]
pub fn beam_first_hit(laser: &[f64], target: &[f64]) -> Result<Reply> {
    Ok(reply(beam(laser)?.first_hit(&shape(target)?)))
}

#[wasm_bindgen]
pub fn beam_nearest(laser: &[f64], x: f32, y: f32) -> Result<Reply> {
    Ok(reply(beam(laser)?.nearest([x, y])))
}
