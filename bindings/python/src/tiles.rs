//! `TileMap`: the static walls of a level.

use std::sync::{Arc, OnceLock};

use kasuri_game::tiles::{Cell, Chunk, Corner, Side, Tile, TileKind, WallId};
use kasuri_game::{self as k, Mask, Obstacle, Obstacles, Shape, Touch, Vec2};
use kasuri_maps::{Area, Form, TileDef};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arrays::{Cells, Ints, Vectors, ids, points};
use crate::bullets::{Source, with_list};
use crate::convert::{Arg, Column, Id, MAX_ROWS, Out, Touches, choice, collect, outs, xy};
use crate::error::{Result, invalid};
use crate::space::Space;
use crate::state::{Guarded, Reduced, detach_for, load, reduce, store};

/// The forms that have no shapes, by their names in dungeon XML.
pub const FORMS: &[(&str, Form)] = &[
    ("floor", Form::Floor),
    ("full", Form::Full),
    ("half min-x min-y", Form::Half(Corner::MinXMinY)),
    ("half max-x min-y", Form::Half(Corner::MaxXMinY)),
    ("half max-x max-y", Form::Half(Corner::MaxXMaxY)),
    ("half min-x max-y", Form::Half(Corner::MinXMaxY)),
    ("one-way min-x", Form::OneWay(Side::MinX)),
    ("one-way max-x", Form::OneWay(Side::MaxX)),
    ("one-way min-y", Form::OneWay(Side::MinY)),
    ("one-way max-y", Form::OneWay(Side::MaxY)),
];

argument!(Arg<Form>, hints.Form, |object| if object.is_instance_of::<PyString>() {
    choice(FORMS, object).map(Arg)
} else {
    Ok(Arg(Form::Shapes(object.extract::<Arg<Vec<Shape>>>()?.0)))
});

argument!(Arg<TileKind>, definitions.TileKind, |object| {
    require!(object, definitions.TileKind);
    let kind = TileDef::new('?', field!(object, form as Form))
        .kind()
        .blocks(field!(object, blocks as Mask));
    Ok(Arg(field!(object, one_way_towards as optional Vec2)
        .into_iter()
        .fold(kind, TileKind::one_way_towards)))
});

argument!(Arg<[Tile; Chunk::AREA]>, hints.Ints, |object| {
    let tiles = object.extract::<Column<i64>>()?.ids()?;
    let wrong = |tiles: Vec<Tile>| {
        invalid(format!("a chunk has {} tiles, not {}", Chunk::AREA, tiles.len()))
    };
    tiles.try_into().map(Arg).map_err(wrong)
});

argument!(Arg<Vec<Vec<Tile>>>, hints.Rows, |object| {
    let mut count = 0;
    let read_row = |row: &Bound<'_, PyAny>| {
        let tiles: Vec<Tile> = row.extract::<Column<i64>>()?.ids()?;
        count += tiles.len();
        if count > MAX_ROWS {
            return Err(k::Error::too_many("cells in the rows", MAX_ROWS).into());
        }
        Ok(tiles)
    };
    collect(object, read_row).map(Arg)
});

/// The cells of an area, unless they are more than an array may have.
pub fn cells_of(area: Area) -> Result<impl Iterator<Item = Cell>> {
    if u64::from(area.width) * u64::from(area.height) > MAX_ROWS as u64 {
        return Err(k::Error::too_many("cells in an area", MAX_ROWS).into());
    }
    Ok(area.cells())
}

pub fn chunk_array<'a>(chunks: impl IntoIterator<Item = &'a Chunk>) -> Cells {
    Out(chunks.into_iter().map(|chunk| chunk.to_array()).collect())
}

/// The ends of each edge, one after the other.
pub fn edge_array(edges: Vec<k::Segment>) -> Vectors {
    points(edges.into_iter().flat_map(|edge| [edge.a, edge.b]))
}

argument!(Arg<k::Sight>, hints.Sight, |object| match object.extract::<Arg<Shape>>()?.0 {
    Shape::Circle(circle) => Ok(Arg(circle.into())),
    Shape::Sector(sector) => Ok(Arg(sector.into())),
    _ => Err(crate::error::wrong_type("a Circle or a Sector", object)),
});

