//! Colliders with the same layer and mask form a group. Groups that meet the same groups form a
//! class, and the search for pairs runs only on classes that can meet.

use crate::layer::{Layer, Mask};
use crate::math::bits::ones;

pub(super) type GroupId = u8;

/// Ids from here on are one for each layer, and take any mask once the others are all in use.
const FIRST_MIXED: usize = GROUPS - Layer::COUNT;
/// A set of groups fits a `u128`.
pub(super) const GROUPS: usize = 128;

/// The layers that some colliders are on, and all that they ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interest {
    layers: Mask,
    masks: Mask,
}

impl Interest {
    pub(super) const NONE: Self = Self { layers: Mask::NONE, masks: Mask::NONE };

    #[inline]
    pub(super) fn new(layer: Layer, mask: Mask) -> Self {
        Self { layers: layer.into(), masks: mask }
    }

    #[inline]
    pub(super) fn asking_for(self, masks: Mask) -> Self {
        Self { masks, ..self }
    }

    #[inline]
    pub(super) fn asks_for(self, other: Self) -> bool {
        self.masks & other.layers != Mask::NONE
    }

    #[inline]
    pub(super) fn meets(self, other: Self) -> bool {
        self.asks_for(other) | other.asks_for(self)
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { layers: self.layers | other.layers, masks: self.masks | other.masks }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Groups {
    interests: [Interest; GROUPS],
    sizes: [u32; GROUPS],
    in_use: u128,
}

impl Default for Groups {
    fn default() -> Self {
        Self { interests: [Interest::NONE; GROUPS], sizes: [0; GROUPS], in_use: 0 }
    }
}

impl Groups {
    /// Counts one more collider with this layer and mask, and returns its group.
    pub(super) fn enter(&mut self, layer: Layer, mask: Mask) -> GroupId {
        let interest = Interest::new(layer, mask);
        let known = members_of(self.in_use).find(|&group| self.interests[group] == interest);
        let vacant =
            Some(self.in_use.trailing_ones() as usize).filter(|&group| group < FIRST_MIXED);
        let group = known.or(vacant).unwrap_or(FIRST_MIXED + layer.number() as usize);
        self.interests[group] = self.interests[group].union(interest);
        self.sizes[group] += 1;
        self.in_use |= 1 << group;
        group as GroupId
    }

    pub(super) fn leave(&mut self, group: GroupId) {
        let group = usize::from(group);
        self.sizes[group] -= 1;
        if self.sizes[group] == 0 {
            self.interests[group] = Interest::NONE;
            self.in_use &= !(1 << group);
        }
    }

    #[inline]
    pub(super) fn interest(&self, group: GroupId) -> Interest {
        self.interests[usize::from(group) % GROUPS]
    }

    #[inline]
    pub(super) fn layer(&self, group: GroupId) -> Layer {
        self.interest(group).layers.lowest()
    }

    /// Whether some group asks for more than one of its colliders does.
    #[inline]
    pub(super) fn any_mixed(&self) -> bool {
        self.in_use >> FIRST_MIXED != 0
    }

    /// Whether any two colliders can make a pair.
    pub(super) fn all_meet(&self) -> bool {
        self.holds_for_all(Interest::meets)
    }

    /// Whether every collider that is asked for also asks in return.
    pub(super) fn all_mutual(&self) -> bool {
        self.holds_for_all(|a, b| a.asks_for(b) == b.asks_for(a))
    }

    fn holds_for_all(&self, holds: impl Fn(Interest, Interest) -> bool) -> bool {
        let interests = || members_of(self.in_use).map(|group| self.interests[group]);
        !self.any_mixed() && interests().all(|a| interests().all(|b| holds(a, b)))
    }

    /// Calls `class` with each set of groups that meet the same groups.
    pub(super) fn for_each_class(&self, mut class: impl FnMut(u128)) {
        let mut partners = [0_u128; GROUPS];
        for group in members_of(self.in_use) {
            partners[group] =
                self.those(|other| self.interests[group].meets(self.interests[other]));
        }
        let mut left = self.in_use;
        while let Some(first) = members_of(left).next() {
            let alike = self.those(|other| partners[other] == partners[first]);
            class(alike);
            left &= !alike;
        }
    }

    fn those(&self, wanted: impl Fn(usize) -> bool) -> u128 {
        members_of(self.in_use)
            .filter(|&group| wanted(group))
            .fold(0, |set, group| set | 1 << group)
    }
}

/// The groups in a set, in order.
pub(super) fn members_of(set: u128) -> impl Iterator<Item = usize> {
    ones(set as u64).chain(ones((set >> 64) as u64).map(|place| place + 64))
}
