//! How far many points are from a shape, roughly. Below zero means inside.
//!
//! Each loop is plain arithmetic on whole columns, which the compiler turns into vectors.

use super::verdict::BLOCK;
use crate::math::Vec2;
use crate::math::order::{greater, lesser};

use crate::shape::{Circle, Core, Ellipse, Links, View};

/// A squared length below this may have underflowed.
pub(super) const LEAST_SQUARE: f32 = 1e-36;

pub(super) type Column = [f32; BLOCK];

/// But for rounding, each distance lies between these two. They may be NaN.
#[repr(align(64))]
pub(super) struct Readings {
    pub(super) least: Column,
    pub(super) most: Column,
}

impl Readings {
    #[inline(always)]
    fn new([least, most]: [f32; 2]) -> Self {
        Self { least: [least; BLOCK], most: [most; BLOCK] }
    }

    /// Replaces each point's readings by a function of them and of its offset from `origin`.
    #[inline(always)]
    fn update(
        &mut self,
        [x, y]: &[Column; 2],
        origin: Vec2,
        next: impl Fn(Vec2, [f32; 2]) -> [f32; 2],
    ) {
        for place in 0..BLOCK {
            let offset = Vec2::new(x[place] - origin.x, y[place] - origin.y);
            [self.least[place], self.most[place]] =
                next(offset, [self.least[place], self.most[place]]);
        }
    }
}

