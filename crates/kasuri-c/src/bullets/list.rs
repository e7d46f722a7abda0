//! How the game describes its bullets.

use std::mem::MaybeUninit;

use super::KasuriPool;
use crate::boundary::{Options, guard};
use crate::{KasuriError, KasuriField, KasuriStatus};

/// A list of bullets or targets in the game's own arrays. It is an option struct, whose fields start
/// out absent. `KasuriField` lists the types that they may have. Results name a bullet by its index.
///
/// - Round bullets have `x`, `y` and `radius`. Plain arrays of `float` are the quickest form.
/// - Others have a `shape`. With `x` and `y`, it is given around its own origin and moved there.
/// - The bullets of a pool have only `pool`, and results name them by their ids.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriBullets {
    /// Its `sizeof`, which the `init` function sets.
    pub size: usize,
    /// How many there are.
    pub count: usize,
    /// The x coordinate of each.
    pub x: KasuriField,
    /// The y coordinate of each.
    pub y: KasuriField,
    /// The radius of each. Beside a `shape` it is optional, and promises that the shape lies within this
    /// of `x` and `y`. Only near bullets' shapes are then looked at, which is far quicker.
    pub radius: KasuriField,
    /// An optional coordinate: where each was in the last frame. It is swept from there, and meets all
    /// that lies on the way.
    pub from_x: KasuriField,
    /// A coordinate, if `from_x` is there.
    pub from_y: KasuriField,
    /// An optional flag. Where it is 0, the bullet touches nothing.
    pub alive: KasuriField,
    /// An optional `KasuriShape`.
    pub shape: KasuriField,
    /// An optional angle, in radians, by which each shape is turned about its origin. Turning is not
    /// swept.
    pub angle: KasuriField,
    /// An optional index, such as the bullet's type. `shape` is then a table, and this picks from it.
    /// An index outside the table is an error when the bullet's shape is looked at.
    pub shape_index: KasuriField,
    /// How many shapes that table has.
    pub shape_count: usize,
    /// A pool, whose harmful bullets are swept through its last advance.
    pub pool: *const KasuriPool,
    /// Unless this is 0, the pool's bullets count only where they now are.
    pub pool_is_still: u8,
}

// SAFETY: it starts with its size, and has only numbers and raw pointers.
unsafe impl Options for KasuriBullets {
    const NAME: &'static str = "KasuriBullets";
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        count: 0,
        x: KasuriField::ABSENT,
        y: KasuriField::ABSENT,
        radius: KasuriField::ABSENT,
        from_x: KasuriField::ABSENT,
        from_y: KasuriField::ABSENT,
        alive: KasuriField::ABSENT,
        shape: KasuriField::ABSENT,
        angle: KasuriField::ABSENT,
        shape_index: KasuriField::ABSENT,
        shape_count: 0,
        pool: std::ptr::null(),
        pool_is_still: 0,
    };
}

/// Sets a `KasuriBullets` to its defaults. `size` is its `sizeof`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_bullets_init(
    bullets: *mut KasuriBullets,
    size: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { KasuriBullets::init(bullets, size, "bullets") }
    })
}
