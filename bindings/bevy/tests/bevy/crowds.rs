//! Crowds.

use bevy::prelude::*;
use bevy_kasuri::prelude::*;

use crate::kit::*;

fn slimes() -> Crowd {
    let mut crowd = Crowd::default();
    (0..20)
        .for_each(|_| _ = crowd.spawn(Agent::new([150.0, 8.0], 4.0).speed(90.0).user(3)).unwrap());
    crowd
}

#[test]
fn a_crowd_chases_a_body_or_any_entity_around_a_wall() {
    for is_body in [true, false] {
        let mut game = Game::new();
        game.set_walls((-3..=3).map(|y| [5, y]));
        let target = if is_body { game.spawn(actor(0.0, 8.0)) } else { game.spawn(at(0.0, 8.0)) };
        let crowd = game.spawn((slimes(), Chase::new(target, 600.0)));
        (0..300).for_each(|_| game.update());
        assert!(
            game.get::<Crowd>(crowd).iter().all(|(_, it)| it
                .position
                .to::<Vec2>()
                .distance(vec2(0.0, 8.0))
                < 40.0)
        );

        game.entity(target).despawn();
        game.update();
        assert!(game.get::<Crowd>(crowd).iter().all(|(_, it)| it.desired_velocity.length() == 0.0));
    }
}

#[test]
fn a_solid_blocks_only_a_crowd_that_meets_it() {
    let mut game = Game::new();
    game.spawn((block(4.0, 400.0), at(100.0, 0.0)));
    let crowds = [Mask::ALL, Mask::NONE].map(|mask| {
        let mut crowd = slimes();
        crowd.seek([0.0, 8.0]);
        game.spawn((crowd, CollisionLayers::new(Layer::default(), mask)))
    });
    (0..100).for_each(|_| game.update());
    assert_eq!(
        crowds.map(|it| game.get::<Crowd>(it).x().iter().filter(|&&x| x < 100.0).count()),
        [0, 20]
    );
}

#[test]
fn a_chase_does_not_depend_on_the_steps_in_a_frame() {
    let [one, four] = [1, 4].map(|steps| {
        let mut game = Game::new();
        let marker = game.spawn(at(0.0, 0.0));
        let crowd = game.spawn((slimes(), Chase::new(marker, 600.0)));
        let wander = move |mut transforms: Query<&mut Transform>| {
            transforms.get_mut(marker).unwrap().translation.y += 5.0
        };
        game.add_systems(FixedPreUpdate, wander)
            .insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(steps));
        (0..40 / steps).for_each(|_| game.update());
        game.get::<Crowd>(crowd).y().to_vec()
    });
    assert_eq!(one, four);
}
