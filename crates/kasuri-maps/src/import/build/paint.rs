//! The cells that the layers have given a tile so far.

use std::collections::HashMap;

use kasuri::tiles::{Cell, Chunk, Tile};

use crate::error::Result;
use crate::limits;
use crate::model::{Area, Dungeon};

#[derive(Default)]
pub(super) struct Painting {
    chunks: HashMap<Chunk, Box<[Option<Tile>; Chunk::AREA]>>,
    /// The least and the greatest column and row.
    bounds: Option<[[i32; 2]; 2]>,
}

fn including([min, max]: [[i32; 2]; 2], Cell { x, y }: Cell) -> [[i32; 2]; 2] {
    [[min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]]
}

impl Painting {
    pub(super) fn cell(&mut self, cell: Cell) -> Result<&mut Option<Tile>> {
        limits::check_cells((self.chunks.len() * Chunk::AREA) as u64)?;
        self.bounds = Some(including(self.bounds.unwrap_or([cell.into(); 2]), cell));
        let tiles =
            self.chunks.entry(cell.chunk()).or_insert_with(|| Box::new([None; Chunk::AREA]));
        Ok(&mut tiles[cell.index_in_chunk()])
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
        self.chunks.into_iter().try_for_each(|(chunk, tiles)| {
            dungeon.set_chunk(chunk, &tiles.map(|tile| tile.unwrap_or(outside)))
        })
    }
}
