//! The queries of a space.

use kasuri_game::{self as k, Handle, Mask, Obstacle, QueryFilter, Shape, Touch, Vec2};
use pyo3::prelude::*;

use super::Space;
use crate::arrays::{Vectors, points};
use crate::bullets::{Pool, Source, with_list};
use crate::convert::{Arg, Out, Predicate, Touches, is_collection, outs, xy};
use crate::error::Result;
use crate::state::detach_for;
use crate::tiles::edge_array;

/// The parts of a `QueryFilter`, which itself cannot pass to a call without the GIL.
struct Filter {
    layers: Mask,
    walls: Mask,
    actors: Option<bool>,
    solids: bool,
    sensors: bool,
    exclude: Option<Handle>,
    matching: Predicate,
}

impl Filter {
    fn all() -> Self {
        let (layers, walls, matching) = (Mask::ALL, Mask::ALL, Predicate::default());
        Self { layers, walls, actors: None, solids: true, sensors: false, exclude: None, matching }
    }

    fn run<T>(&self, query: impl FnOnce(QueryFilter<'_>) -> T) -> Result<T> {
        let accepts = |handle: Handle| self.matching.accepts(handle);
        let filter = QueryFilter::new(self.layers)
            .walls(self.walls)
            .solids(self.solids)
            .sensors(self.sensors);
        let filter = self.actors.into_iter().fold(filter, QueryFilter::actors);
        let filter = self.exclude.into_iter().fold(filter, QueryFilter::except);
        self.matching.finish(query(if self.matching.is_given() {
            filter.matching(&accepts)
        } else {
            filter
        }))
    }

    /// The items that count towards releasing the GIL. A predicate would take it back for each body.
    fn items(&self, count: usize) -> usize {
        if self.matching.is_given() { 0 } else { count }
    }
}

argument!(Filter, hints.QueryFilterLike, |object| {
    if object.is_instance(class!(object.py(), definitions.QueryFilter)?)? {
        Ok(Self {
            layers: field!(object, layers as Mask),
            walls: field!(object, walls as Mask),
            actors: field!(object, actors),
            solids: field!(object, solids),
            sensors: field!(object, sensors),
            exclude: field!(object, exclude as optional Handle),
            matching: field!(object, matching),
        })
    } else if is_collection(object)? {
        Ok(Self { layers: object.extract::<Arg<Mask>>()?.0, ..Self::all() })
    } else {
        Ok(Self { exclude: Some(object.extract::<Arg<Handle>>()?.0), ..Self::all() })
    }
});

record!(Out<k::Line>, results.Line, |Out(it)| [
    xy(it.a),
    xy(it.b),
    Out(it.role),
    it.is_one_way,
    Out(it.obstacle)
]);

impl Space {
    fn query<T>(
        &self,
        filter: Filter,
        query: impl FnOnce(&k::Space, QueryFilter<'_>) -> T,
    ) -> Result<T> {
        let space = self.0.read()?;
        filter.run(|filter| query(&space, filter))
    }
}

#[pymethods]
impl Space {
    /// The first wall or body on the line from `start` to `start + motion`. The ray may start on a surface.
    #[pyo3(signature = (start, motion, filter = Filter::all()))]
    fn raycast(
        &self,
        start: Arg<Vec2>,
        motion: Arg<Vec2>,
        filter: Filter,
    ) -> Result<Option<Out<Touch>>> {
        self.query(filter, |space, filter| space.raycast(start, motion, filter).map(Out))
    }

    /// The first wall or body that would block a convex shape. It ignores what the shape only slides along or leaves.
    #[pyo3(signature = (shape, motion, filter = Filter::all()))]
    fn shape_cast(
        &self,
        shape: Arg<Shape>,
        motion: Arg<Vec2>,
        filter: Filter,
    ) -> Result<Option<Out<Touch>>> {
        Ok(self.query(filter, |space, filter| space.shape_cast(shape.0, motion, filter))??.map(Out))
    }

    /// Whether no wall, solid or pushable body is between two points.
    #[pyo3(signature = (a, b, filter = Filter::all()))]
    fn line_of_sight(&self, a: Arg<Vec2>, b: Arg<Vec2>, filter: Filter) -> Result<bool> {
        self.query(filter, |space, filter| space.line_of_sight(a, b, filter))
    }

