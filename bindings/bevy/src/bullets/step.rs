//! One step of each pool: advance, stop at walls, graze, hit and cull.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_time::Time;
use kasuri_game::bullets::{Bullet, BulletId, Crossfire, Scanned, ShotHit, scan};
use kasuri_game::{
    Aabb, AgentId, Error, Handle, Layer, MAX_COORDINATE, Mask, QueryFilter, Role, Shape, Touch,
};

use super::{
    BulletExpired, BulletGraze, BulletHit, BulletPool, BulletSettings, BulletWallHit, Graze,
    Piercing,
};
use crate::error::Complaints;
use crate::events::report;
use crate::{CollisionLayers, CollisionSpace, Crowd};

/// The lists that each step reuses.
#[derive(Default)]
struct Scratch {
    crossfire: Crossfire,
    scanned: Scanned<BulletId>,
    stopped: Vec<(BulletId, Touch)>,
    /// The bodies that bullets can hit, and their shapes.
    bodies: Vec<Entity>,
    shapes: Vec<Shape>,
    body_hits: Vec<ShotHit<BulletId>>,
    agent_hits: Vec<ShotHit<BulletId, AgentId>>,
    /// A bullet, the time of its hit, and what it hits.
    strikes: Vec<(BulletId, f32, Entity, Option<AgentId>)>,
    removed: Vec<(BulletId, Bullet<u64>)>,
    reports: Reports,
}

#[derive(Default)]
pub(crate) struct Reports {
    grazes: Vec<BulletGraze>,
    hits: Vec<BulletHit>,
    wall_hits: Vec<BulletWallHit>,
    expired: Vec<BulletExpired>,
}

/// A pool, as what it can hit sees it.
struct Shooter<'a> {
    space: &'a CollisionSpace,
    entity: Entity,
    owner: Entity,
    layer: Layer,
    mask: Mask,
    settings: BulletSettings,
}

impl Shooter<'_> {
    fn meets(&self, layer: Option<Layer>, mask: Option<Mask>) -> bool {
        layer.is_some_and(|it| self.mask.contains(it))
            && mask.is_some_and(|it| it.contains(self.layer))
    }

    fn meets_body(&self, handle: Handle) -> bool {
        let space = self.space.space();
        self.meets(space.layer(handle), space.mask(handle))
            && self.space.entity(handle).is_some_and(|it| self.space.host(it) != self.owner)
    }

    fn can_hit(&self, handle: Handle) -> bool {
        let space = self.space.space();
        let has_role = match space.role(handle) {
            Some(Role::Actor) => self.settings.hits_actors,
            Some(Role::Sensor) => self.settings.hits_sensors,
            _ => false,
        };
        has_role
            && [handle]
                .into_iter()
                .chain(space.parent(handle))
                .all(|it| space.is_enabled(it) == Some(true))
            && self.meets_body(handle)
    }
}

impl Scratch {
    fn graze(&mut self, shooter: &Shooter, pool: &mut BulletPool, entity: Entity, graze: Graze) {
        let parts = shooter.space.records.get(entity).map_or(&[][..], |it| &it.parts);
        for shape in parts
            .iter()
            .filter(|&&it| shooter.can_hit(it))
            .filter_map(|&it| shooter.space.space().shape(it))
        {
            scan(&shape, graze.margin, pool.swept(), &mut self.scanned);
            pool.count_grazes(parts[0].index() as u32, &mut self.scanned);
            self.reports.grazes.extend(self.scanned.grazes.iter().filter_map(|&bullet| {
                Some(BulletGraze {
                    entity,
                    pool: shooter.entity,
                    bullet,
                    user: *pool.get(bullet)?.user,
                })
            }));
        }
    }

    /// Lists the strikes by bullet and time.
    fn find_strikes(
        &mut self,
        shooter: &Shooter,
        pool: &BulletPool,
        crowds: &Query<(Entity, &Crowd)>,
        pierces: bool,
    ) {
        let Self { crossfire, bodies, shapes, body_hits, agent_hits, strikes, .. } = self;
        let space = shooter.space.space();
        bodies.clear();
        shapes.clear();
        for handle in space.handles().filter(|&it| shooter.can_hit(it)) {
            bodies.extend(shooter.space.entity(handle));
            shapes.extend(space.shape(handle));
        }
        match pierces {
            true => crossfire.all_hits(pool.swept(), &*shapes, body_hits),
            false => crossfire.first_hits(pool.swept(), &*shapes, body_hits),
        }
        strikes.extend(body_hits.iter().map(|it| (it.shot, it.time, bodies[it.target], None)));
        for (entity, crowd) in crowds.iter().sort::<Entity>() {
            if entity == shooter.entity || !shooter.meets(Some(crowd.layer()), Some(crowd.mask())) {
                continue;
            }
            match pierces {
                true => crossfire.all_hits(pool.swept(), crowd.circles(), agent_hits),
                false => crossfire.first_hits(pool.swept(), crowd.circles(), agent_hits),
            }
            strikes.extend(agent_hits.iter().map(|it| (it.shot, it.time, entity, Some(it.target))));
        }
        strikes.sort_by(|p, q| p.0.cmp(&q.0).then(p.1.total_cmp(&q.1)));
    }

