//! The stored format.

use kasuri_game::{Body, Handle, Mask, Platformer, Space};
use serde_json::{Value, json};

use crate::kit::*;

const JSON: &str = include_str!("../stored/space-1.json");
const BINARY: &[u8] = include_bytes!("../stored/space-1.postcard");

/// A space in the middle of a frame, with something in every field.
fn sample() -> (Space, [Handle; 2]) {
    let mut space = space_of(16.0, &["", "", "#", "####"]);
    let lift = space
        .insert(Body::solid(rect(9.0, 1.0)).position([50.0, 20.0]).one_way_towards(DOWN))
        .unwrap();
    let hero = land(&mut space, ball(4.0), [50.0, 0.0], Platformer::new(UP).step_height(2.0));
    space
        .attach(hero, Body::sensor(ball(2.0)).position([6.0, 0.0]).user(3).enabled(false))
        .unwrap();
    let crate_ = space
        .insert(Body::pushable(rect(4.0, 4.0)).position([24.0, 44.0]).mask(Mask::from_bits(3)))
        .unwrap();
    let piston = space.insert(Body::solid(rect(1.0, 4.0)).position([40.0, 44.0])).unwrap();
    space.move_and_slide(crate_, [0.0, 1.0]).unwrap();
    step(&mut space);
    space.move_solid(lift, [0.1, 0.3]).unwrap();
    space.move_solid(piston, [-30.0, 0.0]).unwrap();
    (space, [lift, hero])
}

#[test]
fn a_stored_space_opens_whole_and_goes_on_alike() {
    let (space, [lift, hero]) = sample();
    let spaces: [Space; 3] =
        [space, serde_json::from_str(JSON).unwrap(), postcard::from_bytes(BINARY).unwrap()];
    assert_eq!(serde_json::to_string(&spaces[2]).unwrap(), JSON.trim());
    assert_eq!(postcard::to_allocvec(&spaces[1]).unwrap(), BINARY);
    let outcomes = spaces.map(|mut space| {
        space.move_solid(lift, [1.0, 1.0]).unwrap();
        (space.move_and_slide(hero, [1.0, 1.0]).unwrap(), step(&mut space))
    });
    assert!(
        outcomes.iter().all(|it| *it == outcomes[0]) && outcomes[0].1.crushed.len() == 1,
        "{outcomes:?}"
    );
}

#[test]
fn a_damaged_or_newer_file_is_refused_with_its_cause() {
    let stranger = json!({"index": 99, "generation": 1});
    let cases = [
        ("/version", json!(2), "version 2"),
        ("/bodies", json!([]), "length"),
        ("/bodies/2/attached/0", stranger.clone(), "stale"),
        ("/bodies/2/attached/0/index", json!(2), "not attached"),
        ("/bodies/2/role", json!("solid"), "sensor"),
        ("/bodies/0/role", json!("sensor"), "solid"),
        ("/bodies/1/role/actor/platformer/max_slope", json!(3.0), "slope"),
        ("/met_walls/0/0", stranger.clone(), "stale"),
        ("/met/0/0/0", stranger, "order"),
    ];
    for (pointer, value, cause) in cases {
        let mut file: Value = serde_json::from_str(JSON).unwrap();
        *file.pointer_mut(pointer).unwrap() = value;
        let error = serde_json::from_str::<Space>(&file.to_string()).unwrap_err().to_string();
        assert!(error.contains(cause), "{pointer}: {error}");
    }
}

#[test]
fn no_changed_byte_makes_a_loaded_space_panic() {
    let mut loaded = 0;
    for (index, byte) in
        (0..BINARY.len()).flat_map(|index| [0, 1, 4, 0x7f, 0xff].map(|byte| (index, byte)))
    {
        let mut bytes = BINARY.to_vec();
        bytes[index] = byte;
        let Ok(mut space) = postcard::from_bytes::<Space>(&bytes) else { continue };
        for body in space.handles().collect::<Vec<_>>() {
            _ = (
                space.move_solid(body, [1.0, -1.0]),
                space.move_and_slide(body, [1.0, 1.0]),
                space.drop_through(body),
            );
        }
        loaded += usize::from(step(&mut space).pairs.is_sorted_by_key(|it| it.a.min(it.b)));
    }
    assert!(loaded > 500, "{loaded}");
}
