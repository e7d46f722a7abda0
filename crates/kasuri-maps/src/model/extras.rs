use std::collections::BTreeMap;

use kasuri::tiles::{Cell, Chunk};

/// The attributes and elements of a file that Kasuri does not know. They are saved again.
///
/// Those of rows, chunks, properties and shapes are kept too, but are not shown. A shape keeps them
/// for as long as it is not changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extras {
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) elements: Vec<String>,
    parts: BTreeMap<Part, Extras>,
}

/// An element that has no struct of its own, so that its owner keeps its extras.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Property(String),
    /// By its XML, and by how many equal ones with extras come before it. The list can change.
    Shape(String, usize),
    Cells,
    Chunk(Chunk),
    /// By its first cell.
    Row(Cell),
}

static NONE: Extras =
    Extras { attributes: Vec::new(), elements: Vec::new(), parts: BTreeMap::new() };

impl Extras {
    /// The names and values of the unknown attributes, in the file's order.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Each unknown element as XML, just as it was written, in the file's order.
    pub fn elements(&self) -> impl Iterator<Item = &str> {
        self.elements.iter().map(String::as_str)
    }

    pub(crate) fn part(&self, part: &Part) -> &Self {
        self.parts.get(part).unwrap_or(&NONE)
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == NONE
    }

    pub(crate) fn has_shapes(&self) -> bool {
        self.parts.keys().any(|part| matches!(part, Part::Shape(..)))
    }

    pub(crate) fn set_part(&mut self, part: Part, extras: Self) {
        if extras.is_empty() {
            self.parts.remove(&part);
        } else {
            self.parts.insert(part, extras);
        }
    }
}