    fn strike(
        &mut self,
        entity: Entity,
        pool: &mut BulletPool,
        mut piercing: Option<&mut Piercing>,
    ) {
        if let Some(Piercing { hits }) = &mut piercing {
            hits.retain(|hit| BulletId::from_bits(hit.0).is_some_and(|id| pool.get(id).is_some()));
            hits.sort_unstable();
        }
        let known = piercing.as_ref().map_or(0, |it| it.hits.len());
        for (id, time, target, agent) in self.strikes.drain(..) {
            let Some(Bullet { previous, position, velocity, user: &user, .. }) = pool.get(id)
            else {
                continue;
            };
            if let Some(Piercing { hits }) = &mut piercing {
                // A body with several colliders can be struck twice in one step.
                let key = (id.to_bits(), target, agent.map(AgentId::to_bits));
                let mut recent = hits[known..].iter().rev().take_while(|hit| hit.0 == key.0);
                if hits[..known].binary_search(&key).is_ok() || recent.any(|hit| *hit == key) {
                    continue;
                }
                hits.push(key);
            } else {
                pool.remove(id);
            }
            let (position, velocity) =
                (previous.to::<Vec2>().lerp(position.to(), time), velocity.to());
            self.reports.hits.push(BulletHit {
                entity: target,
                agent,
                pool: entity,
                bullet: id,
                user,
                position,
                velocity,
            });
        }
    }

    /// Reports the bullets that have reached a wall, and removes those that have ended.
    fn cull(
        &mut self,
        Shooter { space, entity, settings, .. }: &Shooter,
        pool: &mut BulletPool,
    ) -> Result<(), Error> {
        self.reports.wall_hits.extend(self.stopped.iter().filter_map(|(bullet, touch)| {
            Some(BulletWallHit {
                pool: *entity,
                bullet: *bullet,
                user: *pool.get(*bullet)?.user,
                hit: space.hit(touch),
            })
        }));
        let everywhere = Aabb::from_center(Vec2::ZERO, [MAX_COORDINATE; 2]);
        pool.cull(
            settings.bounds.map_or(everywhere, |it| Aabb::new(it.min, it.max)),
            &mut self.removed,
        )?;
        let expired = self
            .removed
            .drain(..)
            .filter(|it| self.stopped.binary_search_by_key(&it.0, |it| it.0).is_err());
        self.reports.expired.extend(expired.map(|(bullet, Bullet { user, position, .. })| {
            BulletExpired { pool: *entity, bullet, user, position: position.to() }
        }));
        Ok(())
    }
}

fn find_events(
    InMut(reports): InMut<Reports>,
    (space, time): (If<Res<CollisionSpace>>, Res<Time>),
    mut pools: Query<(
        Entity,
        &mut BulletPool,
        &BulletSettings,
        &CollisionLayers,
        Option<&mut Piercing>,
        Option<&ChildOf>,
    )>,
    crowds: Query<(Entity, &Crowd)>,
    grazers: Query<(Entity, &Graze)>,
    (mut scratch, mut complaints): (Local<Scratch>, Local<Complaints>),
) {
    std::mem::swap(reports, &mut scratch.reports);
    let busy = pools.iter_mut().sort::<Entity>().filter(|it| !it.1.is_empty());
    for (entity, mut pool, &settings, layers, piercing, parent) in busy {
        let step = || {
            let body =
                Some(entity).filter(|&it| space.handle(it).is_ok()).or(parent.map(ChildOf::parent));
            let (owner, (layer, mask)) = (space.host(body.unwrap_or(entity)), layers.parts()?);
            let shooter = Shooter { space: &space, entity, owner, layer, mask, settings };
            pool.advance(time.delta_secs())?;
            let meets = |handle| shooter.meets_body(handle);
            let filter = QueryFilter::new(mask).walls(layer).matching(&meets);
            space.space().stop_bullets(&mut pool.0, filter, &mut scratch.stopped);
            for (grazer, &graze) in grazers.iter().sort::<Entity>() {
                scratch.graze(&shooter, &mut pool, grazer, graze);
            }
            scratch.find_strikes(&shooter, &pool, &crowds, piercing.is_some());
            scratch.strike(entity, &mut pool, piercing.map(Mut::into_inner));
            scratch.cull(&shooter, &mut pool)
        };
        complaints.note(entity, step());
    }
    std::mem::swap(reports, &mut scratch.reports);
}

pub(crate) fn step_pools(world: &mut World, mut reports: Local<Reports>) {
    _ = world.run_system_cached_with(find_events, &mut reports);
    report(world, &mut reports.grazes);
    report(world, &mut reports.hits);
    report(world, &mut reports.wall_hits);
    report(world, &mut reports.expired);
}