    /// The walls, and then the handles of the bodies, that touch a shape.
    #[pyo3(signature = (shape, filter = Filter::all()))]
    fn overlapping(&self, shape: Arg<Shape>, filter: Filter) -> Result<Vec<Out<Obstacle>>> {
        let mut found = Vec::new();
        self.query(filter, |space, filter| space.overlapping(shape.0, filter, &mut found))??;
        Ok(outs(found))
    }

    /// Whether a shape is inside nothing. It may touch.
    #[pyo3(signature = (shape, filter = Filter::all()))]
    fn is_free(&self, shape: Arg<Shape>, filter: Filter) -> Result<bool> {
        self.query(filter, |space, filter| space.is_free(shape.0, filter))
    }

    /// The wall or body that is nearest to a shape, if it is within `range`.
    #[pyo3(signature = (shape, range = f32::INFINITY, filter = Filter::all()))]
    fn nearest(
        &self,
        shape: Arg<Shape>,
        range: f32,
        filter: Filter,
    ) -> Result<Option<Out<k::NearestObstacle>>> {
        self.query(filter, |space, filter| space.nearest(shape.0, range, filter).map(Out))
    }

    /// The position nearest to `near` at which a body's shape fits, if there is one within `range`.
    #[pyo3(signature = (shape, near, range, filter = Filter::all()))]
    fn nearest_free_position(
        &self,
        shape: Arg<Shape>,
        near: Arg<Vec2>,
        range: f32,
        filter: Filter,
    ) -> Result<Option<(f32, f32)>> {
        Ok(self
            .query(filter, |space, filter| {
                space.nearest_free_position(shape.0, near, range, filter)
            })??
            .map(xy))
    }

    /// The corners of all that the centre of a `Circle`, or the tip of a `Sector`, can see within that shape.
    #[pyo3(signature = (sight, filter = Filter::all()))]
    fn visibility_polygon(&self, sight: Arg<k::Sight>, filter: Filter) -> Result<Vectors> {
        let mut polygon = k::VisibilityPolygon::new();
        self.query(filter, |space, filter| {
            space.visibility_polygon(sight.0, filter, &mut polygon)
        })??;
        Ok(points(polygon.points().iter().copied()))
    }

    /// The merged edges of what blocks the view in a region, for shadows. Each edge is two points in a row.
    #[pyo3(signature = (region, filter = Filter::all()))]
    fn edges(&self, region: Arg<k::Aabb>, filter: Filter) -> Result<Vectors> {
        let mut edges = Vec::new();
        self.query(filter, |space, filter| space.edges(region.0, filter, &mut edges))??;
        Ok(edge_array(edges))
    }

    /// The outlines of the walls and the enabled bodies in a view, for debug drawing.
    fn outlines(&self, view: Arg<k::Aabb>) -> Result<Vec<Out<k::Line>>> {
        let mut lines = Vec::new();
        self.0.read()?.outlines(view.0, &mut lines)?;
        Ok(outs(lines))
    }

    /// The first wall or body that each bullet hits.
    #[pyo3(signature = (bullets, filter = Filter::all()))]
    fn scan(&self, py: Python<'_>, bullets: Source, filter: Filter) -> Result<Touches> {
        let (list, space) = (bullets.open()?, &*self.0.read()?);
        let scan = |filter: QueryFilter<'_>| {
            with_list!(&list, |list| {
                let mut hits = Vec::new();
                space.scan(list, filter, &mut hits);
                Touches::of_ids(hits)
            })
        };
        detach_for(py, filter.items(list.len()), || filter.run(scan))
    }

    /// Stops or reflects a pool's bullets at walls, solids and pushable bodies, and returns what they have hit.
    #[pyo3(signature = (pool, filter = Filter::all()))]
    fn stop_bullets(&self, py: Python<'_>, pool: &Pool, filter: Filter) -> Result<Touches> {
        let (pool, space, mut hits) = (&mut *pool.0.write()?, &*self.0.read()?, Vec::new());
        detach_for(py, filter.items(pool.len()), || {
            filter.run(|it| space.stop_bullets(pool, it, &mut hits))
        })?;
        Ok(Touches::of_ids(hits))
    }
}
