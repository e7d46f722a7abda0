//! The stored format of a [`Space`]. A change needs a new version, and old versions must still load.

use std::borrow::Cow;

use kasuri::tiles::{TileMap, Wall};
use kasuri::{Error, Handle, Mask, Obstacle, Pose, Response, Vec2, World};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::body::{Blockers, MotorSettings};
use crate::motion::{Footing, Motor};
use crate::{Body, BodyPair, Crush, Platformer, Role, Space, WallPair};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Space")]
struct Snapshot<'a> {
    #[serde(deserialize_with = "known_version::<_, VERSION>")]
    version: u32,
    walls: Cow<'a, TileMap>,
    /// The handles, shapes, poses, layers, masks and one-way directions.
    colliders: Cow<'a, World>,
    /// The rest of each body, in the order of the handles.
    bodies: Vec<StoredBody>,
    steps: u64,
    met: Vec<([Handle; 2], bool)>,
    met_walls: Vec<(Handle, Wall)>,
    crushed: Vec<(Handle, u64, Handle, Obstacle)>,
    stepped: Vec<([Handle; 2], [u64; 2], bool)>,
    stepped_walls: Vec<(Handle, u64, Wall)>,
}

/// Reads a format's first field, so that a newer file is refused for its version before anything else fails.
pub(crate) fn known_version<'de, D: Deserializer<'de>, const NEWEST: u32>(
    deserializer: D,
) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        found if (1..=NEWEST).contains(&found) => Ok(found),
        found => Err(de::Error::custom(format!(
            "it is stored in version {found}, and this release of Kasuri reads up to version {NEWEST}"
        ))),
    }
}

#[derive(Serialize, Deserialize)]
struct StoredBody {
    role: StoredRole,
    user: u64,
    enabled: bool,
    attached: Option<(Handle, Pose)>,
    last_move: (Vec2, u64),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredRole {
    Actor(StoredMotor),
    Pushable(StoredMotor),
    Solid,
    Sensor,
}

#[derive(Serialize, Deserialize)]
struct StoredMotor {
    blocked_by_actors: Mask,
    blocked_by_walls: Option<Mask>,
    pushes: bool,
    response: Response,
    nudge: f32,
    platformer: Option<StoredPlatformer>,
    last_blocked: Vec2,
    floor_normal: Option<Vec2>,
    floor_body: Option<Handle>,
    carry_error: Vec2,
    dropped_through: Option<Handle>,
    drop_left: Vec2,
}

#[derive(Serialize, Deserialize)]
struct StoredPlatformer {
    up: Vec2,
    max_slope: f32,
    step_height: f32,
    snap_distance: f32,
    corner_correction: f32,
}

impl StoredMotor {
    fn of(motor: &Motor) -> Self {
        let MotorSettings { blockers, pushes, response, nudge, platformer } = motor.settings;
        let Footing { floor_normal, floor_body, carry_error, dropped_through, drop_left } =
            motor.footing;
        let platformer = platformer.map(|it| {
            let Platformer { up, max_slope, step_height, snap_distance, corner_correction } = it;
            StoredPlatformer { up, max_slope, step_height, snap_distance, corner_correction }
        });
        Self {
            blocked_by_actors: blockers.actors,
            blocked_by_walls: blockers.walls,
            pushes,
            response,
            nudge,
            platformer,
            last_blocked: motor.mover.last_blocked(),
            floor_normal,
            floor_body,
            carry_error,
            dropped_through,
            drop_left,
        }
    }

    fn settings(&self) -> MotorSettings {
        let Self { pushes, response, nudge, .. } = *self;
        let blockers = Blockers { actors: self.blocked_by_actors, walls: self.blocked_by_walls };
        let platformer = self.platformer.as_ref().map(|it| {
            let StoredPlatformer { up, max_slope, step_height, snap_distance, corner_correction } =
                *it;
            Platformer { up, max_slope, step_height, snap_distance, corner_correction }
        });
        MotorSettings { blockers, pushes, response, nudge, platformer }
    }

