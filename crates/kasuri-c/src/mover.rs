//! The mover, a kinematic character controller.

use std::mem::MaybeUninit;

use kasuri::{Mask, Moved, Mover, Response};

use crate::boundary::{
    Failure, copy_object, create_object, guard, load_snapshot, save_snapshot, write_found,
};
use crate::{
    KasuriError, KasuriFilter, KasuriMask, KasuriObstacle, KasuriRotation, KasuriShape,
    KasuriStatus, KasuriTileMap, KasuriVec2, KasuriWorld,
};

/// A kinematic character controller: a convex body that moves and slides among walls. It stops in
/// exact contact, with no skin width, and never catches on a seam between tiles or tunnels through
/// a wall.
#[derive(Debug)]
pub struct KasuriMover {
    inner: Mover,
}

/// What a mover does when a wall blocks it: one of the `KASURI_RESPONSE_` constants.
pub type KasuriResponse = u32;
/// The mover slides along the wall. This is the default.
pub const KASURI_RESPONSE_SLIDE: KasuriResponse = 0;
/// The mover stops at the wall.
pub const KASURI_RESPONSE_STOP: KasuriResponse = 1;
/// The mover continues in the reflected direction.
pub const KASURI_RESPONSE_BOUNCE: KasuriResponse = 2;

/// A contact with an obstacle that blocked a move.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KasuriTouch {
    /// The wall or collider that blocked the move.
    pub obstacle: KasuriObstacle,
    /// The unit normal from the body towards the obstacle. This is the opposite of the obstacle's
    /// surface normal, so on the ground it points down.
    pub normal: KasuriVec2,
}

/// The result of a move.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriMoved {
    /// The body's position after the move.
    pub position: KasuriVec2,
    /// The remaining motion, which the body could not complete.
    pub left: KasuriVec2,
    /// The motion after the collision response: along the wall, reflected, or zero. Use it as the
    /// next motion if the body has momentum.
    pub onward: KasuriVec2,
    /// The displacement that pushed the body out of a wall (depenetration) before the move.
    pub push: KasuriVec2,
    /// The obstacles that blocked the body, in the order in which it hit them.
    pub touches: [KasuriTouch; 8],
    /// The number of valid entries in `touches`.
    pub touch_count: u32,
    /// True if no push within the maximum push distance frees the body without crossing a wall. The
    /// body has then not moved, and `touches` lists the obstacles that it overlaps.
    pub crushed: bool,
    /// The obstacle that pushed or crushed the body, which is the one that it penetrated most
    /// deeply. Its `kind` is 0 if there was none.
    pub pushed_by: KasuriObstacle,
    /// Reserved for later versions. Kasuri writes zeros here.
    pub reserved: [u32; 2],
}

impl From<Moved> for KasuriMoved {
    fn from(moved: Moved) -> Self {
        let (mut touches, mut touch_count) = ([KasuriTouch::default(); _], 0);
        for (slot, touch) in touches.iter_mut().zip(moved.touches()) {
            *slot = KasuriTouch { obstacle: touch.obstacle.into(), normal: touch.normal.into() };
            touch_count += 1;
        }
        let [position, left, onward, push] =
            [moved.position, moved.left, moved.onward, moved.push].map(KasuriVec2::from);
        Self {
            position,
            left,
            onward,
            push,
            touches,
            touch_count,
            crushed: moved.crushed,
            pushed_by: moved.pushed_by.map(KasuriObstacle::from).unwrap_or_default(),
            reserved: [0; _],
        }
    }
}

/// Creates a mover that is on layer 0 and slides along walls. The shape must be convex, and is in
/// local space: its centre is an offset from `position`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_mover_new(
    shape: Option<&KasuriShape>,
    position: KasuriVec2,
    mover: Option<&mut MaybeUninit<*mut KasuriMover>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        create_object(require!(mover), || {
            // SAFETY: the caller follows the header's pointer rules.
            let shape = unsafe { require!(shape).get() }?;
            Ok(KasuriMover { inner: Mover::new(shape, position)? })
        })
    })
}

/// Frees a mover.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_free(mover: Option<Box<KasuriMover>>) {
    drop(mover);
}

/// Copies one mover into another, for rollback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_mover_copy(
    target: *mut KasuriMover,
    source: *const KasuriMover,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        unsafe {
            copy_object(target, source, |target, source| target.inner.clone_from(&source.inner))
        }
    })
}

/// Serializes a mover to a snapshot, which all later versions can load. If the buffer is too small,
/// no bytes are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_mover_to_bytes(
    mover: Option<&KasuriMover>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the caller follows the header's pointer rules.
    guard(error, || unsafe { save_snapshot(|| Ok(&require!(mover).inner), bytes, capacity, count) })
}

/// Creates a mover from a snapshot. The restored object gives the same results as the original.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_mover_from_bytes(
    bytes: *const u8,
    count: usize,
    mover: Option<&mut MaybeUninit<*mut KasuriMover>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the caller follows the header's pointer rules.
    guard(error, || unsafe {
        load_snapshot(bytes, count, require!(mover), |inner| KasuriMover { inner })
    })
}

