//! Lists of colliders, sorted by layer class.

use std::ops::Range;

use crate::util::bits::IdSet;
use crate::util::buffers::{grow_scratch, reserve_total};
use crate::world::layer_groups::{GROUPS, LayerFilter, members_of};
use crate::world::storage::Storage;

#[derive(Clone, Debug)]
pub(crate) struct LayerClass {
    pub(crate) layer_filter: LayerFilter,
    /// The range of its members in [`ActiveList::ids`].
    pub(crate) id_range: Range<usize>,
    groups: u128,
}

#[derive(Debug, Default)]
pub(crate) struct ActiveList {
    pub(crate) ids: Vec<u32>,
    /// The largest class comes first, so that a crowd is inserted once and the smaller classes query
    /// it.
    pub(crate) classes: Vec<LayerClass>,
}

impl ActiveList {
    pub(crate) fn reserve(&mut self, colliders: usize) {
        grow_scratch(&mut self.ids, colliders);
        reserve_total(&mut self.classes, GROUPS.min(colliders));
    }

    /// Lists the colliders of a set.
    pub(crate) fn fill(&mut self, storage: &Storage, set: &IdSet) {
        self.classes.clear();
        storage.data.groups().for_each_class(|groups| {
            let layer_filters =
                members_of(groups).map(|group| storage.data.groups().layer_filter(group as u8));
            self.classes.push(LayerClass {
                layer_filter: layer_filters.fold(LayerFilter::NONE, LayerFilter::union),
                id_range: 0..0,
                groups,
            });
        });
        if let [only] = &mut self.classes[..] {
            set.list(&mut self.ids);
            only.id_range = 0..set.len();
            return;
        }

        let group_of = |id: u32| usize::from(storage.data.group(id)) % GROUPS;
        let mut sizes = [0; GROUPS];
        set.for_each(|id| sizes[group_of(id)] += 1);
        let size =
            |class: &LayerClass| members_of(class.groups).map(|group| sizes[group]).sum::<usize>();
        self.classes.retain(|class| size(class) > 0);
        self.classes.sort_unstable_by_key(|class| (std::cmp::Reverse(size(class)), class.groups));
        let (mut class_of, mut next) = ([0; GROUPS], [0; GROUPS]);
        let mut end = 0;
        for (index, class) in self.classes.iter_mut().enumerate() {
            members_of(class.groups).for_each(|group| class_of[group] = index);
            next[index] = end;
            class.id_range = end..end + size(class);
            end = class.id_range.end;
        }
        set.for_each(|id| {
            let cursor = &mut next[class_of[group_of(id)] % GROUPS];
            self.ids[*cursor] = id;
            *cursor += 1;
        });
    }
}
