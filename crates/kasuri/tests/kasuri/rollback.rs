//! Cloned and stored worlds go on as the original does.

use kasuri::{Aabb, Events, Handle, Layer, Mask, Pose, Vec2, World};
use rand::Rng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::model::{FILTERS, LAYOUTS, Record};
use crate::random::{self, seeded};

const VERSION_1_JSON: &str = include_str!("../stored/world-1.json");
const VERSION_1_POSTCARD: &[u8] = include_bytes!("../stored/world-1.postcard");

/// Plays some frames, and returns all that a game could see of them.
fn play(world: &mut World, seed: u64, frames: usize) -> String {
    let (mut rng, mut events, mut seen) = (seeded(seed), Events::default(), String::new());
    for _ in 0..frames {
        world.step(&mut events);
        let ray = world.ray(random::point_within(&mut rng, 200.0), [300.0, 100.0], Mask::ALL);
        seen += &format!("{events:?} {ray:?}");
        for _ in 0..(400 - world.len()).min(300) {
            let collider = Record::draw(&mut rng, LAYOUTS[1].1, FILTERS[2]).collider();
            seen += &format!(
                "{:?}",
                world.insert(collider.swept(rng.random_ratio(1, 4)).user(rng.random()))
            );
        }
        let handles: Vec<Handle> = world.handles().collect();
        for (index, &handle) in handles.choose_multiple(&mut rng, 20).enumerate() {
            seen += &format!("{:?}", (world.shape(handle), world.user(handle), world.mask(handle)));
            world
                .set_pose(
                    handle,
                    Pose::new(random::point_within(&mut rng, 200.0), rng.random::<f32>()),
                )
                .unwrap();
            if index % 4 == 0 {
                world.remove(handle);
            }
        }
    }
    seen
}

#[test]
fn a_cloned_or_restored_world_gives_the_same_results_and_handles() {
    let (mut world, mut reused) = (World::new(), World::new());
    for round in 0..4 {
        play(&mut reused, round + 100, 6);
        reused.clone_from(&world);
        let mut copies = [
            world.clone(),
            serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap(),
            postcard::from_bytes(&postcard::to_allocvec(&world).unwrap()).unwrap(),
        ];
        let expected = play(&mut world, round, 8);
        for copy in copies.iter_mut().chain([&mut reused]) {
            assert!(play(copy, round, 8) == expected, "round {round}");
        }
    }
}

#[test]
fn worlds_stored_in_version_1_open_whole() {
    for mut world in [
        serde_json::from_str::<World>(VERSION_1_JSON).unwrap(),
        postcard::from_bytes(VERSION_1_POSTCARD).unwrap(),
    ] {
        let handles: Vec<Handle> = world.handles().collect();
        let corners = |bounds: Aabb| [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y];
        let bounds: Vec<_> =
            handles.iter().map(|&handle| corners(world.shape(handle).unwrap().bounds())).collect();
        assert_eq!(
            bounds,
            [
                [99.0, -1.0, 101.0, 1.0],
                [51.0, -5.0, 51.0, 5.0],
                [0.0, 20.0, 4.0, 24.0],
                [4.0, 24.0, 4.0, 24.0],
                [199.0, -3.0, 201.0, 3.0],
                [300.0, -1.0, 304.0, 1.0],
                [399.0, -1.0, 406.0, 1.0],
                [500.0, 0.0, 504.0, 3.0]
            ]
        );
        let last = handles[7];
        assert_eq!(
            (world.layer(last), world.mask(last), world.user(last)),
            (Some(Layer::new::<31>()), Some(Mask::from_bits(6)), Some(u64::MAX))
        );
        let mut events = Events::default();
        world.step(&mut events);
        let indices = |pairs: &[kasuri::Pair]| {
            pairs.iter().map(|pair| (pair.a.index(), pair.b.index(), pair.time)).collect::<Vec<_>>()
        };
        assert_eq!(indices(&events.pairs), [(0, 1, 0.5), (2, 3, 0.0)]);
        assert_eq!(
            (indices(&events.began), indices(&events.ended)),
            (vec![(0, 1, 0.5)], vec![(8, 9, 0.0)])
        );
        let new = [(); 3].map(|()| world.insert(kasuri::Point::new(Vec2::ZERO)).unwrap().to_bits());
        assert_eq!(new, [9 << 32 | 2, 8 << 32 | 2, 10 << 32 | 1]);
    }
}

#[test]
fn a_damaged_or_newer_snapshot_is_refused_with_its_cause() {
    for (place, value, message) in [
        ("/version", json!(3), "stored in version 3"),
        ("/slots/0/collider/shape/circle/radius", json!(-1), "collider 0: radius is -1.0"),
        ("/slots/1/collider/pose/position/0", json!(2e9), "collider 1: position x is 2e9"),
        ("/slots/1/collider/pose/rotation", json!([3, 4]), "[3, 4] is not the cosine"),
        ("/slots/0/collider/sweep_start/1", json!(1e20), "collider 0: sweep start y"),
        ("/slots/2/collider/layer", json!(32), "there is no layer 32"),
        ("/slots/7/collider/shape/polygon/triangles/0/0", json!(3), "a triangle has point 3"),
        ("/slots/7/collider/shape/polygon/points", json!([]), "at least one point"),
        ("/vacant", json!([0]), "slot 0 is listed as vacant"),
        ("/vacant", json!([8, 8]), "slot 8 is listed as vacant"),
        ("/vacant", json!([10]), "slot 10 is listed as vacant"),
        ("/stepped/0/0/index", json!(99), "out of order"),
    ] {
        let mut stored: Value = serde_json::from_str(VERSION_1_JSON).unwrap();
        stored["stepped"][0][1]["index"] =
            json!(if place.starts_with("/stepped") { 98 } else { 3 });
        *stored.pointer_mut(place).unwrap() = value;
        let error = serde_json::from_value::<World>(stored).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn no_changed_byte_makes_a_world_that_panics() {
    let mut refused = 0;
    for (index, flip) in
        (0..VERSION_1_POSTCARD.len()).flat_map(|index| [1, 0x40, 0x80].map(|flip| (index, flip)))
    {
        assert!(postcard::from_bytes::<World>(&VERSION_1_POSTCARD[..index]).is_err());
        let mut bytes = VERSION_1_POSTCARD.to_vec();
        bytes[index] ^= flip;
        match postcard::from_bytes::<World>(&bytes) {
            Ok(mut world) => drop(play(&mut world, 1, 2)),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100);
}
