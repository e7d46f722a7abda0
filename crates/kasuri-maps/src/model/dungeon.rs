//! The [`Dungeon`] type and its editing methods.

use std::collections::BTreeMap;
use std::fmt;

use kasuri::tiles::{Cell, Chunk, Tile, TileMap};
use kasuri::{Aabb, Vec2};

use super::{Area, Cells, Extras, Form, Legend, Object, Properties, Room, Run, TileDef};
use crate::error::{Error, Result};
use crate::format::Format;
use crate::import::SourceLevel;
use crate::limits;

/// A map: tiles in a grid or in sparse chunks, with rooms, objects and custom properties.
///
/// Later rows have greater y, and cell (0, 0) starts at position (0, 0). Its [`Tile`]s have the same
/// numbers as those of [its walls](Self::to_tile_map).
///
/// ```
/// use kasuri::tiles::Tile;
/// use kasuri_maps::{Area, Dungeon, Form, TileDef};
///
/// let mut dungeon = Dungeon::new(Area::new([0, 0], [4, 3]), [16.0, 16.0])?;
/// let grass = dungeon.define(TileDef::new(',', Form::Floor).name("grass"))?;
/// dungeon.set([1, 1], Dungeon::FLOOR)?;
/// dungeon.set([2, 1], grass)?;
/// assert!(dungeon.to_xml()?.contains("<row>#.,#</row>"));
/// assert_eq!(dungeon.to_tile_map()?.get([2, 1]), grass);
/// # Ok::<(), kasuri_maps::Error>(())
/// ```
#[doc(alias = "map", alias = "level", alias = "tilemap")]
#[derive(Clone)]
pub struct Dungeon {
    /// The dungeon's rooms.
    pub rooms: Vec<Room>,
    /// The spawn points, triggers, wall shapes and other objects.
    pub objects: Vec<Object>,
    /// The game's custom properties.
    pub properties: Properties,
    /// The unknown XML and the comments of the root element.
    pub extras: Extras,
    pub(crate) cells: Cells,
    pub(crate) tiles: Vec<TileDef>,
    pub(crate) legend: Legend,
    /// An empty tile map that holds the tile size, the kinds of tile and the outside tile.
    pub(crate) blank: TileMap,
    pub(crate) format: Option<Format>,
    pub(crate) source_level: Option<SourceLevel>,
    pub(crate) warnings: Vec<String>,
}

impl Dungeon {
    /// The floor of a room, `.`.
    pub const FLOOR: Tile = Tile::EMPTY;
    /// A wall, `#`.
    pub const WALL: Tile = Tile::WALL;
    /// The floor of a corridor, `+`.
    pub const CORRIDOR: Tile = Tile::from_number(2);
    pub(crate) const BUILT_IN: usize = 3;

    /// Creates a grid that is filled with walls.
    ///
    /// # Errors
    /// If the area is empty or exceeds the [limits], or a side of a tile is not from 1e-6 to 1e6.
    pub fn new(area: Area, tile_size: impl Into<[f32; 2]>) -> Result<Self> {
        let mut dungeon = Self::chunked(tile_size)?;
        dungeon.cells = Cells::Grid(area, vec![Self::WALL; cells_in(area)?]);
        Ok(dungeon)
    }

    /// Creates an unbounded map, which stores and saves only the chunks that were set.
    ///
    /// # Errors
    /// If a side of a tile is not from 1e-6 to 1e6.
    #[doc(alias = "sparse")]
    pub fn chunked(tile_size: impl Into<[f32; 2]>) -> Result<Self> {
        let (rooms, objects, properties, extras, format, warnings) = Default::default();
        let (cells, mut legend) = (Cells::Chunks(BTreeMap::new()), Legend::new());
        let tiles = vec![
            TileDef::new('.', Form::Floor).name("floor"),
            TileDef::new('#', Form::Full).name("wall"),
        ];
        legend.insert('.', Self::FLOOR);
        legend.insert('#', Self::WALL);
        let blank = TileMap::new(tile_size)?;
        let mut dungeon = Self {
            rooms,
            objects,
            properties,
            extras,
            cells,
            tiles,
            legend,
            blank,
            format,
            source_level: None,
            warnings,
        };
        dungeon.define(TileDef::new('+', Form::Floor).name("corridor"))?;
        dungeon.set_outside(Self::WALL)?;
        Ok(dungeon)
    }

    /// The width and height of a tile, in world units.
    pub fn tile_size(&self) -> Vec2 {
        self.blank.tile_size()
    }

    /// Whether the dungeon stores sparse chunks instead of one grid.
    pub fn is_chunked(&self) -> bool {
        matches!(self.cells, Cells::Chunks(_))
    }

