//! Moves the bullets, finds what they hit, and emits the signals.

use godot::prelude::*;
use kasuri_game::bullets::{Bullet, BulletId, Crossfire, Scanned, ShotHit, scan, structs};
use kasuri_game::{Aabb, AgentId, MAX_COORDINATE, Vec2};

use super::access::number;
use super::{KasuriBullets, Victim};
use crate::convert::{Data, agent_number};
use crate::nodes::crowd::KasuriCrowd;
use crate::nodes::member::{emit, living};
use crate::problem::{Outcome, reported};
use crate::sim::{Selection, Sim};

#[derive(Default)]
pub(super) struct Scratch {
    crossfire: Crossfire,
    scanned: Scanned<BulletId>,
    body_hits: Vec<ShotHit<BulletId, usize>>,
    agent_hits: Vec<ShotHit<BulletId, AgentId>>,
    removed: Vec<(BulletId, Bullet<Data>)>,
}

/// A hit or a graze, which counts if the bullet and its victim still exist when its turn comes.
struct Strike {
    bullet: BulletId,
    time: f32,
    victim: Victim,
}

#[godot_api(secondary)]
impl KasuriBullets {
    /// The first part of a step: steers and moves the bullets for a time in seconds.
    #[func]
    fn advance(&mut self, delta: f32) {
        let outcome = self.try_advance(delta);
        reported(&self.base(), outcome);
    }

    /// The second part of a step: ends each bullet's motion at its first wall or solid. Returns how many have hit one.
    #[func]
    fn stop_at_walls(&mut self) -> i64 {
        let outcome = self.in_space(Self::stop);
        reported(&self.base(), outcome);
        self.state.stopped.len() as i64
    }

    /// The last part of a step: finds the hits and grazes, removes the expired bullets, and emits all signals.
    #[func(gd_self)]
    fn collide(mut this: Gd<Self>) {
        let strikes = this.bind_mut().in_space(Self::find_strikes);
        let strikes = reported(&this, strikes.map(Some));
        strikes.iter().for_each(|strikes| Self::report(&mut this, strikes));
    }
}

impl KasuriBullets {
    pub fn step(mut this: Gd<Self>, delta: f32) {
        let mut own = this.bind_mut();
        if !own.auto_step || own.state.pool.is_empty() {
            return;
        }
        let found = own.try_advance(delta).and_then(|()| {
            own.in_space(|own, sim| {
                own.stop(sim);
                own.find_strikes(sim)
            })
        });
        let node = own.to_gd().upcast::<Node>();
        own.complaint.update(&node, found.as_ref().err());
        drop(own);
        found.iter().for_each(|strikes| Self::report(&mut this, strikes));
    }

    fn in_space<T>(&mut self, work: impl FnOnce(&mut Self, &Sim) -> T) -> Outcome<T> {
        let shared = self.link.shared()?.clone();
        let sim = shared.current()?;
        self.state.set_origin(sim.state.origin);
        Ok(work(self, &sim))
    }

    fn try_advance(&mut self, delta: f32) -> Outcome {
        let origin = self.state.origin;
        let targets: Vec<Vec2> =
            match self.homing_id.and_then(living).map(Gd::try_cast::<KasuriCrowd>) {
                Some(Ok(mut crowd)) => {
                    crowd.bind_mut().agents(origin).iter().map(|(_, it)| it.position).collect()
                }
                Some(Err(node)) => vec![origin.local(node.get_global_position())],
                None => Vec::new(),
            };
        self.state.pool.set_homing_targets(targets)?;
        self.state.stopped.clear();
        Ok(self.state.pool.advance(delta * self.speed_scale)?)
    }

    fn stop(&mut self, Sim { state, .. }: &Sim) {
        if state.has_blockers(self.collision_mask) {
            let (pool, stopped) = (&mut self.state.pool, &mut self.state.stopped);
            state.select(&Selection::of_mask(self.collision_mask), |filter| {
                state.space.stop_bullets(pool, filter, stopped)
            });
        }
    }

