//! Warnings, and the cost of the work. A small file can stand for much, by templates and compression.

use std::collections::HashSet;

use crate::error::{Result, one_line};
use crate::limits;

const MOST_WARNINGS: usize = 1000;

#[derive(Default)]
pub(super) struct Report {
    warnings: Vec<String>,
    known: HashSet<String>,
    left_out: usize,
    cells: u64,
    elements: usize,
    bytes: u64,
}

impl Report {
    pub(super) fn warn(&mut self, warning: String) {
        if self.warnings.len() == MOST_WARNINGS {
            self.left_out += 1;
        } else if self.known.insert(warning.clone()) {
            self.warnings.push(one_line(&warning).to_string());
        }
    }

    pub(super) fn spend_cells(&mut self, cells: u64) -> Result<()> {
        self.cells = self.cells.saturating_add(cells);
        limits::check_cells(self.cells)
            .map_err(|error| error.about("in all the layers that the rules need"))
    }

    pub(super) fn spend(&mut self, elements: usize, bytes: usize) -> Result<()> {
        (self.elements, self.bytes) = (self.elements + elements, self.bytes + bytes as u64);
        limits::check_elements(self.elements)?;
        limits::check_bytes("the text of its objects", self.bytes)
    }

    pub(super) fn finish(mut self) -> Vec<String> {
        self.warnings.extend(
            (self.left_out > 0).then(|| format!("there are {} more warnings", self.left_out)),
        );
        self.warnings
    }
}
