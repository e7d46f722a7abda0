//! Questions about walls.

use std::mem::MaybeUninit;

use kasuri::bullets::Bullets;
use kasuri::tiles::{Wall, WallHit};
use kasuri::{Mask, Obstacle};

use super::{KasuriCell, KasuriTile, KasuriTileMap};
use crate::boundary::{Buffer, Outcome, Scratch, answer, guard};
use crate::bullets::{ConversionBuffers, Form, Key, Task};
use crate::{KasuriBullets, KasuriError, KasuriMask, KasuriShape, KasuriStatus, KasuriVec2};

/// One of the `KASURI_OBSTACLE_` numbers.
pub type KasuriObstacleKind = u32;
/// A cell of a tile map.
pub const KASURI_OBSTACLE_CELL: KasuriObstacleKind = 1;
/// A free-standing wall of a tile map.
pub const KASURI_OBSTACLE_SHAPE: KasuriObstacleKind = 2;
/// A collider of a world, which only a mover reports.
pub const KASURI_OBSTACLE_COLLIDER: KasuriObstacleKind = 3;

/// A wall, or a collider that has blocked a mover. Members that do not apply are 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriObstacle {
    /// The `KasuriWallId` of a free-standing wall, or the `KasuriHandle` of a collider.
    pub id: u64,
    /// The cell.
    pub cell: KasuriCell,
    /// What it is.
    pub kind: KasuriObstacleKind,
    /// The tile of a cell or a free-standing wall.
    pub tile: KasuriTile,
}

/// A wall that a ray, a moving shape or a bullet hits.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriWallHit {
    /// The wall.
    pub wall: KasuriObstacle,
    /// The share of the motion that has been made by then, from 0 to 1.
    pub time: f32,
    /// A unit vector from the moving shape towards the wall.
    pub normal: KasuriVec2,
    /// Where they touch.
    pub point: KasuriVec2,
}

/// A bullet, and the first wall that it hits.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriBulletWallHit {
    /// Its index, or in a pool its id.
    pub bullet: u64,
    /// The wall, and when and where.
    pub hit: KasuriWallHit,
}

impl From<Obstacle> for KasuriObstacle {
    fn from(obstacle: Obstacle) -> Self {
        let none = Self::default();
        match obstacle {
            Obstacle::Wall(Wall::Cell(cell, tile)) => {
                Self { kind: KASURI_OBSTACLE_CELL, cell: cell.into(), tile: tile.number(), ..none }
            }
            Obstacle::Wall(Wall::Shape(id, tile)) => {
                Self { kind: KASURI_OBSTACLE_SHAPE, id: id.to_bits(), tile: tile.number(), ..none }
            }
            Obstacle::Collider(handle) => {
                Self { kind: KASURI_OBSTACLE_COLLIDER, id: handle.to_bits(), ..none }
            }
            other => unreachable!("the C interface lacks {other:?}"),
        }
    }
}

impl From<Wall> for KasuriObstacle {
    fn from(wall: Wall) -> Self {
        Obstacle::Wall(wall).into()
    }
}

impl From<WallHit> for KasuriWallHit {
    fn from(WallHit { wall, time, normal, point, .. }: WallHit) -> Self {
        Self { wall: wall.into(), time, normal: normal.into(), point: point.into() }
    }
}

struct WallScan<'a> {
    map: &'a KasuriTileMap,
    layers: Mask,
    scratch: &'a mut Scratch,
    hits: Buffer<'a, KasuriBulletWallHit>,
}

impl Task for WallScan<'_> {
    fn run<B: Bullets<Key: Key> + Sync>(self, bullets: B) -> Outcome {
        let found: &mut Vec<(B::Key, WallHit)> = self.scratch.get();
        self.map.inner.scan(bullets, self.layers, found);
        self.hits.fill(
            found
                .iter()
                .map(|&(key, hit)| KasuriBulletWallHit { bullet: key.bits(), hit: hit.into() }),
        )
    }
}

/// The first wall that touches a shape, if there is one: cells by y and then x, and then free-standing
/// walls. One-way faces do not count.
///
/// Like the questions after it, it looks at the walls that block any of `layers`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_first_overlapping(
    map: Option<&KasuriTileMap>,
    shape: Option<&KasuriShape>,
    layers: KasuriMask,
    found: Option<&mut MaybeUninit<bool>>,
    wall: Option<&mut MaybeUninit<KasuriObstacle>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        let first = need!(map).inner.first_overlapping(shape, Mask::from_bits(layers));
        answer(first, need!(found), need!(wall))
    })
}

/// All walls that touch a shape, in that order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_overlapping(
    map: Option<&KasuriTileMap>,
    shape: Option<&KasuriShape>,
    layers: KasuriMask,
    walls: *mut KasuriObstacle,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let walls = unsafe { Buffer::new(walls, capacity, count, "walls") }?;
        // SAFETY: the header's contract.
        let (map, shape) = (need!(map), unsafe { need!(shape).get() }?);
        map.shared.with(|found: &mut Vec<Wall>| {
            map.inner.overlapping(shape, Mask::from_bits(layers), found)?;
            walls.fill(found.iter().copied())
        })
    })
}

/// The first wall on the way from `from` to `from + motion`, if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_ray(
    map: Option<&KasuriTileMap>,
    from: KasuriVec2,
    motion: KasuriVec2,
    layers: KasuriMask,
    found: Option<&mut MaybeUninit<bool>>,
    hit: Option<&mut MaybeUninit<KasuriWallHit>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        answer(
            need!(map).inner.ray(from, motion, Mask::from_bits(layers)),
            need!(found),
            need!(hit),
        )
    })
}

/// The first wall that a shape hits while it moves, if there is one. A shape that starts in touch hits
/// at time 0, so move bodies with a `KasuriMover`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_cast(
    map: Option<&KasuriTileMap>,
    shape: Option<&KasuriShape>,
    motion: KasuriVec2,
    layers: KasuriMask,
    found: Option<&mut MaybeUninit<bool>>,
    hit: Option<&mut MaybeUninit<KasuriWallHit>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        let first = need!(map).inner.cast(shape, motion, Mask::from_bits(layers));
        answer(first, need!(found), need!(hit))
    })
}

/// Whether the line between two points touches no wall. It is the same both ways, and never passes a
/// diagonal join.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_tile_map_line_of_sight(
    map: Option<&KasuriTileMap>,
    a: KasuriVec2,
    b: KasuriVec2,
    layers: KasuriMask,
    is_clear: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(is_clear).write(need!(map).inner.line_of_sight(a, b, Mask::from_bits(layers)));
        Ok(())
    })
}

/// Each bullet that hits a wall, in order, with the first wall that it hits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_map_scan(
    map: Option<&KasuriTileMap>,
    bullets: *const KasuriBullets,
    layers: KasuriMask,
    hits: *mut KasuriBulletWallHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let hits = unsafe { Buffer::new(hits, capacity, count, "hits") }?;
        let map = need!(map);
        map.shared.with(|(buffers, scratch): &mut (ConversionBuffers, Scratch)| {
            // SAFETY: the header's contract.
            let bullets = unsafe { Form::of(bullets, "bullets", buffers) }?;
            bullets.run(WallScan { map, layers: Mask::from_bits(layers), scratch, hits })
        })
    })
}
