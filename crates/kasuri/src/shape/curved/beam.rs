use std::fmt;
use std::sync::Arc;

use super::{Links, tolerant_bounds};
use crate::error::Error;
use crate::math::{DVec2, Pose, Vec2};
use crate::shape::{Aabb, Circle, check};

/// A straight or curved laser: a chain of round nodes, joined by links that taper from one radius
/// to the next. It has no holes, and may err towards a hit by 1e-5 of a link's size.
///
/// Its nodes are shared, so cloning it and placing it cost the same at any length. A beam with no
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
pub struct Beam {
    chain: Arc<Chain>,
    spares: Option<Box<Spares>>,
    pose: Pose,
    harmless: [f32; 2],
}

/// A beam's earlier chains. Each is used again when no clone holds it any more.
#[derive(Default)]
struct Spares(Vec<Arc<Chain>>);

/// A beam keeps so many, which is more than the frames of any rollback.
const MOST_SPARES: usize = 256;

/// A beam's nodes before they are placed.
#[derive(Debug, Default)]
struct Chain {
    nodes: Vec<Circle>,
    /// The middle of the nodes' centres, and how far they lie from it.
    middle: Vec2,
    reach: f32,
    widest: f32,
}

impl Chain {
    fn refill(&mut self, nodes: impl Iterator<Item = Circle>) {
        self.nodes.clear();
        self.nodes.extend(nodes);
        let centers = self.nodes.iter().map(|node| node.center);
        self.middle =
            Aabb::around(centers.clone().next().unwrap_or_default(), centers.clone()).center();
        self.reach =
            centers.map(|center| (center - self.middle).rough_length()).fold(0.0, f32::max);
        self.widest = self.nodes.iter().map(|node| node.radius).fold(0.0, f32::max);
    }

    fn check(&self) -> Result<(), Error> {
        if self.nodes.len() > Beam::MAX_NODES {
            return Err(Error::TooMany { what: "nodes in a beam", limit: Beam::MAX_NODES });
        }
        self.nodes.iter().enumerate().try_for_each(|(index, &node)| {
            check::valid_circle(node).map_err(|error| error.in_list("node", index))
        })
    }
}

impl Beam {
    /// The most nodes that a beam can have.
    pub const MAX_NODES: usize = 100_000;

    /// The beam through `nodes`, in their order.
    ///
    /// # Errors
    /// If a node has a NaN, an infinity or a negative radius, or there are more than
    /// [`MAX_NODES`](Self::MAX_NODES).
    pub fn new(nodes: impl IntoIterator<Item = Circle>) -> Result<Self, Error> {
        let beam = Self::unchecked(nodes.into_iter().take(Self::MAX_NODES + 1));
        beam.chain.check().map(|()| beam)
    }

    fn unchecked(nodes: impl Iterator<Item = Circle>) -> Self {
        let mut chain = Chain::default();
        chain.refill(nodes);
        Self { chain: Arc::new(chain), spares: None, pose: Pose::IDENTITY, harmless: [0.0; 2] }
    }

    /// Replaces the nodes, for a laser that bends or grows. They are taken as they are, whatever
    /// pose the beam was placed by, and the harmless ends stay.
    ///
    /// Once the beam has been as long before, this allocates nothing, even if worlds and snapshots
    /// hold clones from the last frames.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The beam is then unchanged.
    pub fn set_nodes(&mut self, nodes: impl IntoIterator<Item = Circle>) -> Result<(), Error> {
        let Spares(spares) = &mut **self.spares.get_or_insert_default();
        let free = spares.iter_mut().position(|spare| Arc::get_mut(spare).is_some());
        let mut next = free.map_or_else(Arc::default, |index| spares.swap_remove(index));
        let mut outcome = Ok(());
        if let Some(chain) = Arc::get_mut(&mut next) {
            chain.refill(nodes.into_iter().take(Self::MAX_NODES + 1));
            outcome = chain.check();
        }
        if outcome.is_ok() {
            std::mem::swap(&mut next, &mut self.chain);
            self.pose = Pose::IDENTITY;
        }
        self.keep_spare(next);
        outcome
    }

    fn keep_spare(&mut self, chain: Arc<Chain>) {
        let Some(Spares(spares)) = self.spares.as_deref_mut() else { return };
        // Two holds on one chain would keep it from ever being free.
        spares.retain(|spare| !Arc::ptr_eq(spare, &chain));
        spares.truncate(MOST_SPARES - 1);
        spares.push(chain);
        // They take turns, so none should have to grow in a later frame.
        let room = spares
            .iter()
            .chain([&self.chain])
            .map(|chain| chain.nodes.capacity())
            .max()
            .unwrap_or(0);
        for free in spares.iter_mut().filter_map(Arc::get_mut) {
            free.nodes.clear();
            free.nodes.reserve_exact(room);
        }
    }