    /// The area of the grid, or the smallest area that contains all stored chunks.
    pub fn area(&self) -> Area {
        self.cells.area()
    }

    /// The format that the dungeon was loaded from, or `None` if it was not loaded.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// The level that the dungeon was loaded from, if its file was from LDtk.
    pub fn source_level(&self) -> Option<&SourceLevel> {
        self.source_level.as_ref()
    }

    /// One line for each part of the loaded file that could not be used. A game should log these.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The cell that contains a position. [Origin shifts](kasuri::shift_origin) are not applied.
    pub fn cell_at(&self, position: impl Into<[f32; 2]>) -> Cell {
        self.blank.cell_at(position)
    }

    /// The position of a cell's centre.
    pub fn center_of(&self, cell: impl Into<[i32; 2]>) -> Vec2 {
        self.blank.center_of(cell)
    }

    /// The bounds of an area, such as a room's, in world units.
    pub fn bounds_of(&self, Area { x, y, width, height }: Area) -> Aabb {
        let end = [x.saturating_add_unsigned(width), y.saturating_add_unsigned(height)];
        Aabb::new(self.blank.cell_bounds([x, y]).min, self.blank.cell_bounds(end).min)
    }

    /// The tile definitions, indexed by [number](Tile::number). The first three are built in.
    pub fn tiles(&self) -> &[TileDef] {
        &self.tiles
    }

    /// The first kind of tile with this name.
    pub fn find_tile(&self, name: &str) -> Option<Tile> {
        let index = self.tiles.iter().position(|tile| tile.name == name)?;
        Some(Tile::from_number(index as u16))
    }

    /// The first object with this name.
    pub fn find_object(&self, name: &str) -> Option<&Object> {
        self.objects.iter().find(|object| object.name == name)
    }

    /// Adds a kind of tile.
    ///
    /// # Errors
    /// If the symbol is already used or cannot appear in a row, or if [`TileMap::define`] rejects
    /// the tile.
    pub fn define(&mut self, tile: TileDef) -> Result<Tile> {
        let symbol = tile.symbol;
        if symbol.is_whitespace()
            || symbol.is_control()
            || "\u{feff}\u{fffe}\u{ffff}".contains(symbol)
        {
            return Err(Error::invalid(format!("{symbol:?} cannot be a tile's symbol")));
        } else if let Some(owner) = self.legend.get(symbol) {
            let is_built_in = usize::from(owner.number()) < Self::BUILT_IN;
            let how = if is_built_in { "built in" } else { "declared twice" };
            return Err(Error::invalid(format!("the symbol {symbol:?} is {how}")));
        }
        let number = self.blank.define(tile.kind())?;
        self.legend.insert(symbol, number);
        self.tiles.push(tile);
        Ok(number)
    }

    /// The tile outside the grid, or in chunks that are not stored.
    pub fn outside(&self) -> Tile {
        self.blank.absent()
    }

    /// Sets the tile outside the grid, or in chunks that are not stored. The default is a wall.
    ///
    /// # Errors
    /// If the tile is not defined, or is neither full nor a floor.
    pub fn set_outside(&mut self, tile: Tile) -> Result<()> {
        Ok(self.blank.set_absent(tile)?)
    }

    /// The tile in a cell.
    #[inline]
    pub fn get(&self, cell: impl Into<[i32; 2]>) -> Tile {
        self.cells.get(cell.into().into()).unwrap_or_else(|| self.outside())
    }

    /// Sets the tile of a cell. If this adds a chunk, the chunk's other cells get the outside tile.
    ///
    /// # Errors
    /// If the tile is not defined, the cell is beyond the grid, or there would be too many cells.
    #[inline]
    pub fn set(&mut self, cell: impl Into<[i32; 2]>, tile: Tile) -> Result<()> {
        let cell = Cell::from(cell.into());
        self.definition(tile)?;
        match &mut self.cells {
            Cells::Grid(area, tiles) => {
                let beyond =
                    || Error::invalid(format!("cell ({}, {}) is beyond the grid", cell.x, cell.y));
                tiles[area.index_of(cell).ok_or_else(beyond)?] = tile;
            }
            Cells::Chunks(chunks) => match chunks.get_mut(&cell.chunk()) {
                Some(tiles) => tiles[cell.index_in_chunk()] = tile,
                None => {
                    let mut tiles = [self.outside(); Chunk::AREA];
                    tiles[cell.index_in_chunk()] = tile;
                    self.set_chunk(cell.chunk(), &tiles)?;
                }
            },
        }
        Ok(())
    }

