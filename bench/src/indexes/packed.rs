//! The packed Hilbert R-tree of `packed_spatial_index`. It is static, so it is rebuilt in every frame.

use std::ops::ControlFlow;

use packed_spatial_index::{Box2D, Index2D, Index2DBuilder};

use super::{Bounds, Index};

pub struct PackedTree {
    node_size: usize,
    tree: Option<Index2D>,
}

impl PackedTree {
    pub fn new(node_size: usize) -> Self {
        Self { node_size, tree: None }
    }

    fn tree(&self) -> &Index2D {
        self.tree.as_ref().expect("the tree has been filled")
    }
}

fn box_of(Bounds { min, max }: Bounds) -> Box2D {
    Box2D::new(min[0].into(), min[1].into(), max[0].into(), max[1].into())
}

impl Index for PackedTree {
    fn fill(&mut self, boxes: &[Bounds]) {
        let mut builder = Index2DBuilder::new(boxes.len()).node_size(self.node_size);
        boxes.iter().for_each(|&bounds| builder.add(box_of(bounds)));
        self.tree = Some(builder.finish().expect("all boxes have been added"));
    }

    fn query_each(
        &mut self,
        regions: impl Iterator<Item = (u32, Bounds)>,
        mut found: impl FnMut(u32, u32),
    ) {
        for (query_id, region) in regions {
            _ = self.tree().visit(box_of(region), |id| {
                found(query_id, id as u32);
                ControlFlow::<()>::Continue(())
            });
        }
    }

    fn pairs(&mut self, _: &[Bounds], mut found: impl FnMut(u32, u32)) {
        _ = self.tree().pairs_each(|a, b| {
            found(a as u32, b as u32);
            ControlFlow::<()>::Continue(())
        });
    }
}
