//! Preserves unknown attributes and elements, and warns about those that look like mistakes.

use super::parser::{Parser, Token};
use super::tag::Tag;
use crate::error::Result;
use crate::model::Extras;

/// The format's element names. Under the wrong parent, one of these is probably a mistake.
const ELEMENT_NAMES: [&str; 22] = [
    "dungeon", "property", "tile", "grid", "chunks", "chunk", "row", "room", "spawn", "trigger",
    "wall", "object", "point", "circle", "aabb", "obb", "segment", "capsule", "polygon", "ellipse",
    "sector", "beam",
];

/// The optional attributes of an element. Misspelling one would otherwise change the map silently.
fn optional_attributes(element: &str) -> &'static [&'static str] {
    match element {
        "dungeon" => &["tile-size"],
        "grid" | "chunks" => &["outside"],
        "tile" => &["name", "blocks"],
        "room" => &["name"],
        "spawn" | "trigger" | "wall" | "object" => &["name", "class", "group", "cell", "tile"],
        "obb" | "ellipse" | "sector" => &["degrees", "direction"],
        "beam" => &["harmless-ends"],
        _ => &[],
    }
}

/// The known name that `name` probably misspells: one within an edit distance of 1. Short names
/// must match except for case, because many different short words are that close.
fn intended_name(name: &str, known: &[&'static str]) -> Option<&'static str> {
    let is_near = |intended: &&str| match name.len() {
        5..20 => strsim::osa_distance(&name.to_lowercase(), intended) <= 1,
        _ => name.eq_ignore_ascii_case(intended),
    };
    known.iter().copied().find(is_near).filter(|&intended| intended != name)
}

/// Reads the children of the current element, and returns its extras. `known` must either read a
/// child to its end and return `true`, or return `false`.
pub(super) fn read_children<'a>(
    parser: &mut Parser<'a>,
    tag: &mut Tag<'_>,
    mut known: impl FnMut(&mut Parser<'a>, &mut Tag<'a>, &mut Extras) -> Result<bool>,
) -> Result<Extras> {
    let (mut extras, mut comments) = (tag.rest(), parser.open_comments(tag));
    for (name, _) in extras.attributes() {
        if let Some(intended) = intended_name(name, optional_attributes(tag.name())) {
            parser
                .warn(tag, format_args!("the attribute {name} is only kept; is {intended} meant?"));
        }
    }
    while let Some(mut child) = parser.child()? {
        if !known(parser, &mut child, &mut extras)? {
            if ELEMENT_NAMES.contains(&child.name()) {
                parser.warn(
                    &child,
                    format_args!(
                        "<{}> means nothing in <{}>, and is only kept",
                        child.name(),
                        tag.name()
                    ),
                );
            } else if let Some(intended) = intended_name(child.name(), &ELEMENT_NAMES) {
                parser.warn(
                    &child,
                    format_args!("<{}> is only kept; is <{intended}> meant?", child.name()),
                );
            }
            let (element, around) = parser.skip_commented(&child)?;
            if !around.is_empty() {
                comments.of_unknown.insert(extras.elements.len(), around);
            }
            extras.elements.push(element.into());
        }
    }
    parser.close_comments(&mut comments);
    extras.set_comments(comments);
    Ok(extras)
}

/// Reads the rest of an element that holds text. `visit` gets each piece with its offset.
pub(super) fn read_text(
    parser: &mut Parser<'_>,
    tag: &mut Tag<'_>,
    mut visit: impl FnMut(&str, usize) -> Result<()>,
) -> Result<Extras> {
    let (mut extras, mut comments) = (tag.rest(), parser.open_comments(tag));
    let mut column = 0;
    loop {
        let token = parser.next()?;
        let start = match &token {
            Token::Text(_, offset) | Token::Start(Tag { offset, .. }) => *offset,
            Token::End => parser.offset(),
        };
        let count = parser.take_comments(start, &mut comments.inside);
        comments.columns.extend(std::iter::repeat_n(column, count));
        match token {
            Token::Text(text, offset) => {
                visit(&text, offset)?;
                column += text.chars().filter(|symbol| !symbol.is_whitespace()).count() as u32;
            }
            Token::Start(unknown) => extras.elements.push(parser.skip(&unknown)?.into()),
            Token::End => break,
        }
        parser.comments_from = parser.offset();
    }
    parser.close_comments(&mut comments);
    extras.set_comments(comments);
    Ok(extras)
}
