use std::collections::BTreeMap;

use kasuri::tiles::{Cell, Chunk};

use super::Comments;

/// The attributes and elements of a file that Kasuri does not know, and its comments. They are saved
/// again. Comments do not count in comparisons.
///
/// Those of rows, chunks, properties and shapes are kept too, but are not shown. A shape keeps them
/// for as long as it is not changed.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) elements: Vec<String>,
    pub(crate) comments: Option<Box<Comments>>,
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
    Extras { attributes: Vec::new(), elements: Vec::new(), comments: None, parts: BTreeMap::new() };

impl Extras {
    /// The names and values of the unknown attributes, in the file's order.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Each unknown element as XML, just as it was written, in the file's order.
    pub fn elements(&self) -> impl Iterator<Item = &str> {
        self.elements.iter().map(String::as_str)
    }

    /// The text of each comment that belongs to the element, or to its rows, chunks, properties and
    /// shapes. A comment within an unknown element is part of that [element](Self::elements) instead.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        let all = std::iter::once(self).chain(self.parts.values());
        all.filter_map(|extras| extras.comments.as_deref()).flat_map(Comments::iter)
    }

    pub(crate) fn set_comments(&mut self, comments: Comments) {
        self.comments = (!comments.is_empty()).then(|| Box::new(comments));
    }

    /// A copy without the extras of rows, chunks, properties and shapes.
    pub(crate) fn without_parts(&self) -> Self {
        Self {
            attributes: self.attributes.clone(),
            elements: self.elements.clone(),
            comments: self.comments.clone(),
            parts: BTreeMap::new(),
        }
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = (&Part, &Self)> {
        self.parts.iter()
    }

    pub(crate) fn part(&self, part: &Part) -> &Self {
        self.parts.get(part).unwrap_or(&NONE)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.attributes.is_empty()
            && self.elements.is_empty()
            && self.comments.is_none()
            && self.parts.is_empty()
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

impl PartialEq for Extras {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|extras| extras.parts().filter(|&(_, part)| *part != NONE));
        (&self.attributes, &self.elements) == (&other.attributes, &other.elements) && own.eq(others)
    }
}

impl Eq for Extras {}
