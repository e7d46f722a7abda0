//! The stored format of a [`Pool`]. A change needs a new version, and old versions must still load.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Bullet, BulletId, MAX_SPAWNED, Pool};
use crate::error::Error;
use crate::math::Vec2;
use crate::shape::validate;
use crate::util::version::Version;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pool")]
struct StoredPool<T> {
    version: Version<1>,
    spawned: u64,
    bullets: Vec<StoredBullet<T>>,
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

impl<T: Serialize> Serialize for Pool<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = |(id, bullet)| {
            let Bullet { position, previous, velocity, radius, harmless_frames, resistant, user } =
                bullet;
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
        StoredPool {
            version: Version(1),
            spawned: self.spawned,
            bullets: self.iter().map(stored).collect(),
        }
        .serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pool<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredPool::deserialize(deserializer)?.restore().map_err(de::Error::custom)
    }
}

impl<T> StoredPool<T> {
    fn restore(self) -> Result<Pool<T>, String> {
        if self.spawned > MAX_SPAWNED {
            return Err(format!("no pool has spawned {} bullets", self.spawned));
        }
        let mut pool = Pool { spawned: self.spawned, ..Pool::new() };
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
            let bullet =
                Bullet { position, previous, velocity, radius, harmless_frames, resistant, user };
            check_in_flight(&bullet).map_err(|error| format!("bullet {}: {error}", id.0))?;
            pool.rows.push(id, bullet);
        }
        Ok(pool)
    }
}

/// Validates a stored bullet. One that was never culled may have flown out of range.
fn check_in_flight<T>(bullet: &Bullet<T>) -> Result<(), Error> {
    let positions = [bullet.position, bullet.previous].map(Vec2::to_array);
    positions.as_flattened().iter().try_for_each(|&at| validate::finite("position", at))?;
    Bullet { position: Vec2::ZERO, previous: Vec2::ZERO, ..bullet.with(()) }.check()
}
