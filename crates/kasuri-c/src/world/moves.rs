//! Moving and turning colliders.

use std::mem::MaybeUninit;

use kasuri::{Handle, Pose};

use super::{KasuriHandle, KasuriWorld, LEAST_FOR_MOVES, STALE, handle_of};
use crate::boundary::{Outcome, guard};
use crate::field::Strided;
use crate::{
    KasuriError, KasuriField, KasuriPose, KasuriRotation, KasuriStatus, KasuriThreads, KasuriVec2,
};

/// Replaces the contents of `handles` with those that the bits stand for.
fn gather(bits: Strided<'_, KasuriHandle>, handles: &mut Vec<Handle>) -> Outcome {
    let (unused, mut are_all_handles) = (handle_of(1)?, true);
    // With no early exit, the loop compiles to vector code.
    let convert = |bits: KasuriHandle| {
        are_all_handles &= Handle::from_bits(bits).is_some();
        Handle::from_bits(bits).unwrap_or(unused)
    };
    handles.clear();
    match bits.as_slice() {
        Some(plain) => handles.extend(plain.iter().copied().map(convert)),
        None => handles.extend(bits.iter().map(convert)),
    }
    for (index, bits) in bits.iter().enumerate().take_while(|_| !are_all_handles) {
        handle_of(bits).map_err(|failure| failure.within(format!("move {index}")))?;
    }
    Ok(())
}

/// A collider's position and rotation.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_pose(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    pose: Option<&mut MaybeUninit<KasuriPose>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(pose).write(need!(world).inner.pose(handle_of(handle)?).ok_or(STALE)?.into());
        Ok(())
    })
}

/// Moves a collider's origin.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_position(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    position: KasuriVec2,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(world).inner.set_position(handle_of(handle)?, position)?))
}

/// Turns a collider about its own origin.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_rotation(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    rotation: KasuriRotation,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(world).inner.set_rotation(handle_of(handle)?, rotation)?))
}

/// Moves and turns a collider.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_pose(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    pose: KasuriPose,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(world).inner.set_pose(handle_of(handle)?, pose.into())?))
}

/// Moves a collider without a sweep, so that it meets nothing on the way.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_teleport(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    position: KasuriVec2,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(world).inner.teleport(handle_of(handle)?, position)?))
}

/// Moves many colliders: all of them, or on a failure none. `handles` has a `KasuriHandle` for each,
/// and `x` and `y` a coordinate. `KasuriField` lists the types that they may have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_set_positions(
    world: Option<&mut KasuriWorld>,
    count: usize,
    handles: KasuriField,
    x: KasuriField,
    y: KasuriField,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let KasuriWorld { inner, scratch, threads, .. } = need!(world);
        let (gathered, positions, [x_buffer, y_buffer]): &mut (_, Vec<[f32; 2]>, [_; 2]) =
            scratch.get();
        // SAFETY: the header's contract.
        let (bits, x, y) = unsafe {
            (
                handles.handles(count, "handles")?,
                x.floats(count, "x", x_buffer)?,
                y.floats(count, "y", y_buffer)?,
            )
        };
        gather(bits, gathered)?;
        let positions = x.paired_with(y).and_then(Strided::as_slice).unwrap_or_else(|| {
            positions.clear();
            positions.extend(x.iter().zip(y.iter()).map(<[f32; 2]>::from));
            positions
        });
        Ok(match KasuriThreads::pool_for(threads.as_ref(), count, LEAST_FOR_MOVES) {
            Some(pool) => pool.install(|| inner.par_set_positions(gathered, positions)),
            None => inner.set_positions(gathered, positions),
        }?)
    })
}

/// The same, and turns each to its `angle`, in radians.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_set_poses(
    world: Option<&mut KasuriWorld>,
    count: usize,
    handles: KasuriField,
    x: KasuriField,
    y: KasuriField,
    angle: KasuriField,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let KasuriWorld { inner, scratch, .. } = need!(world);
        let (gathered, poses, [x_buffer, y_buffer, angle_buffer]): &mut (_, Vec<Pose>, [_; 3]) =
            scratch.get();
        // SAFETY: the header's contract.
        let (bits, x, y, angle) = unsafe {
            (
                handles.handles(count, "handles")?,
                x.floats(count, "x", x_buffer)?,
                y.floats(count, "y", y_buffer)?,
                angle.floats(count, "angle", angle_buffer)?,
            )
        };
        gather(bits, gathered)?;
        poses.clear();
        poses.extend(
            x.iter().zip(y.iter()).zip(angle.iter()).map(|(at, angle)| Pose::new(at, angle)),
        );
        Ok(inner.set_poses(gathered, poses)?)
    })
}
