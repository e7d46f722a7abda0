//! The leaves of the BSP layout, and carving their rooms and corridors into tiles.

use kasuri::tiles::Tile;

use crate::model::{Area, Dungeon};

/// A half-open rectangle of cells. It uses `i64`, because an endless dungeon can exceed the `i32`
/// range.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    pub(super) min: [i64; 2],
    pub(super) max: [i64; 2],
}

impl Rect {
    pub(super) fn new(min: [i64; 2], size: [i64; 2]) -> Self {
        Self { min, max: [min[0] + size[0], min[1] + size[1]] }
    }

    /// Creates a rectangle from its intervals along `axis` and across it.
    pub(super) fn spanning(axis: usize, along: [i64; 2], across: [i64; 2]) -> Self {
        let [x, y] = if axis == 0 { [along, across] } else { [across, along] };
        Self { min: [x[0], y[0]], max: [x[1], y[1]] }
    }

    pub(super) fn size(&self, axis: usize) -> i64 {
        self.max[axis] - self.min[axis]
    }

    /// Converts the rectangle to an [`Area`]. Its coordinates must fit in 32 bits.
    pub(super) fn area(&self) -> Area {
        Area::new(self.min.map(|at| at as i32), [0, 1].map(|axis| self.size(axis) as u32))
    }

    /// Calls `paint` for each cell that is also in `window`. `cells` holds the window in row-major
    /// order.
    pub(super) fn paint<T>(&self, window: Self, cells: &mut [T], paint: impl Fn(&mut T)) {
        debug_assert_eq!(cells.len() as i64, window.size(0) * window.size(1));
        let span = |axis: usize| {
            let inside = |at: i64| (at - window.min[axis]).clamp(0, window.size(axis)) as usize;
            inside(self.min[axis])..inside(self.max[axis])
        };
        for row in span(1) {
            cells[row * window.size(0) as usize..][span(0)].iter_mut().for_each(&paint);
        }
    }
}

/// A leaf of the BSP tree, which holds one room or one junction of corridors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leaf {
    /// The leaf's cells. They include at least one cell of wall on each side of the room.
    pub(super) bounds: Rect,
    pub(super) room: Rect,
    /// The first column and row of the corridors that leave the room, so that they share doors.
    pub(super) door: [i64; 2],
    pub(super) is_junction: bool,
}

impl Leaf {
    pub(super) fn carve(&self, window: Rect, tiles: &mut [Tile]) {
        let floor = if self.is_junction { Dungeon::CORRIDOR } else { Dungeon::FLOOR };
        self.room.paint(window, tiles, |tile| *tile = floor);
    }

    /// The range of offsets at which a straight corridor along `axis` meets both rooms, if there is
    /// one.
    pub(super) fn straight_span(&self, next: &Self, axis: usize, width: i64) -> Option<[i64; 2]> {
        let (room, other, across) = (self.room, next.room, 1 - axis);
        let span = [
            room.min[across].max(other.min[across]),
            room.max[across].min(other.max[across]) - width,
        ];
        (span[0] <= span[1]).then_some(span)
    }

    /// Carves a corridor to the leaf across the lane. If the rooms do not face each other, the
    /// corridor is Z-shaped and its middle part follows the lane, where there is no room.
    pub(super) fn join(
        &self,
        next: &Self,
        axis: usize,
        width: i64,
        window: Rect,
        tiles: &mut [Tile],
    ) {
        let doors = [self.door[1 - axis], next.door[1 - axis]];
        let [from, to] = self.straight_span(next, axis, width).map_or(doors, |[min, max]| {
            let shared = doors.into_iter().find(|door| (min..=max).contains(door));
            [shared.unwrap_or((min + max) >> 1); 2]
        });
        let lane = self.bounds.max[axis];
        let pieces = [
            ([self.room.max[axis], lane], [from, from + width]),
            ([lane, lane + width], [from.min(to), from.max(to) + width]),
            ([lane + width, next.room.min[axis]], [to, to + width]),
        ];
        for (along, across) in pieces {
            Rect::spanning(axis, along, across)
                .paint(window, tiles, |tile| *tile = Dungeon::CORRIDOR);
        }
    }
}
