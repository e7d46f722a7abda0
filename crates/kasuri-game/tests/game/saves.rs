//! The stored format.

use kasuri_game::tiles::{Tile, TileKind};
use kasuri_game::{Agent, Body, Congestion, Crowd, Handle, Layer, Mask, Platformer, Space};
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

fn sample_crowd() -> Crowd<String> {
    let (space, mut crowd) = (space_of(16.0, &["###", "###", "###"]), Crowd::new());
    crowd.set_layer(Layer::new::<2>());
    crowd.set_mask(Mask::from_bits(6));
    crowd.set_knockback_time(0.25).unwrap();
    let agents = [
        ([0.0, -9.0], "gone"),
        ([4.0, -6.0], "bat"),
        ([9.0, -7.0], "totem"),
        ([24.0, 24.0], "buried"),
    ];
    let ids = agents.map(|(at, name)| {
        let agent = Agent::new(at, 5.0).speed(30.0).weight(2.0).pinned(name == "totem");
        crowd.spawn(agent.user(name.to_owned())).unwrap()
    });
    crowd.remove(ids[0]).unwrap();
    crowd.knock_back(ids[1], [-9.0, 1.0]).unwrap();
    crowd.seek([99.0, 0.0]);
    crowd.step(&space, 0.02).unwrap();
    crowd
}

#[test]
fn a_stored_crowd_opens_whole_and_a_damaged_one_is_refused() {
    let (json, binary) =
        (include_str!("../stored/crowd-1.json"), include_bytes!("../stored/crowd-1.postcard"));
    let crowds: [Crowd<String>; 2] =
        [serde_json::from_str(json).unwrap(), postcard::from_bytes(binary).unwrap()];
    assert_eq!(serde_json::to_string(&crowds[1]).unwrap(), json.trim());
    assert_eq!(postcard::to_allocvec(&crowds[0]).unwrap(), binary);
    for mut crowd in crowds {
        let mut sample = sample_crowd();
        assert_eq!(
            (crowd.ids(), crowd.users(), crowd.crushed()),
            (sample.ids(), sample.users(), &sample.ids()[..1])
        );
        let agent = Agent::new([0.0, 0.0], 1.0).user(String::new());
        assert_eq!(crowd.spawn(agent.clone()), sample.spawn(agent));
    }
    for (pointer, value, cause) in [
        ("/version", json!(2), "version 2"),
        ("/agents/1/radius", json!(0), "agent 1: an agent's radius"),
        ("/agents/1/last_motion/0", json!(1e20), "agent 1: a motion"),
        ("/agents/0/id", json!(u64::MAX), "one for each slot"),
        ("/next_ids", json!([]), "one for each slot"),
        ("/substep_time", json!(-1), "substep"),
    ] {
        let mut file: Value = serde_json::from_str(json).unwrap();
        *file.pointer_mut(pointer).unwrap() = value;
        let error = serde_json::from_value::<Crowd<String>>(file).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_stored_congestion_opens_whole() {
    let (json, mut crowd, mut congestion) =
        (include_str!("../stored/congestion-1.json"), Crowd::new(), Congestion::new());
    crowd.spawn(Agent::new([1.0, 2.0], 3.0)).unwrap();
    congestion.measure(&crowd);
    assert_eq!(serde_json::from_str::<Congestion>(json).unwrap(), congestion);
    assert!(serde_json::from_str::<Congestion>(&json.replace("3.0", "-3.0")).is_err());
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

#[test]
fn the_choice_of_walls_holds_for_actors_and_crowds_and_is_saved() {
    let (fences, mut space) = (Layer::new::<4>(), space_of(16.0, &["  #"]));
    let fence = space.walls_mut().define(TileKind::full().blocks(fences)).unwrap();
    space.walls_mut().set([4, 0], fence).unwrap();
    for (walls, end) in [(Mask::ALL, 28.0), (Mask::NONE, 108.0)] {
        let mut crowd = Crowd::<()>::new();
        crowd.spawn(Agent::new([8.0, 8.0], 4.0).desired_velocity([50.0, 0.0])).unwrap();
        crowd.set_blocked_by_walls(walls);
        let mut crowd: Crowd = serde_json::from_value(json!(crowd)).unwrap();
        (0..120).for_each(|_| crowd.step(&space, 1.0 / 60.0).unwrap());
        assert!((crowd.x()[0] - end).abs() < 3.0, "{walls:?}");
    }
    space.walls_mut().set([2, 0], Tile::EMPTY).unwrap();
    for platformer in [None, Some(Platformer::new(UP))] {
        let ghost = space.insert(Body::actor(ball(4.0)).position([8.0, 8.0])).unwrap();
        space.set_platformer(ghost, platformer).unwrap();
        let reach = |space: &Space| space.test_move(ghost, [100.0, 0.0]).unwrap().position.x;
        assert_eq!(reach(&space), 108.0);
        space.set_blocked_by_walls(ghost, fences).unwrap();
        let loaded: Space = serde_json::from_value(json!(space)).unwrap();
        assert_eq!([reach(&space), reach(&space.clone()), reach(&loaded)], [60.0; 3]);
    }
}
