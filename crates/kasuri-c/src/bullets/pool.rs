use std::mem::MaybeUninit;

use kasuri::bullets::{Bullet, BulletId, Pool, Repeat, Tally};
use serde::{Deserialize, Serialize};

use super::{KasuriRepeat, KasuriTally};
use crate::boundary::{
    Buffer, Failure, Outcome, check_reserved, copy, guard, hand_over, load, offer, save,
};
use crate::{KasuriAabb, KasuriError, KasuriShape, KasuriStatus, KasuriVec2};

/// Round bullets that fly straight, for games that have no arrays of their own yet. A frame is: advance,
/// spawn, scan, cull. All lists are in the order of spawning.
#[derive(Debug, Default)]
pub struct KasuriPool {
    pub(super) inner: Pool<Cargo>,
    /// Those of the last cull or cancel.
    removed: Vec<(BulletId, Bullet<Cargo>)>,
}

/// What each bullet carries. It is a part of snapshots, so it must not change.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Cargo {
    user: u64,
    tally: Tally,
}

/// A bullet as it goes into a pool and comes out. All zeros are a harmful point at rest.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KasuriBullet {
    /// Its id, which is never 0 and never used again. Spawning ignores it.
    pub id: u64,
    /// A number of the game's own.
    pub user: u64,
    /// Where its centre is.
    pub position: KasuriVec2,
    /// Where it was before the last advance. Spawning ignores it; for a teleport, set it too.
    pub previous: KasuriVec2,
    /// How far it goes in a unit of time.
    pub velocity: KasuriVec2,
    /// What `kasuri_pool_counts` has counted.
    pub tally: KasuriTally,
    /// Its radius.
    pub radius: f32,
    /// It neither hits nor grazes while this is above 0. Each advance takes one off, unless it is
    /// `UINT32_MAX`.
    pub harmless_frames: u32,
    /// Unless this is 0, `kasuri_pool_cancel` spares it.
    pub resistant: u8,
    /// For later versions. It is written as zeros, and must be all zeros in a bullet that you make.
    pub reserved: [u32; 5],
}

impl KasuriBullet {
    fn of<T>(id: BulletId, bullet: &Bullet<T>, Cargo { user, tally }: Cargo) -> Self {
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

    fn cargo(&self) -> Outcome<Cargo> {
        check_reserved(self.reserved, "KasuriBullet")?;
        Ok(Cargo { user: self.user, tally: self.tally.into() })
    }
}

const STALE: Failure = Failure::Core(kasuri::Error::StaleBullet);

fn id_of(bits: u64) -> Outcome<BulletId> {
    BulletId::from_bits(bits).ok_or(Failure::Stale("the id is 0, which no bullet has"))
}

/// Makes an empty pool.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_new(
    pool: Option<&mut MaybeUninit<*mut KasuriPool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || hand_over(need!(pool), || Ok(KasuriPool::default())))
}

/// Frees a pool.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_free(pool: Option<Box<KasuriPool>>) {
    drop(pool);
}

/// Makes one pool a copy of another, for rollback. It goes on with the same ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_copy(
    target: *mut KasuriPool,
    source: *const KasuriPool,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { copy(target, source, |target, source| target.inner.clone_from(&source.inner)) }
    })
}

/// Writes a snapshot of a pool, which every later version can load. Nothing is written unless all of it
/// fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_to_bytes(
    pool: Option<&KasuriPool>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe { save(|| Ok(&need!(pool).inner), bytes, capacity, count) })
}

/// Makes a pool from its snapshot. It goes on with the same results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_from_bytes(
    bytes: *const u8,
    count: usize,
    pool: Option<&mut MaybeUninit<*mut KasuriPool>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    // SAFETY: the header's contract.
    guard(error, || unsafe {
        load(bytes, count, need!(pool), |inner| KasuriPool { inner, removed: Vec::new() })
    })
}

