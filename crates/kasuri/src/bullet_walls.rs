//! Stops or reflects a pool's bullets at the walls of a tile map.

use crate::bullets::{Bullet, Pool};
use crate::layer::Mask;
use crate::mover::{Mover, Response};
use crate::shape::{Circle, validate};
use crate::tiles::TileMap;

impl<T> Pool<T> {
    /// Ends the last advance of each bullet at the first wall that blocks one of `layers`. Call this before the
    /// frame's scans, so that no bullet hits anything behind a wall.
    ///
    /// A bullet with [`bounces`](Bullet::bounces) left has its velocity reflected, and goes on from the wall in the next
    /// advance. It bounces as a circle of its radius. Any other bullet expires, so [`cull`](Self::cull) reports it.
    pub fn stop_at_walls(&mut self, map: &TileMap, layers: impl Into<Mask>) {
        let layers = layers.into();
        self.adjust_blocked(
            |bounds| !map.is_surely_clear(bounds, layers),
            |bullet, body| {
                let stop = match bullet.bounces {
                    0 => map.first_on_body(body, layers).map(|hit| hit.time),
                    _ => (!bounce(bullet, map, layers)).then_some(0.0),
                };
                if let Some(time) = stop {
                    bullet.position = bullet.previous + (bullet.position - bullet.previous) * time;
                    bullet.lifetime = Some(0.0);
                }
            },
        );
    }
}

/// Reflects a bullet if a wall blocks it. Returns false if it is stuck inside walls.
fn bounce(bullet: &mut Bullet, map: &TileMap, layers: Mask) -> bool {
    // A cast would hit the wall that the bullet is leaving, and its rounded end could be past a thin one.
    let Ok(mut mover) = Mover::new(Circle::new([0.0; 2], bullet.radius), bullet.previous) else {
        return false;
    };
    mover.set_layers(layers);
    mover.set_response(Response::Stop);
    let (moved, before) = (mover.slide(map, bullet.position - bullet.previous), bullet.velocity);
    for touch in moved.touches() {
        let reflected =
            bullet.velocity - touch.normal * (2.0 * touch.normal.dot(bullet.velocity).max(0.0));
        bullet.velocity = validate::clamped(reflected);
    }
    bullet.position = moved.position;
    bullet.bounces -= u32::from(bullet.velocity != before && bullet.bounces != u32::MAX);
    !moved.crushed
}