    /// The beam with these lengths at its start and its end made harmless. It then ends at a node
    /// that is cut there and rounded to `f32`. It touches nothing if the two lengths overlap, or if
    /// one is negative or not finite.
    #[must_use]
    pub fn with_harmless_ends(mut self, start: f32, end: f32) -> Self {
        self.set_harmless_ends(start, end);
        self
    }

    /// The same as [`with_harmless_ends`](Self::with_harmless_ends), in place.
    pub fn set_harmless_ends(&mut self, start: f32, end: f32) {
        self.harmless = [start, end];
    }

    /// The lengths of its [harmless ends](Self::with_harmless_ends), at its start and at its end.
    pub fn harmless_ends(&self) -> [f32; 2] {
        self.harmless
    }

    /// All nodes, placed, in the order they were given.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Circle> + Clone {
        self.as_view().nodes()
    }

    /// The nodes of the part that can be hit: without the harmless ends, and with a node where each
    /// of them is cut off.
    pub fn harmful_nodes(&self) -> impl Iterator<Item = Circle> + Clone {
        let count = self.chain.nodes.len();
        Links::of(self.as_view()).into_iter().flat_map(move |links| links.nodes().take(count))
    }

    /// The axis-aligned box that holds the harmful part and its tolerance.
    pub fn bounds(&self) -> Aabb {
        self.as_view().bounds()
    }

    /// The beam turned about the origin and then moved.
    ///
    /// This allocates only if the beam is itself the result of placing, so keep the original and
    /// place that each frame.
    #[inline]
    #[must_use]
    pub fn placed(&self, pose: Pose) -> Self {
        Self { pose, ..self.baked() }
    }

    /// The same beam, with its pose worked into its nodes.
    #[inline]
    pub(crate) fn baked(&self) -> Self {
        if self.pose.is_identity() {
            return self.clone();
        }
        Self { harmless: self.harmless, ..Self::unchecked(self.nodes()) }
    }

    #[inline]
    pub(crate) fn as_view(&self) -> BeamView<'_> {
        BeamView { chain: &self.chain, pose: self.pose, harmless: self.harmless }
    }

    #[inline]
    pub(crate) fn view_at(&self, pose: Pose) -> BeamView<'_> {
        debug_assert_eq!(self.pose, Pose::IDENTITY);
        BeamView { pose, ..self.as_view() }
    }
}

impl Clone for Beam {
    fn clone(&self) -> Self {
        Self { chain: self.chain.clone(), spares: None, ..*self }
    }

    /// It keeps its own memory.
    fn clone_from(&mut self, source: &Self) {
        let before = std::mem::replace(&mut self.chain, source.chain.clone());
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

/// A borrowed beam, whose nodes are placed as they are read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BeamView<'a> {
    chain: &'a Chain,
    pose: Pose,
    pub(crate) harmless: [f32; 2],
}

impl<'a> BeamView<'a> {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.chain.nodes.len()
    }

    #[inline]
    pub(super) fn node(&self, index: usize) -> Circle {
        self.chain.nodes[index].placed(self.pose)
    }

    #[inline]
    pub(crate) fn nodes(
        self,
    ) -> impl ExactSizeIterator<Item = Circle> + DoubleEndedIterator + Clone + use<'a> {
        self.chain.nodes.iter().map(move |node| node.placed(self.pose))
    }

    /// The greatest radius.
    #[inline]
    pub(crate) fn widest(&self) -> f32 {
        self.chain.widest
    }

    /// A circle around all nodes, give or take a few roundings.
    #[inline]
    pub(crate) fn enclosure(&self) -> Circle {
        Circle::new(self.pose.apply(self.chain.middle), self.chain.reach + self.chain.widest)
    }

    pub(super) fn is_valid(&self) -> bool {
        // Only near the end of the range can placing overflow.
        let (center, reach) = (self.pose.apply(self.chain.middle), self.chain.reach);
        self.harmless.iter().all(|length| (0.0..=f32::MAX).contains(length))
            && (center.taxicab() + reach < 0.5 * f32::MAX
                || self.nodes().all(|node| node.center.is_finite()))
    }

    /// For a beam with no harmful part, it is a point at its start.
    pub(crate) fn bounds(&self) -> Aabb {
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
