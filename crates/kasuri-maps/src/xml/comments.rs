//! Attaches XML comments to the elements that they belong to.
//!
//! The parser skips comments. They are read here from the text between the tags, so formats that do
//! not keep them pay nothing.

use quick_xml::Reader;
use quick_xml::events::{BytesComment, Event};

use super::parser::Parser;
use super::tag::Tag;
use crate::error::Result;
use crate::model::{CommentList, Comments};

const OPEN: &str = "<!--";
const CLOSE: &str = "-->";

impl<'a> Parser<'a> {
    /// Starts collecting comments for the element that was entered last, with the comments before
    /// it.
    pub(super) fn open_comments(&mut self, tag: &Tag<'_>) -> Comments {
        let mut comments = Comments::default();
        self.take_comments(tag.offset, &mut comments.before);
        self.comments_from = self.offset();
        comments
    }

    /// Completes the comments of the element that has just ended.
    pub(super) fn close_comments(&mut self, comments: &mut Comments) {
        self.take_comments(self.offset(), &mut comments.inside);
        let end = self.offset() + trailing_length(&self.source[self.offset()..]);
        self.take_comments(end, &mut comments.trailing);
        if self.depth() == 0 {
            self.take_comments(self.source.len(), &mut comments.after);
        }
    }

    /// Skips the element that was just entered. Returns its text and the comments around it.
    pub(super) fn skip_commented(&mut self, tag: &Tag<'_>) -> Result<(&'a str, Comments)> {
        let (mut comments, text) = (self.open_comments(tag), self.skip(tag)?);
        self.comments_from = self.offset();
        self.close_comments(&mut comments);
        Ok((text, comments))
    }

    /// Appends the unassigned comments before the byte offset `end` to `list`, and counts them.
    pub(crate) fn take_comments(&mut self, end: usize, list: &mut CommentList) -> usize {
        let start = std::mem::replace(&mut self.comments_from, end);
        let Some(gap) = self.source.get(start..end).filter(|gap| gap.contains(OPEN)) else {
            return 0;
        };
        let (mut reader, mut count) = (Reader::from_str(gap), 0);
        let mut push = |text: &str| {
            list.push(text);
            count += 1;
        };
        loop {
            match reader.read_event() {
                Ok(Event::Comment(text)) => push(&text),
                Ok(Event::DocType(text)) => {
                    let comments =
                        text.split(OPEN).skip(1).filter_map(|rest| rest.split_once(CLOSE));
                    comments.for_each(|(text, _)| push(text));
                }
                // The document is well-formed, so an error is the end tag that closes the gap.
                Ok(Event::Eof) | Err(_) => return count,
                Ok(_) => {}
            }
        }
    }
}

/// The length of the comments that end the current line. If an element follows them on that line,
/// they belong to it instead.
fn trailing_length(text: &str) -> usize {
    const SPACES: [char; 2] = [' ', '\t'];
    let mut rest = text.trim_start_matches(SPACES);
    while let Some((_, tail)) =
        rest.strip_prefix(OPEN).and_then(|comment| comment.split_once(CLOSE))
    {
        rest = tail.trim_start_matches(SPACES);
    }
    if rest.starts_with('<') && !rest.starts_with("</") { 0 } else { text.len() - rest.len() }
}

/// The event that writes a comment. The parser tolerates `--` in a comment but XML forbids it, so it
/// is written as `- -`.
pub(super) fn event(text: &str) -> Event<'static> {
    // The second pass handles three or more hyphens in a row.
    let mut text = text.replace("--", "- -").replace("--", "- -");
    text.extend(text.ends_with('-').then_some(' '));
    Event::Comment(BytesComment::new(&text).expect("no `--` remains").into_owned())
}
