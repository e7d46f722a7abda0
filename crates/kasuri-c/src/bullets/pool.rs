use std::mem::MaybeUninit;

use kasuri::bullets::{Bullet, BulletId, Pool, Repeat, Tally};
use serde::{Deserialize, Serialize};

use super::{KasuriRepeat, KasuriTally};
use crate::boundary::{
    Buffer, CallResult, Failure, check_reserved, copy_object, create_object, guard, load_snapshot,
    save_snapshot, write_if_requested,
};
use crate::{KasuriAabb, KasuriError, KasuriShape, KasuriStatus, KasuriVec2};

/// Stores circular bullets that move in straight lines, for games that have no bullet arrays of
/// their own. In each frame, advance, spawn, scan and then cull. All lists are in spawn order.
#[derive(Debug, Default)]
pub struct KasuriPool {
    pub(super) inner: Pool<Payload>,
    /// The bullets that the last cull or cancel removed.
    removed: Vec<(BulletId, Bullet<Payload>)>,
}

/// The extra data of each bullet. Snapshots store it, so its fields must not change.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Payload {
    user: u64,
    tally: Tally,
}

/// The state of one bullet in a pool. All zeros describe a harmful, stationary point at the origin.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriBullet {
    /// The bullet's id, which is never 0 and is never reused. Spawning ignores this value.
    pub id: u64,
    /// User data. Kasuri stores it and does not interpret it.
    pub user: u64,
    /// The position of the bullet's centre.
    pub position: KasuriVec2,
    /// The position before the last advance. Spawning ignores this value. To teleport a bullet, set
    /// this together with `position`.
    pub previous: KasuriVec2,
    /// The displacement per unit of time.
    pub velocity: KasuriVec2,
    /// The grazes that `kasuri_pool_counts` has counted for this bullet.
    pub tally: KasuriTally,
    /// The bullet's radius.
    pub radius: f32,
    /// While this is above 0, the bullet neither hits nor grazes. Each advance subtracts 1, except
    /// from `UINT32_MAX`, which is permanent.
    pub harmless_frames: u32,
    /// If this is not 0, `kasuri_pool_cancel` does not remove the bullet.
    pub resistant: u8,
    /// Reserved for later versions. Kasuri writes zeros here, and a bullet that you create must
    /// have zeros.
    pub reserved: [u32; 5],
}

impl KasuriBullet {
    fn from_core<T>(id: BulletId, bullet: &Bullet<T>, Payload { user, tally }: Payload) -> Self {
        Self {
            id: id.to_bits(),
            user,
            position: bullet.position.into(),
            previous: bullet.previous.into(),
            velocity: bullet.velocity.into(),
            tally: tally.into(),
            radius: bullet.radius,
            harmless_frames: bullet.harmless_frames,
            resistant: bullet.resistant.into(),
            reserved: [0; _],
        }
    }

    fn payload(&self) -> CallResult<Payload> {
        check_reserved(self.reserved, "KasuriBullet")?;
        Ok(Payload { user: self.user, tally: self.tally.into() })
    }
}

const STALE: Failure = Failure::Core(kasuri::Error::StaleBullet);

fn decode_id(bits: u64) -> CallResult<BulletId> {
    BulletId::from_bits(bits).ok_or(Failure::Stale("the id is 0, which no bullet has"))
}

/// Creates an empty pool.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_new(
    pool: Option<&mut MaybeUninit<*mut KasuriPool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || create_object(require!(pool), || Ok(KasuriPool::default())))
}

/// Frees a pool.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_free(pool: Option<Box<KasuriPool>>) {
    drop(pool);
}

/// Copies one pool into another, for rollback. The copy generates the same bullet ids as the
/// source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_copy(
    target: *mut KasuriPool,
    source: *const KasuriPool,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        unsafe {
            copy_object(target, source, |target, source| target.inner.clone_from(&source.inner))
        }
    })
}

/// Serializes a pool to a snapshot, which all later versions can load. If the buffer is too small,
/// no bytes are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_to_bytes(
    pool: Option<&KasuriPool>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the caller follows the header's pointer rules.
    guard(error, || unsafe { save_snapshot(|| Ok(&require!(pool).inner), bytes, capacity, count) })
}

/// Creates a pool from a snapshot. The restored object gives the same results as the original.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_from_bytes(
    bytes: *const u8,
    count: usize,
    pool: Option<&mut MaybeUninit<*mut KasuriPool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the caller follows the header's pointer rules.
    guard(error, || unsafe {
        load_snapshot(bytes, count, require!(pool), |inner| KasuriPool {
            inner,
            removed: Vec::new(),
        })
    })
}

