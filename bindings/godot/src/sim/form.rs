//! Keeps a body's parts in step with its shape nodes.

use std::rc::Rc;

use godot::prelude::*;
use kasuri_game::{Body, Point, Pose, Role, Space, Vec2};

use super::bodies::{LiveBody, Record};
use super::{Key, empty_map};
use crate::problem::{Outcome, Problem};
use crate::shapes::{Part, ShapeNode, ShapeSettings};

/// All that a body's shapes are made from.
#[derive(Default)]
pub(super) struct Form {
    shapes: Vec<ShapeSettings>,
    stretch: Transform2D,
    revision: u64,
    is_disabled: bool,
    pub(super) problem: Option<Problem>,
}

/// The parts of the enabled shapes that a body of this role can use, and what is wrong with the others.
pub fn parts_of(
    role: Role,
    shapes: &[ShapeSettings],
    stretch: Transform2D,
) -> (Vec<Part>, Vec<Problem>) {
    let (mut parts, mut problems) = (Vec::new(), Vec::new());
    for shape in shapes.iter().filter(|shape| !shape.is_disabled) {
        shape.parts(stretch).map_or_else(|it| problems.push(it), |it| parts.extend(it));
    }
    if matches!(role, Role::Actor | Role::Pushable) {
        if parts.len() > 1 {
            problems
                .push("an actor has one shape at a time, so all but the first are ignored".into());
            parts.truncate(1);
        }
        let is_refused =
            |(shape, _): &Part| Space::new(empty_map()).insert(Body::actor(shape)).is_err();
        if parts.pop_if(|part| is_refused(part)).is_some() {
            problems.push("an actor's shape must be convex".into());
        }
    }
    if role != Role::Solid && parts.iter().any(|(_, one_way)| one_way.is_some()) {
        problems.push("only the shapes of a KasuriSolid can be one-way".into());
    }
    (parts, problems)
}

impl Form {
    pub(super) fn is_current(&self, live: &mut LiveBody, stretch: Transform2D) -> bool {
        let nodes = live.shape_nodes.get_or_insert_with(|| ShapeNode::children_of(&live.node));
        (self.stretch, self.revision, self.is_disabled)
            == (stretch, live.watch.revision(), live.is_disabled)
            && nodes.len() == self.shapes.len()
            && nodes.iter().zip(&self.shapes).all(|(node, known)| node.settings() == *known)
    }
}

impl Record {
    /// Makes the parts match the shape nodes. A part keeps its handle, so that riders and contacts stay.
    pub(super) fn reshape(
        &mut self,
        space: &mut Space,
        key: Key,
        live: &mut LiveBody,
        stretch: Transform2D,
        pose: Pose,
    ) -> Outcome {
        let nodes = live.shape_nodes.get_or_insert_with(|| ShapeNode::children_of(&live.node));
        let shapes: Vec<ShapeSettings> = nodes.iter().map(ShapeNode::settings).collect();
        live.watch.set_resources(shapes.iter().filter_map(ShapeSettings::resource));
        let (mut parts, problems) =
            parts_of(self.role, if live.is_disabled { &[] } else { &shapes }, stretch);
        self.has_shape = !parts.is_empty();
        if self.is_movable() && parts.is_empty() {
            parts.push((Point::new(Vec2::ZERO).into(), None));
        }
        // A solid's new parts start beside its old ones, and then all move together.
        let start = self
            .parts
            .first()
            .filter(|_| self.anchor.is_none())
            .map_or(pose.position, |_| self.position);
        self.parts
            .drain(parts.len().min(self.parts.len())..)
            .for_each(|part| _ = space.remove(part));
        for (index, (shape, one_way)) in parts.into_iter().enumerate() {
            if let Some(&part) = self.parts.get(index) {
                if space.local_shape(part).as_ref() != Some(&shape) {
                    space.set_shape(part, shape)?;
                }
            } else {
                let body = match self.role {
                    Role::Actor => Body::actor(shape),
                    Role::Pushable => Body::pushable(shape),
                    Role::Solid => Body::solid(shape),
                    _ => Body::sensor(shape),
                };
                let body = body.position(start).rotation(pose.rotation).user(key);
                self.parts.push(match self.anchor {
                    Some(actor) => space.attach(actor, body)?,
                    None => space.insert(body)?,
                });
            }
            if self.role == Role::Solid && space.one_way(self.parts[index]) != one_way {
                space.set_one_way(self.parts[index], one_way)?;
            }
        }
        let (revision, is_disabled, problem) =
            (live.watch.revision(), live.is_disabled, problems.into_iter().next());
        self.form = Rc::new(Form { shapes, stretch, revision, is_disabled, problem });
        Ok(())
    }
}
