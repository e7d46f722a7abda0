//! Counts in words.

/// Such as "1 room" and "2 rooms".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The verb that follows a count.
pub fn touch(count: usize) -> &'static str {
    if count == 1 { "touches" } else { "touch" }
}
