//! Cell storage: one dense grid, or a sparse set of chunks.

use std::collections::BTreeMap;

use kasuri::tiles::{Cell, Chunk, Tile};

use super::Area;

pub(crate) const CHUNK_SIDE: usize = Chunk::SIDE as usize;

type Tiles = [Tile; Chunk::AREA];

#[derive(Clone, PartialEq)]
pub(crate) enum Cells {
    /// A dense grid in row-major order.
    Grid(Area, Vec<Tile>),
    Chunks(BTreeMap<Chunk, Box<Tiles>>),
}

/// A horizontal run of adjacent cells that have the same tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The cell with the minimum x.
    pub start: Cell,
    /// The number of cells.
    pub length: u32,
    /// The tile of all cells in the run.
    pub tile: Tile,
}

impl Run {
    /// The first column after the run.
    pub(crate) fn end(&self) -> i64 {
        i64::from(self.start.x) + i64::from(self.length)
    }
}

impl Cells {
    pub(crate) fn area(&self) -> Area {
        match self {
            Self::Grid(area, _) => *area,
            Self::Chunks(chunks) => {
                let span = |of: fn(Cell) -> i32| {
                    let starts = || chunks.keys().map(|chunk| of(chunk.cell(0)));
                    starts().min().zip(starts().max()).map_or((0, 0), |(min, max)| {
                        (min, max.abs_diff(min).saturating_add(CHUNK_SIDE as u32))
                    })
                };
                let ((x, width), (y, height)) = (span(|cell| cell.x), span(|cell| cell.y));
                Area { x, y, width, height }
            }
        }
    }

    #[inline]
    pub(crate) fn get(&self, cell: Cell) -> Option<Tile> {
        match self {
            Self::Grid(area, tiles) => area.index_of(cell).map(|index| tiles[index]),
            Self::Chunks(chunks) => {
                chunks.get(&cell.chunk()).map(|tiles| tiles[cell.index_in_chunk()])
            }
        }
    }

    /// The chunks that hold any cell, in order.
    pub(crate) fn chunks(&self) -> Vec<Chunk> {
        match self {
            Self::Grid(area, _) => area.chunks().collect(),
            Self::Chunks(chunks) => chunks.keys().copied().collect(),
        }
    }

    /// The tiles of a chunk, if any of its cells is stored. The chunk's cells must have 32-bit
    /// coordinates.
    pub(crate) fn chunk(&self, chunk: Chunk, outside: Tile) -> Option<Tiles> {
        match self {
            Self::Grid(area, tiles) => {
                let corners = [0, Chunk::AREA - 1].map(|index| area.index_of(chunk.cell(index)));
                if let [Some(first), Some(_)] = corners {
                    // The chunk lies inside the grid, so whole rows can be copied.
                    let (mut copy, rows) =
                        ([outside; _], tiles[first..].chunks(area.width as usize));
                    for (to, row) in copy.chunks_exact_mut(CHUNK_SIDE).zip(rows) {
                        to.copy_from_slice(&row[..CHUNK_SIDE]);
                    }
                    return Some(copy);
                }
                let stored: [Option<Tile>; Chunk::AREA] =
                    std::array::from_fn(|index| self.get(chunk.cell(index)));
                stored
                    .iter()
                    .any(Option::is_some)
                    .then(|| stored.map(|tile| tile.unwrap_or(outside)))
            }
            Self::Chunks(chunks) => chunks.get(&chunk).map(|tiles| **tiles),
        }
    }

    /// The contiguous row slices with their first cells, ordered by y and then x.
    pub(crate) fn strips(&self) -> Box<dyn Iterator<Item = (Cell, &[Tile])> + '_> {
        match self {
            Self::Grid(area, tiles) => {
                let starts = (area.y..=i32::MAX).map(|y| Cell::new(area.x, y));
                Box::new(starts.zip(tiles.chunks(area.width as usize)))
            }
            Self::Chunks(chunks) => {
                let mut bands: Vec<i32> = chunks.keys().map(|chunk| chunk.y).collect();
                bands.dedup();
                let rows = bands
                    .into_iter()
                    .flat_map(|y| (0..CHUNK_SIDE).map(move |row| (y, row * CHUNK_SIDE)));
                Box::new(rows.flat_map(|(y, first)| {
                    let band = chunks.range(Chunk::new(i32::MIN, y)..=Chunk::new(i32::MAX, y));
                    band.map(move |(chunk, tiles)| {
                        (chunk.cell(first), &tiles[first..first + CHUNK_SIDE])
                    })
                }))
            }
        }
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> {
        let pieces = self.strips().flat_map(|(first, tiles)| {
            tiles.chunk_by(Tile::eq).scan(first, |next, same| {
                let run = Run { start: *next, length: same.len() as u32, tile: same[0] };
                next.x = next.x.wrapping_add_unsigned(run.length);
                Some(run)
            })
        });
        let mut pieces = pieces.peekable();
        std::iter::from_fn(move || {
            let mut run = pieces.next()?;
            while let Some(more) = pieces.next_if(|next| {
                (next.tile, next.start.y, next.start.x.into()) == (run.tile, run.start.y, run.end())
            }) {
                run.length += more.length;
            }
            Some(run)
        })
    }
}
