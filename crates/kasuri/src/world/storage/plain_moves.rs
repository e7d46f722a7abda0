//! Moving circles that lie around their own origin, which only writes a centre.

use fearless_simd::dispatch;

use super::{Form, Slot, Status, Storage};
use crate::broad::{Extent, unrolled_with};
use crate::math::{Vec2, simd};
use crate::shape::check;
use crate::world::Handle;

impl Storage {
    /// Does the move if it is a plain one, and returns whether it was.
    #[inline]
    pub(in crate::world) fn move_plainly(&mut self, handle: Handle, position: Vec2) -> bool {
        let is_plain = self.is_plain_move(handle, position);
        if is_plain {
            self.move_centered(handle.index, position);
        }
        is_plain
    }

    #[inline]
    pub(in crate::world) fn is_plain_move(&self, handle: Handle, position: Vec2) -> bool {
        check::in_range(position) && is_awake_and_centered(&self.slots, handle)
    }

    /// Does the moves if all are plain, and returns whether they were.
    #[inline]
    pub(in crate::world) fn move_all_plainly<P: Copy + Into<[f32; 2]>>(
        &mut self,
        handles: &[Handle],
        positions: &[P],
    ) -> bool {
        let Some(first) = handles.first().filter(|_| handles.len() == positions.len()) else {
            return false;
        };
        let run = first.index()..first.index() + handles.len();
        let is_run = handles[handles.len() - 1].index() + 1 == run.end
            && self.slots.get(run.clone()).is_some_and(
                |slots| dispatch!(simd::level(), _ => is_plain_run(slots, handles, positions)),
            );
        if !is_run && !are_plain(&self.slots, handles, positions) {
            return false;
        }

        let mut done = 0;
        while done < handles.len() && (self.resting.len() > 0 || self.index.follows()) {
            if is_run {
                let extents = &self.extents[run.start + done..run.end];
                let moves = |(extent, &position): (&Extent, &P)| {
                    extent.center().to_bits() != Vec2::of(position).to_bits()
                };
                let next = extents.iter().zip(&positions[done..]).position(moves);
                let Some(skipped) = next else { return true };
                done += skipped;
            }
            self.move_centered(handles[done].index, Vec2::of(positions[done]));
            done += 1;
        }
        // With no index to tell, the loops call nothing and keep their state in registers.
        let (slots, clock, mut unchanged) = (&mut self.slots[..], self.clock, 0);
        let extents = &mut self.extents[..slots.len()];
        let mut apply = |slot: &mut Slot, extent: &mut Extent, position: P| {
            unchanged += usize::from(!move_slot(slot, extent, Vec2::of(position), clock));
        };
        if is_run {
            let rest = run.start + done..run.end;
            let places = slots[rest.clone()].iter_mut().zip(&mut extents[rest]);
            places
                .zip(&positions[done..])
                .for_each(|((slot, extent), &to)| apply(slot, extent, to));
        } else {
            unrolled_with(&handles[done..], &positions[done..], |handle, to| {
                apply(&mut slots[handle.index()], &mut extents[handle.index()], to);
            });
        }
        self.changes += (handles.len() - done - unchanged) as u64;
        true
    }

    /// Does the moves on several threads if they are many and a plain run, and nothing else has to be
    /// told of them. Returns whether it did.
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
        if parts == 1
            || handles.len() != positions.len()
            || self.resting.len() > 0
            || self.index.follows()
        {
            return false;
        }
        let run = handles[0].index()..handles[0].index() + handles.len();
        let (Some(slots), Some(extents)) =
            (self.slots.get_mut(run.clone()), self.extents.get_mut(run.clone()))
        else {
            return false;
        };
        let (share, level, clock) = (handles.len().div_ceil(parts), simd::level(), self.clock);
        let is_plain = |part: usize| {
            let own = (part * share).min(handles.len() - 1)..handles.len().min((part + 1) * share);
            handles[own.start].index() == run.start + own.start
                && dispatch!(level, _ => is_plain_run(&slots[own.clone()], &handles[own.clone()], &positions[own]))
        };
        let apply = |((slots, extents), positions): ((&mut [Slot], &mut [Extent]), &[P])| {
            let moves = slots.iter_mut().zip(extents).zip(positions);
            moves
                .map(|((slot, extent), &to)| {
                    u64::from(move_slot(slot, extent, Vec2::of(to), clock))
                })
                .sum::<u64>()
        };
        if !(0..parts).into_par_iter().all(is_plain) {
            return false;
        }
        let shares = slots
            .par_chunks_mut(share)
            .zip(extents.par_chunks_mut(share))
            .zip(positions.par_chunks(share));
        self.changes += shares.map(apply).sum::<u64>();
        true
    }

    #[inline]
    fn move_centered(&mut self, id: u32, position: Vec2) {
        if self.extents[id as usize].set_center(position) {
            self.note_change(id);
        }
    }
}

/// Returns whether that is a change.
#[inline(always)]
fn move_slot(slot: &mut Slot, extent: &mut Extent, to: Vec2, clock: u8) -> bool {
    let is_change = extent.set_center(to);
    if is_change {
        slot.changed = clock;
    }
    is_change
}

#[inline]
fn is_awake_and_centered(slots: &[Slot], handle: Handle) -> bool {
    let slot = slots.get(handle.index());
    slot.is_some_and(|slot| {
        slot.generation == handle.generation
            && slot.form == Form::Centered
            && slot.status != Status::Asleep
    })
}

#[inline]
fn are_plain<P: Copy + Into<[f32; 2]>>(
    slots: &[Slot],
    handles: &[Handle],
    positions: &[P],
) -> bool {
    let (fours, rest) = handles.as_chunks::<4>();
    check::all_in_range(positions.iter().map(|&position| Vec2::of(position)))
        && fours.iter().all(|four| four.iter().all(|&handle| is_awake_and_centered(slots, handle)))
        && rest.iter().all(|&handle| is_awake_and_centered(slots, handle))
}

/// Whether the moves are plain and the handles are those of `slots`, in order, as they are in a
/// game that keeps its arrays by [`Handle::index`]. This form compiles to vector code.
#[inline(always)]
fn is_plain_run<P: Copy + Into<[f32; 2]>>(
    slots: &[Slot],
    handles: &[Handle],
    positions: &[P],
) -> bool {
    let (mut index, mut faults) = (u64::from(handles[0].index), 0);
    for ((slot, handle), &position) in slots.iter().zip(handles).zip(positions) {
        let expected = u64::from(slot.generation.get()) << 32 | index;
        faults |= (u64::from(handle.generation.get()) << 32 | u64::from(handle.index)) ^ expected;
        faults |=
            (slot.form as u64 ^ Form::Centered as u64) | u64::from(slot.status == Status::Asleep);
        faults |= check::range_faults(Vec2::of(position));
        index += 1;
    }
    faults == 0
}
