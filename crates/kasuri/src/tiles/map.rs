//! A tile map's contents, and the functions that change them.

use std::fmt;

use super::cell::CellGrid;
use super::chunks::{ChunkTiles, Chunks};
use super::free_walls::FreeWalls;
use super::kind::TileForm;
use super::overhang::Overhangs;
use super::revision::stamp;
use super::{Cell, Chunk, Revision, Solid, Tile, TileKind, WallId};
use crate::error::Error;
use crate::layer::Mask;
use crate::math::{Pose, Vec2};
use crate::query::check_direction;
use crate::shape::{Aabb, Polygon, Segment, Shape, ShapeRef, validate};

/// The minimum and maximum size of a tile.
const TILE_SIZES: [f32; 2] = [1e-6, 1e6];
/// Maximum number of cells by which a tile's shapes may reach beyond their own cell.
const MAX_OVERHANG: f32 = 16.0;

/// The static walls of a level: a tile in every cell of an endless grid, and any number of
/// free-standing shapes.
///
/// Only chunks that contain something take memory. Every change takes effect at once, and any number of
/// threads may run queries at the same time.
///
/// Column or row `i` starts at `i * tile_size`, rounded once to `f32`. A position on that edge is in
/// the later cell, but touches both cells.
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
    pub(super) grid: CellGrid,
    pub(super) chunks: Chunks,
    pub(super) kinds: Vec<TileKind>,
    pub(super) overhangs: Overhangs,
    pub(super) free: FreeWalls,
    pub(super) revision: Revision,
}

impl TileMap {
    /// A map that is filled with [`Tile::EMPTY`], and whose tiles have this width and height.
    ///
    /// # Errors
    /// Fails unless the width and height are from 1e-6 to 1e6.
    pub fn new(tile_size: impl Into<[f32; 2]>) -> Result<Self, Error> {
        let size = Vec2::of(tile_size);
        validate::size("tile width", size.x)?;
        validate::size("tile height", size.y)?;
        if !size.to_array().iter().all(|side| (TILE_SIZES[0]..=TILE_SIZES[1]).contains(side)) {
            return Err(Error::Unsuitable {
                what: "a tile's width and height",
                must_be: "from 1e-6 to 1e6",
            });
        }
        Ok(Self {
            grid: CellGrid::new(size),
            chunks: Chunks::new(Tile::EMPTY, |_| false),
            kinds: vec![TileKind::floor(), TileKind::full()],
            overhangs: Overhangs::default(),
            free: FreeWalls::default(),
            revision: Revision { tiles: 0, everywhere: stamp() },
        })
    }

    /// The width and height of a tile.
    #[inline]
    pub fn tile_size(&self) -> Vec2 {
        self.grid.size
    }

    /// Adds a kind of tile, and returns its id. The first one is number 2.
    ///
    /// # Errors
    /// Fails if there are already 65,536 kinds, or if one of the kind's shapes is not
    /// [valid](Shape::validate) or reaches more than 16 cells beyond its own. Also fails if its
    /// [direction](TileKind::one_way_towards) is zero or not finite, or is given for a [side](TileKind::one_way).
    pub fn define(&mut self, kind: TileKind) -> Result<Tile, Error> {
        let too_many = Error::TooMany { what: "kinds of tile", limit: 1 << u16::BITS };
        let number = u16::try_from(self.kinds.len()).map_err(|_| too_many)?;
        if let TileForm::Directed(form, direction) = &kind.form {
            check_direction(*direction)?;
            if form.one_way().is_some() {
                return Err(Error::Unsuitable {
                    what: "a one-way side",
                    must_be: "without a direction",
                });
            }
        }
        let mut overhang = 0.0_f32;
        if let TileForm::Shapes(shapes) = kind.form.solid() {
            for (index, shape) in shapes.iter().enumerate() {
                overhang = overhang
                    .max(self.overhang_of(shape).map_err(|error| error.in_list("shape", index))?);
            }
        }
        self.overhangs.define(Tile::from_number(number), overhang);
        self.kinds.push(kind);
        Ok(Tile::from_number(number))
    }

    fn overhang_of(&self, shape: &Shape) -> Result<f32, Error> {
        shape.validate()?;
        let Aabb { min, max } = shape.bounds();
        let beyond = (-min).max(max - self.grid.size);
        let must_be = "within 16 cells of its own, or else a free-standing wall";
        beyond
            .all_le(self.grid.size * MAX_OVERHANG)
            .then(|| beyond.max_element())
            .ok_or(Error::Unsuitable { what: "a tile's shape", must_be })
    }

