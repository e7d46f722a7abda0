//! The tiles of the chunks that hold something.

use std::collections::HashMap;

use super::{Cell, Chunk, Tile};
use crate::math::hash::QuickHash;

pub(super) const SIDE: usize = Chunk::SIDE as usize;
/// Squares of 2^this chunks a side know whether they hold any, so that searches can skip them.
const REGION_BITS: [u32; 5] = [5, 10, 15, 20, 25];

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Block {
    /// A bit for each tile that blocks some layer.
    pub(super) rows: [u16; SIDE],
    pub(super) tiles: [Tile; Chunk::AREA],
    /// How many tiles are not the absent one.
    unusual: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Chunks {
    blocks: HashMap<u64, Box<Block>, QuickHash>,
    /// What every other chunk is.
    absent: Box<Block>,
    /// The number of chunks in each region that has any.
    regions: HashMap<RegionKey, u32, QuickHash>,
}

/// It is packed, as a lone chunk has a region of each size to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
struct RegionKey(u64);

#[inline(always)]
fn key(Chunk { x, y }: Chunk) -> u64 {
    u64::from(x.cast_unsigned()) << 32 | u64::from(y.cast_unsigned())
}

fn region_key(Chunk { x, y }: Chunk, bits: u32) -> RegionKey {
    RegionKey(key(Chunk::new((x >> bits) + (bits << 24) as i32, y >> bits)))
}

impl Block {
    fn new(tiles: [Tile; Chunk::AREA], absent: Tile, blocks: impl Fn(Tile) -> bool) -> Self {
        let row = |y: usize| {
            (0..SIDE).fold(0, |bits, x| bits | u16::from(blocks(tiles[y * SIDE + x])) << x)
        };
        let unusual = tiles.iter().filter(|&&tile| tile != absent).count() as u16;
        Self { rows: std::array::from_fn(row), tiles, unusual }
    }
}

impl Chunks {
    pub(super) fn new(absent: Tile, blocks: impl Fn(Tile) -> bool) -> Self {
        let absent = Box::new(Block::new([absent; Chunk::AREA], absent, blocks));
        Self { blocks: HashMap::default(), absent, regions: HashMap::default() }
    }

    #[inline]
    pub(super) fn absent(&self) -> Tile {
        self.absent.tiles[0]
    }

    #[inline(always)]
    pub(super) fn stored(&self, chunk: Chunk) -> Option<&Block> {
        self.blocks.get(&key(chunk)).map(Box::as_ref)
    }

    #[inline(always)]
    pub(super) fn block(&self, chunk: Chunk) -> &Block {
        self.stored(chunk).unwrap_or(&self.absent)
    }

    #[inline]
    pub(super) fn get(&self, cell: Cell) -> Tile {
        self.block(cell.chunk()).tiles[cell.index_in_chunk()]
    }

    /// In no order.
    pub(super) fn places(&self) -> impl ExactSizeIterator<Item = Chunk> {
        self.blocks.keys().map(|&key| Chunk::new((key >> 32) as i32, key as i32))
    }

    /// True only if no chunk from `first` to `last` is stored.
    pub(super) fn are_absent(&self, first: Chunk, last: Chunk) -> bool {
        let differing = ((first.x ^ last.x) | (first.y ^ last.y)).cast_unsigned();
        match REGION_BITS.into_iter().find(|&bits| differing >> bits == 0) {
            Some(bits) => !self.regions.contains_key(&region_key(first, bits)),
            None => self.blocks.is_empty(),
        }
    }

    pub(super) fn set(&mut self, cell: Cell, tile: Tile, blocks: bool) {
        let (chunk, index, absent) = (cell.chunk(), cell.index_in_chunk(), self.absent());
        if tile != absent && self.stored(chunk).is_none() {
            self.store(chunk, Block::clone(&self.absent));
        }
        let Some(block) = self.blocks.get_mut(&key(chunk)) else { return };
        let before = std::mem::replace(&mut block.tiles[index], tile);
        block.unusual = block.unusual + u16::from(tile != absent) - u16::from(before != absent);
        let (row, column) = (&mut block.rows[index / SIDE], index % SIDE);
        *row = *row & !(1 << column) | u16::from(blocks) << column;
        if block.unusual == 0 {
            self.remove(chunk);
        }
    }

    pub(super) fn set_all(
        &mut self,
        chunk: Chunk,
        tiles: [Tile; Chunk::AREA],
        blocks: impl Fn(Tile) -> bool,
    ) {
        match Block::new(tiles, self.absent(), blocks) {
            Block { unusual: 0, .. } => _ = self.remove(chunk),
            block => self.store(chunk, block),
        }
    }

    fn store(&mut self, chunk: Chunk, block: Block) {
        if let Some(stored) = self.blocks.get_mut(&key(chunk)) {
            return **stored = block;
        }
        self.blocks.insert(key(chunk), Box::new(block));
        REGION_BITS
            .into_iter()
            .for_each(|bits| *self.regions.entry(region_key(chunk, bits)).or_default() += 1);
    }

    pub(super) fn remove(&mut self, chunk: Chunk) -> Option<[Tile; Chunk::AREA]> {
        let block = self.blocks.remove(&key(chunk))?;
        for key in REGION_BITS.map(|bits| region_key(chunk, bits)) {
            if *self.regions.entry(key).and_modify(|count| *count -= 1).or_default() == 0 {
                self.regions.remove(&key);
            }
        }
        Some(block.tiles)
    }
}
