//! A mover's copy of the edges of a long outline around it. While the body stays there, a move needs neither BVH, and
//! no winding test.
//!
//! **Invariant:** a hint changes no result. It is used only where the searches would find the same edges.

use crate::layer::Mask;
use crate::math::predicates::Edge;
use crate::math::{DVec2, Vec2};
use crate::mover::Obstacle;
use crate::mover::obstacles::AnyObstacles;
use crate::shape::{Aabb, RoundedPolygon};
use crate::tiles::{ChunkHint, Revision, Solid, TileMap, TileQuery};

const MAX_POINTS: usize = 8;
/// The region has room for this number of moves in any direction.
const MOVES: f32 = 6.0;

#[derive(Clone, Copy, Debug)]
pub(in crate::mover) struct OutlineHint {
    /// A position at which the body is outside the outline, or NaN if there are no edges to use.
    pub(in crate::mover) position: Vec2,
    region: Aabb,
    revision: Revision,
    layers: Mask,
    pub(super) obstacle: Obstacle,
    /// A chain of all edges in the region, in which there is no other wall.
    points: [Vec2; MAX_POINTS],
    count: u8,
    is_usable: bool,
}

impl PartialEq for OutlineHint {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl OutlineHint {
    pub(in crate::mover) const NONE: Self = Self {
        position: Vec2::splat(f32::NAN),
        region: Aabb { min: Vec2::ZERO, max: Vec2::ZERO },
        revision: Revision::NONE,
        layers: Mask::NONE,
        obstacle: Obstacle::UNUSED,
        points: [Vec2::ZERO; _],
        count: 0,
        is_usable: false,
    };

    /// Whether the hint was made for these walls, and for all of this region.
    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(super) fn covers(&self, all: &AnyObstacles<'_>, region: Aabb) -> bool {
        all.map.is_some_and(|map| map.revision() == self.revision)
            & (all.layers == self.layers)
            & self.region.min.all_le(region.min)
            & region.max.all_le(self.region.max)
    }

    #[inline(always)]
    pub(super) fn edges(&self) -> impl Iterator<Item = Edge> {
        self.points[..usize::from(self.count)].windows(2).map(|ends| Edge::new(ends[0], ends[1]))
    }

    /// Records that a move within the region has ended outside the outline.
    #[inline(always)]
    pub(super) fn arrive(&mut self, position: Vec2) {
        if self.is_usable {
            self.position = position;
        }
    }

    /// The hint for the moves that follow one in this region. One that is not usable still saves the next search.
    #[inline(never)]
    pub(super) fn around(map: &TileMap, layers: Mask, region: Aabb, motion: Vec2) -> Self {
        let region = region.grown_inexact(MOVES * motion.length_inexact());
        let mut hint = Self { region, revision: map.revision(), layers, ..Self::NONE };
        if !map.tiles_near(region, &mut { ChunkHint::NONE }).is_some_and(|it| it.is_empty()) {
            return hint;
        }
        let (walls, mut count) =
            (AnyObstacles { map: Some(map), world: None, layers, motions: None }, 0);
        walls.search_bvhs(&TileQuery::new(region, DVec2::ZERO, layers), |obstacle, solid, _| {
            count += 1;
            hint.is_usable = count == 1 && hint.copy_chain(solid).is_some();
            hint.obstacle = obstacle;
        });
        hint
    }

    fn copy_chain(&mut self, solid: &Solid<'_>) -> Option<()> {
        let ring = RoundedPolygon::of(solid.view()).filter(|_| super::takes(solid))?;
        // Outside the outline's bounds, the fast path for boxes must make the move.
        let Aabb { min, max } = ring.edge_bvh().map(|_| solid.view().bounds())?;
        self.region = Aabb { min: self.region.min.max(min), max: self.region.max.min(max) };
        let fails = ring.any_edge_in(self.region, |edge| {
            let last = usize::from(self.count.max(1) - 1);
            let fits = last + 1 < MAX_POINTS && (last == 0 || self.points[last] == edge.start);
            if fits {
                (self.points[last], self.points[last + 1]) = (edge.start, edge.end);
                self.count = last as u8 + 2;
            }
            !fits
        });
        (!fails).then_some(())
    }
}
