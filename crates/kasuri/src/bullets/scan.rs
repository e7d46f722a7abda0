//! One target against many bullets: the [cull](super::cull), then a filter, and then the exact test for the few
//! bullets that are close to the outline or the margin.

use std::ops::Range;

use super::adapters::circle_with_margin;
use super::body::{EVERYWHERE, Geometry, Parts, SweptCircle};
use super::classify::{Classified, EllipseBatch, NearBatch, RoundTarget, ScanTarget};
use super::cull::{BLOCK, Column, Region, for_each_batch};
use super::narrow_phase::{Proximity, closest_approach, exact, filtered};
use super::source::Source;
use super::{Body, BulletHit, Bullets, Scanned};
use crate::query::{Gap, SweptShape};
use crate::util::bits::set_bits;

/// Finds the bullets that hit a target, and those that only graze it by coming within `margin`.
/// `scanned` is cleared first. A margin of 0 or less finds no grazes.
///
/// Both results are as exact as [`overlaps`](crate::overlaps). If the target or the bullets are
/// [swept](super::Swept), they cover the whole frame, and a hit's time is that of a
/// [`cast`](crate::cast) of the bullet. Anything with a NaN, an infinity or a negative size touches
/// nothing.
///
/// ```
/// use kasuri::Circle;
/// use kasuri::bullets::{Swept, Scanned, scan};
///
/// let bullets = [Swept::circle([-100.0, 0.0], [100.0, 0.0], 7.0), Swept::circle([-100.0, 20.0], [100.0, 20.0], 7.0)];
/// let mut scanned = Scanned::default();
/// scan(Circle::new([10.0, 0.0], 3.0), 24.0, &bullets, &mut scanned);
/// assert_eq!((scanned.hits[0].bullet, scanned.hits[0].time), (0, 0.5));
/// assert_eq!(scanned.grazes, [1]);
/// ```
#[inline]
pub fn scan<B: Bullets>(target: impl Body, margin: f32, bullets: B, scanned: &mut Scanned<B::Key>) {
    scan_span(&target, margin, (&bullets, 0..bullets.len()), scanned);
    if !B::IS_SORTED {
        scanned.merge_keys();
    }
}

/// Runs a [`scan`] on any iterator, such as a linked list, a hash map or the query of an entity system. Each item is
/// a key of your choice and a body. The results are in the order of the items.
///
/// It reads one bullet at a time, so [`structs`](super::structs) is faster for a slice.
///
/// ```
/// use std::collections::BTreeMap;
///
/// use kasuri::Circle;
/// use kasuri::bullets::{Scanned, scan_iter};
///
/// let bullets = BTreeMap::from([("near", [4.0_f64, 0.0]), ("far", [400.0, 0.0])]);
/// let circles = bullets.iter().map(|(&name, &[x, y])| (name, Circle::new([x as f32, y as f32], 3.0)));
/// let mut scanned = Scanned::default();
/// scan_iter(Circle::new([0.0, 0.0], 2.0), 22.0, circles, &mut scanned);
/// assert_eq!((scanned.hits.len(), scanned.hits[0].bullet), (1, "near"));
/// ```
#[inline]
pub fn scan_iter<K: Copy, B: Body, T: Body>(
    target: T,
    margin: f32,
    bullets: impl IntoIterator<Item = (K, B)>,
    scanned: &mut Scanned<K>,
) {
    scanned.clear();
    let (margin, round) = (usable(margin), T::IS_ROUND.then(|| target.swept_circle()));
    let Some(region) = target.sweep_bounds().map(|bounds| Region::new(bounds, margin)) else {
        return;
    };
    bullets.into_iter().for_each(|(key, bullet)| {
        if region.may_hold(bullet.swept_circle(), B::IS_SWEPT) {
            let certain =
                round.and_then(|it| filtered(&bullet, it, margin, B::IS_SWEPT || T::IS_SWEPT));
            let proximity = certain.unwrap_or_else(|| exact(&bullet, &target, margin));
            scanned.add(key, proximity, || closest_approach(&bullet, &target, margin));
        }
    });
}

