//! Keeping what the dungeon format does not know.

use super::parser::{Parser, Piece};
use super::tag::Tag;
use crate::error::Result;
use crate::model::Extras;

/// In the wrong place, these are probably mistakes rather than the game's own elements.
const OWN_NAMES: [&str; 22] = [
    "dungeon", "property", "tile", "grid", "chunks", "chunk", "row", "room", "spawn", "trigger",
    "wall", "object", "point", "circle", "aabb", "obb", "segment", "capsule", "polygon", "ellipse",
    "sector", "beam",
];

/// The attributes that an element may lack, so that a misspelt one would change the map in silence.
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

/// The name of which this is probably a misspelling. Short words are too often near each other.
fn meant(name: &str, known: &[&'static str]) -> Option<&'static str> {
    let is_near = |own: &&str| match name.len() {
        5..20 => strsim::osa_distance(&name.to_lowercase(), own) <= 1,
        _ => name.eq_ignore_ascii_case(own),
    };
    known.iter().copied().find(is_near).filter(|&own| own != name)
}

/// Reads the rest of an element. `known` either reads a child to its end, or returns false.
pub(super) fn read_inside<'a>(
    parser: &mut Parser<'a>,
    tag: &mut Tag<'_>,
    mut known: impl FnMut(&mut Parser<'a>, &mut Tag<'a>, &mut Extras) -> Result<bool>,
) -> Result<Extras> {
    let (mut extras, mut comments) = (tag.rest(), parser.open_comments(tag));
    for (name, _) in extras.attributes() {
        if let Some(own) = meant(name, optional_attributes(tag.name())) {
            parser.warn(tag, format_args!("the attribute {name} is only kept; is {own} meant?"));
        }
    }
    while let Some(mut child) = parser.child()? {
        if !known(parser, &mut child, &mut extras)? {
            if OWN_NAMES.contains(&child.name()) {
                parser.warn(
                    &child,
                    format_args!(
                        "<{}> means nothing in <{}>, and is only kept",
                        child.name(),
                        tag.name()
                    ),
                );
            } else if let Some(own) = meant(child.name(), &OWN_NAMES) {
                parser.warn(
                    &child,
                    format_args!("<{}> is only kept; is <{own}> meant?", child.name()),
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
    loop {
        match parser.next()? {
            Piece::Text(text, offset) => visit(&text, offset)?,
            Piece::Start(unknown) => {
                parser.take_comments(unknown.offset, &mut comments.inside);
                extras.elements.push(parser.skip(&unknown)?.into());
                parser.comments_from = parser.offset();
            }
            Piece::End => break,
        }
    }
    parser.close_comments(&mut comments);
    extras.set_comments(comments);
    Ok(extras)
}
