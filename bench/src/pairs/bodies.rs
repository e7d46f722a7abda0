//! The boxes and the exact test that the peers and baselines are given.

use parry2d::math::{Pose, Rot2};
use parry2d::query::intersection_test;
use parry2d::shape::SharedShape;

use super::scene::{Figure, Scene, hexagon};
use crate::indexes::Bounds;

pub enum Bodies {
    Circles,
    /// They are just their boxes.
    Tiles,
    /// They are parallel, which parry's general test decides slowly and often wrongly.
    Diagonals,
    /// The bodies have these in turn. Their number is a power of two.
    Figures(Vec<SharedShape>),
}

fn pose(scene: &Scene, id: usize) -> Pose {
    let turn = scene.rotations.get(id).copied().unwrap_or_default().direction();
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
        Figure::Diagonal | Figure::Tile => unreachable!("they have tests of their own"),
    }
}

impl Bodies {
    pub fn new(scene: &Scene) -> Self {
        match scene.kind.figures() {
            None => Self::Circles,
            Some([Figure::Diagonal]) => Self::Diagonals,
            Some([Figure::Tile]) => Self::Tiles,
            Some(figures) => Self::Figures(figures.iter().copied().map(shape).collect()),
        }
    }

    #[inline(always)]
    pub fn bounds(&self, scene: &Scene, id: u32) -> Bounds {
        let id = id as usize;
        match self {
            Self::Circles | Self::Tiles => Bounds::around(scene.positions[id], scene.radii[id]),
            Self::Diagonals => Bounds::around(
                scene.positions[id],
                Figure::DIAGONAL_END[0] + Figure::DIAGONAL_RADIUS,
            ),
            Self::Figures(figures) => {
                let aabb = figures[id & (figures.len() - 1)].compute_aabb(&pose(scene, id));
                Bounds { min: aabb.mins.into(), max: aabb.maxs.into() }
            }
        }
    }

    #[inline(always)]
    pub fn touch(&self, scene: &Scene, a: u32, b: u32) -> bool {
        let offset = || {
            [0, 1].map(|axis| scene.positions[a as usize][axis] - scene.positions[b as usize][axis])
        };
        let is_within = |[dx, dy]: [f32; 2], reach: f32| dx * dx + dy * dy <= reach * reach;
        match self {
            Self::Circles => is_within(offset(), scene.radii[a as usize] + scene.radii[b as usize]),
            Self::Tiles => self.bounds(scene, a).meets(self.bounds(scene, b)),
            Self::Diagonals => {
                let ([dx, dy], most) = (offset(), 2.0 * Figure::DIAGONAL_END[0]);
                let along = f32::midpoint(dx, dy).clamp(-most, most);
                is_within([dx - along, dy - along], 2.0 * Figure::DIAGONAL_RADIUS)
            }
            Self::Figures(figures) => {
                let (a, b) = (a as usize, b as usize);
                let [first, second] = [a, b].map(|id| &*figures[id & (figures.len() - 1)]);
                intersection_test(&pose(scene, a), first, &pose(scene, b), second)
                    .is_ok_and(|found| found.intersecting)
            }
        }
    }
}
