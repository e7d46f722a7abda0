//! The obstacles in a region, as segments or polygons.

use std::mem::MaybeUninit;

use kasuri::tiles::TileMap;
use kasuri::{Aabb, Obstacle, Segment, Vec2};

use super::{KasuriObstacles, with_obstacles};
use crate::boundary::{Buffer, CallResult, export};
use crate::{KasuriObstacle, KasuriSegment, KasuriVec2};

/// One segment of an obstacle's outline.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriObstacleLine {
    /// The obstacle that the segment belongs to.
    pub obstacle: KasuriObstacle,
    /// The segment, in world space.
    pub segment: KasuriSegment,
    /// True if the obstacle is one-way.
    pub is_one_way: bool,
}

/// An obstacle as a convex polygon.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriObstaclePolygon {
    /// The obstacle.
    pub obstacle: KasuriObstacle,
    /// The corners in world space, which turn from +x towards +y.
    pub corners: [KasuriVec2; 8],
    /// The number of valid entries in `corners`.
    pub corner_count: u32,
    /// The direction of a one-way face, or (0, 0) if the polygon blocks from all sides.
    pub one_way: KasuriVec2,
}

impl KasuriObstaclePolygon {
    fn new(obstacle: Obstacle, points: &[Vec2], one_way: Option<Vec2>) -> Self {
        Self {
            obstacle: obstacle.into(),
            corners: std::array::from_fn(|index| {
                points.get(index).copied().unwrap_or(Vec2::ZERO).into()
            }),
            corner_count: points.len() as u32,
            one_way: one_way.unwrap_or(Vec2::ZERO).into(),
        }
    }
}

/// Lists the outlines of the obstacles in a view, for debug drawing. A one-way polygon has only its
/// front, and curves become chords. The sides between two full tiles of one kind are left out.
#[export]
fn kasuri_obstacles_outlines(
    obstacles: Required<KasuriObstacles>,
    view: Aabb,
    outlines: Buffer<KasuriObstacleLine>,
) -> CallResult {
    outlines.fill_with(|push| {
        let visit = |obstacle: Obstacle, segment: Segment, is_one_way| {
            push(KasuriObstacleLine {
                obstacle: obstacle.into(),
                segment: segment.into(),
                is_one_way,
            });
        };
        Ok(with_obstacles!(obstacles => obstacles.outlines(view, visit))?)
    })
}

/// Lists the edges that touch a region and block the view, for shadows. They are sorted by their start.
/// Sides where tiles meet are left out, and edges that continue each other in a straight line become
/// one. Curves become chords, and one-way walls do not count. An edge that runs towards +x has its solid
/// side towards +y.
#[export]
fn kasuri_obstacles_edges(
    obstacles: Required<KasuriObstacles>,
    region: Aabb,
    edges: Buffer<KasuriSegment>,
) -> CallResult {
    // SAFETY: the caller follows the header's pointer rules.
    let scratch = unsafe { obstacles.scratch() }?;
    scratch.with(|found: &mut Vec<Segment>| {
        with_obstacles!(obstacles => obstacles.edges(region, found))?;
        edges.fill(found.iter().copied())
    })
}

/// Lists the obstacles near a region as convex polygons, in no particular order, for a controller of
/// your own. Boxes, half tiles, segments and one-way faces count as polygons too. `is_complete` is
/// false if any other shape is near, such as a circle or a polygon of more than eight corners.
#[export]
fn kasuri_obstacles_polygons_in(
    obstacles: Required<KasuriObstacles>,
    region: Aabb,
    polygons: Buffer<KasuriObstaclePolygon>,
    is_complete: &mut MaybeUninit<bool>,
) -> CallResult {
    polygons.fill_with(|push| {
        let mut count = 0;
        // A solid absent tile fills a region of any size.
        let visit = |obstacle, corners: &[Vec2], one_way| {
            push(KasuriObstaclePolygon::new(obstacle, corners, one_way));
            count += 1;
            count <= TileMap::MAX_LISTED
        };
        is_complete.write(with_obstacles!(obstacles => obstacles.polygons_in(region, visit)));
        if count > TileMap::MAX_LISTED {
            return Err(kasuri::Error::too_many("polygons", TileMap::MAX_LISTED).into());
        }
        Ok(())
    })
}
