//! Kinds of tile.

use std::mem::MaybeUninit;

use kasuri::Mask;
use kasuri::tiles::{Corner, Side};
use kasuri_maps::{Form, TileDef};

use crate::boundary::{Failure, Options, Outcome, guard};
use crate::{KASURI_MASK_ALL, KasuriError, KasuriMask, KasuriShape, KasuriStatus};

/// One of the `KASURI_TILE_FORM_` numbers: what part of its cell a tile fills.
pub type KasuriTileForm = u32;
/// None of it.
pub const KASURI_TILE_FORM_FLOOR: KasuriTileForm = 0;
/// All of it.
pub const KASURI_TILE_FORM_FULL: KasuriTileForm = 1;
/// The triangle around the corner with the least x and the least y.
pub const KASURI_TILE_FORM_HALF_MIN_X_MIN_Y: KasuriTileForm = 2;
/// The triangle around the corner with the greatest x and the least y.
pub const KASURI_TILE_FORM_HALF_MAX_X_MIN_Y: KasuriTileForm = 3;
/// The triangle around the corner with the greatest x and the greatest y.
pub const KASURI_TILE_FORM_HALF_MAX_X_MAX_Y: KasuriTileForm = 4;
/// The triangle around the corner with the least x and the greatest y.
pub const KASURI_TILE_FORM_HALF_MIN_X_MAX_Y: KasuriTileForm = 5;
/// The side with the least x, for what comes from outside the cell.
pub const KASURI_TILE_FORM_ONE_WAY_MIN_X: KasuriTileForm = 6;
/// The same for the side with the greatest x.
pub const KASURI_TILE_FORM_ONE_WAY_MAX_X: KasuriTileForm = 7;
/// The same for the side with the least y. Where y points down, it is a platform.
pub const KASURI_TILE_FORM_ONE_WAY_MIN_Y: KasuriTileForm = 8;
/// The same for the side with the greatest y.
pub const KASURI_TILE_FORM_ONE_WAY_MAX_Y: KasuriTileForm = 9;
/// Shapes of its own.
pub const KASURI_TILE_FORM_SHAPES: KasuriTileForm = 10;

/// A kind of tile. It is an option struct.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriTileKind {
    /// Its `sizeof`, which the `init` function sets.
    pub size: usize,
    /// The default is `KASURI_TILE_FORM_FULL`.
    pub form: KasuriTileForm,
    /// The layers that it blocks. The default is all.
    pub blocks: KasuriMask,
    /// For `KASURI_TILE_FORM_SHAPES`: its shapes, in world units from the cell's least corner.
    pub shapes: *const KasuriShape,
    /// How many those are.
    pub shape_count: usize,
}

// SAFETY: it starts with its size, and has only numbers and raw pointers.
unsafe impl Options for KasuriTileKind {
    const NAME: &'static str = "KasuriTileKind";
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        form: KASURI_TILE_FORM_FULL,
        blocks: KASURI_MASK_ALL,
        shapes: std::ptr::null(),
        shape_count: 0,
    };
}

const PLAIN_FORMS: [(KasuriTileForm, Form); 10] = [
    (KASURI_TILE_FORM_FLOOR, Form::Floor),
    (KASURI_TILE_FORM_FULL, Form::Full),
    (KASURI_TILE_FORM_HALF_MIN_X_MIN_Y, Form::Half(Corner::MinXMinY)),
    (KASURI_TILE_FORM_HALF_MAX_X_MIN_Y, Form::Half(Corner::MaxXMinY)),
    (KASURI_TILE_FORM_HALF_MAX_X_MAX_Y, Form::Half(Corner::MaxXMaxY)),
    (KASURI_TILE_FORM_HALF_MIN_X_MAX_Y, Form::Half(Corner::MinXMaxY)),
    (KASURI_TILE_FORM_ONE_WAY_MIN_X, Form::OneWay(Side::MinX)),
    (KASURI_TILE_FORM_ONE_WAY_MAX_X, Form::OneWay(Side::MaxX)),
    (KASURI_TILE_FORM_ONE_WAY_MIN_Y, Form::OneWay(Side::MinY)),
    (KASURI_TILE_FORM_ONE_WAY_MAX_Y, Form::OneWay(Side::MaxY)),
];

impl KasuriTileKind {
    /// # Safety
    /// The header's contract, for the kind and its shapes.
    pub(crate) unsafe fn get(kind: *const Self, symbol: char) -> Outcome<TileDef> {
        // SAFETY: the contract is the same.
        let Self { form, blocks, shapes, shape_count, .. } = unsafe { Self::read(kind, "kind") }?;
        let form = match PLAIN_FORMS.into_iter().find(|(number, _)| *number == form) {
            Some((_, plain)) if shape_count == 0 => plain,
            Some(_) => {
                return Err(Failure::invalid("only KASURI_TILE_FORM_SHAPES goes with shapes"));
            }
            None if form == KASURI_TILE_FORM_SHAPES => {
                // SAFETY: the contract is the same.
                Form::Shapes(unsafe { KasuriShape::get_all(shapes, shape_count) }?)
            }
            None => return Err(Failure::unknown("KasuriTileForm", form)),
        };
        Ok(TileDef::new(symbol, form).blocks(Mask::from_bits(blocks)))
    }
}

pub(crate) fn number_of(form: &Form) -> KasuriTileForm {
    let plain = PLAIN_FORMS.into_iter().find(|(_, plain)| plain == form);
    plain.map_or(KASURI_TILE_FORM_SHAPES, |(number, _)| number)
}

/// Sets a `KasuriTileKind` to its defaults. `size` is its `sizeof`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_kind_init(
    kind: *mut KasuriTileKind,
    size: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { KasuriTileKind::init(kind, size, "kind") }
    })
}
