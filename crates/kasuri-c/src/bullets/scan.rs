//! One target against many bullets, and many shots against many targets.

use std::mem::MaybeUninit;

use kasuri::Shape;
use kasuri::bullets::{Body, Bullets, Crossfire, Scanned, ShotHit, Swept, par_scan, scan};
use rayon::ThreadPool;

use super::{ConversionBuffers, Form, KasuriBullets, Key, Task};
use crate::boundary::{Buffer, Outcome, Scratch, check_reserved, guard, hand_over};
use crate::{KasuriError, KasuriShape, KasuriStatus, KasuriThreads, KasuriVec2};

/// Scratch space for scans. Keep one for each thread that scans.
#[derive(Debug, Default)]
pub struct KasuriScanner {
    crossfire: Crossfire,
    scratch: Scratch,
    /// For the bullets or the shots, and for the targets.
    buffers: [ConversionBuffers; 2],
    threads: Option<KasuriThreads>,
}

/// Below these counts, in another form and in columns, the library would keep a scan on one thread.
const LEAST_FOR_THREADS: [usize; 2] = [60_000, 300_000];

/// The straight way that a target's origin went in this frame.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriWay {
    /// Where it was in the last frame.
    pub from: KasuriVec2,
    /// Where it is now.
    pub to: KasuriVec2,
}

/// A bullet that hits the target.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriBulletHit {
    /// Its index, or in a pool its id.
    pub bullet: u64,
    /// If either is swept, the share of the frame at which they first touched. Otherwise 0.
    pub time: f32,
}

/// Where a scan puts its two lists, each in ascending order. The counts are written, as for any list.
/// `kasuri_scanned` makes one.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriScanned {
    /// Room for the bullets that hit.
    pub hits: *mut KasuriBulletHit,
    /// How many fit there.
    pub hit_capacity: usize,
    /// Room for the indices or ids of those that only come within the margin.
    pub grazes: *mut u64,
    /// How many fit there.
    pub graze_capacity: usize,
    /// How many hit.
    pub hit_count: MaybeUninit<usize>,
    /// How many graze.
    pub graze_count: MaybeUninit<usize>,
    /// For later versions. It must be all zeros.
    pub reserved: [u32; 8],
}

/// A shot that hits a target.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriShotHit {
    /// The shot's index, or in a pool its id.
    pub shot: u64,
    /// The target's index, or in a pool its id.
    pub target: u64,
    /// If either is swept, the share of the frame at which they first touched. Otherwise 0.
    pub time: f32,
}

struct Scan<'a> {
    target: Shape,
    way: Option<&'a KasuriWay>,
    margin: f32,
    pool: Option<&'a ThreadPool>,
    scratch: &'a mut Scratch,
    hits: Buffer<'a, KasuriBulletHit>,
    grazes: Buffer<'a, u64>,
}

fn scan_in<B: Bullets<Key: Key> + Sync>(
    pool: Option<&ThreadPool>,
    target: impl Body + Send + Sync,
    margin: f32,
    bullets: &B,
    scanned: &mut Scanned<B::Key>,
) {
    match pool {
        Some(pool) => pool.install(|| par_scan(target, margin, bullets, scanned)),
        None => scan(target, margin, bullets, scanned),
    }
}

impl Task for Scan<'_> {
    fn run<B: Bullets<Key: Key> + Sync>(self, bullets: B) -> Outcome {
        let scanned: &mut Scanned<B::Key> = self.scratch.get();
        let (pool, margin) = (self.pool, self.margin);
        match self.way {
            Some(way) => {
                scan_in(pool, Swept::new(self.target, way.from, way.to), margin, &bullets, scanned)
            }
            None => scan_in(pool, self.target, margin, &bullets, scanned),
        }
        let hits = scanned
            .hits
            .iter()
            .map(|hit| KasuriBulletHit { bullet: hit.bullet.bits(), time: hit.time });
        self.hits.fill(hits).and(self.grazes.fill(scanned.grazes.iter().map(|key| key.bits())))
    }
}

/// Is run on the shots, and then runs [`Aimed`] on the targets.
struct Shooting<'a> {
    crossfire: &'a mut Crossfire,
    scratch: &'a mut Scratch,
    targets: &'a Form<'a>,
    wants_all: bool,
    hits: Buffer<'a, KasuriShotHit>,
}

struct Aimed<'a, S>(Shooting<'a>, S);

impl Task for Shooting<'_> {
    fn run<S: Bullets<Key: Key> + Sync>(self, shots: S) -> Outcome {
        self.targets.run_plainly(Aimed(self, shots))
    }
}

