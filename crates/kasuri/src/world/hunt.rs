//! Finding the touching pairs of a roster, in no order.

use fearless_simd::Level;

use super::groups::Interest;
use super::narrow::{Judge, keep};
use super::roster::Roster;
use super::storage::Storage;
use crate::broad::{IdPair, Joiner, Search, Settled};
use crate::math::Vec2;

pub(super) struct Hunt<'a> {
    pub(super) level: Level,
    pub(super) storage: &'a Storage,
    pub(super) joiner: &'a mut Joiner,
    /// Scratch space, with room for every collider.
    pub(super) visitors: &'a mut Vec<u32>,
    pub(super) found: &'a mut Vec<IdPair>,
    /// How many pairs of boxes have been compared.
    pub(super) tests: u64,
}

impl Hunt<'_> {
    /// Finds the pairs within a roster. Returns the cell of the first grid, if there was one.
    pub(super) fn among(&mut self, roster: &mut Roster) -> Option<Vec2> {
        let storage = self.storage;
        let mut judge = Judge::new(self.level, storage, self.found);
        let mut receive = |mut candidates: &mut [IdPair]| {
            if storage.groups.any_mixed() {
                candidates =
                    keep(candidates, |a, b| storage.interest(a).meets(storage.interest(b)));
            }
            judge.keep_touching(candidates);
        };
        let mut search = Search::new(self.level, &storage.extents, &mut receive);
        let Roster { ids, classes } = roster;
        for (index, class) in classes.iter().enumerate() {
            self.visitors.clear();
            for other in
                classes[index + 1..].iter().filter(|other| other.interest.meets(class.interest))
            {
                self.visitors.extend_from_slice(&ids[other.places.clone()]);
            }
            let members = &mut ids[class.places.clone()];
            if class.interest.meets(class.interest) {
                self.joiner.within(&mut search, members, self.visitors);
            } else {
                self.joiner.between(&mut search, members, self.visitors);
            }
        }
        self.tests += search.finish();
        search.cell
    }

    /// Finds the pairs of one in a roster and one at rest.
    pub(super) fn against(&mut self, roster: &mut Roster, resting: &Settled<Interest>) {
        let storage = self.storage;
        if storage.resting.len() == 0 {
            return;
        }
        let mut judge = Judge::new(self.level, storage, self.found);
        let all_meet = storage.groups.all_meet();
        let mut receive = |candidates: &mut [IdPair]| {
            // The index still has colliders that woke, and its classes may be out of date.
            let mut candidates =
                keep(candidates, |a, b| storage.resting.contains(a) | storage.resting.contains(b));
            if !all_meet {
                candidates =
                    keep(candidates, |a, b| storage.interest(a).meets(storage.interest(b)));
            }
            judge.keep_touching(candidates);
        };
        let mut search = Search::new(self.level, &storage.extents, &mut receive);
        for class in &roster.classes {
            let members = &mut roster.ids[class.places.clone()];
            let wanted = |interest| class.interest.meets(interest);
            resting.visit(&mut search, self.joiner, members, self.visitors, wanted);
        }
        self.tests += search.finish();
    }
}
