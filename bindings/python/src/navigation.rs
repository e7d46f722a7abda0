//! Flow fields.

use kasuri_game::tiles::Tile;
use kasuri_game::{self as k, Layer, Mask, Vec2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Floats, Vectors, floats, points};
use crate::convert::{Arg, Out, Points, collect_items, xy};
use crate::crowd::Crowd;
use crate::error::Result;
use crate::state::{Guarded, Reduced, detach_for};
use crate::tiles::TileMap;

/// Where a crowd stood at one moment. A flow field that knows this leads the agents around their own queues.
#[pyclass(frozen, module = "kasuri")]
pub struct Congestion(Guarded<k::Congestion>);

snapshots!(Congestion);

#[pymethods]
impl Congestion {
    #[new]
    fn new() -> Self {
        Self(Guarded::default())
    }

    /// Records where a crowd stands now. A field then searches again, so call this about four times a second.
    fn measure(&self, crowd: &Crowd) -> Result {
        self.0.write()?.measure(&*crowd.0.read()?);
        Ok(())
    }

    /// Subtracts an offset from every position. Pass the result of `Space.shift_origin`.
    fn shift_origin(&self, offset: Arg<Vec2>) -> Result {
        Ok(self.0.write()?.shift_origin(offset)?)
    }
}

argument!(Arg<Vec<(Tile, f32)>>, hints.Costs, |object| {
    let costs: Vec<(Arg<Tile>, f32)> = collect_items(object)?;
    Ok(Arg(costs.into_iter().map(|(tile, cost)| (tile.0, cost)).collect()))
});

/// The shortest ways through a tile map to one or many goals, from everywhere within `range`.
///
/// The ways avoid the gaps that a circle of `radius` cannot pass, and the walls that block any of `layers`, which is
/// layer 0 by default. `costs` tells how many times a step onto a tile counts, from 1 to 1,000, or infinite.
/// A field is only a cache, so a snapshot can leave it out.
#[pyclass(frozen, module = "kasuri")]
pub struct FlowField {
    state: Guarded<k::FlowField>,
    range: f32,
    radius: f32,
    layers: Mask,
    diagonals: bool,
    costs: Vec<(Tile, f32)>,
}

#[pymethods]
impl FlowField {
    #[new]
    #[pyo3(signature = (range, *, radius = 0.0, layers = Arg(Layer::default().into()), diagonals = true, costs = Arg(Vec::new())))]
    fn new(
        range: f32,
        radius: f32,
        layers: Arg<Mask>,
        diagonals: bool,
        costs: Arg<Vec<(Tile, f32)>>,
    ) -> Self {
        let (layers, costs) = (layers.0, costs.0);
        let field = k::FlowField::new(range).radius(radius).layers(layers).diagonals(diagonals);
        let state =
            Guarded::new(costs.iter().fold(field, |field, &(tile, cost)| field.cost(tile, cost)));
        Self { state, range, radius, layers, diagonals, costs }
    }

    /// The flow towards the nearest of the goals, around the walls and any congestion.
    ///
    /// Call it in every frame. It searches again only if a goal has entered another cell, or the walls have changed.
    #[pyo3(signature = (walls, goals, congestion = None))]
    fn update(
        this: Bound<'_, Self>,
        walls: Py<TileMap>,
        goals: Points,
        congestion: Option<Py<Congestion>>,
    ) -> Result<Flow> {
        let (py, tile) = (this.py(), walls.get().read(|map| map.tile_size())?);
        let cells_in_range = (this.get().range / tile.x) * (this.get().range / tile.y);
        let flow = Flow { field: this.unbind(), walls, goals, congestion };
        flow.read(py, cells_in_range as usize, |_| ())?;
        Ok(flow)
    }

    #[pyo3(signature = () -> "tuple[tuple[float], dict[str, object]]")]
    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((f32,), Bound<'py, PyDict>)> {
        let (settings, costs) = (PyDict::new(py), PyDict::new(py));
        self.costs.iter().try_for_each(|(tile, cost)| costs.set_item(tile.number(), cost))?;
        settings.set_item("radius", self.radius)?;
        settings.set_item("layers", Out(self.layers))?;
        settings.set_item("diagonals", self.diagonals)?;
        settings.set_item("costs", costs)?;
        Ok(((self.range,), settings))
    }
}

/// The ways to the goals of one `FlowField.update`, through the walls as they are now.
///
/// A position has no way if it is in a wall, is cut off from all goals, or is out of range.
#[pyclass(frozen, module = "kasuri")]
pub struct Flow {
    field: Py<FlowField>,
    walls: Py<TileMap>,
    goals: Points,
    congestion: Option<Py<Congestion>>,
}

impl Flow {
    /// The crate's flow borrows the field and the map, so each call gets it again. That is a cache hit.
    fn read<T: Send>(
        &self,
        py: Python<'_>,
        items: usize,
        read: impl FnOnce(k::Flow<'_>) -> T + Send,
    ) -> Result<T> {
        let (field, state) =
            (&mut *self.field.get().state.write()?, self.walls.get().state.read()?);
        let congestion = self.congestion.as_ref().map(|it| it.get().0.read()).transpose()?;
        let (map, none) = (state.walls(), k::Congestion::new());
        let congestion = congestion.as_deref().unwrap_or(&none);
        Ok(detach_for(py, items, || {
            field.update_around(map, self.goals.iter(), congestion).map(read)
        })?)
    }
}

#[pymethods]
impl Flow {
    /// The length of the way from a position, with its costs, if there is one.
    fn distance(&self, py: Python<'_>, position: Arg<Vec2>) -> Result<Option<f32>> {
        self.read(py, 1, |flow| flow.distance(position))
    }

    /// The length of the way from each position. It is infinite where there is none.
    fn distances(&self, py: Python<'_>, positions: Points) -> Result<Floats> {
        self.read(py, positions.len(), |flow| {
            floats(positions.iter().map(|it| flow.distance(it).unwrap_or(f32::INFINITY)))
        })
    }

    /// The unit vector in which to go from a position. It is zero on a goal, and where there is no way.
    fn direction(&self, py: Python<'_>, position: Arg<Vec2>) -> Result<(f32, f32)> {
        self.read(py, 1, |flow| xy(flow.direction(position)))
    }

    /// The direction from each position.
    fn directions(&self, py: Python<'_>, positions: Points) -> Result<Vectors> {
        self.read(py, positions.len(), |flow| points(positions.iter().map(|it| flow.direction(it))))
    }

    /// Each node of the way from a position, and then the goal. It is empty if there is no way.
    fn path(&self, py: Python<'_>, position: Arg<Vec2>) -> Result<Vectors> {
        let mut path = Vec::new();
        self.read(py, 1, |flow| flow.path(position, &mut path))?;
        Ok(points(path))
    }

    /// Sends every agent of a crowd along the flow, at its own speed.
    fn steer(&self, py: Python<'_>, crowd: &Crowd) -> Result {
        let crowd = &mut *crowd.0.write()?;
        self.read(py, crowd.len(), |flow| flow.steer(crowd))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        let field = self.field.bind(py);
        let goals: Vec<_> = self.goals.iter().map(xy).collect();
        let arguments = (field, &self.walls, goals, self.congestion.as_ref()).into_pyobject(py)?;
        Ok(Reduced(field.get_type().getattr("update")?, arguments))
    }
}
