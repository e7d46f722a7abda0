//! broccoli's tree.

use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::Rect;
use broccoli::{Tree, TreeData};

use super::{Bounds, Index};

type Item = (Rect<f32>, u32);

/// A broccoli tree. By design, it is rebuilt in every frame.
pub struct BroccoliTree {
    /// Whether to build from the previous frame's order of items, which is almost sorted.
    keep_order: bool,
    items: Vec<Item>,
    data: Option<TreeData<f32>>,
}

impl BroccoliTree {
    pub fn new(keep_order: bool) -> Self {
        Self { keep_order, items: Vec::new(), data: None }
    }

    fn tree(&mut self) -> Tree<'_, Item> {
        match &self.data {
            Some(data) => Tree::from_tree_data(&mut self.items, data),
            None => {
                let tree = Tree::new(&mut self.items);
                self.data = Some(tree.get_tree_data());
                tree
            }
        }
    }
}

fn rect(Bounds { min, max }: Bounds) -> Rect<f32> {
    broccoli::rect(min[0], max[0], min[1], max[1])
}

impl Index for BroccoliTree {
    fn fill(&mut self, boxes: &[Bounds]) {
        if self.keep_order && self.items.len() == boxes.len() {
            self.items.iter_mut().for_each(|item| item.0 = rect(boxes[item.1 as usize]));
        } else {
            self.items.clear();
            self.items.extend(boxes.iter().copied().map(rect).zip(0..));
        }
        self.data = None;
    }

    fn query_each(
        &mut self,
        regions: impl Iterator<Item = (u32, Bounds)>,
        mut found: impl FnMut(u32, u32),
    ) {
        let mut tree = self.tree();
        for (query_id, region) in regions {
            tree.find_all_intersect_rect(AabbPin::new(&mut rect(region)), |_, item| {
                found(query_id, item.1)
            });
        }
    }

    fn pairs(&mut self, _: &[Bounds], mut found: impl FnMut(u32, u32)) {
        self.tree().find_colliding_pairs(|a, b| found(a.1, b.1));
    }
}
