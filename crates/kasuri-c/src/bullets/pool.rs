//! A pool of bullets: its lifecycle, its frame and its lists.

use kasuri::bullets::{Bullet, BulletId, Instance, Pool, Repeat, Scanned};
use kasuri::{Aabb, Mask, Shape, Touch};

use super::pool_bullet::Payload;
use super::{KasuriBullet, KasuriRepeat};
use crate::KasuriVec2;
use crate::boundary::{
    Buffer, CallResult, Failure, SharedScratch, export, from_snapshot, mut_slice_arg, to_snapshot,
};

/// Stores and moves bullets, for games that have no bullet arrays of their own. In each frame, advance,
/// spawn, stop at walls, scan and then cull. All lists are in spawn order.
#[derive(Debug, Default)]
pub struct KasuriPool {
    pub(crate) inner: Pool<Payload>,
    /// The bullets that the last cull or cancel removed.
    removed: Vec<(BulletId, Bullet<Payload>)>,
    /// What the bullets hit when they were last stopped at obstacles.
    pub(crate) stopped: Vec<(BulletId, Touch)>,
    /// Scratch memory for counting grazes.
    scanned: Scanned<BulletId>,
    shared_scratch: SharedScratch,
}

/// The transform of one bullet, as 24 bytes that can be copied to a vertex buffer.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriInstance {
    /// The bullet's centre.
    pub position: KasuriVec2,
    /// The cosine and the sine of the direction that the bullet faces.
    pub direction: KasuriVec2,
    /// The bullet's radius.
    pub radius: f32,
    /// The bullet's kind.
    pub kind: u32,
}

impl From<&Instance> for KasuriInstance {
    #[inline]
    fn from(&Instance { position, direction, radius, kind }: &Instance) -> Self {
        let vector = |[x, y]: [f32; 2]| KasuriVec2 { x, y };
        Self { position: vector(position), direction: vector(direction), radius, kind }
    }
}

pub(super) const STALE: Failure = Failure::Core(kasuri::Error::StaleBullet);

pub(super) fn decode_id(bits: u64) -> CallResult<BulletId> {
    BulletId::from_bits(bits).ok_or(Failure::Stale("the id is 0, which no bullet has"))
}

/// Creates an empty pool.
#[export(pool)]
fn kasuri_pool_new() -> CallResult<Box<KasuriPool>> {
    Ok(Box::default())
}

/// Frees a pool.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_free(pool: Option<Box<KasuriPool>>) {
    drop(pool);
}

/// Copies one pool into another, for rollback. The copy generates the same bullet ids as the
/// source. The lists of the last cull and stop are copied too.
#[export]
fn kasuri_pool_copy(target: &mut KasuriPool, source: &KasuriPool) -> CallResult {
    target.inner.clone_from(&source.inner);
    target.removed.clone_from(&source.removed);
    target.stopped.clone_from(&source.stopped);
    Ok(())
}

/// Serializes a pool to a snapshot, which all later versions can load. If the buffer is too small,
/// no bytes are written.
#[export]
fn kasuri_pool_to_bytes(pool: &KasuriPool, bytes: Buffer<u8>) -> CallResult {
    to_snapshot(&pool.inner, bytes)
}

/// Creates a pool from a snapshot. The restored object gives the same results as the original.
#[export(pool)]
fn kasuri_pool_from_bytes(bytes: &[u8]) -> CallResult<Box<KasuriPool>> {
    Ok(Box::new(KasuriPool { inner: from_snapshot(bytes)?, ..KasuriPool::default() }))
}

/// Adds a bullet to a pool. `id` may be null.
#[export(id?)]
fn kasuri_pool_spawn(pool: &mut KasuriPool, bullet: &KasuriBullet) -> CallResult<u64> {
    Ok(pool.inner.spawn(bullet.to_core(None)?)?.to_bits())
}

/// Starts a frame: steers every bullet, moves it by `velocity * time`, and counts down its lifetime and
/// its harmless frames.
#[export]
fn kasuri_pool_advance(pool: &mut KasuriPool, time: f32) -> CallResult {
    Ok(pool.inner.advance(time)?)
}

/// Gets the bullet that has this id.
#[export(bullet)]
fn kasuri_pool_get(pool: &KasuriPool, id: u64) -> CallResult<KasuriBullet> {
    let id = decode_id(id)?;
    let stored = pool.inner.get(id).ok_or(STALE)?;
    Ok(KasuriBullet::from_core(id, &stored, *stored.user))
}

/// Overwrites the bullet that has the same id. Use this to steer, move or resize a bullet, or to
/// make it harmless. Its `KasuriSteering` does not change.
#[export]
fn kasuri_pool_set(pool: &mut KasuriPool, bullet: &KasuriBullet) -> CallResult {
    let pool = &mut pool.inner;
    let (payload, id) = (bullet.payload()?, decode_id(bullet.id)?);
    pool.edit(id, |stored| bullet.apply(stored))?;
    *pool.user_mut(id).ok_or(STALE)? = payload;
    Ok(())
}

