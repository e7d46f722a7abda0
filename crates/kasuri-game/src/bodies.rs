//! The walls and bodies as obstacles: where they are, and which of them meet or block.
//!
//! Three worlds index the bodies. `all` is the truth, and the others are derived from it. An actor's move asks only the
//! small ones, which stay up to date while a crowd moves. So it pays nothing for the other actors.
//!
//! **Invariant:** every body has the same handle in all three worlds, because each gets the same inserts and removals.
//! A body is disabled in a world that is not for its role.

use std::sync::Arc;

use kasuri::tiles::TileMap;
use kasuri::{Circle, Collider, Error, Filter, Handle, Layer, Mask, Obstacles, Pose, Vec2, World};

use crate::Role;
use crate::body::Blockers;
use crate::movables::BoundingCircles;

/// The largest gap or overlap that rounding leaves between flush bodies, as a fraction of their largest coordinate.
/// The mover's snap stays within it.
const RELATIVE_SLACK: f32 = 16.0 * f32::EPSILON;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub(crate) role: Role,
    pub(crate) layer: Layer,
    pub(crate) mask: Mask,
    pub(crate) user: u64,
    /// The body's own switch. An attached one also needs that of its parent.
    pub(crate) is_enabled: bool,
    /// The distance from the body's origin to its furthest point.
    pub(crate) reach: f32,
    pub(crate) parent: Option<Handle>,
    /// An attached body's pose relative to its parent.
    pub(crate) offset: Pose,
    /// The linked list of the attached bodies.
    pub(crate) first_child: Option<Handle>,
    pub(crate) next_sibling: Option<Handle>,
    /// The body's last move, and the number of the step that follows it.
    pub(crate) last_move: (Vec2, u64),
}

#[derive(Debug)]
pub(crate) struct Bodies {
    /// Clones share the map until one changes it, so a rollback does not copy it.
    pub(crate) walls: Arc<TileMap>,
    pub(crate) all: World,
    /// The solids and the pushable bodies.
    pub(crate) blockers: World,
    pub(crate) sensors: World,
    pub(crate) blocker_count: usize,
    pub(crate) sensor_count: usize,
    pub(crate) circles: BoundingCircles,
    /// By the index of a handle. Those of removed bodies are left over.
    pub(crate) records: Vec<Record>,
}

impl Bodies {
    pub(crate) fn new(walls: Arc<TileMap>) -> Self {
        let [all, blockers, sensors] = [(); 3].map(|()| World::new());
        let (blocker_count, sensor_count, circles, records) = Default::default();
        Self { walls, all, blockers, sensors, blocker_count, sensor_count, circles, records }
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.walls.clone_from(&source.walls);
        self.all.clone_from(&source.all);
        self.blockers.clone_from(&source.blockers);
        self.sensors.clone_from(&source.sensors);
        self.records.clone_from(&source.records);
        self.circles.copy_from(&source.circles);
        (self.blocker_count, self.sensor_count) = (source.blocker_count, source.sensor_count);
    }

