//! Scans JSON text for the limits, before it is parsed.

use crate::error::Result;
use crate::footprint::{EDITOR_PART, Footprint, PROPERTY, PROPERTY_MAP, SMALL_PART};
use crate::limits::{self, MAX_MEMBERS, MAX_NESTING};

/// The characters of JSON text, each with its offset and whether a string is open after it.
pub(super) fn chars_with_quoting(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.char_indices().map(move |(offset, ch)| {
        is_quoted ^= ch == '"' && !is_escaped;
        is_escaped = ch == '\\' && !is_escaped;
        (offset, ch, is_quoted)
    })
}

/// The key of the value that follows this text, if it is short.
fn key_at_end(text: &str) -> Option<&str> {
    let text = text.trim_end().strip_suffix(':')?.trim_end().strip_suffix('"')?;
    let length = text.bytes().rev().take(20).position(|byte| byte == b'"')?;
    Some(&text[text.len() - length..])
}

/// What a JSON object or array holds, as far as its memory goes.
#[derive(Clone, Copy, PartialEq)]
enum Holding {
    Parts,
    /// Each value becomes a property.
    Properties,
    /// Points, LDtk's tiles or the contents of its fields.
    SmallParts,
    Cells,
}

impl Holding {
    /// What a value holds, and what it costs. `before` is the text up to it.
    fn within(self, before: &str, is_object: bool) -> (Self, u64) {
        match (self, key_at_end(before)) {
            (Self::Properties, _) => (self, PROPERTY),
            (Self::SmallParts | Self::Cells, _) => {
                (Self::SmallParts, if is_object { SMALL_PART } else { 0 })
            }
            (_, Some("properties" | "tileproperties" | "members")) => {
                (Self::Properties, PROPERTY_MAP)
            }
            (_, Some("fieldInstances")) => (self, PROPERTY_MAP),
            (_, Some("data" | "intGridCsv")) => (Self::Cells, 0),
            (
                _,
                Some(
                    "polygon" | "polyline" | "gridTiles" | "autoLayerTiles" | "intGrid" | "__value"
                    | "realEditorValues" | "__tile",
                ),
            ) => (Self::SmallParts, 0),
            _ => (self, if is_object { EDITOR_PART } else { 0 }),
        }
    }
}

/// Checks the limits on nesting, members, elements and memory. An object or an array counts as one element,
/// and so do eight members.
///
/// Parsing allocates for each member, so this scan runs first and must accept invalid JSON.
pub(super) fn check_limits(source: &str) -> Result<()> {
    const MEMBERS_PER_ELEMENT: usize = 8;
    let (mut members, mut outer_members, mut weight) = (0, Vec::new(), 0);
    let (mut memory, mut holding, mut opened) = (Footprint::new(source), Holding::Parts, None);
    for (offset, ch, is_quoted) in chars_with_quoting(source) {
        if is_quoted {
            opened.get_or_insert(offset);
            continue;
        } else if let Some(start) = opened.take() {
            // A string of cells is base64, and is not copied.
            let is_cells = key_at_end(&source[..start]) == Some("data");
            memory.add(0, if is_cells { 0 } else { offset - start })?;
        }
        match ch {
            ',' if holding == Holding::Properties => memory.add(PROPERTY, 0)?,
            ':' if members == MAX_MEMBERS => {
                let message = format!("an object has more members than the limit of {MAX_MEMBERS}");
                return Err(limits::too_large(message).at(source, offset));
            }
            ':' => (members, weight) = (members + 1, weight + 1),
            '}' | ']' => (members, holding) = outer_members.pop().unwrap_or((0, Holding::Parts)),
            '{' | '[' if outer_members.len() == MAX_NESTING => {
                return Err(limits::too_deep().at(source, offset));
            }
            '{' | '[' => {
                let (inner, cost) = holding.within(&source[..offset], ch == '{');
                outer_members
                    .push((std::mem::take(&mut members), std::mem::replace(&mut holding, inner)));
                memory.add(cost, 0)?;
                weight += MEMBERS_PER_ELEMENT;
            }
            _ => continue,
        }
        limits::check_elements(weight / MEMBERS_PER_ELEMENT)?;
    }
    Ok(())
}
