//! `Dungeon`: a map with tiles, rooms and objects.

use std::path::PathBuf;

use kasuri_game::tiles::{Cell, Chunk, Tile};
use kasuri_game::{self as k, Layer, Vec2};
use kasuri_maps::{self as m, Area, Object, Problem, Properties, Room, TileDef};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::Key;
use crate::arrays::{Cells, Ints, ids};
use crate::convert::{Arg, Out, outs, xy};
use crate::error::{Result, invalid};
use crate::space::Space;
use crate::state::Guarded;
use crate::tiles::{TileMap, cells_of, chunk_array};

/// A map: tiles in a grid or in sparse chunks, with rooms, objects and custom properties.
///
/// A new one is all wall within `area`, which is `(x, y, width, height)` in cells. With `None`, it is unbounded and
/// stores only the chunks that are set. `dungeon[x, y]` is the tile in a cell.
#[pyclass(frozen, mapping, module = "kasuri")]
pub struct Dungeon(pub Guarded<m::Dungeon>);

// A pickle holds the dungeon's XML, which every later release reads.
snapshots!(Dungeon, xml_bytes, m::Dungeon::from_bytes);

fn xml_bytes(dungeon: &m::Dungeon) -> Result<Vec<u8>> {
    Ok(dungeon.to_xml()?.into_bytes())
}

impl From<m::Dungeon> for Dungeon {
    fn from(dungeon: m::Dungeon) -> Self {
        Self(Guarded::new(dungeon))
    }
}

/// The contents of a file, as text or as bytes.
pub struct Contents(pub Vec<u8>);

argument!(Contents, hints.Contents, |object| match object.extract::<String>() {
    Ok(text) => Ok(Self(text.into_bytes())),
    Err(_) => Ok(Self(object.extract::<PyBackedBytes>().map_err(PyErr::from)?.to_vec())),
});

fn no_object() -> PyErr {
    PyIndexError::new_err("the dungeon has no such object")
}

impl Dungeon {
    /// Reads the whole dungeon, without the GIL.
    fn convert<T: Send>(
        &self,
        py: Python<'_>,
        convert: impl FnOnce(&m::Dungeon) -> Result<T, m::Error> + Send,
    ) -> Result<T> {
        let dungeon = &*self.0.read()?;
        Ok(py.detach(|| convert(dungeon))?)
    }

    fn projection(&self) -> Result<m::Isometric> {
        self.0.read()?.isometric().ok_or_else(|| invalid("the map is not isometric"))
    }
}

#[pymethods]
impl Dungeon {
    #[new]
    fn new(area: Option<Arg<Area>>, tile_size: Arg<Vec2>) -> Result<Self> {
        Ok(area
            .map_or_else(
                || m::Dungeon::chunked(tile_size),
                |area| m::Dungeon::new(area.0, tile_size),
            )?
            .into())
    }

