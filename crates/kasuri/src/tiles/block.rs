//! The tiles of one chunk.

use super::{Chunk, Tile};

pub(super) const SIDE: usize = Chunk::SIDE as usize;

/// All that most moves and rays read is here, and not with the tiles. So a huge map's blocks lie on few
/// pages of memory.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub(super) place: Chunk,
    /// A bit for each tile that blocks some layer.
    pub(super) rows: [u16; SIDE],
    /// If known, the one tile that all those bits stand for.
    sole_wall: Option<Tile>,
    /// How many tiles are not the absent one.
    unusual: u16,
    tiles: Box<[Tile; Chunk::AREA]>,
}

impl Block {
    pub(super) fn new(
        place: Chunk,
        tiles: &[Tile; Chunk::AREA],
        absent: Tile,
        blocks: impl Fn(Tile) -> bool,
    ) -> Self {
        let mut block = Self {
            place,
            rows: [0; SIDE],
            sole_wall: None,
            unusual: 0,
            tiles: Box::new([absent; _]),
        };
        block.set_all(tiles, absent, blocks);
        block
    }

    /// The same tiles in another place.
    pub(super) fn copied_to(&self, place: Chunk) -> Self {
        Self { place, ..self.clone() }
    }

    #[inline]
    pub(super) fn tiles(&self) -> &[Tile; Chunk::AREA] {
        &self.tiles
    }

    /// The tile at an index whose bit in `rows` is set.
    #[inline(always)]
    pub(super) fn wall(&self, index: usize) -> Tile {
        self.sole_wall.unwrap_or_else(|| self.tiles[index])
    }

    /// Whether all its tiles are the absent one.
    pub(super) fn is_blank(&self) -> bool {
        self.unusual == 0
    }

    pub(super) fn set(&mut self, index: usize, tile: Tile, absent: Tile, blocks: bool) {
        let before = std::mem::replace(&mut self.tiles[index], tile);
        self.unusual = self.unusual + u16::from(tile != absent) - u16::from(before != absent);
        if blocks && self.sole_wall != Some(tile) {
            self.sole_wall = (self.rows == [0; SIDE]).then_some(tile);
        }
        let (row, column) = (&mut self.rows[index / SIDE], index % SIDE);
        *row = *row & !(1 << column) | u16::from(blocks) << column;
    }

    pub(super) fn set_all(
        &mut self,
        tiles: &[Tile; Chunk::AREA],
        absent: Tile,
        blocks: impl Fn(Tile) -> bool,
    ) {
        self.rows = std::array::from_fn(|y| {
            (0..SIDE).fold(0, |bits, x| bits | u16::from(blocks(tiles[y * SIDE + x])) << x)
        });
        let mut walls = tiles.iter().copied().filter(|&tile| blocks(tile));
        self.sole_wall = walls.next().filter(|&first| walls.all(|tile| tile == first));
        self.unusual = tiles.iter().filter(|&&tile| tile != absent).count() as u16;
        *self.tiles = *tiles;
    }
}
