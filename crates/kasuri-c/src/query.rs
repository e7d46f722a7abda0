//! The four questions about two shapes.

use std::mem::MaybeUninit;

use kasuri::{Contact, Impact};

use crate::boundary::{answer, guard};
use crate::{KasuriError, KasuriShape, KasuriStatus, KasuriVec2};

/// How far apart two shapes are, and where.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriGap {
    /// It is 0 if they touch or overlap, and only then.
    pub distance: f32,
    /// The point of the first shape that is nearest to the second.
    pub point_a: KasuriVec2,
    /// The point of the second shape that is nearest to the first.
    pub point_b: KasuriVec2,
}

/// How two shapes touch or overlap.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriContact {
    /// How far the second must move along `normal` to only touch the first. It is 0 for a pure touch.
    pub depth: f32,
    /// A unit vector from the first shape towards the second.
    pub normal: KasuriVec2,
    /// Where the first shape reaches furthest into the second.
    pub point: KasuriVec2,
}

/// When and how two moving shapes first touch.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriImpact {
    /// The share of the motion that has been made by then, from 0 to 1.
    pub time: f32,
    /// A unit vector from the first shape towards the second.
    pub normal: KasuriVec2,
    /// Where they touch.
    pub point: KasuriVec2,
}

impl From<Contact> for KasuriContact {
    fn from(Contact { depth, normal, point, .. }: Contact) -> Self {
        Self { depth, normal: normal.into(), point: point.into() }
    }
}

impl From<Impact> for KasuriImpact {
    fn from(Impact { time, normal, point, .. }: Impact) -> Self {
        Self { time, normal: normal.into(), point: point.into() }
    }
}

/// Whether two shapes touch or overlap. The answer is exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_overlaps(
    a: Option<&KasuriShape>,
    b: Option<&KasuriShape>,
    overlaps: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let is_hit = unsafe { kasuri::overlaps(need!(a).get()?, need!(b).get()?) };
        need!(overlaps).write(is_hit);
        Ok(())
    })
}

/// The distance between two shapes, and their nearest points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_distance(
    a: Option<&KasuriShape>,
    b: Option<&KasuriShape>,
    gap: Option<&mut MaybeUninit<KasuriGap>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let (a, b) = unsafe { (need!(a).get()?, need!(b).get()?) };
        let kasuri::Gap { distance, point_a, point_b, .. } = kasuri::distance(a, b);
        need!(gap).write(KasuriGap { distance, point_a: point_a.into(), point_b: point_b.into() });
        Ok(())
    })
}

/// How deep two shapes overlap, which way and where, if they touch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_contact(
    a: Option<&KasuriShape>,
    b: Option<&KasuriShape>,
    found: Option<&mut MaybeUninit<bool>>,
    contact: Option<&mut MaybeUninit<KasuriContact>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let (a, b) = unsafe { (need!(a).get()?, need!(b).get()?) };
        answer(kasuri::contact(a, b), need!(found), need!(contact))
    })
}

/// When two shapes first touch while each moves in a straight line, if they do. Nothing tunnels. A ray is
/// a moving point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_cast(
    a: Option<&KasuriShape>,
    motion_a: KasuriVec2,
    b: Option<&KasuriShape>,
    motion_b: KasuriVec2,
    found: Option<&mut MaybeUninit<bool>>,
    impact: Option<&mut MaybeUninit<KasuriImpact>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let (a, b) = unsafe { (need!(a).get()?, need!(b).get()?) };
        let first = kasuri::cast(a, motion_a, b, motion_b);
        answer(first, need!(found), need!(impact))
    })
}
