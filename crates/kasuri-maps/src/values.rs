//! Numbers in text, as every reader takes them, and what an error says that it expected.

use std::str::FromStr;

pub(crate) const NUMBER: &str = "a number";
pub(crate) const PAIR: &str = "two numbers";
pub(crate) const POINTS: &str = "pairs of numbers";
pub(crate) const WHOLE: &str = "a whole number";
pub(crate) const COUNT: &str = "a whole number from 0";
pub(crate) const POSITIVE_COUNT: &str = "a whole number from 1";

pub(crate) fn parsed<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

/// Scripts write a whole number as `12.0` too.
pub(crate) fn whole<T: FromStr>(text: &str) -> Option<T> {
    let (digits, fraction) = text.split_once('.').unwrap_or((text, ""));
    parsed(digits).filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

/// Words between spaces or commas.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter == ',' || letter.is_whitespace())
        .filter(|word| !word.is_empty())
}

/// Numbers in groups of `SIZE`. It stops at one group more than the `most`, for the caller to refuse.
pub(crate) fn groups<T: FromStr + Copy, const SIZE: usize>(
    text: &str,
    most: usize,
) -> Option<Vec<[T; SIZE]>> {
    let numbers: Vec<T> = words(text).take((most + 1) * SIZE).map(parsed).collect::<Option<_>>()?;
    let (groups, rest) = numbers.as_chunks();
    rest.is_empty().then(|| groups.to_vec())
}

pub(crate) fn pair<T: FromStr + Copy>(text: &str) -> Option<[T; 2]> {
    groups(text, 1).filter(|pairs| pairs.len() == 1).map(|pairs| pairs[0])
}