/// A shape, ready for measuring.
pub(super) enum Gauge<'a> {
    Circle(Circle),
    Ring(Core<'a>),
    Ellipse(Ellipse),
    /// `half` is the cosine and sine of half the spread.
    Sector {
        circle: Circle,
        middle: Vec2,
        half: Vec2,
    },
    Beam(Links<'a>),
}

impl<'a> Gauge<'a> {
    /// `None` for a shape that can touch nothing.
    pub(super) fn of(shape: View<'a>) -> Option<Self> {
        let shape = Some(shape).filter(View::can_touch)?;
        Some(match shape {
            View::Ellipse(ellipse) => Self::Ellipse(ellipse),
            View::Sector(sector) if sector.is_full() => Self::Circle(sector.circle()),
            View::Sector(sector) => Self::Sector {
                circle: sector.circle(),
                middle: sector.rotation.direction(),
                half: sector.half_spread().rounded(),
            },
            View::Beam(beam) => Self::Beam(Links::of(beam)?),
            _ => shape.as_circle().map(Self::Circle).or_else(|| Core::of(shape).map(Self::Ring))?,
        })
    }

    #[inline(always)]
    pub(super) fn read(&self, points: &[Column; 2]) -> Readings {
        let mut readings = Readings::new([f32::NAN; 2]);
        match *self {
            Self::Circle(Circle { center, radius }) => {
                readings.update(
                    points,
                    center,
                    #[inline(always)]
                    |offset, _| [offset.rough_length() - radius; 2],
                );
            }
            Self::Ellipse(ellipse) => {
                readings.update(
                    points,
                    ellipse.center,
                    #[inline(always)]
                    |offset, _| to_ellipse(offset, ellipse),
                );
            }
            Self::Sector { circle, middle, half } => {
                readings.update(
                    points,
                    circle.center,
                    #[inline(always)]
                    |offset, _| [to_sector(folded(offset, middle), circle.radius, half); 2],
                );
            }
            Self::Ring(ref ring) => return to_ring(points, ring),
            Self::Beam(ref links) => return to_beam(points, links),
        }
        readings
    }
}

/// An offset in the frame of an axis, mirrored to the side of positive angles.
#[inline(always)]
fn folded(offset: Vec2, axis: Vec2) -> Vec2 {
    Vec2::new(offset.dot(axis), (axis.x * offset.y - axis.y * offset.x).abs())
}

/// The way along an edge, ready for many points.
#[derive(Clone, Copy)]
struct Stretch {
    along: Vec2,
    /// Its product with an offset is the share of the way that is level with it.
    rate: Vec2,
}

impl Stretch {
    #[inline(always)]
    fn new(along: Vec2) -> Self {
        Self { along, rate: along * greater(along.dot(along), LEAST_SQUARE).recip() }
    }

    /// The squared distance of an offset from the start, and the share of the way that is nearest.
    #[inline(always)]
    fn nearest(self, offset: Vec2) -> (f32, f32) {
        let share = lesser(greater(offset.dot(self.rate), 0.0), 1.0);
        let rest = offset - self.along * share;
        (rest.dot(rest), share)
    }
}

#[inline(always)]
fn to_ring(points: &[Column; 2], ring: &Core<'_>) -> Readings {
    // Until the last step, they are the least squared distance and the winding number.
    let mut readings = Readings::new([f32::INFINITY, 0.0]);
    for (_, edge) in ring.distinct_edges(0..ring.len()) {
        let (stretch, ([_, y], start, end)) =
            (Stretch::new(edge.end - edge.start), (points, edge.start, edge.end));
        let turn = if ring.len() > 2 { 1.0_f32.copysign(stretch.along.y) } else { 0.0 };
        for place in 0..BLOCK {
            let offset = Vec2::new(points[0][place] - start.x, y[place] - start.y);
            let is_level = (start.y <= y[place]) != (end.y <= y[place]);
            let is_before = offset.x < offset.y / stretch.along.y * stretch.along.x;
            readings.least[place] = lesser(stretch.nearest(offset).0, readings.least[place]);
            readings.most[place] += if is_level & is_before { turn } else { 0.0 };
        }
    }
    readings.update(
        points,
        Vec2::ZERO,
        #[inline(always)]
        |_, [squared, winding]| {
            [if winding == 0.0 { squared.sqrt() } else { -squared.sqrt() } - ring.radius; 2]
        },
    );
    readings
}

#[inline(always)]
fn to_beam(points: &[Column; 2], links: &Links<'_>) -> Readings {
    let mut readings = Readings::new([f32::INFINITY; 2]);
    for index in 0..links.len() {
        let (start, end) = (links.node(index), links.node(index + 1));
        let (stretch, growth) =
            (Stretch::new(end.center - start.center), end.radius - start.radius);
        // A tapering side slants, which brings it this much nearer than it is square to the link.
        let steepness = growth.abs() / stretch.along.length();
        let slant = if steepness < 0.9 { (1.0 - steepness * steepness).sqrt() } else { f32::NAN };
        let widest = greater(start.radius, end.radius);
        readings.update(
            points,
            start.center,
            #[inline(always)]
            |offset, [least, most]| {
                let (squared, share) = stretch.nearest(offset);
                let (apart, radius) = (squared.sqrt(), start.radius + growth * share);
                [
                    lesser(greater(apart * slant - radius, apart - widest), least),
                    lesser(apart - radius, most),
                ]
            },
        );
    }
    readings
}

/// From the tangent, and from the outline, where the way to the centre crosses that.
#[inline(always)]
fn to_ellipse(offset: Vec2, Ellipse { radii, rotation, .. }: Ellipse) -> [f32; 2] {
    let (local, minor) = (folded(offset, rotation.direction()), lesser(radii.x, radii.y));
    let scaled = Vec2::new(local.x / radii.x, local.y / radii.y);
    let slope =
        Vec2::new(scaled.x * (radii.greater() / radii.x), scaled.y * (radii.greater() / radii.y));
    let scale = scaled.rough_length();
    let outside = local.rough_length() * (1.0 - scale.recip());
    [
        (scale - 1.0) * (scale / slope.rough_length()) * radii.greater(),
        if scale < 1.0 { (scale - 1.0) * minor } else { outside },
    ]
}

#[inline(always)]
fn to_sector(local: Vec2, radius: f32, half: Vec2) -> f32 {
    let to_side = (local - half * lesser(greater(local.dot(half), 0.0), radius)).rough_length();
    let is_within_angle = half.x * local.y < half.y * local.x;
    if is_within_angle { greater(local.rough_length() - radius, -to_side) } else { to_side }
}
