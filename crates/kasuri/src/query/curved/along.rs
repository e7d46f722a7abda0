//! Where along a beam something lies.

use std::ops::ControlFlow;

use super::figure::Figure;
use super::pair::Pair;
use super::pair_to_decide;
use super::piece::Piece;
use super::widest::Way;
use crate::math::{DVec2, Vec2};
use crate::query::overlaps;
use crate::shape::{AsShape, Beam, Circle, Links, View};

/// A graze halves the way to it with each step. This many leave less than the precision of `f32`.
const MOST_STEPS: usize = 40;

/// A place on the line through a beam's nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BeamPlace {
    /// The length of the line from the first node to here, with any harmless start.
    pub along: f32,
    /// The place lies between the node with this index and the next.
    pub link: usize,
    /// The place itself, and the beam's radius there.
    pub node: Circle,
}

impl Beam {
    /// The first place, from the start, where the beam touches a shape. A laser that the shape
    /// stops would end there. It is `None` exactly if they do not [overlap](overlaps).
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
        let links = Links::of(self.as_view()).filter(|_| overlaps(self, &shape))?;
        let other = Figure::of(View::of(&shape))?;
        (0..links.len()).find_map(|index| {
            Some(place(
                &links,
                index,
                first_share(links.node(index), links.node(index + 1), &other)?,
            ))
        })
    }

    /// The place on the harmful part whose centre is nearest to a point, such as a player's position
    /// or the point of a [`cast`](crate::cast). Of equally near places, it is the first. It is `None`
    /// if the beam can touch nothing, or the point is not finite.
    pub fn nearest(&self, point: impl Into<[f32; 2]>) -> Option<BeamPlace> {
        let point = Some(Vec2::of(point)).filter(|point| point.is_finite())?;
        let links = Links::of(self.as_view())?;
        let foot = |index: usize| {
            let (along, to_point) =
                (span(&links, index), DVec2::between(links.node(index).center, point));
            let share =
                (to_point.dot(along) / along.dot(along).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            let offset = to_point - along * share;
            (offset.dot(offset), index, share)
        };
        let (_, index, share) = (0..links.len()).map(foot).min_by(|p, q| p.0.total_cmp(&q.0))?;
        Some(place(&links, index, share))
    }
}

/// The share of a link at which it first touches a figure.
fn first_share(start: Circle, end: Circle, other: &Figure<'_>) -> Option<f64> {
    let link = Piece::link(start, end);
    // The link is this circle, moving and growing.
    let node = Piece { size: link.size, ..Piece::link(start, start) };
    let (along, growth) =
        (DVec2::between(start.center, end.center), f64::from(end.radius) - f64::from(start.radius));
    let share_of = |piece: &Piece| {
        let (pair, mut share) = (Pair::new(&node, piece, along.length()), 0.0_f64);
        for _ in 0..MOST_STEPS {
            let Way { gap, normal } = pair.way(along * -share);
            let (left, closing) =
                (gap - growth * share - pair.tolerance(), along.dot(normal) + growth);
            if left <= 1e-3 * pair.tolerance() || closing <= 0.0 {
                break;
            }
            share = (share + left / closing).min(1.0);
        }
        share
    };
    let mut first = other.holds(&Figure::only(node)).then_some(0.0_f64);
    Figure::only(link).search(
        other,
        |offsets, reach| offsets.come_within(reach).then_some(0.0),
        |link, piece| {
            if pair_to_decide(link, piece).touches() {
                first = Some(share_of(piece).min(first.unwrap_or(1.0)));
            }
            ControlFlow::Continue(())
        },
    );
    first
}

fn span(links: &Links<'_>, index: usize) -> DVec2 {
    DVec2::between(links.node(index).center, links.node(index + 1).center)
}

fn place(links: &Links<'_>, index: usize, share: f64) -> BeamPlace {
    let before: f64 = (0..index).map(|index| span(links, index).length()).sum();
    let along = f64::from(links.beam.harmless[0]) + before + share * span(links, index).length();
    let node = links.node(index).towards(links.node(index + 1), share);
    BeamPlace { along: along as f32, link: links.skipped + index, node }
}
