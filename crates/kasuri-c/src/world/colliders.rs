//! Adding and removing colliders, and all their parts but the pose.

use std::mem::MaybeUninit;

use kasuri::{Collider, Layer, Mask};

use super::{KasuriHandle, KasuriWorld, STALE, handle_of};
use crate::boundary::{Options, guard};
use crate::{KasuriError, KasuriPose, KasuriShape, KasuriStatus};

/// A set of layers, with the bit `1u << n` for layer `n`. `KASURI_LAYER(n)` is that bit.
pub type KasuriMask = u32;
/// All 32 layers.
pub const KASURI_MASK_ALL: KasuriMask = 0xFFFF_FFFF_u32; // The suffix reaches the header.

/// How a collider starts out. It is an option struct.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriCollider {
    /// Its `sizeof`, which the `init` function sets.
    pub size: usize,
    /// Where its shape's origin is, and how the shape is turned about that.
    pub pose: KasuriPose,
    /// A number of the game's own, such as an entity's id.
    pub user: u64,
    /// The layer that it is on, from 0 to 31. The default is 0.
    pub layer: u32,
    /// The layers that it asks for. Two colliders can pair when either asks for the other's layer. The
    /// default is layer 0 alone.
    pub mask: KasuriMask,
    /// Unless this is 0, it also pairs with what it met on the way from its position at the last
    /// `kasuri_world_step`.
    pub swept: u8,
}

// SAFETY: it starts with its size, and has only numbers and raw pointers.
unsafe impl Options for KasuriCollider {
    const NAME: &'static str = "KasuriCollider";
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        pose: KasuriShape::NOTHING.pose,
        user: 0,
        layer: 0,
        mask: 1,
        swept: 0,
    };
}

/// Sets a `KasuriCollider` to its defaults. `size` is its `sizeof`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_collider_init(
    collider: *mut KasuriCollider,
    size: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { KasuriCollider::init(collider, size, "collider") }
    })
}

/// Adds a collider, whose shape is given around its own origin. `collider` may be null, for the
/// defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_insert(
    world: Option<&mut KasuriWorld>,
    shape: Option<&KasuriShape>,
    collider: *const KasuriCollider,
    handle: Option<&mut MaybeUninit<KasuriHandle>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (world, handle) = (need!(world), need!(handle));
        // SAFETY: the header's contract.
        let KasuriCollider { pose, user, layer, mask, swept, .. } =
            unsafe { KasuriCollider::read_or_default(collider) }?;
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        let collider = Collider::new(shape).pose(pose.into()).user(user).swept(swept != 0);
        let collider = collider.layer(Layer::try_from(layer)?).mask(Mask::from_bits(mask));
        handle.write(world.inner.insert(collider)?.to_bits());
        Ok(())
    })
}

/// Removes a collider. If it is gone already, the status is `KASURI_STATUS_STALE`.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_remove(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || if need!(world).inner.remove(handle_of(handle)?) { Ok(()) } else { Err(STALE) })
}

/// Whether a handle's collider is still there.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_contains(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    contains: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let world = need!(world);
        need!(contains).write(handle_of(handle).is_ok_and(|handle| world.inner.contains(handle)));
        Ok(())
    })
}

/// A collider's shape, placed where it now is. Free it with `kasuri_shape_free`.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_shape(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    shape: Option<&mut MaybeUninit<KasuriShape>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let shape = need!(shape);
        shape.write(KasuriShape::owning(
            &need!(world).inner.shape(handle_of(handle)?).ok_or(STALE)?,
        ));
        Ok(())
    })
}

/// Gives a collider another shape, around its own origin. Its pose stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_set_shape(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    shape: Option<&KasuriShape>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        Ok(need!(world).inner.set_shape(handle_of(handle)?, shape)?)
    })
}

/// The layer that a collider is on.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_layer(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    layer: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(layer).write(need!(world).inner.layer(handle_of(handle)?).ok_or(STALE)?.number());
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
        Ok(need!(world).inner.set_layer(handle_of(handle)?, Layer::try_from(layer)?)?)
    })
}

/// The layers that a collider asks for.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_mask(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    mask: Option<&mut MaybeUninit<KasuriMask>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(mask).write(need!(world).inner.mask(handle_of(handle)?).ok_or(STALE)?.to_bits());
        Ok(())
    })
}

/// Changes the layers that a collider asks for.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_mask(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    mask: KasuriMask,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(world).inner.set_mask(handle_of(handle)?, Mask::from_bits(mask))?))
}

/// The game's own number for a collider.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_user(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    user: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(user).write(need!(world).inner.user(handle_of(handle)?).ok_or(STALE)?);
        Ok(())
    })
}

/// Changes the game's own number for a collider.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_user(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    user: u64,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(world).inner.set_user(handle_of(handle)?, user)?))
}

/// Whether a collider is swept.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_is_swept(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    swept: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(swept).write(need!(world).inner.is_swept(handle_of(handle)?).ok_or(STALE)?);
        Ok(())
    })
}

/// Makes a collider swept from where it now is, or no longer swept.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_set_swept(
    world: Option<&mut KasuriWorld>,
    handle: KasuriHandle,
    swept: bool,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(world).inner.set_swept(handle_of(handle)?, swept)?))
}

/// Whether a collider lies outside all awake regions.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_is_asleep(
    world: Option<&KasuriWorld>,
    handle: KasuriHandle,
    asleep: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(asleep).write(need!(world).inner.is_asleep(handle_of(handle)?).ok_or(STALE)?);
        Ok(())
    })
}
