//! The `_xNNNN_` escape for characters that XML 1.0 forbids, even as character references.
//!
//! For example, U+0001 is written `_x0001_`. `quick_xml` does the ordinary entity escaping.

const ESCAPE_BYTES: usize = "_x0000_".len();

/// Whether XML 1.0 forbids a character.
#[inline]
pub fn is_forbidden(ch: char) -> bool {
    (ch < ' ' && !matches!(ch, '\t' | '\n' | '\r')) || matches!(ch, '\u{fffe}' | '\u{ffff}')
}

/// Decodes the `_xNNNN_` escape at the start of `text`, if there is one.
fn decode_one(text: &str) -> Option<char> {
    let digits = text.get(..ESCAPE_BYTES)?.strip_prefix("_x")?.strip_suffix('_')?;
    let code = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    char::from_u32(code).filter(|&ch| is_forbidden(ch) || matches!(ch, '_' | '\r'))
}

/// Escapes forbidden characters, and any `_` that would be read as the start of an escape.
pub(crate) fn encode(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (index, ch) in text.char_indices() {
        // The closing `_` may also come from the escape of the next character.
        let start = text[index..].get(..ESCAPE_BYTES - 1).filter(|_| ch == '_');
        if is_forbidden(ch) || start.is_some_and(|start| decode_one(&format!("{start}_")).is_some())
        {
            out += &format!("_x{:04X}_", u32::from(ch));
        } else {
            out.push(ch);
        }
    }
    out
}

/// Reverses [`encode`].
pub(crate) fn decode(text: String) -> String {
    if !text.contains("_x") {
        return text;
    }
    let (mut out, mut rest) = (String::new(), text.as_str());
    while let Some(first) = rest.chars().next() {
        let (ch, bytes) =
            decode_one(rest).map_or((first, first.len_utf8()), |ch| (ch, ESCAPE_BYTES));
        out.push(ch);
        rest = &rest[bytes..];
    }
    out
}
