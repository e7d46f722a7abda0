//! Places on the grid.

use std::cmp::Ordering;

use crate::error::Error;

macro_rules! place {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// They are ordered by y and then by x.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(C)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name {
            /// The column.
            pub x: i32,
            /// The row.
            pub y: i32,
        }

        impl $name {
            /// The one at this column and row.
            #[inline]
            pub const fn new(x: i32, y: i32) -> Self {
                Self { x, y }
            }

            /// The one at a column and row of any type that converts to `[i32; 2]`.
            #[inline]
            pub fn of(place: impl Into<[i32; 2]>) -> Self {
                place.into().into()
            }

            /// Its column and row as any type that converts from `[i32; 2]`.
            #[inline]
            pub fn to<T: From<[i32; 2]>>(self) -> T {
                self.to_array().into()
            }

            /// `[x, y]`.
            #[inline]
            pub const fn to_array(self) -> [i32; 2] {
                [self.x, self.y]
            }
        }

        impl From<[i32; 2]> for $name {
            #[inline]
            fn from([x, y]: [i32; 2]) -> Self {
                Self { x, y }
            }
        }

        impl Ord for $name {
            #[inline]
            fn cmp(&self, other: &Self) -> Ordering {
                (self.y, self.x).cmp(&(other.y, other.x))
            }
        }

        impl PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }
    };
}

place! {
    /// The place of one tile. Wherever one is asked for, anything that converts to `[i32; 2]` will do.
    Cell
}

place! {
    /// The place of a square of 16×16 cells. Chunk (0, 0) has the cells from (0, 0) to (15, 15).
    ///
    /// Wherever one is asked for, an `[i32; 2]` will do. A chunk never passes for a cell, nor a cell for a chunk:
    ///
    /// ```compile_fail,E0277
    /// # let map = kasuri::tiles::TileMap::new([16.0, 16.0]).unwrap();
    /// map.chunk(map.cell_at([40.0, 40.0])); // it needs `.chunk()`
    /// ```
    Chunk
}

impl From<Cell> for [i32; 2] {
    #[inline]
    fn from(cell: Cell) -> Self {
        cell.to_array()
    }
}

impl Cell {
    /// The chunk that it lies in.
    #[inline]
    pub const fn chunk(self) -> Chunk {
        Chunk::new(self.x >> Chunk::BITS, self.y >> Chunk::BITS)
    }

    /// Its place in its chunk's tiles, which go row by row.
    #[inline]
    pub const fn index_in_chunk(self) -> usize {
        ((self.y & (Chunk::SIDE - 1)) * Chunk::SIDE + (self.x & (Chunk::SIDE - 1))) as usize
    }
}

impl Chunk {
    /// The cells along a side.
    pub const SIDE: i32 = 1 << Self::BITS;
    /// The cells in a chunk.
    pub const AREA: usize = 1 << (2 * Self::BITS);
    pub(crate) const BITS: u32 = 4;
    /// The least and the greatest column or row whose cells have 32-bit coordinates.
    pub(crate) const RANGE: [i32; 2] = [i32::MIN >> Self::BITS, i32::MAX >> Self::BITS];

    pub(crate) fn checked(self) -> Result<Self, Error> {
        let in_range =
            self.to_array().iter().all(|at| (Self::RANGE[0]..=Self::RANGE[1]).contains(at));
        in_range.then_some(self).ok_or(Error::Unsuitable {
            what: "a chunk's coordinates",
            must_be: "from -2^27 to 2^27 - 1",
        })
    }

    /// For a stored list.
    #[cfg(feature = "serde")]
    pub(crate) fn check_in_order(
        mut chunks: impl Iterator<Item = Self> + Clone,
    ) -> Result<(), Error> {
        if !chunks.clone().is_sorted_by(|own, next| own < next) {
            return Err(Error::Unsuitable { what: "the chunks", must_be: "in order, once each" });
        }
        chunks.try_for_each(|chunk| chunk.checked().map(drop))
    }

    /// The cell at an [index in the chunk](Cell::index_in_chunk). Index 0 is its least corner.
    #[inline]
    pub const fn cell(self, index: usize) -> Cell {
        let index = (index % Self::AREA) as i32;
        Cell::new(
            self.x << Self::BITS | (index % Self::SIDE),
            self.y << Self::BITS | (index / Self::SIDE),
        )
    }
}
