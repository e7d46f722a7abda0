//! The boxes and the exact test that the peers and baselines are given.

use parry2d::math::{Pose, Rot2};
use parry2d::query::intersection_test;
use parry2d::shape::SharedShape;

use super::scene::{Figure, Kind, Scene, hexagon};
use crate::indexes::Bounds;

pub struct Bodies {
    /// `None` when all are circles.
    figures: Option<[SharedShape; 4]>,
}

fn pose(scene: &Scene, id: usize) -> Pose {
    let turn = scene.rotations[id].direction();
    Pose::from_parts(scene.positions[id].into(), Rot2::from_cos_sin_unchecked(turn.x, turn.y))
}

fn shape(figure: Figure) -> SharedShape {
    match figure {
        Figure::Circle => SharedShape::ball(Figure::RADIUS),
        Figure::Capsule => {
            SharedShape::capsule_x(Figure::CAPSULE_HALF_LENGTH, Figure::CAPSULE_RADIUS)
        }
        Figure::Box => SharedShape::cuboid(Figure::BOX_HALF_SIZE[0], Figure::BOX_HALF_SIZE[1]),
        Figure::Hexagon => SharedShape::convex_hull(&hexagon(Figure::RADIUS).map(Into::into))
            .expect("a hexagon has an area"),
    }
}

impl Bodies {
    pub fn new(scene: &Scene) -> Self {
        Self { figures: (scene.kind == Kind::Shapes).then(|| Figure::ALL.map(shape)) }
    }

    #[inline(always)]
    pub fn bounds(&self, scene: &Scene, id: u32) -> Bounds {
        let id = id as usize;
        match &self.figures {
            None => Bounds::around(scene.positions[id], scene.radii[id]),
            Some(figures) => {
                let aabb = figures[Figure::of(id) as usize].compute_aabb(&pose(scene, id));
                Bounds { min: aabb.mins.into(), max: aabb.maxs.into() }
            }
        }
    }

    #[inline(always)]
    pub fn touch(&self, scene: &Scene, a: u32, b: u32) -> bool {
        let (a, b) = (a as usize, b as usize);
        let Some(figures) = &self.figures else {
            let [dx, dy] = [0, 1].map(|axis| scene.positions[a][axis] - scene.positions[b][axis]);
            let reach = scene.radii[a] + scene.radii[b];
            return dx * dx + dy * dy <= reach * reach;
        };
        let [first, second] = [a, b].map(|id| &*figures[Figure::of(id) as usize]);
        intersection_test(&pose(scene, a), first, &pose(scene, b), second)
            .is_ok_and(|found| found.intersecting)
    }
}
