use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::{Links, tolerant_bounds};
use crate::error::Error;
use crate::math::{DVec2, Pose, Vec2};
use crate::shape::edge_bvh::EdgeBvh;
use crate::shape::{Aabb, Circle, PlacedEdgeBvh, validate};
use crate::util::simd::dispatch_baseline;

/// A straight or curved laser: a chain of circles (nodes), joined by links that taper from one radius
/// to the next. It has no gaps. A near miss within 1e-5 of a link's size may count as a hit.
///
/// Clones share the nodes, so cloning and placing a beam cost the same at any length. A beam with no
/// nodes touches nothing.
///
/// ```
/// use kasuri::{Beam, Circle, overlaps};
///
/// let laser = Beam::new([Circle::new([0.0, 0.0], 2.0), Circle::new([300.0, 0.0], 8.0)])?;
/// let player = Circle::new([290.0, 5.0], 1.0);
/// assert!(overlaps(&laser, player));
/// assert!(!overlaps(laser.with_harmless_ends(0.0, 30.0), player));
/// # Ok::<(), kasuri::Error>(())
/// ```
#[derive(Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(
        try_from = "crate::shape::stored::StoredBeam",
        into = "crate::shape::stored::StoredBeam"
    )
)]
#[doc(alias("laser", "polyline"))]
pub struct Beam {
    buffer: Arc<BeamNodes<'static>>,
    spares: Option<Box<Spares>>,
    pose: Pose,
    harmless: [f32; 2],
}

/// A beam's earlier node buffers. Each is reused once no clone holds it.
#[derive(Default)]
struct Spares(Vec<Arc<BeamNodes<'static>>>);

/// Maximum number of spare buffers. It is more than the number of frames that a rollback keeps.
const MAX_SPARES: usize = 256;

/// A radius that is negative by up to this is taken for a zero with a rounding error, such as `4 * sin(π)`.
const MAX_NEGATIVE_RADIUS: f32 = 1e-3;

/// A node as a game has computed it, with such a radius corrected.
#[inline(always)]
pub(crate) fn beam_node(node: Circle) -> Circle {
    let is_rounded_zero = (node.radius < 0.0) & (node.radius >= -MAX_NEGATIVE_RADIUS);
    Circle { radius: if is_rounded_zero { 0.0 } else { node.radius }, ..node }
}

/// A beam's nodes in local space.
#[derive(Debug, Default)]
pub(crate) struct BeamNodes<'a> {
    nodes: Cow<'a, [Circle]>,
    /// The middle of the box around the nodes' centres, and half of its diagonal.
    middle: Vec2,
    reach: f32,
    widest: f32,
    /// A BVH over the links, without their radii.
    edge_bvh: EdgeBvh,
}

impl<'a> BeamNodes<'a> {
    /// One link between valid nodes, which needs no allocation.
    pub(crate) fn of_link(ends: &'a [Circle; 2]) -> Self {
        let mut link = Self { nodes: Cow::Borrowed(ends), ..Self::default() };
        link.measure();
        link
    }

