//! The convex forms that curved shapes are made of. Each lies around an origin that it holds.

use crate::math::DVec2;

/// An ellipse's nearest point is found in far fewer steps, but for points at its sharpest curve.
const MOST_STEPS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Dot,
    /// From a point at the origin to a circle of radius `growth`, which does not hold that point.
    Cone {
        along: DVec2,
        growth: f64,
    },
    /// `major` lies along `axis`, and is above `minor`.
    Oval {
        axis: DVec2,
        major: f64,
        minor: f64,
    },
    /// A sector of up to a half turn. `half` is the cosine and sine of half its spread.
    Wedge {
        middle: DVec2,
        half: DVec2,
        radius: f64,
    },
}

/// A vector in the frame of an axis, mirrored to the side of positive angles.
#[derive(Clone, Copy)]
struct Folded {
    at: DVec2,
    frame: [DVec2; 2],
}

impl Folded {
    #[inline(always)]
    fn new(vector: DVec2, axis: DVec2) -> Self {
        let aside = axis.cross(vector);
        let at = DVec2 { x: axis.dot(vector), y: aside.abs() };
        Self { at, frame: [axis, axis.left() * 1.0_f64.copysign(aside)] }
    }

    #[inline(always)]
    fn unfold(&self, DVec2 { x, y }: DVec2) -> DVec2 {
        self.frame[0] * x + self.frame[1] * y
    }
}

impl Form {
    /// The point that lies furthest along a unit vector.
    #[inline(always)]
    pub(super) fn furthest(&self, direction: DVec2) -> DVec2 {
        match *self {
            Self::Cone { along, growth } if along.dot(direction) + growth > 0.0 => {
                along + direction * growth
            }
            Self::Dot | Self::Cone { .. } => DVec2::ZERO,
            Self::Oval { axis, major, minor } => {
                let way =
                    DVec2 { x: major * axis.dot(direction), y: minor * axis.cross(direction) };
                way.unit().map_or(DVec2::ZERO, |way| {
                    axis * (major * way.x) + axis.left() * (minor * way.y)
                })
            }
            Self::Wedge { middle, half, radius } => {
                let way = Folded::new(direction, middle);
                if way.at.x >= 0.0 && half.cross(way.at) <= 0.0 {
                    direction * radius
                } else if half.dot(way.at) > 0.0 {
                    way.unfold(half) * radius
                } else {
                    DVec2::ZERO
                }
            }
        }
    }

    /// The outward normal where the outline is nearest to a point inside or outside. It is `None`
    /// where several places may be equally near.
    #[inline(always)]
    pub(super) fn normal_towards(&self, point: DVec2) -> Option<DVec2> {
        match *self {
            Self::Dot => point.unit(),
            Self::Cone { along, growth } => {
                let length = along.length();
                let (folded, sin) = (Folded::new(point, along / length), growth / length);
                let side = DVec2 { x: ((1.0 - sin) * (1.0 + sin)).sqrt(), y: sin };
                match side.dot(folded.at) {
                    ..=0.0 => point.unit(),
                    place if place >= length * side.x => away_from(along, point),
                    _ => (folded.at.y > 0.0).then(|| folded.unfold(side.left())),
                }
            }
            Self::Oval { axis, major, minor } => {
                let folded = Folded::new(point, axis);
                Some(folded.unfold(oval_normal(folded.at, major, minor)?))
            }
            Self::Wedge { middle, half, radius } => {
                let folded = Folded::new(point, middle);
                let (place, outside) = (half.dot(folded.at), half.cross(folded.at));
                let is_behind = place <= 0.0 && folded.at.x <= 0.0;
                if is_behind || (outside <= 0.0 && point.length() - radius > outside) {
                    point.unit()
                } else if place >= radius {
                    away_from(folded.unfold(half) * radius, point)
                } else {
                    (folded.at.y > 0.0).then(|| folded.unfold(half.left()))
                }
            }
        }
    }

    /// No point is further than this from the origin.
    #[inline(always)]
    pub(super) fn reach(&self) -> f64 {
        match *self {
            Self::Dot => 0.0,
            Self::Cone { along, growth } => along.taxicab() + growth,
            Self::Oval { major: reach, .. } | Self::Wedge { radius: reach, .. } => reach,
        }
    }

    /// About the radius of its curves, or 0 if it has none.
    pub(super) fn roundness(&self) -> f64 {
        match *self {
            Self::Dot => 0.0,
            Self::Cone { growth: radius, .. }
            | Self::Oval { minor: radius, .. }
            | Self::Wedge { radius, .. } => radius,
        }
    }

    /// About its least width.
    pub(super) fn thickness(&self) -> f64 {
        if let Self::Wedge { half, radius, .. } = self { radius * half.y } else { self.roundness() }
    }

    /// The ends of a line that runs through it from one side to the other.
    pub(super) fn spine(&self) -> [DVec2; 2] {
        match *self {
            Self::Dot => [DVec2::ZERO; 2],
            Self::Cone { along, .. } => [DVec2::ZERO, along],
            Self::Oval { axis, major, .. } => [axis * -major, axis * major],
            Self::Wedge { middle, radius, .. } => [DVec2::ZERO, middle * radius],
        }
    }
}

/// `None` for a point so near the corner that rounding could turn the direction anywhere.
#[inline(always)]
fn away_from(corner: DVec2, point: DVec2) -> Option<DVec2> {
    (point - corner).unit().filter(|_| (point - corner).taxicab() > 1e-7 * corner.taxicab())
}

/// The normal is `(x / (u + focus), y / u)`, for the `u` that puts its foot on the ellipse. Newton's
/// method climbs to that `u` from below, on a function that is nearly straight.
#[inline]
fn oval_normal(point: DVec2, major: f64, minor: f64) -> Option<DVec2> {
    let (DVec2 { x, y }, minor) = (point / major, minor / major);
    let focus = (1.0 - minor) * (1.0 + minor);
    let mut u = Some((minor * y).max(x.abs() - focus)).filter(|&u| u > 0.0)?;
    for _ in 0..MOST_STEPS {
        let (near, far) = (u.recip(), (u + focus).recip());
        let (cos, sin) = (x * far, minor * y * near);
        let squared = cos * cos + sin * sin;
        let step = (squared.sqrt() - 1.0) * squared / (cos * cos * far + sin * sin * near);
        u += step;
        // The error after a step is about the square of the step.
        if step <= 1e-7 * u {
            let normal = DVec2 { x: x * u, y: y * (u + focus) };
            // Vastly far from a tiny ellipse, its square would overflow.
            return if normal.taxicab() > 1e100 { normal / normal.taxicab() } else { normal }
                .unit();
        }
    }
    None
}
