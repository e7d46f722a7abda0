//! Queries on walls and bodies at once.

use kasuri_game::bullets::{Bullet, Pool};
use kasuri_game::tiles::Tile;
use kasuri_game::{Aabb, Body, Layer, Mask, Obstacle, Point, Pose, QueryFilter, Role, Vec2};
use rand::Rng;

use crate::kit::*;
use crate::seed::seeded;

const ENEMY: Layer = Layer::new::<1>();

#[test]
fn one_query_sees_walls_and_bodies_but_no_sensors_unless_it_asks() {
    let mut space = space_of(16.0, &["      #"]);
    let hero = space.insert(Body::actor(ball(4.0)).position([0.0, 8.0])).unwrap();
    space.attach(hero, Body::sensor(ball(6.0))).unwrap();
    let bodies =
        [Body::sensor(ball(4.0)), Body::actor(ball(4.0)).layer(ENEMY), Body::solid(ball(4.0))];
    let mut x = 4.0;
    let [trigger, bat, door] = bodies.map(|body| {
        x += 20.0;
        space.insert(body.position([x, 8.0])).unwrap()
    });
    let (own, not_bat) = (QueryFilter::from(hero), |it| it != bat);
    let cases = [
        (own, Some(bat)),
        (own.sensors(true), Some(trigger)),
        (own.actors(false), Some(door)),
        (own.matching(&not_bat), Some(door)),
        (own.actors(false).solids(false), None),
        (ENEMY.into(), Some(bat)),
    ];
    for (filter, first) in cases {
        assert_eq!(
            space.raycast([0.0, 8.0], [200.0, 0.0], filter).unwrap().obstacle.handle(),
            first
        );
        let cast = space.shape_cast(space.shape(hero).unwrap(), [200.0, 0.0], filter).unwrap();
        assert_eq!(cast.unwrap().obstacle.handle(), first);
        assert_eq!(
            space.nearest(Point::new([0.0, 8.0]), f32::INFINITY, filter).unwrap().obstacle.handle(),
            first
        );
    }
    let (mut found, row) = (Vec::new(), Aabb::new([0.0, 0.0], [200.0, 9.0]));
    space.overlapping(row, hero, &mut found).unwrap();
    assert!(found.iter().map(|it| it.handle()).eq([None, Some(bat), Some(door)]));
    space.overlapping(row, QueryFilter::bodies(ENEMY), &mut found).unwrap();
    assert_eq!(found, [Obstacle::Collider(bat)]);

    let sees = |x: f32| space.line_of_sight([0.0, 8.0], [x, 8.0], Mask::ALL);
    assert_eq!([44.0, 60.0, 64.0, 80.0].map(sees), [true, true, true, false]);
    assert!(!space.line_of_sight([0.0, 8.0], [64.0, 8.0], own.actors(true)));
}

#[test]
fn bullets_stop_at_walls_and_solids_and_hit_only_the_actors_before_them() {
    let (mut space, mut pool) = (space_of(16.0, &["   #"]), Pool::<()>::new());
    let door = space.insert(Body::solid(rect(1.0, 8.0)).position([50.0, 40.0])).unwrap();
    let actors = [[90.0, 8.0], [90.0, 40.0], [90.0, 72.0]]
        .map(|it| space.insert(Body::actor(ball(4.0)).position(it)).unwrap());
    let ids = [8.0, 40.0, 72.0]
        .map(|y| pool.spawn(Bullet::new([0.0, y], 1.0).velocity([200.0, 0.0])).unwrap());
    pool.advance(1.0).unwrap();
    let mut hits = Vec::new();
    space.stop_bullets(&mut pool, Mask::ALL, &mut hits);
    assert!(
        hits.iter()
            .map(|(id, hit)| (*id, hit.obstacle.handle()))
            .eq([(ids[0], None), (ids[1], Some(door))])
    );
    space.scan(pool.swept(), QueryFilter::bodies(Mask::ALL).solids(false), &mut hits);
    assert!(
        hits.iter().map(|(id, hit)| (*id, hit.obstacle.handle())).eq([(ids[2], Some(actors[2]))])
    );
}

#[test]
fn the_nearest_free_position_is_as_near_as_any_on_a_fine_grid() {
    let mut rng = seeded(41);
    for trial in 0..60 {
        let mut space = space_of(16.0, &[]);
        space.walls_mut().set_absent(Tile::WALL).unwrap();
        for _ in 0..4 + trial {
            let cell = [(); 2].map(|()| rng.random_range(-6..6));
            space.walls_mut().set(cell, Tile::EMPTY).unwrap();
        }
        let mut anywhere =
            || Vec2::new(rng.random_range(-90.0..90.0), rng.random_range(-90.0..90.0));
        (0..3).for_each(|_| _ = space.insert(Body::actor(ball(9.0)).position(anywhere())).unwrap());
        let (shape, near) = (
            [rect(8.0, 8.0).into(), ball(8.0).into(), diamond(5.0)][trial % 3].clone(),
            anywhere(),
        );
        let fits = |position: Vec2| space.is_free(shape.placed(Pose::at(position)), Mask::ALL);
        let grid = (0..97 * 97).map(|index| {
            Vec2::new((index % 97) as f32, (index / 97) as f32) * 2.0 - Vec2::splat(96.0)
        });
        let best = grid
            .filter(|&it| fits(it))
            .map(|it| (it - near).length())
            .fold(f32::INFINITY, f32::min);
        let found = space.nearest_free_position(&shape, near, 300.0, Mask::ALL).unwrap();
        let length = found.map_or(f32::INFINITY, |it| (it - near).length());
        assert!(
            found.is_none_or(fits) && length <= best + 0.01,
            "trial {trial}: {length} against {best}"
        );
        assert!(
            length < 1.0
                || space
                    .nearest_free_position(&shape, near, length.min(300.0) - 1.0, Mask::ALL)
                    .unwrap()
                    .is_none()
        );
    }
}

#[test]
fn outlines_have_the_roles_of_what_is_in_view() {
    let mut space = space_of(16.0, &["## -"]);
    for new in [Body::actor, Body::pushable, Body::solid, Body::sensor] {
        for body in [
            new(rect(2.0, 2.0)),
            new(rect(2.0, 2.0)).enabled(false),
            new(rect(2.0, 2.0)).position([500.0, 0.0]),
        ] {
            space.insert(body).unwrap();
        }
    }
    let mut lines = Vec::new();
    space.outlines(Aabb::new([-9.0, -9.0], [99.0, 99.0]), &mut lines).unwrap();
    let count = |role: Role| lines.iter().filter(|line| line.role == role).count();
    assert_eq!(
        [Role::Wall, Role::Actor, Role::Pushable, Role::Solid, Role::Sensor].map(count),
        [7, 4, 4, 4, 4]
    );
    assert!(
        lines.iter().filter(|line| line.is_one_way).map(|line| line.a.x + line.b.x).eq([112.0])
    );
}

#[test]
fn an_endless_search_in_solid_rock_ends() {
    let mut space = space_of(16.0, &[]);
    space.walls_mut().set_absent(Tile::WALL).unwrap();
    assert_eq!(
        space.nearest_free_position(ball(6.0), [0.0, 0.0], f32::INFINITY, Mask::ALL),
        Ok(None)
    );
}