fn touch(hit: k::tiles::WallHit) -> Touch {
    Touch::new(Obstacle::Wall(hit.wall), hit.normal, hit.point, hit.time)
}

/// The static walls of a level: a tile in each cell of an endless grid, and free-standing shapes.
///
/// `walls[x, y]` is the tile in a cell. A query finds the walls that block any of its `layers`.
#[pyclass(frozen, mapping, module = "kasuri")]
pub struct TileMap {
    /// The map is kept in a space, so that a `Space` can adopt it and this object stays a view of its walls.
    pub state: Arc<Guarded<k::Space>>,
    pub owner: OnceLock<Py<Space>>,
}

impl From<k::tiles::TileMap> for TileMap {
    fn from(map: k::tiles::TileMap) -> Self {
        Self { state: Arc::new(Guarded::new(k::Space::new(map))), owner: OnceLock::new() }
    }
}

impl TileMap {
    pub fn read<T>(&self, read: impl FnOnce(&k::tiles::TileMap) -> T) -> Result<T> {
        Ok(read(self.state.read()?.walls()))
    }

    fn write<T>(
        &self,
        write: impl FnOnce(&mut k::tiles::TileMap) -> Result<T, k::Error>,
    ) -> Result<T> {
        Ok(write(self.state.write()?.walls_mut())?)
    }
}

#[pymethods]
impl TileMap {
    #[new]
    fn new(tile_size: Arg<Vec2>) -> Result<Self> {
        Ok(k::tiles::TileMap::new(tile_size)?.into())
    }

    /// The width and the height of a tile.
    #[getter]
    fn tile_size(&self) -> Result<(f32, f32)> {
        self.read(|map| xy(map.tile_size()))
    }

    /// The tile that fills every chunk that is not stored. Set it before any cell.
    #[getter]
    fn absent(&self) -> Result<u16> {
        self.read(|map| map.absent().number())
    }

    #[setter]
    fn set_absent(&self, tile: Arg<Tile>) -> Result {
        self.write(|map| map.set_absent(tile.0))
    }

    /// Adds a kind of tile, and returns its number. The first is 2.
    fn define(&self, kind: Arg<TileKind>) -> Result<u16> {
        self.write(|map| map.define(kind.0).map(Tile::number))
    }

    /// The layers that a tile blocks.
    fn blocks(&self, tile: Arg<Tile>) -> Result<Out<Mask>> {
        self.read(|map| Out(map.blocks(tile.0)))
    }

    fn __getitem__(&self, cell: Arg<Cell>) -> Result<u16> {
        self.read(|map| map.get(cell.0).number())
    }

    fn __setitem__(&self, cell: Arg<Cell>, tile: Arg<Tile>) -> Result {
        self.write(|map| map.set(cell.0, tile.0))
    }

    /// Puts one tile into all cells of an area, which is `(x, y, width, height)` in cells.
    fn fill(&self, area: Arg<Area>, tile: Arg<Tile>) -> Result {
        let mut cells = cells_of(area.0)?;
        self.write(|map| cells.try_for_each(|cell| map.set(cell, tile.0)))
    }

    /// The tiles of an area, row by row.
    fn cells(&self, area: Arg<Area>) -> Result<Ints> {
        let cells = cells_of(area.0)?;
        self.read(|map| ids(cells.map(|cell| map.get(cell))))
    }

    /// Sets the tiles from rows of numbers, such as a 2D array, starting at a cell. On an error it sets none.
    #[pyo3(signature = (rows, start = Arg(Cell::new(0, 0))))]
    fn set_rows(&self, rows: Arg<Vec<Vec<Tile>>>, start: Arg<Cell>) -> Result {
        let rows = rows.0;
        let (Cell { x, y }, width) = (start.0, rows.iter().map(Vec::len).max().unwrap_or(0));
        if x.checked_add(width as i32).and(y.checked_add(rows.len() as i32)).is_none() {
            return Err(invalid("the cells must fit in 32 bits"));
        }
        self.write(|map| {
            if let Some(tile) = rows.iter().flatten().find(|&&tile| map.kind_of(tile).is_none()) {
                // It fails with the crate's own error, and changes nothing.
                return map.set(start.0, *tile);
            }
            rows.iter().zip(y..).try_for_each(|(row, y)| {
                row.iter().zip(x..).try_for_each(|(&tile, x)| map.set([x, y], tile))
            })
        })
    }

