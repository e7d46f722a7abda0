use std::ops::Range;

use super::body::AsSweptCircle;
use super::classify::Classified;
use super::cull::Culler;
use super::source::Source;
use super::{Body, Bullets};
use crate::query::SweptShape;
use crate::util::bits::set_bits;

/// A bullet that hits the target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BulletHit<K = usize> {
    /// The bullet's index, or its id if it is in a pool.
    pub bullet: K,
    /// If either is swept, the time of impact as a fraction of the frame, from 0 to 1. Otherwise 0.
    pub time: f32,
}

/// The results of a [`scan`]. Keep one value and pass it in every frame, so that its memory is reused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scanned<K = usize> {
    /// The bullets that hit, in ascending order.
    pub hits: Vec<BulletHit<K>>,
    /// The bullets that come within the margin but do not hit, in ascending order.
    pub grazes: Vec<K>,
    parts: ThreadResults<K>,
}

impl<K> Default for Scanned<K> {
    fn default() -> Self {
        Self { hits: Vec::new(), grazes: Vec::new(), parts: ThreadResults(Vec::new()) }
    }
}

/// Each thread's results. This is scratch memory, and not part of the value.
#[derive(Clone)]
#[cfg_attr(not(feature = "parallel"), allow(dead_code, reason = "only threads use it"))]
struct ThreadResults<K>(Vec<(Vec<BulletHit<K>>, Vec<K>)>);

impl<K> PartialEq for ThreadResults<K> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<K> std::fmt::Debug for ThreadResults<K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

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
    scan_span(
        &target,
        margin,
        (&bullets, 0..bullets.len()),
        (&mut scanned.hits, &mut scanned.grazes),
    );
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

    let (count, minimum) = (bullets.len(), MIN_PARALLEL_BULLETS[usize::from(B::IS_IN_COLUMNS)]);
    let (Scanned { hits, grazes, parts: ThreadResults(parts) }, threads) =
        (&mut *scanned, crate::util::parts_for(count, minimum));
    if threads == 1 {
        return scan(target, margin, bullets, scanned);
    }
    parts.resize_with(threads.max(parts.len()), Default::default);
    parts[..threads].par_iter_mut().enumerate().for_each(|(part, (hits, grazes))| {
        let [start, end] = [part, part + 1].map(|part| count.min(part * count.div_ceil(threads)));
        // The lists of two threads must not share a cache line while they grow.
        let mut own = (std::mem::take(hits), std::mem::take(grazes));
        scan_span(&target, margin, (&bullets, start..end), (&mut own.0, &mut own.1));
        (*hits, *grazes) = own;
    });
    hits.clear();
    grazes.clear();
    for (own_hits, own_grazes) in &parts[..threads] {
        hits.extend_from_slice(own_hits);
        grazes.extend_from_slice(own_grazes);
    }
    // In a later frame, any one thread may find all of the results.
    for (own_hits, own_grazes) in parts {
        reserve_total(own_hits, hits.capacity());
        reserve_total(own_grazes, grazes.capacity());
    }
}

#[inline]
fn scan_span<B: Bullets>(
    target: &impl Body,
    margin: f32,
    (bullets, span): (&B, Range<usize>),
    (hits, grazes): (&mut Vec<BulletHit<B::Key>>, &mut Vec<B::Key>),
) {
    hits.clear();
    grazes.clear();
    target.with_sweep(|target| {
        let on_hit =
            |index: usize, time: f32| hits.push(BulletHit { bullet: bullets.key(index), time });
        visit(target, margin, (bullets, span), on_hit, |index| grazes.push(bullets.key(index)))
    });
}

/// Visits the indices of the hits in order, and those of the grazes in order. Returns `None` for a
/// target that can touch nothing.
#[inline]
pub(super) fn visit<B: Source>(
    target: &SweptShape<'_>,
    margin: f32,
    (bullets, span): (&B, Range<usize>),
    mut on_hit: impl FnMut(usize, f32),
    mut on_graze: impl FnMut(usize),
) -> Option<()> {
    let margin = if margin > 0.0 { margin.min(f32::MAX) } else { 0.0 };
    let mut decide = |indices: &[usize], Classified { hits, mut grazes, unsure }| {
        for lane in set_bits(hits | unsure) {
            let time = if hits >> lane & 1 == 1 {
                Some(0.0)
            } else {
                bullets.body(indices[lane]).with_sweep(|bullet| {
                    let time = bullet.hit_time(target);
                    grazes |= u64::from(
                        time.is_none() && margin > 0.0 && bullet.comes_within(target, margin),
                    ) << lane;
                    time
                })
            };
            if let Some(time) = time {
                on_hit(indices[lane], time);
            }
        }
        set_bits(grazes).for_each(|lane| on_graze(indices[lane]));
    };
    Culler::run(target, margin, B::IS_ROUND, &|take| bullets.feed(span.clone(), take), &mut decide)
}

/// With fewer bullets than this, [`par_scan`] stays on the calling thread. The second number is for columns,
/// and the first for all other layouts.
#[cfg(feature = "parallel")]
pub const MIN_PARALLEL_BULLETS: [usize; 2] = [60_000, 300_000];
