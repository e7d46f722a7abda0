//! The cells that the layers have given a tile so far.

use std::collections::HashMap;

use kasuri::tiles::{Cell, Chunk, Tile};

use crate::error::Result;
use crate::limits;
use crate::model::{Area, Dungeon};

/// A chunk's tiles. A bit for each cell takes half the memory of an `Option`.
struct Patch {
    tiles: [Tile; Chunk::AREA],
    painted: [u8; Chunk::AREA / 8],
}

impl Patch {
    fn get(&self, index: usize) -> Option<Tile> {
        (self.painted[index / 8] >> (index % 8) & 1 == 1).then_some(self.tiles[index])
    }
}

#[derive(Default)]
pub(super) struct Painting {
    patches: Vec<(Chunk, Box<Patch>)>,
    places: HashMap<Chunk, usize>,
    /// The place of the patch that was painted last, which most cells are in too.
    last: usize,
    /// The least and the greatest column and row.
    bounds: Option<[[i32; 2]; 2]>,
}

fn including([min, max]: [[i32; 2]; 2], Cell { x, y }: Cell) -> [[i32; 2]; 2] {
    [[min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]]
}

impl Painting {
    /// Puts a tile in a cell, and returns the one that was there.
    #[inline]
    pub(super) fn replace(&mut self, cell: Cell, tile: Tile) -> Result<Option<Tile>> {
        let (chunk, index) = (cell.chunk(), cell.index_in_chunk());
        if self.patches.get(self.last).is_none_or(|(last, _)| *last != chunk) {
            self.turn_to(chunk)?;
        }
        self.bounds = Some(including(self.bounds.unwrap_or([cell.into(); 2]), cell));
        let patch = &mut self.patches[self.last].1;
        let below = patch.get(index);
        patch.tiles[index] = tile;
        patch.painted[index / 8] |= 1 << (index % 8);
        Ok(below)
    }

    fn turn_to(&mut self, chunk: Chunk) -> Result<()> {
        self.last = *self.places.entry(chunk).or_insert(self.patches.len());
        if self.last == self.patches.len() {
            let blank = Patch { tiles: [Tile::EMPTY; Chunk::AREA], painted: Default::default() };
            self.patches.push((chunk, Box::new(blank)));
        }
        limits::check_cells((self.patches.len() * Chunk::AREA) as u64)
    }

    /// Gives a dungeon these cells. A grid is the map's area, and grows for what an offset has moved out.
    pub(super) fn finish(
        self,
        dungeon: &mut Dungeon,
        area: Option<Area>,
        is_chunked: bool,
    ) -> Result<()> {
        let outside = dungeon.outside();
        if !is_chunked {
            let own = area
                .and_then(|area| Some([Cell::new(area.x, area.y), area.last()?]))
                .into_iter()
                .flatten();
            let bounds = own.fold(self.bounds, |bounds, cell| {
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
        self.patches.into_iter().try_for_each(|(chunk, patch)| {
            dungeon
                .set_chunk(chunk, &std::array::from_fn(|index| patch.get(index).unwrap_or(outside)))
        })
    }
}
