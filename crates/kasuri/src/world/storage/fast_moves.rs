//! The fast path for moving circles that are centred on their origin. Such a move only writes the
//! centre.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::Storage;
use super::data::{ShapeStorage, Slot};
use crate::broad_phase::{PackedAabb, unrolled};
use crate::math::Vec2;
use crate::shape::validate;
use crate::util::simd;
use crate::world::Handle;

impl Storage {
    /// Does a move on the fast path, if it qualifies. Returns whether it did.
    #[inline]
    pub(in crate::world) fn try_fast_move(&mut self, handle: Handle, position: Vec2) -> bool {
        let qualifies =
            validate::in_range(position) && has_generation_tag(self.data.aabbs(), handle);
        if qualifies {
            self.move_centered(handle.index, position);
        }
        qualifies
    }

    /// Does the moves on the fast path, if all qualify. Returns whether it did.
    #[inline]
    pub(in crate::world) fn try_fast_moves<P: Copy + Into<[f32; 2]>>(
        &mut self,
        handles: &[Handle],
        positions: &[P],
    ) -> bool {
        if handles.len() != positions.len() {
            return false;
        }
        let qualifies = |run: &Range<usize>| {
            run_qualifies(
                simd::level(),
                &self.data.slots()[run.clone()],
                run.start,
                handles,
                positions,
            )
        };
        if let Some(run) = self.run_of(handles).filter(qualifies) {
            self.move_run(run, positions);
        } else if !all_qualify(self.data.aabbs(), handles, positions) {
            return false;
        } else if self.needs_no_bookkeeping() || self.need_no_bookkeeping(handles) {
            let (aabbs, clock, mut changes) = (self.data.circles_mut(), self.log.clock(), 0);
            unrolled(handles, |at, handle| {
                let to = Vec2::of(positions[at]);
                changes += u64::from(aabbs[handle.index()].move_circle(to, clock));
            });
            self.log.record_many(changes);
        } else {
            for (handle, &to) in handles.iter().zip(positions) {
                self.move_centered(handle.index, Vec2::of(to));
            }
        }
        true
    }

    /// Does the moves on several threads, if they are many, contiguous and need no bookkeeping. Returns
    /// whether it did.
    #[cfg(feature = "parallel")]
    pub(in crate::world) fn par_try_fast_moves<P: Copy + Into<[f32; 2]> + Sync>(
        &mut self,
        handles: &[Handle],
        positions: &[P],
    ) -> bool {
        use rayon::prelude::*;

        let parts = crate::util::parts_for(handles.len(), crate::World::MIN_PARALLEL_MOVES);
        let is_worth_it =
            parts > 1 && handles.len() == positions.len() && self.needs_no_bookkeeping();
        let Some(run) = self.run_of(handles).filter(|_| is_worth_it) else { return false };
        let (part_len, level, clock) =
            (handles.len().div_ceil(parts), simd::level(), self.log.clock());
        let moves = handles.par_chunks(part_len).zip(positions.par_chunks(part_len));
        // Inside the pool, its threads stay awake from one stage to the next.
        rayon::scope(|_| {
            let all_qualify =
                self.data.slots()[run.clone()].par_chunks(part_len).zip(moves).enumerate().all(
                    |(part, (slots, (handles, positions)))| {
                        run_qualifies(level, slots, run.start + part * part_len, handles, positions)
                    },
                );
            if all_qualify {
                let chunks = self.data.circles_mut()[run]
                    .par_chunks_mut(part_len)
                    .zip(positions.par_chunks(part_len));
                let count = chunks.map(|(aabbs, to)| move_each(aabbs, to, clock)).sum::<u64>();
                self.log.record_many(count);
            }
            all_qualify
        })
    }

    /// The ids from the first handle's to the last one's, if their number equals that of the handles.
    #[inline]
    fn run_of(&self, handles: &[Handle]) -> Option<Range<usize>> {
        let run = handles.first()?.index()..handles.last()?.index() + 1;
        (run.len() == handles.len() && run.end <= self.data.slots().len()).then_some(run)
    }

    /// True if a move needs no bookkeeping: all colliders are active, and the BVH is not tracking
    /// changes. A loop then calls nothing, and keeps its state in registers.
    #[inline]
    fn needs_no_bookkeeping(&mut self) -> bool {
        self.activity.active().len() == self.activity.len() && !self.log.needs_ids()
    }

    /// True if moving these colliders needs no bookkeeping, in a world where others are static or
    /// inactive.
    #[inline]
    fn need_no_bookkeeping(&mut self, handles: &[Handle]) -> bool {
        !self.log.needs_ids()
            && handles.iter().all(|handle| self.activity.active().contains(handle.index))
    }

    #[inline]
    fn move_run<P: Copy + Into<[f32; 2]>>(&mut self, mut run: Range<usize>, mut positions: &[P]) {
        while !self.needs_no_bookkeeping() {
            let moves = |(packed, &position): (&PackedAabb, &P)| {
                packed.center().to_bits() != Vec2::of(position).to_bits()
            };
            let next = self.data.aabbs()[run.clone()].iter().zip(positions).position(moves);
            let Some(skipped) = next else { return };
            self.move_centered((run.start + skipped) as u32, Vec2::of(positions[skipped]));
            (run.start, positions) = (run.start + skipped + 1, &positions[skipped + 1..]);
        }
        let count = move_each(&mut self.data.circles_mut()[run], positions, self.log.clock());
        self.log.record_many(count);
    }

    #[inline]
    fn move_centered(&mut self, id: u32, position: Vec2) {
        if self.data.circles_mut()[id as usize].move_circle(position, self.log.clock()) {
            self.record_change(id);
        }
    }
}

/// Moves each circle, and returns the number that have changed.
#[inline]
fn move_each<P: Copy + Into<[f32; 2]>>(
    aabbs: &mut [PackedAabb],
    positions: &[P],
    clock: u8,
) -> u64 {
    let moves = aabbs.iter_mut().zip(positions);
    moves.map(|(packed, &to)| u64::from(packed.move_circle(Vec2::of(to), clock))).sum()
}

#[inline]
fn has_generation_tag(aabbs: &[PackedAabb], handle: Handle) -> bool {
    aabbs
        .get(handle.index())
        .is_some_and(|packed| packed.generation_tag() == handle.generation.get())
}

#[inline]
fn all_qualify<P: Copy + Into<[f32; 2]>>(
    aabbs: &[PackedAabb],
    handles: &[Handle],
    positions: &[P],
) -> bool {
    let (fours, rest) = handles.as_chunks::<4>();
    validate::all_in_range(positions.iter().map(|&position| Vec2::of(position)))
        && fours.iter().all(|four| four.iter().all(|&handle| has_generation_tag(aabbs, handle)))
        && rest.iter().all(|&handle| has_generation_tag(aabbs, handle))
}

/// Whether all moves qualify, and the handles are exactly those of `slots`, which start at the id
/// `first`. That is so in a game that indexes its arrays by [`Handle::index`]. This loop compiles to
/// SIMD code.
#[inline]
fn run_qualifies<P: Copy + Into<[f32; 2]>>(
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
            faults |= slot.stored_as as u64 ^ ShapeStorage::Centered as u64;
            faults |= validate::range_faults(Vec2::of(position));
            index += 1;
        }
        faults == 0
    })
}
