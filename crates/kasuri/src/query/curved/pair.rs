//! Two convex sets: whether they touch, their gap, and where.

use super::figure::Figure;
use super::form::Form;
use super::piece::Piece;
use super::widest::{Way, exceeds, nearly_widest, widest};
use crate::math::exact::Polynomial;
use crate::math::predicates::{Cross, Dot, Edge};
use crate::math::{DVec2, Vec2};
use crate::query::runs::Chain;
use crate::shape::TOLERANCE;

/// More than the rounding of a gap, as a share of the lengths that it comes from.
const ROUNDING: f64 = 1e-14;
/// An edge is cut down if it is this many times as long as the part of it that can matter.
const OVERLONG: f64 = 1e5;
/// Points within this angle of a normal are on its face. It is above the error of a normal.
pub(super) const FLAT: f64 = 1e-6;
/// Each chord halves the angle to a curved side.
const MOST_CHORDS: usize = 24;
/// Sides whose normals are nearer than this make no corner.
const LEAST_CORNER: f64 = 0.01;

pub(super) trait Convex {
    /// The point that lies furthest along a unit vector.
    fn furthest(&self, direction: DVec2) -> DVec2;

    /// The normal of the widest gap to another set at `offset`, if a closed form gives it.
    fn normal_to(&self, _other: &Self, _offset: DVec2) -> Option<DVec2> {
        None
    }
}

impl Convex for Form {
    #[inline(always)]
    fn furthest(&self, direction: DVec2) -> DVec2 {
        self.furthest(direction)
    }

    #[inline(always)]
    fn normal_to(&self, other: &Self, offset: DVec2) -> Option<DVec2> {
        let (form, sign) = match (self, other) {
            (form, Self::Dot) => (form, 1.0),
            (Self::Dot, form) => (form, -1.0),
            _ => return None,
        };
        Some(form.normal_towards(offset * sign)? * sign)
    }
}

/// The convex hull of a figure, around the anchor of its first piece.
pub(super) struct Wrapping<'a> {
    figure: &'a Figure<'a>,
    anchor: Vec2,
    /// The part of each piece's radius that is left out.
    radius: f64,
}

impl<'a> Wrapping<'a> {
    fn of(figure: &'a Figure<'a>) -> Self {
        let Piece { anchor, radius, .. } = figure.piece(0);
        Self { figure, anchor, radius: if figure.len() == 1 { radius } else { 0.0 } }
    }
}

impl Convex for Wrapping<'_> {
    fn furthest(&self, direction: DVec2) -> DVec2 {
        let further = |best: DVec2, next: DVec2| {
            if (next - best).dot(direction) > 0.0 { next } else { best }
        };
        let of_piece = |Piece { anchor, form, radius, .. }| {
            DVec2::between(self.anchor, anchor)
                + form.furthest(direction)
                + direction * (radius - self.radius)
        };
        match self.figure.ring() {
            Some(ring) => ring.fold(DVec2::ZERO, |best, vertex| {
                further(best, DVec2::between(self.anchor, vertex))
            }),
            None => (0..self.figure.len())
                .map(|index| of_piece(self.figure.piece(index)))
                .fold(DVec2::ZERO, further),
        }
    }
}

/// Two sets, each with a radius. Methods take a shift, by which the second has moved.
#[derive(Clone, Copy)]
pub(super) struct Pair<C = Form> {
    sets: [C; 2],
    radii: [f64; 2],
    /// Where the first set's origin is, and the way from there to the second's.
    origin: DVec2,
    offset: DVec2,
    /// No length in the pair is above this.
    pub(super) scale: f64,
    /// What the tolerance is a share of.
    pub(super) size: f64,
}

impl Pair {
    /// `travel` is the most by which the second will be shifted.
    #[inline(always)]
    pub(super) fn new(a: &Piece, b: &Piece, travel: f64) -> Self {
        let mut pair = Self {
            sets: [a.form, b.form],
            radii: [a.radius, b.radius],
            origin: a.anchor.into(),
            offset: DVec2::between(a.anchor, b.anchor),
            scale: 0.0,
            size: a.size + b.size,
        };
        if let Some((start, form)) = cut_down(a, b, travel) {
            (pair.origin, pair.offset, pair.sets[0]) =
                (DVec2::from(b.anchor) + start, -start, form);
        } else if let Some((start, form)) = cut_down(b, a, travel) {
            (pair.offset, pair.sets[1]) = (start, form);
        }
        let reaches = pair.sets[0].reach() + pair.sets[1].reach();
        Self { scale: pair.offset.taxicab() + reaches + (a.radius + b.radius), ..pair }
    }
}

