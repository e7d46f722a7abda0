//! The XML comments that belong to an element.

use std::collections::BTreeMap;

/// The texts of consecutive comments. One buffer holds them, so that a file of many short comments
/// takes no more memory than its own size.
#[derive(Clone, Debug, Default)]
pub(crate) struct CommentList(String);

impl CommentList {
    /// XML cannot hold this character.
    const TERMINATOR: char = '\0';

    pub(crate) fn push(&mut self, text: &str) {
        self.0.push_str(text);
        self.0.push(Self::TERMINATOR);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_terminator(Self::TERMINATOR)
    }
}

/// The comments of one element, grouped by position.
#[derive(Clone, Debug, Default)]
pub(crate) struct Comments {
    /// Comments above the start tag.
    pub(crate) before: CommentList,
    /// Comments between the last child and the end tag, or anywhere in the element's text.
    pub(crate) inside: CommentList,
    /// In an element with text, the number of symbols before each of the comments `inside`.
    pub(crate) columns: Vec<u32>,
    /// Comments after the element, at the end of the same line.
    pub(crate) trailing: CommentList,
    /// Comments below the end tag. Only the root element has these.
    pub(crate) after: CommentList,
    /// Comments around unknown child elements, keyed by the child's index.
    pub(crate) of_unknown: BTreeMap<usize, Comments>,
    /// For a shape, its index and the number of shapes that its owner had.
    pub(crate) shape_position: Option<(usize, usize)>,
}

impl Comments {
    pub(crate) fn is_empty(&self) -> bool {
        self.direct().next().is_none() && self.of_unknown.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.direct().chain(self.of_unknown.values().flat_map(Self::direct))
    }

    fn direct(&self) -> impl Iterator<Item = &str> {
        [&self.before, &self.inside, &self.trailing, &self.after]
            .into_iter()
            .flat_map(CommentList::iter)
    }
}
