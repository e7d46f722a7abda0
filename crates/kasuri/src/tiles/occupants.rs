//! Cell occupancy, for games that move on the grid.

use std::collections::HashMap;
use std::hash::Hash;

use super::Cell;
use crate::util::buffers::PresizedMap;

/// Tracks which objects are in which cell, for games that move cell by cell. `T` is the game's own id.
///
/// Every call except [`shared`](Self::shared) takes constant time.
///
/// ```
/// use kasuri::tiles::{Cell, Occupants};
///
/// let mut occupants = Occupants::new();
/// occupants.place("coin", [3, 4]);
/// occupants.place("hero", [2, 4]);
/// occupants.place("hero", [3, 4]);
/// assert!(occupants.at([3, 4]).eq(["coin", "hero"]));
///
/// let mut cells = Vec::new();
/// occupants.shared(&mut cells);
/// assert_eq!(cells, [Cell::new(3, 4)]);
/// ```
#[derive(Clone, Debug)]
pub struct Occupants<T> {
    occupancies: PresizedMap<HashMap<T, Occupancy<T>>>,
    /// The first occupant to arrive in each cell.
    firsts: PresizedMap<HashMap<Cell, T>>,
}

/// The occupants of a cell form a circular list, in the order of arrival.
#[derive(Clone, Copy, Debug)]
struct Occupancy<T> {
    cell: Cell,
    before: T,
    after: T,
}

impl<T: Copy + Eq + Hash> Occupants<T> {
    /// An empty set of occupants.
    pub fn new() -> Self {
        Self { occupancies: PresizedMap::default(), firsts: PresizedMap::default() }
    }

    /// Puts an occupant into a cell, and removes it from its previous cell.
    pub fn place(&mut self, id: T, cell: impl Into<[i32; 2]>) {
        let cell = Cell::of(cell);
        if self.cell_of(id) == Some(cell) {
            return;
        }
        self.remove(id);
        let len = self.len() + 1;
        self.occupancies.reserve_total(len);
        self.firsts.reserve_total(len);
        let after = *self.firsts.entry(cell).or_insert(id);
        let before = self.occupancies.get(&after).map_or(id, |first| first.before);
        self.occupancies.insert(id, Occupancy { cell, before, after });
        self.link(before, id);
        self.link(id, after);
    }

    /// Removes an occupant, and returns the cell that it was in.
    pub fn remove(&mut self, id: T) -> Option<Cell> {
        let Occupancy { cell, before, after } = self.occupancies.remove(&id)?;
        self.link(before, after);
        if after == id {
            self.firsts.remove(&cell);
        } else if let Some(first) = self.firsts.get_mut(&cell).filter(|first| **first == id) {
            *first = after;
        }
        Some(cell)
    }

    fn link(&mut self, before: T, after: T) {
        if let Some(entry) = self.occupancies.get_mut(&before) {
            entry.after = after;
        }
        if let Some(entry) = self.occupancies.get_mut(&after) {
            entry.before = before;
        }
    }

    /// The cell that an occupant is in.
    pub fn cell_of(&self, id: T) -> Option<Cell> {
        self.occupancies.get(&id).map(|entry| entry.cell)
    }

    /// The occupants of a cell, in the order in which they arrived.
    pub fn at(&self, cell: impl Into<[i32; 2]>) -> impl Iterator<Item = T> {
        let first = self.firsts.get(&Cell::of(cell)).copied();
        std::iter::successors(first, move |id| {
            Some(self.occupancies.get(id)?.after).filter(|&next| Some(next) != first)
        })
    }

    /// Finds the cells that have two or more occupants, sorted. `cells` is cleared first.
    pub fn shared(&self, cells: &mut Vec<Cell>) {
        cells.clear();
        cells.extend(self.cells().filter(|&cell| self.at(cell).nth(1).is_some()));
        cells.sort_unstable();
    }

    /// The cells that have an occupant, in no particular order.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.firsts.keys().copied()
    }

    /// The number of occupants.
    pub fn len(&self) -> usize {
        self.occupancies.len()
    }

    /// Whether there are no occupants.
    pub fn is_empty(&self) -> bool {
        self.occupancies.is_empty()
    }

    /// Removes all occupants.
    pub fn clear(&mut self) {
        self.occupancies.clear();
        self.firsts.clear();
    }
}

impl<T: Copy + Eq + Hash> Default for Occupants<T> {
    fn default() -> Self {
        Self::new()
    }
}
