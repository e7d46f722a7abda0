//! Two shapes, and all four questions about them.

use anyhow::Result;
use kasuri::{
    Aabb, Beam, Capsule, Circle, Contact, Ellipse, Gap, Impact, Obb, Point, Polygon, Pose,
    Rotation, Sector, Segment, Shape, Vec2, cast, contact, distance, overlaps,
};

use super::dice::heading;
use super::{Button, Controls, FIELD, Meter, Scene};

const KINDS: [&str; 11] = [
    "circle",
    "box",
    "rotated box",
    "capsule",
    "hexagon",
    "star",
    "ellipse",
    "sector",
    "beam",
    "segment",
    "point",
];
const SIZES: [f32; 2] = [10.0, 300.0];
/// The mouse picks up what is this near, so that it can catch a point.
const GRAB_RANGE: f32 = 14.0;

#[derive(Clone, Copy)]
struct Body {
    kind: usize,
    position: Vec2,
    degrees: f32,
    size: f32,
}

impl Body {
    /// Around its own origin.
    fn outline(&self) -> Result<Shape> {
        let (size, origin) = (self.size, Vec2::ZERO);
        let at = |x: f32, y: f32| Vec2::new(x, y) * size;
        let ring = |points: u8, dent: f32| {
            let reach = move |index: u8| if index.is_multiple_of(2) { size } else { dent * size };
            Polygon::new(
                (0..points).map(|index| {
                    heading(f32::from(index) * 360.0 / f32::from(points)) * reach(index)
                }),
            )
        };
        let node = |step: i8| {
            let x = f32::from(step) / 8.0;
            Circle::new(at(1.3 * x, 0.35 * heading(180.0 * x).y), size * (0.16 - 0.12 * x * x))
        };
        Ok(match KINDS[self.kind] {
            "circle" => Circle::new(origin, size).into(),
            "box" => Aabb::from_center(origin, at(1.0, 0.7)).into(),
            "rotated box" => Obb::new(origin, at(1.0, 0.55), Rotation::from_degrees(-20.0)).into(),
            "capsule" => Capsule::new(at(-0.6, 0.0), at(0.6, 0.0), 0.45 * size).into(),
            "hexagon" => ring(6, 1.0)?.into(),
            "star" => ring(10, 0.45)?.into(),
            "ellipse" => Ellipse::new(origin, at(1.2, 0.6), 0.0).into(),
            "sector" => Sector::new(at(-0.6, 0.0), 1.6 * size, 0.0, 1.4).into(),
            "beam" => Beam::new((-8..=8).map(node))?.into(),
            "segment" => Segment::new(at(-1.0, 0.5), at(1.0, -0.5)).into(),
            _ => Point::new(origin).into(),
        })
    }

    fn shape(&self) -> Result<Shape> {
        let degrees = if KINDS[self.kind] == "box" { 0.0 } else { self.degrees };
        Ok(self.outline()?.placed(Pose::new(self.position, Rotation::from_degrees(degrees))))
    }
}