/// Adds a bullet. `id` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_spawn(
    pool: Option<&mut KasuriPool>,
    bullet: Option<&KasuriBullet>,
    id: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let bullet = need!(bullet);
        let own = Bullet::new(bullet.position, bullet.radius)
            .velocity(bullet.velocity)
            .user(bullet.cargo()?);
        let own = own.harmless_frames(bullet.harmless_frames).resistant(bullet.resistant != 0);
        offer(id, need!(pool).inner.spawn(own)?.to_bits());
        Ok(())
    })
}

/// Starts a frame: moves every bullet by `velocity * time`, and counts harmless frames down.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_advance(
    pool: Option<&mut KasuriPool>,
    time: f32,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || Ok(need!(pool).inner.advance(time)?))
}

/// A bullet, by its id.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_get(
    pool: Option<&KasuriPool>,
    id: u64,
    bullet: Option<&mut MaybeUninit<KasuriBullet>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let id = id_of(id)?;
        let own = need!(pool).inner.get(id).ok_or(STALE)?;
        need!(bullet).write(KasuriBullet::of(id, &own, *own.user));
        Ok(())
    })
}

/// Replaces the bullet that has the same id: steers it, moves it, resizes it or lets it fade.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_set(
    pool: Option<&mut KasuriPool>,
    bullet: Option<&KasuriBullet>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (pool, bullet) = (&mut need!(pool).inner, need!(bullet));
        let (cargo, id) = (bullet.cargo()?, id_of(bullet.id)?);
        pool.edit(id, |own| {
            (own.position, own.previous) = (bullet.position.into(), bullet.previous.into());
            (own.velocity, own.radius) = (bullet.velocity.into(), bullet.radius);
            (own.harmless_frames, own.resistant) = (bullet.harmless_frames, bullet.resistant != 0);
        })?;
        *pool.user_mut(id).ok_or(STALE)? = cargo;
        Ok(())
    })
}

/// Whether a graze of a bullet counts, as `kasuri_repeat_counts` says of the bullet's own tally.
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
        let (counts, cargo) = (need!(counts), need!(pool).inner.user_mut(id_of(id)?).ok_or(STALE)?);
        counts.write(Repeat::from(rule).counts(&mut cargo.tally, frame));
        Ok(())
    })
}

/// Removes a bullet. If it is gone already, the status is `KASURI_STATUS_STALE`.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_remove(
    pool: Option<&mut KasuriPool>,
    id: u64,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || need!(pool).inner.remove(id_of(id)?).map(drop).ok_or(STALE))
}

/// Removes the bullets that lie wholly outside a box. Call it after the frame's scans.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_cull(
    pool: Option<&mut KasuriPool>,
    bounds: KasuriAabb,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let KasuriPool { inner, removed } = need!(pool);
        Ok(inner.cull(bounds.into(), removed)?)
    })
}

/// Removes the bullets that touch a shape, such as a bomb. It spares the resistant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_cancel(
    pool: Option<&mut KasuriPool>,
    shape: Option<&KasuriShape>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let KasuriPool { inner, removed } = need!(pool);
        // SAFETY: the header's contract.
        let shape = unsafe { need!(shape).get() }?;
        inner.cancel(shape, removed);
        Ok(())
    })
}

/// The bullets that the last cull or cancel removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_removed(
    pool: Option<&KasuriPool>,
    bullets: *mut KasuriBullet,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let bullets = unsafe { Buffer::new(bullets, capacity, count, "bullets") }?;
        bullets
            .fill(need!(pool).removed.iter().map(|(id, own)| KasuriBullet::of(*id, own, own.user)))
    })
}

/// All bullets, such as for drawing them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_pool_bullets(
    pool: Option<&KasuriPool>,
    bullets: *mut KasuriBullet,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let bullets = unsafe { Buffer::new(bullets, capacity, count, "bullets") }?;
        bullets
            .fill(need!(pool).inner.iter().map(|(id, own)| KasuriBullet::of(id, &own, *own.user)))
    })
}

/// The number of bullets.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_count(
    pool: Option<&KasuriPool>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(count).write(need!(pool).inner.len());
        Ok(())
    })
}

/// Removes all bullets. Their ids stay stale.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_pool_clear(
    pool: Option<&mut KasuriPool>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(pool).inner.clear();
        Ok(())
    })
}
