//! A shape's outline as line segments, for drawing.

use std::f32::consts::{PI, TAU};

use super::{Aabb, Circle, Links, RoundedPolygon, Segment, ShapeRef};
use crate::math::{Pose, Rotation, Vec2};

/// The number of chords in a full circle. They are within 0.5% of its radius.
const CHORDS: u8 = 32;

/// Unit vectors around +x that span an angle, including both ends.
fn arc(spread: f32, chords: u8) -> impl Iterator<Item = Vec2> {
    let angle = move |step: u8| spread * (f32::from(step) / f32::from(chords) - 0.5);
    (0..=chords).map(move |step| Rotation::from_radians(angle(step)).direction())
}

fn closed(mut points: impl Iterator<Item = Vec2>, visit: &mut dyn FnMut(Segment)) {
    let Some(first) = points.next() else { return };
    points.chain([first]).fold(first, |a, b| {
        visit(Segment { a, b });
        b
    });
}

/// The outline of the convex hull of two circles.
fn link([start, end]: [Circle; 2], visit: &mut dyn FnMut(Segment)) {
    let (way, growth) = (end.center - start.center, end.radius - start.radius);
    if growth != 0.0 && growth.abs() >= way.length() {
        return link([if growth > 0.0 { end } else { start }; 2], visit);
    }
    // The common tangents leave the larger circle more than half of its rim.
    let spread = if growth == 0.0 {
        PI
    } else {
        let taper = growth / way.length();
        2.0 * libm::atan2f((1.0 - taper * taper).sqrt(), -taper)
    };
    let rotation = Rotation::towards(way);
    let cap = |circle: Circle, sign: f32, spread: f32| {
        let pose = Pose::new(circle.center, rotation);
        let chords = (spread / TAU * f32::from(CHORDS)).ceil().max(1.0) as u8;
        arc(spread, chords).map(move |unit| pose.apply(unit * (sign * circle.radius)))
    };
    closed(cap(end, 1.0, spread).chain(cap(start, -1.0, TAU - spread)), &mut |line| {
        if line.a != line.b {
            visit(line);
        }
    });
}

impl ShapeRef<'_> {
    /// Visits the segments of the outline, which turns from +x towards +y. It may leave out those whose bounds do not touch `view`.
    pub(crate) fn outline(self, view: Aabb, visit: &mut dyn FnMut(Segment)) {
        match (self, RoundedPolygon::of(self)) {
            (_, Some(ring)) if ring.len() <= 2 => {
                let [a, b] = [0, ring.len() - 1].map(|index| ring.vertex(index));
                match ring.radius {
                    0.0 => visit(Segment { a, b }),
                    radius => link([a, b].map(|end| Circle::new(end, radius)), visit),
                }
            }
            (_, Some(ring)) => {
                let is_reversed = ring.orientation() < 0.0;
                ring.any_edge_in(view, |edge| {
                    let (a, b) = (edge.start, edge.end);
                    visit(if is_reversed { Segment { a: b, b: a } } else { Segment { a, b } });
                    false
                });
            }
            (Self::Ellipse(ellipse), _) => {
                let (radii, pose) = (ellipse.radii, Pose::new(ellipse.center, ellipse.rotation));
                let point = |unit: Vec2| pose.apply([unit.x * radii.x, unit.y * radii.y]);
                closed(arc(TAU, CHORDS).skip(1).map(point), visit);
            }
            (Self::Sector(sector), _) => {
                let pose = Pose::new(sector.center, sector.rotation);
                let rim = arc(sector.spread.min(TAU), CHORDS);
                let apex = (!sector.is_full()).then_some(sector.center);
                closed(rim.map(|unit| pose.apply(unit * sector.radius)).chain(apex), visit);
            }
            (Self::Beam(beam), _) => {
                let Some(links) = Links::of(beam) else { return };
                for ends in (0..links.len()).map(|at| [links.node(at), links.node(at + 1)]) {
                    if ends[0].bounds().union(ends[1].bounds()).intersects(view) {
                        link(ends, visit);
                    }
                }
            }
            _ => {}
        }
    }
}