    pub(crate) fn borrowed(&self) -> BeamRef<'_> {
        BeamRef { buffer: self, pose: Pose::IDENTITY, harmless: [0.0; 2] }
    }

    /// Returns false if a node may be invalid.
    fn refill(&mut self, nodes: impl Iterator<Item = Circle>) -> bool {
        self.nodes.to_mut().clear();
        self.nodes.to_mut().extend(nodes);
        self.measure()
    }

    fn measure(&mut self) -> bool {
        let first =
            self.nodes.first().map_or([0.0; 4], |it| [it.center.x, it.center.y, it.radius, 0.0]);
        let ([min, max], sum) = dispatch_baseline!(simd => {
            let first = f32x4::simd_from(simd, first);
            let (min, max, sum) = self.nodes.iter().fold((first, first, first), |(min, max, sum), it| {
                let node = f32x4::simd_from(simd, [it.center.x, it.center.y, it.radius, 0.0]);
                (min.min(node), max.max(node), sum + node)
            });
            ([min, max].map(<[f32; 4]>::from), sum[0] + sum[1] + sum[2])
        });
        let bounds = Aabb::new([min[0], min[1]], [max[0], max[1]]);
        (self.middle, self.widest) = (bounds.center(), max[2]);
        self.reach = (bounds.max - self.middle).max(self.middle - bounds.min).length_inexact();
        self.edge_bvh.rebuild(self.nodes.len().saturating_sub(1), |index| self.nodes[index].center);
        sum.is_finite() && min[2] >= 0.0 && self.nodes.len() <= Beam::MAX_NODES
    }

    /// Takes a game's nodes, and validates them.
    fn set(&mut self, nodes: impl Iterator<Item = Circle>) -> Result<(), Error> {
        if self.refill(nodes.take(Beam::MAX_NODES + 1).map(beam_node)) {
            Ok(())
        } else {
            self.check()
        }
    }

    fn capacities(&self) -> [usize; 2] {
        [
            if let Cow::Owned(nodes) = &self.nodes { nodes.capacity() } else { 0 },
            self.edge_bvh.nodes.capacity(),
        ]
    }

    fn check(&self) -> Result<(), Error> {
        if self.nodes.len() > Beam::MAX_NODES {
            return Err(Error::TooMany { what: "nodes in a beam", limit: Beam::MAX_NODES });
        }
        self.nodes.iter().enumerate().try_for_each(|(index, &node)| {
            validate::valid_circle(node).map_err(|error| error.in_list("node", index))
        })
    }
}

impl Beam {
    /// Maximum number of nodes in a beam.
    pub const MAX_NODES: usize = 100_000;

    /// The beam through `nodes`, in order. A radius from -0.001 to 0 counts as 0, since `4 * sin(π)` is
    /// slightly negative in `f32`.
    ///
    /// # Errors
    /// Fails if a node has a NaN, an infinity or a lower radius, or if there are more than
    /// [`MAX_NODES`](Self::MAX_NODES).
    pub fn new(nodes: impl IntoIterator<Item = Circle>) -> Result<Self, Error> {
        let mut buffer = BeamNodes::default();
        buffer.set(nodes.into_iter()).map(|()| Self::of_buffer(buffer))
    }

    fn of_buffer(buffer: BeamNodes<'static>) -> Self {
        Self { buffer: Arc::new(buffer), spares: None, pose: Pose::IDENTITY, harmless: [0.0; 2] }
    }

    /// Replaces the nodes, for a laser that bends or grows. Any earlier pose of the beam is not applied
    /// to the new nodes. The harmless ends stay.
    ///
    /// This allocates nothing once the beam has had as many nodes before, even if worlds and snapshots
    /// hold clones from recent frames.
    ///
    /// # Errors
    /// Fails as [`new`](Self::new) does. The beam is unchanged in that case.
    pub fn set_nodes(&mut self, nodes: impl IntoIterator<Item = Circle>) -> Result<(), Error> {
        let Spares(spares) = &mut **self.spares.get_or_insert_default();
        let free = spares.iter_mut().position(|spare| Arc::get_mut(spare).is_some());
        let mut next = free.map_or_else(Arc::default, |index| spares.swap_remove(index));
        let mut outcome = Ok(());
        if let Some(buffer) = Arc::get_mut(&mut next) {
            outcome = buffer.set(nodes.into_iter());
        }
        if outcome.is_ok() {
            std::mem::swap(&mut next, &mut self.buffer);
            self.pose = Pose::IDENTITY;
        }
        self.keep_spare(next);
        outcome
    }