    fn restore_state(&self, motor: &mut Motor) -> Result<(), Error> {
        let Self { floor_normal, floor_body, carry_error, dropped_through, drop_left, .. } = *self;
        if !((carry_error + drop_left).is_finite() && floor_normal.is_none_or(Vec2::is_finite)) {
            return Err(Error::unsuitable("a body's footing", "finite"));
        }
        motor.footing =
            Footing { floor_normal, floor_body, carry_error, dropped_through, drop_left };
        motor.mover.set_last_blocked(self.last_blocked)
    }
}

impl Serialize for Space {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = |handle: Handle| {
            let record = &self.bodies[handle];
            let role =
                match (record.role, self.motors[handle.index()].as_ref().map(StoredMotor::of)) {
                    (Role::Actor, Some(motor)) => StoredRole::Actor(motor),
                    (_, Some(motor)) => StoredRole::Pushable(motor),
                    (Role::Solid, None) => StoredRole::Solid,
                    (_, None) => StoredRole::Sensor,
                };
            let attached = record.parent.map(|parent| (parent, record.offset));
            let (user, enabled, last_move) = (record.user, record.is_enabled, record.last_move);
            StoredBody { role, user, enabled, attached, last_move }
        };
        let (log, is_live) = (&self.log, |contact: &(Handle, Wall)| self.contains(contact.0));
        let pair =
            |&(it, pressed): &(BodyPair, bool)| ([it.a, it.b], [it.user_a, it.user_b], pressed);
        let snapshot = Snapshot {
            version: VERSION,
            walls: Cow::Borrowed(self.walls()),
            colliders: Cow::Borrowed(&self.bodies.all),
            bodies: self.handles().map(stored).collect(),
            steps: log.steps,
            met: log.met.clone(),
            met_walls: log.met_walls.iter().copied().filter(is_live).collect(),
            crushed: log
                .crushed
                .iter()
                .map(|it| (it.body, it.user, it.solid, it.against))
                .collect(),
            stepped: log.stepped.iter().map(pair).collect(),
            stepped_walls: log.stepped_walls.iter().map(|it| (it.body, it.user, it.wall)).collect(),
        };
        snapshot.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Space {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Snapshot::deserialize(deserializer)?.restore().map_err(de::Error::custom)
    }
}

impl Snapshot<'_> {
    fn restore(self) -> Result<Space, Error> {
        let mut space = Space::new(self.walls.into_owned());
        space.bodies.all = self.colliders.into_owned();
        let handles: Vec<Handle> = space.handles().collect();
        Error::check_lengths(handles.len(), [self.bodies.len()])?;
        let mut each = |restore: fn(&StoredBody, &mut Space, Handle) -> Result<(), Error>| {
            handles.iter().zip(&self.bodies).try_for_each(|(&handle, body)| {
                restore(body, &mut space, handle).map_err(|it| it.in_list("body", handle.index()))
            })
        };
        each(StoredBody::restore)?;
        each(StoredBody::restore_attachment)?;
        space.bodies.reindex()?;
        handles.iter().try_for_each(|&it| space.set_enabled(it, space.bodies[it].is_enabled))?;

        let log = &mut space.log;
        (log.steps, log.met) = (self.steps, self.met);
        for (body, wall) in self.met_walls {
            space.bodies.get(body)?;
            log.press(body, Obstacle::Wall(wall));
        }
        let crush = |(body, user, solid, against)| Crush { body, user, solid, against };
        log.crushed = self.crushed.into_iter().map(crush).collect();
        let pair = |([a, b], [user_a, user_b], pressed): ([Handle; 2], [u64; 2], bool)| {
            (BodyPair { a, b, user_a, user_b }, pressed)
        };
        log.stepped = self.stepped.into_iter().map(pair).collect();
        let wall_pair = |(body, user, wall)| WallPair { body, user, wall };
        log.stepped_walls = self.stepped_walls.into_iter().map(wall_pair).collect();
        let is_in_order = log.met.iter().all(|([low, high], _)| low < high)
            && log.stepped.is_sorted_by(|p, q| p.0.key() < q.0.key())
            && log.stepped_walls.is_sorted_by(|p, q| p.key() < q.key());
        is_in_order.then_some(space).ok_or(Error::unsuitable("the stored pairs", "in order"))
    }
}

impl StoredBody {
    fn restore(&self, space: &mut Space, handle: Handle) -> Result<(), Error> {
        let (role, stored) = match &self.role {
            StoredRole::Actor(motor) => (Role::Actor, Some(motor)),
            StoredRole::Pushable(motor) => (Role::Pushable, Some(motor)),
            StoredRole::Solid => (Role::Solid, None),
            StoredRole::Sensor => (Role::Sensor, None),
        };
        let world = &space.bodies.all;
        let body = Body {
            pose: space.bodies.pose(handle),
            layer: world.layer(handle).unwrap_or_default(),
            mask: world.mask(handle).unwrap_or(Mask::ALL),
            user: self.user,
            is_enabled: self.enabled,
            one_way: world.one_way(handle),
            motor: stored.map_or(MotorSettings::DEFAULT, StoredMotor::settings),
            ..Body::new(role, world.local_shape(handle).ok_or(Error::StaleHandle)?)
        };
        let (mut record, mut motor) = body.parts()?;
        stored.zip(motor.as_mut()).map_or(Ok(()), |(stored, motor)| stored.restore_state(motor))?;
        (record.parent, record.last_move) = (self.attached.map(|it| it.0), self.last_move);
        space.bodies.records.resize(handle.index() + 1, record);
        space.motors.resize(handle.index(), None);
        space.motors.push(motor);
        space.log.start_body(handle);
        Ok(())
    }

    fn restore_attachment(&self, space: &mut Space, handle: Handle) -> Result<(), Error> {
        let Some((parent, offset)) = self.attached else { return Ok(()) };
        space.check_attachment(parent, space.bodies[handle].role)?;
        space.link(handle, parent, offset);
        Ok(())
    }
}
