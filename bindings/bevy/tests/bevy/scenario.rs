//! The scenario that every binding plays to one hash. Its bullets are in a plain pool, since it has an order of its own.

use bevy::prelude::*;
use bevy_kasuri::Movement;
use bevy_kasuri::kasuri::bullets::{Crossfire, Pool, Scanned, scan};
use bevy_kasuri::kasuri::{self, Aabb, Shape};
use bevy_kasuri::prelude::*;

use crate::kit::*;

struct Rng(u32);

impl Rng {
    fn below(&mut self, limit: u32) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((self.0 >> 16) % limit) as f32
    }

    fn point(&mut self) -> Vec2 {
        vec2(24.0 + self.below(590), 24.0 + self.below(330))
    }
}

/// The input of a frame, and the moves that it has led to.
#[derive(Resource, Default)]
struct Frame(Vec2, Vec<Movement>);

#[test]
fn bevy_plays_the_scenario_to_its_hash() -> Result {
    let (mut game, mut rng, mut words) = (Game::new(), Rng(1), Vec::<u32>::new());
    let bits = |point: Vec2| point.to_array().map(f32::to_bits);
    let cells = (0..24).flat_map(|y| (0..40).map(move |x| [x, y]));
    game.set_walls(
        cells.filter(|&[x, y]| x % 39 == 0 || y % 23 == 0 || (y < 18 && rng.below(16) == 0.0)),
    );
    let walks = Platformer { up: Vec2::NEG_Y, step_height: 4.0, ..default() };
    let mut bodies = vec![
        game.spawn((Actor::default(), ball(6.0), at(320.0, 320.0))),
        game.spawn((walks, block(12.0, 12.0), at(100.0, 300.0))),
        game.spawn((
            Collider::new(Shape::from(Aabb::new([-30.0, 0.0], [30.0, 8.0]))),
            at(100.0, 330.0),
        )),
        game.spawn((Actor::pushable(), block(12.0, 12.0), at(340.0, 320.0))),
    ];
    let [hero, walker, lift, boulder] = bodies[..] else { unreachable!() };
    for _ in 0..40 {
        bodies.push(game.spawn((
            Sensor::default(),
            ball(12.0),
            Transform::from_translation(rng.point().extend(0.0)),
        )));
    }
    let (mut pool, mut crowd) = (Pool::new(), Crowd::default());
    for _ in 0..80 {
        crowd.spawn(Agent::new(rng.point(), 5.0).speed(48.0).user(0))?;
    }
    let horde = game.spawn((crowd, Chase { radius: Some(0.0), ..Chase::new(hero, 2000.0) }));
    let walk = move |mut frame: ResMut<Frame>, mut mover: MoveAndSlide| -> Result {
        frame.1 = vec![
            mover.move_and_slide(hero, frame.0)?,
            mover.move_and_slide(walker, vec2(0.5, 3.0))?,
        ];
        Ok(())
    };
    game.insert_resource(Frame(vec2(3.0, 0.0), vec![]))
        .add_systems(FixedUpdate, walk.in_set(KasuriSystems::Move));

    let (mut crossfire, mut scanned, mut stopped, mut shot_hits) =
        (Crossfire::new(), Scanned::default(), vec![], vec![]);
    let mut saved = None;
    for frame in 0..300 {
        if frame == 100 {
            let transforms: Vec<_> = bodies.iter().map(|&it| *game.get::<Transform>(it)).collect();
            saved = Some((
                game.space().clone(),
                transforms,
                pool.clone(),
                game.get::<Crowd>(horde).clone(),
            ));
        } else if let Some((space, transforms, bullets, crowd)) = saved.take_if(|_| frame == 150) {
            game.insert_resource(space);
            bodies.iter().zip(transforms).for_each(|(&it, transform)| *game.get(it) = transform);
            (pool, *game.get(horde)) = (bullets, crowd);
        } else if frame % 20 == 19 {
            game.world_mut().resource_mut::<Frame>().0 =
                vec2(rng.below(9) - 4.0, rng.below(9) - 4.0);
        }
        game.get::<Transform>(lift).translation.x += if frame / 60 % 2 == 0 { 1.0 } else { -1.0 };
        let started = game.step().0;
        let [moved, walked] = &game.world().resource::<Frame>().1[..] else { unreachable!() };
        words.extend(
            [moved.position, moved.onward, walked.position, game.translation(boulder).into()]
                .map(bits)
                .concat(),
        );
        words.push(walked.floor.is_some().into());
        let number = |entity| bodies.iter().position(|&it| it == entity).unwrap() as u32;
        words.extend(started.iter().map(|&[a, b]| 64 * number(a) + number(b)));
        words.extend(
            game.space()
                .raycast(moved.position, vec2(300.0, -200.0), hero)
                .iter()
                .flat_map(|it| bits(it.point)),
        );

        pool.advance(1.0 / 64.0)?;
        if frame % 10 == 0 {
            pool.spawn_ring(
                Bullet::new(rng.point(), 3.0).velocity([160.0, 0.0]).turn_rate(0.5),
                24,
            )?;
        }
        game.space().space().stop_bullets(&mut pool, Mask::ALL, &mut stopped);
        scan(kasuri::Circle::new(moved.position, 6.0), 20.0, pool.swept(), &mut scanned);
        words.extend(scanned.hits.iter().map(|hit| hit.time.to_bits()));
        let mut crowd = game.get::<Crowd>(horde);
        crossfire.first_hits(pool.swept(), crowd.circles(), &mut shot_hits);
        for hit in &shot_hits {
            pool.remove(hit.shot);
            crowd.knock_back(hit.target, [0.0, -8.0])?;
        }
        pool.cull(Aabb::new([0.0, 0.0], [640.0, 384.0]), &mut Vec::new())?;
        words.extend(
            [stopped.len(), scanned.grazes.len(), shot_hits.len(), pool.len()].map(|it| it as u32),
        );
    }
    words.extend(game.get::<Crowd>(horde).iter().flat_map(|(_, it)| bits(it.position.to())));
    let hash =
        words.iter().fold(2_166_136_261_u32, |hash, word| (hash ^ word).wrapping_mul(16_777_619));
    assert_eq!(format!("{hash:08x}"), include_str!("../../../scenario/hash.txt").trim());
    Ok(())
}
