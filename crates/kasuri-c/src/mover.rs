//! Moving a body among walls.

use std::mem::MaybeUninit;

use kasuri::{Mask, Moved, Mover, Response};

use crate::boundary::{Failure, answer, copy, guard, hand_over, load, save};
use crate::{
    KasuriError, KasuriFilter, KasuriMask, KasuriObstacle, KasuriRotation, KasuriShape,
    KasuriStatus, KasuriTileMap, KasuriVec2, KasuriWorld,
};

/// A convex body that moves among walls. It stops flush, with no skin, and never snags on a seam or
/// passes through a wall.
#[derive(Debug)]
pub struct KasuriMover {
    inner: Mover,
}

/// One of the `KASURI_RESPONSE_` numbers: what a mover does when a wall blocks it.
pub type KasuriResponse = u32;
/// It goes on along the wall. This is the default.
pub const KASURI_RESPONSE_SLIDE: KasuriResponse = 0;
/// It stays there.
pub const KASURI_RESPONSE_STOP: KasuriResponse = 1;
/// It goes on in the mirrored direction.
pub const KASURI_RESPONSE_BOUNCE: KasuriResponse = 2;

/// An obstacle that blocked a move.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KasuriTouch {
    /// What it is.
    pub obstacle: KasuriObstacle,
    /// A unit vector from the body towards it.
    pub normal: KasuriVec2,
}

/// How a move went.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriMoved {
    /// Where the body now is.
    pub position: KasuriVec2,
    /// The part of the motion that it could not make.
    pub left: KasuriVec2,
    /// The motion as it ended: along the wall, mirrored, or zero. Keep it if the body has momentum.
    pub onward: KasuriVec2,
    /// How far it was pushed out of a wall before it moved.
    pub push: KasuriVec2,
    /// What blocked it, in the order in which it did.
    pub touches: [KasuriTouch; 8],
    /// How many of `touches` are in use.
    pub touch_count: u32,
    /// Whether no push within its maximum frees it without passing a wall. It has then not moved, and
    /// `touches` holds what it overlaps.
    pub crushed: bool,
    /// What pushed or crushed it: the obstacle that it was deepest in. Its `kind` is 0 if there was none.
    pub pushed_by: KasuriObstacle,
    /// For later versions. It is written as zeros.
    pub reserved: [u32; 2],
}

impl From<Moved> for KasuriMoved {
    fn from(moved: Moved) -> Self {
        let (mut touches, mut touch_count) = ([KasuriTouch::default(); _], 0);
        for (place, touch) in touches.iter_mut().zip(moved.touches()) {
            *place = KasuriTouch { obstacle: touch.obstacle.into(), normal: touch.normal.into() };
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

/// Makes a body on layer 0 that slides. Its shape is convex, and is given around its own origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_mover_new(
    shape: Option<&KasuriShape>,
    position: KasuriVec2,
    mover: Option<&mut MaybeUninit<*mut KasuriMover>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        hand_over(need!(mover), || {
            // SAFETY: the header's contract.
            let shape = unsafe { need!(shape).get() }?;
            Ok(KasuriMover { inner: Mover::new(shape, position)? })
        })
    })
}

/// Frees a mover.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_free(mover: Option<Box<KasuriMover>>) {
    drop(mover);
}

/// Makes one mover a copy of another, for rollback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_mover_copy(
    target: *mut KasuriMover,
    source: *const KasuriMover,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { copy(target, source, |target, source| target.inner.clone_from(&source.inner)) }
    })
}

/// Writes a snapshot of a mover, which every later version can load. Nothing is written unless all of
/// it fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_mover_to_bytes(
    mover: Option<&KasuriMover>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe { save(|| Ok(&need!(mover).inner), bytes, capacity, count) })
}

/// Makes a mover from its snapshot. It goes on with the same results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_mover_from_bytes(
    bytes: *const u8,
    count: usize,
    mover: Option<&mut MaybeUninit<*mut KasuriMover>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe { load(bytes, count, need!(mover), |inner| KasuriMover { inner }) })
}

/// Moves by as much of `motion` as the walls allow. A body that starts in a wall first leaves it. A
/// motion that is not finite counts as none.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_slide(
    mover: Option<&mut KasuriMover>,
    map: Option<&KasuriTileMap>,
    motion: KasuriVec2,
    moved: Option<&mut MaybeUninit<KasuriMoved>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let moved = need!(moved);
        moved.write(need!(mover).inner.slide(&need!(map).inner, motion).into());
        Ok(())
    })
}