impl<'a> Pair<Wrapping<'a>> {
    pub(super) fn of_hulls(a: &'a Figure<'a>, b: &'a Figure<'a>) -> Self {
        let sets = [Wrapping::of(a), Wrapping::of(b)];
        let (radii, offset) =
            ([sets[0].radius, sets[1].radius], DVec2::between(sets[0].anchor, sets[1].anchor));
        let extent = |set: &Wrapping<'_>| {
            let width = |way: DVec2| (set.furthest(way) - set.furthest(-way)).dot(way);
            width(DVec2::X) + width(DVec2::X.left()) + set.radius
        };
        let scale = offset.taxicab() + extent(&sets[0]) + extent(&sets[1]);
        Self { origin: sets[0].anchor.into(), sets, radii, offset, scale, size: 0.0 }
    }
}

impl<C: Convex> Pair<C> {
    /// No point of the sets is further from its anchor than `reach`, for both together.
    #[inline(always)]
    pub(super) fn of_sets(sets: [C; 2], anchors: [Vec2; 2], radii: [f64; 2], reach: f64) -> Self {
        let offset = DVec2::between(anchors[0], anchors[1]);
        let scale = offset.taxicab() + reach + (radii[0] + radii[1]);
        Self { sets, radii, origin: anchors[0].into(), offset, scale, size: 0.0 }
    }

    /// The same pair, with the second set grown by a margin.
    #[inline(always)]
    pub(super) fn grown(self, margin: f64) -> Self {
        Self { radii: [self.radii[0], self.radii[1] + margin], ..self }
    }

    #[inline(always)]
    pub(super) fn radius(&self) -> f64 {
        self.radii[0] + self.radii[1]
    }

    #[inline(always)]
    pub(super) fn rounding(&self) -> f64 {
        ROUNDING * self.scale
    }

    /// A gap of up to this is a hit.
    #[inline(always)]
    pub(super) fn tolerance(&self) -> f64 {
        TOLERANCE * self.size + self.rounding()
    }

    #[inline(always)]
    pub(super) fn span(&self, direction: DVec2, shift: DVec2) -> DVec2 {
        self.offset + shift + self.sets[1].furthest(-direction) - self.sets[0].furthest(direction)
    }

    #[inline(always)]
    fn closed_form(&self, shift: DVec2) -> Option<Way> {
        let normal = self.sets[0].normal_to(&self.sets[1], self.offset + shift)?;
        Some(Way { gap: self.span(normal, shift).dot(normal), normal })
    }

    /// The one decision between hit and miss for curved shapes.
    #[inline(always)]
    pub(super) fn touches(&self) -> bool {
        self.gap_is_at_most(DVec2::ZERO, self.tolerance())
    }

    #[inline(always)]
    pub(super) fn gap_is_at_most(&self, shift: DVec2, gap: f64) -> bool {
        let limit = self.radius() + gap;
        match self.closed_form(shift) {
            Some(way) => way.gap <= limit,
            None => !exceeds(|direction| self.span(direction, shift), self.scale, limit),
        }
    }

    /// The distance, or less than zero the shortest push.
    pub(super) fn way(&self, shift: DVec2) -> Way {
        let way = self
            .closed_form(shift)
            .unwrap_or_else(|| widest(|direction| self.span(direction, shift), self.scale));
        Way { gap: way.gap - self.radius(), ..way }
    }

    /// The same as [`way`](Self::way), with the error of [`nearly_widest`].
    pub(super) fn approximate_way(&self, shift: DVec2, error: f64) -> Way {
        let span = |direction| self.span(direction, shift);
        let way = self
            .closed_form(shift)
            .unwrap_or_else(|| nearly_widest(span, self.scale, self.radius(), error));
        Way { gap: way.gap - self.radius(), ..way }
    }

    pub(super) fn gap_along(&self, normal: DVec2) -> f64 {
        self.span(normal, DVec2::ZERO).dot(normal) - self.radius()
    }

