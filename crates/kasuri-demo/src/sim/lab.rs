//! The lab scene: two shapes, and the overlap, distance, contact and cast queries between them.

use anyhow::Result;
use kasuri::{
    Aabb, Beam, Capsule, Circle, Contact, Ellipse, Gap, Impact, Obb, Point, Polygon, Pose,
    Rotation, Sector, Segment, Shape, Vec2, cast, contact, distance, overlaps,
};

use super::{Button, Controls, FIELD, Scene, Telemetry, unit_vector};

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
const SIZE_RANGE: [f32; 2] = [10.0, 300.0];
/// The maximum distance at which the mouse grabs a shape. Without it, a point could not be grabbed.
const GRAB_RANGE: f32 = 14.0;

#[derive(Clone, Copy)]
struct LabBody {
    kind: usize,
    position: Vec2,
    degrees: f32,
    size: f32,
}

impl LabBody {
    /// Returns the shape in its local frame.
    fn local_shape(&self) -> Result<Shape> {
        let (size, origin) = (self.size, Vec2::ZERO);
        let at = |x: f32, y: f32| Vec2::new(x, y) * size;
        let radial_polygon = |points: u8, inner_ratio: f32| {
            let radius =
                move |index: u8| if index.is_multiple_of(2) { size } else { inner_ratio * size };
            Polygon::new((0..points).map(|index| {
                unit_vector(f32::from(index) * 360.0 / f32::from(points)) * radius(index)
            }))
        };
        let node = |step: i8| {
            let x = f32::from(step) / 8.0;
            Circle::new(at(1.3 * x, 0.35 * unit_vector(180.0 * x).y), size * (0.16 - 0.12 * x * x))
        };
        Ok(match KINDS[self.kind] {
            "circle" => Circle::new(origin, size).into(),
            "box" => Aabb::from_center(origin, at(1.0, 0.7)).into(),
            "rotated box" => Obb::new(origin, at(1.0, 0.55), Rotation::from_degrees(-20.0)).into(),
            "capsule" => Capsule::new(at(-0.6, 0.0), at(0.6, 0.0), 0.45 * size).into(),
            "hexagon" => radial_polygon(6, 1.0)?.into(),
            "star" => radial_polygon(10, 0.45)?.into(),
            "ellipse" => Ellipse::new(origin, at(1.2, 0.6), 0.0).into(),
            "sector" => Sector::new(at(-0.6, 0.0), 1.6 * size, 0.0, 1.4).into(),
            "beam" => Beam::new((-8..=8).map(node))?.into(),
            "segment" => Segment::new(at(-1.0, 0.5), at(1.0, -0.5)).into(),
            _ => Point::new(origin).into(),
        })
    }

    fn shape(&self) -> Result<Shape> {
        let degrees = if KINDS[self.kind] == "box" { 0.0 } else { self.degrees };
        Ok(self.local_shape()?.placed(Pose::new(self.position, Rotation::from_degrees(degrees))))
    }
}

#[derive(Clone)]
pub struct LabView {
    pub shapes: [Shape; 2],
    pub kinds: [&'static str; 2],
    pub positions: [Vec2; 2],
    pub selected: usize,
    pub is_hit: bool,
    pub gap: Gap,
    pub contact: Option<Contact>,
    /// The motion of the first shape in the cast.
    pub motion: Vec2,
    pub impact: Option<Impact>,
}

pub(super) struct Lab {
    bodies: [LabBody; 2],
    selected: usize,
    /// The offset from the mouse to the body that is being dragged.
    drag_offset: Option<Vec2>,
    cast_target: Vec2,
    view: LabView,
    was_hit: Option<bool>,
}

fn run_queries(
    bodies: &[LabBody; 2],
    selected: usize,
    cast_target: Vec2,
    telemetry: Option<&mut Telemetry>,
) -> Result<LabView> {
    let (a, b, motion) = (bodies[0].shape()?, bodies[1].shape()?, cast_target - bodies[0].position);
    let queries =
        || (overlaps(&a, &b), distance(&a, &b), contact(&a, &b), cast(&a, motion, &b, Vec2::ZERO));
    let (is_hit, gap, contact, impact) =
        telemetry.map_or_else(queries, |telemetry| telemetry.time(queries));
    let (kinds, positions) =
        (bodies.map(|body| KINDS[body.kind]), bodies.map(|body| body.position));
    Ok(LabView { shapes: [a, b], kinds, positions, selected, is_hit, gap, contact, motion, impact })
}

impl Lab {
    pub(super) fn new() -> Result<Self> {
        let bodies = [380.0, 580.0].map(|x| LabBody {
            kind: 0,
            position: Vec2::new(x, 380.0),
            degrees: 0.0,
            size: 100.0,
        });
        let cast_target = Vec2::new(820.0, 300.0);
        Ok(Self {
            bodies,
            selected: 0,
            drag_offset: None,
            cast_target,
            view: run_queries(&bodies, 0, cast_target, None)?,
            was_hit: None,
        })
    }

