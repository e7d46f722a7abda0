//! The minimum translation that separates two overlapping shapes, of which at least one is concave.

use super::difference::Separation;
use super::frontier::Frontier;
use super::interior::{AnchoredPoint, buried_point};
use super::parts::ConvexParts;
use crate::math::{DVec2, Vec2};
use crate::query::convex::advancement::Advancement;
use crate::query::convex::decompose::support;
use crate::query::convex::max_separation::max_separation;
use crate::query::convex::tolerances::{SAME_PUSH, TOUCH_FRACTIONS};
use crate::query::edge_tree::EdgeChain;
use crate::query::{Contact, axis_preference, positive};

/// The search gives up after visiting this number of pairs of parts, or vertices. That takes up to 0.3 s.
const MAX_WORK: usize = 1 << 22;
/// One step of the frontier counts as this much work towards `MAX_WORK`.
const STEP_WORK: usize = 64;
/// Expelling a point counts as the polygon's number of edges, up to this. The edge BVH culls the others.
const MAX_EXPEL_WORK: usize = 1024;
/// Two edges move the frontier only by about their own length. From this number of vertices on, it pays to
/// expel several of them in each pass.
const MIN_SAMPLED_VERTICES: usize = 24;
const SAMPLES_PER_PASS: usize = 8;
/// After this number of merges, the frontier has more nearly equal minima than it has room for.
const MAX_MERGES: usize = 16;
/// The search then takes one sector of directions at a time. This is their number in 45°.
const SECTORS_PER_OCTANT: u8 = 8;

/// The contact of shapes that overlap by more than a touch.
pub(in crate::query::convex) fn minimum_translation(
    a: &ConvexParts<'_>,
    b: &ConvexParts<'_>,
) -> Contact {
    // Swapping the shapes must only reverse the result, so the search takes them in an order of their own.
    let key = |shape: &ConvexParts<'_>| {
        let Vec2 { x, y } = shape.pieces.piece(0).anchor;
        (shape.len(), x, y)
    };
    let is_swapped = key(a) < key(b);
    let mut search =
        if is_swapped { TranslationSearch::new(b, a) } else { TranslationSearch::new(a, b) };
    let sign = if is_swapped { -1.0 } else { 1.0 };
    let Separation { distance, mut normal } = search.run();
    // Of two opposite pushes, the one towards +x wins, or else the one towards +y.
    if (sign * normal.x, sign * normal.y) < (0.0, 0.0)
        && -distance > 4.0 * search.tolerance
        && search.is_free(normal * distance)
    {
        normal = -normal;
    }
    let (normal, tolerance) = (normal * sign, search.tolerance);
    let point = touching_point(a, b, normal * -distance, tolerance);
    Contact { depth: positive(-distance), normal: normal.rounded(), point: point.rounded() }
}

struct TranslationSearch<'a> {
    fixed: &'a ConvexParts<'a>,
    moving: &'a ConvexParts<'a>,
    extent: f64,
    tolerance: f64,
    work: usize,
}

impl<'a> TranslationSearch<'a> {
    fn new(fixed: &'a ConvexParts<'a>, moving: &'a ConvexParts<'a>) -> Self {
        let extents = [fixed.extent(), moving.extent()];
        let extent = extents[0] + extents[1];
        let tolerance =
            TOUCH_FRACTIONS[0] * extents[0].min(extents[1]) + TOUCH_FRACTIONS[1] * extent;
        Self { fixed, moving, extent, tolerance, work: 0 }
    }

    fn run(&mut self) -> Separation {
        // No push is shorter than that of the deepest two parts, and in most contacts that one clears.
        let deepest = self.deepest();
        if let Some(deepest) = deepest.filter(|it| self.is_free(it.normal * -it.distance)) {
            return deepest;
        }
        let floor = deepest.map_or(0.0, |deepest| -deepest.distance);
        let mut frontier = Frontier::new(self.tolerance);
        frontier.search_within(floor, self.extent);
        match self.expand_frontier(&mut frontier, MAX_MERGES) {
            Some(push) => self.separation_of(push),
            None => self.search_sectors(&mut frontier, floor),
        }
    }

