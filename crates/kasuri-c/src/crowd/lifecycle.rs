//! Creating, copying and serializing a crowd, and its settings.

use kasuri::{Layer, Mask, Shape, Vec2};
use kasuri_game::Crowd;

use crate::boundary::{
    Buffer, CallResult, FromC, SharedScratch, export, from_snapshot, to_snapshot,
};
use crate::{KasuriMask, KasuriThreads};

/// Any number of round agents, such as the enemies of a survivors-like game. One step moves them all, keeps them
/// apart, and slides them along the walls. Agents are soft, and overlap a little when they are packed. Walls are
/// hard: no agent enters or passes one.
#[derive(Debug, Default)]
pub struct KasuriCrowd {
    pub(crate) inner: Crowd<u64>,
    /// The shapes that part the crowd during a step.
    pub(super) parting: Vec<Shape>,
    pub(super) shared_scratch: SharedScratch,
    pub(super) threads: Option<KasuriThreads>,
}

/// Creates a crowd with no agents.
#[export(crowd)]
fn kasuri_crowd_new() -> CallResult<Box<KasuriCrowd>> {
    Ok(Box::default())
}

/// Frees a crowd.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_crowd_free(crowd: Option<Box<KasuriCrowd>>) {
    drop(crowd);
}

/// Copies one crowd into another, for rollback. The copy gives the same results and new ids as the source.
#[export]
fn kasuri_crowd_copy(target: &mut KasuriCrowd, source: &KasuriCrowd) -> CallResult {
    target.inner.clone_from(&source.inner);
    Ok(())
}

/// Serializes a crowd to a snapshot, which all later versions can load. If the buffer is too small, no bytes are
/// written.
#[export]
fn kasuri_crowd_to_bytes(crowd: &KasuriCrowd, bytes: Buffer<u8>) -> CallResult {
    to_snapshot(&crowd.inner, bytes)
}

/// Creates a crowd from a snapshot. The restored object gives the same results as the original.
#[export(crowd)]
fn kasuri_crowd_from_bytes(bytes: &[u8]) -> CallResult<Box<KasuriCrowd>> {
    Ok(Box::new(KasuriCrowd { inner: from_snapshot(bytes)?, ..KasuriCrowd::default() }))
}

/// Lets the steps of a crowd of 8,192 or more agents use a thread pool. If `threads` is null, which is the default,
/// they run on the calling thread. Copies and snapshots do not include this setting.
#[export]
fn kasuri_crowd_set_threads(
    crowd: &mut KasuriCrowd,
    threads: Option<&KasuriThreads>,
) -> CallResult {
    crowd.threads = threads.cloned();
    Ok(())
}

/// Gets the agents' layer, their mask, and the time that a knockback takes.
#[export(layer, mask, knockback_time)]
fn kasuri_crowd_settings(crowd: &KasuriCrowd) -> CallResult<(u32, KasuriMask, f32)> {
    let crowd = &crowd.inner;
    Ok((crowd.layer().number(), crowd.mask().to_bits(), crowd.knockback_time()))
}

/// Sets the agents' layer, which is 0 by default. They meet the walls that block it, and the bodies whose mask has
/// it.
#[export]
fn kasuri_crowd_set_layer(crowd: &mut KasuriCrowd, layer: u32) -> CallResult {
    crowd.inner.set_layer(Layer::from_c(layer)?);
    Ok(())
}

/// Sets the layers of the bodies that the agents meet in a space. The default is all.
#[export]
fn kasuri_crowd_set_mask(crowd: &mut KasuriCrowd, mask: Mask) -> CallResult {
    crowd.inner.set_mask(mask);
    Ok(())
}

/// Makes the walls of these layers block the agents, in place of those of their own layer.
#[export]
fn kasuri_crowd_set_blocked_by_walls(crowd: &mut KasuriCrowd, layers: Mask) -> CallResult {
    crowd.inner.set_blocked_by_walls(layers);
    Ok(())
}

/// Sets the time in which about two thirds of a knockback are spent. The default is 0.08 seconds.
#[export]
fn kasuri_crowd_set_knockback_time(crowd: &mut KasuriCrowd, time: f32) -> CallResult {
    Ok(crowd.inner.set_knockback_time(time)?)
}

/// Subtracts an offset from every position. Pass the shift of `kasuri_space_shift_origin`.
#[export]
fn kasuri_crowd_shift_origin(crowd: &mut KasuriCrowd, shift: Vec2) -> CallResult {
    Ok(crowd.inner.shift_origin(shift)?)
}
