//! `Pool`: stores and moves bullets.

use kasuri_game::bullets::{self as b, Bullet, BulletId, BulletKind, Facing};
use kasuri_game::{self as k, Mask, Shape, Vec2};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use super::Repeat;
use crate::arrays::{Ints, Vectors, floats, ids, ints, points};
use crate::convert::{Arg, Column, Id, MAX_ROWS, OneOrEach, Out, Points, replace, xy};
use crate::error::Result;
use crate::state::{Guarded, add_all, detach_for};
use crate::tiles::TileMap;

pub type NativePool = b::Pool<i64>;

argument!(Arg<Bullet<i64>>, definitions.Bullet, |object| {
    require!(object, definitions.Bullet);
    let (user, [min_speed, max_speed]): (i64, [f32; 2]) =
        (field!(object, user), field!(object, speed_limits));
    let mut bullet = Bullet::new(field!(object, position as Vec2), field!(object, radius))
        .velocity(field!(object, velocity as Vec2))
        .kind(BulletKind::from_number(field!(object, kind)))
        .groups(field!(object, groups as Mask))
        .acceleration(field!(object, acceleration))
        .gravity(field!(object, gravity as Vec2))
        .turn_rate(field!(object, turn_rate))
        .homing_rate(field!(object, homing_rate))
        .speed_limits(min_speed, max_speed)
        .direction(field!(object, direction as Vec2))
        .harmless_frames(field!(object, harmless_frames))
        .resistant(field!(object, resistant))
        .bounces(field!(object, bounces))
        .passes_walls(field!(object, passes_walls))
        .user(user);
    bullet.lifetime = field!(object, lifetime);
    bullet.previous = field!(object, previous as optional Vec2).unwrap_or(bullet.position);
    Ok(Arg(bullet))
});

record!(Out<Bullet<i64>>, definitions.Bullet, |Out(it)| [
    xy(it.position),
    it.radius,
    xy(it.velocity),
    it.kind.number(),
    Out(it.groups),
    it.acceleration,
    xy(it.gravity),
    it.turn_rate,
    it.homing_rate,
    (it.speed_limits[0], it.speed_limits[1]),
    xy(it.direction),
    it.lifetime,
    it.harmless_frames,
    it.resistant,
    it.bounces,
    it.passes_walls,
    it.user,
    xy(it.previous),
]);

fn copy_of(pool: &NativePool, id: BulletId) -> Result<Out<Bullet<i64>>> {
    Ok(pool.get(id).map(|it| Out(it.user(*it.user))).ok_or(k::Error::StaleBullet)?)
}

#[derive(Default)]
struct Removed(Vec<(BulletId, Bullet<i64>)>);

record!(Removed, results.Removed, |Removed(all)| [
    ids(all.iter().map(|it| it.0)),
    points(all.iter().map(|it| it.1.position)),
    ints(all.iter().map(|it| it.1.kind.number().into())),
    ints(all.iter().map(|it| it.1.user)),
]);

struct Instances(Vec<b::Instance>);

record!(Instances, results.Instances, |Instances(all)| [
    points(all.iter().map(|it| Vec2::of(it.position))),
    points(all.iter().map(|it| Vec2::of(it.direction))),
    floats(all.iter().map(|it| it.radius)),
    ints(all.iter().map(|it| it.kind.into())),
]);

struct PoolGroups(Py<Pool>, Mask);

record!(PoolGroups, definitions.PoolGroups, |PoolGroups(pool, groups)| [pool, Out(groups)]);

/// Stores and moves bullets, so that a whole pattern runs without a call for each bullet.
///
/// In each frame, advance, spawn, stop at walls, scan and cull, in that order. A scan takes the pool itself, and sweeps
/// each bullet over its last advance. Ids are never reused, and all arrays are in the order of spawning.
#[pyclass(frozen, module = "kasuri")]
pub struct Pool(pub Guarded<NativePool>);

snapshots!(Pool);

