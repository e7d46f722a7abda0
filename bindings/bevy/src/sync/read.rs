//! Reads bodies from the hierarchy of entities.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;
use kasuri_game::Error;

use super::form::{Form, Kind, Part};
use crate::placement::Placement;
use crate::{
    Actor, Collider, ColliderDisabled, CollisionLayers, CollisionSpace, Platformer, Sensor, Solid,
};

/// Deeper entities are ignored, so that a cycle of parents ends.
const MAX_DEPTH: usize = 256;

#[derive(QueryData)]
pub(crate) struct Node {
    entity: Entity,
    transform: Option<&'static Transform>,
    parent: Option<&'static ChildOf>,
    children: Option<&'static Children>,
    collider: Option<&'static Collider>,
    actor: Option<&'static Actor>,
    platformer: Option<&'static Platformer>,
    solid: Option<&'static Solid>,
    sensor: Option<&'static Sensor>,
    layers: Option<&'static CollisionLayers>,
    is_off: Has<ColliderDisabled>,
    is_disabled: Has<Disabled>,
}

impl NodeItem<'_, '_> {
    fn roles(&self) -> usize {
        [self.actor.is_some(), self.solid.is_some(), self.sensor.is_some()]
            .into_iter()
            .map(usize::from)
            .sum()
    }

    fn is_body(&self, context: &Context) -> bool {
        self.roles() > 0 || self.collider.is_some() && context.owner.is_none()
    }

    fn is_enabled(&self) -> bool {
        !self.is_off && !self.is_disabled
    }

    fn local(&self) -> Placement {
        self.transform.map_or(Placement::IDENTITY, Placement::of)
    }

    fn children(&self) -> &[Entity] {
        self.children.map_or(&[], |it| it)
    }
}

/// What an entity inherits from its ancestors.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) world: Placement,
    /// The nearest body above it.
    pub(super) owner: Option<Entity>,
    /// The nearest body above it that is not a hit box, and the parent's placement in that body's frame.
    host: Option<(Entity, Placement)>,
    /// Whether the owner is switched off. The sensors under it are then off too.
    is_under_disabled: bool,
    /// The owner's layers, which a sensor under it takes by default.
    layers: CollisionLayers,
    /// The layers of the nearest actor above it.
    actor_layers: Option<CollisionLayers>,
    depth: usize,
}

impl Context {
    const ROOT: Self = Self {
        world: Placement::IDENTITY,
        owner: None,
        host: None,
        is_under_disabled: false,
        layers: CollisionLayers::DEFAULT,
        actor_layers: None,
        depth: 0,
    };

    /// The host of a node that is a hit box, and its placement there. A host without colliders has no body to attach to.
    fn attachment(&self, node: &NodeItem, space: &CollisionSpace) -> Option<(Entity, Placement)> {
        let (host, frame) =
            self.host.filter(|it| node.sensor.is_some() && space.records.get(it.0).is_some())?;
        Some((host, frame.then(&node.local())))
    }

    /// The context of a node's children.
    fn below(&self, node: &NodeItem, space: &CollisionSpace) -> Self {
        let (world, is_body) = (self.world.then(&node.local()), node.is_body(self));
        let host = match is_body && self.attachment(node, space).is_none() {
            true => Some((node.entity, world.without_pose())),
            false => self.host.map(|(host, frame)| (host, frame.then(&node.local()))),
        };
        let owner = if is_body { Some(node.entity) } else { self.owner };
        let is_under_disabled = if is_body { !self.is_on(node) } else { self.is_under_disabled };
        let layers = if is_body { self.layers_of(node) } else { self.layers };
        let actor_layers = node.actor.map(|_| layers).or(self.actor_layers);
        Self { world, owner, host, is_under_disabled, layers, actor_layers, depth: self.depth + 1 }
    }

    fn layers_of(&self, node: &NodeItem) -> CollisionLayers {
        node.layers.copied().or(node.sensor.map(|_| self.layers)).unwrap_or_default()
    }

    fn is_on(&self, node: &NodeItem) -> bool {
        node.is_enabled() && !(self.is_under_disabled && node.sensor.is_some())
    }
}

#[derive(SystemParam)]
pub(crate) struct Nodes<'w, 's>(Query<'w, 's, Node, Allow<Disabled>>);

impl Nodes<'_, '_> {
    /// The context of an entity with this parent.
    pub(super) fn context(&self, parent: Option<Entity>, space: &CollisionSpace) -> Context {
        self.context_within(parent, space, MAX_DEPTH)
    }

