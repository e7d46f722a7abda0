//! Union-find (disjoint sets) with path halving.
//!
//! Invariant: the root of a set is its minimum element. Component labelling relies on that, so
//! union by rank is not used.

/// Disjoint sets of the integers from 0, stored as the parent of each element.
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// Adds the next integer as a new set, and returns it.
    pub(crate) fn make_set(&mut self) -> u32 {
        let element = self.0.len() as u32;
        self.0.push(element);
        element
    }

    /// The minimum element of the set that contains `element`.
    pub(crate) fn find(&mut self, mut element: u32) -> u32 {
        while self.0[element as usize] != element {
            let grandparent = self.0[self.0[element as usize] as usize];
            self.0[element as usize] = grandparent;
            element = grandparent;
        }
        element
    }

    /// Merges the sets of `a` and `b`. Returns `false` if they were already the same set.
    pub(crate) fn union(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}
