//! Number parsing that all readers share, and descriptions of the expected values for errors.

use std::str::FromStr;

pub(crate) const NUMBER: &str = "a number";
pub(crate) const PAIR: &str = "two numbers";
pub(crate) const POINTS: &str = "pairs of numbers";
pub(crate) const INTEGER: &str = "a whole number";
pub(crate) const COUNT: &str = "a whole number from 0";
pub(crate) const POSITIVE_COUNT: &str = "a whole number from 1";

pub(crate) fn parsed<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

/// Parses an integer. A zero fraction is accepted, because scripts often write `12.0`.
pub(crate) fn integer<T: FromStr>(text: &str) -> Option<T> {
    let (digits, fraction) = text.split_once('.').unwrap_or((text, ""));
    parsed(digits).filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

/// Splits text at white space and commas.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|ch: char| ch == ',' || ch.is_whitespace()).filter(|word| !word.is_empty())
}

/// Parses numbers in groups of `SIZE`. Parsing stops after `max + 1` groups, so that the caller can
/// reject a long list without reading all of it.
pub(crate) fn groups<T: FromStr + Copy, const SIZE: usize>(
    text: &str,
    max: usize,
) -> Option<Vec<[T; SIZE]>> {
    let numbers: Vec<T> = words(text).take((max + 1) * SIZE).map(parsed).collect::<Option<_>>()?;
    let (groups, rest) = numbers.as_chunks();
    rest.is_empty().then(|| groups.to_vec())
}

pub(crate) fn pair<T: FromStr + Copy>(text: &str) -> Option<[T; 2]> {
    groups(text, 1).filter(|pairs| pairs.len() == 1).map(|pairs| pairs[0])
}
