//! Adding and removing colliders, and all their properties except the pose.

use std::mem::MaybeUninit;

use kasuri::{Collider, Layer, Mask};

use super::{KasuriHandle, KasuriWorld, STALE, decode_handle};
use crate::boundary::{Options, guard};
use crate::{KasuriError, KasuriPose, KasuriShape, KasuriStatus};

/// A layer mask: a set of layers, with the bit `1u << n` for layer `n`. `KASURI_LAYER(n)` is that
/// bit.
pub type KasuriMask = u32;
/// The mask of all 32 layers.
pub const KASURI_MASK_ALL: KasuriMask = 0xFFFF_FFFF_u32; // cbindgen needs the suffix to make it unsigned.

/// The initial settings of a collider. This is an option struct.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriCollider {
    /// The size of this struct in bytes. The `init` function sets it.
    pub size: usize,
    /// The collider's position and rotation, which transform its shape from local space to world
    /// space.
    pub pose: KasuriPose,
    /// User data, such as an entity id. Kasuri stores it and does not interpret it.
    pub user: u64,
    /// The layer that the collider is on, from 0 to 31. The default is 0.
    pub layer: u32,
    /// The layers that the collider collides with. Two colliders can form a pair if either one's
    /// mask contains the other's layer, so an empty mask does not disable a collider. The default
    /// is layer 0 only.
    pub mask: KasuriMask,
    /// If this is not 0, the collider uses continuous collision detection: it also pairs with
    /// everything along its path since the last `kasuri_world_step`.
    pub swept: u8,
}

// SAFETY: the struct starts with its size, and has only numbers and raw pointers.
unsafe impl Options for KasuriCollider {
    const NAME: &'static str = "KasuriCollider";
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        pose: KasuriShape::ZEROED.pose,
        user: 0,
        layer: 0,
        mask: 1,
        swept: 0,
    };
}

/// Initializes a `KasuriCollider` with its defaults. Pass the struct's `sizeof` as `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_collider_init(
    collider: *mut KasuriCollider,
    size: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        unsafe { KasuriCollider::init(collider, size, "collider") }
    })
}

/// Adds a collider to a world. Pass null as `collider` for the default settings.
///
/// The shape is in local space, so its centre is an offset from the collider's position. A circle
/// centred at (50, 0) on a collider at (60, 0) is at (110, 0). Usually, centre the shape at (0, 0).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_insert(
    world: Option<&mut KasuriWorld>,
    shape: Option<&KasuriShape>,
    collider: *const KasuriCollider,
    handle: Option<&mut MaybeUninit<KasuriHandle>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (world, handle) = (require!(world), require!(handle));
        // SAFETY: the caller follows the header's pointer rules.
        let KasuriCollider { pose, user, layer, mask, swept, .. } =
            unsafe { KasuriCollider::read_or_default(collider) }?;
        // SAFETY: the caller follows the header's pointer rules.
        let shape = unsafe { require!(shape).get() }?;
        let collider = Collider::new(shape).pose(pose.into()).user(user).swept(swept != 0);
        let collider = collider.layer(Layer::try_from(layer)?).mask(Mask::from_bits(mask));
        handle.write(world.inner.insert(collider)?.to_bits());
        Ok(())
    })
}

/// Removes a collider. Returns `KASURI_STATUS_STALE` if the collider was already removed.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_remove(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        if require!(world).inner.remove(decode_handle(handle)?) { Ok(()) } else { Err(STALE) }
    })
}

/// Reports whether a handle refers to a collider that is still in the world.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_contains(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    contains: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let world = require!(world);
        require!(contains)
            .write(decode_handle(handle).is_ok_and(|handle| world.inner.contains(handle)));
        Ok(())
    })
}

/// Gets a collider's shape in world space. Free the shape with `kasuri_shape_free`.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_shape(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    shape: Option<&mut MaybeUninit<KasuriShape>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let shape = require!(shape);
        shape.write(KasuriShape::new_owned(
            &require!(world).inner.shape(decode_handle(handle)?).ok_or(STALE)?,
        ));
        Ok(())
    })
}

/// Replaces a collider's shape, which is in local space. The collider's pose does not change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_set_shape(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    shape: Option<&KasuriShape>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let shape = unsafe { require!(shape).get() }?;
        Ok(require!(world).inner.set_shape(decode_handle(handle)?, shape)?)
    })
}

/// Gets the layer that a collider is on.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_layer(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    layer: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(layer)
            .write(require!(world).inner.layer(decode_handle(handle)?).ok_or(STALE)?.number());
        Ok(())
    })
}

/// Moves a collider to another layer.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_layer(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    layer: u32,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        Ok(require!(world).inner.set_layer(decode_handle(handle)?, Layer::try_from(layer)?)?)
    })
}

/// Gets a collider's layer mask.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_mask(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    mask: Option<&mut MaybeUninit<KasuriMask>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(mask)
            .write(require!(world).inner.mask(decode_handle(handle)?).ok_or(STALE)?.to_bits());
        Ok(())
    })
}

/// Sets a collider's layer mask. Either collider's mask is enough for a pair, so an empty mask does
/// not disable the collider.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_mask(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    mask: KasuriMask,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        Ok(require!(world).inner.set_mask(decode_handle(handle)?, Mask::from_bits(mask))?)
    })
}

/// Gets a collider's user data.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_user(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    user: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(user).write(require!(world).inner.user(decode_handle(handle)?).ok_or(STALE)?);
        Ok(())
    })
}

/// Sets a collider's user data.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_user(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    user: u64,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(require!(world).inner.set_user(decode_handle(handle)?, user)?))
}

/// Reports whether a collider is swept, which means that it uses continuous collision detection.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_is_swept(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    swept: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(swept).write(require!(world).inner.is_swept(decode_handle(handle)?).ok_or(STALE)?);
        Ok(())
    })
}

/// Enables or disables continuous collision detection for a collider. The first sweep starts at its
/// current position.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_swept(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    swept: bool,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(require!(world).inner.set_swept(decode_handle(handle)?, swept)?))
}

/// Reports whether a collider is asleep, which means that it is outside all awake regions.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_is_asleep(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    asleep: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(asleep)
            .write(require!(world).inner.is_asleep(decode_handle(handle)?).ok_or(STALE)?);
        Ok(())
    })
}
