//! Finding what is probably a mistake in a map.

mod buried;
mod index;
mod reach;
mod walls;

use std::fmt;

use kasuri::tiles::Cell;
use kasuri::{Layer, Vec2};
use walls::Walls;

use crate::error::Result;
use crate::model::Dungeon;

/// Something that [`Dungeon::check`] has found. It prints as one line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Problem {
    /// A piece of floor has no way to the rest.
    #[non_exhaustive]
    Unreachable {
        /// Its first cell, by y and then x.
        first: Cell,
        /// How many cells it has. Among shapes, that is rounded.
        cells: u64,
    },
    /// An object is inside walls.
    #[non_exhaustive]
    InWall {
        /// Its place in [`Dungeon::objects`].
        object: usize,
        /// That place and its name, as messages give them.
        label: String,
        /// Where it is.
        position: Vec2,
    },
}

impl Dungeon {
    /// [Checks](Self::check_for) it for layer 0.
    ///
    /// # Errors
    /// As [`to_tile_map`](Self::to_tile_map).
    pub fn check(&self) -> Result<Vec<Problem>> {
        self.check_for(Layer::default())
    }

    /// Lists the floor that a small body on a layer cannot reach, and then the objects inside walls.
    ///
    /// The body starts at the first spawn point on the floor, or else on the largest floor. It takes no
    /// diagonal steps and stays within the grid, but passes one-way faces either way. In a chunked
    /// map, floor beside a chunk that is not kept counts as reached.
    ///
    /// A spawn point is inside walls if any of it is, and another object if all of it is.
    ///
    /// # Errors
    /// As [`to_tile_map`](Self::to_tile_map).
    pub fn check_for(&self, layer: Layer) -> Result<Vec<Problem>> {
        let walls = Walls::new(self, layer)?;
        let lost = reach::unreachable(&walls).into_iter();
        let mut problems: Vec<_> =
            lost.map(|(first, cells)| Problem::Unreachable { first, cells }).collect();
        let objects = self.objects.iter().enumerate();
        let buried = objects.filter(|(_, object)| buried::is_in_walls(object, &walls));
        problems.extend(buried.map(|(index, object)| Problem::InWall {
            object: index,
            label: object.label(index).to_string(),
            position: object.position(),
        }));
        Ok(problems)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable { first: Cell { x, y }, cells: 1 } => {
                write!(f, "unreachable floor: cell ({x}, {y})")
            }
            Self::Unreachable { first: Cell { x, y }, cells } => {
                write!(f, "unreachable floor: {cells} cells, from cell ({x}, {y})")
            }
            Self::InWall { label, position: Vec2 { x, y }, .. } => {
                write!(f, "inside a wall: {label}, at ({x}, {y})")
            }
        }
    }
}
