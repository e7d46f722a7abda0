use kasuri::tiles::{Cell, Chunk};

/// A rectangle of cells.
#[doc(alias = "rect")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Area {
    /// The minimum column.
    pub x: i32,
    /// The minimum row.
    pub y: i32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Area {
    /// Creates an area from its minimum cell and its width and height.
    pub fn new(min: impl Into<[i32; 2]>, size: impl Into<[u32; 2]>) -> Self {
        let ([x, y], [width, height]) = (min.into(), size.into());
        Self { x, y, width, height }
    }

    /// Whether the area contains a cell.
    pub fn contains(&self, cell: impl Into<[i32; 2]>) -> bool {
        self.index_of(cell.into().into()).is_some()
    }

    /// The centre cell. For an even width or height, the greater coordinate is used.
    pub fn center(&self) -> Cell {
        Cell::new(
            self.x.saturating_add_unsigned(self.width / 2),
            self.y.saturating_add_unsigned(self.height / 2),
        )
    }

    /// Iterates over the area's cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let Self { x, y, width, height } = *self;
        let along = |start: i32, count: u32| (start..=i32::MAX).take(count as usize);
        along(y, height).flat_map(move |y| along(x, width).map(move |x| Cell::new(x, y)))
    }

    pub(crate) fn size(&self) -> [u64; 2] {
        [self.width.into(), self.height.into()]
    }

    /// The maximum cell. Returns `None` if the area is empty or extends beyond the `i32` range.
    pub(crate) fn last(&self) -> Option<Cell> {
        let last = |start: i32, count: u32| start.checked_add_unsigned(count.checked_sub(1)?);
        Some(Cell::new(last(self.x, self.width)?, last(self.y, self.height)?))
    }

    /// The row-major index of a cell, if the area contains it.
    #[inline]
    pub(crate) fn index_of(&self, cell: Cell) -> Option<usize> {
        let (column, row) = (cell.x.abs_diff(self.x), cell.y.abs_diff(self.y));
        (cell.x >= self.x && cell.y >= self.y && column < self.width && row < self.height)
            .then(|| (row as usize).wrapping_mul(self.width as usize).wrapping_add(column as usize))
    }

    /// The chunks that overlap the area, row by row.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = Chunk> + use<> {
        let first = Cell::new(self.x, self.y).chunk();
        self.last().map(Cell::chunk).into_iter().flat_map(move |last| {
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Chunk::new(x, y)))
        })
    }
}