    /// Lists the hits by bullet and time, and then the grazes.
    fn find_strikes(&mut self, sim: &Sim) -> Vec<Strike> {
        let Scratch { crossfire, scanned, body_hits, agent_hits, .. } = &mut self.scratch;
        let (bullets, targets) = (self.state.pool.swept(), sim.state.targets(self.collision_mask));
        let (mut strikes, mut grazes) = (Vec::new(), Vec::new());
        if self.graze_margin > 0.0 || targets.len() == 1 {
            for target in &targets {
                scan(&target.body, self.graze_margin, bullets, scanned);
                let strike = |bullet, time, is_graze| Strike {
                    bullet,
                    time,
                    victim: (target.node, 0, is_graze),
                };
                strikes.extend(scanned.hits.iter().map(|hit| strike(hit.bullet, hit.time, false)));
                grazes.extend(scanned.grazes.iter().map(|&bullet| strike(bullet, 1.0, true)));
            }
        } else if !targets.is_empty() {
            crossfire.all_hits(bullets, structs(&targets, |target| target.body.clone()), body_hits);
            let victim = |index: usize| (targets[index].node, 0, false);
            strikes.extend(body_hits.iter().map(|it| Strike {
                bullet: it.shot,
                time: it.time,
                victim: victim(it.target),
            }));
        }
        for mut crowd in KasuriCrowd::on_layers(sim, self.collision_mask) {
            let node = crowd.instance_id();
            crossfire.all_hits(
                bullets,
                crowd.bind_mut().agents(sim.state.origin).circles(),
                agent_hits,
            );
            let victim = |agent: AgentId| (node, agent.to_bits(), false);
            strikes.extend(agent_hits.iter().map(|it| Strike {
                bullet: it.shot,
                time: it.time,
                victim: victim(it.target),
            }));
        }
        strikes.sort_by_key(|strike| (strike.bullet, strike.time.to_bits()));
        grazes.retain(|it| self.state.counted.tally(it.bullet, it.victim).count() == 0);
        strikes.append(&mut grazes);
        strikes
    }

    /// Counts a strike, and returns its signal.
    fn count(
        &mut self,
        &Strike { bullet: id, time, victim }: &Strike,
    ) -> Option<(&'static str, Vec<Variant>)> {
        let (state, (node, agent, is_graze)) = (&mut self.state, victim);
        let (bullet, target) = (state.pool.get(id)?, living(node)?);
        let agent = AgentId::from_bits(agent);
        if agent.is_some_and(|agent| !target.clone().cast::<KasuriCrowd>().bind().contains(agent))
            || is_graze && state.counted.tally(id, (node, 0, false)).count() > 0
        {
            return None;
        }
        let position =
            state.origin.global(bullet.previous + (bullet.position - bullet.previous) * time);
        let mut arguments = vec![number(id).to_variant(), target.to_variant()];
        arguments.extend(agent.map(|agent| agent_number(agent).to_variant()));
        arguments.extend([position.to_variant(), bullet.user.get()]);
        if !is_graze && !self.piercing {
            state.remove(id);
        } else if !state.counted.counts(id, victim, 0) {
            return None;
        }
        Some((
            if is_graze {
                "grazed"
            } else if agent.is_some() {
                "agent_hit"
            } else {
                "hit"
            },
            arguments,
        ))
    }

    /// Emits the signals one at a time. A handler may change or free anything, this node too.
    fn report(this: &mut Gd<Self>, strikes: &[Strike]) {
        for strike in strikes {
            let signal = this.bind_mut().count(strike);
            signal.inspect(|(name, arguments)| emit(this, name, arguments));
            if !this.is_instance_valid() {
                return;
            }
        }
        let signals = this.bind_mut().end_flights();
        reported(this, signals).iter().for_each(|(name, arguments)| emit(this, name, arguments));
    }

    /// Removes the expired bullets. Returns the signals for them and for the walls, if anything is connected.
    fn end_flights(&mut self) -> Outcome<Vec<(&'static str, [Variant; 3])>> {
        let mut signals = Vec::new();
        if !self.state.stopped.is_empty()
            && self.link.is_set()
            && self.base().has_connections("wall_hit")
        {
            let sim = self.link.shared()?.borrow()?;
            for &(id, touch) in &self.state.stopped {
                if let Some(bullet) = self.state.pool.get(id) {
                    let wall = sim.hit_to_dictionary(touch).to_variant();
                    signals.push(("wall_hit", [number(id).to_variant(), wall, bullet.user.get()]));
                }
            }
        }
        self.state.stopped.clear();
        let everywhere = Aabb::new([-MAX_COORDINATE; 2], [MAX_COORDINATE; 2]);
        let bounds = if self.bounds.abs().has_area() {
            self.state.origin.bounds(self.bounds)
        } else {
            everywhere
        };
        self.state.pool.cull(bounds, &mut self.scratch.removed)?;
        let is_heard = !self.scratch.removed.is_empty() && self.base().has_connections("expired");
        for (id, bullet) in self.scratch.removed.drain(..) {
            self.state.counted.forget(id);
            if is_heard {
                let position = self.state.origin.global(bullet.position).to_variant();
                signals.push(("expired", [number(id).to_variant(), position, bullet.user.get()]));
            }
        }
        Ok(signals)
    }
}