    fn keep_spare(&mut self, buffer: Arc<BeamNodes<'static>>) {
        let Some(Spares(spares)) = self.spares.as_deref_mut() else { return };
        // Two references to one buffer would keep it from ever being free.
        spares.retain(|spare| !Arc::ptr_eq(spare, &buffer));
        spares.truncate(MAX_SPARES - 1);
        spares.push(buffer);
        // The buffers are used in rotation, so all are grown now and none has to grow in a later frame.
        let all = || spares.iter().chain([&self.buffer]).map(|buffer| buffer.capacities());
        let most @ [nodes, boxes] = [0, 1].map(|part| all().map(|it| it[part]).max().unwrap_or(0));
        for free in spares.iter_mut().filter(|it| it.capacities() != most).filter_map(Arc::get_mut)
        {
            free.refill(std::iter::empty());
            free.nodes.to_mut().reserve_exact(nodes);
            free.edge_bvh.nodes.reserve_exact(boxes);
        }
    }

    /// The beam with these lengths at its start and end made harmless, so that they hit nothing. Each
    /// cut makes a new end node, rounded to `f32`. The beam touches nothing if the two lengths overlap,
    /// or if one is negative or not finite.
    #[must_use]
    pub fn with_harmless_ends(mut self, start: f32, end: f32) -> Self {
        self.set_harmless_ends(start, end);
        self
    }

    /// Sets the lengths of the [harmless ends](Self::with_harmless_ends).
    pub fn set_harmless_ends(&mut self, start: f32, end: f32) {
        self.harmless = [start, end];
    }

    /// The lengths of the [harmless ends](Self::with_harmless_ends), at the start and at the end.
    pub fn harmless_ends(&self) -> [f32; 2] {
        self.harmless
    }

    /// All nodes in their original order, with the beam's pose applied.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Circle> + Clone {
        self.borrowed().nodes()
    }

    /// The nodes of the part that can hit: the beam without its harmless ends, with a node at each cut.
    pub fn harmful_nodes(&self) -> impl Iterator<Item = Circle> + Clone {
        let count = self.buffer.nodes.len();
        Links::of(self.borrowed()).into_iter().flat_map(move |links| links.nodes().take(count))
    }

    /// An axis-aligned box that contains the harmful part and its tolerance.
    pub fn bounds(&self) -> Aabb {
        self.borrowed().tight_bounds()
    }

    /// The beam rotated about the origin and then translated.
    ///
    /// This allocates only if the beam is itself the result of `placed`. So keep the original, and
    /// place that in each frame.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { pose, ..self.baked() }
    }

    /// The same beam, with its pose applied to its nodes.
    #[inline]
    pub(crate) fn baked(&self) -> Self {
        if self.pose.is_identity() {
            return self.clone();
        }
        let mut buffer = BeamNodes::default();
        buffer.refill(self.nodes());
        Self { harmless: self.harmless, ..Self::of_buffer(buffer) }
    }

    /// The beam before it was placed, and its pose.
    pub(in crate::shape) fn into_parts(self) -> (Self, Pose) {
        (Self { pose: Pose::IDENTITY, ..self }, self.pose)
    }

    #[inline]
    pub(crate) fn borrowed(&self) -> BeamRef<'_> {
        BeamRef { buffer: &self.buffer, pose: self.pose, harmless: self.harmless }
    }

    #[inline]
    pub(crate) fn borrowed_at(&self, pose: Pose) -> BeamRef<'_> {
        debug_assert_eq!(self.pose, Pose::IDENTITY);
        BeamRef { pose, ..self.borrowed() }
    }
}

impl Clone for Beam {
    fn clone(&self) -> Self {
        Self { buffer: self.buffer.clone(), spares: None, ..*self }
    }

    /// Keeps this beam's spare buffers, so that a rollback does not allocate.
    fn clone_from(&mut self, source: &Self) {
        let before = std::mem::replace(&mut self.buffer, source.buffer.clone());
        (self.pose, self.harmless) = (source.pose, source.harmless);
        self.keep_spare(before);
    }
}

