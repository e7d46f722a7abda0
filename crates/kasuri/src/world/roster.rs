//! Lists of colliders, sorted into the classes that the search for pairs runs on.

use std::ops::Range;

use super::groups::{GROUPS, Interest, members_of};
use super::storage::Storage;
use crate::memory::{lengthen, make_room};

#[derive(Clone, Debug)]
pub(super) struct Class {
    pub(super) interest: Interest,
    /// Its members' places in [`Roster::ids`].
    pub(super) places: Range<usize>,
    groups: u128,
}

#[derive(Debug, Default)]
pub(super) struct Roster {
    pub(super) ids: Vec<u32>,
    /// The largest first, so that a crowd is filed once and the smaller classes visit it.
    pub(super) classes: Vec<Class>,
}

impl Roster {
    pub(super) fn reserve(&mut self, colliders: usize) {
        lengthen(&mut self.ids, colliders);
        make_room(&mut self.classes, GROUPS.min(colliders));
    }

    /// Lists the active colliders that are `wanted`.
    pub(super) fn fill(&mut self, storage: &Storage, wanted: impl Fn(u32) -> bool) {
        self.classes.clear();
        storage.groups.for_each_class(|groups| {
            let interests = members_of(groups).map(|group| storage.groups.interest(group as u8));
            self.classes.push(Class {
                interest: interests.fold(Interest::NONE, Interest::union),
                places: 0..0,
                groups,
            });
        });
        if let [only] = &mut self.classes[..] {
            let mut len = 0;
            storage.active.for_each(|id| {
                self.ids[len] = id;
                len += usize::from(wanted(id));
            });
            only.places = 0..len;
            return;
        }

        let group_of = |id: u32| usize::from(storage.slots[id as usize].group) % GROUPS;
        let mut sizes = [0; GROUPS];
        storage.active.for_each(|id| {
            sizes[group_of(id)] += usize::from(wanted(id));
        });
        let size =
            |class: &Class| members_of(class.groups).map(|group| sizes[group]).sum::<usize>();
        self.classes.retain(|class| size(class) > 0);
        self.classes.sort_unstable_by_key(|class| (std::cmp::Reverse(size(class)), class.groups));
        let (mut class_of, mut next) = ([0; GROUPS], [0; GROUPS]);
        let mut end = 0;
        for (index, class) in self.classes.iter_mut().enumerate() {
            members_of(class.groups).for_each(|group| class_of[group] = index);
            next[index] = end;
            class.places = end..end + size(class);
            end = class.places.end;
        }
        storage.active.for_each(|id| {
            if wanted(id) {
                let place = &mut next[class_of[group_of(id)] % GROUPS];
                self.ids[*place] = id;
                *place += 1;
            }
        });
    }
}
