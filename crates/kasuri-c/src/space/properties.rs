//! Reading and changing a body.

use kasuri::{Handle, Layer, Mask, Pose, Rotation, Shape, Vec2};
use kasuri_game::Space;

use super::body::{STALE, encode_role, unless_zero};
use super::{KasuriBodyRole, KasuriPlatformer, KasuriSpace};
use crate::boundary::{CallResult, FromC, export};
use crate::{KasuriHandle, KasuriMask, KasuriPose, KasuriShape, KasuriVec2};

/// The state of a body. Members that do not apply to it are 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriBodyState {
    /// The position and rotation in world space.
    pub pose: KasuriPose,
    /// An attached sensor's position and rotation, relative to its parent.
    pub offset: KasuriPose,
    /// The body that a sensor is attached to.
    pub parent: KasuriHandle,
    /// The user data.
    pub user: u64,
    /// The body that a platformer stands on, if its floor is not a wall.
    pub floor_body: KasuriHandle,
    /// The unit vector that points out of a platformer's floor.
    pub floor_normal: KasuriVec2,
    /// How far a platformer's floor has moved in its last frame.
    pub floor_velocity: KasuriVec2,
    /// A solid's one-way direction.
    pub one_way: KasuriVec2,
    /// The settings as a platformer.
    pub platformer: KasuriPlatformer,
    /// What the body is for.
    pub role: KasuriBodyRole,
    /// The layer that the body is on.
    pub layer: u32,
    /// The layers of the bodies that it meets.
    pub mask: KasuriMask,
    /// Whether the body is switched on, whatever its parent is.
    pub is_enabled: bool,
    /// Whether a platformer stood on a floor after its last move.
    pub is_on_floor: bool,
    /// Whether the body is outside all active chunks.
    pub is_asleep: bool,
    /// Reserved for later versions. Kasuri writes zeros here.
    pub reserved: [u32; 8],
}

fn state_of(space: &Space, handle: Handle) -> Option<KasuriBodyState> {
    Some(KasuriBodyState {
        pose: Pose::new(space.position(handle)?, space.rotation(handle)?).into(),
        offset: space.offset(handle).map(Into::into).unwrap_or_default(),
        parent: space.parent(handle).map_or(0, Handle::to_bits),
        user: space.user(handle)?,
        floor_body: space.floor_body(handle).map_or(0, Handle::to_bits),
        floor_normal: space.floor_normal(handle).unwrap_or_default().into(),
        floor_velocity: space.floor_velocity(handle).into(),
        one_way: space.one_way(handle).unwrap_or_default().into(),
        platformer: space.platformer(handle).map_or(KasuriPlatformer::NONE, Into::into),
        role: encode_role(space.role(handle)?),
        layer: space.layer(handle)?.number(),
        mask: space.mask(handle)?.to_bits(),
        is_enabled: space.is_enabled(handle)?,
        is_on_floor: space.is_on_floor(handle),
        is_asleep: space.is_asleep(handle)?,
        reserved: [0; _],
    })
}

/// Gets the state of a body.
#[export(state)]
fn kasuri_space_state(space: &KasuriSpace, handle: Handle) -> CallResult<KasuriBodyState> {
    state_of(space.get(), handle).ok_or(STALE)
}

/// Gets a body's position in world space, even if it is attached.
#[export(position)]
fn kasuri_space_position(space: &KasuriSpace, handle: Handle) -> CallResult<KasuriVec2> {
    Ok(space.get().position(handle).ok_or(STALE)?.into())
}

/// Gets a body's shape in world space. Free the shape with `kasuri_shape_free`.
#[export(shape)]
fn kasuri_space_shape(space: &KasuriSpace, handle: Handle) -> CallResult<KasuriShape> {
    Ok(KasuriShape::new_owned(&space.get().shape(handle).ok_or(STALE)?))
}

/// Gets a body's shape in local space. Free the shape with `kasuri_shape_free`.
#[export(shape)]
fn kasuri_space_local_shape(space: &KasuriSpace, handle: Handle) -> CallResult<KasuriShape> {
    Ok(KasuriShape::new_owned(&space.get().local_shape(handle).ok_or(STALE)?))
}

