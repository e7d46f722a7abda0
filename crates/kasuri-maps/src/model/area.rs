use kasuri::tiles::{Cell, Chunk};

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Area {
    /// The least column.
    pub x: i32,
    /// The least row.
    pub y: i32,
    /// How many columns it has.
    pub width: u32,
    /// How many rows it has.
    pub height: u32,
}

impl Area {
    /// The area of this width and height, from its least cell.
    pub fn new(least: impl Into<[i32; 2]>, size: impl Into<[u32; 2]>) -> Self {
        let ([x, y], [width, height]) = (least.into(), size.into());
        Self { x, y, width, height }
    }

    /// Whether a cell is in it.
    pub fn contains(&self, cell: impl Into<[i32; 2]>) -> bool {
        self.index_of(cell.into().into()).is_some()
    }

    /// The cell in the middle, or the later of those nearest to it.
    pub fn center(&self) -> Cell {
        Cell::new(
            self.x.saturating_add_unsigned(self.width / 2),
            self.y.saturating_add_unsigned(self.height / 2),
        )
    }

    /// Its cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let Self { x, y, width, height } = *self;
        let along = |start: i32, count: u32| (start..=i32::MAX).take(count as usize);
        along(y, height).flat_map(move |y| along(x, width).map(move |x| Cell::new(x, y)))
    }

    pub(crate) fn size(&self) -> [u64; 2] {
        [self.width.into(), self.height.into()]
    }

    /// The greatest cell, if there is one and it has 32-bit coordinates.
    pub(crate) fn last(&self) -> Option<Cell> {
        let last = |start: i32, count: u32| start.checked_add_unsigned(count.checked_sub(1)?);
        Some(Cell::new(last(self.x, self.width)?, last(self.y, self.height)?))
    }

    /// A cell's place among [`cells`](Self::cells).
    #[inline]
    pub(crate) fn index_of(&self, cell: Cell) -> Option<usize> {
        let (column, row) = (cell.x.abs_diff(self.x), cell.y.abs_diff(self.y));
        (cell.x >= self.x && cell.y >= self.y && column < self.width && row < self.height)
            .then(|| (row as usize).wrapping_mul(self.width as usize).wrapping_add(column as usize))
    }

    /// The chunks that hold any of its cells, row by row.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = Chunk> + use<> {
        let first = Cell::new(self.x, self.y).chunk();
        self.last().map(Cell::chunk).into_iter().flat_map(move |last| {
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Chunk::new(x, y)))
        })
    }
}
