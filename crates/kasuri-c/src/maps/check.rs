//! Checking a dungeon.

use std::mem::MaybeUninit;

use kasuri::Layer;
use kasuri_maps::Problem;

use super::KasuriDungeon;
use crate::boundary::{Buffer, guard};
use crate::{KasuriCell, KasuriError, KasuriStatus, KasuriVec2};

/// One of the `KASURI_PROBLEM_` numbers. Later versions may add more.
pub type KasuriProblemKind = u32;
/// A piece of floor has no way to the rest.
pub const KASURI_PROBLEM_UNREACHABLE: KasuriProblemKind = 1;
/// An object is inside walls.
pub const KASURI_PROBLEM_IN_WALL: KasuriProblemKind = 2;

/// Something that is wrong with a dungeon. Members that do not apply are 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KasuriProblem {
    /// How many cells the piece of floor has.
    pub cells: u64,
    /// The object's index.
    pub object: usize,
    /// The piece's first cell, by y and then x.
    pub first: KasuriCell,
    /// Where the object is.
    pub position: KasuriVec2,
    /// What is wrong.
    pub kind: KasuriProblemKind,
}

impl From<Problem> for KasuriProblem {
    fn from(problem: Problem) -> Self {
        let none = Self::default();
        match problem {
            Problem::Unreachable { first, cells, .. } => {
                Self { kind: KASURI_PROBLEM_UNREACHABLE, first: first.into(), cells, ..none }
            }
            Problem::InWall { object, position, .. } => {
                Self { kind: KASURI_PROBLEM_IN_WALL, object, position: position.into(), ..none }
            }
            other => unreachable!("the C interface lacks {other:?}"),
        }
    }
}

/// Lists the floor that a small body on a layer cannot reach, and then the objects inside walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_check(
    dungeon: Option<&KasuriDungeon>,
    layer: u32,
    problems: *mut KasuriProblem,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let problems = unsafe { Buffer::new(problems, capacity, count, "problems") }?;
        problems.fill(need!(dungeon).inner.check_for(Layer::try_from(layer)?)?)
    })
}