/// Adds a bullet to a pool. `id` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_spawn(
    pool: Option<&mut KasuriPool>,
    bullet: Option<&KasuriBullet>,
    id: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let bullet = require!(bullet);
        let stored = Bullet::new(bullet.position, bullet.radius)
            .velocity(bullet.velocity)
            .user(bullet.payload()?);
        let stored =
            stored.harmless_frames(bullet.harmless_frames).resistant(bullet.resistant != 0);
        write_if_requested(id, require!(pool).inner.spawn(stored)?.to_bits());
        Ok(())
    })
}

/// Starts a frame: moves every bullet by `velocity * time`, and decrements its harmless frames.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_advance(
    pool: Option<&mut KasuriPool>,
    time: f32,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(require!(pool).inner.advance(time)?))
}

/// Gets the bullet that has this id.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_get(
    pool: Option<&KasuriPool>,
    id: u64,
    bullet: Option<&mut MaybeUninit<KasuriBullet>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let id = decode_id(id)?;
        let stored = require!(pool).inner.get(id).ok_or(STALE)?;
        require!(bullet).write(KasuriBullet::from_core(id, &stored, *stored.user));
        Ok(())
    })
}

/// Overwrites the bullet that has the same id. Use this to steer, move or resize a bullet, or to
/// make it harmless.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_set(
    pool: Option<&mut KasuriPool>,
    bullet: Option<&KasuriBullet>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (pool, bullet) = (&mut require!(pool).inner, require!(bullet));
        let (payload, id) = (bullet.payload()?, decode_id(bullet.id)?);
        pool.edit(id, |stored| {
            (stored.position, stored.previous) = (bullet.position.into(), bullet.previous.into());
            (stored.velocity, stored.radius) = (bullet.velocity.into(), bullet.radius);
            (stored.harmless_frames, stored.resistant) =
                (bullet.harmless_frames, bullet.resistant != 0);
        })?;
        *pool.user_mut(id).ok_or(STALE)? = payload;
        Ok(())
    })
}

/// Applies a repeat rule to the bullet's own tally, as `kasuri_repeat_counts` does. If the graze
/// counts, this updates the tally.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_counts(
    pool: Option<&mut KasuriPool>,
    id: u64,
    rule: KasuriRepeat,
    frame: u32,
    counts: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (counts, payload) =
            (require!(counts), require!(pool).inner.user_mut(decode_id(id)?).ok_or(STALE)?);
        counts.write(Repeat::from(rule).counts(&mut payload.tally, frame));
        Ok(())
    })
}

/// Removes a bullet. Returns `KASURI_STATUS_STALE` if the bullet was already removed.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_remove(
    pool: Option<&mut KasuriPool>,
    id: u64,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || require!(pool).inner.remove(decode_id(id)?).map(drop).ok_or(STALE))
}

/// Removes the bullets that are completely outside an AABB. Call this after the frame's scans.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_cull(
    pool: Option<&mut KasuriPool>,
    bounds: KasuriAabb,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let KasuriPool { inner, removed } = require!(pool);
        Ok(inner.cull(bounds.into(), removed)?)
    })
}

/// Removes the bullets that overlap a shape, such as a bomb's blast. Resistant bullets are not
/// removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_cancel(
    pool: Option<&mut KasuriPool>,
    shape: Option<&KasuriShape>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let KasuriPool { inner, removed } = require!(pool);
        // SAFETY: the caller follows the header's pointer rules.
        let shape = unsafe { require!(shape).get() }?;
        inner.cancel(shape, removed);
        Ok(())
    })
}

/// Lists the bullets that the last cull or cancel removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_removed(
    pool: Option<&KasuriPool>,
    bullets: *mut KasuriBullet,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let bullets = unsafe { Buffer::new(bullets, capacity, count, "bullets") }?;
        bullets.fill(
            require!(pool)
                .removed
                .iter()
                .map(|(id, stored)| KasuriBullet::from_core(*id, stored, stored.user)),
        )
    })
}

/// Lists all bullets in a pool, for example to draw them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_bullets(
    pool: Option<&KasuriPool>,
    bullets: *mut KasuriBullet,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let bullets = unsafe { Buffer::new(bullets, capacity, count, "bullets") }?;
        bullets.fill(
            require!(pool)
                .inner
                .iter()
                .map(|(id, stored)| KasuriBullet::from_core(id, &stored, *stored.user)),
        )
    })
}

/// Gets the number of bullets in a pool.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_count(
    pool: Option<&KasuriPool>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(count).write(require!(pool).inner.len());
        Ok(())
    })
}

/// Removes all bullets from a pool. Their ids become stale and are not reused.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_clear(
    pool: Option<&mut KasuriPool>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(pool).inner.clear();
        Ok(())
    })
}
