//! Choosing rooms and corridors.
//!
//! The land is halved again and again, with a lane of the corridors' width at each cut. Each part gets
//! a room. Neighbours across the lanes are joined as a spanning tree, and then some more for loops.

use std::ops::Range;

use kasuri::tiles::Tile;

use super::dice::Dice;
use super::plan::{Plot, Rect};
use crate::sets::Sets;

/// One in so many plots that several corridors lead to is only a crossing.
const CROSSING_ODDS: i64 = 7;

/// Settings that have been checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Measures {
    pub(super) least_room: i64,
    pub(super) most_room: i64,
    pub(super) corridor: i64,
    /// In thousandths.
    pub(super) loops: usize,
}

/// Two plots, of which the second lies further along the axis.
#[derive(Clone, Copy)]
struct Link {
    ends: [u32; 2],
    axis: u8,
    cost: u32,
}

pub(super) struct Layout {
    pub(super) plots: Vec<Plot>,
    links: Vec<Link>,
    measures: Measures,
}

impl Layout {
    pub(super) fn new(land: Rect, measures: Measures, dice: &mut Dice) -> Self {
        let mut layout = Self { plots: Vec::new(), links: Vec::new(), measures };
        layout.divide(land, dice);
        layout.choose_links(dice);
        layout
    }

    fn divide(&mut self, land: Rect, dice: &mut Dice) -> Range<usize> {
        let Measures { least_room, most_room, corridor, .. } = self.measures;
        let (first, axis) = (self.plots.len(), usize::from(land.size(1) > land.size(0)));
        let (least, shared) = (least_room + 2, land.size(axis) - corridor);
        if shared < 2 * least || land.size(axis) <= dice.roll(most_room + 2, most_room * 3 / 2 + 3)
        {
            self.plots.push(self.plot(land, dice));
            return first..first + 1;
        }
        let margin = least.max(shared / 3);
        let lane = land.min[axis] + dice.roll(margin, shared - margin);
        let (mut near, mut far) = (land, land);
        (near.max[axis], far.min[axis]) = (lane, lane + corridor);
        let (near, far) = (self.divide(near, dice), self.divide(far, dice));
        for ends in neighbours([&self.plots[near], &self.plots[far.clone()]], axis, lane, corridor)
        {
            let ends = [first + ends[0], far.start + ends[1]];
            let cost = cost(&self.plots[ends[0]], &self.plots[ends[1]], axis, corridor, dice);
            self.links.push(Link { ends: ends.map(|end| end as u32), axis: axis as u8, cost });
        }
        first..far.end
    }

    fn plot(&self, land: Rect, dice: &mut Dice) -> Plot {
        let Measures { least_room, most_room, corridor, .. } = self.measures;
        let fits = [0, 1].map(|axis| most_room.min(land.size(axis) - 2));
        let size = fits
            .map(|most| dice.roll(least_room.max(most / 2), most).max(dice.roll(least_room, most)));
        let size = size.map(|side| side.min(2 * size[0].min(size[1]) + 1));
        let room = Rect::new(
            [0, 1].map(|axis| dice.roll(land.min[axis] + 1, land.max[axis] - 1 - size[axis])),
            size,
        );
        let door = [0, 1].map(|axis| {
            let inset = i64::from(size[axis] >= corridor + 2);
            dice.roll(room.min[axis] + inset, room.max[axis] - corridor - inset)
        });
        Plot { land, room, door, is_crossing: false }
    }

    fn choose_links(&mut self, dice: &mut Dice) {
        self.links.sort_unstable_by_key(|link| (link.cost, link.ends));
        let (mut joined, mut degrees) = (Sets::new(self.plots.len()), vec![0_u8; self.plots.len()]);
        let spare = self.links.len() + 1 - self.plots.len();
        let mut loops = (spare as u64 * self.measures.loops as u64).div_ceil(1000);
        self.links.retain(|&Link { ends, .. }| {
            let is_loop = !joined.join(ends[0], ends[1]);
            let is_kept = !is_loop || loops > 0;
            loops -= u64::from(is_loop && is_kept);
            for end in ends.into_iter().filter(|_| is_kept) {
                degrees[end as usize] = degrees[end as usize].saturating_add(1);
            }
            is_kept
        });
        // The first and the last stay rooms, so that there are always two.
        let (count, width) = (self.plots.len(), self.measures.corridor);
        for (plot, degree) in self.plots.iter_mut().zip(degrees).take(count - 1).skip(1) {
            if degree >= 2 && dice.one_in(CROSSING_ODDS) {
                (plot.room, plot.is_crossing) = (Rect::new(plot.door, [width; 2]), true);
            }
        }
    }

    pub(super) fn carve(&self, window: Rect, tiles: &mut [Tile]) {
        self.plots.iter().for_each(|plot| plot.carve(window, tiles));
        for link in &self.links {
            let [near, far] = link.ends.map(|end| &self.plots[end as usize]);
            near.join(far, link.axis.into(), self.measures.corridor, window, tiles);
        }
    }

    pub(super) fn rooms(&self) -> impl DoubleEndedIterator<Item = Rect> {
        self.plots.iter().filter(|plot| !plot.is_crossing).map(|plot| plot.room)
    }
}

/// The pairs of plots that face each other across a lane, by their places in the two lists.
pub(super) fn neighbours(
    sides: [&[Plot]; 2],
    axis: usize,
    lane: i64,
    width: i64,
) -> Vec<[usize; 2]> {
    let [near, far] = [0, 1].map(|side| {
        let lands = sides[side].iter().map(|plot| plot.land).enumerate();
        let at_lane =
            lands.filter(|(_, land)| [land.max[axis], land.min[axis] - width][side] == lane);
        let mut spans: Vec<_> =
            at_lane.map(|(index, land)| (land.min[1 - axis], land.max[1 - axis], index)).collect();
        spans.sort_unstable();
        spans
    });
    let (mut pairs, mut next) = (Vec::new(), [0, 0]);
    while let (Some(a), Some(b)) = (near.get(next[0]), far.get(next[1])) {
        if a.0.max(b.0) < a.1.min(b.1) {
            pairs.push([a.2, b.2]);
        }
        next[usize::from(b.1 < a.1)] += 1;
    }
    pairs
}

/// Short and straight corridors are preferred, but not always.
pub(super) fn cost(near: &Plot, far: &Plot, axis: usize, width: i64, dice: &mut Dice) -> u32 {
    let detour = match near.straight_span(far, axis, width) {
        Some(_) => 0,
        None => (near.door[1 - axis] - far.door[1 - axis]).abs(),
    };
    (far.room.min[axis] - near.room.max[axis] + detour + dice.roll(0, near.land.size(axis))) as u32
}
