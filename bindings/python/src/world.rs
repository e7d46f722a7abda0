//! `World`: all touching pairs of plain colliders.

use kasuri_game::{self as k, Collider, Handle, Layer, Mask, Pose, Shape, Vec2};
use pyo3::prelude::*;

use crate::arrays::{Ints, Pairs, floats, ids, points};
use crate::convert::{Arg, Column, Id, OneOrEach, Out, Points, Predicate, is_collection, outs, xy};
use crate::error::Result;
use crate::heaps;
use crate::members::live;
use crate::rotation::Rotation;
use crate::state::{Guarded, add_all, detach_for};

argument!(Arg<Collider>, hints.ColliderLike, |object| {
    if !object.is_instance(class!(object.py(), definitions.Collider)?)? {
        return Ok(Arg(Collider::new(object.extract::<Arg<Shape>>()?.0)));
    }
    let user: i64 = field!(object, user);
    let collider = Collider::new(field!(object, shape as Shape))
        .pose(Pose::new(field!(object, position as Vec2), field!(object, rotation as k::Rotation)))
        .layer(field!(object, layer as Layer))
        .mask(field!(object, mask as Mask))
        .user(user as u64)
        .swept(field!(object, swept));
    Ok(Arg(field!(object, one_way_towards as optional Vec2)
        .into_iter()
        .fold(collider, Collider::one_way_towards)))
});

/// What a query can find.
struct Filter {
    layers: Mask,
    excluded: Vec<Handle>,
    matching: Predicate,
}

impl Filter {
    fn of(layers: Mask, excluded: Vec<Handle>) -> Self {
        Self { layers, excluded, matching: Predicate::default() }
    }

    fn all() -> Self {
        Self::of(Mask::ALL, Vec::new())
    }

    fn native(&self) -> k::Filter<impl Fn(Handle) -> bool + Copy> {
        k::Filter::new(self.layers)
            .matching(|it| !self.excluded.contains(&it) && self.matching.accepts(it))
    }
}

argument!(Filter, hints.FilterLike, |object| {
    if object.is_instance(class!(object.py(), definitions.Filter)?)? {
        let excluded: Column<i64> = field!(object, exclude);
        Ok(Self {
            matching: field!(object, matching),
            ..Self::of(field!(object, layers as Mask), excluded.ids()?)
        })
    } else if is_collection(object)? {
        Ok(Self::of(object.extract::<Arg<Mask>>()?.0, Vec::new()))
    } else {
        Ok(Self::of(Mask::ALL, vec![object.extract::<Arg<Handle>>()?.0]))
    }
});

fn pair_array<'a>(pairs: impl IntoIterator<Item = &'a k::Pair>) -> Pairs {
    Out(pairs.into_iter().map(|pair| [pair.a.to_int(), pair.b.to_int()]).collect())
}

record!(Out<k::Hit>, results.Hit, |Out(it)| [
    it.time,
    xy(it.normal),
    xy(it.point),
    it.handle.to_int()
]);
record!(Out<k::Nearest>, results.Nearest, |Out(it)| [
    it.handle.to_int(),
    it.distance,
    xy(it.point)
]);

record!(Out<k::Events>, results.Events, |Out(it)| [
    pair_array(&it.pairs),
    pair_array(&it.began),
    pair_array(&it.ended),
    Impacts(it.impacts),
]);

struct Impacts(Vec<(k::Pair, k::Impact)>);

record!(Impacts, results.Impacts, |Impacts(all)| [
    pair_array(all.iter().map(|it| &it.0)),
    floats(all.iter().map(|it| it.1.time)),
    points(all.iter().map(|it| it.1.normal)),
    points(all.iter().map(|it| it.1.point)),
]);

struct Contacts(Vec<(k::Pair, k::Contact)>);