impl Pool {
    /// Changes the pool, without the GIL if it is large.
    fn update<T: Send>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut NativePool) -> T + Send,
    ) -> Result<T> {
        let pool = &mut *self.0.write()?;
        Ok(detach_for(py, pool.len(), || change(pool)))
    }

    /// The pool, if it has room for more bullets. The limit stops a runaway pattern before the memory runs out.
    fn with_room(&self, count: usize) -> Result<std::sync::RwLockWriteGuard<'_, NativePool>> {
        let pool = self.0.write()?;
        if count > MAX_ROWS.saturating_sub(pool.len()) {
            return Err(k::Error::too_many("bullets in a pool", MAX_ROWS).into());
        }
        Ok(pool)
    }

    /// Gives each bullet the vector in its row. It checks all rows first.
    fn set_all(
        &self,
        ids: Column<i64>,
        vectors: Points,
        set: impl Fn(&mut Bullet<&mut i64>, Vec2),
    ) -> Result {
        let (ids, mut pool) = (ids.ids()?, self.0.write()?);
        vectors.validate_for(&ids, |id| pool.get(id).is_some())?;
        Ok(ids
            .into_iter()
            .zip(vectors.iter())
            .try_for_each(|(id, vector)| pool.edit(id, |it| set(it, vector)))?)
    }
}

#[pymethods]
impl Pool {
    #[new]
    fn new() -> Self {
        Self(Guarded::default())
    }

    /// Defines a kind of bullet, and returns its number. The shape lies around `(0, 0)` and faces +x.
    ///
    /// It faces along the bullet's velocity, unless `facing` gives a fixed rotation.
    #[pyo3(signature = (shape, *, facing = None))]
    fn define(&self, shape: Arg<Shape>, facing: Option<Arg<k::Rotation>>) -> Result<u16> {
        Ok(self
            .0
            .write()?
            .define(shape.0, facing.map_or(Facing::Velocity, |it| Facing::Fixed(it.0)))?
            .number())
    }

    /// Adds a bullet, and returns its id.
    fn spawn(&self, bullet: Arg<Bullet<i64>>) -> Result<i64> {
        Ok(self.with_room(1)?.spawn(bullet.0)?.to_int())
    }

    /// Adds copies of a bullet whose velocities are spread evenly over a full turn, and returns their ids.
    fn spawn_ring(&self, bullet: Arg<Bullet<i64>>, count: usize) -> Result<Ints> {
        Ok(ids(self.with_room(count)?.spawn_ring(bullet.0, count)?))
    }

    /// Adds copies of a bullet whose velocities are spread around its own, over an angle in radians. Returns their ids.
    fn spawn_fan(&self, bullet: Arg<Bullet<i64>>, count: usize, spread: f32) -> Result<Ints> {
        Ok(ids(self.with_room(count)?.spawn_fan(bullet.0, count, spread)?))
    }

    /// Adds a copy of a bullet at each position, and returns their ids. On an error it adds none.
    #[pyo3(signature = (bullet, positions, velocities = None, *, users = None))]
    fn spawn_all(
        &self,
        bullet: Arg<Bullet<i64>>,
        positions: Points,
        velocities: Option<Points>,
        users: Option<OneOrEach<i64>>,
    ) -> Result<Ints> {
        let (count, users) = (positions.len(), users.unwrap_or(OneOrEach::One(bullet.0.user)));
        velocities.iter().try_for_each(|it| it.check(count)).and(users.check(count))?;
        let spawn = |pool: &mut NativePool, row| {
            let mut bullet = bullet.0.user(users.get(row));
            bullet.position = positions.get(row);
            pool.spawn(
                velocities.iter().fold(bullet, |it, velocities| it.velocity(velocities.get(row))),
            )
        };
        add_all(&mut *self.with_room(count)?, count, spawn, |pool, id| _ = pool.remove(id)).map(ids)
    }

    /// Starts a frame: steers and moves every bullet, and counts down its lifetime and its harmless frames.
    #[pyo3(signature = (time = 1.0))]
    fn advance(&self, py: Python<'_>, time: f32) -> Result {
        Ok(self.update(py, |pool| pool.advance(time))??)
    }

