//! Taking storage apart and putting it together again, slot by slot.

use std::num::NonZeroU32;

use super::placing::Placement;
use super::{Form, Storage};
use crate::error::Error;
use crate::math::Vec2;
use crate::shape::check;
use crate::world::Collider;

impl Storage {
    /// The vacant slots, in the order in which they will be used.
    pub(in crate::world) fn vacancies(&self) -> impl Iterator<Item = u32> {
        std::iter::successors(self.first_vacant, |&id| self.next_vacant(id))
    }

    /// Adds a slot, with a collider and the start of its sweep, or vacant and not yet on offer.
    pub(in crate::world) fn restore_slot(
        &mut self,
        generation: NonZeroU32,
        content: Option<(Collider, Option<Vec2>)>,
    ) -> Result<(), Error> {
        let id = self.add_slot(generation)?;
        if let Some((Collider { shape, pose, layer, mask, user, .. }, start)) = content {
            start
                .map(|start| check::point(["sweep start x", "sweep start y"], start))
                .transpose()?;
            self.occupy(id, Placement::new(shape, pose, start)?, (layer, mask), user);
        }
        Ok(())
    }

    /// Offers the slots in this order. Fails with one that is not vacant or comes twice.
    pub(in crate::world) fn restore_vacancies(&mut self, ids: &[u32]) -> Result<(), u32> {
        let mut is_free: Vec<bool> =
            self.slots.iter().map(|slot| slot.form == Form::Vacant).collect();
        ids.iter().rev().try_for_each(|&id| {
            is_free
                .get_mut(id as usize)
                .is_some_and(std::mem::take)
                .then(|| self.offer(id))
                .ok_or(id)
        })
    }
}
