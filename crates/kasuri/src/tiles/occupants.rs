//! Who is in which cell.

use std::collections::HashMap;
use std::hash::Hash;

use super::Cell;
use crate::memory::Roomy;

/// Who is in which cell, for games that move cell by cell. `T` is the game's own id.
///
/// Every call but [`shared`](Self::shared) takes the same time however many there are.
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
    places: Roomy<HashMap<T, Place<T>>>,
    /// The first to arrive in each cell.
    firsts: Roomy<HashMap<Cell, T>>,
}

/// The occupants of a cell form a ring, in the order of arriving.
#[derive(Clone, Copy, Debug)]
struct Place<T> {
    cell: Cell,
    before: T,
    after: T,
}

impl<T: Copy + Eq + Hash> Occupants<T> {
    /// Nobody is anywhere.
    pub fn new() -> Self {
        Self { places: Roomy::default(), firsts: Roomy::default() }
    }

    /// Puts an occupant in a cell, and takes it out of the one that it was in.
    pub fn place(&mut self, id: T, cell: impl Into<[i32; 2]>) {
        let cell = Cell::of(cell);
        if self.cell_of(id) == Some(cell) {
            return;
        }
        self.remove(id);
        let len = self.len() + 1;
        self.places.make_room(len);
        self.firsts.make_room(len);
        let after = *self.firsts.entry(cell).or_insert(id);
        let before = self.places.get(&after).map_or(id, |first| first.before);
        self.places.insert(id, Place { cell, before, after });
        self.link(before, id);
        self.link(id, after);
    }

    /// Takes an occupant out, and returns the cell that it was in.
    pub fn remove(&mut self, id: T) -> Option<Cell> {
        let Place { cell, before, after } = self.places.remove(&id)?;
        self.link(before, after);
        if after == id {
            self.firsts.remove(&cell);
        } else if let Some(first) = self.firsts.get_mut(&cell).filter(|first| **first == id) {
            *first = after;
        }
        Some(cell)
    }

    fn link(&mut self, before: T, after: T) {
        if let Some(place) = self.places.get_mut(&before) {
            place.after = after;
        }
        if let Some(place) = self.places.get_mut(&after) {
            place.before = before;
        }
    }

    /// The cell that an occupant is in.
    pub fn cell_of(&self, id: T) -> Option<Cell> {
        self.places.get(&id).map(|place| place.cell)
    }

    /// The occupants of a cell, in the order in which they arrived.
    pub fn at(&self, cell: impl Into<[i32; 2]>) -> impl Iterator<Item = T> {
        let first = self.firsts.get(&Cell::of(cell)).copied();
        std::iter::successors(first, move |id| {
            Some(self.places.get(id)?.after).filter(|&next| Some(next) != first)
        })
    }

    /// Replaces the contents of `cells` with those that have two or more occupants, in order.
    pub fn shared(&self, cells: &mut Vec<Cell>) {
        cells.clear();
        cells.extend(self.cells().filter(|&cell| self.at(cell).nth(1).is_some()));
        cells.sort_unstable();
    }

    /// The cells that have an occupant, in no order.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.firsts.keys().copied()
    }

    /// The number of occupants.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Takes everybody out.
    pub fn clear(&mut self) {
        self.places.clear();
        self.firsts.clear();
    }
}

impl<T: Copy + Eq + Hash> Default for Occupants<T> {
    fn default() -> Self {
        Self::new()
    }
}
