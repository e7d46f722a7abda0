//! Dungeons: loading, generating and placing them.

mod dungeon;
mod generate;
mod load;
mod placements;

use kasuri_maps::ErrorKind;

use crate::error::KasuriError;

impl From<kasuri_maps::Error> for KasuriError {
    fn from(error: kasuri_maps::Error) -> Self {
        let code = match error.kind() {
            ErrorKind::Io(_) => "unreadable",
            ErrorKind::NewerVersion => "newerVersion",
            ErrorKind::TooLarge => "tooLarge",
            ErrorKind::NeedsRule => "needsRule",
            ErrorKind::NeedsKey => "needsKey",
            ErrorKind::WrongKey => "wrongKey",
            ErrorKind::NeedsLevel => "needsLevel",
            _ => "invalid",
        };
        Self::new(code, &error.to_string())
    }
}