/// Runs a [`scan`] on the current rayon pool. It stays on the calling thread below 300,000 bullets in
/// columns, or 60,000 in another layout.
#[cfg(feature = "parallel")]
pub fn par_scan<B>(target: impl Body + Sync, margin: f32, bullets: B, scanned: &mut Scanned<B::Key>)
where
    B: Bullets<Key: Send> + Sync,
{
    use rayon::prelude::*;

    use crate::util::buffers::reserve_total;

    let (count, minimum) =
        (bullets.len(), MIN_PARALLEL_BULLETS[usize::from(bullets.is_in_columns())]);
    let threads = crate::util::parts_for(count, minimum);
    if threads == 1 {
        return scan(target, margin, bullets, scanned);
    }
    scanned.clear();
    let Scanned { hits, grazes, approaches, wants_approaches, parts } = &mut *scanned;
    parts.0.resize_with(threads.max(parts.0.len()), Default::default);
    parts.0[..threads].par_iter_mut().enumerate().for_each(|(index, part)| {
        let [start, end] =
            [index, index + 1].map(|index| count.min(index * count.div_ceil(threads)));
        // The lists of two threads must not share a cache line while they grow.
        let mut own = Scanned { wants_approaches: *wants_approaches, ..std::mem::take(part) };
        scan_span(&target, margin, (&bullets, start..end), &mut own);
        *part = own;
    });
    for part in &parts.0[..threads] {
        hits.extend_from_slice(&part.hits);
        grazes.extend_from_slice(&part.grazes);
        approaches.extend_from_slice(&part.approaches);
    }
    // In a later frame, any one thread may find all of the results.
    for part in &mut parts.0 {
        reserve_total(&mut part.hits, hits.capacity());
        reserve_total(&mut part.grazes, grazes.capacity());
        reserve_total(&mut part.approaches, approaches.capacity());
    }
    if !B::IS_SORTED {
        scanned.merge_keys();
    }
}

/// With fewer bullets than this, [`par_scan`] stays on the calling thread. The second number is for columns,
/// and the first for all other layouts.
#[cfg(feature = "parallel")]
#[doc(hidden)]
pub const MIN_PARALLEL_BULLETS: [usize; 2] = [60_000, 300_000];

/// A margin that is finite and not negative.
#[inline(always)]
fn usable(margin: f32) -> f32 {
    if margin > 0.0 { margin.min(f32::MAX) } else { 0.0 }
}

#[inline(always)]
fn margin_of<B: Source>(bullets: &B, index: usize, margin: f32) -> f32 {
    if B::HAS_MARGINS { usable(margin + bullets.margin(index)) } else { margin }
}

#[inline]
fn scan_span<B: Bullets>(
    target: &impl Body,
    margin: f32,
    (bullets, span): (&B, Range<usize>),
    scanned: &mut Scanned<B::Key>,
) {
    #[inline(never)]
    fn measure<B: Bullets>(
        target: &dyn Parts,
        margin: f32,
        bullets: &B,
        index: usize,
    ) -> Option<(f32, Gap)> {
        closest_approach(&bullets.body(index), target, margin_of(bullets, index, margin))
    }
    let margin = usable(margin);
    scanned.clear();
    visit(target, margin, (bullets, span), &mut |found| {
        scanned.hits.extend(
            found.hits().map(|(index, time)| BulletHit { bullet: bullets.key(index), time }),
        );
        for index in found.grazes() {
            scanned.add(bullets.key(index), Proximity::Graze, || {
                measure(target, margin, bullets, index)
            });
        }
    });
}

/// The results for one batch of bullets. Each mask has a bit for each of the `indices`.
pub(super) struct BatchResults<'a> {
    indices: &'a [usize],
    hits: u64,
    grazes: u64,
    times: &'a Column,
}

impl BatchResults<'_> {
    /// The index and the time of each hit, in order.
    #[inline(always)]
    pub(super) fn hits(&self) -> impl Iterator<Item = (usize, f32)> {
        set_bits(self.hits).map(|lane| (self.indices[lane], self.times[lane % BLOCK]))
    }

    #[inline(always)]
    fn grazes(&self) -> impl Iterator<Item = usize> {
        set_bits(self.grazes).map(|lane| self.indices[lane])
    }
}

