//! A map's contents, and changing them.

use std::fmt;

use super::block::Block;
use super::chunks::Chunks;
use super::free::FreeWalls;
use super::grid::Grid;
use super::kind::Form;
use super::{Cell, Chunk, Solid, Tile, TileKind, WallId};
use crate::error::Error;
use crate::layer::Mask;
use crate::math::{Pose, Vec2};
use crate::shape::{Aabb, Polygon, Segment, Shape, View, check};

/// Tiles may be this small and this large.
const TILE_SIZES: [f32; 2] = [1e-6, 1e6];
/// A tile's own shapes may reach so many cells beyond its own.
const MOST_OVERHANG: f32 = 16.0;

/// Walls: a tile in every cell of an endless grid, and any free-standing shapes.
///
/// Only the chunks that hold something take memory. Every change takes effect at once, and any number
/// of threads may ask questions together.
///
/// The edge at which column or row `i` starts is `i * tile_size`, rounded once to `f32`. A position
/// on an edge is in the later cell, but touches both.
///
/// ```
/// use kasuri::Mask;
/// use kasuri::tiles::{Tile, TileMap};
///
/// let mut map = TileMap::new([16.0, 16.0])?;
/// map.set(map.cell_at([40.0, 8.0]), Tile::WALL)?;
/// assert!(!map.line_of_sight([8.0, 8.0], [90.0, 8.0], Mask::ALL));
/// # Ok::<(), kasuri::Error>(())
/// ```
#[derive(Clone)]
pub struct TileMap {
    pub(super) grid: Grid,
    pub(super) chunks: Chunks,
    pub(super) kinds: Vec<TileKind>,
    /// How far any tile's own shapes reach beyond their cell.
    pub(super) overhang: f32,
    pub(super) free: FreeWalls,
}

impl TileMap {
    /// A map of [`Tile::EMPTY`], whose tiles have this width and height.
    ///
    /// # Errors
    /// If one of those is not from 1e-6 to 1e6.
    pub fn new(tile_size: impl Into<[f32; 2]>) -> Result<Self, Error> {
        let size = Vec2::of(tile_size);
        check::size("tile width", size.x)?;
        check::size("tile height", size.y)?;
        if !size.to_array().iter().all(|side| (TILE_SIZES[0]..=TILE_SIZES[1]).contains(side)) {
            return Err(Error::Unsuitable {
                what: "a tile's width and height",
                must_be: "from 1e-6 to 1e6",
            });
        }
        Ok(Self {
            grid: Grid::new(size),
            chunks: Chunks::new(Tile::EMPTY, |_| false),
            kinds: vec![TileKind::floor(), TileKind::full()],
            overhang: 0.0,
            free: FreeWalls::default(),
        })
    }

    /// The width and height of a tile.
    #[inline]
    pub fn tile_size(&self) -> Vec2 {
        self.grid.size
    }

    /// Adds a kind of tile. The first is number 2.
    ///
    /// # Errors
    /// If there are 65,536 already, or one of its shapes is not [valid](Shape::validate) or reaches
    /// more than 16 cells beyond its own.
    pub fn define(&mut self, kind: TileKind) -> Result<Tile, Error> {
        let too_many = Error::TooMany { what: "kinds of tile", limit: 1 << u16::BITS };
        let number = u16::try_from(self.kinds.len()).map_err(|_| too_many)?;
        let mut overhang = self.overhang;
        if let Form::Shapes(shapes) = &kind.form {
            for (index, shape) in shapes.iter().enumerate() {
                overhang = overhang
                    .max(self.overhang_of(shape).map_err(|error| error.in_list("shape", index))?);
            }
        }
        self.overhang = overhang;
        self.kinds.push(kind);
        Ok(Tile::from_number(number))
    }

    fn overhang_of(&self, shape: &Shape) -> Result<f32, Error> {
        shape.validate()?;
        let Aabb { min, max } = shape.bounds();
        let beyond = (-min).max(max - self.grid.size);
        let must_be = "within 16 cells of its own, or else a free-standing wall";
        beyond
            .all_le(self.grid.size * MOST_OVERHANG)
            .then(|| beyond.greater())
            .ok_or(Error::Unsuitable { what: "a tile's shape", must_be })
    }

