//! Moving circles that lie around their own origin, which only writes a centre.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{Form, Slot, Storage};
use crate::broad::{Extent, unrolled};
use crate::math::{Vec2, simd};
use crate::shape::check;
use crate::world::Handle;

impl Storage {
    /// Does the move if it is a plain one, and returns whether it was.
    #[inline]
    pub(in crate::world) fn move_plainly(&mut self, handle: Handle, position: Vec2) -> bool {
        let is_plain = check::in_range(position) && has_ticket(&self.extents, handle);
        if is_plain {
            self.move_centered(handle.index, position);
        }
        is_plain
    }

    /// Does the moves if all are plain, and returns whether they were.
    #[inline]
    pub(in crate::world) fn move_all_plainly<P: Copy + Into<[f32; 2]>>(
        &mut self,
        handles: &[Handle],
        positions: &[P],
    ) -> bool {
        if handles.len() != positions.len() {
            return false;
        }
        let is_plain = |run: &Range<usize>| {
            is_plain_run(simd::level(), &self.slots[run.clone()], run.start, handles, positions)
        };
        if let Some(run) = self.run_of(handles).filter(is_plain) {
            self.move_run(run, positions);
        } else if !are_plain(&self.extents, handles, positions) {
            return false;
        } else if self.moves_go_unheard() || self.are_unheard(handles) {
            let (extents, clock, mut changes) = (&mut self.extents[..], self.clock, 0);
            unrolled(handles, |place, handle| {
                let to = Vec2::of(positions[place]);
                changes += u64::from(extents[handle.index()].move_circle(to, clock));
            });
            self.changes += changes;
        } else {
            for (handle, &to) in handles.iter().zip(positions) {
                self.move_centered(handle.index, Vec2::of(to));
            }
        }
        true
    }

    /// Does the moves on several threads if they are many and a plain run, and go unheard. Returns
    /// whether it did.
    #[cfg(feature = "parallel")]
    pub(in crate::world) fn par_move_all_plainly<P: Copy + Into<[f32; 2]> + Sync>(
        &mut self,
        handles: &[Handle],
        positions: &[P],
    ) -> bool {
        use rayon::prelude::*;

        /// The fewest moves that are worth a thread.
        const LEAST_EACH: usize = 20_000;
        let parts = crate::threads::parts_for(handles.len(), LEAST_EACH);
        let is_worth_it = parts > 1 && handles.len() == positions.len() && self.moves_go_unheard();
        let Some(run) = self.run_of(handles).filter(|_| is_worth_it) else { return false };
        let (share, level, clock) = (handles.len().div_ceil(parts), simd::level(), self.clock);
        let moves = handles.par_chunks(share).zip(positions.par_chunks(share));
        let all_plain = self.slots[run.clone()].par_chunks(share).zip(moves).enumerate().all(
            |(part, (slots, (handles, positions)))| {
                is_plain_run(level, slots, run.start + part * share, handles, positions)
            },
        );
        if all_plain {
            let shares = self.extents[run].par_chunks_mut(share).zip(positions.par_chunks(share));
            self.changes += shares.map(|(extents, to)| move_each(extents, to, clock)).sum::<u64>();
        }
        all_plain
    }

    /// The ids from the first handle's to the last one's, if they are as many as the handles.
    #[inline]
    fn run_of(&self, handles: &[Handle]) -> Option<Range<usize>> {
        let run = handles.first()?.index()..handles.last()?.index() + 1;
        (run.len() == handles.len() && run.end <= self.slots.len()).then_some(run)
    }

    /// Whether no index has to be told of a move. A loop then calls nothing, and keeps its state in
    /// registers.
    #[inline]
    fn moves_go_unheard(&mut self) -> bool {
        self.active.len() == self.len() && !self.index.follows()
    }

    /// The same for the moves of some colliders, in a world where others rest or sleep.
    #[inline]
    fn are_unheard(&mut self, handles: &[Handle]) -> bool {
        !self.index.follows() && handles.iter().all(|handle| self.active.contains(handle.index))
    }

    #[inline]
    fn move_run<P: Copy + Into<[f32; 2]>>(&mut self, mut run: Range<usize>, mut positions: &[P]) {
        while !self.moves_go_unheard() {
            let moves = |(extent, &position): (&Extent, &P)| {
                extent.center().to_bits() != Vec2::of(position).to_bits()
            };
            let next = self.extents[run.clone()].iter().zip(positions).position(moves);
            let Some(skipped) = next else { return };
            self.move_centered((run.start + skipped) as u32, Vec2::of(positions[skipped]));
            (run.start, positions) = (run.start + skipped + 1, &positions[skipped + 1..]);
        }
        self.changes += move_each(&mut self.extents[run], positions, self.clock);
    }

    #[inline]
    fn move_centered(&mut self, id: u32, position: Vec2) {
        if self.extents[id as usize].move_circle(position, self.clock) {
            self.count_change(id);
        }
    }
}

/// Returns how many have changed.
#[inline]
fn move_each<P: Copy + Into<[f32; 2]>>(extents: &mut [Extent], positions: &[P], clock: u8) -> u64 {
    let moves = extents.iter_mut().zip(positions);
    moves.map(|(extent, &to)| u64::from(extent.move_circle(Vec2::of(to), clock))).sum()
}

#[inline]
fn has_ticket(extents: &[Extent], handle: Handle) -> bool {
    extents.get(handle.index()).is_some_and(|extent| extent.ticket() == handle.generation.get())
}

#[inline]
fn are_plain<P: Copy + Into<[f32; 2]>>(
    extents: &[Extent],
    handles: &[Handle],
    positions: &[P],
) -> bool {
    let (fours, rest) = handles.as_chunks::<4>();
    check::all_in_range(positions.iter().map(|&position| Vec2::of(position)))
        && fours.iter().all(|four| four.iter().all(|&handle| has_ticket(extents, handle)))
        && rest.iter().all(|&handle| has_ticket(extents, handle))
}

/// Whether the moves are plain and the handles are those of `slots`, which start at the id `first`, in
/// order, as they are in a game that keeps its arrays by [`Handle::index`]. This form compiles to vector
/// code.
#[inline]
fn is_plain_run<P: Copy + Into<[f32; 2]>>(
    level: Level,
    slots: &[Slot],
    first: usize,
    handles: &[Handle],
    positions: &[P],
) -> bool {
    dispatch!(level, _ => {
        let (mut index, mut faults) = (first as u64, 0);
        for ((slot, handle), &position) in slots.iter().zip(handles).zip(positions) {
            let expected = u64::from(slot.generation.get()) << 32 | index;
            faults |= (u64::from(handle.generation.get()) << 32 | u64::from(handle.index)) ^ expected;
            faults |= slot.form as u64 ^ Form::Centered as u64;
            faults |= check::range_faults(Vec2::of(position));
            index += 1;
        }
        faults == 0
    })
}