record!(Contacts, results.Contacts, |Contacts(all)| [
    pair_array(all.iter().map(|it| &it.0)),
    floats(all.iter().map(|it| it.1.depth)),
    points(all.iter().map(|it| it.1.normal)),
    points(all.iter().map(|it| it.1.point)),
]);

/// A set of colliders that finds every touching pair, and answers queries. It never moves a collider.
///
/// A query's `filter` is a handle to exclude, a set of layers to search, or a `Filter`.
#[pyclass(frozen, module = "kasuri")]
pub struct World(pub Guarded<k::World>);

snapshots!(World);

impl World {
    fn search<T: Send>(&self, py: Python<'_>, search: fn(&mut k::World) -> T) -> Result<T> {
        let world = &mut *self.0.write()?;
        detach_for(py, world.len(), || heaps::check(world).map(|()| search(world)))
    }
}

fn find_pairs(world: &mut k::World) -> Vec<k::Pair> {
    let mut pairs = Vec::new();
    world.pairs(&mut pairs);
    pairs
}

#[pymethods]
impl World {
    #[new]
    fn new() -> Self {
        Self(Guarded::default())
    }

    /// Adds a collider or a bare shape, and returns its handle.
    fn insert(&self, collider: Arg<Collider>) -> Result<i64> {
        Ok(self.0.write()?.insert(collider.0)?.to_int())
    }

    /// Adds a copy of a collider at each position, and returns their handles. On an error it adds none.
    #[pyo3(signature = (collider, positions, *, users = None))]
    fn insert_all(
        &self,
        collider: Arg<Collider>,
        positions: Points,
        users: Option<OneOrEach<i64>>,
    ) -> Result<Ints> {
        users.iter().try_for_each(|users| users.check(positions.len()))?;
        let insert = |world: &mut k::World, row| {
            let collider = collider.0.clone().position(positions.get(row));
            world.insert(users.iter().fold(collider, |it, users| it.user(users.get(row) as u64)))
        };
        add_all(&mut *self.0.write()?, positions.len(), insert, |world, it| _ = world.remove(it))
            .map(ids)
    }

    /// Removes every collider.
    fn clear(&self) -> Result {
        self.0.write().map(|mut world| world.clear())
    }

    /// Moves a collider. A swept one pairs with all that is on its way since the last step.
    fn set_position(&self, handle: Arg<Handle>, position: Arg<Vec2>) -> Result {
        Ok(self.0.write()?.set_position(handle.0, position)?)
    }

    /// Moves each collider to the position in the same row, and may rotate it, in radians. On an error it moves none.
    #[pyo3(signature = (handles, positions, *, rotations = None))]
    fn set_positions(
        &self,
        handles: Column<i64>,
        positions: Points,
        rotations: Option<Column<f32>>,
    ) -> Result {
        let (handles, mut world) = (handles.ids()?, self.0.write()?);
        let Some(rotations) = rotations else {
            return Ok(world.set_positions(&handles, &positions.iter().collect::<Vec<_>>())?);
        };
        positions.check(rotations.len())?;
        let poses: Vec<_> =
            positions.iter().zip(rotations.0).map(|(at, angle)| Pose::new(at, angle)).collect();
        Ok(world.set_poses(&handles, &poses)?)
    }

    /// A collider's rotation.
    fn rotation(&self, handle: Arg<Handle>) -> Result<Rotation> {
        live(self.0.read()?.pose(handle.0).map(|pose| Rotation(pose.rotation)))
    }

    /// Whether a collider uses continuous collision detection.
    fn is_swept(&self, handle: Arg<Handle>) -> Result<bool> {
        live(self.0.read()?.is_swept(handle.0))
    }

    /// Turns continuous collision detection on or off. It needs a `step` in every frame.
    fn set_swept(&self, handle: Arg<Handle>, swept: bool) -> Result {
        Ok(self.0.write()?.set_swept(handle.0, swept)?)
    }