    #[inline]
    pub(super) fn kind(&self, tile: Tile) -> Result<&TileKind, Error> {
        self.kinds
            .get(usize::from(tile.number()))
            .ok_or(Error::NoSuchTile { number: tile.number() })
    }

    /// The layers that a tile blocks. One that is not defined blocks none.
    #[inline]
    pub fn blocks(&self, tile: Tile) -> Mask {
        self.kinds.get(usize::from(tile.number())).map_or(Mask::NONE, |kind| kind.blocks)
    }

    /// The tile that fills every chunk which is not stored.
    #[inline]
    pub fn absent(&self) -> Tile {
        self.chunks.absent()
    }

    /// Sets the tile that fills every chunk which is not stored: [`Tile::WALL`] for a dungeon cut out
    /// of rock, or to keep bodies out of what has not been loaded. Set it first, since the stored
    /// chunks keep all their tiles.
    ///
    /// # Errors
    /// If the tile is not defined, or not [full](TileKind::full) or a [floor](TileKind::floor).
    pub fn set_absent(&mut self, tile: Tile) -> Result<(), Error> {
        if self.kind(tile)?.form != Form::Full {
            return Err(Error::Unsuitable {
                what: "the tile of absent chunks",
                must_be: "full or a floor",
            });
        }
        let blocks = |tile: Tile| self.blocks(tile) != Mask::NONE;
        let mut chunks = Chunks::new(tile, blocks);
        self.chunks
            .places()
            .for_each(|chunk| chunks.set_all(chunk, self.chunks.block(chunk).tiles(), blocks));
        self.chunks = chunks;
        Ok(())
    }

    /// The tile in a cell.
    #[inline]
    pub fn get(&self, cell: impl Into<[i32; 2]>) -> Tile {
        self.chunks.get(Cell::of(cell))
    }

    /// Puts a tile in a cell. A chunk is stored while it has any tile but the [absent](Self::absent) one.
    ///
    /// # Errors
    /// If the tile is not defined.
    #[inline]
    pub fn set(&mut self, cell: impl Into<[i32; 2]>, tile: Tile) -> Result<(), Error> {
        let blocks = self.kind(tile)?.blocks != Mask::NONE;
        self.chunks.set(Cell::of(cell), tile, blocks);
        Ok(())
    }

    /// The tiles of a chunk, row by row, if it is stored.
    #[inline]
    pub fn chunk(&self, chunk: impl Into<Chunk>) -> Option<&[Tile; Chunk::AREA]> {
        self.chunks.stored(chunk.into()).map(Block::tiles)
    }

    /// Replaces all tiles of a chunk, row by row.
    ///
    /// # Errors
    /// If a tile is not defined, or the chunk's cells have no 32-bit coordinates.
    pub fn set_chunk(
        &mut self,
        chunk: impl Into<Chunk>,
        tiles: &[Tile; Chunk::AREA],
    ) -> Result<(), Error> {
        let chunk = chunk.into().checked()?;
        for (index, &tile) in tiles.iter().enumerate() {
            self.kind(tile).map_err(|error| error.in_list("cell", index))?;
        }
        let kinds = &self.kinds;
        self.chunks
            .set_all(chunk, tiles, |tile| kinds[usize::from(tile.number())].blocks != Mask::NONE);
        Ok(())
    }

    /// Makes a chunk absent, and returns its tiles if it was stored.
    pub fn remove_chunk(&mut self, chunk: impl Into<Chunk>) -> Option<[Tile; Chunk::AREA]> {
        self.chunks.remove(chunk.into())
    }

    /// The chunks that are stored, in order. This allocates.
    pub fn chunks(&self) -> Vec<Chunk> {
        let mut chunks: Vec<Chunk> = self.chunks.places().collect();
        chunks.sort_unstable();
        chunks
    }

