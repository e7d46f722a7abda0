//! A sparse buffer of the cells that the layers have set so far.

use std::collections::HashMap;

use kasuri::tiles::{Cell, Chunk, Tile};

use crate::error::Result;
use crate::limits;
use crate::model::{Area, Dungeon};

/// The tiles of one chunk. A bit set marks the used cells, in about half the memory of
/// `Option<Tile>`.
struct ChunkBuffer {
    tiles: [Tile; Chunk::AREA],
    painted: [u8; Chunk::AREA / 8],
}

impl ChunkBuffer {
    fn get(&self, index: usize) -> Option<Tile> {
        (self.painted[index / 8] >> (index % 8) & 1 == 1).then_some(self.tiles[index])
    }
}

#[derive(Default)]
pub(in crate::import) struct CellBuffer {
    chunks: Vec<(Chunk, Box<ChunkBuffer>)>,
    indices: HashMap<Chunk, usize>,
    /// The index of the last chunk that was written. The next cell is usually in the same chunk.
    last: usize,
    /// The minimum and maximum coordinates of the cells that are set.
    bounds: Option<[[i32; 2]; 2]>,
}

fn including([min, max]: [[i32; 2]; 2], Cell { x, y }: Cell) -> [[i32; 2]; 2] {
    [[min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]]
}

impl CellBuffer {
    /// Sets a cell, and returns its previous tile.
    #[inline]
    pub(in crate::import) fn replace(&mut self, cell: Cell, tile: Tile) -> Result<Option<Tile>> {
        let (chunk, index) = (cell.chunk(), cell.index_in_chunk());
        if self.chunks.get(self.last).is_none_or(|(last, _)| *last != chunk) {
            self.select_chunk(chunk)?;
        }
        self.bounds = Some(including(self.bounds.unwrap_or([cell.into(); 2]), cell));
        let chunk_buffer = &mut self.chunks[self.last].1;
        let below = chunk_buffer.get(index);
        chunk_buffer.tiles[index] = tile;
        chunk_buffer.painted[index / 8] |= 1 << (index % 8);
        Ok(below)
    }

    pub(super) fn fill_if_unset(&mut self, cell: Cell, tile: Tile) -> Result<()> {
        self.replace(cell, tile)?.map_or(Ok(None), |below| self.replace(cell, below)).map(drop)
    }

    fn select_chunk(&mut self, chunk: Chunk) -> Result<()> {
        self.last = *self.indices.entry(chunk).or_insert(self.chunks.len());
        if self.last == self.chunks.len() {
            let blank =
                ChunkBuffer { tiles: [Tile::EMPTY; Chunk::AREA], painted: Default::default() };
            self.chunks.push((chunk, Box::new(blank)));
        }
        limits::check_cells((self.chunks.len() * Chunk::AREA) as u64)
    }

    /// Moves the cells into `dungeon`. A grid covers `area`, and grows to include cells that a
    /// layer's offset has moved outside it.
    pub(in crate::import) fn finish(
        self,
        dungeon: &mut Dungeon,
        area: Option<Area>,
        is_chunked: bool,
    ) -> Result<()> {
        let outside = dungeon.outside();
        if !is_chunked {
            let corners = area
                .and_then(|area| Some([Cell::new(area.x, area.y), area.last()?]))
                .into_iter()
                .flatten();
            let bounds = corners.fold(self.bounds, |bounds, cell| {
                Some(including(bounds.unwrap_or([cell.into(); 2]), cell))
            });
            let size = |[min, max]: [[i32; 2]; 2]| {
                [0, 1].map(|axis| max[axis].abs_diff(min[axis]).saturating_add(1))
            };
            let area = bounds
                .map_or(area.unwrap_or_default(), |bounds| Area::new(bounds[0], size(bounds)));
            limits::check_size(area.size())?;
            dungeon.set_grid(area, vec![outside; area.width as usize * area.height as usize])?;
        }
        self.chunks.into_iter().try_for_each(|(chunk, chunk_buffer)| {
            dungeon.set_chunk(
                chunk,
                &std::array::from_fn(|index| chunk_buffer.get(index).unwrap_or(outside)),
            )
        })
    }
}