    /// Branch and bound over directions, as for a star at the centre of a circle. Each sector has the whole frontier to itself, and
    /// is left once it cannot beat the best push so far.
    #[cold]
    fn search_sectors(&mut self, frontier: &mut Frontier, floor: f64) -> Separation {
        let margin = SAME_PUSH * self.fixed.extent().max(self.moving.extent());
        let mut best = self.out_of_hulls();
        // The sectors come in the order of the tie-break: from the x axis to the y axis.
        let side = |index: u8| {
            let [x, y] = [2 * SECTORS_PER_OCTANT - index, index]
                .map(|it| f64::from(it.min(SECTORS_PER_OCTANT)));
            DVec2 { x, y } / DVec2 { x, y }.length()
        };
        for index in 0..2 * SECTORS_PER_OCTANT {
            for [x, y] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
                let [from, to] =
                    [index, index + 1].map(side).map(|it| DVec2 { x: it.x * x, y: it.y * y });
                let sides = if x == y { [from, to] } else { [to, from] };
                frontier.search_between(sides, floor, -best.distance - margin);
                best = self
                    .expand_frontier(frontier, usize::MAX)
                    .map_or(best, |it| self.separation_of(it));
            }
        }
        best
    }

    fn separation_of(&self, DVec2 { x, y }: DVec2) -> Separation {
        let clean = |part: f64| if part.abs() <= self.tolerance { 0.0 } else { part };
        let push = DVec2 { x: clean(x), y: clean(y) };
        Separation { distance: -push.length(), normal: push.unit().unwrap_or(DVec2::X) }
    }

    fn deepest(&mut self) -> Option<Separation> {
        let (mut deepest, tolerance) = (None::<Separation>, self.tolerance);
        let region = |work: &usize| (*work < MAX_WORK / 8).then_some([DVec2::ZERO; 2]);
        let (fixed, work) = (self.fixed, &mut self.work);
        fixed.for_each_difference(self.moving, work, tolerance, region, |work, difference| {
            *work += 1;
            let depth = deepest.map_or(0.0, |deepest| -deepest.distance);
            if difference.contains(DVec2::ZERO, depth - tolerance) {
                let next = difference.separation(DVec2::ZERO);
                let is_better = |best: Separation| match next.distance - best.distance {
                    more if more.abs() > 1e-3 * tolerance => more < 0.0,
                    _ => axis_preference(next.normal) > axis_preference(best.normal),
                };
                if deepest.is_none_or(is_better) {
                    deepest = Some(Separation { distance: next.distance.min(0.0), ..next });
                }
            }
        });
        deepest
    }

    fn is_free(&self, translation: DVec2) -> bool {
        let (mut is_free, margin) = (true, 2.0 * self.tolerance);
        let region = |is_free: &bool| is_free.then_some([translation; 2]);
        self.fixed.for_each_difference(
            self.moving,
            &mut is_free,
            0.0,
            region,
            |is_free, difference| {
                *is_free &= !difference.contains(translation, margin);
            },
        );
        is_free && self.buried(translation).is_none()
    }

    /// The two shapes as host and guest, and the sign with which a translation moves the guest.
    fn roles(&self) -> [(&'a ConvexParts<'a>, &'a ConvexParts<'a>, f64); 2] {
        [(self.fixed, self.moving, 1.0), (self.moving, self.fixed, -1.0)]
    }

    /// A point of one shape that lies inside the other, though no two parts overlap.
    fn buried(&self, translation: DVec2) -> Option<(&'a ConvexParts<'a>, AnchoredPoint, f64)> {
        let hosts = self.roles().into_iter().filter(|(host, ..)| host.concave_ring().is_some());
        { hosts }.find_map(|(host, guest, sign)| {
            let clearance = 4.0 * self.tolerance;
            let point = buried_point(&host.pieces, &guest.pieces, translation * sign, clearance)?;
            Some((host, point, sign))
        })
    }

    fn expand_frontier(&mut self, frontier: &mut Frontier, max_merges: usize) -> Option<DVec2> {
        let (mut pass, vertices) = (0, self.fixed.pieces.len().min(self.moving.pieces.len()));
        while self.work < MAX_WORK && frontier.merges() < max_merges {
            let (translation, steps) = (frontier.nearest()?, frontier.steps());
            self.expel_samples(pass, frontier);
            let state = &mut (&mut *frontier, self.work);
            let region = |(frontier, work): &(&mut Frontier, usize)| {
                frontier.nearest().filter(|_| *work < MAX_WORK).map(|point| [point; 2])
            };
            self.fixed.for_each_difference(self.moving, state, 0.0, region, |state, difference| {
                let before = state.0.steps();
                difference.expand(state.0);
                state.1 += 1 + STEP_WORK * (state.0.steps() - before);
            });
            (self.work, pass) = (state.1 + STEP_WORK + 8 * vertices, pass + 1);
            if self.work < MAX_WORK && frontier.steps() == steps {
                let Some((host, point, sign)) = self.buried(translation) else {
                    return Some(translation);
                };
                host.expel_point(point, sign, frontier);
            }
        }
        None
    }

    /// Expels some of each shape's vertices from the other, and other ones in each pass.
    fn expel_samples(&mut self, pass: usize, frontier: &mut Frontier) {
        for (host, guest, sign) in self.roles() {
            let (count, Some(ring)) = (guest.pieces.len(), host.concave_ring()) else { continue };
            let is_large = ring.len().min(guest.len()) >= MIN_SAMPLED_VERTICES;
            let samples = if is_large { SAMPLES_PER_PASS } else { 1 };
            for sample in pass * samples..(pass + 1) * samples {
                // Multiples of the golden ratio stay evenly spread, however many are taken.
                let index = (sample as f64 * 0.618_033_988_749_895).fract() * count as f64;
                let anchor = guest.pieces.piece(index as usize).anchor;
                host.expel_point(AnchoredPoint { anchor, offset: DVec2::ZERO }, sign, frontier);
            }
            self.work += samples * ring.len().min(MAX_EXPEL_WORK);
        }
    }

    /// A push that always clears: out of the convex hulls, and back until the shapes touch.
    #[cold]
    fn out_of_hulls(&self) -> Separation {
        let (fixed, moving) = (&self.fixed.pieces, &self.moving.pieces);
        let origin = fixed.piece(0).anchor;
        let cso_support = |to: DVec2| support(moving, origin, -to) - support(fixed, origin, to);
        let hulls = max_separation(cso_support, self.extent);
        let start = hulls.normal * -hulls.gap;
        let back = Advancement { start, motion: -start }.of_shapes(fixed, moving);
        let distance = hulls.gap * (1.0 - back.map_or(0.0, |toi| toi.time));
        Separation { distance, normal: hulls.normal }
    }
}

/// Where `a` touches `b` once that is pushed. Of several points, it is the one that faces the push most.
fn touching_point(a: &ConvexParts<'_>, b: &ConvexParts<'_>, push: DVec2, tolerance: f64) -> DVec2 {
    let mut best = ((f64::INFINITY, 0.0), DVec2::from(a.pieces.piece(0).anchor));
    // A push out of the hulls ends within the tolerance of a curved shape.
    let margin = 1e4 * tolerance;
    a.for_each_difference(
        b,
        &mut best,
        margin,
        |_| Some([push; 2]),
        |best, difference| {
            if difference.contains(push, -margin) {
                let Separation { distance, normal } = difference.separation(push);
                let rank = (distance.max(4.0 * tolerance), -normal.dot(push));
                if rank < best.0 {
                    *best = (rank, difference.contact_point(push, normal));
                }
            }
        },
    );
    best.1
}