    /// Iterates over all cells as maximal runs of one tile, ordered by y and then x.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        self.cells.runs()
    }

    /// The chunks that are stored, or that the grid overlaps, ordered by y and then x.
    pub fn chunks(&self) -> Vec<Chunk> {
        self.cells.chunks()
    }

    /// The tiles of a chunk, row by row, if it is one of the [chunks](Self::chunks).
    pub fn chunk(&self, chunk: impl Into<Chunk>) -> Option<[Tile; Chunk::AREA]> {
        self.cells.chunk(in_range(chunk.into()).ok()?, self.outside())
    }

    /// Stores a chunk's tiles, given row by row, even if all of them are the outside tile. A grid
    /// stores only the cells that it contains.
    ///
    /// # Errors
    /// If a tile is not defined, the chunk's cells have no 32-bit coordinates or are all beyond the
    /// grid, or there would be too many cells.
    pub fn set_chunk(
        &mut self,
        chunk: impl Into<Chunk>,
        tiles: &[Tile; Chunk::AREA],
    ) -> Result<()> {
        let chunk = in_range(chunk.into())?;
        tiles.iter().try_for_each(|&tile| self.definition(tile).map(drop))?;
        match &mut self.cells {
            Cells::Grid(area, grid) => {
                let indices = (0..Chunk::AREA).map(|index| area.index_of(chunk.cell(index)));
                if indices.clone().flatten().next().is_none() {
                    let Chunk { x, y } = chunk;
                    return Err(Error::invalid(format!("chunk ({x}, {y}) is beyond the grid")));
                }
                let inside = indices.zip(tiles).filter_map(|(slot, &tile)| Some((slot?, tile)));
                inside.for_each(|(slot, tile)| grid[slot] = tile);
            }
            Cells::Chunks(chunks) => {
                let count = chunks.len() + usize::from(!chunks.contains_key(&chunk));
                limits::check_cells((count * Chunk::AREA) as u64)?;
                chunks.insert(chunk, Box::new(*tiles));
            }
        }
        Ok(())
    }

    /// Removes a chunk from a chunked map. Returns whether the chunk was stored.
    pub fn remove_chunk(&mut self, chunk: impl Into<Chunk>) -> bool {
        match &mut self.cells {
            Cells::Grid(..) => false,
            Cells::Chunks(chunks) => chunks.remove(&chunk.into()).is_some(),
        }
    }

    #[inline]
    pub(crate) fn definition(&self, tile: Tile) -> Result<&TileDef> {
        let missing = || Error::invalid(format!("the dungeon defines no tile {}", tile.number()));
        self.tiles.get(usize::from(tile.number())).ok_or_else(missing)
    }

    /// The definition of a tile that is known to be defined, such as one that was read from a cell.
    #[inline]
    pub(crate) fn def(&self, tile: Tile) -> &TileDef {
        &self.tiles[usize::from(tile.number())]
    }

    /// Replaces the cells with a grid. `tiles` must hold one defined tile per cell.
    pub(crate) fn set_grid(&mut self, area: Area, tiles: Vec<Tile>) -> Result<()> {
        debug_assert_eq!(area.size().iter().product::<u64>(), tiles.len() as u64);
        cells_in(area)?;
        self.cells = Cells::Grid(area, tiles);
        Ok(())
    }
}

fn cells_in(area: Area) -> Result<usize> {
    let Area { x, y, width, height } = area;
    limits::check_size(area.size())?;
    if area.last().is_none() {
        let problem = if width.min(height) == 0 { "has no cells" } else { "goes past 2^31" };
        return Err(Error::invalid(format!(
            "a grid of {width}×{height} from ({x}, {y}) {problem}"
        )));
    }
    Ok(width as usize * height as usize)
}

fn in_range(chunk: Chunk) -> Result<Chunk> {
    let Chunk { x, y } = chunk;
    let beyond = || Error::invalid(format!("chunk ({x}, {y}) is not within -2^27 to 2^27 - 1"));
    chunk.is_in_range().then_some(chunk).ok_or_else(beyond)
}

/// Equality ignores comments, warnings, and the source format and level.
impl PartialEq for Dungeon {
    fn eq(&self, other: &Self) -> bool {
        (self.tile_size(), self.outside(), &self.tiles, &self.cells)
            == (other.tile_size(), other.outside(), &other.tiles, &other.cells)
            && (&self.rooms, &self.objects, &self.properties, &self.extras)
                == (&other.rooms, &other.objects, &other.properties, &other.extras)
    }
}

impl fmt::Debug for Dungeon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dungeon")
            .field("area", &self.area())
            .field("tile_size", &self.tile_size())
            .field("tiles", &self.tiles.len())
            .field("rooms", &self.rooms.len())
            .field("objects", &self.objects.len())
            .finish_non_exhaustive()
    }
}
