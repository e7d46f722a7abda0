//! A convex part of a shape.

use super::form::Form;
use crate::math::predicates::Edge;
use crate::math::{DVec2, Vec2};
use crate::shape::{Circle, Ellipse, Sector};

/// A form at a place, with a radius around it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub(super) anchor: Vec2,
    pub(super) form: Form,
    pub(super) radius: f64,
    /// What its tolerance is a share of. It is zero for a piece of a shape that is not curved.
    pub(super) size: f64,
    /// For an edge of such a shape, the other end.
    pub(super) end: Option<Vec2>,
}

impl Piece {
    #[inline(always)]
    fn new(anchor: Vec2, form: Form, radius: f32, size: f64) -> Self {
        Self { anchor, form, radius: radius.into(), size, end: None }
    }

    #[inline(always)]
    pub(super) fn edge(edge: Edge, radius: f32) -> Self {
        let dot = Self::new(edge.start, Form::Dot, radius, 0.0);
        let form = Form::Cone { along: edge.along(), growth: 0.0 };
        if edge.start == edge.end { dot } else { Self { form, end: Some(edge.end), ..dot } }
    }

    #[inline(always)]
    pub(super) fn link(a: Circle, b: Circle) -> Self {
        let (thin, thick) = if a.radius <= b.radius { (a, b) } else { (b, a) };
        let along = DVec2::between(thin.center, thick.center);
        let (length, growth) = (along.length(), f64::from(thick.radius) - f64::from(thin.radius));
        let size = (0.5 * length).max(thick.radius.into());
        if growth < length {
            Self::new(thin.center, Form::Cone { along, growth }, thin.radius, size)
        } else {
            Self::new(thick.center, Form::Dot, thick.radius, size)
        }
    }

    #[inline(always)]
    pub(super) fn ellipse(Ellipse { center, radii: Vec2 { x, y }, rotation }: Ellipse) -> Self {
        let (major, minor) = (f64::from(x.max(y)), f64::from(x.min(y)));
        if major == minor {
            return Self::new(center, Form::Dot, x, major);
        }
        let axis = if x > y { rotation.axis() } else { rotation.axis().left() };
        Self::new(center, Form::Oval { axis, major, minor }, 0.0, major)
    }

    /// A sector of more than a half turn is two half circles that overlap.
    #[inline(always)]
    pub(super) fn sector(sector: Sector) -> (Self, Option<Self>) {
        let radius = f64::from(sector.radius);
        if sector.is_full() || radius == 0.0 {
            return (Self::new(sector.center, Form::Dot, sector.radius, radius), None);
        }
        let (middle, half) = (sector.rotation.axis(), sector.half_spread());
        let wedge = |middle: DVec2, half: DVec2| {
            Self::new(sector.center, Form::Wedge { middle, half, radius }, 0.0, radius)
        };
        if half.x >= 0.0 {
            return (wedge(middle, half), None);
        }
        let side =
            |hand: f64| wedge(middle * half.y + middle.left() * (hand * half.x), DVec2::X.left());
        (side(1.0), Some(side(-1.0)))
    }
}
