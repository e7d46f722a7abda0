//! What inspectors and scenes need.

use bevy::prelude::*;
use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_kasuri::prelude::*;
use serde::de::DeserializeSeed;

use crate::kit::*;

#[test]
fn an_inspector_can_edit_a_body() {
    let mut game = Game::new();
    let coin = game.spawn(sensor(0.0, 0.0));
    let mut collider =
        game.world_mut().get_reflect_mut(coin, std::any::TypeId::of::<Collider>()).unwrap();
    *collider.path_mut::<f32>(".0.radius").unwrap() = 9.0;
    game.update();
    assert_eq!(game.bounds(coin), [-9.0, -9.0, 9.0, 9.0]);
}

#[test]
fn each_component_survives_serialization_by_reflection() {
    let mut game = Game::new();
    let (mut pool, mut crowd) = (BulletPool::default(), Crowd::default());
    pool.spawn(Bullet::new([1.0, 2.0], 3.0).user(4)).unwrap();
    crowd.spawn(Agent::new([1.0, 2.0], 3.0).user(4)).unwrap();
    let custom = Collider::new(block(2.0, 3.0).to_shape().unwrap());
    let components: [&dyn Reflect; 15] = [
        &ball(2.0),
        &custom,
        &Actor::pushable(),
        &Platformer::default(),
        &Solid::ONE_WAY,
        &Sensor::SWEPT,
        &CollisionLayers::default(),
        &ColliderDisabled,
        &pool,
        &BulletSettings::default(),
        &Piercing::default(),
        &Graze::default(),
        &crowd,
        &Chase::new(game.spawn(()), 9.0),
        &LevelAnchor::BottomLeft,
    ];
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let to_json = |value: &dyn PartialReflect| {
        serde_json::to_string(&ReflectSerializer::new(value, &registry)).unwrap()
    };
    for component in components {
        let (json, id) = (to_json(component), component.reflect_type_info().type_id());
        let loaded = ReflectDeserializer::new(&registry)
            .deserialize(&mut serde_json::Deserializer::from_str(&json));
        let reflected = registry.get_type_data::<ReflectComponent>(id).unwrap();
        let mut entity = game.world_mut().spawn_empty();
        reflected.insert(&mut entity, &*loaded.unwrap(), &registry);
        assert_eq!(to_json(reflected.reflect(&entity).unwrap()), json);
    }
}
