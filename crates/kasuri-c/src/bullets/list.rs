//! The descriptor of the game's bullet arrays.

use super::KasuriPool;
use crate::KasuriField;
use crate::boundary::{CallResult, Options, export};

/// Describes bullets or targets that are stored in the game's own arrays. This is an option struct:
/// after `kasuri_bullets_init`, every field is unset. See `KasuriField` for the allowed value
/// types. Results identify a bullet by its index.
///
/// - For circles, set `x`, `y` and `radius`.
/// - For other shapes, set `shape`. If `x` and `y` are set too, the shape is in local space and is
///   translated by them.
/// - For the bullets in a pool, set only `pool`. Results then identify a bullet by its id.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriBullets {
    /// The size of this struct in bytes. The `init` function sets it.
    pub size: usize,
    /// The number of bullets.
    pub count: usize,
    /// The x coordinate of each bullet.
    pub x: KasuriField,
    /// The y coordinate of each bullet.
    pub y: KasuriField,
    /// The radius of each bullet. With `shape`, this is an optional bounding radius around `x` and
    /// `y`. Kasuri then reads the shapes of nearby bullets only, and one that is invalid touches nothing. A
    /// bounding radius that is too small can miss hits. A table of shapes needs none.
    pub radius: KasuriField,
    /// Optional: the x coordinate of each bullet in the previous frame. The bullet is swept from
    /// there, so it cannot tunnel through a target.
    pub from_x: KasuriField,
    /// The y coordinate of each bullet in the previous frame. Set it together with `from_x`.
    pub from_y: KasuriField,
    /// Optional: a flag for each bullet. A bullet whose flag is 0 is ignored. See also `alive_bits`.
    pub alive: KasuriField,
    /// Optional: a `KasuriShape` for each bullet.
    pub shape: KasuriField,
    /// Optional: the rotation of each shape about its local origin, in radians. Rotation is not
    /// swept.
    pub angle: KasuriField,
    /// Optional: an index for each bullet, such as its type. `shape` is then a table that the index
    /// selects from. A bullet touches nothing if its index is outside the table, or selects an invalid shape.
    pub shape_index: KasuriField,
    /// The number of shapes in the table, if `shape_index` is set.
    pub shape_count: usize,
    /// A pool to use instead of the fields. Its harmful bullets are swept along their last advance.
    pub pool: *const KasuriPool,
    /// If this is not 0, the pool's bullets are tested only at their current positions, without a
    /// sweep.
    pub pool_is_still: u8,
    /// Optional: a mask for each bullet, such as its owner or its colour. A bullet is ignored unless it has a bit of
    /// `group_mask`.
    pub groups: KasuriField,
    /// The groups to test, for `groups` or for the bullets' own groups in a `pool`. The default is all bits, which
    /// tests the whole pool.
    pub group_mask: u32,
    /// If this is not 0, only these bits of `alive` count.
    pub alive_bits: u32,
    /// If this is not 0, `alive` marks the bullets that are dead.
    pub alive_is_inverted: u8,
    /// Optional, for `kasuri_scanner_scan`: a graze margin for each bullet, which is added to that of the scan.
    pub margins: KasuriField,
    /// Optional: an integer for each bullet, such as the enemy that a hit box belongs to. Results then
    /// name owners instead of bullets, and each only once: with its earliest hit, or else as a graze.
    pub owners: KasuriField,
}

// SAFETY: the struct starts with its size, and has only numbers and raw pointers.
unsafe impl Options for KasuriBullets {
    const NAME: &'static str = "KasuriBullets";
    const MIN_SIZE: usize = std::mem::offset_of!(Self, groups);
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
        groups: KasuriField::ABSENT,
        group_mask: u32::MAX,
        alive_bits: 0,
        alive_is_inverted: 0,
        margins: KasuriField::ABSENT,
        owners: KasuriField::ABSENT,
    };
}

/// Initializes a `KasuriBullets` with its defaults. Pass the struct's `sizeof` as `size`.
#[export]
unsafe fn kasuri_bullets_init(bullets: *mut KasuriBullets, size: usize) -> CallResult {
    // SAFETY: the caller follows the header's pointer rules.
    unsafe { KasuriBullets::init(bullets, size, "bullets") }
}