    /// Puts the colliders to sleep that touch none of these boxes. `None` wakes all.
    fn set_awake_regions(&self, regions: Option<Arg<Vec<k::Aabb>>>) -> Result {
        let regions = regions.map(|it| it.0);
        Ok(self.0.write()?.set_awake_regions(regions.as_deref())?)
    }

    /// Makes a point the new `(0, 0)`, by subtracting it from every position.
    fn shift_origin(&self, origin: Arg<Vec2>) -> Result {
        Ok(self.0.write()?.shift_origin(origin)?)
    }

    /// The handles of all pairs that touch. The first of each is the one whose mask has the other's layer.
    fn pairs(&self, py: Python<'_>) -> Result<Pairs> {
        self.search(py, |world| pair_array(&find_pairs(world)))
    }

    /// All pairs that touch, each with its depth, normal and point.
    fn contacts(&self, py: Python<'_>) -> Result<Contacts> {
        self.search(py, |world| {
            let (pairs, mut contacts) = (find_pairs(world), Vec::new());
            world.contacts(&pairs, &mut contacts);
            Contacts(contacts)
        })
    }

    /// Ends a frame. It finds the pairs, and those that began and ended, and starts new sweeps.
    fn step(&self, py: Python<'_>) -> Result<Out<k::Events>> {
        self.search(py, |world| {
            let mut events = k::Events::default();
            world.step(&mut events);
            Out(events)
        })
    }

    /// The colliders that touch a shape, sorted.
    #[pyo3(signature = (shape, filter = Filter::all()))]
    fn overlapping(&self, shape: Arg<Shape>, filter: Filter) -> Result<Ints> {
        let mut found = Vec::new();
        self.0.read()?.overlapping(shape.0, filter.native(), &mut found);
        filter.matching.finish(ids(found))
    }

    /// The first collider on the line from `start` to `start + motion`.
    #[pyo3(signature = (start, motion, filter = Filter::all()))]
    fn ray(
        &self,
        start: Arg<Vec2>,
        motion: Arg<Vec2>,
        filter: Filter,
    ) -> Result<Option<Out<k::Hit>>> {
        filter.matching.finish(self.0.read()?.ray(start, motion, filter.native()).map(Out))
    }

    /// Every collider on the line from `start` to `start + motion`, sorted by time.
    #[pyo3(signature = (start, motion, filter = Filter::all()))]
    fn ray_all(
        &self,
        start: Arg<Vec2>,
        motion: Arg<Vec2>,
        filter: Filter,
    ) -> Result<Vec<Out<k::Hit>>> {
        self.cast_all(Arg(k::Point::new(start).into()), motion, filter)
    }

    /// The first collider that a moving shape hits.
    #[pyo3(signature = (shape, motion, filter = Filter::all()))]
    fn cast(
        &self,
        shape: Arg<Shape>,
        motion: Arg<Vec2>,
        filter: Filter,
    ) -> Result<Option<Out<k::Hit>>> {
        filter.matching.finish(self.0.read()?.cast(shape.0, motion, filter.native()).map(Out))
    }

    /// Every collider that a moving shape hits, sorted by time.
    #[pyo3(signature = (shape, motion, filter = Filter::all()))]
    fn cast_all(
        &self,
        shape: Arg<Shape>,
        motion: Arg<Vec2>,
        filter: Filter,
    ) -> Result<Vec<Out<k::Hit>>> {
        let mut hits = Vec::new();
        self.0.read()?.cast_all(shape.0, motion, filter.native(), &mut hits);
        filter.matching.finish(outs(hits))
    }

    /// The collider that is nearest to a shape, if it is within `range`.
    #[pyo3(signature = (shape, range = f32::INFINITY, filter = Filter::all()))]
    fn nearest(
        &self,
        shape: Arg<Shape>,
        range: f32,
        filter: Filter,
    ) -> Result<Option<Out<k::Nearest>>> {
        filter.matching.finish(self.0.read()?.nearest(shape.0, range, filter.native()).map(Out))
    }
}
