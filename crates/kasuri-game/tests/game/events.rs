//! What a step reports.

use kasuri_game::tiles::Cell;
use kasuri_game::{ActiveChunks, Body, Mask, Platformer, Rotation, Vec2};
use rand::Rng;

use crate::kit::*;
use crate::seed::seeded;

#[test]
fn an_enemy_that_presses_on_the_hero_begins_once_whatever_their_shapes() {
    let (mut rng, mut rested) = (seeded(1), 0);
    let shapes: Vec<_> = walkers(5.3).into_iter().chain([diamond(6.1)]).collect();
    for trial in 0..1000 {
        let (mut space, place) =
            (space_of(16.0, &[]), Vec2::from([(); 2].map(|()| rng.random_range(-900.0..900.0))));
        let start = place + Rotation::from_degrees(rng.random_range(0.0..360.0)).direction() * 20.0;
        let hero = space.insert(Body::actor(&shapes[trial % 4]).position(place)).unwrap();
        let enemy =
            Body::actor(&shapes[trial / 4 % 4]).position(start).blocked_by_actors(Mask::ALL);
        let (enemy, mut counts) = (space.insert(enemy).unwrap(), [0, 0]);
        let mut ended_at = None;
        for frame in 0..40 {
            // It presses, and then rests against the hero.
            if frame < 30 {
                let towards = place - space.position(enemy).unwrap();
                space.move_and_slide(enemy, towards.normalize_or_zero() * 1.3).unwrap();
            }
            let events = step(&mut space);
            ended_at = ended_at.or(events.ended.first().map(|_| frame));
            counts = [counts[0] + events.began.len(), counts[1] + events.ended.len()];
        }
        // A last slide around a curve ends a real gap away.
        let [a, b] = [hero, enemy].map(|it| space.shape(it).unwrap());
        if kasuri_game::distance(a, b).distance > 1e-6 * place.length() {
            assert!(counts[0] == 1 && ended_at.is_none_or(|frame| frame == 30), "trial {trial}");
            continue;
        }
        assert_eq!(counts, [1, 0], "trial {trial}");
        assert!(space.contact(enemy, hero).is_some_and(|it| it.normal.dot(place - start) > 0.0));
        rested += 1;
        space.move_and_slide(enemy, start - place).unwrap();
        assert_eq!(step(&mut space).ended[0].other(hero), Some((enemy, 0)));
    }
    assert!(rested > 700, "{rested}");
}

#[test]
fn a_dash_around_a_corner_meets_what_is_on_its_path_and_not_on_the_chord() {
    let mut space = space_of(16.0, &["", "####"]);
    let hero = space.insert(Body::actor(rect(4.0, 4.0)).position([8.0, 12.0])).unwrap();
    let hurt_box = space.attach(hero, Body::sensor(ball(2.0))).unwrap();
    let [coin, trap] = [[60.0, 10.0], [70.0, 40.0]]
        .map(|it| space.insert(Body::sensor(ball(2.0)).position(it)).unwrap());
    assert_eq!(
        space.move_and_slide(hero, [120.0, 120.0]).unwrap().position,
        Vec2::new(128.0, 72.0)
    );
    let events = step(&mut space);
    assert!(
        events.began.iter().map(|it| (it.a, it.b)).eq([(hero, coin), (hurt_box, coin)]),
        "{trap:?} {events:?}"
    );
    assert_eq!(step(&mut space).ended, events.began);
}

#[test]
fn a_fast_sensor_and_an_actor_that_cross_meet_and_a_teleport_meets_nothing() {
    for arrow_first in [false, true] {
        let mut space = space_of(16.0, &[]);
        let hero = space.insert(Body::actor(ball(4.0))).unwrap();
        let arrow = space.insert(Body::sensor(ball(1.0)).position([50.0, 0.0])).unwrap();
        for is_arrow in [arrow_first, !arrow_first] {
            match is_arrow {
                true => space.move_sensor(arrow, [-90.0, 0.0]).unwrap(),
                false => _ = space.move_and_slide(hero, [90.0, 0.0]).unwrap(),
            }
        }
        assert_eq!(step(&mut space).began.len(), 1);
        space.teleport(hero, [-90.0, 0.0]).unwrap();
        assert_eq!(step(&mut space).pairs, []);
    }
}

#[test]
fn a_pair_ends_in_the_frame_that_leaves_it_with_both_user_values_even_after_a_removal() {
    let mut space = space_of(16.0, &[]);
    let [coin, zone] = [7, 8]
        .map(|user| space.insert(Body::sensor(ball(4.0)).user(user).mask(Mask::ALL)).unwrap());
    let hero = space.insert(Body::actor(ball(4.0)).user(1)).unwrap();
    assert_eq!(step(&mut space).began.iter().find_map(|it| it.between(7, 1)), Some((coin, hero)));
    space.remove(coin);
    let heir = space.insert(Body::sensor(ball(1.0)).position([0.0, 99.0]).user(9)).unwrap();
    assert_eq!(heir.index(), coin.index());
    assert!(step(&mut space).ended.iter().map(|it| (it.user_a, it.user_b)).eq([(7, 8), (1, 7)]));
    space.move_and_slide(hero, [20.0, 0.0]).unwrap();
    assert_eq!(step(&mut space).ended[0].other(hero), Some((zone, 8)));
}