    /// Sets the points that bullets with a `homing_rate` turn to. Each takes the nearest.
    fn set_homing_targets(&self, targets: Points) -> Result {
        Ok(self.0.write()?.set_homing_targets(targets.iter())?)
    }

    /// Subtracts an offset from every position. Pass the result of `Space.shift_origin`.
    fn shift_origin(&self, offset: Arg<Vec2>) -> Result {
        Ok(self.0.write()?.shift_origin(offset)?)
    }

    /// Ends each bullet's last advance at the first wall that blocks one of `layers`. It then bounces or expires.
    #[pyo3(signature = (walls, layers = Arg::ALL))]
    fn stop_at_walls(&self, py: Python<'_>, walls: &TileMap, layers: Arg<Mask>) -> Result {
        walls.read(|map| self.update(py, |pool| pool.stop_at_walls(map, layers.0)))?
    }

    /// The bullets in any of these groups, as a list for scans.
    fn in_groups(this: Py<Self>, groups: Arg<Mask>) -> PoolGroups {
        PoolGroups(this, groups.0)
    }

    /// Sets the rule of `count_grazes`. The default is `Repeat.ONCE`.
    fn set_graze_rule(&self, rule: &Repeat) -> Result {
        self.0.write().map(|mut pool| pool.set_graze_rule(rule.0))
    }

    /// Keeps those grazes of a scan that count for a player's number, and records them.
    fn count_grazes(&self, player: u32, grazes: Column<i64>) -> Result<Ints> {
        let mut scanned = b::Scanned::default();
        scanned.grazes = grazes.ids()?;
        self.0.write()?.count_grazes(player, &mut scanned);
        Ok(ids(scanned.grazes))
    }

    /// Removes the bullets that are outside a box, and those that have expired. Call it after the frame's scans.
    fn cull(&self, py: Python<'_>, bounds: Arg<k::Aabb>) -> Result<Removed> {
        let mut removed = Removed::default();
        self.update(py, |pool| pool.cull(bounds.0, &mut removed.0))??;
        Ok(removed)
    }

    /// Removes the bullets that touch a shape, as a bomb does, but not resistant ones. `groups` limits it to some.
    #[pyo3(signature = (shape, groups = None))]
    fn cancel(
        &self,
        py: Python<'_>,
        shape: Arg<Shape>,
        groups: Option<Arg<Mask>>,
    ) -> Result<Removed> {
        let mut removed = Removed::default();
        self.update(py, |pool| match groups {
            Some(groups) => pool.cancel_groups(shape.0, groups.0, &mut removed.0),
            None => pool.cancel(shape.0, &mut removed.0),
        })?;
        Ok(removed)
    }

    /// Removes a bullet, and returns whether it was still there.
    fn remove(&self, id: Arg<BulletId>) -> Result<bool> {
        Ok(self.0.write()?.remove(id.0).is_some())
    }

    /// Removes these bullets, and skips those that are gone.
    fn remove_all(&self, ids: Column<i64>) -> Result {
        let (ids, mut pool) = (ids.possible_ids()?, self.0.write()?);
        ids.into_iter().for_each(|id| _ = pool.remove(id));
        Ok(())
    }

    /// Removes all bullets.
    fn clear(&self) -> Result {
        self.0.write().map(|mut pool| pool.clear())
    }

    fn __len__(&self) -> Result<usize> {
        Ok(self.0.read()?.len())
    }

    fn __contains__(&self, id: i64) -> Result<bool> {
        let pool = self.0.read()?;
        Ok(BulletId::from_int(id).is_some_and(|id| pool.get(id).is_some()))
    }

    /// A copy of a bullet.
    fn get(&self, id: Arg<BulletId>) -> Result<Out<Bullet<i64>>> {
        copy_of(&*self.0.read()?, id.0)
    }

