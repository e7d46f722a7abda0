//! Collects warnings and enforces the limits during an import.
//!
//! Templates and compression let a small file expand to a very large map, so the expanded size is
//! counted as the work proceeds.

use std::collections::HashSet;

use crate::error::Result;
use crate::limits;
use crate::text::escape_controls;

const MAX_WARNINGS: usize = 1000;

#[derive(Default)]
pub(super) struct Report {
    warnings: Vec<String>,
    known: HashSet<String>,
    omitted: usize,
    cells: u64,
    elements: usize,
    bytes: u64,
}

impl Report {
    pub(super) fn warn(&mut self, warning: String) {
        if self.warnings.len() == MAX_WARNINGS {
            self.omitted += 1;
        } else if self.known.insert(warning.clone()) {
            self.warnings.push(escape_controls(&warning).into_owned());
        }
    }

    pub(super) fn charge_cells(&mut self, cells: u64) -> Result<()> {
        self.cells = self.cells.saturating_add(cells);
        limits::check_cells(self.cells)
            .map_err(|error| error.context("in all the layers that the rules need"))
    }

    pub(super) fn charge(&mut self, elements: usize, bytes: usize) -> Result<()> {
        (self.elements, self.bytes) = (self.elements + elements, self.bytes + bytes as u64);
        limits::check_elements(self.elements)?;
        limits::check_bytes("the text of its objects", self.bytes)
    }

    pub(super) fn finish(mut self) -> Vec<String> {
        self.warnings.extend(
            (self.omitted > 0).then(|| format!("there are {} more warnings", self.omitted)),
        );
        self.warnings
    }
}
