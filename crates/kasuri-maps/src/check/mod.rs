//! Map validation: finds unreachable floor and objects inside walls.

mod kd_tree;
mod penetration;
mod reachability;
mod regions;
mod walls;

use std::fmt;

use kasuri::tiles::Cell;
use kasuri::{Layer, Vec2};
use walls::Walls;

use crate::error::Result;
use crate::model::Dungeon;

/// A likely mistake in a map, found by [`Dungeon::check`]. `Display` prints one line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Problem {
    /// A connected region of floor cannot be reached.
    #[non_exhaustive]
    Unreachable {
        /// The region's first cell, ordered by y and then x.
        first: Cell,
        /// The number of cells in the region. It is rounded if shapes cover parts of cells.
        cells: u64,
    },
    /// An object is inside walls.
    #[non_exhaustive]
    InWall {
        /// The object's index in [`Dungeon::objects`].
        object: usize,
        /// The object's index and name, formatted for messages.
        label: String,
        /// The object's position.
        position: Vec2,
    },
}

impl Dungeon {
    /// Checks the map for a body on layer 0. See [`check_for`](Self::check_for).
    ///
    /// # Errors
    /// The same as for [`check_for`](Self::check_for).
    #[doc(alias = "validate", alias = "lint")]
    pub fn check(&self) -> Result<Vec<Problem>> {
        self.check_for(Layer::default())
    }

    /// Lists the floor that a small body on `layer` cannot reach, and then the objects inside
    /// walls.
    ///
    /// The body starts at the first spawn point on the floor, or else in the largest region of
    /// floor. It takes no diagonal steps and stays within the grid, but passes one-way faces in
    /// both directions. In a chunked map, floor next to a missing chunk counts as reachable.
    ///
    /// A spawn point is inside walls if any part of it is. Another object must be completely
    /// inside.
    ///
    /// # Errors
    /// The same as for [`to_tile_map`](Self::to_tile_map). Also if more than 1,000,000 regions are
    /// unreachable, or one row of a chunked map has more than 4,194,304 runs of floor.
    #[doc(alias = "reachability", alias = "connectivity", alias = "flood_fill")]
    pub fn check_for(&self, layer: Layer) -> Result<Vec<Problem>> {
        let walls = Walls::new(self, layer)?;
        let lost = reachability::unreachable(&walls)?.into_iter();
        let mut problems: Vec<_> =
            lost.map(|(first, cells)| Problem::Unreachable { first, cells }).collect();
        let objects = self.objects.iter().enumerate();
        let buried = objects.filter(|(_, object)| penetration::is_in_walls(object, &walls));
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