    #[inline]
    pub(super) fn kind(&self, tile: Tile) -> Result<&TileKind, Error> {
        self.kinds
            .get(usize::from(tile.number()))
            .ok_or(Error::NoSuchTile { number: tile.number() })
    }

    /// The definition of a tile, if it has one.
    pub fn kind_of(&self, tile: Tile) -> Option<&TileKind> {
        self.kind(tile).ok()
    }

    /// The layers that a tile blocks. A tile that is not defined blocks none.
    #[inline]
    pub fn blocks(&self, tile: Tile) -> Mask {
        self.kinds.get(usize::from(tile.number())).map_or(Mask::NONE, |kind| kind.blocks)
    }

    /// The tile that fills every chunk that is not stored.
    #[inline]
    pub fn absent(&self) -> Tile {
        self.chunks.absent()
    }

    /// Sets the tile that fills every chunk that is not stored. Use [`Tile::WALL`] for a dungeon that
    /// is cut out of rock, or to keep bodies out of chunks that are not loaded. Set it first, because
    /// chunks that are already stored keep all of their tiles.
    ///
    /// # Errors
    /// Fails if the tile is not defined, or is neither [full](TileKind::full) nor a
    /// [floor](TileKind::floor).
    pub fn set_absent(&mut self, tile: Tile) -> Result<(), Error> {
        if self.kind(tile)?.form != TileForm::Full {
            return Err(Error::Unsuitable {
                what: "the tile of absent chunks",
                must_be: "full or a floor",
            });
        }
        let blocks = |tile: Tile| self.blocks(tile) != Mask::NONE;
        let mut chunks = Chunks::new(tile, blocks);
        self.chunks
            .all_coords()
            .for_each(|chunk| chunks.set_all(chunk, self.chunks.block(chunk).tiles(), blocks));
        (self.chunks, self.revision.everywhere) = (chunks, stamp());
        Ok(())
    }

    /// The tile in a cell.
    #[inline]
    pub fn get(&self, cell: impl Into<[i32; 2]>) -> Tile {
        self.chunks.get(Cell::of(cell))
    }

    /// Puts a tile into a cell. A chunk is stored as long as any of its tiles differs from the
    /// [absent](Self::absent) tile.
    ///
    /// # Errors
    /// Fails if the tile is not defined.
    #[inline]
    pub fn set(&mut self, cell: impl Into<[i32; 2]>, tile: Tile) -> Result<(), Error> {
        let blocks = self.kind(tile)?.blocks != Mask::NONE;
        let cell = Cell::of(cell);
        if self.overhangs.is_tracking() {
            self.record_overhang(cell, tile);
        }
        self.revision.tiles = stamp();
        self.chunks.set(cell, tile, blocks, self.revision.tiles);
        Ok(())
    }

    /// The tiles of a chunk, row by row, or `None` if the chunk is not stored.
    #[inline]
    pub fn chunk(&self, chunk: impl Into<Chunk>) -> Option<&[Tile; Chunk::AREA]> {
        self.chunks.stored(chunk.into()).map(ChunkTiles::tiles)
    }

    /// Replaces all tiles of a chunk, row by row.
    ///
    /// # Errors
    /// Fails if a tile is not defined, or if the chunk's cell coordinates do not fit in 32 bits.
    pub fn set_chunk(
        &mut self,
        chunk: impl Into<Chunk>,
        tiles: &[Tile; Chunk::AREA],
    ) -> Result<(), Error> {
        let chunk = chunk.into().checked()?;
        for (index, &tile) in tiles.iter().enumerate() {
            self.kind(tile).map_err(|error| error.in_list("cell", index))?;
        }
        self.record_overhangs(chunk, tiles);
        self.revision.tiles = stamp();
        let kinds = &self.kinds;
        self.chunks
            .set_all(chunk, tiles, |tile| kinds[usize::from(tile.number())].blocks != Mask::NONE);
        Ok(())
    }

    /// Removes a chunk, and returns its tiles if it was stored.
    pub fn remove_chunk(&mut self, chunk: impl Into<Chunk>) -> Option<[Tile; Chunk::AREA]> {
        let chunk = chunk.into().checked().ok()?;
        self.record_overhangs(chunk, &[self.absent(); _]);
        self.revision.tiles = stamp();
        self.chunks.remove(chunk)
    }

    fn record_overhangs(&mut self, chunk: Chunk, tiles: &[Tile; Chunk::AREA]) {
        if self.overhangs.is_tracking() {
            (0..Chunk::AREA)
                .for_each(|index| self.record_overhang(chunk.cell(index), tiles[index]));
        }
    }

