//! Casts, overlap tests and the closest obstacle.

use kasuri::{Obstacle, Shape, Vec2};

use super::{KasuriNearestObstacle, KasuriObstacleHit, KasuriObstacles, with_obstacles};
use crate::KasuriObstacle;
use crate::boundary::{Buffer, CallResult, export};

/// A shape cast that ignores what the shape only touches, slides along or leaves. It finds what would
/// block a mover of this shape first, so a short cast down is a ground check. The shape must be
/// convex. An obstacle that it is already in is hit at time 0 if the motion leads deeper.
#[export(hit)]
fn kasuri_obstacles_shape_cast(
    obstacles: Required<KasuriObstacles>,
    shape: Shape,
    motion: Vec2,
) -> CallResult<Option<KasuriObstacleHit>> {
    Ok(with_obstacles!(obstacles => obstacles.shape_cast(shape, motion))?.map(Into::into))
}

/// A raycast that may start on a surface, such as at the `point` of an earlier hit. It ignores that
/// surface unless it points into it. Elsewhere, touching is a hit.
#[export(hit)]
fn kasuri_obstacles_raycast(
    obstacles: Required<KasuriObstacles>,
    from: Vec2,
    motion: Vec2,
) -> CallResult<Option<KasuriObstacleHit>> {
    Ok(with_obstacles!(obstacles => obstacles.raycast(from, motion)).map(Into::into))
}

/// Tests whether two points can see each other. Either may be on a surface. One-way walls do not block
/// the view.
#[export(is_clear)]
fn kasuri_obstacles_line_of_sight(
    obstacles: Required<KasuriObstacles>,
    a: Vec2,
    b: Vec2,
) -> CallResult<bool> {
    Ok(with_obstacles!(obstacles => obstacles.line_of_sight(a, b)))
}

/// Finds the first obstacle that a shape overlaps by more than a touch. One-way walls do not count.
#[export(obstacle)]
fn kasuri_obstacles_first_penetrated(
    obstacles: Required<KasuriObstacles>,
    shape: Shape,
) -> CallResult<Option<KasuriObstacle>> {
    Ok(with_obstacles!(obstacles => obstacles.first_penetrated(shape)).map(Into::into))
}

/// Lists the obstacles that a shape overlaps by more than a touch. One-way walls do not count.
#[export]
fn kasuri_obstacles_penetrated(
    obstacles: Required<KasuriObstacles>,
    shape: Shape,
    found: Buffer<KasuriObstacle>,
) -> CallResult {
    // SAFETY: the caller follows the header's pointer rules.
    let scratch = unsafe { obstacles.scratch() }?;
    scratch.with(|list: &mut Vec<Obstacle>| {
        with_obstacles!(obstacles => obstacles.penetrated(shape, list))?;
        found.fill(list.iter().copied())
    })
}

/// Lists the obstacles that a shape touches or overlaps. One-way walls do not count, but one-way
/// colliders do.
#[export]
fn kasuri_obstacles_overlapping(
    obstacles: Required<KasuriObstacles>,
    shape: Shape,
    found: Buffer<KasuriObstacle>,
) -> CallResult {
    // SAFETY: the caller follows the header's pointer rules.
    let scratch = unsafe { obstacles.scratch() }?;
    scratch.with(|list: &mut Vec<Obstacle>| {
        with_obstacles!(obstacles => obstacles.overlapping(shape, list))?;
        found.fill(list.iter().copied())
    })
}

/// Finds the obstacle that is closest to a shape, within a distance of `range`. The range may be
/// infinite. One-way walls do not count, but one-way colliders do.
#[export(nearest)]
fn kasuri_obstacles_nearest(
    obstacles: Required<KasuriObstacles>,
    shape: Shape,
    range: f32,
) -> CallResult<Option<KasuriNearestObstacle>> {
    Ok(with_obstacles!(obstacles => obstacles.nearest(shape, range)).map(Into::into))
}
