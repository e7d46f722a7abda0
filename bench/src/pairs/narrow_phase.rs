//! The AABBs and the narrow phase that the peers and the baselines use.

use parry2d::math::{Pose, Rot2};
use parry2d::query::intersection_test;
use parry2d::shape::SharedShape;

use super::scene::{BodyShape, Scene, SceneKind, hexagon};
use crate::indexes::Bounds;

pub enum NarrowPhase {
    Circles,
    /// Circles that have come from their positions in the previous frame.
    SweptCircles,
    /// Axis-aligned squares, for which the AABB test is exact.
    Tiles,
    /// Parallel capsules. They have their own test, because parry's is slow and often wrong for
    /// them.
    Diagonals,
    /// Shapes that the bodies use cyclically. Their number must be a power of two.
    Shapes(Vec<SharedShape>),
}

fn pose(scene: &Scene, id: usize) -> Pose {
    let axis = scene.rotations.get(id).copied().unwrap_or_default().direction();
    Pose::from_parts(scene.positions[id].into(), Rot2::from_cos_sin_unchecked(axis.x, axis.y))
}

fn shape(body_shape: BodyShape) -> SharedShape {
    match body_shape {
        BodyShape::Circle => SharedShape::ball(BodyShape::RADIUS),
        BodyShape::Capsule => {
            SharedShape::capsule_x(BodyShape::CAPSULE_HALF_LENGTH, BodyShape::CAPSULE_RADIUS)
        }
        BodyShape::Box => {
            SharedShape::cuboid(BodyShape::BOX_HALF_SIZE[0], BodyShape::BOX_HALF_SIZE[1])
        }
        BodyShape::Hexagon => SharedShape::convex_hull(&hexagon(BodyShape::RADIUS).map(Into::into))
            .expect("a hexagon has an area"),
        BodyShape::Diagonal | BodyShape::Tile => unreachable!("they have tests of their own"),
    }
}

impl NarrowPhase {
    pub fn new(scene: &Scene) -> Self {
        match scene.kind.shapes() {
            None if scene.kind == SceneKind::Swept => Self::SweptCircles,
            None => Self::Circles,
            Some([BodyShape::Diagonal]) => Self::Diagonals,
            Some([BodyShape::Tile]) => Self::Tiles,
            Some(shapes) => Self::Shapes(shapes.iter().copied().map(shape).collect()),
        }
    }

    #[inline(always)]
    pub fn bounds(&self, scene: &Scene, id: u32) -> Bounds {
        let id = id as usize;
        match self {
            Self::Circles | Self::Tiles => Bounds::around(scene.positions[id], scene.radii[id]),
            Self::SweptCircles => Bounds::around(scene.starts[id], scene.radii[id])
                .union(Bounds::around(scene.positions[id], scene.radii[id])),
            Self::Diagonals => Bounds::around(
                scene.positions[id],
                BodyShape::DIAGONAL_END[0] + BodyShape::DIAGONAL_RADIUS,
            ),
            Self::Shapes(shapes) => {
                let aabb = shapes[id & (shapes.len() - 1)].compute_aabb(&pose(scene, id));
                Bounds { min: aabb.mins.into(), max: aabb.maxs.into() }
            }
        }
    }

    #[inline(always)]
    pub fn overlaps(&self, scene: &Scene, a: u32, b: u32) -> bool {
        let offset = || {
            [0, 1].map(|axis| scene.positions[a as usize][axis] - scene.positions[b as usize][axis])
        };
        let is_within =
            |[dx, dy]: [f32; 2], radius_sum: f32| dx * dx + dy * dy <= radius_sum * radius_sum;
        match self {
            Self::Circles => is_within(offset(), scene.radii[a as usize] + scene.radii[b as usize]),
            Self::SweptCircles => {
                let ([dx, dy], [a, b]) = (offset(), [a as usize, b as usize]);
                let [x, y] = [0, 1].map(|axis| scene.starts[a][axis] - scene.starts[b][axis]);
                let (back_x, back_y) = (x - dx, y - dy);
                let travel = back_x * back_x + back_y * back_y + f32::MIN_POSITIVE;
                let time = ((x * back_x + y * back_y) / travel).clamp(0.0, 1.0);
                is_within([x - back_x * time, y - back_y * time], scene.radii[a] + scene.radii[b])
            }
            Self::Tiles => self.bounds(scene, a).overlaps(self.bounds(scene, b)),
            Self::Diagonals => {
                let ([dx, dy], max_offset) = (offset(), 2.0 * BodyShape::DIAGONAL_END[0]);
                let along = f32::midpoint(dx, dy).clamp(-max_offset, max_offset);
                is_within([dx - along, dy - along], 2.0 * BodyShape::DIAGONAL_RADIUS)
            }
            Self::Shapes(shapes) => {
                let (a, b) = (a as usize, b as usize);
                let [first, second] = [a, b].map(|id| &*shapes[id & (shapes.len() - 1)]);
                intersection_test(&pose(scene, a), first, &pose(scene, b), second)
                    .is_ok_and(|found| found.intersecting)
            }
        }
    }
}
