//! The binary BVH of `obvhs`, which is for three dimensions. All boxes lie in one plane.

use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use super::{Bounds, Index};

pub struct ObvhsTree {
    /// Whether to refit the tree after moves. Otherwise it is rebuilt.
    refits: bool,
    bvh: Bvh2,
    builder: PlocBuilder,
}

impl ObvhsTree {
    pub fn new(refits: bool) -> Self {
        Self { refits, bvh: Bvh2::default(), builder: PlocBuilder::new() }
    }
}

fn aabb(Bounds { min, max }: Bounds) -> Aabb {
    Aabb::new([min[0], min[1], 0.0].into(), [max[0], max[1], 0.0].into())
}

impl Index for ObvhsTree {
    fn fill(&mut self, boxes: &[Bounds]) {
        let aabbs: Vec<Aabb> = boxes.iter().copied().map(aabb).collect();
        let (ids, search) = ((0..boxes.len() as u32).collect(), PlocSearchDistance::Minimum);
        self.builder.build_with_bvh(&mut self.bvh, search, &aabbs, ids, SortPrecision::U64, 0);
    }

    fn update(&mut self, boxes: &[Bounds], moved: &[u32], replaced: &[u32]) {
        if moved.is_empty() && replaced.is_empty() {
            return;
        }
        for node in self.bvh.nodes.iter_mut().filter(|node| node.is_leaf()) {
            node.set_aabb(aabb(
                boxes[self.bvh.primitive_indices[node.first_index as usize] as usize],
            ));
        }
        if self.refits {
            self.bvh.refit_all();
        } else {
            self.builder.full_rebuild(
                &mut self.bvh,
                PlocSearchDistance::Minimum,
                SortPrecision::U64,
                0,
            );
        }
    }

    fn query_each(
        &mut self,
        regions: impl Iterator<Item = (u32, Bounds)>,
        mut found: impl FnMut(u32, u32),
    ) {
        for (query_id, region) in regions {
            self.bvh.aabb_traverse(aabb(region), |bvh, node| {
                found(
                    query_id,
                    bvh.primitive_indices[bvh.nodes[node as usize].first_index as usize],
                );
                true
            });
        }
    }
}