    fn context_within(
        &self,
        parent: Option<Entity>,
        space: &CollisionSpace,
        depth: usize,
    ) -> Context {
        let Some(node) = parent.filter(|_| depth > 0).and_then(|it| self.0.get(it).ok()) else {
            return Context::ROOT;
        };
        self.context_within(node.parent.map(ChildOf::parent), space, depth - 1).below(&node, space)
    }

    pub(super) fn parent(&self, entity: Entity) -> Option<Entity> {
        self.0.get(entity).ok()?.parent.map(ChildOf::parent)
    }

    pub(super) fn parent_and_local(&self, entity: Entity) -> (Option<Entity>, Placement) {
        self.0
            .get(entity)
            .map_or((None, Placement::IDENTITY), |it| (it.parent.map(ChildOf::parent), it.local()))
    }

    pub(super) fn contains(&self, entity: Entity) -> bool {
        self.0.contains(entity)
    }

    pub(super) fn child_count(&self, entity: Entity) -> usize {
        self.0.get(entity).map_or(0, |node| node.children().len())
    }

    /// The body that an entity is, or that it is under.
    pub(super) fn owner(&self, entity: Entity, space: &CollisionSpace) -> Option<Entity> {
        let context = self.context(self.parent(entity), space);
        if self.0.get(entity).ok()?.is_body(&context) { Some(entity) } else { context.owner }
    }

    /// Reads an entity and all its descendants into the space.
    pub(super) fn refresh(
        &self,
        entity: Entity,
        space: &mut CollisionSpace,
        moves: Option<&mut Vec<Entity>>,
    ) {
        self.visit(entity, &self.context(self.parent(entity), space), space, moves);
    }

    fn visit(
        &self,
        entity: Entity,
        context: &Context,
        space: &mut CollisionSpace,
        mut moves: Option<&mut Vec<Entity>>,
    ) {
        let node = self.0.get(entity).ok();
        let body = node.as_ref().filter(|node| node.is_body(context));
        let read = body.map(|node| self.read(node, context, space));
        // A child collider may have left its body, or have become one.
        let owner = if body.is_some() { None } else { context.owner };
        space.dirty.extend(space.owners.get(&entity).filter(|&&earlier| Some(earlier) != owner));
        space.update(entity, read, moves.as_deref_mut());
        let Some(node) = node.filter(|node| node.children.is_some() && context.depth < MAX_DEPTH)
        else {
            return;
        };
        let below = context.below(&node, space);
        for &child in node.children() {
            self.visit(child, &below, space, moves.as_deref_mut());
        }
    }

    fn read(
        &self,
        node: &NodeItem,
        context: &Context,
        space: &CollisionSpace,
    ) -> Result<(Form, Placement), Error> {
        if node.roles() > 1 {
            return Err(Error::unsuitable(
                "an entity",
                "only one of Actor, Solid and Sensor; put the Sensor on a child",
            ));
        }
        let attachment = context.attachment(node, space);
        let placement = attachment.map_or_else(|| context.world.then(&node.local()), |it| it.1);
        let kind = match (node.actor, node.sensor, node.solid.and_then(|it| it.one_way_towards)) {
            (Some(&actor), ..) => Kind::Actor(actor, node.platformer.copied()),
            (_, Some(&sensor), _) => Kind::Sensor(sensor),
            (.., direction) => {
                Kind::Solid(Solid { one_way_towards: direction.map(|it| placement.stretch * it) })
            }
        };
        let mut colliders = Vec::new();
        self.gather(node, placement.without_pose(), context.depth, &mut colliders);
        if node.actor.is_some() && colliders.len() > 1 {
            return Err(Error::unsuitable(
                "the colliders of an actor",
                "only one; give each hit box a Sensor",
            ));
        }
        let (layers, host) = (context.layers_of(node), attachment.map(|it| it.0));
        // It would block and push the actor that it follows.
        if node.solid.is_some() && context.actor_layers.is_some_and(|it| it.meet(layers)) {
            return Err(Error::unsuitable(
                "a solid under an actor",
                "on layers that do not meet that actor",
            ));
        }
        Ok((Form { kind, layers, is_enabled: context.is_on(node), host, colliders }, placement))
    }

    fn gather(&self, node: &NodeItem, placement: Placement, depth: usize, parts: &mut Vec<Part>) {
        parts.extend(node.collider.map(|it| Part {
            entity: node.entity,
            collider: it.clone(),
            placement,
        }));
        for child in self.0.iter_many(node.children()) {
            if child.roles() == 0 && child.is_enabled() && depth < MAX_DEPTH {
                self.gather(&child, placement.then(&child.local()), depth + 1, parts);
            }
        }
    }
}
