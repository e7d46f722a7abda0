//! Changes the bodies of the space to match what has been read.

use std::sync::Arc;

use bevy_ecs::entity::Entity;
use kasuri_game::{Error, Handle, Space};
use smallvec::SmallVec;

use super::form::{Form, Kind};
use crate::CollisionSpace;
use crate::placement::Placement;
use crate::space::{Arrival, Follow, Record};

impl Record {
    /// Takes a new pose. Returns whether it has a move left to make, in its turn.
    #[inline]
    pub(super) fn see(&mut self, space: &mut Space, seen: Placement) -> Result<bool, Error> {
        let (old, pose) = (std::mem::replace(&mut self.seen, seen).pose, seen.pose);
        if self.follow == Follow::Offset && pose != old {
            self.parts
                .iter()
                .try_for_each(|&part| space.set_offset(part, pose.position, pose.rotation))?;
        } else if pose.rotation != old.rotation {
            self.parts.iter().try_for_each(|&part| space.set_rotation(part, pose.rotation))?;
        }
        Ok(self.follow != Follow::Offset && pose.position != old.position)
    }
}

impl CollisionSpace {
    /// Makes, changes or removes the body of an entity. Without a list for `moves`, only a recent body changes its pose.
    pub(super) fn update(
        &mut self,
        entity: Entity,
        read: Option<Result<(Form, Placement), Error>>,
        moves: Option<&mut Vec<Entity>>,
    ) {
        let outcome = match read {
            Some(Ok((form, placement))) if !form.colliders.is_empty() => {
                self.set(entity, form, placement, moves)
            }
            Some(Err(error)) => Err(error),
            _ => {
                self.remove(entity);
                Ok(())
            }
        };
        match outcome {
            Ok(()) if self.failures.is_empty() => {}
            Ok(()) => _ = self.failures.remove(&entity),
            Err(error) => self.fail(entity, error),
        }
    }

    pub(super) fn fail(&mut self, entity: Entity, error: Error) {
        self.remove(entity);
        let is_logged = self.failures.get(&entity).is_some_and(|it| it.1);
        self.failures.insert(entity, (error, is_logged));
    }

    fn set(
        &mut self,
        entity: Entity,
        form: Form,
        seen: Placement,
        moves: Option<&mut Vec<Entity>>,
    ) -> Result<(), Error> {
        let host = form.host.and_then(|it| self.handle(it).ok());
        let is_kept = |old: &&mut Record| {
            old.form.role() == form.role()
                && old
                    .parts
                    .iter()
                    .all(|&part| self.space.contains(part) && self.space.parent(part) == host)
        };
        let Some(record) = self.records.get_mut(entity).filter(is_kept) else {
            return self.insert(entity, form, seen, host);
        };
        if form.is_enabled && !record.form.is_enabled {
            self.recent.insert(entity, Arrival::Enabled);
        }
        if (moves.is_some() || self.recent.contains_key(&entity))
            && record.see(&mut self.space, seen)?
        {
            match moves {
                Some(moves) => moves.push(entity),
                None => record.arrive(&mut self.space, false)?,
            }
        }
        record.seen.stretch = seen.stretch;
        if *record.form != form {
            let old = std::mem::replace(&mut record.form, Arc::new(form));
            self.reshape(entity, Some(&old), host)?;
        }
        Ok(())
    }

    fn insert(
        &mut self,
        entity: Entity,
        form: Form,
        seen: Placement,
        host: Option<Handle>,
    ) -> Result<(), Error> {
        let (parts, position, form) = (SmallVec::new(), seen.pose.position, Arc::new(form));
        self.remove(entity);
        let earlier = self.records.insert(Record {
            entity,
            parts,
            seen,
            position,
            follow: Follow::Teleport,
            form,
        });
        self.discard(earlier);
        self.recent.insert(entity, Arrival::Spawned);
        self.reshape(entity, None, host)
    }

    /// Gives a body the shapes and settings of its form. It keeps its handles where it can, and so its floor and its riders.
    fn reshape(
        &mut self,
        entity: Entity,
        old: Option<&Form>,
        host: Option<Handle>,
    ) -> Result<(), Error> {
        let Self { space, records, owners, dirty, .. } = self;
        let Some(Record { parts, seen, follow, form, .. }) = records.get_mut(entity) else {
            return Ok(());
        };
        *follow = match form.kind {
            _ if host.is_some() => Follow::Offset,
            Kind::Solid(_) => Follow::Sweep,
            Kind::Sensor(sensor) if sensor.is_swept => Follow::Sweep,
            Kind::Sensor(_) => Follow::Batch,
            Kind::Actor(..) => Follow::Teleport,
        };
        let before = old.map_or(&[][..], |it| &it.colliders);
        for part in before.iter().filter(|it| it.entity != entity) {
            if owners.get(&part.entity) == Some(&entity) {
                owners.remove(&part.entity);
            }
        }
        for part in form.colliders.iter().filter(|it| it.entity != entity) {
            dirty.extend(owners.insert(part.entity, entity));
        }
        parts
            .drain(parts.len().min(form.colliders.len())..)
            .for_each(|part| _ = space.remove(part));
        for (index, part) in form.colliders.iter().enumerate() {
            let known = before.get(index);
            if known.is_none() {
                let mut pose = seen.pose;
                if let Some(&first) = parts.first().filter(|_| host.is_none()) {
                    // The body may still have a move to make.
                    pose.position = space.position(first).unwrap_or(pose.position);
                }
                let body = form.body(part, pose)?.user(entity.to_bits());
                parts.push(match host {
                    Some(host) => space.attach(host, body)?,
                    None => space.insert(body)?,
                });
            } else if known != Some(part) {
                space.set_shape(parts[index], part.shape()?)?;
            }
            if known.is_none() || old.is_some_and(|it| !it.has_settings_of(form)) {
                form.apply_settings(space, parts[index])?;
            }
        }
        Ok(())
    }
}
