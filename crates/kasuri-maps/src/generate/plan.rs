//! Rooms and the corridors between them, as rectangles.

use kasuri::tiles::Tile;

use crate::model::{Area, Dungeon};

/// The cells from `min` up to `max`, without that. An endless dungeon's reach past 32 bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    pub(super) min: [i64; 2],
    pub(super) max: [i64; 2],
}

impl Rect {
    pub(super) fn new(min: [i64; 2], size: [i64; 2]) -> Self {
        Self { min, max: [min[0] + size[0], min[1] + size[1]] }
    }

    /// From its spans along an axis and across it.
    pub(super) fn spanning(axis: usize, along: [i64; 2], across: [i64; 2]) -> Self {
        let [x, y] = if axis == 0 { [along, across] } else { [across, along] };
        Self { min: [x[0], y[0]], max: [x[1], y[1]] }
    }

    pub(super) fn size(&self, axis: usize) -> i64 {
        self.max[axis] - self.min[axis]
    }

    /// For one that is within 32 bits.
    pub(super) fn area(&self) -> Area {
        Area::new(self.min.map(|at| at as i32), [0, 1].map(|axis| self.size(axis) as u32))
    }

    /// Calls `paint` for each of its cells in a window, whose cells go row by row.
    pub(super) fn paint<T>(&self, window: Self, cells: &mut [T], paint: impl Fn(&mut T)) {
        let span = |axis: usize| {
            let inside = |at: i64| (at - window.min[axis]).clamp(0, window.size(axis)) as usize;
            inside(self.min[axis])..inside(self.max[axis])
        };
        for row in span(1) {
            cells[row * window.size(0) as usize..][span(0)].iter_mut().for_each(&paint);
        }
    }
}

/// A room, or a crossing of corridors, in a part of the map of its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plot {
    /// With at least one cell of wall on each side of the room.
    pub(super) land: Rect,
    pub(super) room: Rect,
    /// The least column and row of the corridors that leave it, so that they share doors.
    pub(super) door: [i64; 2],
    pub(super) is_crossing: bool,
}

impl Plot {
    pub(super) fn carve(&self, window: Rect, tiles: &mut [Tile]) {
        let floor = if self.is_crossing { Dungeon::CORRIDOR } else { Dungeon::FLOOR };
        self.room.paint(window, tiles, |tile| *tile = floor);
    }

    /// The least and the greatest start of a straight corridor to a plot further along an axis.
    pub(super) fn straight_span(&self, next: &Self, axis: usize, width: i64) -> Option<[i64; 2]> {
        let (own, other, across) = (self.room, next.room, 1 - axis);
        let span = [
            own.min[across].max(other.min[across]),
            own.max[across].min(other.max[across]) - width,
        ];
        (span[0] <= span[1]).then_some(span)
    }

    /// Digs to a plot beyond the lane at the end of this one's land. Unless the rooms face each other,
    /// the corridor follows that lane for a while, where it can meet others but no room.
    pub(super) fn join(
        &self,
        next: &Self,
        axis: usize,
        width: i64,
        window: Rect,
        tiles: &mut [Tile],
    ) {
        let doors = [self.door[1 - axis], next.door[1 - axis]];
        let [from, to] = self.straight_span(next, axis, width).map_or(doors, |[least, most]| {
            let shared = doors.into_iter().find(|door| (least..=most).contains(door));
            [shared.unwrap_or((least + most) >> 1); 2]
        });
        let lane = self.land.max[axis];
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