    /// The cell that holds a position. Beyond the grid it is the nearest, and NaN counts as cell 0.
    #[inline]
    pub fn cell_at(&self, position: impl Into<[f32; 2]>) -> Cell {
        let [x, y] = position.into();
        Cell::new(self.grid.index_at(0, x), self.grid.index_at(1, y))
    }

    /// Where a cell is.
    #[inline]
    pub fn cell_bounds(&self, cell: impl Into<[i32; 2]>) -> Aabb {
        let cell = Cell::of(cell);
        self.grid.bounds(cell, cell)
    }

    /// The position of a cell's middle.
    #[inline]
    pub fn center_of(&self, cell: impl Into<[i32; 2]>) -> Vec2 {
        self.cell_bounds(cell).center()
    }

    /// Where a chunk is.
    #[inline]
    pub fn chunk_bounds(&self, chunk: impl Into<Chunk>) -> Aabb {
        let chunk = chunk.into();
        self.grid.bounds(chunk.cell(0), chunk.cell(Chunk::AREA - 1))
    }

    /// The shapes of the tile in a cell, as they are placed, for drawing. A one-way face is a
    /// segment, and a tile that blocks no layer has none. This allocates.
    pub fn cell_shapes(&self, cell: impl Into<[i32; 2]>) -> Vec<Shape> {
        let cell = Cell::of(cell);
        let Ok(TileKind { form, blocks }) = self.kind(self.get(cell)) else { return Vec::new() };
        let mut shapes = Vec::new();
        match form {
            _ if *blocks == Mask::NONE => {}
            Form::Shapes(own) => shapes
                .extend(own.iter().map(|shape| shape.placed(Pose::at(self.cell_bounds(cell).min)))),
            _ => self.solids(cell, form, &mut |solid| {
                shapes.extend(match *solid {
                    Solid::Box(aabb) => Some(aabb.into()),
                    Solid::OneWay(one_way) => {
                        Some(Segment::new(one_way.face.min, one_way.face.max).into())
                    }
                    Solid::Shape(View::Obb(half)) => {
                        Polygon::new(half.corners().into_iter().take(3)).ok().map(Shape::from)
                    }
                    Solid::Shape(_) => None,
                });
            }),
        }
        shapes
    }

    /// Adds a wall that stands free of the grid. It blocks the layers that `tile` does, and questions
    /// name that tile, whose own form does not matter.
    ///
    /// # Errors
    /// If the tile is not defined, or the shape is not [valid](Shape::validate).
    pub fn add_wall(&mut self, shape: impl Into<Shape>, tile: Tile) -> Result<WallId, Error> {
        let shape = shape.into();
        self.kind(tile).and(shape.validate())?;
        self.free.add(shape, tile, self.origin())
    }

    /// Removes a free-standing wall. Returns whether it was there.
    pub fn remove_wall(&mut self, id: WallId) -> bool {
        self.free.remove(id)
    }

    /// A free-standing wall's shape, as it now lies, and its tile.
    pub fn wall(&self, id: WallId) -> Option<(Shape, Tile)> {
        self.free.get(id)
    }

    /// The free-standing walls, in order.
    pub fn walls(&self) -> impl Iterator<Item = WallId> {
        self.free.ids()
    }

    /// The chunk whose least corner is at position (0, 0). See [`shift_origin`](crate::shift_origin).
    #[inline]
    pub fn origin(&self) -> Chunk {
        self.grid.origin_chunk()
    }

    /// Where a chunk's least corner now is, unless it cannot be the origin.
    pub(crate) fn corner_of(&self, chunk: Chunk) -> Result<Vec2, Error> {
        Ok(self.chunk_bounds(chunk.checked()?).min)
    }

    /// For a chunk that has a [corner](Self::corner_of).
    pub(crate) fn set_origin(&mut self, chunk: Chunk) {
        self.grid = self.grid.with_origin(chunk);
        self.free.follow_origin(&self.grid);
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chunks = self.chunks.places().len();
        f.debug_struct("TileMap")
            .field("tile_size", &self.tile_size())
            .field("chunks", &chunks)
            .finish_non_exhaustive()
    }
}
