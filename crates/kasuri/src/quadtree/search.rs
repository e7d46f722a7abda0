//! Region, ray and pair queries on a [`Quadtree`].

use super::{Entry, Quadtree};
use crate::math::{DVec2, Vec2};
use crate::query::{Offsets, cast};
use crate::shape::{Aabb, Point};

impl Quadtree {
    /// Replaces the contents of `found` with the boxes that meet `region`, in ascending order.
    pub fn overlapping(&self, region: Aabb, found: &mut Vec<usize>) {
        found.clear();
        if region.is_valid() {
            self.visit(0, |bounds| bounds.meets(region), |entry| found.push(entry.index as usize));
        }
        found.sort_unstable();
    }

    /// Replaces the contents of `hits` with the boxes on the way from `from` to `from + motion`.
    /// Each comes with its time as [`cast`] gives it, ordered by time and then by index.
    pub fn ray_all(
        &self,
        from: impl Into<[f32; 2]>,
        motion: impl Into<[f32; 2]>,
        hits: &mut Vec<(usize, f32)>,
    ) {
        /// Far more than the rounding in `f64`, as a share of the lengths in it.
        const ROUNDING: f64 = 1e-12;
        let (from, motion) = (Point::new(from), Vec2::of(motion));
        let (direction, travel) =
            (DVec2::from(motion).unit().unwrap_or(DVec2::X), DVec2::from(motion).length());
        let near_the_way = |bounds: Aabb| {
            let offsets = Offsets::between(from.bounds(), bounds);
            let passage = offsets.passage(direction, ROUNDING * offsets.extent());
            passage.is_some_and(|(first, last)| last >= 0.0 && first <= travel)
        };
        hits.clear();
        self.visit(0, near_the_way, |entry| {
            hits.extend(
                cast(from, motion, entry.bounds, Vec2::ZERO)
                    .map(|impact| (entry.index as usize, impact.time)),
            );
        });
        hits.sort_unstable_by(|p, q| p.1.total_cmp(&q.1).then(p.0.cmp(&q.0)));
    }

    /// Replaces the contents of `pairs` with every `(i, j)` of boxes that meet, with `i < j`, in
    /// ascending order.
    pub fn pairs(&self, pairs: &mut Vec<(usize, usize)>) {
        pairs.clear();
        for (own, later) in self.entries.iter().zip(1..) {
            self.visit(
                later,
                |bounds| bounds.meets(own.bounds),
                |other| {
                    pairs.push((
                        own.index.min(other.index) as usize,
                        own.index.max(other.index) as usize,
                    ));
                },
            );
        }
        pairs.sort_unstable();
    }

    /// Visits the entries from place `from` on whose boxes are `wanted`, as those around them are.
    #[inline]
    fn visit(&self, from: u32, wanted: impl Fn(Aabb) -> bool, mut visit: impl FnMut(&Entry)) {
        let wanted = |bounds: Aabb| {
            #[cfg(feature = "inspect")]
            crate::counter::count_tests(1);
            wanted(bounds)
        };
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            if node.end <= from || !wanted(node.bounds) {
                next = node.skip as usize;
                continue;
            }
            let own = &self.entries
                [node.first.max(from).min(node.own_end) as usize..node.own_end as usize];
            own.iter().filter(|entry| wanted(entry.bounds)).for_each(&mut visit);
            next += 1;
        }
    }
}