/// Applies a repeat rule to the bullet's own tally, as `kasuri_repeat_counts` does. If the graze
/// counts, this updates the tally.
#[export(counts)]
fn kasuri_pool_counts(
    pool: &mut KasuriPool,
    id: u64,
    rule: KasuriRepeat,
    frame: u32,
) -> CallResult<bool> {
    let payload = pool.inner.user_mut(decode_id(id)?).ok_or(STALE)?;
    Ok(Repeat::from(rule).counts(&mut payload.tally, frame))
}

/// Sets the rule of `kasuri_pool_count_grazes`. By default, each bullet counts once for each player.
#[export]
fn kasuri_pool_set_graze_rule(pool: &mut KasuriPool, rule: KasuriRepeat) -> CallResult {
    pool.inner.set_graze_rule(rule.into());
    Ok(())
}

/// Applies the graze rule to the `count` ids in `grazes`, such as those from a scan. It records those
/// that count, moves them to the front in the same order, and sets `counted` to their number. The pool
/// has a tally for each bullet and each `player`, and each advance is one frame.
#[export(counted)]
fn kasuri_pool_count_grazes(
    pool: &mut KasuriPool,
    player: u32,
    grazes: *mut u64,
    count: usize,
) -> CallResult<usize> {
    // SAFETY: the caller follows the header's pointer rules.
    let grazes = unsafe { mut_slice_arg(grazes, count, "grazes") }?;
    let KasuriPool { inner, scanned, .. } = pool;
    scanned.grazes.clear();
    scanned.grazes.extend(grazes.iter().copied().filter_map(BulletId::from_bits));
    inner.count_grazes(player, scanned);
    grazes.iter_mut().zip(&scanned.grazes).for_each(|(slot, id)| *slot = id.to_bits());
    Ok(scanned.grazes.len())
}

/// Removes a bullet. Returns `KASURI_STATUS_STALE` if the bullet was already removed.
#[export]
fn kasuri_pool_remove(pool: &mut KasuriPool, id: u64) -> CallResult {
    pool.inner.remove(decode_id(id)?).map(drop).ok_or(STALE)
}

/// Removes the bullets that are completely outside an AABB, and those that have expired. Call this
/// after the frame's scans.
#[export]
fn kasuri_pool_cull(pool: &mut KasuriPool, bounds: Aabb) -> CallResult {
    Ok(pool.inner.cull(bounds, &mut pool.removed)?)
}

/// Removes the bullets that overlap a shape, such as a bomb's blast. Resistant bullets are not
/// removed.
#[export]
fn kasuri_pool_cancel(pool: &mut KasuriPool, shape: Shape) -> CallResult {
    pool.inner.cancel(shape, &mut pool.removed);
    Ok(())
}

/// The same as `kasuri_pool_cancel`, for the bullets in any of `groups`.
#[export]
fn kasuri_pool_cancel_groups(pool: &mut KasuriPool, shape: Shape, groups: Mask) -> CallResult {
    pool.inner.cancel_groups(shape, groups, &mut pool.removed);
    Ok(())
}

/// Lists the bullets that the last cull or cancel removed.
#[export]
fn kasuri_pool_removed(pool: &KasuriPool, bullets: Buffer<KasuriBullet>) -> CallResult {
    bullets.fill(
        pool.removed.iter().map(|(id, stored)| KasuriBullet::from_core(*id, stored, stored.user)),
    )
}

/// Lists all bullets in a pool, for example to draw them.
#[export]
fn kasuri_pool_bullets(pool: &KasuriPool, bullets: Buffer<KasuriBullet>) -> CallResult {
    bullets.fill(
        pool.inner.iter().map(|(id, stored)| KasuriBullet::from_core(id, &stored, *stored.user)),
    )
}

/// Lists the transform of each bullet, for instanced drawing, in the order of `kasuri_pool_bullets`.
#[export]
fn kasuri_pool_instances(pool: &KasuriPool, instances: Buffer<KasuriInstance>) -> CallResult {
    pool.shared_scratch.with(|found: &mut Vec<Instance>| {
        pool.inner.instances(found);
        instances.fill_from_slice(found)
    })
}

/// Gets the number of bullets in a pool.
#[export(count)]
fn kasuri_pool_count(pool: &KasuriPool) -> CallResult<usize> {
    Ok(pool.inner.len())
}

/// Removes all bullets from a pool. Their ids become stale and are not reused.
#[export]
fn kasuri_pool_clear(pool: &mut KasuriPool) -> CallResult {
    pool.inner.clear();
    Ok(())
}