/// Moves the body by as much of `motion` as the walls allow. A body that starts inside a wall is
/// first pushed out. A motion that is not finite is treated as zero.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_slide(
    mover: Option<&mut KasuriMover>,
    map: Option<&KasuriTileMap>,
    motion: KasuriVec2,
    moved: Option<&mut MaybeUninit<KasuriMoved>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let moved = require!(moved);
        moved.write(require!(mover).inner.slide(&require!(map).inner, motion).into());
        Ok(())
    })
}

/// Moves the body as `kasuri_mover_slide` does, and also treats the colliders that pass `filter` as
/// walls. If the body has its own collider in the world, exclude that with `kasuri_filter_except`
/// and update its position afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_slide_among(
    mover: Option<&mut KasuriMover>,
    map: Option<&KasuriTileMap>,
    world: Option<&KasuriWorld>,
    motion: KasuriVec2,
    filter: KasuriFilter,
    moved: Option<&mut MaybeUninit<KasuriMoved>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (map, world, moved) = (&require!(map).inner, &require!(world).inner, require!(moved));
        moved.write(require!(mover).inner.slide_among(map, world, motion, filter.get()?).into());
        Ok(())
    })
}

/// Gets a mover's position.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_position(
    mover: Option<&KasuriMover>,
    position: Option<&mut MaybeUninit<KasuriVec2>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(position).write(require!(mover).inner.position().into());
        Ok(())
    })
}

/// Teleports a mover, without testing for walls in between.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_position(
    mover: Option<&mut KasuriMover>,
    position: KasuriVec2,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(require!(mover).inner.set_position(position)?))
}

/// Gets a mover's shape in world space. Free the shape with `kasuri_shape_free`.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_shape(
    mover: Option<&KasuriMover>,
    shape: Option<&mut MaybeUninit<KasuriShape>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let shape = require!(shape);
        shape.write(KasuriShape::new_owned(&require!(mover).inner.shape()));
        Ok(())
    })
}

/// Replaces a mover's shape. If the new shape penetrates a wall, the next move pushes it out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_mover_set_shape(
    mover: Option<&mut KasuriMover>,
    shape: Option<&KasuriShape>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let shape = unsafe { require!(shape).get() }?;
        Ok(require!(mover).inner.set_shape(shape)?)
    })
}

/// Gets the rotation of a mover's shape.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_rotation(
    mover: Option<&KasuriMover>,
    rotation: Option<&mut MaybeUninit<KasuriRotation>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(rotation).write(require!(mover).inner.rotation().into());
        Ok(())
    })
}

/// Sets the rotation of a mover's shape about its local origin.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_rotation(
    mover: Option<&mut KasuriMover>,
    rotation: KasuriRotation,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(require!(mover).inner.set_rotation(rotation)?))
}

/// Gets the layers that a mover is on.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_layers(
    mover: Option<&KasuriMover>,
    layers: Option<&mut MaybeUninit<KasuriMask>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(layers).write(require!(mover).inner.layers().to_bits());
        Ok(())
    })
}

/// Sets the layers that a mover is on. A wall blocks the mover if it blocks any of these layers.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_layers(
    mover: Option<&mut KasuriMover>,
    layers: KasuriMask,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(mover).inner.set_layers(Mask::from_bits(layers));
        Ok(())
    })
}

/// Gets what a mover does when a wall blocks it.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_response(
    mover: Option<&KasuriMover>,
    response: Option<&mut MaybeUninit<KasuriResponse>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(response).write(match require!(mover).inner.response() {
            Response::Slide => KASURI_RESPONSE_SLIDE,
            Response::Stop => KASURI_RESPONSE_STOP,
            Response::Bounce => KASURI_RESPONSE_BOUNCE,
            other => unreachable!("the C interface lacks {other:?}"),
        });
        Ok(())
    })
}

/// Sets what a mover does when a wall blocks it.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_response(
    mover: Option<&mut KasuriMover>,
    response: KasuriResponse,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(mover).inner.set_response(match response {
            KASURI_RESPONSE_SLIDE => Response::Slide,
            KASURI_RESPONSE_STOP => Response::Stop,
            KASURI_RESPONSE_BOUNCE => Response::Bounce,
            _ => return Err(Failure::unknown("KasuriResponse", response)),
        });
        Ok(())
    })
}

/// Gets a mover's maximum corner correction distance.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_nudge(
    mover: Option<&KasuriMover>,
    distance: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(distance).write(require!(mover).inner.nudge());
        Ok(())
    })
}

/// Sets the maximum distance for corner correction: how far the mover may shift sideways to pass a
/// corner that it hits almost head-on. The default is 0.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_nudge(
    mover: Option<&mut KasuriMover>,
    distance: f32,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(require!(mover).inner.set_nudge(distance)?))
}

/// Gets the maximum distance that a mover may be pushed out of a wall. `found` is false if it has
/// not been set.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_max_push(
    mover: Option<&KasuriMover>,
    found: Option<&mut MaybeUninit<bool>>,
    distance: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        write_found(require!(mover).inner.max_push(), require!(found), require!(distance))
    })
}

/// Sets the maximum distance that a mover may be pushed out of a wall. If it needs a longer push,
/// it is crushed. The default is the longest side of its AABB or of a tile.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_max_push(
    mover: Option<&mut KasuriMover>,
    distance: f32,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(require!(mover).inner.set_max_push(distance)?))
}
