//! The fast path for the moves of most frames: a free move, a slide along a flat wall of full tiles, or
//! a stop in a corner of those.
//!
//! It answers only if the case is clearly one of these. It ends where the general routine would, except
//! for that routine's rounding at each seam.

use std::hint::select_unpredictable;

use super::body::PlacedBody;
use super::tolerances::FAST_MARGIN;
use super::{Moved, Mover, Obstacle, Response, Touch};
use crate::math::Vec2;
use crate::shape::Aabb;
use crate::tiles::{Cell, Tile, TileMap, Wall};

/// Maximum number of tiles that may touch a body.
const MAX_TOUCHING: usize = 4;

/// The tiles that are flush against a body and block its motion.
struct FlushTiles {
    /// Each tile with its axis. The last element takes those that do not count.
    walls: [(Cell, Tile, bool); MAX_TOUCHING + 1],
    count: usize,
    /// For each axis, whether a tile blocks it, and whether one stays beside the body for the whole
    /// move.
    is_blocked: [bool; 2],
    lasts: [bool; 2],
    /// How far along the wall those tiles last, and a tile that takes over, with the distance at which
    /// it starts.
    ends: [f64; 2],
    next: [(f64, Cell, Tile); 2],
    /// For each axis, whether anything else is near a move along that axis alone.
    is_cluttered: [bool; 2],
    is_plain: bool,
}

#[inline(always)]
pub(super) fn slide(mover: &mut Mover, map: &TileMap, motion: Vec2, moved: &mut Moved) -> bool {
    let body = mover.local.at(mover.position, map.tile_size());
    let margin = FAST_MARGIN * (body.epsilon + f32::EPSILON * motion.l1_norm());
    let swept = body.reach(margin).swept(motion);
    let swept_core = swept.grown_inexact(-body.radius);
    let mut contacts = FlushTiles::NONE;
    let mut is_near = false;
    let is_known = map.full_tiles_near(
        swept,
        mover.settings.layers,
        &mut mover.chunk_hint,
        #[inline(always)]
        |cell, tile, bounds| {
            let gap =
                (bounds.min - swept_core.max).max(swept_core.min - bounds.max).max(Vec2::ZERO);
            if gap.dot(gap) <= body.radius * body.radius {
                is_near = true;
                contacts.add(&body, motion, margin, (cell, tile), bounds);
            }
        },
    );
    if is_known && !is_near {
        return true;
    }
    let is_simple =
        body.is_axis_aligned() && !body.is_zero_area() && motion.l1_norm() > 4.0 * margin;
    if !(is_known
        && is_simple
        && contacts.is_plain
        && contacts.count <= MAX_TOUCHING
        && mover.settings.response == Response::Slide
        && mover.settings.nudge == 0.0)
    {
        return false;
    }
    let FlushTiles { is_blocked, mut lasts, is_cluttered, ends, next, .. } = contacts;
    let axis = usize::from(is_blocked[1]);
    // A box drops into a gap of exactly its own length, but a round end bridges such a gap.
    let overlap = if body.radius > margin { 0.0 } else { f64::from(margin) };
    let (is_cornered, (next_start, next_cell, next_tile)) = (is_blocked == [true; 2], next[axis]);
    let reaches_next = (next_start + overlap <= ends[axis]) & !lasts[axis] & !is_cornered;
    lasts[axis] |= reaches_next;
    if !(is_cornered | (is_blocked[axis] & lasts[axis] & !is_cluttered[1 - axis])) {
        return false;
    }
    let unless = |is_blocked: bool, rate: f32| select_unpredictable(is_blocked, 0.0, rate);
    let onward = Vec2::new(unless(is_blocked[0], motion.x), unless(is_blocked[1], motion.y));
    let normals =
        [Vec2::new(1.0_f32.copysign(motion.x), 0.0), Vec2::new(0.0, 1.0_f32.copysign(motion.y))];
    mover.last_blocked = select_unpredictable(is_cornered, mover.last_blocked, normals[axis]);
    (moved.position, moved.left, moved.onward) = (mover.position + onward, motion - onward, onward);
    let touch = |cell: Cell, tile: Tile, axis: usize| Touch {
        obstacle: Obstacle::Wall(Wall::Cell(cell, tile)),
        normal: normals[axis],
    };
    for &(cell, tile, is_on_y) in &contacts.walls[..contacts.count] {
        moved.push_in_order(touch(cell, tile, is_on_y.into()));
    }
    if reaches_next {
        moved.add(touch(next_cell, next_tile, axis));
    }
    true
}

impl FlushTiles {
    const NONE: Self = Self {
        walls: [(Cell::new(0, 0), Tile::EMPTY, false); _],
        count: 0,
        is_blocked: [false; 2],
        lasts: [false; 2],
        ends: [0.0; 2],
        next: [(f64::INFINITY, Cell::new(0, 0), Tile::EMPTY); 2],
        is_cluttered: [false; 2],
        is_plain: true,
    };

    /// Classifies a tile, in the frame in which the motion goes towards +x and +y. It has no branches,
    /// since none would be predictable.
    #[inline(always)]
    fn add(
        &mut self,
        body: &PlacedBody<'_>,
        motion: Vec2,
        margin: f32,
        (cell, tile): (Cell, Tile),
        bounds: Aabb,
    ) {
        let (radius, margin) = (f64::from(body.radius), f64::from(margin));
        // How far the core can move until it touches the tile, and until it has passed it.
        let span = |axis: usize| {
            let low = f64::from(bounds.min.on(axis)) - f64::from(body.core.max.on(axis));
            let high = f64::from(bounds.max.on(axis)) - f64::from(body.core.min.on(axis));
            let (near, far) =
                select_unpredictable(motion.on(axis) < 0.0, (-high, -low), (low, high));
            (near, far, f64::from(motion.on(axis).abs()))
        };
        let spans = [span(0), span(1)];
        let is_behind = (spans[0].1 + radius <= 0.0) | (spans[1].1 + radius <= 0.0);
        for axis in 0..2 {
            let ((near, _, speed), (aside, beyond, sideways)) = (spans[axis], spans[1 - axis]);
            let is_flush = (near == radius) & (speed > margin) & !is_behind;
            let (is_beside, outlasts) =
                (is_flush & (aside < -margin) & (beyond > margin), beyond > sideways + margin);
            self.walls[self.count.min(MAX_TOUCHING)] = (cell, tile, axis == 1);
            self.count += usize::from(is_beside);
            self.is_blocked[axis] |= is_beside;
            self.lasts[axis] |= is_beside & outlasts;
            let is_further = is_beside & (beyond > self.ends[axis]);
            self.ends[axis] = select_unpredictable(is_further, beyond, self.ends[axis]);
            let is_next = is_flush & (aside > margin) & (aside < sideways + margin) & outlasts;
            self.next[axis] = select_unpredictable(is_next, (aside, cell, tile), self.next[axis]);
            self.is_plain &=
                is_beside | !(is_flush & (aside <= margin) & (aside != 0.0) & (beyond >= -margin));
            self.is_cluttered[1 - axis] |=
                (near < radius) & (aside - radius <= sideways + margin) & !is_behind;
        }
        // The body may already be inside the tile.
        self.is_plain &= is_behind | (spans[0].0 >= radius) | (spans[1].0 >= radius);
    }
}
