use std::ops::Range;

use super::body::Trackable;
use super::sieve::Sieve;
use super::source::Source;
use super::verdict::Verdicts;
use super::{Body, Bullets};
use crate::math::bits::ones;
use crate::query::Sweep;

/// A bullet that hits the target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BulletHit<K = usize> {
    /// Its index, or in a pool its id.
    pub bullet: K,
    /// If either is swept, the share of the frame at which they first touched, from 0 to 1.
    /// Otherwise 0.
    pub time: f32,
}

/// What a [`scan`] finds. Keep one and pass it every frame, so that its memory is reused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scanned<K = usize> {
    /// The bullets that hit, in ascending order.
    pub hits: Vec<BulletHit<K>>,
    /// The bullets that come within the margin and do not hit, in ascending order.
    pub grazes: Vec<K>,
    parts: Parts<K>,
}

impl<K> Default for Scanned<K> {
    fn default() -> Self {
        Self { hits: Vec::new(), grazes: Vec::new(), parts: Parts(Vec::new()) }
    }
}

/// What each thread has found. It is scratch space, and no part of the value.
#[derive(Clone)]
#[cfg_attr(not(feature = "parallel"), allow(dead_code, reason = "only threads use it"))]
struct Parts<K>(Vec<(Vec<BulletHit<K>>, Vec<K>)>);

impl<K> PartialEq for Parts<K> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<K> std::fmt::Debug for Parts<K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

/// Replaces the contents of `scanned` with the bullets that hit a target, and those that only graze
/// it: they come within `margin` of it. A margin that is not above 0 finds no grazes.
///
/// Both answers are as exact as [`overlaps`](crate::overlaps). If the target or the bullets are
/// [swept](super::Swept), they are about the whole frame, and a hit's time is that of a
/// [`cast`](crate::cast) of the bullet. Whatever has a NaN, an infinity or a negative size touches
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

/// The same as [`scan`], on the threads of the current rayon pool. It stays on this thread below some
/// hundred thousand bullets in columns, or some ten thousand in another form.
#[cfg(feature = "parallel")]
pub fn par_scan<B>(target: impl Body + Sync, margin: f32, bullets: B, scanned: &mut Scanned<B::Key>)
where
    B: Bullets<Key: Send> + Sync,
{
    use rayon::prelude::*;

    use crate::memory::make_room;

    let (count, least) = (bullets.len(), if B::IS_IN_COLUMNS { 150_000 } else { 30_000 });
    let (Scanned { hits, grazes, parts: Parts(parts) }, threads) =
        (&mut *scanned, crate::threads::parts_for(count, least));
    if threads == 1 {
        return scan(target, margin, bullets, scanned);
    }
    parts.resize_with(threads.max(parts.len()), Default::default);
    parts[..threads].par_iter_mut().enumerate().for_each(|(part, (hits, grazes))| {
        let [start, end] = [part, part + 1].map(|part| count.min(part * count.div_ceil(threads)));
        // The lists of two threads must not grow in one cache line.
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
    // In a later frame, any one thread may find them all.
    for (own_hits, own_grazes) in parts {
        make_room(own_hits, hits.capacity());
        make_room(own_grazes, grazes.capacity());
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

/// Visits the indices of the hits in order, and so those of the grazes. It is `None` for a target
/// that can touch nothing.
#[inline]
pub(super) fn visit<B: Source>(
    target: &Sweep<'_>,
    margin: f32,
    (bullets, span): (&B, Range<usize>),
    mut on_hit: impl FnMut(usize, f32),
    mut on_graze: impl FnMut(usize),
) -> Option<()> {
    let margin = if margin > 0.0 { margin.min(f32::MAX) } else { 0.0 };
    let mut judge = |indices: &[usize], Verdicts { hits, mut grazes, unsure }| {
        for place in ones(hits | unsure) {
            let time = if hits >> place & 1 == 1 {
                Some(0.0)
            } else {
                bullets.body(indices[place]).with_sweep(|bullet| {
                    let time = bullet.hit_time(target);
                    grazes |= u64::from(
                        time.is_none() && margin > 0.0 && bullet.comes_within(target, margin),
                    ) << place;
                    time
                })
            };
            if let Some(time) = time {
                on_hit(indices[place], time);
            }
        }
        ones(grazes).for_each(|place| on_graze(indices[place]));
    };
    Sieve::run(target, margin, B::IS_ROUND, &|take| bullets.feed(span.clone(), take), &mut judge)
}
