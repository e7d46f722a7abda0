//! Collects warnings and enforces the limits during an import.
//!
//! Templates and compression let a small file expand to a very large map, so the expanded size is
//! counted as the work proceeds.

use std::collections::HashSet;

use kasuri::Shape;

use super::registry::element_count;
use crate::error::Result;
use crate::limits;
use crate::text::escape_controls;

const MAX_WARNINGS: usize = 1000;

#[derive(Default)]
pub(in crate::import) struct Report {
    warnings: Vec<String>,
    known: HashSet<String>,
    omitted: usize,
    cells: u64,
    elements: usize,
    objects: usize,
    bytes: u64,
}

impl Report {
    pub(in crate::import) fn warn(&mut self, warning: String) {
        if self.warnings.len() == MAX_WARNINGS {
            self.omitted += 1;
        } else if self.known.insert(warning.clone()) {
            self.warnings.push(escape_controls(&warning).into_owned());
        }
    }

    pub(in crate::import) fn charge_cells(&mut self, cells: u64) -> Result<()> {
        self.cells = self.cells.saturating_add(cells);
        limits::check_cells(self.cells)
            .map_err(|error| error.context("in all the layers that the rules need"))
    }

    pub(in crate::import) fn charge(&mut self, elements: usize, bytes: usize) -> Result<()> {
        (self.elements, self.bytes) = (self.elements + elements, self.bytes + bytes as u64);
        limits::check_elements(self.elements)?;
        limits::check_text("the text of its objects", self.bytes)
    }

    pub(in crate::import) fn charge_object(&mut self, shapes: &[Shape]) -> Result<()> {
        self.objects += 1;
        limits::check_objects(self.objects).and_then(|()| self.charge(element_count(shapes), 0))
    }

    /// The warnings so far. The counts go on.
    pub(in crate::import) fn take_warnings(&mut self) -> Vec<String> {
        let omitted = std::mem::take(&mut self.omitted);
        self.warnings.extend((omitted > 0).then(|| format!("there are {omitted} more warnings")));
        self.known.clear();
        std::mem::take(&mut self.warnings)
    }
}
