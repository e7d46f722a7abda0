//! A circle around any shape, for ruling it out at little cost.

use super::{Aabb, Circle, ObbForm, View};
use crate::math::Vec2;

/// What an enclosure leaves to spare: a share of its radius, for the curved shapes' tolerance;
/// a share of its distance from the origin, for placing; and a length whose square underflows.
pub(crate) const SPARE: [f32; 3] = [2e-5, 1e-6, 1e-18];

impl Circle {
    /// The circle with room to [spare](SPARE).
    #[inline(always)]
    pub(crate) fn with_room(self) -> Self {
        let [of_radius, of_place, least] = SPARE;
        let radius = self.radius * (1.0 + of_radius) + self.center.taxicab() * of_place + least;
        Self { radius, ..self }
    }
}

impl View<'_> {
    /// A circle that, [with room](Circle::with_room), holds all that a valid shape can touch.
    #[inline(always)]
    pub(crate) fn enclosure(&self) -> Circle {
        let across = |a: Vec2, b: Vec2, radius: f32| Circle {
            center: a * 0.5 + b * 0.5,
            radius: 0.5 * (b - a).rough_length() + radius,
        };
        let of_box = |Aabb { min, max }: Aabb| across(min, max, 0.0);
        match *self {
            Self::Point(point) => Circle { center: point.at, radius: 0.0 },
            Self::Circle(circle) => circle,
            Self::Aabb(aabb) => of_box(aabb),
            Self::Obb(obb) => match obb.form {
                ObbForm::Framed(framed) => of_box(framed.upright).with_room().placed(framed.pose),
                ObbForm::Corners { .. } => of_box(obb.bounds()),
            },
            Self::Segment(line) => across(line.a, line.b, 0.0),
            Self::Capsule(line) => across(line.a, line.b, line.radius),
            Self::Polygon(polygon) => polygon.unplaced_enclosure().placed(polygon.pose),
            Self::Ellipse(ellipse) => {
                Circle { center: ellipse.center, radius: ellipse.radii.greater() }
            }
            Self::Sector(sector) => sector.circle(),
            Self::Beam(beam) => beam.enclosure(),
        }
    }
}
