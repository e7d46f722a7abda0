//! Decodes input text, and prepares untrusted text for messages.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::error::{Error, Quoted, Result};
use crate::xml::is_xml;

/// The number of bytes that are searched for an XML declaration.
const DECLARATION_BYTES: usize = 1024;

/// Decodes text, removes any byte order mark, and normalises line endings to `\n`.
///
/// The encoding comes from the byte order mark, the zero bytes of UTF-16 or the XML declaration, in
/// that order. The default is UTF-8.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (encoding, mark) = match (Encoding::for_bom(bytes), bytes) {
        (Some(marked), _) => marked,
        (None, [1..128, 0, ..]) => (UTF_16LE, 0),
        (None, [0, 1..128, ..]) => (UTF_16BE, 0),
        (None, _) => (declared_encoding(bytes)?.unwrap_or(UTF_8), 0),
    };
    let bytes = &bytes[mark..];
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    text.map(normalize_line_endings).ok_or_else(|| malformed(encoding, bytes))
}

fn normalize_line_endings(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text;
    }
    let (mut plain, mut lines) = (String::with_capacity(text.len()), text.split('\r'));
    plain.extend(lines.next());
    lines.for_each(|line| plain.extend(["\n", line.strip_prefix('\n').unwrap_or(line)]));
    plain.into()
}

fn declared_encoding(bytes: &[u8]) -> Result<Option<&'static Encoding>> {
    let bytes = bytes.trim_ascii_start();
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(DECLARATION_BYTES)]);
    let Ok(Event::Decl(declaration)) = Reader::from_str(&head).read_event() else {
        return Ok(None);
    };
    let Some(Ok(label)) = declaration.encoding() else { return Ok(None) };
    let label = if label.eq_ignore_ascii_case("cp932") { "shift_jis" } else { &label };
    let unknown =
        || Error::invalid(format!("the encoding {} is not known; save it as UTF-8", Quoted(label)));
    // The declaration was readable as ASCII, so the text is not UTF-16 even if it says so.
    let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)?;
    Ok(Some(encoding.output_encoding()))
}

/// The error for invalid text, at the position of the first invalid byte.
#[cold]
fn malformed(encoding: &'static Encoding, mut bytes: &[u8]) -> Error {
    let (mut decoder, mut good) = (encoding.new_decoder_without_bom_handling(), String::new());
    loop {
        good.reserve(1 << 16);
        match decoder.decode_to_string_without_replacement(bytes, &mut good, true) {
            (DecoderResult::OutputFull, read) => bytes = &bytes[read..],
            _ => break,
        }
    }
    let (name, good) = (encoding.name(), normalize_line_endings(good.into()));
    let advice = match encoding == UTF_8 {
        _ if !is_xml(&good) => "save it as UTF-8",
        true => "save it as UTF-8, or name its encoding in the XML declaration",
        false => "save it as UTF-8, with no other encoding in the XML declaration",
    };
    Error::invalid(format!("the text is not {name}; {advice}")).at(&good, good.len())
}

/// Escapes control characters, so that text cannot break its line or send commands to a terminal.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for ch in text.chars() {
        if ch.is_control() { escaped.extend(ch.escape_default()) } else { escaped.push(ch) }
    }
    escaped.into()
}

/// The first 40 characters of `text`, or fewer if a control character comes first.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    let mut chars = text.char_indices().enumerate();
    match chars.find(|&(count, (_, ch))| count == 40 || ch.is_control()) {
        Some((_, (end, _))) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}
