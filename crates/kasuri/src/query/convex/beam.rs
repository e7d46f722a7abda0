//! Positions along a beam: where it first hits a shape, and where it is closest to a point.

use super::advancement::advance;
use super::decompose::Decomposition;
use super::max_separation::AxisGap;
use super::pair::ConvexPair;
use super::pair_to_decide;
use super::primitive::Piece;
use crate::math::{DVec2, Vec2};
use crate::query::overlaps;
use crate::shape::{AsShape, Beam, Circle, Links, ShapeRef};

/// A position on the centre line of a beam.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BeamPlace {
    /// The distance along the line from the first node, including any harmless start.
    pub along: f32,
    /// The index of the node before this position.
    pub link: usize,
    /// The position itself, and the beam's radius there.
    pub node: Circle,
}

impl Beam {
    /// The first position at which the beam touches a shape, counted from its start. A laser that is
    /// blocked by the shape would end there. Returns `None` if and only if they do not
    /// [overlap](overlaps).
    ///
    /// ```
    /// use kasuri::{Aabb, Beam, Circle};
    ///
    /// let laser = Beam::new([Circle::new([0.0, 0.0], 2.0), Circle::new([100.0, 0.0], 2.0)])?;
    /// let place = laser.first_hit(Aabb::new([40.0, -5.0], [50.0, 5.0])).unwrap();
    /// assert!((place.along - 38.0).abs() < 1e-3);
    /// # Ok::<(), kasuri::Error>(())
    /// ```
    pub fn first_hit(&self, shape: impl AsShape) -> Option<BeamPlace> {
        let links = Links::of(self.borrowed()).filter(|_| overlaps(self, &shape))?;
        let other = Decomposition::of(ShapeRef::of(&shape))?;
        (0..links.len()).find_map(|index| {
            Some(position_at(
                &links,
                index,
                first_fraction(links.node(index), links.node(index + 1), &other)?,
            ))
        })
    }

    /// The position on the harmful part whose centre is closest to a point, such as a player's
    /// position. Of equally close positions, the first wins. Returns `None` if the beam can touch
    /// nothing, or if the point is not finite.
    pub fn nearest(&self, point: impl Into<[f32; 2]>) -> Option<BeamPlace> {
        let point = Some(Vec2::of(point)).filter(|point| point.is_finite())?;
        let links = Links::of(self.borrowed())?;
        let foot = |index: usize| {
            let to_start = DVec2::between(point, links.node(index).center);
            let (fraction, offset) = to_start.projection(link_vector(&links, index));
            (offset.dot(offset), index, fraction)
        };
        let (_, index, fraction) = (0..links.len()).map(foot).min_by(|p, q| p.0.total_cmp(&q.0))?;
        Some(position_at(&links, index, fraction))
    }
}

/// The fraction of a link at which it first touches a shape.
fn first_fraction(start: Circle, end: Circle, other: &Decomposition<'_>) -> Option<f64> {
    let link = Piece::link(start, end);
    // The link is swept out by this circle as it moves and grows.
    let node = Piece { size: link.size, ..Piece::link(start, start) };
    let (along, growth) =
        (DVec2::between(start.center, end.center), f64::from(end.radius) - f64::from(start.radius));
    let fraction_of = |piece: &Piece| {
        let pair = ConvexPair::new(&node, piece, along.length());
        let at = |fraction: f64| {
            let axis = pair.separation(along * -fraction);
            AxisGap { gap: axis.gap - growth * fraction - pair.tolerance(), ..axis }
        };
        let (closing, gaps) = (|normal| along.dot(normal) + growth, (0.0, 1e-3 * pair.tolerance()));
        advance(at, closing, (0.0, at(0.0)), gaps, 2.0).unwrap_or_else(|last| last).0.min(1.0)
    };
    let mut first = other.holds(&Decomposition::only(node)).then_some(0.0_f64);
    Decomposition::only(link).search(
        other,
        |offsets, reach| offsets.come_within(reach).then_some(0.0),
        |link, piece| {
            if pair_to_decide(link, piece).touches() {
                first = Some(fraction_of(piece).min(first.unwrap_or(1.0)));
            }
            false
        },
    );
    first
}

fn link_vector(links: &Links<'_>, index: usize) -> DVec2 {
    DVec2::between(links.node(index).center, links.node(index + 1).center)
}

fn position_at(links: &Links<'_>, index: usize, fraction: f64) -> BeamPlace {
    let before: f64 = (0..index).map(|index| link_vector(links, index).length()).sum();
    let along =
        f64::from(links.beam.harmless[0]) + before + fraction * link_vector(links, index).length();
    let node = links.node(index).towards(links.node(index + 1), fraction);
    BeamPlace { along: along as f32, link: links.skipped + index, node }
}
