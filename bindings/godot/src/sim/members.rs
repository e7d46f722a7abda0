//! The order in which crowds, bullets and lasers are stepped. It is that of their entry, so it is part of the state.

use godot::prelude::*;

use super::Sim;
use crate::nodes::KasuriCrowd;

impl Sim {
    pub fn add_member(&mut self, node: Gd<Node2D>) {
        self.members.push(node);
        self.sort_members();
    }

    pub fn remove_member(&mut self, node: &Gd<Node2D>) {
        self.members.retain(|it| it != node);
        self.state.member_keys.remove(&node.instance_id());
    }

    /// Crowds come first, so that shots find them where they have moved to.
    pub(super) fn sort_members(&mut self) {
        let state = &mut self.state;
        for id in self.members.iter().map(Gd::instance_id) {
            if !state.member_keys.contains_key(&id) {
                let key = state.new_key();
                state.member_keys.insert(id, key);
            }
        }
        self.members.sort_by_cached_key(|it| {
            (!it.is_dynamic_class_of::<KasuriCrowd>(), state.member_keys[&it.instance_id()])
        });
    }
}
