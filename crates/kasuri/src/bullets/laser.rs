//! A laser that is read straight from the game's own nodes.

use std::fmt;

use super::body::{Geometry, SweptCircle};
use crate::math::{DVec2, Vec2};
use crate::query::{GapBounds, SweptShape};
use crate::shape::{Aabb, BOUNDING_MARGINS, BeamNodes, Circle, Obb, ShapeRef, beam_node};

/// A laser that borrows the game's own nodes. It is a [`Body`](super::Body) with the shape of a
/// [`Beam`](crate::Beam), but nothing is copied, and it can have holes and flat ends.
///
/// A radius from -0.001 to 0 counts as 0. The links at a node with a lower radius or a NaN touch nothing.
///
/// ```
/// use kasuri::Circle;
/// use kasuri::bullets::{Laser, Scanned, scan, structs};
///
/// struct Node { position: [f32; 2], is_erased: bool }
///
/// let lasers = [[0.0, 100.0, 200.0].map(|x| Node { position: [x, 0.0], is_erased: x == 100.0 })];
/// let bodies = structs(&lasers, |nodes| {
///     Laser::new(nodes, |node| Circle::new(node.position, 4.0)).active(|node| !node.is_erased).flat_ends()
/// });
/// let mut scanned = Scanned::default();
/// scan(Circle::new([103.0, 0.0], 2.0), 22.0, bodies, &mut scanned);
/// assert_eq!((scanned.hits.len(), scanned.grazes), (0, vec![0]));
/// ```
pub struct Laser<'a, T, N, A = fn(&T) -> bool> {
    nodes: &'a [T],
    node: N,
    is_active: Option<A>,
    has_flat_ends: bool,
}

impl<'a, T, N: Fn(&T) -> Circle> Laser<'a, T, N> {
    /// The laser through `nodes`, in order. `node` gives the centre and the radius of one.
    #[inline]
    pub fn new(nodes: &'a [T], node: N) -> Self {
        Self { nodes, node, is_active: None, has_flat_ends: false }
    }

    /// Makes holes: the link from a node to the next touches nothing unless `is_active` returns true for that node.
    #[inline]
    #[doc(alias = "holes")]
    pub fn active<A: Fn(&T) -> bool>(self, is_active: A) -> Laser<'a, T, N, A> {
        let Self { nodes, node, has_flat_ends, .. } = self;
        Laser { nodes, node, is_active: Some(is_active), has_flat_ends }
    }
}

impl<T, N: Fn(&T) -> Circle, A: Fn(&T) -> bool> Laser<'_, T, N, A> {
    /// Cuts the ends straight, at the end nodes and at each hole. Each link is then a trapezoid whose corners are
    /// rounded to `f32`. Two links have a round joint, unless an end is within its radius along the laser.
    #[inline]
    #[must_use]
    pub fn flat_ends(self) -> Self {
        Self { has_flat_ends: true, ..self }
    }

    /// The ends of the link that starts at a node, if it can touch anything.
    #[inline]
    fn link(&self, index: usize) -> Option<[Circle; 2]> {
        let (start, end) =
            (self.nodes.get(index)?, self.nodes.get(index + usize::from(self.nodes.len() > 1))?);
        let ends = [start, end].map(|node| beam_node((self.node)(node)));
        let is_active = self.is_active.as_ref().is_none_or(|is_active| is_active(start));
        (is_active & ends[0].is_valid() & ends[1].is_valid()).then_some(ends)
    }

    /// Whether these links go on for a length without a hole or an end.
    fn goes_on(&self, links: impl Iterator<Item = usize>, length: f32) -> bool {
        let mut left = f64::from(length);
        links.map_while(|index| self.link(index)).any(|[a, b]| {
            left -= DVec2::between(a.center, b.center).length();
            left <= 0.0
        })
    }

    fn visit_flat(&self, index: usize, [a, b]: [Circle; 2], mut visit: impl FnMut(ShapeRef<'_>)) {
        if let Some(along) = DVec2::between(a.center, b.center).unit() {
            let corners = [(a, -1.0), (b, -1.0), (b, 1.0), (a, 1.0)].map(|(node, side)| {
                (DVec2::from(node.center) + along.perp() * (side * f64::from(node.radius)))
                    .rounded()
            });
            visit(ShapeRef::Obb(Obb::quad(corners)));
        }
        if self.goes_on(index + 1..self.nodes.len(), b.radius)
            && self.goes_on((0..=index).rev(), b.radius)
        {
            visit(ShapeRef::Circle(b));
        }
    }
}

impl<T, N: Fn(&T) -> Circle, A: Fn(&T) -> bool> Geometry for Laser<'_, T, N, A> {
    const IS_ROUND: bool = false;
    const IS_SWEPT: bool = false;
    const IS_COMPOUND: bool = true;

    /// A real bound would cost as much as measuring the laser.
    #[inline(always)]
    fn swept_circle(&self) -> SweptCircle {
        SweptCircle::still(Circle::new(Vec2::ZERO, f32::INFINITY))
    }

    fn for_each_part(&self, region: impl FnOnce() -> Aabb, mut visit: impl FnMut(&SweptShape<'_>)) {
        let region = region();
        for index in 0..self.nodes.len() {
            let Some(ends) = self.link(index).filter(|&ends| link_bounds(ends).intersects(region))
            else {
                continue;
            };
            match self.has_flat_ends {
                true => self.visit_flat(index, ends, |shape| visit(&SweptShape::still(shape))),
                false => {
                    visit(&SweptShape::still(ShapeRef::Beam(BeamNodes::of_link(&ends).borrowed())))
                }
            }
        }
    }

    fn sweep_bounds(&self) -> Option<Aabb> {
        (0..self.nodes.len())
            .filter_map(|index| self.link(index))
            .map(link_bounds)
            .reduce(Aabb::union)
    }

    #[inline]
    fn gap_to(&self, circle: Circle) -> GapBounds {
        let gap = GapBounds::of_links(
            circle,
            self.nodes,
            |node| beam_node((self.node)(node)),
            self.is_active.as_ref(),
        );
        // A flat link lies within the round one, but for the rounding of its corners.
        let lower = gap.lower - BOUNDING_MARGINS[1] * circle.center.l1_norm();
        if self.has_flat_ends { GapBounds { lower, ..GapBounds::UNKNOWN } } else { gap }
    }
}

/// A box around a link and its tolerance.
#[inline]
fn link_bounds([a, b]: [Circle; 2]) -> Aabb {
    let (line, radius) = (Aabb::around(a.center, [b.center]), a.radius.max(b.radius));
    let distance = a.center.l1_norm() + b.center.l1_norm();
    line.grown_inexact(radius + BOUNDING_MARGINS[0] * (radius + distance) + BOUNDING_MARGINS[2])
}

impl<T, N, A> fmt::Debug for Laser<'_, T, N, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Laser")
            .field("nodes", &self.nodes.len())
            .field("has_flat_ends", &self.has_flat_ends)
            .finish_non_exhaustive()
    }
}
