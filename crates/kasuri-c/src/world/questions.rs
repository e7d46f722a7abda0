//! Questions about a place or a way.

use std::mem::MaybeUninit;

use kasuri::{Filter, Handle, Hit, Mask, Nearest};

use super::{KasuriHandle, KasuriMask, KasuriWorld, STALE, handle_of};
use crate::boundary::{Buffer, Outcome, answer, check_reserved, guard};
use crate::{KasuriContact, KasuriError, KasuriShape, KasuriStatus, KasuriVec2};

/// Which colliders a question looks at. `kasuri_filter` and `kasuri_filter_except` make one.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KasuriFilter {
    /// One to leave out, such as the one who asks, or 0.
    pub except: KasuriHandle,
    /// The layers to look at.
    pub layers: KasuriMask,
    /// For later versions. It must be all zeros.
    pub reserved: [u32; 5],
}

/// A collider that a ray or a moving shape hits.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriHit {
    /// The collider.
    pub handle: KasuriHandle,
    /// The share of the motion that has been made by then, from 0 to 1.
    pub time: f32,
    /// A unit vector from the moving shape towards the collider.
    pub normal: KasuriVec2,
    /// Where they touch.
    pub point: KasuriVec2,
}

/// The collider that is nearest to a shape.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriNearest {
    /// The collider.
    pub handle: KasuriHandle,
    /// The distance between the two, which is 0 if they touch.
    pub distance: f32,
    /// The point of the collider that is nearest to the shape.
    pub point: KasuriVec2,
}

impl From<Hit> for KasuriHit {
    fn from(Hit { handle, time, normal, point, .. }: Hit) -> Self {
        Self { handle: handle.to_bits(), time, normal: normal.into(), point: point.into() }
    }
}

impl From<Nearest> for KasuriNearest {
    fn from(Nearest { handle, distance, point, .. }: Nearest) -> Self {
        Self { handle: handle.to_bits(), distance, point: point.into() }
    }
}

impl KasuriFilter {
    #[inline]
    pub(crate) fn get(self) -> Outcome<Filter> {
        check_reserved(self.reserved, "KasuriFilter")?;
        let all = Filter::new(Mask::from_bits(self.layers));
        Ok(Handle::from_bits(self.except).map_or(all, |handle| all.except(handle)))
    }
}

/// The colliders that pass a filter and touch a shape, in the order of their handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_overlapping(
    world: Option<&KasuriWorld>,
    shape: Option<&KasuriShape>,
    filter: KasuriFilter,
    handles: *mut KasuriHandle,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let handles = unsafe { Buffer::new(handles, capacity, count, "handles") }?;
        // SAFETY: the header's contract.
        let (world, shape) = (need!(world), unsafe { need!(shape).get() }?);
        world.shared.with(|found: &mut Vec<Handle>| {
            world.inner.overlapping(shape, filter.get()?, found);
            handles.fill(found.iter().map(|handle| handle.to_bits()))
        })
    })
}

/// The first collider on the way from `from` to `from + motion`, if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_ray(
    world: Option<&KasuriWorld>,
    from: KasuriVec2,
    motion: KasuriVec2,
    filter: KasuriFilter,
    found: Option<&mut MaybeUninit<bool>>,
    hit: Option<&mut MaybeUninit<KasuriHit>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        answer(need!(world).inner.ray(from, motion, filter.get()?), need!(found), need!(hit))
    })
}

/// Every collider on that way, ordered by time and then by handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_ray_all(
    world: Option<&KasuriWorld>,
    from: KasuriVec2,
    motion: KasuriVec2,
    filter: KasuriFilter,
    hits: *mut KasuriHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let hits = unsafe { Buffer::new(hits, capacity, count, "hits") }?;
        let world = need!(world);
        world.shared.with(|found: &mut Vec<Hit>| {
            world.inner.ray_all(from, motion, filter.get()?, found);
            hits.fill(found.iter().copied())
        })
    })
}

/// The first collider that a shape hits while it moves, if there is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_cast(
    world: Option<&KasuriWorld>,
    shape: Option<&KasuriShape>,
    motion: KasuriVec2,
    filter: KasuriFilter,
    found: Option<&mut MaybeUninit<bool>>,
    hit: Option<&mut MaybeUninit<KasuriHit>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        let first = need!(world).inner.cast(shape, motion, filter.get()?);
        answer(first, need!(found), need!(hit))
    })
}

/// Every collider that it hits, ordered by time and then by handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_cast_all(
    world: Option<&KasuriWorld>,
    shape: Option<&KasuriShape>,
    motion: KasuriVec2,
    filter: KasuriFilter,
    hits: *mut KasuriHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let hits = unsafe { Buffer::new(hits, capacity, count, "hits") }?;
        // SAFETY: the header's contract.
        let (world, shape) = (need!(world), unsafe { need!(shape).get() }?);
        world.shared.with(|found: &mut Vec<Hit>| {
            world.inner.cast_all(shape, motion, filter.get()?, found);
            hits.fill(found.iter().copied())
        })
    })
}

/// The collider that is nearest to a shape, if one is within `range`, which may be infinite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_world_nearest(
    world: Option<&KasuriWorld>,
    shape: Option<&KasuriShape>,
    range: f32,
    filter: KasuriFilter,
    found: Option<&mut MaybeUninit<bool>>,
    nearest: Option<&mut MaybeUninit<KasuriNearest>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        let first = need!(world).inner.nearest(shape, range, filter.get()?);
        answer(first, need!(found), need!(nearest))
    })
}

/// The contact of two colliders where they now are, whatever their layers, if they touch.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_world_contact(
    world: Option<&KasuriWorld>,
    a: KasuriHandle,
    b: KasuriHandle,
    found: Option<&mut MaybeUninit<bool>>,
    contact: Option<&mut MaybeUninit<KasuriContact>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (world, a, b) = (&need!(world).inner, handle_of(a)?, handle_of(b)?);
        if !world.contains(a) || !world.contains(b) {
            return Err(STALE);
        }
        answer(world.contact(a, b), need!(found), need!(contact))
    })
}
