//! Finding the chunks that hold something.

use std::collections::HashMap;

use super::block::Block;
use super::{Cell, Chunk, Tile};
use crate::math::hash::QuickHash;

/// Squares of 2^this chunks a side know whether they hold any, so that searches can skip them.
const REGION_BITS: [u32; 5] = [5, 10, 15, 20, 25];

#[derive(Clone, Debug)]
pub(super) struct Chunks {
    /// In no order.
    blocks: Vec<Block>,
    indices: HashMap<Key, u32, QuickHash>,
    /// What every other chunk is.
    absent: Block,
    /// The number of chunks in each region that has any.
    regions: HashMap<Key, u32, QuickHash>,
}

/// It is packed, as a lone chunk has a region of each size to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
struct Key(u64);

impl Key {
    #[inline(always)]
    fn of(Chunk { x, y }: Chunk) -> Self {
        Self(u64::from(x.cast_unsigned()) << 32 | u64::from(y.cast_unsigned()))
    }

    fn of_region(Chunk { x, y }: Chunk, bits: u32) -> Self {
        Self::of(Chunk::new((x >> bits) + (bits << 24) as i32, y >> bits))
    }
}

/// Where a chunk was last found. It is only a guess, which changes no result, so all are equal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bookmark(u32);

impl Bookmark {
    pub(crate) const NONE: Self = Self(u32::MAX);
}

impl PartialEq for Bookmark {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Chunks {
    pub(super) fn new(absent: Tile, blocks: impl Fn(Tile) -> bool) -> Self {
        Self {
            blocks: Vec::new(),
            indices: HashMap::default(),
            absent: Block::new(Chunk::new(0, 0), &[absent; _], absent, blocks),
            regions: HashMap::default(),
        }
    }

    #[inline]
    pub(super) fn absent(&self) -> Tile {
        self.absent.tiles()[0]
    }

    #[inline(always)]
    fn index_of(&self, chunk: Chunk) -> Option<usize> {
        self.indices.get(&Key::of(chunk)).map(|&index| index as usize)
    }

    #[inline(always)]
    pub(super) fn stored(&self, chunk: Chunk) -> Option<&Block> {
        self.blocks.get(self.index_of(chunk)?)
    }

    #[inline(always)]
    pub(super) fn block(&self, chunk: Chunk) -> &Block {
        self.stored(chunk).unwrap_or(&self.absent)
    }

    /// The same as [`block`](Self::block), and quicker if the bookmark was last used for this chunk.
    #[inline(always)]
    pub(super) fn block_by(&self, bookmark: &mut Bookmark, chunk: Chunk) -> &Block {
        match self.blocks.get(bookmark.0 as usize) {
            Some(block) if block.place == chunk => block,
            _ => {
                *bookmark = self.index_of(chunk).map_or(Bookmark::NONE, |at| Bookmark(at as u32));
                self.blocks.get(bookmark.0 as usize).unwrap_or(&self.absent)
            }
        }
    }

    #[inline]
    pub(super) fn get(&self, cell: Cell) -> Tile {
        self.block(cell.chunk()).tiles()[cell.index_in_chunk()]
    }

    /// In no order.
    pub(super) fn places(&self) -> impl ExactSizeIterator<Item = Chunk> {
        self.blocks.iter().map(|block| block.place)
    }

    /// True only if no chunk from `first` to `last` is stored.
    pub(super) fn are_absent(&self, first: Chunk, last: Chunk) -> bool {
        let differing = ((first.x ^ last.x) | (first.y ^ last.y)).cast_unsigned();
        match REGION_BITS.into_iter().find(|&bits| differing >> bits == 0) {
            Some(bits) => !self.regions.contains_key(&Key::of_region(first, bits)),
            None => self.blocks.is_empty(),
        }
    }

    pub(super) fn set(&mut self, cell: Cell, tile: Tile, blocks: bool) {
        let (chunk, absent) = (cell.chunk(), self.absent());
        let index = match self.index_of(chunk) {
            Some(index) => index,
            None if tile == absent => return,
            None => self.add(self.absent.copied_to(chunk)),
        };
        self.blocks[index].set(cell.index_in_chunk(), tile, absent, blocks);
        if self.blocks[index].is_blank() {
            self.remove(chunk);
        }
    }

    pub(super) fn set_all(
        &mut self,
        chunk: Chunk,
        tiles: &[Tile; Chunk::AREA],
        blocks: impl Fn(Tile) -> bool,
    ) {
        let absent = self.absent();
        match self.index_of(chunk) {
            _ if tiles == self.absent.tiles() => _ = self.remove(chunk),
            Some(index) => self.blocks[index].set_all(tiles, absent, blocks),
            None => _ = self.add(Block::new(chunk, tiles, absent, blocks)),
        }
    }

    /// Returns its index.
    fn add(&mut self, block: Block) -> usize {
        let index = self.blocks.len();
        for bits in REGION_BITS {
            *self.regions.entry(Key::of_region(block.place, bits)).or_default() += 1;
        }
        self.indices.insert(Key::of(block.place), index as u32);
        if index == self.blocks.capacity() {
            // Doubling would take a chunk past three bytes a tile.
            self.blocks.reserve_exact(1 + index / 4);
        }
        self.blocks.push(block);
        index
    }

    pub(super) fn remove(&mut self, chunk: Chunk) -> Option<[Tile; Chunk::AREA]> {
        let index = self.indices.remove(&Key::of(chunk))?;
        let block = self.blocks.swap_remove(index as usize);
        if let Some(moved) = self.blocks.get(index as usize) {
            self.indices.entry(Key::of(moved.place)).and_modify(|own| *own = index);
        }
        for key in REGION_BITS.map(|bits| Key::of_region(chunk, bits)) {
            if *self.regions.entry(key).and_modify(|count| *count -= 1).or_default() == 0 {
                self.regions.remove(&key);
            }
        }
        Some(*block.tiles())
    }
}
