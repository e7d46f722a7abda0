//! Any text as XML. What XML cannot hold at all, such as U+0001, is spelled `_x0001_`.

const SPELLED_BYTES: usize = "_x0000_".len();

#[inline]
pub(super) fn is_forbidden(letter: char) -> bool {
    (letter < ' ' && !matches!(letter, '\t' | '\n' | '\r'))
        || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

/// The character that is spelled at the start of a text.
fn spelled(text: &str) -> Option<char> {
    let digits = text.get(..SPELLED_BYTES)?.strip_prefix("_x")?.strip_suffix('_')?;
    let code = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    char::from_u32(code).filter(|&letter| is_forbidden(letter) || matches!(letter, '_' | '\r'))
}

/// Writes one character of an attribute or a row.
#[inline]
pub(super) fn push(out: &mut String, letter: char) {
    match letter {
        '&' => out.push_str("&amp;"),
        '<' => out.push_str("&lt;"),
        '>' => out.push_str("&gt;"),
        '\t' => out.push_str("&#9;"),
        '\n' => out.push_str("&#10;"),
        '\r' => out.push_str("&#13;"),
        _ => out.push(letter),
    }
}

/// Spells what XML cannot hold, and any `_` that would read as the start of such a spelling.
pub(crate) fn protect(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (index, letter) in text.char_indices() {
        // The closing `_` may also come from the spelling of the next character.
        let start = text[index..].get(..SPELLED_BYTES - 1).filter(|_| letter == '_');
        if is_forbidden(letter)
            || start.is_some_and(|start| spelled(&format!("{start}_")).is_some())
        {
            out += &format!("_x{:04X}_", u32::from(letter));
        } else {
            out.push(letter);
        }
    }
    out
}

/// Undoes [`protect`].
pub(crate) fn restore(text: String) -> String {
    if !text.contains("_x") {
        return text;
    }
    let (mut out, mut rest) = (String::new(), text.as_str());
    while let Some(first) = rest.chars().next() {
        let (letter, bytes) =
            spelled(rest).map_or((first, first.len_utf8()), |letter| (letter, SPELLED_BYTES));
        out.push(letter);
        rest = &rest[bytes..];
    }
    out
}
