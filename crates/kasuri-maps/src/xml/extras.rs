//! Keeping what the dungeon format does not know.

use super::parser::Parser;
use super::tag::Tag;
use crate::error::Result;
use crate::model::Extras;

/// In the wrong place, these are probably mistakes rather than the game's own elements.
const OWN_NAMES: [&str; 22] = [
    "dungeon", "property", "tile", "grid", "chunks", "chunk", "row", "room", "spawn", "trigger",
    "wall", "object", "point", "circle", "aabb", "obb", "segment", "capsule", "polygon", "ellipse",
    "sector", "beam",
];

/// Reads the rest of an element. `known` either reads a child to its end, or returns false.
pub(super) fn read_inside<'a>(
    parser: &mut Parser<'a>,
    tag: &mut Tag<'_>,
    mut known: impl FnMut(&mut Parser<'a>, &mut Tag<'a>, &mut Extras) -> Result<bool>,
) -> Result<Extras> {
    let mut extras = tag.rest();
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
            }
            extras.elements.push(parser.skip(&child)?.into());
        }
    }
    Ok(extras)
}
