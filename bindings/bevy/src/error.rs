//! The error of the plugin's calls.

use std::fmt;

use bevy_ecs::entity::{Entity, EntityHashSet};

/// Why a call has failed. It has then changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KasuriError {
    /// The entity does not exist, is not a body, or has no collider.
    NoBody(Entity),
    /// The entity's components are not valid, or the call does not suit it.
    Body(Entity, kasuri_game::Error),
    /// An argument is not valid.
    Argument(kasuri_game::Error),
}

impl From<kasuri_game::Error> for KasuriError {
    fn from(error: kasuri_game::Error) -> Self {
        Self::Argument(error)
    }
}

impl fmt::Display for KasuriError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoBody(entity) => write!(f, "entity {entity} is not a body with a Collider"),
            Self::Body(entity, error) => write!(f, "entity {entity}: {error}"),
            Self::Argument(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for KasuriError {}

/// The entities whose step fails. Each is logged once, and not in every step.
#[derive(Default)]
pub(crate) struct Complaints(EntityHashSet);

impl Complaints {
    pub(crate) fn note(&mut self, entity: Entity, outcome: Result<(), kasuri_game::Error>) {
        match outcome {
            Ok(()) => _ = self.0.remove(&entity),
            Err(error) if self.0.insert(entity) => {
                log::error!("{}", KasuriError::Body(entity, error))
            }
            Err(_) => {}
        }
    }
}
