//! Layer filtering by groups, so that the broad phase never searches colliders that cannot pair.
//!
//! Colliders with the same layer and mask form a *group*. Groups that can pair with the same groups
//! form a *class*. The search runs only within and between classes that can pair.

use crate::layer::{Layer, Mask};
use crate::util::bits::set_bits;

pub(super) type GroupId = u8;

/// The ids from here on are one for each layer. They take any mask once the other ids are all in use.
const FIRST_MIXED: usize = GROUPS - Layer::COUNT;
/// Maximum number of groups, so that a set of groups fits in a `u128`.
pub(super) const GROUPS: usize = 128;

/// The layers of some colliders, and the union of their masks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LayerFilter {
    layers: Mask,
    masks: Mask,
}

impl LayerFilter {
    pub(super) const NONE: Self = Self { layers: Mask::NONE, masks: Mask::NONE };

    #[inline]
    pub(super) fn new(layer: Layer, mask: Mask) -> Self {
        Self { layers: layer.into(), masks: mask }
    }

    #[inline]
    pub(super) fn with_masks(self, masks: Mask) -> Self {
        Self { masks, ..self }
    }

    #[inline]
    pub(super) fn accepts(self, other: Self) -> bool {
        self.masks & other.layers != Mask::NONE
    }

    #[inline]
    pub(super) fn intersects(self, other: Self) -> bool {
        self.accepts(other) | other.accepts(self)
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { layers: self.layers | other.layers, masks: self.masks | other.masks }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Groups {
    layer_filters: [LayerFilter; GROUPS],
    sizes: [u32; GROUPS],
    in_use: u128,
}

impl Default for Groups {
    fn default() -> Self {
        Self { layer_filters: [LayerFilter::NONE; GROUPS], sizes: [0; GROUPS], in_use: 0 }
    }
}

impl Groups {
    /// Adds a collider with this layer and mask, and returns its group.
    pub(super) fn enter(&mut self, layer: Layer, mask: Mask) -> GroupId {
        let layer_filter = LayerFilter::new(layer, mask);
        let known =
            members_of(self.in_use).find(|&group| self.layer_filters[group] == layer_filter);
        let vacant =
            Some(self.in_use.trailing_ones() as usize).filter(|&group| group < FIRST_MIXED);
        let group = known.or(vacant).unwrap_or(FIRST_MIXED + layer.number() as usize);
        self.layer_filters[group] = self.layer_filters[group].union(layer_filter);
        self.sizes[group] += 1;
        self.in_use |= 1 << group;
        group as GroupId
    }

    pub(super) fn leave(&mut self, group: GroupId) {
        let group = usize::from(group);
        self.sizes[group] -= 1;
        if self.sizes[group] == 0 {
            self.layer_filters[group] = LayerFilter::NONE;
            self.in_use &= !(1 << group);
        }
    }

    #[inline]
    pub(super) fn layer_filter(&self, group: GroupId) -> LayerFilter {
        self.layer_filters[usize::from(group) % GROUPS]
    }

    #[inline]
    pub(super) fn layer(&self, group: GroupId) -> Layer {
        self.layer_filter(group).layers.lowest()
    }

    /// Whether any group mixes colliders with different masks.
    #[inline]
    pub(super) fn any_mixed(&self) -> bool {
        self.in_use >> FIRST_MIXED != 0
    }

    /// Whether every two colliders can pair.
    pub(super) fn all_collide(&self) -> bool {
        self.holds_for_all(LayerFilter::intersects)
    }

    /// Whether filtering is symmetric: if one collider's mask accepts another, the reverse is true too.
    pub(super) fn all_mutual(&self) -> bool {
        self.holds_for_all(|a, b| a.accepts(b) == b.accepts(a))
    }

    fn holds_for_all(&self, holds: impl Fn(LayerFilter, LayerFilter) -> bool) -> bool {
        let layer_filters = || members_of(self.in_use).map(|group| self.layer_filters[group]);
        !self.any_mixed() && layer_filters().all(|a| layer_filters().all(|b| holds(a, b)))
    }

    /// Calls `class` with each set of groups that can pair with the same groups.
    pub(super) fn for_each_class(&self, mut class: impl FnMut(u128)) {
        let mut partners = [0_u128; GROUPS];
        for group in members_of(self.in_use) {
            partners[group] = self
                .select(|other| self.layer_filters[group].intersects(self.layer_filters[other]));
        }
        let mut left = self.in_use;
        while let Some(first) = members_of(left).next() {
            let alike = self.select(|other| partners[other] == partners[first]);
            class(alike);
            left &= !alike;
        }
    }

    fn select(&self, wanted: impl Fn(usize) -> bool) -> u128 {
        members_of(self.in_use)
            .filter(|&group| wanted(group))
            .fold(0, |set, group| set | 1 << group)
    }
}

/// The groups in a set, in ascending order.
pub(super) fn members_of(set: u128) -> impl Iterator<Item = usize> {
    set_bits(set as u64).chain(set_bits((set >> 64) as u64).map(|bit| bit + 64))
}