    /// The 256 tiles of a chunk of 16 by 16 cells, row by row, if it is stored.
    fn chunk(&self, chunk: Arg<Chunk>) -> Result<Option<Ints>> {
        self.read(|map| map.chunk(chunk.0).map(|tiles| ids(*tiles)))
    }

    /// Replaces the 256 tiles of a chunk, row by row.
    fn set_chunk(&self, chunk: Arg<Chunk>, tiles: Arg<[Tile; Chunk::AREA]>) -> Result {
        self.write(|map| map.set_chunk(chunk.0, &tiles.0))
    }

    /// Removes a chunk, and returns its tiles if it was stored.
    fn remove_chunk(&self, chunk: Arg<Chunk>) -> Result<Option<Ints>> {
        self.write(|map| Ok(map.remove_chunk(chunk.0).map(ids)))
    }

    /// The stored chunks.
    fn chunks(&self) -> Result<Cells> {
        self.read(|map| chunk_array(&map.chunks()))
    }

    /// The cell that contains a position.
    fn cell_at(&self, position: Arg<Vec2>) -> Result<(i32, i32)> {
        self.read(|map| map.cell_at(position).to_array().into())
    }

    /// The position of a cell's centre.
    fn center_of(&self, cell: Arg<Cell>) -> Result<(f32, f32)> {
        self.read(|map| xy(map.center_of(cell.0)))
    }

    /// The box that a cell covers.
    fn cell_bounds(&self, cell: Arg<Cell>) -> Result<Out<k::Aabb>> {
        self.read(|map| Out(map.cell_bounds(cell.0)))
    }

    /// The shapes of the tile in a cell, in world space, for drawing.
    fn cell_shapes(&self, cell: Arg<Cell>) -> Result<Vec<Out<Shape>>> {
        self.read(|map| outs(map.cell_shapes(cell.0)))
    }

    /// Adds a free-standing wall that blocks what `tile` blocks, and returns its id.
    #[pyo3(signature = (shape, tile = Arg(Tile::WALL)))]
    fn add_wall(&self, shape: Arg<Shape>, tile: Arg<Tile>) -> Result<i64> {
        self.write(|map| map.add_wall(shape.0, tile.0).map(Id::to_int))
    }

    /// Removes a free-standing wall, and returns whether it was still there.
    fn remove_wall(&self, id: Arg<WallId>) -> Result<bool> {
        self.write(|map| Ok(map.remove_wall(id.0)))
    }

    /// A free-standing wall's shape and tile, unless it has been removed.
    fn wall(&self, id: Arg<WallId>) -> Result<Option<(Out<Shape>, u16)>> {
        self.read(|map| map.wall(id.0).map(|(shape, tile)| (Out(shape), tile.number())))
    }

    /// The ids of the free-standing walls.
    fn walls(&self) -> Result<Ints> {
        self.read(|map| ids(map.walls()))
    }

    /// The first wall on the line from `start` to `start + motion`.
    #[pyo3(signature = (start, motion, layers = Arg::ALL))]
    fn ray(
        &self,
        start: Arg<Vec2>,
        motion: Arg<Vec2>,
        layers: Arg<Mask>,
    ) -> Result<Option<Out<Touch>>> {
        self.read(|map| map.ray(start, motion, layers.0).map(touch).map(Out))
    }

    /// The first wall that a moving shape hits. One that it touches at the start is hit at time 0.
    #[pyo3(signature = (shape, motion, layers = Arg::ALL))]
    fn cast(
        &self,
        shape: Arg<Shape>,
        motion: Arg<Vec2>,
        layers: Arg<Mask>,
    ) -> Result<Option<Out<Touch>>> {
        self.read(|map| map.cast(shape.0, motion, layers.0).map(touch).map(Out))
    }

    /// Whether the straight line between two points touches no wall.
    #[pyo3(signature = (a, b, layers = Arg::ALL))]
    fn line_of_sight(&self, a: Arg<Vec2>, b: Arg<Vec2>, layers: Arg<Mask>) -> Result<bool> {
        self.read(|map| map.line_of_sight(a, b, layers.0))
    }