    fn apply_input(&mut self, controls: &Controls, telemetry: &Telemetry) {
        if controls.pressed(Button::Click) {
            let gaps = self
                .view
                .shapes
                .each_ref()
                .map(|shape| distance(shape, Point::new(controls.mouse)).distance);
            let nearest = if gaps[1 - self.selected] < gaps[self.selected] {
                1 - self.selected
            } else {
                self.selected
            };
            if gaps[nearest] <= GRAB_RANGE {
                (self.selected, self.drag_offset) =
                    (nearest, Some(self.bodies[nearest].position - controls.mouse));
                telemetry.event(format_args!("the mouse picks up {}", ["A", "B"][nearest]));
            }
        }
        self.selected ^= usize::from(controls.pressed(Button::C));
        self.cast_target =
            if controls.held(Button::RightClick) { controls.mouse } else { self.cast_target };
        self.drag_offset = self.drag_offset.filter(|_| controls.held(Button::Click));

        let body = &mut self.bodies[self.selected];
        let nudge = Vec2::new(
            controls.repeating_axis(Button::Left, Button::Right),
            controls.repeating_axis(Button::Up, Button::Down),
        );
        let Vec2 { x, y } = self
            .drag_offset
            .map_or(body.position + nudge, |drag_offset| controls.mouse + drag_offset);
        body.position = Vec2::new(x.clamp(0.0, FIELD.x), y.clamp(0.0, FIELD.y));
        body.degrees = (body.degrees + 5.0 * controls.repeating_axis(Button::Q, Button::E)) % 360.0;
        body.size = (body.size + 5.0 * controls.repeating_axis(Button::Minus, Button::Plus))
            .clamp(SIZE_RANGE[0], SIZE_RANGE[1]);
        body.kind = (body.kind + usize::from(controls.pressed(Button::Space))) % KINDS.len();
    }
}

impl Scene for Lab {
    fn step(&mut self, controls: &Controls, telemetry: &mut Telemetry) -> Result<()> {
        self.apply_input(controls, telemetry);
        self.view = run_queries(&self.bodies, self.selected, self.cast_target, Some(telemetry))?;
        let LabView { is_hit, gap, contact, impact, kinds: [a, b], .. } = self.view;
        telemetry.hash_floats(
            [gap.distance]
                .into_iter()
                .chain(contact.map(|contact| contact.depth))
                .chain(impact.map(|hit| hit.time)),
        );
        let contact_vectors =
            contact.into_iter().flat_map(|contact| [contact.normal, contact.point]);
        let impact_vectors = impact.into_iter().flat_map(|hit| [hit.normal, hit.point]);
        telemetry.hash_points(
            [gap.point_a, gap.point_b].into_iter().chain(contact_vectors).chain(impact_vectors),
        );
        telemetry.hash_words([is_hit.into()]);
        if self.was_hit.replace(is_hit) != Some(is_hit) {
            telemetry
                .event(format_args!("{}: {a} and {b}", if is_hit { "HIT!!" } else { "not HIT" }));
        }
        Ok(())
    }

    fn view(&self) -> super::SceneView {
        super::SceneView::Lab(Box::new(self.view.clone()))
    }
}