    /// Changes some fields of a bullet, as in `edit(id, turn_rate=0.1)`.
    ///
    /// A bullet is swept to a new `position`, unless `previous` is set too.
    #[pyo3(signature = (id, /, **changes: "object"))]
    fn edit(
        &self,
        py: Python<'_>,
        id: Arg<BulletId>,
        changes: Option<&Bound<'_, PyDict>>,
    ) -> Result {
        let mut pool = self.0.write()?;
        let Arg::<Bullet<i64>>(new) =
            replace(copy_of(&pool, id.0)?.into_pyobject(py)?, changes)?.extract()?;
        pool.edit(id.0, |it| {
            [it.position, it.previous, it.velocity] = [new.position, new.previous, new.velocity];
            [it.gravity, it.direction] = [new.gravity, new.direction];
            [it.radius, it.acceleration] = [new.radius, new.acceleration];
            [it.turn_rate, it.homing_rate] = [new.turn_rate, new.homing_rate];
            (it.kind, it.groups, it.speed_limits, it.lifetime) =
                (new.kind, new.groups, new.speed_limits, new.lifetime);
            [it.harmless_frames, it.bounces] = [new.harmless_frames, new.bounces];
            [it.resistant, it.passes_walls] = [new.resistant, new.passes_walls];
        })?;
        pool.user_mut(id.0).into_iter().for_each(|user| *user = new.user);
        Ok(())
    }

    /// Gives each bullet the velocity in the same row. On an error it changes none.
    fn set_velocities(&self, ids: Column<i64>, velocities: Points) -> Result {
        self.set_all(ids, velocities, |bullet, velocity| bullet.velocity = velocity)
    }

    /// Puts each bullet at the position in the same row, without a sweep, as for wrapping around the screen.
    fn teleport_all(&self, ids: Column<i64>, positions: Points) -> Result {
        self.set_all(ids, positions, |bullet, position| {
            (bullet.position, bullet.previous) = (position, position)
        })
    }

    /// The id of each bullet.
    fn ids(&self) -> Result<Ints> {
        Ok(ids(self.0.read()?.iter().map(|it| it.0)))
    }

    /// The game's own number for each bullet.
    fn users(&self) -> Result<Ints> {
        Ok(ints(self.0.read()?.iter().map(|it| *it.1.user)))
    }

    /// The velocity of each bullet.
    fn velocities(&self) -> Result<Vectors> {
        Ok(points(self.0.read()?.iter().map(|it| it.1.velocity)))
    }

    /// The position of each bullet, or of those of one kind, plus an offset such as that of a sprite's corner.
    #[pyo3(signature = (*, kind = None, offset = Arg(Vec2::ZERO)))]
    fn positions(&self, kind: Option<u32>, offset: Arg<Vec2>) -> Result<Vectors> {
        let pool = self.0.read()?;
        let mut rows = Vec::with_capacity(if kind.is_none() { pool.len() } else { 0 });
        pool.instance_batches(&mut |batch| {
            let chosen = batch.iter().filter(|it| kind.is_none_or(|kind| it.kind == kind));
            rows.extend(chosen.map(|it| (Vec2::of(it.position) + offset.0).to_array()));
        });
        Ok(Out(rows))
    }

    /// All that is needed to draw each bullet.
    fn instances(&self) -> Result<Instances> {
        let mut instances = Vec::new();
        self.0.read()?.instances(&mut instances);
        Ok(Instances(instances))
    }

    /// The same for a vertex buffer. Each bullet is five `float32` (x, y, cosine, sine, radius) and a `uint32` kind.
    fn instance_bytes<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        const SIZE: usize = size_of::<b::Instance>();
        let pool = self.0.read()?;
        Ok(PyBytes::new_with(py, pool.len() * SIZE, |bytes| {
            let mut rows = bytes.as_chunks_mut::<SIZE>().0.iter_mut();
            pool.instance_batches(&mut |batch| {
                for (it, row) in batch.iter().zip(&mut rows) {
                    let ([x, y], [cos, sin]) =
                        (it.position.map(f32::to_bits), it.direction.map(f32::to_bits));
                    row.copy_from_slice(
                        [x, y, cos, sin, it.radius.to_bits(), it.kind]
                            .map(u32::to_ne_bytes)
                            .as_flattened(),
                    );
                }
            });
            Ok(())
        })?)
    }
}