impl<S: Bullets<Key: Key>> Task for Aimed<'_, S> {
    fn run<T: Bullets<Key: Key> + Sync>(self, targets: T) -> Outcome {
        let Self(Shooting { crossfire, scratch, wants_all, hits, .. }, shots) = self;
        let found: &mut Vec<ShotHit<S::Key, T::Key>> = scratch.get();
        if wants_all {
            crossfire.all_hits(shots, targets, found);
        } else {
            crossfire.first_hits(shots, targets, found);
        }
        hits.fill(found.iter().map(|hit| KasuriShotHit {
            shot: hit.shot.bits(),
            target: hit.target.bits(),
            time: hit.time,
        }))
    }
}

impl KasuriScanner {
    /// # Safety
    /// As for [`Form::of`], for both lists.
    unsafe fn shoot(
        &mut self,
        shots: *const KasuriBullets,
        targets: *const KasuriBullets,
        wants_all: bool,
        hits: Buffer<'_, KasuriShotHit>,
    ) -> Outcome {
        let Self { crossfire, scratch, buffers: [shot_buffers, target_buffers], .. } = self;
        // SAFETY: the contract is the same.
        let (shots, targets) = unsafe {
            (
                Form::of(shots, "shots", shot_buffers)?,
                &Form::of(targets, "targets", target_buffers)?,
            )
        };
        shots.run(Shooting { crossfire, scratch, targets, wants_all, hits })
    }
}

/// Makes a scanner.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_scanner_new(
    scanner: Option<&mut MaybeUninit<*mut KasuriScanner>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || hand_over(need!(scanner), || Ok(KasuriScanner::default())))
}

/// Frees a scanner.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_scanner_free(scanner: Option<Box<KasuriScanner>>) {
    drop(scanner);
}

/// Lets `kasuri_scanner_scan` use threads for tens of thousands of bullets and more. With null, which
/// is the default, it stays on the calling thread.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_scanner_set_threads(
    scanner: Option<&mut KasuriScanner>,
    threads: Option<&KasuriThreads>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(scanner).threads = threads.cloned();
        Ok(())
    })
}

/// Finds the bullets that hit a target, and those that only graze it: they come within `margin` of its
/// outline. Both answers are exact.
///
/// `way` may be null. If it is not, the target is given around its own origin, and is swept along it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_scanner_scan(
    scanner: Option<&mut KasuriScanner>,
    target: Option<&KasuriShape>,
    way: Option<&KasuriWay>,
    margin: f32,
    bullets: *const KasuriBullets,
    scanned: Option<&mut KasuriScanned>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let KasuriScanner { scratch, buffers: [buffers, _], threads, .. } = need!(scanner);
        // SAFETY: the header's contract.
        let (target, scanned) = (unsafe { need!(target).get() }?, need!(scanned));
        check_reserved(scanned.reserved, "KasuriScanned")?;
        // SAFETY: the header's contract.
        let (bullets, hits, grazes) = unsafe {
            (
                Form::of(bullets, "bullets", buffers)?,
                Buffer::new(
                    scanned.hits,
                    scanned.hit_capacity,
                    Some(&mut scanned.hit_count),
                    "hits",
                )?,
                Buffer::new(
                    scanned.grazes,
                    scanned.graze_capacity,
                    Some(&mut scanned.graze_count),
                    "grazes",
                )?,
            )
        };
        let least = LEAST_FOR_THREADS[usize::from(bullets.is_in_columns())];
        let pool = KasuriThreads::pool_for(threads.as_ref(), bullets.len(), least);
        bullets.run(Scan { target, way, margin, pool, scratch, hits, grazes })
    })
}

/// The first target that each shot hits, ordered by shot. Of several at one time, it is the lowest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_scanner_first_hits(
    scanner: Option<&mut KasuriScanner>,
    shots: *const KasuriBullets,
    targets: *const KasuriBullets,
    hits: *mut KasuriShotHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let hits = unsafe { Buffer::new(hits, capacity, count, "hits") }?;
        // SAFETY: the header's contract.
        unsafe { need!(scanner).shoot(shots, targets, false, hits) }
    })
}

/// Every target that each shot hits, for piercing shots, ordered by shot, time and target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_scanner_all_hits(
    scanner: Option<&mut KasuriScanner>,
    shots: *const KasuriBullets,
    targets: *const KasuriBullets,
    hits: *mut KasuriShotHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let hits = unsafe { Buffer::new(hits, capacity, count, "hits") }?;
        // SAFETY: the header's contract.
        unsafe { need!(scanner).shoot(shots, targets, true, hits) }
    })
}
