//! Spatial queries on a world: overlap, raycast, shape cast and closest collider.

use std::mem::MaybeUninit;

use kasuri::{Filter, Handle, Hit, Mask, Nearest};

use super::{KasuriHandle, KasuriMask, KasuriWorld, STALE, decode_handle};
use crate::boundary::{Buffer, CallResult, check_reserved, guard, write_found};
use crate::{KasuriContact, KasuriError, KasuriShape, KasuriStatus, KasuriVec2};

/// Selects the colliders that a query tests. Create it with `kasuri_filter` or
/// `kasuri_filter_except`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KasuriFilter {
    /// A collider to exclude, such as the one that casts the ray, or 0 for none.
    pub except: KasuriHandle,
    /// The layers to test.
    pub layers: KasuriMask,
    /// Reserved for later versions. Set it to all zeros.
    pub reserved: [u32; 5],
}

/// A hit on a collider, from a raycast or a shape cast.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriHit {
    /// The collider that was hit.
    pub handle: KasuriHandle,
    /// The time of impact, as a fraction of the motion from 0 to 1.
    pub time: f32,
    /// The unit normal from the moving shape into the collider. This is the opposite of the
    /// collider's surface normal.
    pub normal: KasuriVec2,
    /// The contact point at the time of impact.
    pub point: KasuriVec2,
}

/// The collider that is closest to a shape.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriNearest {
    /// The closest collider.
    pub handle: KasuriHandle,
    /// The distance between the shape and the collider. It is 0 if they touch or overlap.
    pub distance: f32,
    /// The point of the collider that is closest to the shape.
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
    pub(crate) fn get(self) -> CallResult<Filter> {
        check_reserved(self.reserved, "KasuriFilter")?;
        let all = Filter::new(Mask::from_bits(self.layers));
        Ok(Handle::from_bits(self.except).map_or(all, |handle| all.except(handle)))
    }
}

/// Lists the colliders that pass a filter and overlap a shape, sorted by handle. Touching is a hit.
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
        // SAFETY: the caller follows the header's pointer rules.
        let handles = unsafe { Buffer::new(handles, capacity, count, "handles") }?;
        // SAFETY: the caller follows the header's pointer rules.
        let (world, shape) = (require!(world), unsafe { require!(shape).get() }?);
        world.shared_scratch.with(|found: &mut Vec<Handle>| {
            world.inner.overlapping(shape, filter.get()?, found);
            handles.fill(found.iter().map(|handle| handle.to_bits()))
        })
    })
}

/// Raycast: finds the first collider between `from` and `from + motion` that passes the filter.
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
        write_found(
            require!(world).inner.ray(from, motion, filter.get()?),
            require!(found),
            require!(hit),
        )
    })
}

/// Raycast: lists every collider between `from` and `from + motion` that passes the filter, sorted
/// by time of impact, then by handle.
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
        // SAFETY: the caller follows the header's pointer rules.
        let hits = unsafe { Buffer::new(hits, capacity, count, "hits") }?;
        let world = require!(world);
        world.shared_scratch.with(|found: &mut Vec<Hit>| {
            world.inner.ray_all(from, motion, filter.get()?, found);
            hits.fill(found.iter().copied())
        })
    })
}

/// Shape cast: finds the first collider that a moving shape hits. A collider that the shape touches
/// at the start is hit at time 0, even if the shape moves away from it.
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
        // SAFETY: the caller follows the header's pointer rules.
        let shape = unsafe { require!(shape).get() }?;
        let first = require!(world).inner.cast(shape, motion, filter.get()?);
        write_found(first, require!(found), require!(hit))
    })
}

/// Shape cast: lists every collider that a moving shape hits, sorted by time of impact, then by
/// handle.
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
        // SAFETY: the caller follows the header's pointer rules.
        let hits = unsafe { Buffer::new(hits, capacity, count, "hits") }?;
        // SAFETY: the caller follows the header's pointer rules.
        let (world, shape) = (require!(world), unsafe { require!(shape).get() }?);
        world.shared_scratch.with(|found: &mut Vec<Hit>| {
            world.inner.cast_all(shape, motion, filter.get()?, found);
            hits.fill(found.iter().copied())
        })
    })
}

/// Finds the collider that is closest to a shape, within a distance of `range`. The range may be
/// infinite.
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
        // SAFETY: the caller follows the header's pointer rules.
        let shape = unsafe { require!(shape).get() }?;
        let first = require!(world).inner.nearest(shape, range, filter.get()?);
        write_found(first, require!(found), require!(nearest))
    })
}

/// Computes the contact between two colliders at their current poses, ignoring their layers and
/// masks. `found` is false if they do not touch. The normal points from `a` towards `b`.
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
        let (world, a, b) = (&require!(world).inner, decode_handle(a)?, decode_handle(b)?);
        if !world.contains(a) || !world.contains(b) {
            return Err(STALE);
        }
        write_found(world.contact(a, b), require!(found), require!(contact))
    })
}