impl PartialEq for Beam {
    fn eq(&self, other: &Self) -> bool {
        self.nodes().eq(other.nodes()) && self.harmless == other.harmless
    }
}

impl fmt::Debug for Beam {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nodes = fmt::from_fn(|f| f.debug_list().entries(self.nodes()).finish());
        f.debug_struct("Beam")
            .field("nodes", &nodes)
            .field("harmless_ends", &self.harmless)
            .finish()
    }
}

/// A borrowed beam, whose nodes are transformed as they are read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BeamRef<'a> {
    buffer: &'a BeamNodes<'a>,
    pose: Pose,
    pub(crate) harmless: [f32; 2],
}

impl<'a> BeamRef<'a> {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.buffer.nodes.len()
    }

    #[inline]
    pub(super) fn node(&self, index: usize) -> Circle {
        self.buffer.nodes[index].placed(self.pose)
    }

    #[inline]
    pub(crate) fn nodes(
        self,
    ) -> impl ExactSizeIterator<Item = Circle> + DoubleEndedIterator + Clone + use<'a> {
        self.buffer.nodes.iter().map(move |node| node.placed(self.pose))
    }

    /// The nodes as they are stored, unless the beam is placed, has harmless ends, or has an edge BVH.
    #[inline]
    pub(crate) fn few_plain_nodes(&self) -> Option<&'a [Circle]> {
        let is_plain =
            self.pose.is_identity() && self.harmless == [0.0; 2] && self.edge_bvh().is_none();
        is_plain.then_some(&self.buffer.nodes)
    }

    /// The maximum radius of a node.
    #[inline]
    pub(crate) fn widest(&self) -> f32 {
        self.buffer.widest
    }

    /// A circle that contains all nodes, except for a few rounding errors.
    #[inline]
    pub(crate) fn bounding_circle(&self) -> Circle {
        Circle::new(self.pose.apply(self.buffer.middle), self.buffer.reach + self.buffer.widest)
    }

    pub(super) fn is_valid(&self) -> bool {
        // The transform can overflow only near the end of the `f32` range.
        let (center, reach) = (self.pose.apply(self.buffer.middle), self.buffer.reach);
        self.harmless.iter().all(|length| (0.0..=f32::MAX).contains(length))
            && (center.l1_norm() + reach < 0.5 * f32::MAX
                || self.nodes().all(|node| node.center.is_finite()))
    }

    /// The edge BVH, which only a long beam has.
    #[inline]
    pub(crate) fn edge_bvh(&self) -> Option<PlacedEdgeBvh<'a>> {
        self.buffer.edge_bvh.at(self.pose)
    }

    pub(crate) fn bounds(&self) -> Aabb {
        let Some(tree) = self.edge_bvh().filter(|_| self.is_valid()) else {
            return self.tight_bounds();
        };
        let (Aabb { min, max }, widest) = (tree.bounds(), DVec2::from(Vec2::splat(self.widest())));
        tolerant_bounds(min, -widest, DVec2::between(min, max) + widest)
    }

    /// The bounds of the harmful part. If there is none, they are a point at the beam's start.
    pub(in crate::shape) fn tight_bounds(&self) -> Aabb {
        let anchor = self.nodes().next().map_or(self.pose.position, |node| node.center);
        let Some(links) = Links::of(*self) else { return Aabb::around(anchor, []) };
        let anchor = links.node(0).center;
        let (min, max) = links.nodes().fold((DVec2::ZERO, DVec2::ZERO), |(min, max), node| {
            let (DVec2 { x, y }, radius) =
                (DVec2::between(anchor, node.center), f64::from(node.radius));
            (
                DVec2 { x: min.x.min(x - radius), y: min.y.min(y - radius) },
                DVec2 { x: max.x.max(x + radius), y: max.y.max(y + radius) },
            )
        });
        tolerant_bounds(anchor, min, max)
    }
}
