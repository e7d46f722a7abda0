//! Tile definitions.

use std::mem::MaybeUninit;

use kasuri::Mask;
use kasuri::tiles::{Corner, Side};
use kasuri_maps::{Form, TileDef};

use crate::boundary::{CallResult, Failure, Options, guard};
use crate::{KASURI_MASK_ALL, KasuriError, KasuriMask, KasuriShape, KasuriStatus};

/// The part of its cell that a tile fills: one of the `KASURI_TILE_FORM_` constants.
pub type KasuriTileForm = u32;
/// No part of the cell is solid.
pub const KASURI_TILE_FORM_FLOOR: KasuriTileForm = 0;
/// The whole cell is solid.
pub const KASURI_TILE_FORM_FULL: KasuriTileForm = 1;
/// A slope: the triangular half of the cell at the corner with minimum x and minimum y.
pub const KASURI_TILE_FORM_HALF_MIN_X_MIN_Y: KasuriTileForm = 2;
/// A slope: the triangular half of the cell at the corner with maximum x and minimum y.
pub const KASURI_TILE_FORM_HALF_MAX_X_MIN_Y: KasuriTileForm = 3;
/// A slope: the triangular half of the cell at the corner with maximum x and maximum y.
pub const KASURI_TILE_FORM_HALF_MAX_X_MAX_Y: KasuriTileForm = 4;
/// A slope: the triangular half of the cell at the corner with minimum x and maximum y.
pub const KASURI_TILE_FORM_HALF_MIN_X_MAX_Y: KasuriTileForm = 5;
/// A one-way edge at minimum x, which blocks only motion into the cell.
pub const KASURI_TILE_FORM_ONE_WAY_MIN_X: KasuriTileForm = 6;
/// A one-way edge at maximum x, which blocks only motion into the cell.
pub const KASURI_TILE_FORM_ONE_WAY_MAX_X: KasuriTileForm = 7;
/// A one-way edge at minimum y, which blocks only motion into the cell. If y points down, this is a
/// one-way platform.
pub const KASURI_TILE_FORM_ONE_WAY_MIN_Y: KasuriTileForm = 8;
/// A one-way edge at maximum y, which blocks only motion into the cell.
pub const KASURI_TILE_FORM_ONE_WAY_MAX_Y: KasuriTileForm = 9;
/// The tile has custom shapes.
pub const KASURI_TILE_FORM_SHAPES: KasuriTileForm = 10;

/// Describes a kind of tile. This is an option struct.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriTileKind {
    /// The size of this struct in bytes. The `init` function sets it.
    pub size: usize,
    /// The part of the cell that is solid. The default is `KASURI_TILE_FORM_FULL`.
    pub form: KasuriTileForm,
    /// The layers that the tile blocks. The default is all layers.
    pub blocks: KasuriMask,
    /// For `KASURI_TILE_FORM_SHAPES`: the tile's shapes, in world units relative to the cell's
    /// minimum corner. With a one-way form, they block only from its side.
    pub shapes: *const KasuriShape,
    /// The number of entries in `shapes`.
    pub shape_count: usize,
}

// SAFETY: the struct starts with its size, and has only numbers and raw pointers.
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

const BUILT_IN_FORMS: [(KasuriTileForm, Form); 10] = [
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
    /// The header's pointer rules hold for the kind and its shapes.
    pub(crate) unsafe fn get(kind: *const Self, symbol: char) -> CallResult<TileDef> {
        // SAFETY: the caller guarantees the same conditions.
        let Self { form, blocks, shapes, shape_count, .. } = unsafe { Self::read(kind, "kind") }?;
        let form = match BUILT_IN_FORMS.into_iter().find(|(number, _)| *number == form) {
            Some((_, built_in)) if shape_count == 0 => built_in,
            Some((_, Form::OneWay(side))) => {
                // SAFETY: the caller guarantees the same conditions.
                Form::OneWayShapes(side, unsafe { KasuriShape::get_all(shapes, shape_count) }?)
            }
            Some(_) => {
                return Err(Failure::invalid(
                    "only KASURI_TILE_FORM_SHAPES and the one-way forms go with shapes",
                ));
            }
            None if form == KASURI_TILE_FORM_SHAPES => {
                // SAFETY: the caller guarantees the same conditions.
                Form::Shapes(unsafe { KasuriShape::get_all(shapes, shape_count) }?)
            }
            None => return Err(Failure::unknown("KasuriTileForm", form)),
        };
        Ok(TileDef::new(symbol, form).blocks(Mask::from_bits(blocks)))
    }
}

pub(crate) fn form_to_constant(form: &Form) -> KasuriTileForm {
    let built_in = BUILT_IN_FORMS.into_iter().find(|(_, built_in)| {
        built_in == form || built_in.one_way().is_some_and(|side| form.one_way() == Some(side))
    });
    built_in.map_or(KASURI_TILE_FORM_SHAPES, |(number, _)| number)
}

/// Initializes a `KasuriTileKind` with its defaults. Pass the struct's `sizeof` as `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_tile_kind_init(
    kind: *mut KasuriTileKind,
    size: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        unsafe { KasuriTileKind::init(kind, size, "kind") }
    })
}