    /// Loads dungeon XML, plain rows, or a map of Tiled or LDtk. For a key or for rules, use a `Loader`.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        Ok(py.detach(|| m::Dungeon::load(path))?.into())
    }

    /// Loads a map from the contents of its file. No other file is read.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, contents: Contents) -> Result<Self> {
        Ok(py.detach(|| m::Dungeon::from_bytes(contents.0))?.into())
    }

    /// Saves the dungeon in the format that the extension names: `.xml`, `.txt` or `.tmx`.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Result {
        self.convert(py, |it| it.save(path))
    }

    /// Saves the dungeon compressed and encrypted. The usual extension is `.kseal`.
    fn save_sealed(&self, py: Python<'_>, path: PathBuf, key: &Key) -> Result {
        self.convert(py, |it| it.save_sealed(path, &key.0))
    }

    /// The dungeon as XML.
    fn to_xml(&self, py: Python<'_>) -> Result<String> {
        self.convert(py, m::Dungeon::to_xml)
    }

    /// The dungeon as one Tiled map.
    fn to_tmx(&self, py: Python<'_>) -> Result<String> {
        self.convert(py, m::Dungeon::to_tmx)
    }

    /// The dungeon as lines of `#`, `.` and `+`, which can be loaded again.
    fn to_rows(&self, py: Python<'_>) -> Result<String> {
        self.convert(py, m::Dungeon::to_rows)
    }

    /// The dungeon as lines of each tile's own symbol, for display.
    fn to_symbols(&self, py: Python<'_>) -> Result<String> {
        self.convert(py, m::Dungeon::to_symbols)
    }

    /// The walls of the dungeon's tiles and wall objects. Tiles keep their numbers.
    fn to_tile_map(&self, py: Python<'_>) -> Result<TileMap> {
        self.convert(py, m::Dungeon::to_tile_map).map(TileMap::from)
    }

    /// A space with the dungeon's walls. Each trigger becomes a sensor, whose user value is the index of its object.
    fn to_space(&self, py: Python<'_>) -> Result<Space> {
        self.convert(py, m::Dungeon::to_space).map(|space| Space(Guarded::new(space).into()))
    }

    /// Lists the floor that a small body on a layer cannot reach, and the objects inside walls.
    #[pyo3(signature = (layer = Arg(Layer::default())))]
    fn check(&self, py: Python<'_>, layer: Arg<Layer>) -> Result<Vec<Out<Problem>>> {
        self.convert(py, |it| it.check_for(layer.0)).map(outs)
    }

    /// The width and the height of a tile.
    #[getter]
    fn tile_size(&self) -> Result<(f32, f32)> {
        Ok(xy(self.0.read()?.tile_size()))
    }

    /// The cells of the grid, or the smallest area that contains all stored chunks.
    #[getter]
    fn area(&self) -> Result<Out<Area>> {
        Ok(Out(self.0.read()?.area()))
    }

    /// Whether the dungeon stores sparse chunks instead of one grid.
    #[getter]
    fn is_chunked(&self) -> Result<bool> {
        Ok(self.0.read()?.is_chunked())
    }

    /// One line for each part of the loaded file that could not be used. A game should log these.
    #[getter]
    fn warnings(&self) -> Result<Vec<String>> {
        Ok(self.0.read()?.warnings().to_vec())
    }

    /// The name of the level that was loaded, if the file has levels.
    #[getter]
    fn source_level(&self) -> Result<Option<String>> {
        Ok(self.0.read()?.source_level().map(|level| level.name.clone()))
    }

    /// The tile outside the grid, or in chunks that are not stored.
    #[getter]
    fn outside(&self) -> Result<u16> {
        Ok(self.0.read()?.outside().number())
    }

    #[setter]
    fn set_outside(&self, tile: Arg<Tile>) -> Result {
        Ok(self.0.write()?.set_outside(tile.0)?)
    }

    /// The game's custom properties. To change them, assign a new mapping.
    #[getter]
    fn properties(&self) -> Result<Out<Properties>> {
        Ok(Out(self.0.read()?.properties.clone()))
    }

    #[setter]
    fn set_properties(&self, properties: Arg<Properties>) -> Result {
        self.0.write().map(|mut dungeon| dungeon.properties = properties.0)
    }

    /// A copy of the tile definitions, by their numbers.
    fn tiles(&self) -> Result<Vec<Out<TileDef>>> {
        Ok(outs(self.0.read()?.tiles().to_vec()))
    }

    /// Adds a kind of tile, and returns its number.
    fn define(&self, tile: Arg<TileDef>) -> Result<u16> {
        Ok(self.0.write()?.define(tile.0)?.number())
    }

    /// The number of the first kind of tile with this name.
    fn find_tile(&self, name: &str) -> Result<Option<u16>> {
        Ok(self.0.read()?.find_tile(name).map(Tile::number))
    }

    /// A copy of the rooms.
    fn rooms(&self) -> Result<Vec<Out<Room>>> {
        Ok(outs(self.0.read()?.rooms.clone()))
    }

    /// Adds a room, which is only a label for some cells.
    fn add_room(&self, room: Arg<Room>) -> Result {
        self.0.write().map(|mut dungeon| dungeon.rooms.push(room.0))
    }

    /// A copy of the spawn points, triggers, wall shapes and other objects.
    fn objects(&self) -> Result<Vec<Out<Object>>> {
        Ok(outs(self.0.read()?.objects.clone()))
    }

    /// The object with an index, such as the user value of a trigger's sensor.
    fn get_object(&self, index: usize) -> Result<Out<Object>> {
        Ok(Out(self.0.read()?.objects.get(index).ok_or_else(no_object)?.clone()))
    }

    /// The first object with this name.
    fn find_object(&self, name: &str) -> Result<Option<Out<Object>>> {
        Ok(self.0.read()?.find_object(name).cloned().map(Out))
    }

    /// Adds an object, and returns its index.
    fn add_object(&self, object: Arg<Object>) -> Result<usize> {
        let objects = &mut self.0.write()?.objects;
        objects.push(object.0);
        Ok(objects.len() - 1)
    }

    /// Replaces an object. The comments and the unknown XML of its element stay.
    fn set_object(&self, index: usize, object: Arg<Object>) -> Result {
        let mut dungeon = self.0.write()?;
        let slot = dungeon.objects.get_mut(index).ok_or_else(no_object)?;
        slot.extras = std::mem::replace(slot, object.0).extras;
        Ok(())
    }

    /// Removes an object. The later ones move up by one index.
    fn remove_object(&self, index: usize) -> Result {
        let objects = &mut self.0.write()?.objects;
        Ok((index < objects.len()).then(|| _ = objects.remove(index)).ok_or_else(no_object)?)
    }

    fn __getitem__(&self, cell: Arg<Cell>) -> Result<u16> {
        Ok(self.0.read()?.get(cell.0).number())
    }

    fn __setitem__(&self, cell: Arg<Cell>, tile: Arg<Tile>) -> Result {
        Ok(self.0.write()?.set(cell.0, tile.0)?)
    }

    /// The tiles of an area, or of the whole dungeon, row by row.
    #[pyo3(signature = (area = None))]
    fn cells(&self, area: Option<Arg<Area>>) -> Result<Ints> {
        let dungeon = self.0.read()?;
        Ok(ids(cells_of(area.map_or(dungeon.area(), |it| it.0))?.map(|cell| dungeon.get(cell))))
    }

    /// The chunks that are stored, or that the grid overlaps.
    fn chunks(&self) -> Result<Cells> {
        Ok(chunk_array(&self.0.read()?.chunks()))
    }

    /// The 256 tiles of a chunk, row by row, if it is one of the `chunks`.
    fn chunk(&self, chunk: Arg<Chunk>) -> Result<Option<Ints>> {
        Ok(self.0.read()?.chunk(chunk.0).map(ids))
    }

    /// Stores the 256 tiles of a chunk, row by row.
    fn set_chunk(&self, chunk: Arg<Chunk>, tiles: Arg<[Tile; Chunk::AREA]>) -> Result {
        Ok(self.0.write()?.set_chunk(chunk.0, &tiles.0)?)
    }

    /// Removes a chunk from a chunked map, and returns whether it was stored.
    fn remove_chunk(&self, chunk: Arg<Chunk>) -> Result<bool> {
        Ok(self.0.write()?.remove_chunk(chunk.0))
    }

    /// The cell that contains a position.
    fn cell_at(&self, position: Arg<Vec2>) -> Result<(i32, i32)> {
        Ok(self.0.read()?.cell_at(position).to_array().into())
    }

    /// The position of a cell's centre.
    fn center_of(&self, cell: Arg<Cell>) -> Result<(f32, f32)> {
        Ok(xy(self.0.read()?.center_of(cell.0)))
    }

    /// The box that an area covers, such as a room's.
    fn bounds_of(&self, area: Arg<Area>) -> Result<Out<k::Aabb>> {
        Ok(Out(self.0.read()?.bounds_of(area.0)))
    }

    /// Whether the dungeon comes from an isometric map.
    #[getter]
    fn is_isometric(&self) -> Result<bool> {
        Ok(self.0.read()?.isometric().is_some())
    }

    /// The pixel at which Tiled draws a position of an isometric map.
    fn to_screen(&self, position: Arg<Vec2>) -> Result<(f32, f32)> {
        Ok(xy(self.projection()?.to_screen(position)))
    }

    /// The position that Tiled draws at a pixel of an isometric map.
    fn to_world(&self, pixel: Arg<Vec2>) -> Result<(f32, f32)> {
        Ok(xy(self.projection()?.to_world(pixel)))
    }

    fn __eq__(&self, other: &Self) -> Result<bool> {
        Ok(*self.0.read()? == *other.0.read()?)
    }
}
