use std::collections::BTreeMap;

use kasuri::tiles::{Cell, Chunk};

use super::{Comments, Properties};

/// The XML attributes and elements that Kasuri does not recognise, and the comments. Saving writes
/// them again. Equality ignores comments.
///
/// The extras of rows, chunks, properties and shapes are also kept, but are not exposed. A shape
/// keeps its extras until it is changed.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) elements: Vec<String>,
    pub(crate) comments: Option<Box<Comments>>,
    parts: BTreeMap<Part, Extras>,
}

/// The key of a child element that has no struct of its own. The parent stores its extras.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Property(String),
    /// A shape's XML, and the number of earlier equal shapes with extras. An index would become
    /// stale when the game edits the list.
    Shape(String, usize),
    Cells,
    Chunk(Chunk),
    /// A row, identified by its first cell.
    Row(Cell),
}

static NONE: Extras =
    Extras { attributes: Vec::new(), elements: Vec::new(), comments: None, parts: BTreeMap::new() };

impl Extras {
    /// The names and values of the unknown attributes, in the file's order.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The XML of each unknown element, exactly as it was written, in the file's order.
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

    pub(crate) fn has_cells(&self) -> bool {
        self.parts.keys().any(|part| matches!(part, Part::Chunk(_) | Part::Row(_)))
    }

    /// The properties that have extras, without their values.
    pub(crate) fn holders_among(&self, properties: &Properties) -> Properties {
        let has_extras = |&name: &&String| self.parts.contains_key(&Part::Property(name.clone()));
        properties.keys().filter(has_extras).map(|name| (name.clone(), String::new())).collect()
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
        let [ours, others] =
            [self, other].map(|extras| extras.parts().filter(|&(_, part)| *part != NONE));
        (&self.attributes, &self.elements) == (&other.attributes, &other.elements)
            && ours.eq(others)
    }
}

impl Eq for Extras {}
