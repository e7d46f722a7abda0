//! An app to test in, and short ways to drive it.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_kasuri::prelude::*;
use bevy_kasuri::{KasuriError, Movement};

#[derive(Deref, DerefMut)]
pub struct Game(pub App);

impl Game {
    pub fn new() -> Self {
        Self::with(KasuriPlugin::default())
    }

    pub fn with<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin))
            .add_plugins(plugins)
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.finish();
        // The clock starts in the first update.
        app.update();
        Self(app)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn space(&self) -> &CollisionSpace {
        self.world().resource()
    }

    pub fn set_walls(&mut self, cells: impl IntoIterator<Item = [i32; 2]>) {
        let mut space = self.world_mut().resource_mut::<CollisionSpace>();
        cells.into_iter().for_each(|cell| space.walls_mut().set(cell, Tile::WALL).unwrap());
    }

    pub fn translation(&self, entity: Entity) -> [f32; 2] {
        self.world().get::<Transform>(entity).unwrap().translation.truncate().into()
    }

    pub fn put(&mut self, entity: Entity, x: f32, y: f32) {
        self.get::<Transform>(entity).translation = vec3(x, y, 0.0);
    }

    pub fn bounds(&self, entity: Entity) -> [f32; 4] {
        let bounds = self.space().shape(entity).unwrap().bounds();
        [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y]
    }

    pub fn with_mover<T: 'static>(
        &mut self,
        call: impl Fn(&mut MoveAndSlide) -> T + Send + Sync + 'static,
    ) -> T {
        self.world_mut().run_system_once(move |mut mover: MoveAndSlide| call(&mut mover)).unwrap()
    }

    pub fn try_slide(&mut self, actor: Entity, x: f32, y: f32) -> Result<Movement, KasuriError> {
        self.with_mover(move |mover| mover.move_and_slide(actor, vec2(x, y)))
    }

    pub fn slide(&mut self, actor: Entity, x: f32, y: f32) -> Movement {
        self.try_slide(actor, x, y).unwrap()
    }

    /// The messages since the last call.
    pub fn take<M: Message>(&mut self) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    /// Steps, and returns the pairs that have started and those that have ended.
    pub fn step(&mut self) -> (Vec<[Entity; 2]>, Vec<[Entity; 2]>) {
        self.update();
        let started =
            self.take::<CollisionStart>().iter().map(|it| [it.entity, it.other]).collect();
        (started, self.take::<CollisionEnd>().iter().map(|it| [it.entity, it.other]).collect())
    }
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn ball(radius: f32) -> Collider {
    Collider::new(Circle::new(radius))
}

pub fn block(width: f32, height: f32) -> Collider {
    Collider::new(Rectangle::new(width, height))
}

pub fn actor(x: f32, y: f32) -> impl Bundle {
    (Actor::default(), block(10.0, 10.0), at(x, y))
}

pub fn sensor(x: f32, y: f32) -> impl Bundle {
    (Sensor::default(), ball(4.0), at(x, y))
}
