//! Any shape as convex pieces, and searches among the pieces of two shapes.

use std::ops::{ControlFlow, Range};

use super::form::Form;
use super::piece::Piece;
use crate::math::DVec2;
use crate::query::runs::{Chain, Offsets, Search};
use crate::shape::{Aabb, Core, Links, TOLERANCE, View};

/// A valid shape.
pub(super) struct Figure<'a> {
    parts: Parts<'a>,
    /// How far the pieces reach beyond the bounds of their runs.
    reach: f64,
    /// It is added to every piece's radius.
    margin: f64,
}

enum Parts<'a> {
    /// Its pieces are its edges, which leave out what they enclose.
    Ring(Core<'a>),
    Links(Links<'a>),
    Few(Piece, Option<Piece>),
}

impl<'a> Figure<'a> {
    /// `None` unless the shape [can touch](View::can_touch) anything.
    #[inline(always)]
    pub(super) fn of(shape: View<'a>) -> Option<Self> {
        let (parts, reach) = match shape {
            View::Ellipse(ellipse) if ellipse.is_valid() => {
                (Parts::Few(Piece::ellipse(ellipse), None), ellipse.radii.greater())
            }
            View::Sector(sector) if sector.is_valid() => {
                let (first, second) = Piece::sector(sector);
                (Parts::Few(first, second), sector.radius)
            }
            View::Beam(beam) => (Parts::Links(Links::of(beam)?), beam.widest()),
            _ => Core::of(shape).map(|core| (Parts::Ring(core), core.radius))?,
        };
        Some(Self { parts, reach: reach.into(), margin: 0.0 })
    }

    pub(super) fn only(piece: Piece) -> Self {
        let reach = piece.form.reach() + piece.radius;
        Self { parts: Parts::Few(piece, None), reach, margin: 0.0 }
    }

    /// One circle around all of a figure.
    pub(super) fn around(figure: &Self) -> Self {
        let (first, bounds) = (figure.piece(0), figure.bounds_of(0..figure.len()));
        let radius = figure.reach + DVec2::between(bounds.min, bounds.max).length();
        Self::only(Piece { form: Form::Dot, radius, end: None, ..first })
    }

    /// How far the pieces reach beyond the bounds of their runs.
    #[inline(always)]
    pub(super) fn reach(&self) -> f64 {
        self.reach
    }

    #[inline(always)]
    pub(super) fn grow(&mut self, margin: f32) {
        (self.reach, self.margin) = (self.reach + f64::from(margin), margin.into());
    }

    #[inline(always)]
    pub(super) fn piece(&self, index: usize) -> Piece {
        let piece = match &self.parts {
            Parts::Ring(core) => Piece::edge(core.edge(index), core.radius),
            Parts::Links(links) => Piece::link(links.node(index), links.node(index + 1)),
            Parts::Few(first, second) => second.filter(|_| index > 0).unwrap_or(*first),
        };
        Piece { radius: piece.radius + self.margin, ..piece }
    }

    /// The ring, if the figure has an inside that its pieces leave out.
    #[inline(always)]
    pub(super) fn ring(&self) -> Option<&Core<'a>> {
        match &self.parts {
            Parts::Ring(core) if core.len() > 2 => Some(core),
            _ => None,
        }
    }

    pub(super) fn is_convex(&self) -> bool {
        self.len() == 1 || self.ring().is_some_and(|ring| ring.convex_turn().is_some())
    }

    /// Whether the ring winds around some point of `other`. If their pieces touch, it may be either.
    #[inline(always)]
    pub(super) fn holds(&self, other: &Self) -> bool {
        self.ring().is_some_and(|ring| ring.winds_around(other.piece(0).anchor))
    }

    /// Visits the pairs of pieces that may matter, and returns whether a visit broke off.
    ///
    /// The pieces of two runs lie within a reach of some offsets from the one to the other.
    /// From those, `rank` says if they can matter. The lower rank is visited first.
    #[inline(always)]
    pub(super) fn search(
        &self,
        other: &Self,
        rank: impl Fn(Offsets, f64) -> Option<f64>,
        mut visit: impl FnMut(&Piece, &Piece) -> ControlFlow<()>,
    ) -> bool {
        if self.len() + other.len() == 2 {
            return visit(&self.piece(0), &other.piece(0)).is_break();
        }
        Pieces { a: self, b: other, rank, visit }.run(self, other)
    }
}

impl Chain for Figure<'_> {
    #[inline(always)]
    fn len(&self) -> usize {
        match &self.parts {
            Parts::Ring(core) if core.len() == 2 => 1,
            Parts::Ring(core) => core.len(),
            Parts::Links(links) => links.len(),
            Parts::Few(_, second) => 1 + usize::from(second.is_some()),
        }
    }

    #[inline(always)]
    fn bounds_of(&self, run: Range<usize>) -> Aabb {
        match &self.parts {
            Parts::Ring(core) => core.bounds_of(run),
            Parts::Links(links) => {
                Aabb::around(links.node(run.end).center, run.map(|index| links.node(index).center))
            }
            Parts::Few(first, _) => Aabb::around(first.anchor, []),
        }
    }
}

struct Pieces<'a, R, V> {
    a: &'a Figure<'a>,
    b: &'a Figure<'a>,
    rank: R,
    visit: V,
}

impl<R, V> Search for Pieces<'_, R, V>
where
    R: Fn(Offsets, f64) -> Option<f64>,
    V: FnMut(&Piece, &Piece) -> ControlFlow<()>,
{
    #[inline(always)]
    fn rank(&self, a: Aabb, b: Aabb) -> Option<f64> {
        let (offsets, reach) = (Offsets::between(a, b), self.a.reach + self.b.reach);
        (self.rank)(offsets, reach + 2.0 * TOLERANCE * (reach + offsets.extent()))
    }

    #[inline]
    fn visit(&mut self, a: Range<usize>, b: Range<usize>) -> ControlFlow<()> {
        for own in a {
            let bounds = self.a.bounds_of(own..own + 1);
            for other in b.clone() {
                if Search::rank(self, bounds, self.b.bounds_of(other..other + 1)).is_some() {
                    (self.visit)(&self.a.piece(own), &self.b.piece(other))?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
