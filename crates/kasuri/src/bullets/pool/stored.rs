//! The stored format of a [`Pool`]. A change needs a new version, and old versions must still load.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::spawn::MAX_SPAWNED;
use super::{Bullet, BulletId, BulletKind, Facing, GrazeCounts, Pool};
use crate::error::Error;
use crate::layer::Mask;
use crate::math::Vec2;
use crate::shape::{Shape, validate};
use crate::util::version::{Growing, Version, deserialize_growing, next_field};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pool")]
struct StoredPool<T> {
    /// Version 2 adds `patterns`. A pool that uses nothing of it is stored as version 1.
    version: Version<2>,
    spawned: u64,
    bullets: Vec<StoredBullet<T>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    patterns: Option<StoredPatterns>,
}

impl<'de, T: Deserialize<'de>> Growing<'de> for StoredPool<T> {
    const NAME: &'static str = "Pool";
    const FIELDS: &'static [&'static str] = &["version", "spawned", "bullets", "patterns"];

    fn from_fields<A: de::SeqAccess<'de>>(fields: &mut A) -> Result<Self, A::Error> {
        let version: Version<2> = next_field(fields)?;
        let (spawned, bullets) = (next_field(fields)?, next_field(fields)?);
        Ok(Self {
            spawned,
            bullets,
            patterns: if version.0 >= 2 { next_field(fields)? } else { None },
            version,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct StoredBullet<T> {
    id: BulletId,
    position: Vec2,
    previous: Vec2,
    velocity: Vec2,
    radius: f32,
    harmless_frames: u32,
    resistant: bool,
    user: T,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct StoredPatterns {
    kinds: Vec<(Shape, Facing)>,
    homing_targets: Vec<Vec2>,
    grazes: Option<GrazeCounts>,
    /// The bullets whose behaviour is not the default.
    behaviours: Vec<(BulletId, Behaviour)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Behaviour {
    kind: BulletKind,
    groups: Mask,
    acceleration: f32,
    gravity: Vec2,
    turn_rate: f32,
    homing_rate: f32,
    speed_limits: [f32; 2],
    direction: Vec2,
    lifetime: Option<f32>,
    bounces: u32,
    passes_walls: bool,
}

impl Behaviour {
    fn of<T>(bullet: &Bullet<T>) -> Self {
        Self {
            kind: bullet.kind,
            groups: bullet.groups,
            acceleration: bullet.acceleration,
            gravity: bullet.gravity,
            turn_rate: bullet.turn_rate,
            homing_rate: bullet.homing_rate,
            speed_limits: bullet.speed_limits,
            direction: bullet.direction,
            lifetime: bullet.lifetime,
            bounces: bullet.bounces,
            passes_walls: bullet.passes_walls,
        }
    }

    fn given_to(self, bullet: Bullet) -> Bullet {
        Bullet {
            kind: self.kind,
            groups: self.groups,
            acceleration: self.acceleration,
            gravity: self.gravity,
            turn_rate: self.turn_rate,
            homing_rate: self.homing_rate,
            speed_limits: self.speed_limits,
            direction: self.direction,
            lifetime: self.lifetime,
            bounces: self.bounces,
            passes_walls: self.passes_walls,
            ..bullet
        }
    }
}

impl<T: Serialize> Serialize for Pool<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = |(id, bullet)| {
            let Bullet {
                position,
                previous,
                velocity,
                radius,
                harmless_frames,
                resistant,
                user,
                ..
            } = bullet;
            StoredBullet {
                id,
                position,
                previous,
                velocity,
                radius,
                harmless_frames,
                resistant,
                user,
            }
        };
        let (default, behaviours) = (
            Behaviour::of(&Bullet::new(Vec2::ZERO, 0.0)),
            self.iter().map(|(id, it)| (id, Behaviour::of(&it))),
        );
        let patterns = StoredPatterns {
            kinds: self.kinds.iter().map(|kind| (kind.entry.shape.clone(), kind.facing)).collect(),
            homing_targets: self.homing_targets.clone(),
            grazes: self.grazes.clone(),
            behaviours: behaviours.filter(|it| it.1 != default).collect(),
        };
        let patterns = (patterns != StoredPatterns::default()).then_some(patterns);
        let (version, bullets) =
            (Version(1 + u32::from(patterns.is_some())), self.iter().map(stored).collect());
        StoredPool { version, spawned: self.spawned, bullets, patterns }.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pool<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_growing::<StoredPool<T>, D>(deserializer)?.restore().map_err(de::Error::custom)
    }
}

impl<T> StoredPool<T> {
    fn restore(self) -> Result<Pool<T>, String> {
        if self.spawned > MAX_SPAWNED {
            return Err(format!("no pool has spawned {} bullets", self.spawned));
        }
        let StoredPatterns { kinds, homing_targets, grazes, behaviours } =
            self.patterns.unwrap_or_default();
        let mut pool = Pool { spawned: self.spawned, grazes, ..Pool::new() };
        pool.set_homing_targets(homing_targets).map_err(|error| error.to_string())?;
        for (number, (shape, facing)) in (1..).zip(kinds) {
            pool.define(shape, facing).map_err(|error| format!("kind {number}: {error}"))?;
        }
        let mut behaviours = behaviours.into_iter().peekable();
        for stored in self.bullets {
            let StoredBullet {
                id,
                position,
                previous,
                velocity,
                radius,
                harmless_frames,
                resistant,
                user,
            } = stored;
            if id.0 > self.spawned || id.0 <= pool.rows.ids.last().map_or(0, |last| last.0) {
                return Err(format!("bullet {}: its id is out of order, or not yet spawned", id.0));
            }
            let mut bullet = Bullet {
                previous,
                velocity,
                harmless_frames,
                resistant,
                ..Bullet::new(position, radius)
            };
            if let Some((_, behaviour)) = behaviours.next_if(|it| it.0 == id) {
                bullet = behaviour.given_to(bullet);
            }
            let bullet = pool
                .checked_in_flight(bullet)
                .map_err(|error| format!("bullet {}: {error}", id.0))?;
            pool.push(id, &bullet, user);
        }
        let counted =
            pool.grazes.iter().flat_map(|grazes| grazes.ledger.tallies()).map(|tally| tally.0);
        let stray =
            behaviours.map(|it| it.0).chain(counted.filter(|&id| pool.find(id).is_none())).next();
        match stray {
            Some(id) => Err(format!(
                "bullet {}: it has a behaviour or a graze, but is not in the list at that place",
                id.0
            )),
            None => Ok(pool),
        }
    }
}

impl<T> Pool<T> {
    /// Validates a stored bullet. One that was never culled may have flown out of range.
    fn checked_in_flight(&self, bullet: Bullet) -> Result<Bullet, Error> {
        let Bullet { position, previous, .. } = bullet;
        [position, previous]
            .map(Vec2::to_array)
            .as_flattened()
            .iter()
            .try_for_each(|&at| validate::finite("position", at))?;
        let checked =
            self.checked(Bullet { position: Vec2::ZERO, previous: Vec2::ZERO, ..bullet })?;
        Ok(Bullet { position, previous, ..checked })
    }
}
