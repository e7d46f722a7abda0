//! English plurals for messages.

/// A count with its noun, such as "1 room" or "2 rooms".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The form of the verb "touch" that agrees with `count`.
pub fn touch(count: usize) -> &'static str {
    if count == 1 { "touches" } else { "touch" }
}