#[test]
fn a_wall_is_in_the_events_while_it_blocks() {
    let mut space = space_of(16.0, &["", "##"]);
    let hero = land(&mut space, ball(4.0), [8.0, 0.0], Platformer::new(UP));
    let cells = |list: &[kasuri_game::WallPair]| {
        list.iter().map(|it| it.wall.cell().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(cells(&step(&mut space).wall_began), [Cell::new(0, 1)]);
    space.move_and_slide(hero, [16.0, 1.0]).unwrap();
    let events = step(&mut space);
    assert_eq!((events.wall_pairs.len(), events.wall_began.len()), (2, 0));
    space.move_and_slide(hero, [0.0, -1.0]).unwrap();
    assert_eq!(cells(&step(&mut space).wall_ended), [Cell::new(0, 1)]);
}

#[test]
fn far_bodies_sleep_and_an_origin_shift_moves_everything() {
    let (mut space, mut active) = (flat(), ActiveChunks::new(100.0, 0.0).unwrap());
    let lift = space.insert(Body::solid(rect(20.0, 2.0)).position([5000.0, -40.0])).unwrap();
    let hero = land(&mut space, rect(4.0, 4.0), [5000.0, -80.0], Platformer::new(UP));
    let sword = space.attach(hero, Body::sensor(ball(1.0)).position([9.0, 0.0])).unwrap();
    let far = [(); 2].map(|()| space.insert(Body::sensor(ball(1.0))).unwrap());
    space.update_active_chunks(&mut active, [at(&space, hero)]).unwrap();
    assert_eq!((step(&mut space).pairs.len(), space.is_asleep(far[0])), (1, Some(true)));

    assert_eq!(space.shift_origin(at(&space, hero)).unwrap(), Vec2::new(4864.0, -256.0));
    space.move_solid(lift, [1.0, 1.0]).unwrap();
    assert!(space.move_and_slide(hero, [1.0, 1.0]).unwrap().is_on_floor());
    assert_eq!([hero, sword].map(|it| at(&space, it)), [[138.0, 211.0], [147.0, 211.0]]);
    let events = step(&mut space);
    assert_eq!((events.pairs.len(), events.began.len(), events.ended.len()), (1, 0, 0));
}

#[test]
fn a_crate_that_is_pushed_against_a_wall_touches_it() {
    let mut space = space_of(16.0, &["    #"]);
    let hero = space.insert(Body::actor(rect(4.0, 4.0)).position([8.0, 8.0])).unwrap();
    let crate_ = space.insert(Body::pushable(rect(4.0, 4.0)).position([24.0, 8.0])).unwrap();
    let began = [20.0, 40.0, 1.0].map(|by| {
        space.move_and_slide(hero, [by, 0.0]).unwrap();
        let events = step(&mut space);
        assert!(events.wall_ended.is_empty());
        events.wall_began.iter().map(|pair| pair.body).collect::<Vec<_>>()
    });
    assert_eq!(began, [vec![], vec![crate_], vec![]]);
}

#[test]
fn teleport_all_equals_a_loop_and_moves_none_on_an_error() {
    use rand::Rng;
    let (mut space, mut rng) = (flat(), crate::seed::seeded(42));
    let mut bodies: Vec<_> =
        (0..40).map(|_| space.insert(Body::sensor(ball(6.0))).unwrap()).collect();
    let attached = space.attach(bodies[39], Body::sensor(ball(9.0))).unwrap();
    bodies.extend([Body::actor, Body::solid].map(|role| space.insert(role(ball(6.0))).unwrap()));
    let mut twin = space.clone();
    for _ in 0..60 {
        let handles = &bodies[rng.random_range(0..9)..rng.random_range(35..=42)];
        let mut positions: Vec<_> =
            handles.iter().map(|_| [(); 2].map(|()| rng.random_range(0.0..99.0))).collect();
        space.teleport_all(handles, &positions).unwrap();
        handles
            .iter()
            .zip(&positions)
            .for_each(|(&handle, &to)| twin.teleport(handle, to).unwrap());
        assert!(space.teleport_all(&[handles[0], attached], &[[0.0; 2]; 2]).is_err());
        (positions[0], positions[9]) = ([0.0; 2], [f32::NAN; 2]);
        assert!(space.teleport_all(handles, &positions).is_err());
        let [own, other] = [&mut space, &mut twin]
            .map(|it| (it.move_and_slide(bodies[40], [9.0, 40.0]), step(it)));
        assert_eq!(own, other);
    }
}

#[test]
fn mapped_user_values_reach_the_end_of_a_pair() {
    let mut space = flat();
    let [hero, coin] = [(Body::actor(ball(6.0)), 1), (Body::sensor(ball(6.0)), 2)]
        .map(|(it, user)| space.insert(it.user(user)).unwrap());
    step(&mut space);
    space.remove(coin);
    space.map_users(|user| user + 10);
    let ended = step(&mut space).ended;
    assert_eq!((space.user(hero), ended[0].user_a, ended[0].user_b), (Some(11), 11, 12));
}