#[derive(Clone)]
pub struct View {
    pub shapes: [Shape; 2],
    pub kinds: [&'static str; 2],
    pub positions: [Vec2; 2],
    pub chosen: usize,
    pub is_hit: bool,
    pub gap: Gap,
    pub contact: Option<Contact>,
    /// The first shape is cast this far.
    pub motion: Vec2,
    pub impact: Option<Impact>,
}

pub(super) struct Lab {
    bodies: [Body; 2],
    chosen: usize,
    /// From the mouse to the body that it holds.
    grip: Option<Vec2>,
    aim: Vec2,
    seen: View,
    was_hit: Option<bool>,
}

fn ask(bodies: &[Body; 2], chosen: usize, aim: Vec2, meter: Option<&mut Meter>) -> Result<View> {
    let (a, b, motion) = (bodies[0].shape()?, bodies[1].shape()?, aim - bodies[0].position);
    let questions =
        || (overlaps(&a, &b), distance(&a, &b), contact(&a, &b), cast(&a, motion, &b, Vec2::ZERO));
    let (is_hit, gap, contact, impact) =
        meter.map_or_else(questions, |meter| meter.time(questions));
    let (kinds, positions) =
        (bodies.map(|body| KINDS[body.kind]), bodies.map(|body| body.position));
    Ok(View { shapes: [a, b], kinds, positions, chosen, is_hit, gap, contact, motion, impact })
}

impl Lab {
    pub(super) fn new() -> Result<Self> {
        let bodies = [380.0, 580.0].map(|x| Body {
            kind: 0,
            position: Vec2::new(x, 380.0),
            degrees: 0.0,
            size: 100.0,
        });
        let aim = Vec2::new(820.0, 300.0);
        Ok(Self {
            bodies,
            chosen: 0,
            grip: None,
            aim,
            seen: ask(&bodies, 0, aim, None)?,
            was_hit: None,
        })
    }

    fn handle(&mut self, controls: &Controls, meter: &Meter) {
        if controls.pressed(Button::Click) {
            let gaps = self
                .seen
                .shapes
                .each_ref()
                .map(|shape| distance(shape, Point::new(controls.mouse)).distance);
            let nearest = if gaps[1 - self.chosen] < gaps[self.chosen] {
                1 - self.chosen
            } else {
                self.chosen
            };
            if gaps[nearest] <= GRAB_RANGE {
                (self.chosen, self.grip) =
                    (nearest, Some(self.bodies[nearest].position - controls.mouse));
                meter.event(format_args!("the mouse picks up {}", ["A", "B"][nearest]));
            }
        }
        self.chosen ^= usize::from(controls.pressed(Button::C));
        self.aim = if controls.held(Button::RightClick) { controls.mouse } else { self.aim };
        self.grip = self.grip.filter(|_| controls.held(Button::Click));

        let body = &mut self.bodies[self.chosen];
        let nudge = Vec2::new(
            controls.typed(Button::Left, Button::Right),
            controls.typed(Button::Up, Button::Down),
        );
        let Vec2 { x, y } = self.grip.map_or(body.position + nudge, |grip| controls.mouse + grip);
        body.position = Vec2::new(x.clamp(0.0, FIELD.x), y.clamp(0.0, FIELD.y));
        body.degrees = (body.degrees + 5.0 * controls.typed(Button::Q, Button::E)) % 360.0;
        body.size = (body.size + 5.0 * controls.typed(Button::Minus, Button::Plus))
            .clamp(SIZES[0], SIZES[1]);
        body.kind = (body.kind + usize::from(controls.pressed(Button::Space))) % KINDS.len();
    }
}

impl Scene for Lab {
    fn step(&mut self, controls: &Controls, meter: &mut Meter) -> Result<()> {
        self.handle(controls, meter);
        self.seen = ask(&self.bodies, self.chosen, self.aim, Some(meter))?;
        let View { is_hit, gap, contact, impact, kinds: [a, b], .. } = self.seen;
        meter.note_numbers(
            [gap.distance]
                .into_iter()
                .chain(contact.map(|touch| touch.depth))
                .chain(impact.map(|hit| hit.time)),
        );
        let of_contact = contact.into_iter().flat_map(|touch| [touch.normal, touch.point]);
        let of_impact = impact.into_iter().flat_map(|hit| [hit.normal, hit.point]);
        meter
            .note_points([gap.point_a, gap.point_b].into_iter().chain(of_contact).chain(of_impact));
        meter.note([is_hit.into()]);
        if self.was_hit.replace(is_hit) != Some(is_hit) {
            meter.event(format_args!("{}: {a} and {b}", if is_hit { "HIT!!" } else { "not HIT" }));
        }
        Ok(())
    }

    fn view(&self) -> super::View {
        super::View::Lab(Box::new(self.seen.clone()))
    }
}
