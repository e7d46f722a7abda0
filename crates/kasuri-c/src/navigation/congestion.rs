//! Where a crowd stood, for a flow field to lead around.

use kasuri::Vec2;
use kasuri_game::Congestion;

use crate::KasuriCrowd;
use crate::boundary::{Buffer, CallResult, export, from_snapshot, to_snapshot};

/// Where the agents of a crowd stood at one moment. A flow field that knows this leads them around their own
/// queues. It is a part of the game's state: roll it back and save it with the crowd.
#[derive(Debug, Default)]
pub struct KasuriCongestion {
    pub(super) inner: Congestion,
}

/// Creates a congestion with no agents.
#[export(congestion)]
fn kasuri_congestion_new() -> CallResult<Box<KasuriCongestion>> {
    Ok(Box::default())
}

/// Frees a congestion.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_congestion_free(congestion: Option<Box<KasuriCongestion>>) {
    drop(congestion);
}

/// Copies one congestion into another, for rollback.
#[export]
fn kasuri_congestion_copy(target: &mut KasuriCongestion, source: &KasuriCongestion) -> CallResult {
    target.inner.clone_from(&source.inner);
    Ok(())
}

/// Serializes a congestion to a snapshot, which all later versions can load. If the buffer is too small, no bytes
/// are written.
#[export]
fn kasuri_congestion_to_bytes(congestion: &KasuriCongestion, bytes: Buffer<u8>) -> CallResult {
    to_snapshot(&congestion.inner, bytes)
}

/// Creates a congestion from a snapshot.
#[export(congestion)]
fn kasuri_congestion_from_bytes(bytes: &[u8]) -> CallResult<Box<KasuriCongestion>> {
    Ok(Box::new(KasuriCongestion { inner: from_snapshot(bytes)? }))
}

/// Records where a crowd stands now. A flow field then searches again, so call this about four times a second.
#[export]
fn kasuri_congestion_measure(congestion: &mut KasuriCongestion, crowd: &KasuriCrowd) -> CallResult {
    congestion.inner.measure(&crowd.inner);
    Ok(())
}

/// Subtracts an offset from every position. Pass the shift of `kasuri_space_shift_origin`.
#[export]
fn kasuri_congestion_shift_origin(congestion: &mut KasuriCongestion, shift: Vec2) -> CallResult {
    Ok(congestion.inner.shift_origin(shift)?)
}