    /// How far the first set can go to the left of a normal, and to the right, until the faces part.
    pub(super) fn face(&self, normal: DVec2, shift: DVec2) -> [f64; 2] {
        let (across, [low, high], [other_low, other_high]) = self.faces(normal, shift);
        [other_high - low.dot(across), high.dot(across) - other_low]
    }

    /// Whether the faces go on as a curve at their left end, and at their right.
    pub(super) fn curves_on(&self, normal: DVec2) -> [bool; 2] {
        [-1.0, 1.0].map(|hand| {
            let span = |angle: f64| {
                let turned = normal + normal.left() * (hand * angle);
                self.span(turned / turned.length(), DVec2::ZERO)
            };
            (span(0.5 * LEAST_CORNER) - span(FLAT)).taxicab() > self.rounding()
        })
    }

    /// The normals on either side of the corner at which the sets meet along `normal`, if they are apart.
    pub(super) fn sides_of_corner(&self, normal: DVec2, shift: DVec2) -> Option<[DVec2; 2]> {
        let span = |direction: DVec2| self.span(direction, shift);
        let [first, second] = [1.0, -1.0].map(|hand| span(normal + normal.left() * (hand * FLAT)));
        let corner = if first.taxicab() < second.taxicab() { first } else { second };
        let least = FLAT * self.scale;
        let side = |hand: f64| {
            // Chords from the corner close in on the side. Round an acute tip, the first leads back.
            let is_apart = |chord: &DVec2| chord.taxicab() > least;
            let mut turned =
                [normal.left() * hand, -normal].into_iter().map(|way| span(way) - corner);
            let mut side = turned.find(is_apart)?.unit()?.left() * hand;
            for _ in 0..MOST_CHORDS {
                let chord = span(side) - corner;
                if !is_apart(&chord) || chord.dot(side) >= -self.rounding() {
                    break;
                }
                side = chord.unit()?.left() * hand;
            }
            Some(side)
        };
        let sides = [side(1.0)?, side(-1.0)?];
        ((sides[0] - sides[1]).taxicab() > LEAST_CORNER).then_some(sides)
    }

    /// The direction across a normal, the ends of the first set's face, and how far across those of
    /// the second's lie.
    fn faces(&self, normal: DVec2, shift: DVec2) -> (DVec2, [DVec2; 2], [f64; 2]) {
        let across = normal.left();
        let [right, left] = [normal - across * FLAT, normal + across * FLAT];
        let other = |direction: DVec2| {
            (self.offset + shift + self.sets[1].furthest(-direction)).dot(across)
        };
        (
            across,
            [self.sets[0].furthest(right), self.sets[0].furthest(left)],
            [other(left), other(right)],
        )
    }

    /// Where the first set faces the second along a normal from [`way`](Self::way). Of two flat
    /// faces, it is the middle of what they share.
    pub(super) fn point(&self, normal: DVec2, shift: DVec2) -> DVec2 {
        let (across, [low, high], [other_low, other_high]) = self.faces(normal, shift);
        let (from, to) = (low.dot(across), high.dot(across));
        let share = (f64::midpoint(from.max(other_low), to.min(other_high)) - from) / (to - from);
        let on_set = if to > from { low + (high - low) * share.clamp(0.0, 1.0) } else { low };
        self.origin + (on_set + normal * self.radii[0])
    }
}

/// The part of a far longer edge that passes a piece: the way to it from that piece, and its form.
/// Measured from its distant ends, the edge's rounding would swamp the piece's tolerance.
#[inline(always)]
fn cut_down(long: &Piece, short: &Piece, travel: f64) -> Option<(DVec2, Form)> {
    #[cold]
    fn cut(edge: Edge, center: Vec2, window: f64) -> (DVec2, Form) {
        let (length, to) = (edge.along().length(), |end: Vec2| Edge::new(center, end));
        let [first, last] =
            [edge.start, edge.end].map(|end| Dot(edge, to(end)).precise_value() / length);
        let aside = Cross(edge, to(edge.start)).precise_value() / length;
        let [from, until] = [-window, window].map(|place| place.max(first).min(last));
        let unit = edge.along() / length;
        let form = Form::Cone { along: unit * (until - from), growth: 0.0 };
        (unit * from + unit.left() * aside, if until > from { form } else { Form::Dot })
    }
    let (end, window) = (long.end?, short.form.reach() + travel);
    (long.form.reach() > OVERLONG * (window + short.radius))
        .then(|| cut(Edge::new(long.anchor, end), short.anchor, window))
}
