//! Notices changes to resources.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;

/// Follows the changes of some resources, for as long as it exists.
pub struct Watch {
    revision: Rc<Cell<u64>>,
    count_change: Callable,
    resources: Vec<Gd<Resource>>,
}

/// Revisions never repeat, so one in a saved state cannot match by chance.
fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Default for Watch {
    fn default() -> Self {
        let revision = Rc::new(Cell::new(new_revision()));
        let shared = Rc::clone(&revision);
        let count_change = Callable::from_fn("count_change", move |_| shared.set(new_revision()));
        Self { revision, count_change, resources: Vec::new() }
    }
}

impl Watch {
    pub fn revision(&self) -> u64 {
        self.revision.get()
    }

    pub fn set_resources(&mut self, resources: impl IntoIterator<Item = Gd<Resource>>) {
        self.revision.set(new_revision());
        for mut old in self.resources.drain(..) {
            old.disconnect("changed", &self.count_change);
        }
        for mut new in resources {
            if !self.resources.contains(&new) {
                new.connect("changed", &self.count_change);
                self.resources.push(new);
            }
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.set_resources(None);
    }
}
