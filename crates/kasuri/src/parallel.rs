//! Batches of queries and moves, on several threads.

use rayon::prelude::*;

use crate::error::Error;
use crate::mover::{Moved, Mover};
use crate::tiles::TileMap;
use crate::util::parts_for;

/// Minimum number of items for each thread. A query or a move takes a few tenths of a microsecond.
const MIN_PER_THREAD: usize = 256;

/// Runs a batch of queries in parallel. `answers` is cleared, and then gets the result of `ask` for
/// each element of `questions`, in order. A batch of a few hundred runs on the calling thread.
///
/// ```
/// use kasuri::{Circle, Mask, World, par_ask};
///
/// let mut world = World::new();
/// world.insert(Circle::new([50.0, 0.0], 10.0))?;
/// let (heights, mut hits) = ([0.0, 30.0], Vec::new());
/// par_ask(&heights, &mut hits, |&y| world.ray([0.0, y], [100.0, 0.0], Mask::ALL));
/// assert!(hits[0].is_some() && hits[1].is_none());
/// # Ok::<(), kasuri::Error>(())
/// ```
pub fn par_ask<Q: Sync, A: Send>(
    questions: &[Q],
    answers: &mut Vec<A>,
    ask: impl Fn(&Q) -> A + Sync,
) {
    if parts_for(questions.len(), 2 * MIN_PER_THREAD) == 1 {
        answers.clear();
        return answers.extend(questions.iter().map(ask));
    }
    questions.par_iter().with_min_len(MIN_PER_THREAD).map(&ask).collect_into_vec(answers);
}

/// [Slides](Mover::slide) each mover by the motion with the same index, in parallel. `moves` is
/// cleared, and then gets each result. The movers do not block each other.
///
/// # Errors
/// Fails if the slices differ in length. No mover moves in that case.
pub fn par_slide<M: Copy + Into<[f32; 2]> + Sync>(
    movers: &mut [Mover],
    map: &TileMap,
    motions: &[M],
    moves: &mut Vec<Moved>,
) -> Result<(), Error> {
    Error::check_lengths(movers.len(), [motions.len()])?;
    let slide = |(mover, &motion): (&mut Mover, &M)| mover.slide(map, motion);
    if parts_for(movers.len(), 2 * MIN_PER_THREAD) == 1 {
        moves.clear();
        moves.extend(movers.iter_mut().zip(motions).map(slide));
    } else {
        movers
            .par_iter_mut()
            .zip(motions)
            .with_min_len(MIN_PER_THREAD)
            .map(slide)
            .collect_into_vec(moves);
    }
    Ok(())
}