/// Reports whether an actor would be inside nothing that blocks it, if it had this shape in local space. Use it to
/// learn whether a crouching actor can stand up. It is false for any other body.
#[export(has_room)]
fn kasuri_space_has_room_for(
    space: &KasuriSpace,
    handle: Handle,
    shape: Shape,
) -> CallResult<bool> {
    Ok(space.get().has_room_for(handle, shape))
}

/// Puts a body somewhere else. It meets nothing on the way, pushes and carries nothing, and leaves its floor. If an
/// actor ends up inside something, its next move pushes it out.
#[export]
fn kasuri_space_teleport(space: &mut KasuriSpace, handle: Handle, position: Vec2) -> CallResult {
    Ok(space.get_mut().teleport(handle, position)?)
}

/// Sets a body's rotation. Its attached sensors turn with it. Rotation is not swept, and pushes nothing.
#[export]
fn kasuri_space_set_rotation(
    space: &mut KasuriSpace,
    handle: Handle,
    rotation: Rotation,
) -> CallResult {
    Ok(space.get_mut().set_rotation(handle, rotation)?)
}

/// Sets an attached sensor's position and rotation, relative to its parent.
#[export]
fn kasuri_space_set_offset(space: &mut KasuriSpace, handle: Handle, offset: Pose) -> CallResult {
    Ok(space.get_mut().set_offset(handle, offset.position, offset.rotation)?)
}

/// Replaces a body's shape, in local space.
#[export]
fn kasuri_space_set_shape(space: &mut KasuriSpace, handle: Handle, shape: Shape) -> CallResult {
    Ok(space.get_mut().set_shape(handle, shape)?)
}

/// Sets the layer that a body is on, from 0 to 31.
#[export]
fn kasuri_space_set_layer(space: &mut KasuriSpace, handle: Handle, layer: u32) -> CallResult {
    Ok(space.get_mut().set_layer(handle, Layer::from_c(layer)?)?)
}

/// Sets the layers of the bodies that a body meets.
#[export]
fn kasuri_space_set_mask(space: &mut KasuriSpace, handle: Handle, mask: Mask) -> CallResult {
    Ok(space.get_mut().set_mask(handle, mask)?)
}

/// Sets a body's user data.
#[export]
fn kasuri_space_set_user(space: &mut KasuriSpace, handle: Handle, user: u64) -> CallResult {
    Ok(space.get_mut().set_user(handle, user)?)
}

/// Switches a body on or off. While it is off, it and its attached sensors block nothing, push nothing, make no
/// events and are in no query. It can still move.
#[export]
fn kasuri_space_set_enabled(
    space: &mut KasuriSpace,
    handle: Handle,
    is_enabled: bool,
) -> CallResult {
    Ok(space.get_mut().set_enabled(handle, is_enabled)?)
}

/// Sets a solid's one-way direction. With zero, it blocks from all sides.
#[export]
fn kasuri_space_set_one_way(
    space: &mut KasuriSpace,
    handle: Handle,
    direction: KasuriVec2,
) -> CallResult {
    Ok(space.get_mut().set_one_way(handle, unless_zero(direction))?)
}

/// Sets the layers of the actors that block an actor.
#[export]
fn kasuri_space_set_blocked_by_actors(
    space: &mut KasuriSpace,
    handle: Handle,
    layers: Mask,
) -> CallResult {
    Ok(space.get_mut().set_blocked_by_actors(handle, layers)?)
}

/// Makes the walls of these layers block an actor or a pushable body, in place of those of its own layer.
#[export]
fn kasuri_space_set_blocked_by_walls(
    space: &mut KasuriSpace,
    handle: Handle,
    layers: Mask,
) -> CallResult {
    Ok(space.get_mut().set_blocked_by_walls(handle, layers)?)
}

/// Sets whether an actor pushes pushable bodies.
#[export]
fn kasuri_space_set_pushes(space: &mut KasuriSpace, handle: Handle, pushes: bool) -> CallResult {
    Ok(space.get_mut().set_pushes(handle, pushes)?)
}

/// Sets an actor's settings as a platformer. If their `up` is zero, it moves freely, as on a ladder or in water.
#[export]
fn kasuri_space_set_platformer(
    space: &mut KasuriSpace,
    handle: Handle,
    platformer: KasuriPlatformer,
) -> CallResult {
    Ok(space.get_mut().set_platformer(handle, platformer.get()?)?)
}
