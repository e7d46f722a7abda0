//! Batches of questions and of moves, on several threads.

use rayon::prelude::*;

use crate::error::Error;
use crate::mover::{Moved, Mover};
use crate::threads::parts_for;
use crate::tiles::TileMap;

/// A question or a move takes some tenths of a microsecond.
const LEAST_EACH: usize = 256;

/// Replaces the contents of `answers` with what `ask` says to each question, in order. A few hundred
/// questions stay on this thread.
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
    if parts_for(questions.len(), LEAST_EACH) == 1 {
        answers.clear();
        return answers.extend(questions.iter().map(ask));
    }
    questions.par_iter().with_min_len(LEAST_EACH).map(&ask).collect_into_vec(answers);
}

/// [Slides](Mover::slide) each mover by the motion at the same place, and replaces the contents of
/// `moves` with how each went. The movers do not block each other.
///
/// # Errors
/// If the slices differ in length. Then none has moved.
pub fn par_slide<M: Copy + Into<[f32; 2]> + Sync>(
    movers: &mut [Mover],
    map: &TileMap,
    motions: &[M],
    moves: &mut Vec<Moved>,
) -> Result<(), Error> {
    Error::unless_as_long(movers.len(), [motions.len()])?;
    let slide = |(mover, &motion): (&mut Mover, &M)| mover.slide(map, motion);
    if parts_for(movers.len(), LEAST_EACH) == 1 {
        moves.clear();
        moves.extend(movers.iter_mut().zip(motions).map(slide));
    } else {
        movers
            .par_iter_mut()
            .zip(motions)
            .with_min_len(LEAST_EACH)
            .map(slide)
            .collect_into_vec(moves);
    }
    Ok(())
}