    /// Derives the other indexes from `all`.
    pub(crate) fn reindex(&mut self) -> Result<(), Error> {
        self.blockers.clone_from(&self.all);
        self.sensors.clone_from(&self.all);
        (self.blocker_count, self.sensor_count) = (0, 0);
        for handle in self.all.handles().collect::<Vec<_>>() {
            self.enlist(handle);
            let role = self.records[handle.index()].role;
            for (world, belongs) in
                [(&mut self.blockers, role.is_blocker()), (&mut self.sensors, role == Role::Sensor)]
            {
                if !belongs {
                    world.set_enabled(handle, false)?;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn insert(&mut self, collider: Collider, record: Record) -> Result<Handle, Error> {
        let (handle, role) = (self.all.insert(collider.clone())?, record.role);
        for (world, belongs) in
            [(&mut self.blockers, role.is_blocker()), (&mut self.sensors, role == Role::Sensor)]
        {
            let placeholder = Collider::new(Circle::new(Vec2::ZERO, 0.0));
            let same = world.insert(if belongs { collider.clone() } else { placeholder })?;
            debug_assert_eq!(same, handle);
            world.set_enabled(handle, belongs)?;
        }
        self.records.resize(self.records.len().max(handle.index() + 1), record);
        self.records[handle.index()] = record;
        self.enlist(handle);
        Ok(handle)
    }

    fn enlist(&mut self, handle: Handle) {
        self.blocker_count += usize::from(self[handle].role.is_blocker());
        self.sensor_count += usize::from(self[handle].role == Role::Sensor);
        self.set_circle(handle, self.pose(handle).position);
    }

    /// Updates the bounding circle of a body whose position or shape has changed.
    #[inline]
    pub(crate) fn set_circle(&mut self, handle: Handle, position: Vec2) {
        if self[handle].role.is_movable() {
            self.circles.set(handle, position, self[handle].reach + self.slack(handle, position));
        }
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        self.blocker_count -= usize::from(self[handle].role.is_blocker());
        self.sensor_count -= usize::from(self[handle].role == Role::Sensor);
        for world in [&mut self.all, &mut self.blockers, &mut self.sensors] {
            world.remove(handle);
        }
    }

    #[inline]
    pub(crate) fn get(&self, handle: Handle) -> Result<&Record, Error> {
        match self.all.contains(handle) {
            true => Ok(&self[handle]),
            false => Err(Error::StaleHandle),
        }
    }

    /// Makes the same change in each world that holds a body.
    #[inline]
    pub(crate) fn change(
        &mut self,
        handle: Handle,
        change: impl Fn(&mut World) -> Result<(), Error>,
    ) -> Result<(), Error> {
        change(&mut self.all)?;
        match self[handle].role {
            Role::Sensor => change(&mut self.sensors),
            role if role.is_blocker() => change(&mut self.blockers),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn pose(&self, handle: Handle) -> Pose {
        self.all.pose(handle).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn is_active(&self, handle: Handle) -> bool {
        self.all.is_enabled(handle) == Some(true)
    }

    pub(crate) fn children(&self, handle: Handle) -> impl Iterator<Item = Handle> {
        std::iter::successors(self[handle].first_child, |&child| self[child].next_sibling)
    }

    /// The body that a body is attached to, or else the body itself.
    #[inline]
    pub(crate) fn root(&self, handle: Handle) -> Handle {
        self[handle].parent.unwrap_or(handle)
    }

    #[inline]
    pub(crate) fn meet(&self, a: Handle, b: Handle) -> bool {
        let (own, other) = (&self[a], &self[b]);
        own.mask.contains(other.layer) & other.mask.contains(own.layer)
            && self.root(a) != self.root(b)
    }

    /// The distance that counts as rounding for a body at a position.
    #[inline]
    pub(crate) fn slack(&self, handle: Handle, position: Vec2) -> f32 {
        RELATIVE_SLACK * (position.x.abs().max(position.y.abs()) + self[handle].reach)
    }

    /// What blocks a body: walls, solids, pushable bodies and the actors on some layers, if they `count`.
    #[inline]
    pub(crate) fn obstacles_of(
        &self,
        handle: Handle,
        Blockers { actors, walls }: Blockers,
        counts: impl Fn(Handle) -> bool + Copy,
    ) -> Obstacles<'_, impl Fn(Handle) -> bool + Copy> {
        let blocks = move |other: Handle| {
            let Record { role, layer, .. } = self[other];
            (role.is_blocker() || role == Role::Actor && actors.contains(layer))
                && self.meet(handle, other)
                && counts(other)
        };
        let world = if actors == Mask::NONE { &self.blockers } else { &self.all };
        let Record { layer, mask, .. } = self[handle];
        Obstacles::new(&self.walls, world, Filter::new(mask).matching(blocks))
            .layers(walls.unwrap_or(layer.into()))
    }
}

impl std::ops::Index<Handle> for Bodies {
    type Output = Record;

    #[inline]
    fn index(&self, handle: Handle) -> &Record {
        &self.records[handle.index()]
    }
}

impl std::ops::IndexMut<Handle> for Bodies {
    #[inline]
    fn index_mut(&mut self, handle: Handle) -> &mut Record {
        &mut self.records[handle.index()]
    }
}
