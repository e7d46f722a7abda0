//! Fuzzes the deserialization of every serializable type, from JSON and from postcard.
#![no_main]

use kasuri::bullets::{Bullet, Ledger, Pool, Scanned, scan};
use kasuri::tiles::{Occupants, Tile, TileMap};
use kasuri::{
    Aabb, ActiveChunks, Circle, Events, Mask, Mover, Shape, World, cast, contact, distance,
};
use kasuri_fuzz::{round_trip, serialized};
use kasuri_game::{Agent, Body, Congestion, Crowd, FlowField, Space, SpaceEvents};
use kasuri_maps::{Dungeon, PlacementId, Placements};
use serde::Serialize;
use serde::de::DeserializeOwned;

const BALL: Circle = Circle { center: kasuri::Vec2::ZERO, radius: 6.0 };

/// Checks that an accepted value survives a round trip, and that the copy behaves like the
/// original.
fn check<T: Serialize + DeserializeOwned, R: std::fmt::Debug>(
    bytes: &[u8],
    exercise: impl Fn(&mut T) -> R,
) {
    let read = [serde_json::from_slice::<T>(bytes).ok(), postcard::from_bytes::<T>(bytes).ok()];
    for mut value in read.into_iter().flatten() {
        let mut copy = round_trip(&value);
        assert_eq!(format!("{:?}", exercise(&mut value)), format!("{:?}", exercise(&mut copy)));
        assert_eq!(serialized(&round_trip(&value)), serialized(&copy));
    }
}

fn exercise_world(world: &mut World) -> impl std::fmt::Debug + use<> {
    let mut events = [Events::default(), Events::default()];
    world.step(&mut events[0]);
    let handles: Vec<_> = world.handles().collect();
    let moves: Vec<_> =
        handles.iter().map(|&handle| world.set_position(handle, [1.0, 2.0])).collect();
    handles.first().map(|&first| world.remove(first));
    let new = [(); 3].map(|()| world.insert(BALL));
    world.step(&mut events[1]);
    (events, moves, new, world.ray([-99.0, 0.0], [999.0, 9.0], Mask::ALL))
}

fn exercise_space(space: &mut Space) -> impl std::fmt::Debug + use<> {
    let (handles, mut events) = (space.handles().collect::<Vec<_>>(), SpaceEvents::default());
    let mut play =
        |&body| (space.move_solid(body, [1.0, -2.0]), space.move_and_slide(body, [3.0, 2.0]));
    let moves: Vec<_> = handles.iter().map(&mut play).collect();
    let new = space.insert(Body::sensor(BALL));
    space.step(&mut events);
    (moves, new, events)
}

fn exercise_pool(pool: &mut Pool<u8>) -> impl std::fmt::Debug + use<> {
    let (mut scanned, mut removed) = (Scanned::default(), Vec::new());
    let new = pool.spawn(Bullet::new([0.0, 0.0], 1.0).user(0));
    pool.advance(1.0).unwrap();
    scan(BALL, 20.0, pool.swept(), &mut scanned);
    pool.cancel(BALL, &mut removed);
    pool.cull(Aabb::new([-99.0; 2], [99.0; 2]), &mut removed).unwrap();
    (new, scanned, removed)
}

fn exercise_crowd(crowd: &mut Crowd<u8>) -> impl std::fmt::Debug + use<> {
    let (map, mut found) = (ledge(), Vec::new());
    let new = [(); 2].map(|()| crowd.spawn(Agent::new([0.0, 0.0], 5.0).user(0)));
    crowd.step(&map, 1.0 / 60.0).unwrap();
    crowd.overlapping(BALL, &mut found);
    (new, found, crowd.x().to_vec())
}

fn exercise_placements(placements: &mut Placements) -> impl std::fmt::Debug + use<> {
    let mut space = Space::new(ledge());
    let new =
        placements.add_to_space(&mut space, &Dungeon::from_bytes("#+.").unwrap(), [16.0, 0.0]);
    let removed =
        [1, 2, 3].map(|id| placements.remove_from_space(&mut space, PlacementId::from_bits(id)));
    (new, removed, serialized(&space))
}

fn ledge() -> TileMap {
    let mut map = TileMap::new([16.0; 2]).unwrap();
    (0..4).for_each(|x| map.set([x, 1], Tile::WALL).unwrap());
    map
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes, exercise_world);
    check(bytes, exercise_space);
    check(bytes, exercise_pool);
    check(bytes, exercise_crowd);
    check(bytes, exercise_placements);
    check(bytes, |congestion: &mut Congestion| {
        let (map, mut field) = (ledge(), FlowField::new(99.0));
        field.update_around(&map, [[0.0; 2]], congestion).map(|flow| flow.distance([40.0, 40.0]))
    });
    check(bytes, |ledger: &mut Ledger<u8, u8>| {
        ledger.forget(1);
        [0, 1, 2].map(|id| ledger.counts(id, id, 7))
    });
    check(bytes, |mover: &mut Mover| {
        [[9.0, 30.0], [-50.0, 3.0]].map(|motion| mover.slide(&ledge(), motion))
    });
    check(bytes, |map: &mut TileMap| {
        let new = [(); 2].map(|()| map.add_wall(BALL, Tile::WALL));
        let moved = Mover::new(BALL, [30.0, 5.0]).unwrap().slide(map, [9.0, 30.0]);
        (new, moved, map.ray([-99.0, 0.0], [999.0, 9.0], Mask::ALL))
    });
    check(bytes, |active: &mut ActiveChunks| {
        let result = active.update(&TileMap::new([1e6; 2]).unwrap(), &mut World::new(), [[0.0; 2]]);
        (result, active.slept().to_vec())
    });
    check(bytes, |occupants: &mut Occupants<u8>| {
        occupants.place(1, [0, 0]);
        Vec::from_iter(occupants.at([0, 0]))
    });
    check(bytes, |shapes: &mut Vec<Shape>| {
        let run_queries = |(a, b): (&Shape, &Shape)| {
            (distance(a, b), contact(a, b), cast(a, [9.0, 1.0], b, [0.0; 2]))
        };
        shapes.iter().zip(shapes.iter().rev()).map(run_queries).collect::<Vec<_>>()
    });
});
