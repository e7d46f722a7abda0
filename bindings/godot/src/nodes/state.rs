use godot::prelude::*;

use super::member::MemberState;
use crate::sim::Snapshot;

/// A moment of a `KasuriSpace`, from its `save_state`. It stays in memory, and can be restored any number of times.
#[derive(GodotClass)]
#[class(no_init)]
pub struct KasuriState {
    pub space: InstanceId,
    pub snapshot: Snapshot,
    pub members: Vec<(InstanceId, MemberState)>,
}