/// The same, with the world's colliders that pass a filter as walls too. If the body has a collider of
/// its own there, leave that out with `kasuri_filter_except`, and move it afterwards.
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
        let (map, world, moved) = (&need!(map).inner, &need!(world).inner, need!(moved));
        moved.write(need!(mover).inner.slide_among(map, world, motion, filter.get()?).into());
        Ok(())
    })
}

/// Where it is.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_position(
    mover: Option<&KasuriMover>,
    position: Option<&mut MaybeUninit<KasuriVec2>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(position).write(need!(mover).inner.position().into());
        Ok(())
    })
}

/// Puts it somewhere, whatever lies between.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_position(
    mover: Option<&mut KasuriMover>,
    position: KasuriVec2,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(mover).inner.set_position(position)?))
}

/// Its shape where it now is. Free that with `kasuri_shape_free`.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_shape(
    mover: Option<&KasuriMover>,
    shape: Option<&mut MaybeUninit<KasuriShape>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let shape = need!(shape);
        shape.write(KasuriShape::owning(&need!(mover).inner.shape()));
        Ok(())
    })
}

/// Replaces its shape. If that is in a wall, the next move leaves it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_mover_set_shape(
    mover: Option<&mut KasuriMover>,
    shape: Option<&KasuriShape>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        Ok(need!(mover).inner.set_shape(shape)?)
    })
}

/// How its shape is turned.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_rotation(
    mover: Option<&KasuriMover>,
    rotation: Option<&mut MaybeUninit<KasuriRotation>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(rotation).write(need!(mover).inner.rotation().into());
        Ok(())
    })
}

/// Turns its shape about its origin.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_rotation(
    mover: Option<&mut KasuriMover>,
    rotation: KasuriRotation,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(mover).inner.set_rotation(rotation)?))
}

/// Its layers.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_layers(
    mover: Option<&KasuriMover>,
    layers: Option<&mut MaybeUninit<KasuriMask>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(layers).write(need!(mover).inner.layers().to_bits());
        Ok(())
    })
}

/// Sets its layers. The walls that block any of them block it.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_layers(
    mover: Option<&mut KasuriMover>,
    layers: KasuriMask,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(mover).inner.set_layers(Mask::from_bits(layers));
        Ok(())
    })
}

/// What it does when a wall blocks it.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_response(
    mover: Option<&KasuriMover>,
    response: Option<&mut MaybeUninit<KasuriResponse>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(response).write(match need!(mover).inner.response() {
            Response::Slide => KASURI_RESPONSE_SLIDE,
            Response::Stop => KASURI_RESPONSE_STOP,
            Response::Bounce => KASURI_RESPONSE_BOUNCE,
            other => unreachable!("the C interface lacks {other:?}"),
        });
        Ok(())
    })
}

/// Sets what it does when a wall blocks it.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_response(
    mover: Option<&mut KasuriMover>,
    response: KasuriResponse,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(mover).inner.set_response(match response {
            KASURI_RESPONSE_SLIDE => Response::Slide,
            KASURI_RESPONSE_STOP => Response::Stop,
            KASURI_RESPONSE_BOUNCE => Response::Bounce,
            _ => return Err(Failure::unknown("KasuriResponse", response)),
        });
        Ok(())
    })
}

/// How far it may sidestep.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_nudge(
    mover: Option<&KasuriMover>,
    distance: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(distance).write(need!(mover).inner.nudge());
        Ok(())
    })
}

/// Lets it sidestep by up to this distance round a corner that it meets nearly head-on. The default is
/// 0.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_nudge(
    mover: Option<&mut KasuriMover>,
    distance: f32,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(mover).inner.set_nudge(distance)?))
}

/// How far it may be pushed out of a wall, if that has been set.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_max_push(
    mover: Option<&KasuriMover>,
    found: Option<&mut MaybeUninit<bool>>,
    distance: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || answer(need!(mover).inner.max_push(), need!(found), need!(distance)))
}

/// Sets how far it may be pushed out of a wall before it is crushed. The default is the longest side of
/// its bounds or of a tile.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_mover_set_max_push(
    mover: Option<&mut KasuriMover>,
    distance: f32,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(mover).inner.set_max_push(distance)?))
}