    /// The walls that touch a shape.
    #[pyo3(signature = (shape, layers = Arg::ALL))]
    fn overlapping(
        &self,
        shape: Arg<Shape>,
        layers: Arg<Mask>,
    ) -> Result<Vec<Out<k::tiles::Wall>>> {
        let mut found = Vec::new();
        self.read(|map| map.overlapping(shape.0, layers.0, &mut found))??;
        Ok(outs(found))
    }

    /// The first wall that each bullet hits.
    #[pyo3(signature = (bullets, layers = Arg::ALL))]
    fn scan(&self, py: Python<'_>, bullets: Source, layers: Arg<Mask>) -> Result<Touches> {
        let (list, state, mut hits) = (bullets.open()?, self.state.read()?, Vec::new());
        let map = state.walls();
        detach_for(py, list.len(), || {
            with_list!(&list, |list| {
                let mut found = Vec::new();
                map.scan(list, layers.0, &mut found);
                hits.extend(found.into_iter().map(|(key, hit)| (key.to_int(), touch(hit))));
            })
        });
        Ok(Touches(hits))
    }

    /// The cells that can be seen from a cell, within a radius in cells. Test one with `cell in view`.
    #[pyo3(signature = (viewer, radius, layers = Arg::ALL))]
    fn field_of_view(
        &self,
        py: Python<'_>,
        viewer: Arg<Cell>,
        radius: u32,
        layers: Arg<Mask>,
    ) -> Result<Cells> {
        let (state, mut view) = (self.state.read()?, k::FieldOfView::new());
        let map = state.walls();
        detach_for(py, (radius as usize).saturating_pow(2), || {
            view.update(map, viewer.0, radius, layers.0)?;
            Ok(Out(view.cells().map(Cell::to_array).collect()))
        })
    }

    /// The corners of all that the centre of a `Circle`, or the tip of a `Sector`, can see within that shape.
    #[pyo3(signature = (sight, layers = Arg::ALL))]
    fn visibility_polygon(&self, sight: Arg<k::Sight>, layers: Arg<Mask>) -> Result<Vectors> {
        let mut polygon = k::VisibilityPolygon::new();
        self.read(|map| polygon.update(&Obstacles::of_map(map).layers(layers.0), sight.0))??;
        Ok(points(polygon.points().iter().copied()))
    }

    /// The merged edges of the walls in a region, for shadows. Each edge is two points in a row.
    #[pyo3(signature = (region, layers = Arg::ALL))]
    fn edges(&self, region: Arg<k::Aabb>, layers: Arg<Mask>) -> Result<Vectors> {
        let mut edges = Vec::new();
        self.read(|map| Obstacles::of_map(map).layers(layers.0).edges(region.0, &mut edges))??;
        Ok(edge_array(edges))
    }

    /// Rolls back in place to a snapshot from `copy.copy`.
    fn restore(&self, snapshot: &Self) -> Result {
        let saved = snapshot.read(Clone::clone)?;
        *self.state.write()?.walls_mut() = saved;
        Ok(())
    }

    fn __copy__(&self) -> Result<Self> {
        self.read(|map| map.clone().into())
    }

    // `copy.deepcopy` uses this too. So a game that holds both a space and its walls gets them back as one.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        match self.owner.get() {
            Some(space) => Ok(Reduced(
                py.import("builtins")?.getattr("getattr")?,
                (space, "walls").into_pyobject(py)?,
            )),
            None => reduce(&py.get_type::<Self>(), &self.read(store)??),
        }
    }

    #[staticmethod]
    fn _load(bytes: &[u8]) -> Result<Self> {
        load::<k::tiles::TileMap>(bytes).map(Self::from)
    }
}

argument!(Walls, hints.Walls, |object| {
    if let Ok(map) = object.cast::<TileMap>() {
        Ok(Self { state: map.get().state.clone(), is_space: false })
    } else if let Ok(space) = object.cast::<Space>() {
        Ok(Self { state: space.get().0.clone(), is_space: true })
    } else {
        Err(crate::error::wrong_type("a TileMap or a Space", object))
    }
});

/// An argument that is a `TileMap` or a `Space`.
pub struct Walls {
    pub state: Arc<Guarded<k::Space>>,
    pub is_space: bool,
}