    /// The stored chunks, sorted. This allocates.
    pub fn chunks(&self) -> Vec<Chunk> {
        let mut chunks: Vec<Chunk> = self.chunks.all_coords().collect();
        chunks.sort_unstable();
        chunks
    }

    /// The cell that contains a position. Outside the grid, it is the nearest cell. NaN counts as cell
    /// 0.
    #[inline]
    pub fn cell_at(&self, position: impl Into<[f32; 2]>) -> Cell {
        let [x, y] = position.into();
        Cell::new(self.grid.index_at(0, x), self.grid.index_at(1, y))
    }

    /// The bounds of a cell.
    #[inline]
    pub fn cell_bounds(&self, cell: impl Into<[i32; 2]>) -> Aabb {
        let cell = Cell::of(cell);
        self.grid.bounds(cell, cell)
    }

    /// The position of a cell's centre.
    #[inline]
    pub fn center_of(&self, cell: impl Into<[i32; 2]>) -> Vec2 {
        self.cell_bounds(cell).center()
    }

    /// The bounds of a chunk.
    #[inline]
    pub fn chunk_bounds(&self, chunk: impl Into<Chunk>) -> Aabb {
        let chunk = chunk.into();
        self.grid.bounds(chunk.cell(0), chunk.cell(Chunk::AREA - 1))
    }

    /// The shapes of the tile in a cell, in world space, for drawing. A one-way side is a segment, and
    /// a tile that blocks no layer has no shapes. This allocates.
    pub fn cell_shapes(&self, cell: impl Into<[i32; 2]>) -> Vec<Shape> {
        let cell = Cell::of(cell);
        let Ok(TileKind { form, blocks }) = self.kind(self.get(cell)) else { return Vec::new() };
        let mut shapes = Vec::new();
        match form.solid() {
            _ if *blocks == Mask::NONE => {}
            TileForm::Shapes(own) => shapes
                .extend(own.iter().map(|shape| shape.placed(Pose::at(self.cell_bounds(cell).min)))),
            form => self.solids(cell, form, &mut |solid| {
                shapes.extend(match *solid {
                    Solid::Box(aabb) => Some(aabb.into()),
                    Solid::OneWay(side) => side.flat().map(|([a, b], _)| Segment::new(a, b).into()),
                    Solid::Shape(ShapeRef::Obb(half)) => {
                        Polygon::new(half.corners().into_iter().take(3)).ok().map(Shape::from)
                    }
                    Solid::Shape(_) => None,
                });
            }),
        }
        shapes
    }

    /// Adds a free-standing wall of any shape. It blocks the layers that `tile` blocks, and queries
    /// report that tile. If the tile is one-way, so is the wall, in the same direction. The tile's own shape
    /// does not matter.
    ///
    /// # Errors
    /// Fails if the tile is not defined, or if the shape is not [valid](Shape::validate).
    pub fn add_wall(&mut self, shape: impl Into<Shape>, tile: Tile) -> Result<WallId, Error> {
        let shape = shape.into();
        self.kind(tile).and(shape.validate())?;
        self.revision.everywhere = stamp();
        self.free.add(shape, tile, self.origin())
    }

    /// Removes a free-standing wall. Returns false if it did not exist.
    pub fn remove_wall(&mut self, id: WallId) -> bool {
        self.revision.everywhere = stamp();
        self.free.remove(id)
    }

    /// A free-standing wall's current shape, and its tile.
    pub fn wall(&self, id: WallId) -> Option<(Shape, Tile)> {
        self.free.get(id)
    }

    /// The ids of the free-standing walls, sorted.
    pub fn walls(&self) -> impl Iterator<Item = WallId> {
        self.free.ids()
    }

    /// The chunk whose minimum corner is at the position (0, 0). See
    /// [`shift_origin`](crate::shift_origin).
    #[inline]
    pub fn origin(&self) -> Chunk {
        self.grid.origin_chunk()
    }

    /// The current position of a chunk's minimum corner. Fails if the chunk cannot be the origin.
    pub(crate) fn corner_of(&self, chunk: Chunk) -> Result<Vec2, Error> {
        Ok(self.chunk_bounds(chunk.checked()?).min)
    }

    /// Sets the origin to a chunk that [`corner_of`](Self::corner_of) has accepted.
    pub(crate) fn set_origin(&mut self, chunk: Chunk) {
        (self.grid, self.revision.everywhere) = (self.grid.with_origin(chunk), stamp());
        self.free.follow_origin(&self.grid);
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chunks = self.chunks.all_coords().len();
        f.debug_struct("TileMap")
            .field("tile_size", &self.tile_size())
            .field("chunks", &chunks)
            .finish_non_exhaustive()
    }
}