pub(super) type Report<'a> = &'a mut dyn FnMut(&BatchResults<'_>);

/// Reports the results in order. The margin must be finite and not negative.
#[inline]
pub(super) fn visit<B: Source, T: Geometry>(
    target: &T,
    margin: f32,
    (bullets, span): (&B, Range<usize>),
    report: Report<'_>,
) {
    if T::IS_ROUND {
        visit_round(target.swept_circle(), margin, (bullets, span), report);
    } else if !T::IS_COMPOUND {
        target.for_each_part(
            || EVERYWHERE,
            #[inline(always)]
            |sweep| match sweep.start.as_circle() {
                Some(_) => {
                    visit_round(sweep.swept_circle(), margin, (bullets, span.clone()), report)
                }
                None => visit_other(sweep, margin, (bullets, span.clone()), report),
            },
        );
    } else if let Some(bounds) = target.sweep_bounds() {
        for_each_batch(bullets, span, &Region::new(bounds, margin), |indices| {
            let unsure = (0..)
                .zip(indices)
                .fold(0, |all, (lane, &index)| all | u64::from(bullets.keeps(index)) << lane);
            let decide = |index: usize| {
                exact(&bullets.body(index), target, margin_of(bullets, index, margin))
            };
            finish(indices, Classified { hits: 0, grazes: 0, unsure }, &decide, report);
        });
    }
}

/// A round target has closed forms, and needs no set-up.
#[inline(never)]
fn visit_round<B: Source>(
    circle: SweptCircle,
    margin: f32,
    (bullets, span): (&B, Range<usize>),
    report: Report<'_>,
) {
    let Some(bounds) = circle.bounds() else { return };
    let may_move = bullets.is_swept() || circle.from != circle.circle.center;
    let target = RoundTarget {
        circle,
        margin,
        may_move,
        bullets_are_round: bullets.is_round() && !B::HAS_MARGINS,
    };
    let has_ellipses = B::Body::MAY_BE_ELLIPSE && !bullets.is_round() && !B::HAS_MARGINS;
    let (batch, ellipses) = (&mut { NearBatch::EMPTY }, &mut { EllipseBatch::EMPTY });
    for_each_batch(
        bullets,
        span,
        &Region::new(bounds, margin),
        #[inline(always)]
        |indices| {
            gather(bullets, indices, batch, has_ellipses.then_some(ellipses));
            let classified = target.classify(batch, has_ellipses.then_some(ellipses));
            let decide = |index: usize| {
                let (body, margin) = (bullets.body(index), margin_of(bullets, index, margin));
                filtered(&body, circle, margin, may_move)
                    .unwrap_or_else(|| exact(&body, &circle, margin))
            };
            finish(indices, classified, &decide, report);
        },
    );
}

#[inline(never)]
fn visit_other<B: Source>(
    sweep: &SweptShape<'_>,
    margin: f32,
    (bullets, span): (&B, Range<usize>),
    report: Report<'_>,
) {
    let bounds = sweep.bounds();
    let Some(target) =
        ScanTarget::new(sweep, bounds, margin, bullets.is_round() && !B::HAS_MARGINS)
    else {
        return;
    };
    let (batch, parts) = (&mut { NearBatch::EMPTY }, &mut [bounds; _]);
    for_each_batch(bullets, span, &Region::of_sweep(sweep, bounds, margin, parts), |indices| {
        gather(bullets, indices, batch, None);
        let decide =
            |index: usize| exact(&bullets.body(index), sweep, margin_of(bullets, index, margin));
        finish(indices, target.classify(batch), &decide, report);
    });
}

#[cfg_attr(not(optimize_for_size), inline(always))]
fn gather<B: Source>(
    bullets: &B,
    indices: &[usize],
    batch: &mut NearBatch,
    mut ellipses: Option<&mut EllipseBatch>,
) {
    // The filters come first, so that their cache misses overlap, and their results need no branch.
    let lanes = (0..BLOCK).zip(indices);
    let mut real =
        lanes.fold(0, |all, (lane, &index)| all | u64::from(bullets.passes_filters(index)) << lane);
    for lane in set_bits(real).map(|lane| lane % BLOCK) {
        let (index, mut circle) = (indices[lane], bullets.circle(indices[lane]));
        if circle.circle.radius >= 0.0 {
            if B::HAS_MARGINS {
                circle = circle_with_margin(bullets, index);
            }
            batch.set(lane, circle, bullets.is_swept());
            if let Some(ellipses) = &mut ellipses {
                ellipses.set(lane, bullets.body(index).ellipse());
            }
        } else {
            real &= !(1 << lane);
        }
    }
    batch.real = real;
}

/// Decides the bullets that are unsure, and reports the batch.
#[cfg_attr(not(optimize_for_size), inline(always))]
fn finish(
    indices: &[usize],
    classified: Classified,
    decide: &dyn Fn(usize) -> Proximity,
    report: Report<'_>,
) {
    let (Classified { mut hits, mut grazes, unsure }, mut times) = (classified, [0.0; BLOCK]);
    for lane in set_bits(unsure) {
        match decide(indices[lane]) {
            Proximity::Hit(time) => (hits, times[lane % BLOCK]) = (hits | 1 << lane, time),
            other => grazes |= u64::from(other == Proximity::Graze) << lane,
        }
    }
    report(&BatchResults { indices, hits, grazes, times: &times });
}
